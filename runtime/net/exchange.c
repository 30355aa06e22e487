#include "net/exchange.h"

#include "base/job.h"
#include "net/engine.h"

enum { RIDING_LIMIT = 512, DIRECT = 0 };

// Starts a message. Ranks may be one exchange apart.
struct round_header {
    uint32_t exchange;
    uint16_t distance; // DIRECT for a parcel that travels alone
    uint16_t flags;
};

struct parcel_header {
    int16_t from, to, kind;
    uint64_t size;
};

struct arrival {
    struct round_header header;
    struct message message;
};

static uint32_t exchange;
// The stages of a parcel's journey, each a list of struct parcel.
static struct buffer posted, travelling, delivered;
// Lists of the buffers that parcels point into: those still posted, and all others.
static struct buffer posted_storage, storage;
static struct buffer arrivals;
static size_t announced;
static struct buffer promised; // of int

// The exchange that is under way.
static int awaited_distance; // zero if there is none
static unsigned flags_so_far;

static int distance_between(int from, int to) { return (to - from + job.ranks) % job.ranks; }

static void accept_parcel(struct parcel parcel) {
    if (parcel.to != job.rank) {
        buffer_append(&travelling, &parcel, sizeof parcel);
    }
    if (parcel.to == job.rank && parcel.kind == PARCEL_ANNOUNCEMENT) {
        announced++;
    } else if (parcel.to == job.rank || parcel.to == TO_EVERYONE) {
        buffer_append(&delivered, &parcel, sizeof parcel);
    }
}

static void pack(struct buffer *message, const struct parcel *parcel) {
    BUFFER_PUSH(message, struct parcel_header, (int16_t)parcel->from, (int16_t)parcel->to, (int16_t)parcel->kind,
                parcel->contents.left);
    buffer_append(message, parcel->contents.next, parcel->contents.left);
}

void exchange_post(int to, enum parcel_kind kind, struct buffer *contents) {
    BUFFER_PUSH(&posted, struct parcel, job.rank, to, kind, {contents->bytes, contents->size});
    buffer_append(&posted_storage, contents, sizeof *contents);
    *contents = (struct buffer){0};
}

static struct buffer begin_direct(void) {
    struct buffer message = message_begin(MESSAGE_PARCEL);
    BUFFER_PUSH(&message, struct round_header, exchange, DIRECT, 0);
    return message;
}

static void retire_posted(void) {
    buffer_append(&storage, posted_storage.bytes, posted_storage.size);
    posted.size = posted_storage.size = 0;
}

static void dispatch_posted(void) {
    for (size_t i = 0; i < BUFFER_COUNT(&posted, struct parcel); i++) {
        struct parcel parcel = BUFFER_ITEMS(&posted, struct parcel)[i];
        if (parcel.to != TO_EVERYONE && parcel.contents.left > RIDING_LIMIT &&
            __builtin_popcount((unsigned)distance_between(job.rank, parcel.to)) > 1) {
            struct buffer message = begin_direct();
            pack(&message, &parcel);
            engine_send(parcel.to, &message);
            parcel = (struct parcel){.from = job.rank, .to = parcel.to, .kind = PARCEL_ANNOUNCEMENT};
        }
        accept_parcel(parcel);
    }
    retire_posted();
}

static void send_round(int distance, unsigned flags) {
    struct buffer message = message_begin(MESSAGE_ROUND);
    BUFFER_PUSH(&message, struct round_header, exchange, (uint16_t)distance, (uint16_t)flags);
    struct parcel *parcels = BUFFER_ITEMS(&travelling, struct parcel);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&travelling, struct parcel); i++) {
        bool spreads = parcels[i].to == TO_EVERYONE;
        bool leaves = spreads ? distance_between(parcels[i].from, job.rank) + distance < job.ranks
                              : (distance_between(job.rank, parcels[i].to) & distance) != 0;
        if (leaves) {
            pack(&message, &parcels[i]);
        }
        if (spreads || !leaves) {
            parcels[kept++] = parcels[i];
        }
    }
    travelling.size = kept * sizeof *parcels;
    engine_send((job.rank + distance) % job.ranks, &message);
}

static struct arrival *find_arrival(int distance) {
    for (size_t i = 0; i < BUFFER_COUNT(&arrivals, struct arrival); i++) {
        struct arrival *arrival = &BUFFER_ITEMS(&arrivals, struct arrival)[i];
        if (arrival->header.exchange == exchange && arrival->header.distance == distance) {
            return arrival;
        }
    }
    return NULL;
}

static unsigned unpack(struct arrival *found) {
    struct arrival arrival = *found;
    arrivals.size -= sizeof arrival;
    *found = *(struct arrival *)(arrivals.bytes + arrivals.size);
    for (struct reader *body = &arrival.message.body; body->left > 0;) {
        struct parcel_header header = READ(body, struct parcel_header);
        struct reader contents = {reader_take(body, header.size), header.size};
        accept_parcel((struct parcel){header.from, header.to, (enum parcel_kind)header.kind, contents});
    }
    buffer_append(&storage, &arrival.message.storage, sizeof(struct buffer));
    return arrival.header.flags;
}

static void advance(void) {
    while (awaited_distance > 0 && awaited_distance < job.ranks) {
        struct arrival *arrival = find_arrival(awaited_distance);
        if (arrival == NULL) {
            return;
        }
        flags_so_far |= unpack(arrival);
        awaited_distance *= 2;
        if (awaited_distance < job.ranks) {
            send_round(awaited_distance, flags_so_far);
        }
    }
    engine_expect_messages(false);
}

static void on_arrival(struct message *message) {
    struct round_header header = READ(&message->body, struct round_header);
    BUFFER_PUSH(&arrivals, struct arrival, header, *message);
    message->storage = (struct buffer){0};
    advance();
}

void exchange_begin(unsigned flags) {
    dispatch_posted();
    awaited_distance = 1;
    flags_so_far = flags;
    if (job.ranks > 1) {
        send_round(1, flags);
    }
    engine_expect_messages(true);
    advance();
}

static bool is_complete(const void *unused) {
    (void)unused;
    if (awaited_distance == 0) {
        return true;
    }
    while (awaited_distance >= job.ranks && announced > 0 && find_arrival(DIRECT) != NULL) {
        unpack(find_arrival(DIRECT));
        announced--;
    }
    return awaited_distance >= job.ranks && announced == 0;
}

unsigned exchange_finish(void) {
    engine_await_openly(is_complete, NULL);
    if (awaited_distance > 0) {
        awaited_distance = 0;
        travelling.size = 0;
        exchange++;
    }
    return flags_so_far;
}

unsigned exchange_run(unsigned flags) {
    exchange_begin(flags);
    return exchange_finish();
}

void exchange_promise(int to) {
    BUFFER_PUSH(&promised, int, to);
    exchange_post(to, PARCEL_PROMISE, &(struct buffer){0});
}

void exchange_with_neighbours(void) {
    const struct parcel *parcels = BUFFER_ITEMS(&posted, struct parcel);
    size_t sent = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&promised, int); i++) {
        int to = BUFFER_ITEMS(&promised, int)[i];
        struct buffer message = begin_direct();
        for (size_t k = 0; k < BUFFER_COUNT(&posted, struct parcel); k++) {
            if (parcels[k].to == to) {
                pack(&message, &parcels[k]);
                sent++;
            }
        }
        engine_send(to, &message);
    }
    REQUIRE(sent == BUFFER_COUNT(&posted, struct parcel));
    retire_posted();
    for (const struct parcel *promise = exchange_next(PARCEL_PROMISE, NULL); promise != NULL;
         promise = exchange_next(PARCEL_PROMISE, promise)) {
        announced++;
    }
    awaited_distance = job.ranks;
    exchange_finish();
}

void exchange_run_alone(void) {
    dispatch_posted();
    REQUIRE(travelling.size == 0);
}

const struct parcel *exchange_next(enum parcel_kind kind, const struct parcel *previous) {
    const struct parcel *parcels = BUFFER_ITEMS(&delivered, struct parcel);
    for (size_t i = previous == NULL ? 0 : (size_t)(previous - parcels) + 1;
         i < BUFFER_COUNT(&delivered, struct parcel); i++) {
        if (parcels[i].kind == kind) {
            return &parcels[i];
        }
    }
    return NULL;
}

void exchange_clear(void) {
    for (size_t i = 0; i < BUFFER_COUNT(&storage, struct buffer); i++) {
        buffer_free(&BUFFER_ITEMS(&storage, struct buffer)[i]);
    }
    storage.size = delivered.size = promised.size = 0;
}

void exchange_init(void) {
    engine_on(MESSAGE_ROUND, on_arrival);
    engine_on(MESSAGE_PARCEL, on_arrival);
}
