#include "checkpoint/unsavable.h"

#include "base/settings.h"
#include "io/delegate.h"

#include <errno.h>
#include <pthread.h>

struct holding {
    const char *origin; // null if it is being released
    int64_t handle;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer holdings;

static void note(void *frame) {
    const struct holding *news = frame;
    pthread_mutex_lock(&lock);
    size_t kept = 0;
    BUFFER_FOR_EACH(struct holding, holding, &holdings) {
        BUFFER_ITEMS(&holdings, struct holding)[kept] = *holding;
        kept += holding->handle != news->handle;
    }
    holdings.size = kept * sizeof *news;
    buffer_append(&holdings, news, news->origin != NULL ? sizeof *news : 0);
    pthread_mutex_unlock(&lock);
}

// A call that fails returns null or -1.
void outgrow_note_unsavable(const char *origin, int64_t handle) {
    if (checkpoints_are_on() && handle > 0) {
        outgrow_call_on_first_rank(note, &(struct holding){origin, handle}, sizeof(struct holding));
    }
}

void outgrow_note_released(int64_t handle) { outgrow_note_unsavable(NULL, handle); }

struct path_text unsavable_obstacle(void) {
    return holdings.size == 0
               ? path_of("%s", "")
               : path_of("the program holds what it got from %s", BUFFER_ITEMS(&holdings, struct holding)->origin);
}

int *outgrow_errno_location(void) { return &errno; }
