#include "memory/readers.h"

#include "memory/cache.h"
#include "net/engine.h"
#include "net/exchange.h"

#include <stdlib.h>

// MESSAGE_NOTICES and PARCEL_NOTICES are lists of struct range.
struct notice {
    struct range numbers;
    uint64_t batch;
    uint16_t reader;
};

static struct buffer owed; // of struct notice, until they have arrived
static uint64_t batch, sent_batch, posted_batch;
static uint32_t received;
static int unacknowledged;

static uint8_t mark_of(uint64_t of_batch) { return (uint8_t)(1 + (of_batch % UINT8_MAX)); }

void readers_add(struct page *page, int rank) {
    page->reader = page->reader == NO_READER || page->reader == rank + 1 ? (uint16_t)(rank + 1) : MANY_READERS;
}

void readers_outdate(struct range numbers, uint16_t reader) {
    if (reader == NO_READER || reader == job.rank + 1) {
        return;
    }
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        struct page *page = page_at(number);
        if (page_is_home(page)) {
            page->reader = reader;
            page->outdated_in = mark_of(batch);
        }
    }
    struct notice *last = owed.size == 0 ? NULL : (struct notice *)(owed.bytes + owed.size) - 1;
    if (last != NULL && last->batch == batch && last->reader == reader && last->numbers.end == numbers.start) {
        last->numbers.end = numbers.end;
    } else {
        BUFFER_PUSH(&owed, struct notice, numbers, batch, reader);
    }
}

static int by_reader(const void *one, const void *other) {
    return ((const struct notice *)one)->reader - ((const struct notice *)other)->reader;
}

// Closes the batch, and returns its number. `deliver` takes over the list for each reader.
static uint64_t deliver_owed(void (*deliver)(uint16_t reader, struct buffer *ranges)) {
    struct notice *notices = BUFFER_ITEMS(&owed, struct notice);
    size_t count = BUFFER_COUNT(&owed, struct notice);
    if (count > 1) {
        qsort(notices, count, sizeof *notices, by_reader);
    }
    struct buffer ranges = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_append(&ranges, &notices[i].numbers, sizeof(struct range));
        if (i + 1 == count || notices[i + 1].reader != notices[i].reader) {
            deliver(notices[i].reader, &ranges);
        }
    }
    return batch++;
}

static void forget_readers(const struct notice *notice) {
    for (uintptr_t number = notice->numbers.start; number < notice->numbers.end; number++) {
        struct page *page = page_at(number);
        if (page->outdated_in == mark_of(notice->batch)) {
            page->reader = NO_READER;
            page->outdated_in = 0;
        }
    }
}

static void settle(uint64_t arrived_batch) {
    struct notice *notices = BUFFER_ITEMS(&owed, struct notice);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&owed, struct notice); i++) {
        if (notices[i].batch <= arrived_batch) {
            forget_readers(&notices[i]);
        } else {
            notices[kept++] = notices[i];
        }
    }
    owed.size = kept * sizeof *notices;
}

static void apply(struct reader ranges) {
    received++;
    while (ranges.left > 0) {
        cache_drop_borrowed(READ(&ranges, struct range));
    }
}

bool readers_are_owed_notices(void) { return owed.size > 0; }

uint32_t readers_notices_received(void) { return received; }

static void send_ranges(uint16_t reader, struct buffer *ranges) {
    bool all = reader == MANY_READERS;
    for (int rank = all ? 0 : reader - 1; rank < (all ? job.ranks : reader); rank++) {
        if (rank != job.rank) {
            struct buffer message = message_begin(MESSAGE_NOTICES);
            buffer_append(&message, ranges->bytes, ranges->size);
            engine_send(rank, &message);
            unacknowledged++;
        }
    }
    buffer_free(ranges);
}

void readers_send_notices(void) { sent_batch = deliver_owed(send_ranges); }

static bool have_arrived(const void *unused) {
    (void)unused;
    return unacknowledged == 0;
}

void readers_await_notices(void) {
    engine_await(have_arrived, NULL);
    settle(sent_batch);
}

static void on_notices(struct message *message) {
    apply(message->body);
    struct buffer reply = message_begin(MESSAGE_NOTICED);
    engine_send(message->from, &reply);
}

static void on_noticed(struct message *message) {
    (void)message;
    unacknowledged--;
}

static void post_ranges(uint16_t reader, struct buffer *ranges) {
    exchange_post(reader == MANY_READERS ? TO_EVERYONE : reader - 1, PARCEL_NOTICES, ranges);
}

void readers_post_notices(void) { posted_batch = deliver_owed(post_ranges); }

void readers_apply_notices(void) {
    for (const struct parcel *parcel = exchange_next(PARCEL_NOTICES, NULL); parcel != NULL;
         parcel = exchange_next(PARCEL_NOTICES, parcel)) {
        apply(parcel->contents);
    }
    settle(posted_batch);
}

void readers_init(void) {
    engine_on(MESSAGE_NOTICES, on_notices);
    engine_on(MESSAGE_NOTICED, on_noticed);
}
