#include "checkpoint/objects.h"

#include "base/private_heap.h"
#include "checkpoint/interface.h"
#include "checkpoint/loading.h"
#include "checkpoint/pointers.h"
#include "checkpoint/recovery.h"
#include "checkpoint/store.h"
#include "io/crew.h"
#include "memory/coherence.h"
#include "memory/range_set.h"
#include "memory/shared_heap.h"
#include "memory/tier.h"
#include "net/engine.h"
#include "openmp/block_writes.h"
#include "trace/allocations.h"

#include <stdio.h>

#define LARGE_BYTES (256 * KIB)
enum { ALIGNMENT = 64 };

struct buffer objects;
bool objects_are_frozen;

static bool in_use, recovery_is_closed;
static struct buffer recovered_names; // of const char *: the old objects that have been asked for

bool objects_are_in_use(void) { return in_use; }

void objects_require_serial(const char *function) {
    if (thread_role != ROLE_SERIAL) {
        fail("%s was called in a parallel region. Call it from serial code.", function);
    }
}

static struct object *find(struct reader list, const char *name) {
    while (list.left > 0) {
        struct object *object = (struct object *)reader_take(&list, sizeof *object);
        if (strcmp(object->name, name) == 0) {
            return object;
        }
    }
    return NULL;
}

static void require_changeable(const char *function) {
    objects_require_serial(function);
    if (objects_are_frozen) {
        fail("%s was called inside a transaction. Call it before outgrow_begin.", function);
    }
}

static struct object describe(const char *name, enum outgrow_type type, int rank, const size_t *shape) {
    if (name == NULL || name[0] == '\0' || strlen(name) >= NAME_BYTES) {
        fail("a persistent object needs a name of 1 to %d bytes", NAME_BYTES - 1);
    }
    if ((unsigned)type > OUTGROW_TYPE_POINTER || rank < 0 || rank > MOST_DIMENSIONS || (rank > 0 && shape == NULL)) {
        fail("the persistent object '%s' needs one of the types in outgrow.h, and a shape of up to %d dimensions", name,
             MOST_DIMENSIONS);
    }
    if (find(reader_of(&objects), name) != NULL) {
        fail("two persistent objects are called '%s'. Give each a name of its own.", name);
    }
    struct object object = {.size = outgrow_type_bytes(type), .type = type, .rank = (uint32_t)rank};
    memcpy(object.name, name, strlen(name) + 1);
    for (int i = 0; i < rank; i++) {
        object.shape[i] = shape[i];
        if (__builtin_mul_overflow(object.size, shape[i], &object.size) || object.size > range_length(TIER_ADDRESSES)) {
            fail("the persistent object '%s' would exceed 4 TiB. Check its shape.", name);
        }
    }
    return object;
}

static struct path_text form_of(const struct object *object) {
    static const char *const types[] = {"float", "double", "int8",  "uint8",  "int16", "uint16",
                                        "int32", "uint32", "int64", "uint64", "byte",  "pointer"};
    struct path_text form = path_of("%s", types[object->type]);
    for (size_t i = 0; i < object->rank; i++) {
        form = path_of("%s[%zu]", form.text, (size_t)object->shape[i]);
    }
    return form;
}

static bool was_recovered(const struct object *old) {
    bool found = false;
    BUFFER_FOR_EACH(const char *, name, &recovered_names) { found |= *name == old->name; }
    return found;
}

// Null unless the checkpoint has it, and this run has not had it yet.
static const struct object *old_version_of(const struct object *object) {
    const struct object *old = recovery_is_closed ? NULL : find(recovered.objects, object->name);
    if (old == NULL && !recovery_is_closed && recovered.objects.left > 0) {
        report_line("outgrow: warning: the checkpoint has nothing called '%s', so that keeps what it holds now.",
                    object->name);
    }
    if (old == NULL || was_recovered(old)) {
        return NULL;
    }
    if (strcmp(form_of(old).text, form_of(object).text) != 0) {
        fail("the persistent object '%s' is %s in the program, but %s in the checkpoint. Give it another name, or "
             "remove "
             "the checkpoint.",
             object->name, form_of(object).text, form_of(old).text);
    }
    BUFFER_PUSH(&recovered_names, const char *, old->name);
    return old;
}

void objects_clear(const struct object *object) {
    char *bytes = (char *)object->address;
    memset(bytes, 0, object->size >= LARGE_BYTES ? outgrow_split_fill(bytes, 0, object->size) : object->size);
}

static void add(const struct object *object, const struct object *old) {
    in_use = true;
    buffer_append(&objects, object, sizeof *object);
    if (old != NULL) {
        loading_copy(object_range(old), object->address);
        pointers_note_recovered(old, object);
    }
}

void outgrow_persist(const char *name, void *address, enum outgrow_type type, int rank, const size_t *shape) {
    require_changeable("outgrow_persist");
    struct object object = describe(name, type, rank, shape);
    object.address = (uintptr_t)address;
    struct range extent = page_addresses(arena_extent(page_number(object.address)));
    if (object.size > 0 &&
        (object_range(&object).end > extent.end || shared_room(address, object.size) < object.size)) {
        fail("the program has no %s at %p for the persistent object '%s'. Check its address and its shape.",
             form_of(&object).text, address, name);
    }
    const struct object *old = old_version_of(&object);
    if (old != NULL) {
        objects_clear(&object);
    }
    add(&object, old);
}

// Above all that this run and the checkpoint have there.
static uintptr_t fresh_address(struct range zone, const struct object *object) {
    uintptr_t address = zone.start;
    static uintptr_t ends[2];
    uintptr_t *end = &ends[zone.start == TIER_ADDRESSES.start];
    for (struct reader list = recovered.objects; list.left > 0;) {
        const struct object *old = reader_take(&list, sizeof *old);
        address = range_holds(zone, old->address) ? max_size(address, object_range(old).end) : address;
    }
    address = round_up(max_size(address, *end), object->size >= BLOCK_BYTES ? BLOCK_BYTES : ALIGNMENT);
    *end = address + max_size(object->size, 1);
    if (*end > zone.end) {
        fail("there is no room for the persistent object '%s': the limit for all is %s", object->name,
             size_text(range_length(zone)).text);
    }
    return address;
}

static void *allocate(struct range zone, struct object object) {
    const struct object *old = old_version_of(&object);
    object.address = old != NULL && range_holds(zone, old->address) ? old->address : fresh_address(zone, &object);
    shared_heap_count_named(object.size);
    TRACE(allocations_name((void *)object.address, object.size, object.name));
    add(&object, old);
    return (void *)object.address;
}

void *outgrow_allocate(const char *name, enum outgrow_type type, int rank, const size_t *shape) {
    require_changeable("outgrow_allocate");
    return allocate(NAMED_ADDRESSES, describe(name, type, rank, shape));
}

static int open_tier(const void *unused) {
    (void)unused;
    engine_lock();
    int error = tier_open(store_scratch_directory());
    engine_unlock();
    if (error != 0) {
        fail("cannot make a file in %s for an array: %s. Set OUTGROW_LOCAL_STORAGE to a directory that each node has.",
             store_scratch_directory(), strerror(error));
    }
    return 0;
}

void *outgrow_allocate_in_file(const char *name, enum outgrow_type type, int rank, const size_t *shape) {
    require_changeable("outgrow_allocate_in_file");
    crew_run(open_tier, NULL, 0);
    return allocate(TIER_ADDRESSES, describe(name, type, rank, shape));
}

void outgrow_forget(const char *name) {
    require_changeable("outgrow_forget");
    struct object *object = find(reader_of(&objects), name);
    if (object == NULL) {
        fail("outgrow_forget: no persistent object is called '%s'", name);
    }
    objects.size -= sizeof *object;
    *object = *(const struct object *)(objects.bytes + objects.size);
}

struct buffer objects_addresses(void) {
    struct buffer set = {0};
    BUFFER_FOR_EACH(struct object, object, &objects) {
        if (object->size > 0) {
            range_set_add(&set, object_range(object), 1);
        }
    }
    range_set_normalise(&set, 1);
    return set;
}

void objects_before_saving(void) {
    if (recovery_is_closed) {
        return;
    }
    recovery_is_closed = true;
    for (struct reader list = recovered.objects; list.left > 0;) {
        const struct object *old = reader_take(&list, sizeof *old);
        if (!was_recovered(old)) {
            report_line("outgrow: warning: the checkpoint has '%s', which this run has not marked. New generations "
                        "will lack it.",
                        old->name);
        }
    }
    pointers_warn_of_unmarked(&objects);
}
