#include "typecheck/mpi/windows.h"

#include "typecheck/buffers.h"
#include "typecheck/host.h"

#include <stdio.h>
#include <string.h>

// In the target's addresses.
struct exposure {
    struct range window, typed;
    int64_t unit;
    struct source_type type; // without its pointers
    int64_t line;
    char type_name[40], name[40], file[104];
};

struct window {
    int ranks;
    const struct source_type *own_type;
    struct exposure exposures[];
};

static _Atomic int window_key = MPI_KEYVAL_INVALID;

static int forget(MPI_Win window, int key, void *known, void *unused) {
    (void)window, (void)key, (void)unused;
    host_free(known);
    return MPI_SUCCESS;
}

static void expose(MPI_Win window, MPI_Comm communicator, const void *base, MPI_Aint bytes, int unit,
                   struct object object) {
    if (settings.checks_types_alone) {
        return;
    }
    struct exposure own;
    memset(&own, 0, sizeof own);
    own.window = (struct range){(uintptr_t)base, (uintptr_t)base + (uintptr_t)bytes};
    own.unit = unit;
    if (object.type != NULL) {
        own.typed = object.typed;
        own.type = (struct source_type){NULL, object.type->kind, object.type->bytes, object.type->identity, 0, NULL};
        snprintf(own.type_name, sizeof own.type_name, "%s", object.type->name);
    }
    if (object.site != NULL) {
        size_t length = strlen(object.site->file);
        own.line = object.site->line;
        snprintf(own.name, sizeof own.name, "%s", object.site->name);
        snprintf(own.file, sizeof own.file, "%s", object.site->file + length - min_size(length, sizeof own.file - 1));
    }
    int ranks = 0;
    PMPI_Comm_size(communicator, &ranks);
    struct window *known = host_allocate(sizeof *known + ((size_t)ranks * sizeof own));
    known->ranks = ranks;
    known->own_type = object.type;
    PMPI_Allgather(&own, sizeof own, MPI_BYTE, known->exposures, sizeof own, MPI_BYTE, communicator);
    if (window_key == MPI_KEYVAL_INVALID) {
        int key = MPI_KEYVAL_INVALID;
        PMPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, forget, &key, NULL);
        atomic_compare_exchange_strong(&window_key, &(int){MPI_KEYVAL_INVALID}, key);
    }
    PMPI_Win_set_attr(window, window_key, known);
}

void window_check(struct caller caller, const char *verb, MPI_Win window, int target, MPI_Aint displacement,
                  struct part part) {
    const struct window *known = NULL;
    int found = 0;
    if (window_key != MPI_KEYVAL_INVALID && window != MPI_WIN_NULL && window != (MPI_Win)0) {
        PMPI_Win_get_attr(window, window_key, (void *)&known, &found);
    }
    if (!found || target < 0 || target >= known->ranks || part.shape == NULL) {
        return;
    }
    const struct exposure *exposure = &known->exposures[target];
    struct source_type number = exposure->type;
    number.name = exposure->type_name;
    // A record's layout does not travel, but most ranks expose the same one.
    const struct source_type *type = known->own_type != NULL && known->own_type->identity == number.identity
                                         ? known->own_type
                                     : number.bytes > 0 && !type_is_record(&number) ? &number
                                                                                    : NULL;
    struct site site = {exposure->file, exposure->line, exposure->name, type, 0};
    struct object object = {exposure->window, type == NULL ? (struct range){0} : exposure->typed, type,
                            site.line > 0 ? &site : NULL, ORIGIN_WINDOW};
    uintptr_t address = exposure->window.start + (uintptr_t)(displacement * exposure->unit);
    buffer_check_in((struct use){caller, verb, address, part}, object);
}

// The compiler gives the call's site the name and type of the pointer that receives the memory.
static struct object allocated(struct caller caller, int result, const void *pointer, MPI_Aint bytes) {
    return result != MPI_SUCCESS || caller.site == NULL || bytes <= 0
               ? (struct object){0}
               : object_of(*(void *const *)pointer, (size_t)bytes, caller.site, ORIGIN_MPI);
}

static void record(struct object object) {
    if (object.origin != ORIGIN_UNKNOWN) {
        objects_add(object);
    }
}

CHECKED(Alloc_mem, (MPI_Aint bytes, MPI_Info info, void *pointer), (bytes, info, pointer), ,
        record(allocated(caller, result, pointer, bytes)));
CHECKED(Free_mem, (void *base), (base), objects_forget(base), );

CHECKED(Win_create, (void *base, MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm communicator, MPI_Win *window),
        (base, bytes, unit, info, communicator, window), check_writes(caller, base, part_from(bytes, MPI_BYTE)),
        if (result == MPI_SUCCESS) expose(*window, communicator, base, bytes, unit, objects_locate((uintptr_t)base)));
CHECKED(Win_attach, (MPI_Win window, void *base, MPI_Aint bytes), (window, base, bytes),
        check_writes(caller, base, part_from(bytes, MPI_BYTE)), );

// A shared window's parts may be used as one array, so they are not recorded as objects.
static void expose_new(struct object object, bool shared, MPI_Comm communicator, const void *pointer, MPI_Aint bytes,
                       int unit, MPI_Win window) {
    record(shared ? (struct object){0} : object);
    expose(window, communicator, *(void *const *)pointer, bytes, unit, object);
}

#define ALLOCATES(name, shared)                                                                                        \
    CHECKED(name, (MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm communicator, void *pointer, MPI_Win *window),    \
            (bytes, unit, info, communicator, pointer, window), ,                                                      \
            if (result == MPI_SUCCESS) expose_new(allocated(caller, result, pointer, bytes), shared, communicator,     \
                                                  pointer, bytes, unit, *window))

ALLOCATES(Win_allocate, false);
ALLOCATES(Win_allocate_shared, true);

static void forget_memory(const MPI_Win *window) {
    const int *flavour = NULL;
    void *base = NULL;
    int found = 0;
    if (window != NULL && *window != MPI_WIN_NULL &&
        PMPI_Win_get_attr(*window, MPI_WIN_CREATE_FLAVOR, (void *)&flavour, &found) == MPI_SUCCESS && found &&
        *flavour == MPI_WIN_FLAVOR_ALLOCATE) {
        PMPI_Win_get_attr(*window, MPI_WIN_BASE, (void *)&base, &found);
        objects_forget(base);
    }
}

CHECKED(Win_free, (MPI_Win * window), (window), forget_memory(window), );
