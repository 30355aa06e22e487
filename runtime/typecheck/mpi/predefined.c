#include "typecheck/mpi/predefined.h"

#include "base/units.h"

#include <stdio.h>

enum { MOST_TYPES = 96 };

static struct {
    MPI_Datatype type;
    struct shape *shape;
} listed[MOST_TYPES];
static size_t listed_count;

static int64_t size_of(MPI_Datatype type) {
    MPI_Count bytes = 0;
    PMPI_Type_size_x(type, &bytes);
    return bytes;
}

static struct shape *numbers(enum type_kind kind, int64_t bytes, int64_t count, const char *name) {
    struct shape *shape = shape_leaf((struct basic){kind, (size_t)(bytes / count), name});
    shape = count > 1 ? shape_around(part_of(shape, count)) : shape;
    snprintf(shape->text, sizeof shape->text, "%s", name);
    return shape;
}

// An MPI without Fortran has its types null or empty.
static void list(MPI_Datatype type, const char *name, enum type_kind kind, int count) {
    if (type != MPI_DATATYPE_NULL && size_of(type) >= count && listed_count < MOST_TYPES) {
        listed[listed_count].type = type;
        listed[listed_count++].shape = numbers(kind, size_of(type), count, name);
    }
}

// For MPI_MINLOC: a struct of a value and an int.
static void list_pair(MPI_Datatype type, const char *name, MPI_Datatype value) {
    struct shape *shape = shape_begin(2, false);
    shape_add(shape, part_of(predefined_shape(value), 1));
    shape_add(shape, (struct part){(int64_t)round_up((size_t)size_of(value), sizeof(int)), 1, sizeof(int),
                                   predefined_shape(MPI_INT)});
    shape_end(shape);
    MPI_Count lower_bound = 0;
    MPI_Count extent = 0;
    PMPI_Type_get_extent_x(type, &lower_bound, &extent);
    shape->extent = extent;
    snprintf(shape->text, sizeof shape->text, "%s", name);
    listed[listed_count].type = type;
    listed[listed_count++].shape = shape;
}

#define ONE(type, kind) list(type, #type, TYPE_##kind, 1)
#define TWO(type, kind) list(type, #type, TYPE_##kind, 2)
#define PAIR(type, value) list_pair(type, #type, value)

// The common ones come first, since they are searched in order.
void predefined_start(void) {
    ONE(MPI_DOUBLE, REAL), ONE(MPI_INT, SIGNED), ONE(MPI_FLOAT, REAL), ONE(MPI_BYTE, RAW), ONE(MPI_PACKED, RAW);
    ONE(MPI_DOUBLE_PRECISION, REAL), ONE(MPI_REAL, REAL), ONE(MPI_INTEGER, SIGNED), ONE(MPI_LOGICAL, LOGICAL);
    ONE(MPI_REAL4, REAL), ONE(MPI_REAL8, REAL), ONE(MPI_LONG_DOUBLE, REAL);
    ONE(MPI_CHAR, CHARACTER), ONE(MPI_CHARACTER, CHARACTER), ONE(MPI_WCHAR, SIGNED);
    ONE(MPI_SIGNED_CHAR, SIGNED), ONE(MPI_SHORT, SIGNED), ONE(MPI_LONG, SIGNED), ONE(MPI_LONG_LONG, SIGNED);
    ONE(MPI_UNSIGNED_CHAR, UNSIGNED), ONE(MPI_UNSIGNED_SHORT, UNSIGNED), ONE(MPI_UNSIGNED, UNSIGNED);
    ONE(MPI_UNSIGNED_LONG, UNSIGNED), ONE(MPI_UNSIGNED_LONG_LONG, UNSIGNED);
    ONE(MPI_INT8_T, SIGNED), ONE(MPI_INT16_T, SIGNED), ONE(MPI_INT32_T, SIGNED), ONE(MPI_INT64_T, SIGNED);
    ONE(MPI_UINT8_T, UNSIGNED), ONE(MPI_UINT16_T, UNSIGNED), ONE(MPI_UINT32_T, UNSIGNED), ONE(MPI_UINT64_T, UNSIGNED);
    ONE(MPI_INTEGER1, SIGNED), ONE(MPI_INTEGER2, SIGNED), ONE(MPI_INTEGER4, SIGNED), ONE(MPI_INTEGER8, SIGNED);
    ONE(MPI_AINT, POINTER), ONE(MPI_OFFSET, SIGNED), ONE(MPI_COUNT, SIGNED);
    ONE(MPI_C_BOOL, LOGICAL), ONE(MPI_CXX_BOOL, LOGICAL);
    TWO(MPI_COMPLEX, REAL), TWO(MPI_DOUBLE_COMPLEX, REAL), TWO(MPI_COMPLEX8, REAL), TWO(MPI_COMPLEX16, REAL);
    TWO(MPI_C_FLOAT_COMPLEX, REAL), TWO(MPI_C_COMPLEX, REAL), TWO(MPI_C_DOUBLE_COMPLEX, REAL);
    TWO(MPI_C_LONG_DOUBLE_COMPLEX, REAL), TWO(MPI_CXX_FLOAT_COMPLEX, REAL), TWO(MPI_CXX_DOUBLE_COMPLEX, REAL);
    TWO(MPI_CXX_LONG_DOUBLE_COMPLEX, REAL);
    TWO(MPI_2INT, SIGNED), TWO(MPI_2INTEGER, SIGNED), TWO(MPI_2REAL, REAL), TWO(MPI_2DOUBLE_PRECISION, REAL);
    PAIR(MPI_FLOAT_INT, MPI_FLOAT), PAIR(MPI_DOUBLE_INT, MPI_DOUBLE), PAIR(MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE);
    PAIR(MPI_SHORT_INT, MPI_SHORT), PAIR(MPI_LONG_INT, MPI_LONG);
}

struct shape *predefined_shape(MPI_Datatype type) {
    for (size_t i = 0; i < listed_count; i++) {
        if (listed[i].type == type) {
            return listed[i].shape;
        }
    }
    return NULL;
}

struct shape *predefined_by_kind(MPI_Datatype type, int combiner) {
    int64_t bytes = size_of(type);
    return combiner == MPI_COMBINER_F90_INTEGER   ? numbers(TYPE_SIGNED, bytes, 1, "an integer kind")
           : combiner == MPI_COMBINER_F90_REAL    ? numbers(TYPE_REAL, bytes, 1, "a real kind")
           : combiner == MPI_COMBINER_F90_COMPLEX ? numbers(TYPE_REAL, bytes, 2, "a complex kind")
                                                  : numbers(TYPE_RAW, bytes, bytes, "a type of this MPI's own");
}
