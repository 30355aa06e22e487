// A transaction keeps a copy of the persistent data on the ranks, to abort with. To commit is to save a generation.
#include "base/settings.h"
#include "checkpoint/holdings.h"
#include "checkpoint/interface.h"
#include "checkpoint/objects.h"
#include "checkpoint/saving.h"
#include "checkpoint/stage.h"
#include "checkpoint/store.h"
#include "io/crew.h"

#include <errno.h>

struct copy {
    struct range addresses;
    size_t staged_at;
};

static struct stage stage;
static struct buffer copies;

static _Noreturn void give_up(void) {
    fail("cannot keep the copy that a transaction needs in %s: %s. Set OUTGROW_LOCAL_STORAGE to a directory with more "
         "room.",
         store_scratch_directory(), strerror(errno));
}

static void copy_piece(void *unused, struct range addresses, const void *bytes) {
    (void)unused;
    size_t place = stage_put(&stage, bytes, range_length(addresses));
    if (place == NOT_STAGED) {
        give_up();
    }
    BUFFER_PUSH(&copies, struct copy, addresses, place);
}

// The order is one part: a range set. Half the room is left for what the transaction goes on to touch.
static int copy_own_part(const void *order) {
    crew_gather(&(int64_t){0}, 1);
    stage = stage_open(holdings_room() / 2, store_scratch_directory());
    holdings_visit(reader_take_part(&(struct reader){order, SIZE_MAX}), copy_piece, NULL);
    crew_disperse();
    return 0;
}

static int end_own_part(const void *aborts) {
    for (size_t i = 0; *(const int64_t *)aborts && i < BUFFER_COUNT(&copies, struct copy); i++) {
        const struct copy *copy = &BUFFER_ITEMS(&copies, struct copy)[i];
        const void *bytes = stage_get(&stage, copy->staged_at, range_length(copy->addresses));
        if (bytes == NULL) {
            give_up();
        }
        holdings_take(copy->addresses);
        memcpy((void *)copy->addresses.start, bytes, range_length(copy->addresses));
    }
    buffer_free(&copies);
    stage_close(&stage, false);
    return 0;
}

void outgrow_begin(void) {
    objects_require_serial("outgrow_begin");
    if (objects_are_frozen || !objects_are_in_use()) {
        fail(objects_are_frozen ? "outgrow_begin was called inside a transaction. They do not nest."
                                : "outgrow_begin was called, but no data is persistent. Mark it first.");
    }
    objects_are_frozen = true;
    struct buffer addresses = objects_addresses();
    struct buffer order = {0};
    buffer_append_part(&order, addresses.bytes, addresses.size);
    crew_run(copy_own_part, order.bytes, order.size);
    buffer_free(&order);
    buffer_free(&addresses);
}

static void end(const char *function, bool aborts) {
    objects_require_serial(function);
    if (!objects_are_frozen) {
        fail("%s was called outside a transaction. Call outgrow_begin first.", function);
    }
    for (size_t i = 0; aborts && i < BUFFER_COUNT(&objects, struct object); i++) {
        objects_clear(&BUFFER_ITEMS(&objects, struct object)[i]);
    }
    crew_run(end_own_part, &(int64_t){aborts}, sizeof(int64_t));
    objects_are_frozen = false;
}

int outgrow_commit(void) {
    end("outgrow_commit", false);
    outgrow_checkpoint();
    return !checkpoints_are_on() || saving_wait() ? 0 : -1;
}

int outgrow_abort(void) {
    end("outgrow_abort", true);
    return 0;
}
