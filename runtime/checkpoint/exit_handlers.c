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
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer handlers;

// NOLINTNEXTLINE(bugprone-reserved-identifier): what atexit calls
int __cxa_atexit(void (*function)(void *), void *argument, void *library);

static int install(struct handler handler, bool is_programs) {
    if (is_programs) {
        pthread_mutex_lock(&lock);
        buffer_append(&handlers, &handler, sizeof handler);
        pthread_mutex_unlock(&lock);
    }
    return handler.plain != NULL ? ORIGINAL(__cxa_atexit)(handler.plain, handler.argument, handler.library)
                                 : ORIGINAL(on_exit)(handler.with_status, handler.argument);
}

// Another library's variables start afresh in the next process, and it will register its handlers again.
static bool is_programs(const void *caller) {
    bool found = false;
    for (size_t i = 0; allocates_shared && checkpoints_are_on() && i < image_count; i++) {
        found |= range_holds(layout_file_around(images[i].globals.start), (uintptr_t)caller);
    }
    return found;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
INTERPOSE int __cxa_atexit(void (*function)(void *), void *argument, void *library) {
    transport_note_exit_handler(library);
    return install((struct handler){function, NULL, argument, library}, is_programs(__builtin_return_address(0)));
}

INTERPOSE int on_exit(void (*function)(int, void *), void *argument) {
    return install((struct handler){NULL, function, argument, NULL}, is_programs(__builtin_return_address(0)));
}

void exit_handlers_save(struct buffer *state) { buffer_append_part(state, handlers.bytes, handlers.size); }

void exit_handlers_restore(struct reader *state) {
    for (struct reader saved = reader_take_part(state); saved.left > 0;) {
        install(READ(&saved, struct handler), true);
    }
}
