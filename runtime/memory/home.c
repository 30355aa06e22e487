#include "memory/home.h"

#include "memory/spill.h"
#include "memory/twins.h"
#include "net/engine.h"
#include "os/pages.h"

void home_populate(struct range numbers, const void *contents, bool claim) {
    pages->install(page_addresses(numbers), contents, true);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        page_become(number, EXCLUSIVE, job.rank);
        if (claim) {
            page_claim(page_at(number));
        }
    }
    spill_admit(numbers.start);
}

static bool may_move(uintptr_t number, enum take take) {
    const struct page *page = page_at(number);
    enum take needed = !page->claimed                            ? TAKE_UNCLAIMED
                       : page->stamp != (uint16_t)engine_epoch() ? TAKE_IDLE
                                                                 : TAKE_ALWAYS;
    return page_is_home(page) && page->subscribers == NULL && !page_is_stack(number) && take >= needed;
}

static void append_run(struct buffer *reply, struct range numbers, enum outcome outcome, bool claim) {
    const struct page *first = page_at(numbers.start);
    bool has_contents = outcome != OUTCOME_REDIRECTED && first->state != ABSENT;
    struct page_reply *run = memset(buffer_extend(reply, sizeof *run), 0, sizeof *run);
    *run = (struct page_reply){
        numbers.start, (uint16_t)range_length(numbers), first->home, (uint8_t)outcome, has_contents, claim};
    if (has_contents && first->state == TWINNED) { // invariant 4
        buffer_reserve(reply, range_length(numbers) * PAGE_BYTES);
        for (uintptr_t number = numbers.start; number < numbers.end; number++) {
            buffer_append(reply, twin_at(page_at(number)->twin)->bytes, PAGE_BYTES);
        }
    } else if (has_contents) {
        buffer_append(reply, page_bytes(numbers.start), range_length(numbers) * PAGE_BYTES);
    }
}

// The pages of a run are all in one state, here and below.
static void give_run(struct buffer *reply, struct range numbers, int to, bool claim) {
    bool resident = page_at(numbers.start)->state != ABSENT;
    if (resident) {
        protect_pages(numbers); // or a write during the copy would be lost
    }
    append_run(reply, numbers, OUTCOME_GIVEN, claim);
    if (resident) {
        remove_pages(numbers);
    }
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        page_depart(number, page_at(number)->claimed ? STOLEN : NEVER_LEFT, to);
    }
}

static void subscribe_run(struct buffer *reply, struct range numbers, int subscriber) {
    if (page_at(numbers.start)->state == ABSENT) {
        home_populate(numbers, NULL, false);
    }
    bool unwatched = page_at(numbers.start)->state == EXCLUSIVE;
    if (unwatched && !page_is_stack(numbers.start)) {
        protect_pages(numbers);
    }
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        if (unwatched && page_is_stack(number)) { // invariant 8
            twin_make(number);
        } else if (unwatched) {
            page_become(number, CLEAN, job.rank);
        }
        page_add_subscriber(page_at(number), subscriber);
    }
    append_run(reply, numbers, OUTCOME_SUBSCRIBED, false);
}

static enum outcome decide(uintptr_t number, const struct page_request *request) {
    if (!page_is_home(page_at(number))) {
        return OUTCOME_REDIRECTED;
    }
    if (may_move(number, request->take)) {
        return OUTCOME_GIVEN;
    }
    return request->subscribe ? OUTCOME_SUBSCRIBED : request->copy ? OUTCOME_LENT : OUTCOME_KEPT;
}

static bool alike(uintptr_t one, uintptr_t other) {
    return page_at(one)->state == page_at(other)->state && page_at(one)->home == page_at(other)->home;
}

static void serve(const struct page_request *request, int from, struct buffer *reply) {
    uintptr_t end = request->first + request->count;
    for (struct range run = {request->first, 0}; run.start < end; run.start = run.end) {
        enum outcome outcome = decide(run.start, request);
        for (run.end = run.start + 1;
             run.end < end && alike(run.start, run.end) && decide(run.end, request) == outcome;) {
            run.end++;
        }
        if (outcome == OUTCOME_GIVEN) {
            give_run(reply, run, from, request->claim);
        } else if (outcome == OUTCOME_SUBSCRIBED) {
            subscribe_run(reply, run, from);
        } else if (outcome != OUTCOME_KEPT) {
            append_run(reply, run, outcome, false);
        }
    }
    directory_compact(request->first);
}

static void on_fetch(struct message *message) {
    struct buffer reply = message_begin(MESSAGE_PAGES);
    while (message->body.left > 0) {
        serve(reader_take(&message->body, sizeof(struct page_request)), message->from, &reply);
    }
    engine_send(message->from, &reply);
}

bool home_give(struct range numbers, bool even_claimed, int to, struct buffer *gift) {
    enum take take = even_claimed ? TAKE_ALWAYS : TAKE_UNCLAIMED;
    bool gave = false;
    for (struct range run = {numbers.start, 0}; run.start < numbers.end; run.start = run.end + 1) {
        for (run.end = run.start;
             run.end < numbers.end && page_at(run.end)->state == EXCLUSIVE && may_move(run.end, take);) {
            run.end++;
        }
        if (range_length(run) > 0) {
            give_run(gift, run, to, false);
            gave = true;
        }
    }
    return gave;
}

// The page may have been purged since the subscriber let go of it.
static void on_drop(struct message *message) {
    struct page_runs runs = {.apply = unprotect_pages};
    while (message->body.left > 0) {
        uintptr_t number = READ(&message->body, uint64_t);
        struct page *page = page_at(number);
        if (page->subscribers == NULL) {
            continue;
        }
        page_remove_subscriber(page, message->from);
        if (page->subscribers != NULL) {
            continue;
        }
        if (page->state == TWINNED) {
            twin_discard(number);
        } else {
            runs_add(&runs, number);
        }
        page_become(number, EXCLUSIVE, job.rank);
        if (!page_is_stack(number)) {
            spill_admit(number);
        }
    }
    runs_finish(&runs);
}

void home_init(void) {
    engine_on(MESSAGE_FETCH, on_fetch);
    engine_on(MESSAGE_DROP, on_drop);
}
