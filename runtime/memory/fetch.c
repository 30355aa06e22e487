#include "memory/fetch.h"

#include "memory/budget.h"
#include "memory/cache.h"
#include "memory/directory.h"
#include "memory/spill.h"
#include "memory/updates.h"
#include "os/pages.h"

struct pending_request {
    int home;
    struct buffer message;
};

// The state of the one fetch that is under way (invariant 6).
static struct buffer requests;
static size_t unanswered;
static bool must_ask_again;
static bool gift_came;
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

static void drop_borrowed(struct range numbers) {
    struct page_runs runs = {.apply = remove_pages};
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        const struct page *page = page_at(number);
        if (page->state == BORROWED) {
            page_become(number, ABSENT, page->home);
            runs_add(&runs, number);
        }
    }
    runs_finish(&runs);
}

static void install(const struct page_reply *reply, const void *contents, int from) {
    struct range numbers = {reply->first, reply->first + reply->count};
    drop_borrowed(numbers);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        REQUIRE(page_at(number)->state == ABSENT && !page_is_home(page_at(number)));
    }
    if (reply->outcome == OUTCOME_GIVEN) {
        home_populate(numbers, contents, reply->claim);
        return;
    }
    pages->install(page_addresses(numbers), contents, false);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        page_become(number, reply->outcome == OUTCOME_LENT ? BORROWED : CLEAN, from);
        cache_admit(number);
    }
    copies_received += reply->count;
}

static void accept_runs(struct message *message) {
    while (message->body.left > 0) {
        const struct page_reply *reply = reader_take(&message->body, sizeof *reply);
        const void *contents = reply->has_contents ? reader_take(&message->body, reply->count * PAGE_BYTES) : NULL;
        if (reply->outcome == OUTCOME_REDIRECTED) {
            redirect((struct range){reply->first, reply->first + reply->count}, message->from, reply->home);
        } else if (reply->outcome == OUTCOME_LENT && gift_came) {
            must_ask_again = true; // the page may have come here by another way, and been written
        } else {
            install(reply, contents, message->from);
            pages_received += reply->count;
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
    engine_answer(message->from, true);
}

static struct buffer *request_to(int home) {
    for (size_t i = 0; i < BUFFER_COUNT(&requests, struct pending_request); i++) {
        if (BUFFER_ITEMS(&requests, struct pending_request)[i].home == home) {
            return &BUFFER_ITEMS(&requests, struct pending_request)[i].message;
        }
    }
    struct pending_request *added = buffer_extend(&requests, sizeof *added);
    *added = (struct pending_request){home, message_begin(MESSAGE_FETCH)};
    return &added->message;
}

static bool is_for_writing(const struct wish *wish) { return wish->copy == COPY_TO_WRITE || wish->copy == COPY_NONE; }

static bool subscribes(const struct wish *wish, uintptr_t number) {
    return wish->copy == COPY_AS_USED ? cache_missed_soon(number) : wish->copy >= COPY_SUBSCRIBE;
}

static bool continues(const struct wish *wish, uintptr_t first, uintptr_t number) {
    const struct page *page = page_at(number);
    return page->state == ABSENT && page->home == page_at(first)->home &&
           (page_is_home(page) || subscribes(wish, number) == subscribes(wish, first));
}

// The wish lies within one block.
static void queue_requests(const struct wish *wish) {
    if (is_for_writing(wish)) {
        drop_borrowed(wish->numbers);
    }
    for (struct range run = {wish->numbers.start, 0}; run.start < wish->numbers.end; run.start = run.end) {
        const struct page *page = page_at(run.start);
        run.end = run.start + 1;
        if (page->state != ABSENT) {
            continue;
        }
        while (run.end < wish->numbers.end && continues(wish, run.start, run.end)) {
            run.end++;
        }
        if (page_is_home(page)) {
            home_populate(run, NULL, wish->claim);
            pages_received += range_length(run);
        } else {
            BUFFER_PUSH(request_to(page->home), struct page_request, run.start, (uint16_t)range_length(run),
                        (uint8_t)wish->take, wish->copy != COPY_NONE, subscribes(wish, run.start), wish->claim);
        }
    }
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
        for (size_t i = 0; i < count; i++) {
            queue_requests(&wishes[i]);
        }
        unanswered = BUFFER_COUNT(&requests, struct pending_request);
        for (size_t i = 0; i < unanswered; i++) {
            struct pending_request *request = &BUFFER_ITEMS(&requests, struct pending_request)[i];
            engine_send(request->home, &request->message);
        }
        requests.size = 0;
        engine_await(is_answered, NULL);
    } while (must_ask_again);
    for (size_t i = 0; i < count; i++) {
        if (is_for_writing(&wishes[i])) {
            pages_received += updates_allow_writes(wishes[i].numbers);
        }
    }
}

void fetch_claim(const struct wish *wishes, size_t count) {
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

static bool is_fulfilled(const struct wish *wish) {
    const struct page *first = page_at(wish->numbers.start);
    for (const struct page *page = first; page < first + range_length(wish->numbers); page++) {
        if (!page_allows(page, is_for_writing(wish))) {
            return false;
        }
    }
    return true;
}

size_t fetch(const struct wish *wishes, size_t count) {
    struct buffer parts = {0};
    for (const struct wish *wish = wishes; wish < wishes + count; wish++) {
        for (uintptr_t start = block_start(wish->numbers.start); start < wish->numbers.end; start += BLOCK_PAGES) {
            struct wish part = *wish;
            part.numbers = range_overlap(wish->numbers, block_around(start));
            if (!is_fulfilled(&part)) {
                buffer_append(&parts, &part, sizeof part);
            }
        }
    }
    pages_received = copies_received = 0;
    const struct wish *all = BUFFER_ITEMS(&parts, struct wish);
    size_t total = BUFFER_COUNT(&parts, struct wish);
    for (size_t first = 0, end = 0; first < total && copies_received * PAGE_BYTES <= budget_for_copies() / 2;
         first = end) {
        for (size_t size = 0; end < total && size + range_length(all[end].numbers) <= BLOCK_PAGES; end++) {
            size += range_length(all[end].numbers);
        }
        fulfil(&all[first], end - first);
        if (end < total) {
            engine_poll(); // untouched pages at home need no waiting, and others may be asking for theirs
        }
    }
    buffer_free(&parts);
    return pages_received;
}

void fetch_init(void) { engine_on(MESSAGE_PAGES, on_pages); }
