#include "memory/updates.h"

#include "base/private_heap.h"
#include "memory/budget.h"
#include "memory/cache.h"
#include "memory/coherence.h"
#include "memory/diff.h"
#include "memory/range_set.h"
#include "memory/readers.h"
#include "memory/twins.h"
#include "memory/writes.h"
#include "net/engine.h"
#include "trace/traffic.h"

// Comparing an unchanged page at this many releases costs about as much as protecting it and taking a fault.
// A few twins cost little, and get more patience each time that they prove to be still in use.
enum { PATIENCE = 24, FEW_TWINS = 64, MAX_PATIENCE_LEVEL = 8, BRIEF_PATIENCE = 2 };

// If a rank is to get more than a halo's worth, that goes ahead of the barrier, in pieces that stay in the cache.
#define HALO_BYTES (384 * KIB)
#define PIECE_BYTES (26 * KIB)
enum { PIECES_UNDER_WAY = 32, FEWEST_FOR_BROADCAST = 3 };

// Diffs by the rank that they are for.
struct outboxes {
    struct buffer *for_rank;
    struct buffer for_everyone;
    struct buffer used; // of int
    bool has_piece;
};

struct update_header {
    int32_t origin; // the releasing rank, which gets the acknowledgements
    int32_t relayed;
};

struct acknowledgement {
    int32_t relayed;
    int32_t passed_on; // to how many ranks, each of which acknowledges too
};

// Relays have their own, since a handler fills them while an operation may be filling the others.
static struct outboxes own, relays;
static int unacknowledged, unacknowledged_relays;
static int barriers_as_newcomer;
static bool streaming;

static struct diff *queue(struct outboxes *boxes, int to, const struct diff *diff) {
    struct buffer *box = to == TO_EVERYONE ? &boxes->for_everyone : &boxes->for_rank[to];
    TRACE(traffic_note_move(boxes == &relays ? MOVE_RELAYED_CHANGES : MOVE_CHANGES, box->size == 0, to,
                            diff_extent(diff), diff_size(diff)));
    if (box->size == 0 && to != TO_EVERYONE) {
        BUFFER_PUSH(&boxes->used, int, to);
    }
    struct diff *copy = memcpy(buffer_extend(box, diff_size(diff)), diff, diff_size(diff));
    boxes->has_piece |= box->size >= (streaming ? PIECE_BYTES : HALO_BYTES) && to != TO_EVERYONE;
    return copy;
}

// At a barrier, what many ranks need is broadcast, so that its home is no hot spot.
static void queue_for_subscribers(struct outboxes *boxes, const struct page *page, int except, const struct diff *diff,
                                  bool may_broadcast) {
    size_t count = page->subscribers == NULL ? 0 : page->subscribers->count;
    if (may_broadcast && count >= FEWEST_FOR_BROADCAST && 2 * count >= (size_t)job.ranks && except == job.rank) {
        queue(boxes, TO_EVERYONE, diff)->final = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (page->subscribers->ranks[i] != except) {
            queue(boxes, page->subscribers->ranks[i], diff)->final = true;
        }
    }
}

static int send_all(struct outboxes *boxes, struct update_header header) {
    int sent = 0;
    for (; (size_t)sent < BUFFER_COUNT(&boxes->used, int); sent++) {
        int to = BUFFER_ITEMS(&boxes->used, int)[sent];
        struct buffer message = message_begin(MESSAGE_UPDATE);
        buffer_append(&message, &header, sizeof header);
        buffer_append(&message, boxes->for_rank[to].bytes, boxes->for_rank[to].size);
        buffer_free(&boxes->for_rank[to]);
        engine_send(to, &message);
    }
    boxes->used.size = 0;
    boxes->has_piece = false;
    return sent;
}

static void post_all(struct outboxes *boxes, enum parcel_kind kind) {
    for (size_t i = 0; i < BUFFER_COUNT(&boxes->used, int); i++) {
        int to = BUFFER_ITEMS(&boxes->used, int)[i];
        exchange_post(to, kind, &boxes->for_rank[to]);
    }
    if (boxes->for_everyone.size > 0) {
        exchange_post(TO_EVERYONE, kind, &boxes->for_everyone);
    }
    boxes->used.size = 0;
    boxes->has_piece = false;
}

static bool queue_changes(struct twin *twin, bool may_broadcast) {
    const struct diff *diff = diff_make(twin->page, page_bytes(twin->page), twin->bytes);
    if (diff == NULL) {
        return false;
    }
    const struct page *page = page_at(twin->page);
    if (page_is_home(page)) {
        queue_for_subscribers(&own, page, job.rank, diff, may_broadcast);
    } else {
        queue(&own, page->home, diff);
    }
    twin->idle = 0;
    return true;
}

// Protection comes first, so that the diff is the last word.
static void retire_twinned(struct range numbers) {
    protect_pages(numbers);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        queue_changes(twin_at(page_at(number)->twin), false);
        twin_discard(number);
    }
}

void updates_retire(struct range numbers) {
    struct page_runs runs = {.apply = retire_twinned};
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        if (page_at(number)->state == TWINNED) {
            runs_add(&runs, number);
        }
    }
    runs_finish(&runs);
}

static void retire_listed(struct buffer *numbers) {
    struct page_runs runs = {.apply = retire_twinned};
    for (size_t i = 0; i < BUFFER_COUNT(numbers, uintptr_t); i++) {
        if (page_at(BUFFER_ITEMS(numbers, uintptr_t)[i])->state == TWINNED) {
            runs_add(&runs, BUFFER_ITEMS(numbers, uintptr_t)[i]);
        }
    }
    runs_finish(&runs);
    buffer_free(numbers);
}

static bool is_delivered(const void *unused) {
    (void)unused;
    return unacknowledged == 0 && unacknowledged_relays == 0;
}

static bool has_room_for_piece(const void *unused) {
    (void)unused;
    return unacknowledged < PIECES_UNDER_WAY;
}

// Handlers run meanwhile, and may make and discard twins.
static void send_piece(void) {
    streaming = true;
    unacknowledged += send_all(&own, (struct update_header){job.rank, false});
    engine_poll();
    engine_await(has_room_for_piece, NULL);
}

void updates_deliver(void) {
    unacknowledged += send_all(&own, (struct update_header){job.rank, false});
    engine_await(is_delivered, NULL);
}

// Returns whether the twin should be retired.
static bool note_idle(struct twin *twin, bool at_barrier) {
    struct page *page = page_at(twin->page);
    uint32_t patience = page->brief                ? BRIEF_PATIENCE
                        : twin_count() > FEW_TWINS ? PATIENCE
                                                   : (uint32_t)PATIENCE << page->patience;
    if (++twin->idle <= patience || page_is_own_stack(twin->page)) {
        return false;
    }
    if ((page->brief || twin_count() > FEW_TWINS) && !page_is_home(page)) {
        cache_note_unused(twin->page);
        return !at_barrier;
    }
    page->patience = (uint8_t)min_size(page->patience + 4U, MAX_PATIENCE_LEVEL);
    return true;
}

// Returns whether a crowded copy had changed.
static bool queue_all_changes(bool at_barrier, bool may_broadcast) {
    const struct buffer *written = at_barrier ? writes_known() : NULL;
    release_clock += written != NULL ? 1 : TICKS_FOR_ALL_TWINS;
    const struct buffer *suspects = twins_to_look_at(written);
    bool needs_relay = false;
    struct buffer idle = {0};
    for (size_t i = 0; i < BUFFER_COUNT(suspects, uintptr_t); i++) {
        if (own.has_piece) {
            send_piece();
        }
        const struct page *page = page_at(BUFFER_ITEMS(suspects, uintptr_t)[i]);
        if (page->state != TWINNED) {
            continue;
        }
        struct twin *twin = twin_at(page->twin);
        if (queue_changes(twin, may_broadcast)) {
            bool copy = !page_is_home(page);
            needs_relay |= copy && page->crowded;
            if (at_barrier && copy) {
                cache_note_written(twin->page);
            }
        } else if (note_idle(twin, at_barrier)) {
            BUFFER_PUSH(&idle, uintptr_t, twin->page);
        }
    }
    retire_listed(&idle);
    streaming = false;
    return needs_relay;
}

void updates_release(void) {
    queue_all_changes(false, false);
    updates_deliver();
}

// Releasing early is always allowed: a race-free program cannot tell.
static void make_room_for_twins(void) {
    static size_t unavoidable; // those on this rank's stacks
    unavoidable = min_size(unavoidable, twin_count());
    if ((twin_count() - unavoidable) * PAGE_BYTES <= budget_for_twins()) {
        return;
    }
    struct buffer numbers = {0};
    for (size_t i = 0; i < twin_count(); i++) {
        if (!page_is_own_stack(twin_at(i)->page)) { // invariant 8
            BUFFER_PUSH(&numbers, uintptr_t, twin_at(i)->page);
        }
    }
    uintptr_t noted = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&numbers, uintptr_t); i++) {
        if (block_start(BUFFER_ITEMS(&numbers, uintptr_t)[i]) != noted) {
            noted = block_start(BUFFER_ITEMS(&numbers, uintptr_t)[i]);
            block_note_ousted(noted);
        }
    }
    retire_listed(&numbers);
    unavoidable = twin_count();
    updates_deliver();
}

// Returns whether the page was CLEAN.
static bool open_if_clean(struct page_runs *to_unprotect, uintptr_t number) {
    const struct page *page = page_at(number);
    if (page->state != CLEAN) {
        return false;
    }
    if (page_is_home(page) && page->subscribers == NULL) {
        readers_outdate((struct range){number, number + 1}, page->reader);
        page_become(number, EXCLUSIVE, job.rank);
    } else {
        twin_make(number);
    }
    runs_add(to_unprotect, number);
    return true;
}

size_t updates_allow_writes(struct range numbers) {
    make_room_for_twins();
    size_t opened = 0;
    struct page_runs runs = {.apply = unprotect_pages};
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        opened += open_if_clean(&runs, number);
    }
    runs_finish(&runs);
    return opened;
}

// The announcement is a diff without lines.
void updates_announce_crowding(uintptr_t number) {
    queue_for_subscribers(&own, page_at(number), job.rank, &(struct diff){.page = number}, false);
}

void updates_note_joined_crowd(void) { barriers_as_newcomer = job.ranks > 2 ? 2 : 0; }

bool updates_is_newcomer(void) { return barriers_as_newcomer > 0; }

bool updates_pass_barrier_as_newcomer(void) {
    bool newcomer = barriers_as_newcomer > 0;
    barriers_as_newcomer -= newcomer;
    return newcomer;
}

// In pieces, since MPI moves a long message only while a thread on each side spins.
void updates_send_early(const struct buffer *page_ranges) {
    streaming = true;
    for (size_t i = 0; i < twin_count(); i++) {
        uintptr_t number = twin_at(i)->page;
        if (range_set_meets(page_ranges, (struct range){number, number + 1}) && queue_changes(twin_at(i), false) &&
            !page_is_home(page_at(number))) {
            cache_note_written(number);
        }
        if (own.has_piece || i + 1 == twin_count()) {
            unacknowledged += send_all(&own, (struct update_header){job.rank, false});
        }
    }
    streaming = false;
}

bool updates_post(bool may_broadcast) {
    bool needs_relay = queue_all_changes(true, may_broadcast);
    engine_await(is_delivered, NULL);
    post_all(&own, PARCEL_UPDATES);
    return needs_relay;
}

// A diff may name a page that this rank has dropped since; whatever it fetches later includes the change.
static void apply(struct reader diffs, int from, bool threads_running) {
    struct page_runs runs = {.apply = unprotect_pages};
    for (struct reader ahead = diffs; ahead.left > 0;) {
        const struct diff *diff = diff_read(&ahead);
        if (diff->lines != 0) {
            open_if_clean(&runs, diff->page);
        }
    }
    runs_finish(&runs);
    while (diffs.left > 0) {
        const struct diff *diff = diff_read(&diffs);
        struct page *page = page_at(diff->page);
        if (diff->lines == 0) {
            page->crowded = true;
            continue;
        }
        if (page->state == TWINNED || page->state == EXCLUSIVE) {
            // Even a thread that waits at a barrier writes to its stack.
            diff_apply(diff, page_bytes(diff->page), threads_running || page_is_stack(diff->page));
        }
        if (page->state == TWINNED) {
            diff_apply(diff, twin_at(page->twin)->bytes, false);
            twin_at(page->twin)->idle = 0;
        }
        if (page_is_subscribed(page)) {
            cache_note_updated(diff->page, diff_size(diff));
        } else if (!diff->final) {
            queue_for_subscribers(&relays, page, from, diff, false);
        }
    }
}

bool updates_apply_parcels(enum parcel_kind kind) {
    for (const struct parcel *parcel = exchange_next(kind, NULL); parcel != NULL;
         parcel = exchange_next(kind, parcel)) {
        if (parcel->from != job.rank) {
            apply(parcel->contents, parcel->from, false);
        }
    }
    bool any = relays.used.size > 0;
    post_all(&relays, PARCEL_RELAYED_UPDATES);
    return any;
}

// The home relays, so that a subscriber gets a page and its later changes in order.
static void on_update(struct message *message) {
    struct update_header header = READ(&message->body, struct update_header);
    apply(message->body, header.origin, !coherence_is_alone());
    int passed_on = send_all(&relays, (struct update_header){header.origin, true});
    struct buffer reply = message_begin(MESSAGE_UPDATED);
    BUFFER_PUSH(&reply, struct acknowledgement, header.relayed, passed_on);
    engine_send(header.origin, &reply);
}

static void on_updated(struct message *message) {
    struct acknowledgement acknowledgement = READ(&message->body, struct acknowledgement);
    unacknowledged_relays += acknowledgement.passed_on;
    *(acknowledgement.relayed ? &unacknowledged_relays : &unacknowledged) -= 1;
}

void updates_init(void) {
    own.for_rank = private_zeroed((size_t)job.ranks * sizeof *own.for_rank);
    relays.for_rank = private_zeroed((size_t)job.ranks * sizeof *relays.for_rank);
    engine_on(MESSAGE_UPDATE, on_update);
    engine_on(MESSAGE_UPDATED, on_updated);
}
