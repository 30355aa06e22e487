#include "memory/writes.h"

#include "base/settings.h"
#include "memory/range_set.h"
#include "memory/twins.h"

#include <pthread.h>

// A look at a twin costs about as much as this many steps of a footprint.
enum { STEPS_FOR_A_LOOK = 8, MOST_RANGES = 1 << 16 };

PER_THREAD bool outgrow_wrote_unproven, outgrow_returned_unproven;

static PER_THREAD struct buffer own; // a range set of addresses

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer all;
static _Atomic bool unproven;
static _Atomic size_t twins_at_barrier;

void writes_expect(struct write_site *site, footprint_function *function, const void *captures,
                   struct iterations iterations) {
    if (outgrow_wrote_unproven || outgrow_returned_unproven || BUFFER_COUNT(&own, struct range) > MOST_RANGES ||
        (site->steps >= STEPS_FOR_A_LOOK * twins_at_barrier && !settings.check_footprints)) {
        writes_note_unproven();
        return;
    }
    struct evaluation evaluation = {0};
    evaluate(function, captures, iterations, &evaluation);
    site->steps = (uint32_t)evaluation.steps;
    struct buffer written = evaluation_writes(&evaluation);
    if (evaluation.incomplete) {
        writes_note_unproven();
    }
    buffer_append(&own, written.bytes, written.size);
    buffer_free(&written);
    evaluation_free(&evaluation);
}

const struct buffer *writes_of_thread(void) {
    range_set_normalise(&own, 1);
    return outgrow_wrote_unproven || outgrow_returned_unproven ? NULL : &own;
}

void writes_hand_in(void) {
    if (outgrow_wrote_unproven || outgrow_returned_unproven) {
        unproven = true;
    } else if (own.size > 0) {
        pthread_mutex_lock(&lock);
        buffer_append(&all, own.bytes, own.size);
        pthread_mutex_unlock(&lock);
    }
    outgrow_wrote_unproven = outgrow_returned_unproven = false;
    own.size = 0;
}

const struct buffer *writes_known(void) {
    if (unproven || settings.ignore_footprints) {
        return NULL;
    }
    range_set_to_pages(&all);
    return &all;
}

void writes_forget(void) {
    unproven = false;
    all.size = 0;
    twins_at_barrier = twin_count();
}
