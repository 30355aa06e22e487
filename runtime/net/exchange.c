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

static int distance_between(int from, int to) { return (to - from + job.ranks) % job.ranks; }

static void on_arrival(struct message *message) {
    struct round_header header = READ(&message->body, struct round_header);
    BUFFER_PUSH(&arrivals, struct arrival, header, *message);
    message->storage = (struct buffer){0};
}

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

static void dispatch_posted(void) {
    for (size_t i = 0; i < BUFFER_COUNT(&posted, struct parcel); i++) {
        struct parcel parcel = BUFFER_ITEMS(&posted, struct parcel)[i];
        if (parcel.to != TO_EVERYONE && parcel.contents.left > RIDING_LIMIT &&
            __builtin_popcount((unsigned)distance_between(job.rank, parcel.to)) > 1) {
            struct buffer message = message_begin(MESSAGE_PARCEL);
            BUFFER_PUSH(&message, struct round_header, exchange, DIRECT, 0);
            pack(&message, &parcel);
            engine_send(parcel.to, &message);
            parcel = (struct parcel){.from = job.rank, .to = parcel.to, .kind = PARCEL_ANNOUNCEMENT};
        }
        accept_parcel(parcel);
    }
    buffer_append(&storage, posted_storage.bytes, posted_storage.size);
    posted.size = posted_storage.size = 0;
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

static bool has_arrived(const void *distance) { return find_arrival(*(const int *)distance) != NULL; }

static unsigned receive_round(int distance) {
    engine_await_openly(has_arrived, &distance);
    struct arrival *found = find_arrival(distance);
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

unsigned exchange_run(unsigned flags) {
    dispatch_posted();
    for (int distance = 1; distance < job.ranks; distance *= 2) {
        send_round(distance, flags);
        flags |= receive_round(distance);
    }
    for (; announced > 0; announced--) {
        receive_round(DIRECT);
    }
    travelling.size = 0;
    exchange++;
    return flags;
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
    storage.size = delivered.size = 0;
}

void exchange_init(void) {
    engine_on(MESSAGE_ROUND, on_arrival);
    engine_on(MESSAGE_PARCEL, on_arrival);
}
