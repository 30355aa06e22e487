#include "memory/home.h"

#include "memory/cargo.h"
#include "memory/readers.h"
#include "memory/spill.h"
#include "memory/tier.h"
#include "memory/twins.h"
#include "memory/updates.h"
#include "net/engine.h"
#include "os/pages.h"

struct reply {
    int to;
    struct buffer message;
    struct buffer leaving; // of struct range: the cargo
    size_t header_end;
};

void home_adopt(struct range numbers, bool claim) {
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        page_become(number, EXCLUSIVE, job.rank);
        struct page *page = page_at(number);
        page->refusals = 0;
        if (claim) {
            page_claim(page);
        }
    }
    spill_admit(numbers.start);
}

void home_populate(struct range numbers, const void *contents, bool claim) {
    pages->install(page_addresses(numbers), contents != NULL ? contents : tier_contents(numbers), true);
    home_adopt(numbers, claim);
}

static bool may_move(uintptr_t number, enum take take) {
    const struct page *page = page_at(number);
    enum take needed = !page->claimed                            ? TAKE_UNCLAIMED
                       : page->stamp != (uint16_t)engine_epoch() ? TAKE_IDLE
                                                                 : TAKE_ALWAYS;
    return page_is_home(page) && page->subscribers == NULL && !page_is_stack(number) && take >= needed;
}

static size_t subscriber_count(const struct page *page) {
    return page->subscribers == NULL ? 0 : page->subscribers->count;
}

static struct reply begin_reply(enum message_kind kind, int to) {
    struct reply reply = {.to = to, .message = message_begin(kind)};
    reply.header_end = reply.message.size;
    BUFFER_PUSH(&reply.message, uint64_t, 0);
    return reply;
}

// Takes the given pages out of the arena, and returns them, or null if there are none.
static struct hold *load(struct reply *reply) {
    const struct range *runs = BUFFER_ITEMS(&reply->leaving, struct range);
    size_t count = BUFFER_COUNT(&reply->leaving, struct range);
    uint64_t *total = (uint64_t *)(reply->message.bytes + reply->header_end);
    for (size_t i = 0; i < count; i++) {
        *total += range_length(runs[i]);
    }
    struct hold *hold = count == 0 ? NULL : cargo_prepare(*total);
    for (size_t i = 0; i < count; i++) {
        cargo_load(hold, runs[i]);
    }
    buffer_free(&reply->leaving);
    return hold;
}

static void send_reply(struct reply *reply) {
    struct hold *hold = load(reply);
    if (hold != NULL) {
        cargo_send(hold, reply->to);
    }
    engine_send(reply->to, &reply->message);
}

// The pages of a run are alike, here and below.
static void append_run(struct reply *reply, struct range numbers, enum outcome outcome, bool claim) {
    const struct page *first = page_at(numbers.start);
    bool has_contents = outcome != OUTCOME_REDIRECTED && first->state != ABSENT;
    struct page_reply *run = memset(buffer_extend(&reply->message, sizeof *run), 0, sizeof *run);
    *run = (struct page_reply){.first = numbers.start,
                               .count = (uint16_t)range_length(numbers),
                               .home = first->home,
                               .reader = outcome >= OUTCOME_SUBSCRIBED ? first->reader : NO_READER,
                               .outcome = (uint8_t)outcome,
                               .has_contents = has_contents,
                               .claim = claim,
                               .crowded = subscriber_count(first) > 1};
    if (has_contents && outcome == OUTCOME_GIVEN) {
        buffer_append(&reply->leaving, &numbers, sizeof numbers);
    } else if (has_contents && first->state == TWINNED) { // invariant 4
        for (uintptr_t number = numbers.start; number < numbers.end; number++) {
            buffer_append(&reply->message, twin_at(page_at(number)->twin)->bytes, PAGE_BYTES);
        }
    } else if (has_contents) {
        buffer_append(&reply->message, page_bytes(numbers.start), range_length(numbers) * PAGE_BYTES);
    }
}

static void give_run(struct reply *reply, struct range numbers, bool claim) {
    append_run(reply, numbers, OUTCOME_GIVEN, claim);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        page_depart(number, page_at(number)->claimed ? STOLEN : NEVER_LEFT, reply->to);
    }
}

static void register_reader(struct range numbers, int reader) {
    if (page_at(numbers.start)->state == EXCLUSIVE) {
        protect_pages(numbers);
    }
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        page_become(number, CLEAN, job.rank);
        readers_add(page_at(number), reader);
    }
}

// A page that is worth a subscription will soon change, so it gets its twin at once. That also keeps invariant 8.
static void register_subscriber(struct range numbers, int subscriber, bool brief) {
    const struct page *first = page_at(numbers.start);
    if (first->outdated_in == 0) {
        readers_outdate(numbers, first->reader);
    }
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        page_at(number)->brief = brief;
        if (page_at(number)->state == EXCLUSIVE) {
            twin_make(number);
        }
        if (subscriber_count(page_at(number)) == 1) {
            updates_announce_crowding(number);
        }
        page_add_subscriber(page_at(number), subscriber);
    }
}

static enum outcome decide(uintptr_t number, const struct page_request *request) {
    if (!page_is_home(page_at(number))) {
        return OUTCOME_REDIRECTED;
    }
    if (may_move(number, request->take)) {
        return OUTCOME_GIVEN;
    }
    return request->otherwise == OUTCOME_LASTING && !readers_may_join(number) ? OUTCOME_LENT : request->otherwise;
}

static bool alike(uintptr_t one, uintptr_t other) {
    const struct page *a = page_at(one);
    const struct page *b = page_at(other);
    return a->state == b->state && a->home == b->home && a->reader == b->reader && a->outdated_in == b->outdated_in &&
           subscriber_count(a) == subscriber_count(b);
}

static void serve_run(struct reply *reply, struct range numbers, enum outcome outcome,
                      const struct page_request *request) {
    if (outcome == OUTCOME_GIVEN) {
        give_run(reply, numbers, request->claim);
        return;
    }
    if (outcome >= OUTCOME_LASTING && page_at(numbers.start)->state == ABSENT) {
        home_populate(numbers, NULL, false);
    }
    if (outcome == OUTCOME_LASTING) {
        register_reader(numbers, reply->to);
    } else if (outcome == OUTCOME_SUBSCRIBED) {
        register_subscriber(numbers, reply->to, request->brief);
    }
    if (outcome != OUTCOME_KEPT) {
        append_run(reply, numbers, outcome, false);
    }
}

static void recall(struct range numbers) { home_populate(numbers, NULL, false); }

static void recall_stored(struct range numbers) {
    struct page_runs runs = {.apply = recall};
    for (uintptr_t number = numbers.start; tier_holds(number) && number < numbers.end; number++) {
        if (page_is_stored(page_at(number))) {
            runs_add(&runs, number);
        }
    }
    runs_finish(&runs);
}

static void serve(const struct page_request *request, struct reply *reply) {
    uintptr_t end = request->first + request->count;
    recall_stored((struct range){request->first, end});
    for (struct range run = {request->first, 0}; run.start < end; run.start = run.end) {
        enum outcome outcome = decide(run.start, request);
        for (run.end = run.start + 1;
             run.end < end && alike(run.start, run.end) && decide(run.end, request) == outcome;) {
            run.end++;
        }
        serve_run(reply, run, outcome, request);
    }
    directory_compact(request->first);
}

static size_t bytes_likely_copied(struct reader requests) {
    size_t bytes = 0;
    while (requests.left > 0) {
        struct page_request request = READ(&requests, struct page_request);
        bytes += sizeof(struct page_reply) + (request.take < TAKE_IDLE ? request.count * PAGE_BYTES : 0);
    }
    return bytes;
}

static void on_fetch(struct message *message) {
    tier_make_room();
    struct reply reply = begin_reply(MESSAGE_PAGES, message->from);
    buffer_reserve(&reply.message, bytes_likely_copied(message->body));
    while (message->body.left > 0) {
        serve(reader_take(&message->body, sizeof(struct page_request)), &reply);
    }
    send_reply(&reply);
}

bool home_give(struct range numbers, bool even_claimed, int to) {
    enum take take = even_claimed ? TAKE_ALWAYS : TAKE_UNCLAIMED;
    struct reply gift = begin_reply(MESSAGE_GIFT, to);
    for (struct range run = {numbers.start, 0}; run.start < numbers.end; run.start = max_size(run.end, run.start + 1)) {
        for (run.end = run.start; run.end < numbers.end && page_at(run.end)->state != ABSENT &&
                                  may_move(run.end, take) && alike(run.start, run.end);) {
            run.end++;
        }
        if (range_length(run) > 0) {
            give_run(&gift, run, false);
        }
    }
    struct hold *hold = load(&gift);
    if (hold == NULL) {
        buffer_free(&gift.message);
        return false;
    }
    block_note_ousted(numbers.start);
    directory_compact(numbers.start);
    cargo_send(hold, to);
    engine_send(to, &gift.message);
    return true;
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
