#include "trace/allocations.h"

#include "base/units.h"
#include "trace/recorder.h"
#include "trace/stacks.h"

#include <string.h>

// A stack costs microseconds, so small allocations are followed only until there have been this many.
enum { MOST_SMALL_ONES = 20000, TEXT_IN_A_RECORD = 24, RECENT_NAMES = 256 };

static _Atomic size_t small_ones;

void allocations_note(const void *address, size_t bytes, uintptr_t caller) {
    if (address != NULL && (bytes >= KIB || small_ones < MOST_SMALL_ONES)) {
        small_ones += bytes < KIB;
        stacks_write((struct record){recorder_now(), caller - 1, (uintptr_t)address, bytes, .kind = RECORD_ALLOCATE},
                     caller);
    }
}

void allocations_note_free(const void *address, size_t bytes) {
    if (address != NULL && (bytes >= KIB || small_ones < MOST_SMALL_ONES)) {
        recorder_write((struct record){recorder_now(), .first = (uintptr_t)address, .kind = RECORD_FREE});
    }
}

void allocations_name(const void *address, size_t bytes, const char *name) {
    static PER_THREAD struct {
        const void *address;
        const char *name;
    } recent[RECENT_NAMES];
    size_t slot = (uintptr_t)address / sizeof(int) % RECENT_NAMES;
    if (recent[slot].address == address && recent[slot].name == name) {
        return;
    }
    recent[slot].address = address;
    recent[slot].name = name;
    uint64_t text[3][TEXT_IN_A_RECORD / sizeof(uint64_t)] = {{0}};
    size_t length = strnlen(name, sizeof text);
    memcpy(text, name, length);
    uint64_t now = recorder_now();
    if (recorder_begin()) {
        recorder_add((struct record){now, 0, (uintptr_t)address, bytes, .kind = RECORD_NAME});
        for (size_t i = 0; i * TEXT_IN_A_RECORD < length; i++) {
            recorder_add((struct record){now, text[i][0], text[i][1], text[i][2], .kind = RECORD_TEXT});
        }
        recorder_end();
    }
}
