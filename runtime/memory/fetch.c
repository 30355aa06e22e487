#include "memory/fetch.h"

#include "memory/budget.h"
#include "memory/cache.h"
#include "memory/cargo.h"
#include "memory/directory.h"
#include "memory/readers.h"
#include "memory/spill.h"
#include "memory/tier.h"
#include "memory/updates.h"
#include "os/machine.h"
#include "os/pages.h"
#include "trace/counters.h"
#include "trace/traffic.h"

// A home must have room for the copies that all ranks may be asking for at once.
enum { PAGES_UNDER_WAY_IN_JOB = 4 * BLOCK_PAGES };

struct pending_request {
    int home;
    size_t pages;
    struct buffer message;
};

// The state of the one fetch that is under way (invariant 6).
static struct buffer requests;
static struct buffer asked; // of struct range
static size_t unanswered;
static bool must_ask_again;
static bool gift_came;
static uint32_t notices_when_asked;
static size_t pages_received, copies_received;

static void redirect(struct range numbers, int asked, int home) {
    must_ask_again = true;
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        struct page *page = page_at(number);
        // If the hint names this rank, the page is on its way here (invariant 3).
        if (page->state == ABSENT && page->home == asked && home != job.rank) {
            page->home = (uint16_t)home;
        }
    }
}

static void install_copy(struct range numbers, enum outcome outcome, const void *contents, int from) {
    pages->install(page_addresses(numbers), contents, false);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        page_become(number, outcome == OUTCOME_SUBSCRIBED ? CLEAN : BORROWED, from);
        page_at(number)->lasting = outcome == OUTCOME_LASTING && readers_notices_received() == notices_when_asked;
        cache_admit(number);
    }
    copies_received += range_length(numbers);
}

static void install(const struct page_reply *reply, const void *contents, struct hold *cargo, int from) {
    struct range numbers = {reply->first, reply->first + reply->count};
    cache_drop_borrowed(numbers);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        REQUIRE(page_at(number)->state == ABSENT && !page_is_home(page_at(number)));
    }
    if (reply->outcome != OUTCOME_GIVEN) {
        install_copy(numbers, reply->outcome, contents, from);
    } else if (reply->has_contents) {
        cargo_unload(cargo, numbers);
        home_adopt(numbers, reply->claim);
    } else {
        home_populate(numbers, NULL, reply->claim);
    }
    readers_outdate(numbers, reply->reader);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        page_at(number)->missed_at = release_clock;
        page_at(number)->crowded = reply->crowded;
    }
    if (reply->crowded && reply->outcome == OUTCOME_SUBSCRIBED) {
        updates_note_joined_crowd();
    }
    pages_received += reply->count;
}

static void note_arrival(const struct page_reply *reply, bool starts_message, int from) {
    struct range addresses = page_addresses((struct range){reply->first, reply->first + reply->count});
    traffic_note_move(reply->has_contents ? MOVE_PAGES : MOVE_FRESH_PAGES, starts_message, from, addresses,
                      reply->has_contents ? range_length(addresses) : 0);
}

static void accept_runs(struct message *message) {
    size_t cargo_pages = READ(&message->body, uint64_t);
    struct hold *cargo = cargo_pages == 0 ? NULL : cargo_receive(message->from, cargo_pages);
    for (bool first = true; message->body.left > 0; first = false) {
        const struct page_reply *reply = reader_take(&message->body, sizeof *reply);
        bool follows = reply->has_contents && reply->outcome != OUTCOME_GIVEN;
        const void *contents = follows ? reader_take(&message->body, reply->count * PAGE_BYTES) : NULL;
        TRACE(note_arrival(reply, first, message->from));
        if (reply->outcome == OUTCOME_REDIRECTED) {
            redirect((struct range){reply->first, reply->first + reply->count}, message->from, reply->home);
        } else if (reply->outcome < OUTCOME_SUBSCRIBED && gift_came) {
            must_ask_again = true; // the page may have come here by another way, and been written
        } else {
            install(reply, contents, cargo, message->from);
        }
    }
}

static void on_pages(struct message *message) {
    accept_runs(message);
    unanswered--;
}

void fetch_accept_gift(struct message *message) {
    gift_came = true;
    accept_runs(message);
    struct buffer thanks = message_begin(MESSAGE_THANKS);
    BUFFER_PUSH(&thanks, uint64_t, spill_has_room(false));
    engine_send(message->from, &thanks);
}

static void send_request(struct pending_request *request) {
    engine_send(request->home, &request->message);
    unanswered++;
}

static struct buffer *request_to(int home, size_t count) {
    struct pending_request *request = BUFFER_ITEMS(&requests, struct pending_request);
    size_t index = 0;
    while (index < BUFFER_COUNT(&requests, struct pending_request) && request[index].home != home) {
        index++;
    }
    if (index == BUFFER_COUNT(&requests, struct pending_request)) {
        BUFFER_PUSH(&requests, struct pending_request, home, 0, message_begin(MESSAGE_FETCH));
    }
    request = &BUFFER_ITEMS(&requests, struct pending_request)[index];
    if (request->pages + count > BLOCK_PAGES) {
        send_request(request);
        *request = (struct pending_request){home, 0, message_begin(MESSAGE_FETCH)};
    }
    request->pages += count;
    return &request->message;
}

static bool is_for_writing(const struct wish *wish) { return wish->copy == COPY_TO_WRITE || wish->copy == COPY_NONE; }

static bool continues(const struct wish *wish, uintptr_t first, uintptr_t number) {
    const struct page *page = page_at(number);
    return page->state == ABSENT && !page->asked && page->home == page_at(first)->home &&
           (page_is_home(page) || cache_habit(number, wish->together) == cache_habit(first, wish->together));
}

static enum outcome copy_for(enum copy copy, enum habit habit) {
    if (copy != COPY_AS_USED) {
        return copy == COPY_TO_WRITE ? OUTCOME_SUBSCRIBED : copy == COPY_BORROW ? OUTCOME_LENT : OUTCOME_KEPT;
    }
    return habit == MISSED_OFTEN ? OUTCOME_SUBSCRIBED : habit == NEVER_MISSED ? OUTCOME_LENT : OUTCOME_LASTING;
}

static void queue_request(const struct wish *wish, struct range run) {
    enum habit habit = cache_habit(run.start, wish->together);
    enum take take = habit == MISSED_OFTEN && wish->take == TAKE_IDLE ? TAKE_UNCLAIMED : wish->take;
    for (uintptr_t number = run.start; number < run.end; number++) {
        page_at(number)->asked = true;
        page_at(number)->brief = habit != MISSED_OFTEN;
        page_at(number)->missed_soon = habit >= MISSED_SOON;
    }
    buffer_append(&asked, &run, sizeof run);
    BUFFER_PUSH(request_to(page_at(run.start)->home, range_length(run)), struct page_request, run.start,
                (uint16_t)range_length(run), (uint8_t)take, (uint8_t)copy_for(wish->copy, habit), wish->claim,
                habit != MISSED_OFTEN);
}

// The wish lies within one block.
static void queue_requests(const struct wish *wish) {
    if (is_for_writing(wish)) {
        cache_drop_borrowed(wish->numbers);
    }
    for (struct range run = {wish->numbers.start, 0}; run.start < wish->numbers.end; run.start = run.end) {
        const struct page *page = page_at(run.start);
        run.end = run.start + 1;
        if (page->state != ABSENT || page->asked) {
            continue;
        }
        while (run.end < wish->numbers.end && continues(wish, run.start, run.end)) {
            run.end++;
        }
        if (page_is_home(page)) {
            home_populate(run, NULL, wish->claim);
            TRACE(traffic_note_move(MOVE_FRESH_PAGES, false, job.rank, page_addresses(run), 0));
            pages_received += range_length(run);
        } else {
            queue_request(wish, run);
        }
    }
}

static void unmark_asked(void) {
    for (size_t i = 0; i < BUFFER_COUNT(&asked, struct range); i++) {
        struct range numbers = BUFFER_ITEMS(&asked, struct range)[i];
        for (uintptr_t number = numbers.start; number < numbers.end; number++) {
            page_at(number)->asked = false;
        }
    }
    asked.size = 0;
}

static bool is_answered(const void *unused) {
    (void)unused;
    return unanswered == 0;
}

static void fulfil(const struct wish *wishes, size_t count) {
    cache_trim();
    spill_as_needed();
    do {
        must_ask_again = gift_came = false;
        notices_when_asked = readers_notices_received();
        for (size_t i = 0; i < count; i++) {
            queue_requests(&wishes[i]);
        }
        for (size_t i = 0; i < BUFFER_COUNT(&requests, struct pending_request); i++) {
            send_request(&BUFFER_ITEMS(&requests, struct pending_request)[i]);
        }
        requests.size = 0;
        unmark_asked();
        engine_await(is_answered, NULL);
    } while (must_ask_again);
    for (size_t i = 0; i < count; i++) {
        if (is_for_writing(&wishes[i])) {
            pages_received += updates_allow_writes(wishes[i].numbers);
        }
    }
}

static void claim(const struct wish *wishes, size_t count) {
    for (const struct wish *wish = wishes; wish < wishes + count; wish++) {
        for (uintptr_t number = wish->numbers.start; number < wish->numbers.end; number++) {
            struct page *page = page_at(number);
            if (page_is_subscribed(page)) {
                cache_renew(number);
            } else if (wish->claim && page_is_home(page) && page->state != ABSENT) {
                page_claim(page);
            }
        }
    }
}

static size_t count_lacking(const struct wish *wish) {
    const struct page *first = page_at(wish->numbers.start);
    size_t lacking = 0;
    for (const struct page *page = first; page < first + range_length(wish->numbers); page++) {
        lacking += !page_allows(page, is_for_writing(wish));
    }
    return lacking;
}

// More would push out what has just come.
static bool has_room_for_more(size_t evictions_before) {
    return copies_received * PAGE_BYTES <= budget_for_copies() / 2 &&
           (tier_evictions() == evictions_before || pages_received * PAGE_BYTES <= budget_ceiling() / 4);
}

size_t fetch(const struct wish *wishes, size_t count) {
    struct buffer parts = {0};
    for (const struct wish *wish = wishes; wish < wishes + count; wish++) {
        for (uintptr_t start = block_start(wish->numbers.start); start < wish->numbers.end; start += BLOCK_PAGES) {
            struct wish part = *wish;
            part.numbers = range_overlap(wish->numbers, block_around(start));
            if (count_lacking(&part) > 0) {
                buffer_append(&parts, &part, sizeof part);
            }
        }
    }
    pages_received = copies_received = 0;
    const struct wish *all = BUFFER_ITEMS(&parts, struct wish);
    size_t total = BUFFER_COUNT(&parts, struct wish);
    size_t evictions_before = tier_evictions();
    for (size_t first = 0, end = 0; first < total && has_room_for_more(evictions_before); first = end) {
        size_t room = min_size(PAGES_UNDER_WAY_IN_JOB / (size_t)job.ranks, budget_for_copies() / 2 / PAGE_BYTES);
        for (size_t size = 0; end < total && size + count_lacking(&all[end]) <= max_size(room, BLOCK_PAGES); end++) {
            size += count_lacking(&all[end]);
        }
        double start = machine_seconds();
        fulfil(&all[first], end - first);
        counters.waiting_seconds += machine_seconds() - start;
        if (end < total) {
            engine_poll(); // untouched pages at home need no waiting, and others may be asking for theirs
        }
    }
    buffer_free(&parts);
    return pages_received;
}

size_t fetch_and_claim(struct buffer *wishes) {
    claim(BUFFER_ITEMS(wishes, struct wish), BUFFER_COUNT(wishes, struct wish));
    size_t received = fetch(BUFFER_ITEMS(wishes, struct wish), BUFFER_COUNT(wishes, struct wish));
    buffer_free(wishes);
    return received;
}

void fetch_init(void) { engine_on(MESSAGE_PAGES, on_pages); }
