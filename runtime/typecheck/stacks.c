#include "typecheck/stacks.h"

#include "typecheck/host.h"

#include <pthread.h>
#include <stdatomic.h>

// Variables beyond this many count as unknown.
enum { MOST_LOCALS = 1 << 15 };

struct local {
    _Atomic(const void *) address;
    atomic_size_t bytes;
    _Atomic(const struct site *) site;
    uintptr_t level; // the stack pointer when it was pushed
};

// Lists are never freed. A new thread takes over that of one which has ended.
struct list {
    struct list *next;
    atomic_bool taken;
    atomic_size_t depth;
    struct local locals[MOST_LOCALS];
};

#define LOAD(variable) atomic_load_explicit(&(variable), memory_order_acquire)
#define STORE(variable, value) atomic_store_explicit(&(variable), value, memory_order_release)
#define CALLERS_LEVEL ((uintptr_t)__builtin_frame_address(0))

static _Atomic(struct list *) lists;
static PER_THREAD struct list *own;
static pthread_key_t ending;

static void give_back(void *list) {
    own = NULL;
    STORE(((struct list *)list)->depth, 0);
    STORE(((struct list *)list)->taken, false);
}

static void watch_endings(void) { pthread_key_create(&ending, give_back); }

static void take_list(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_endings);
    struct list *list = lists;
    while (list != NULL && atomic_exchange(&list->taken, true)) {
        list = list->next;
    }
    if (list == NULL) {
        list = host_allocate(sizeof *list);
        list->taken = true;
        list->next = lists;
        while (!atomic_compare_exchange_weak(&lists, &list->next, list)) {
        }
    }
    own = list;
    pthread_setspecific(ending, list);
}

static size_t depth_above(uintptr_t level) {
    size_t depth = LOAD(own->depth);
    while (depth > 0 && own->locals[depth - 1].level < level) {
        depth--;
    }
    return depth;
}

size_t outgrow_types_depth(void) {
    if (own == NULL) {
        take_list();
    }
    // Code that we did not compile may have caught an exception, and left the dead behind.
    size_t depth = depth_above(CALLERS_LEVEL);
    STORE(own->depth, depth);
    return depth;
}

void outgrow_types_push(const void *address, size_t bytes, const struct site *site) {
    size_t depth = own == NULL ? MOST_LOCALS : LOAD(own->depth);
    if (depth < MOST_LOCALS) {
        struct local *local = &own->locals[depth];
        STORE(local->address, address);
        STORE(local->bytes, bytes);
        STORE(local->site, site);
        local->level = CALLERS_LEVEL;
        STORE(own->depth, depth + 1);
    }
}

void outgrow_types_pop_to(size_t depth) {
    if (own != NULL && depth < LOAD(own->depth)) {
        STORE(own->depth, depth);
    }
}

void outgrow_types_prune(void) {
    if (own != NULL) {
        STORE(own->depth, depth_above(CALLERS_LEVEL));
    }
}

struct object stacks_find(uintptr_t address) {
    for (struct list *list = lists; list != NULL; list = list->next) {
        for (size_t i = LOAD(list->depth); i > 0; i--) {
            const void *start = LOAD(list->locals[i - 1].address);
            size_t bytes = LOAD(list->locals[i - 1].bytes);
            if (address - (uintptr_t)start < bytes) {
                return object_of(start, bytes, LOAD(list->locals[i - 1].site), ORIGIN_STACK);
            }
        }
    }
    return (struct object){0};
}
