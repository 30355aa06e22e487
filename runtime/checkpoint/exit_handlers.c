#include "checkpoint/exit_handlers.h"

#include "base/private_heap.h"
#include "base/settings.h"
#include "net/transport.h"
#include "os/images.h"
#include "os/layout.h"
#include "os/original.h"

#include <stdlib.h>

struct handler {
    void (*plain)(void *);
    void (*with_status)(int, void *);
    void *argument, *library;
    bool is_quick;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer handlers;

// NOLINTNEXTLINE(bugprone-reserved-identifier): what atexit calls
int __cxa_atexit(void (*function)(void *), void *argument, void *library);
// NOLINTNEXTLINE(bugprone-reserved-identifier): what at_quick_exit calls
int __cxa_at_quick_exit(void (*function)(void *), void *library);

// Another library's variables start afresh in the next process, and it will register its handlers again. The return
// address does not tell who asks, since a constructor may end in a jump. Only an executable names no library.
static bool is_programs(struct handler handler) {
    if (!allocates_shared || !checkpoints_are_on()) {
        return false;
    }
    uintptr_t owner = handler.plain != NULL ? (uintptr_t)handler.library : (uintptr_t)handler.with_status;
    bool found = owner == 0;
    for (size_t i = 0; i < image_count; i++) {
        found |= range_holds(layout_file_around(images[i].globals.start), owner);
    }
    return found;
}

static int install(struct handler handler, bool is_restored) {
    if (is_restored || is_programs(handler)) {
        pthread_mutex_lock(&lock);
        buffer_append(&handlers, &handler, sizeof handler);
        pthread_mutex_unlock(&lock);
    }
    if (handler.is_quick) {
        return ORIGINAL(__cxa_at_quick_exit)(handler.plain, handler.library);
    }
    return handler.plain != NULL ? ORIGINAL(__cxa_atexit)(handler.plain, handler.argument, handler.library)
                                 : ORIGINAL(on_exit)(handler.with_status, handler.argument);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
INTERPOSE int __cxa_atexit(void (*function)(void *), void *argument, void *library) {
    transport_note_exit_handler(library);
    return install((struct handler){function, NULL, argument, library, false}, false);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
INTERPOSE int __cxa_at_quick_exit(void (*function)(void *), void *library) {
    return install((struct handler){function, NULL, NULL, library, true}, false);
}

INTERPOSE int on_exit(void (*function)(int, void *), void *argument) {
    return install((struct handler){NULL, function, argument, NULL, false}, false);
}

void exit_handlers_save(struct buffer *state) { buffer_append_part(state, handlers.bytes, handlers.size); }

void exit_handlers_restore(struct reader *state) {
    for (struct reader saved = reader_take_part(state); saved.left > 0;) {
        install(READ(&saved, struct handler), true);
    }
}
