#include "typecheck/mpi/datatypes.h"

#include "typecheck/host.h"
#include "typecheck/mpi/calls.h"
#include "typecheck/mpi/predefined.h"

#include <pthread.h>
#include <stdio.h>

static int shape_key = MPI_KEYVAL_INVALID;

// The arguments of the call that made a datatype.
struct contents {
    int combiner;
    int *integers;
    MPI_Aint *addresses;
    struct shape **shapes;
};

static struct shape *shape_of(MPI_Datatype type);

static struct shape *vector(struct contents given, int64_t stride) {
    struct shape *block = shape_around(part_of(shape_retain(given.shapes[0]), given.integers[1]));
    return shape_around((struct part){0, given.integers[0], stride, block});
}

static struct shape *list(struct contents given) {
    int combiner = given.combiner;
    int count = given.integers[0];
    bool one_length = combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
    bool addressed = combiner != MPI_COMBINER_INDEXED && combiner != MPI_COMBINER_INDEXED_BLOCK;
    const int *lengths = &given.integers[1];
    const int *displacements = lengths + (one_length ? 1 : count);
    struct shape *shape = shape_begin((size_t)count, addressed);
    for (int i = 0; i < count; i++) {
        struct shape *old = given.shapes[combiner == MPI_COMBINER_STRUCT ? i : 0];
        int64_t offset = addressed ? given.addresses[i] : displacements[i] * old->extent;
        shape_add(shape, (struct part){offset, lengths[one_length ? 0 : i], old->extent, old});
    }
    return shape_end(shape);
}

static struct shape *subarray(struct contents given) {
    int rank = given.integers[0];
    const int *sizes = &given.integers[1];
    const int *subsizes = sizes + rank;
    const int *starts = subsizes + rank;
    struct shape *shape = shape_retain(given.shapes[0]);
    int64_t stride = shape->extent;
    for (int i = 0; i < rank; i++) {
        int d = starts[rank] == MPI_ORDER_C ? rank - 1 - i : i;
        shape = shape_around((struct part){starts[d] * stride, subsizes[d], stride, shape});
        stride *= sizes[d];
    }
    return shape;
}

// Every distribution deals out blocks in turn; the last may be short.
static struct shape *distributed_array(struct contents given) {
    int rank = given.integers[2];
    const int *sizes = &given.integers[3];
    const int *distributions = sizes + rank;
    const int *blocks = distributions + rank;
    const int *processes = blocks + rank;
    struct shape *shape = shape_retain(given.shapes[0]);
    int64_t stride = shape->extent;
    for (int i = 0; i < rank; i++) {
        int d = processes[rank] == MPI_ORDER_C ? rank - 1 - i : i;
        int64_t place = given.integers[1];
        for (int later = d + 1; later < rank; later++) {
            place /= processes[later];
        }
        int64_t block = distributions[d] == MPI_DISTRIBUTE_NONE     ? sizes[d]
                        : blocks[d] != MPI_DISTRIBUTE_DFLT_DARG     ? blocks[d]
                        : distributions[d] == MPI_DISTRIBUTE_CYCLIC ? 1
                                                                    : (sizes[d] + processes[d] - 1) / processes[d];
        int64_t first = (place % processes[d]) * block;
        int64_t round = block * processes[d];
        int64_t full = round == 0 || sizes[d] < first + block ? 0 : ((sizes[d] - first - block) / round) + 1;
        int64_t rest = first + (full * round);
        struct shape *whole = shape_around((struct part){0, block, stride, shape_retain(shape)});
        struct shape *both = shape_begin(2, false);
        shape_add(both, (struct part){first * stride, full, round * stride, whole});
        shape_add(both, (struct part){rest * stride, sizes[d] - rest, stride, shape});
        shape_release(whole);
        shape_release(shape);
        shape = shape_end(both);
        stride *= sizes[d];
    }
    return shape;
}

static struct shape *combine(MPI_Datatype type, struct contents given) {
    switch (given.combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED:
        return shape_around(part_of(shape_retain(given.shapes[0]), 1));
    case MPI_COMBINER_CONTIGUOUS:
        return shape_around(part_of(shape_retain(given.shapes[0]), given.integers[0]));
    case MPI_COMBINER_VECTOR:
        return vector(given, given.integers[2] * given.shapes[0]->extent);
    case MPI_COMBINER_HVECTOR:
        return vector(given, given.addresses[0]);
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
    case MPI_COMBINER_STRUCT:
        return list(given);
    case MPI_COMBINER_SUBARRAY:
        return subarray(given);
    case MPI_COMBINER_DARRAY:
        return distributed_array(given);
    default:
        return predefined_by_kind(type, given.combiner);
    }
}

static bool is_users(int combiner) {
    return combiner != MPI_COMBINER_NAMED && combiner != MPI_COMBINER_F90_INTEGER &&
           combiner != MPI_COMBINER_F90_REAL && combiner != MPI_COMBINER_F90_COMPLEX;
}

struct envelope {
    int integers, addresses, types, combiner;
};

static struct envelope envelope_of(MPI_Datatype type) {
    struct envelope sizes = {.combiner = MPI_COMBINER_NAMED};
    PMPI_Type_get_envelope(type, &sizes.integers, &sizes.addresses, &sizes.types, &sizes.combiner);
    return sizes;
}

// Returns a reference.
static struct shape *shape_of(MPI_Datatype type) {
    struct shape *known = predefined_shape(type);
    if (known != NULL) {
        return shape_retain(known);
    }
    struct envelope sizes = envelope_of(type);
    struct contents given = {sizes.combiner, host_allocate(((size_t)sizes.integers + 1) * sizeof(int)),
                             host_allocate(((size_t)sizes.addresses + 1) * sizeof(MPI_Aint)),
                             (struct shape **)host_allocate(((size_t)sizes.types + 1) * sizeof(struct shape *))};
    MPI_Datatype *types = (MPI_Datatype *)host_allocate(((size_t)sizes.types + 1) * sizeof(MPI_Datatype));
    if (is_users(sizes.combiner)) {
        PMPI_Type_get_contents(type, sizes.integers, sizes.addresses, sizes.types, given.integers, given.addresses,
                               types);
    }
    for (int i = 0; i < sizes.types; i++) {
        given.shapes[i] = shape_of(types[i]);
        if (is_users(envelope_of(types[i]).combiner)) {
            PMPI_Type_free(&types[i]);
        }
    }
    // An MPI may drop the arguments of a type that is empty.
    MPI_Count bytes = 0;
    PMPI_Type_size_x(type, &bytes);
    struct shape *shape = bytes == 0 ? shape_end(shape_begin(0, false)) : combine(type, given);
    MPI_Count lower_bound = 0;
    MPI_Count extent = 0;
    PMPI_Type_get_extent_x(type, &lower_bound, &extent);
    shape->extent = extent;
    for (int i = 0; i < sizes.types; i++) {
        shape_release(given.shapes[i]);
    }
    host_free(given.integers);
    host_free(given.addresses);
    host_free((void *)given.shapes);
    host_free((void *)types);
    return shape;
}

static int forget_shape(MPI_Datatype type, int key, void *shape, void *unused) {
    (void)type, (void)key, (void)unused;
    shape_release(shape);
    return MPI_SUCCESS;
}

void datatypes_start(void) {
    predefined_start();
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget_shape, &shape_key, NULL);
}

struct part part_from(int64_t count, MPI_Datatype type) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (count < 0 || type == MPI_DATATYPE_NULL || type == (MPI_Datatype)0) {
        return (struct part){0};
    }
    struct shape *shape = predefined_shape(type);
    if (shape == NULL) {
        int found = 0;
        pthread_mutex_lock(&lock);
        if (PMPI_Type_get_attr(type, shape_key, (void *)&shape, &found) == MPI_SUCCESS && !found) {
            shape = shape_of(type);
            PMPI_Type_set_attr(type, shape_key, shape);
        }
        pthread_mutex_unlock(&lock);
    }
    return shape == NULL ? (struct part){0} : part_of(shape, count);
}
