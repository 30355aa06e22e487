#include "trace/traffic.h"

#include "trace/stacks.h"
#include "trace/trace.h"

enum { RECORDS_FOR_A_HALVING = 1 << 18, MOST_HALVINGS = 24 };
// A wait counts as a first touch if it brings this many untouched pages for each that has contents.
enum { MOSTLY = 8 };

static _Atomic size_t records;

static PER_THREAD bool for_lock, in_page_wait;
static PER_THREAD size_t fresh_bytes, fetched_bytes;
static PER_THREAD int wait_halvings;

// Returns how many times the rate has been halved, or -1 to leave this one out. Chance cannot fall in step with a loop.
static int draw(void) {
    static PER_THREAD uint64_t state;
    int halvings = (int)min_size(records / RECORDS_FOR_A_HALVING, MOST_HALVINGS);
    state = (state * 6364136223846793005) + 1442695040888963407;
    return (state >> 32) % (1U << halvings) == 0 ? halvings : -1;
}

void traffic_begin_page_wait(void) {
    if (activity_begin_wait()) {
        trace_settle_locks();
        in_page_wait = true;
        fresh_bytes = fetched_bytes = 0;
        wait_halvings = draw();
    }
}

void traffic_note_fault(uintptr_t address, bool writing, uintptr_t instruction) {
    trace_header->faults++;
    int halvings = in_page_wait ? wait_halvings : draw();
    if (halvings < 0) {
        return;
    }
    records++;
    struct record fault = {recorder_now(),
                           activity_place,
                           instruction,
                           address,
                           .detail = (uint8_t)(halvings << SAMPLING_SHIFT | writing),
                           .kind = RECORD_FAULT};
    if (instruction == 0 || stacks_is_in_executable(instruction)) {
        recorder_write(fault);
    } else {
        stacks_write(fault, instruction);
    }
}

void traffic_end_page_wait(void) {
    struct record wait = {.site = activity_place,
                          .detail = fresh_bytes > MOSTLY * fetched_bytes ? IS_FIRST_TOUCH : 0,
                          .kind = RECORD_PAGE_WAIT};
    if (activity_end_wait(&wait)) {
        in_page_wait = false;
        recorder_write(wait);
    }
}

void traffic_note_move(enum move_kind kind, bool starts_message, int peer, struct range addresses, size_t bytes) {
    fresh_bytes += kind == MOVE_FRESH_PAGES ? range_length(addresses) : 0;
    fetched_bytes += kind == MOVE_PAGES ? bytes : 0;
    trace_header->data_bytes += bytes * (peer < 0 ? trace_header->ranks - 1 : 1);
    int halvings = in_page_wait ? wait_halvings : draw();
    if (halvings < 0) {
        return;
    }
    records++;
    uintptr_t site = kind < MOVE_CHANGES ? activity_place : for_lock ? trace_latest_lock() : trace_writing_place();
    int detail = halvings << SAMPLING_SHIFT | (int)kind | (starts_message ? MOVE_STARTS_MESSAGE : 0);
    recorder_write((struct record){recorder_now(), site, addresses.start, addresses.end, (uint32_t)bytes,
                                   (uint16_t)peer, (uint8_t)detail, RECORD_MOVE});
}

void traffic_begin_handover(void) {
    for_lock = true;
    trace_begin_lock(trace_latest_lock());
}

void traffic_end_handover(void) {
    for_lock = false;
    trace_got_lock(false);
}
