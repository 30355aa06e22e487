#include "typecheck/objects.h"

#include "typecheck/host.h"
#include "typecheck/stacks.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>

enum { FILTER_BITS = 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

// How many objects start at the addresses with each hash. Most blocks that are freed are not the program's.
static atomic_uint starts[1 << FILTER_BITS];
static atomic_bool addressed[1 << FILTER_BITS];

// The tree frees its own nodes, and a signal handler may allocate.
static PER_THREAD bool holds_lock;

static bool enter(void) {
    if (holds_lock) {
        return false;
    }
    holds_lock = true;
    pthread_mutex_lock(&lock);
    return true;
}

static void leave(void) {
    pthread_mutex_unlock(&lock);
    holds_lock = false;
}

static void before_fork(void) { enter(); }

__attribute__((constructor)) static void survive_forks(void) { pthread_atfork(before_fork, leave, leave); }

static size_t filter_index(uintptr_t address) { return (address * 0x9e3779b97f4a7c15U) >> (64 - FILTER_BITS); }

static atomic_uint *starts_like(uintptr_t address) { return &starts[filter_index(address)]; }

void outgrow_types_addressed(const void *start) {
    atomic_store_explicit(&addressed[filter_index((uintptr_t)start)], true, memory_order_relaxed);
}

bool object_was_addressed(const struct object *object) { return addressed[filter_index(object->whole.start)]; }

// Ranges that overlap are equal. An empty one takes up its first byte.
static int order(const void *left, const void *right) {
    struct range a = ((const struct object *)left)->whole;
    struct range b = ((const struct object *)right)->whole;
    return max_size(a.end, a.start + 1) <= b.start ? -1 : max_size(b.end, b.start + 1) <= a.start;
}

static struct object *overlapping(struct range range) {
    struct object **node = (struct object **)tfind(&(struct object){.whole = range}, &tree, order);
    return node == NULL ? NULL : *node;
}

static void drop(struct object *object) {
    tdelete(object, &tree, order);
    atomic_fetch_sub_explicit(starts_like(object->whole.start), 1, memory_order_relaxed);
    host_free(object);
}

struct object object_of(const void *address, size_t bytes, const struct site *site, int origin) {
    uintptr_t start = (uintptr_t)address;
    const struct source_type *type = site->type;
    size_t typed = type == NULL                    ? 0
                   : type->kind == TYPE_OPEN_ENDED ? bytes
                   : site->count > 0               ? min_size(site->count * type->bytes, round_down(bytes, type->bytes))
                                                   : round_down(bytes, type->bytes);
    return (struct object){{start, start + bytes}, {start, start + typed}, type, site, origin};
}

void objects_add(struct object object) {
    if (!enter()) {
        return;
    }
    struct object *added = host_allocate(sizeof *added);
    *added = object;
    struct object **node = NULL;
    while ((node = (struct object **)tsearch(added, &tree, order)) != NULL && *node != added) {
        drop(*node);
    }
    atomic_fetch_add_explicit(starts_like(object.whole.start), 1, memory_order_relaxed);
    leave();
}

struct object objects_forget(const void *address) {
    uintptr_t start = (uintptr_t)address;
    struct object forgotten = {0};
    if (atomic_load_explicit(starts_like(start), memory_order_relaxed) == 0 || !enter()) {
        return forgotten;
    }
    struct object *found = overlapping((struct range){start, start + 1});
    if (found != NULL && found->whole.start == start) {
        forgotten = *found;
        drop(found);
    }
    leave();
    return forgotten;
}

struct object objects_find(uintptr_t address) {
    struct object copy = {0};
    if (enter()) {
        const struct object *found = overlapping((struct range){address, address + 1});
        copy = found == NULL ? copy : *found;
        leave();
    }
    return copy;
}

struct object objects_locate(uintptr_t address) {
    struct object found = objects_find(address);
    if (found.origin == ORIGIN_UNKNOWN) {
        found = stacks_find(address);
    }
    if (found.origin == ORIGIN_UNKNOWN && address > 0 && host_separates_blocks()) {
        struct object before = objects_find(address - 1);
        found = before.origin == ORIGIN_HEAP || before.origin == ORIGIN_WRAPPER ? before : found;
    }
    return found;
}
