#include "typecheck/netcdf_types.h"

#include "base/units.h"

#include <string.h>

enum { NETCDF_VLEN = 13, NETCDF_ENUM = 15, NETCDF_COMPOUND = 16 };

__attribute__((weak, visibility("default"))) int nc_inq_user_type(int file, int type, char *name, size_t *bytes,
                                                                  int *base, size_t *fields, int *class);
__attribute__((weak, visibility("default"))) int nc_inq_compound_field(int file, int type, int field, char *name,
                                                                       size_t *offset, int *field_type, int *rank,
                                                                       int *sizes);

// In the order of netcdf.h's numbers. NC_BYTE has served for both signs.
static const struct {
    struct basic basic;
    const char *suffixes[3];
} atomic_types[] = {
    {{TYPE_CHARACTER, 1, "NC_BYTE"}, {"schar", "int1"}},
    {{TYPE_CHARACTER, 1, "NC_CHAR"}, {"text"}},
    {{TYPE_SIGNED, 2, "NC_SHORT"}, {"short", "int2"}},
    {{TYPE_SIGNED, 4, "NC_INT"}, {"int"}},
    {{TYPE_REAL, 4, "NC_FLOAT"}, {"float", "real"}},
    {{TYPE_REAL, 8, "NC_DOUBLE"}, {"double"}},
    {{TYPE_UNSIGNED, 1, "NC_UBYTE"}, {"uchar", "ubyte"}},
    {{TYPE_UNSIGNED, 2, "NC_USHORT"}, {"ushort"}},
    {{TYPE_UNSIGNED, 4, "NC_UINT"}, {"uint"}},
    {{TYPE_SIGNED, 8, "NC_INT64"}, {"long", "longlong", "int64"}},
    {{TYPE_UNSIGNED, 8, "NC_UINT64"}, {"ulonglong"}},
    {{TYPE_POINTER, sizeof(char *), "NC_STRING"}, {"string"}},
};

struct shape *netcdf_shape_named(const char *suffix, size_t length) {
    for (size_t i = 0; i < COUNT_OF(atomic_types); i++) {
        for (size_t k = 0; k < COUNT_OF(atomic_types[i].suffixes); k++) {
            const char *known = atomic_types[i].suffixes[k];
            if (known != NULL && strlen(known) == length && strncmp(known, suffix, length) == 0) {
                return shape_leaf(atomic_types[i].basic);
            }
        }
    }
    return NULL;
}

static struct shape *compound_shape(int file, int type, size_t fields) {
    struct shape *shape = shape_begin(fields, false);
    for (size_t i = 0; i < fields; i++) {
        size_t offset = 0;
        int field_type = 0;
        int rank = 0;
        int sizes[NETCDF_MOST_DIMENSIONS];
        struct shape *field = nc_inq_compound_field(file, type, (int)i, NULL, &offset, &field_type, &rank, sizes) == 0
                                  ? netcdf_shape_of(file, field_type)
                                  : NULL;
        int64_t count = 1;
        for (int d = 0; d < rank; d++) {
            count *= sizes[d];
        }
        if (field != NULL) {
            shape_add(shape, (struct part){(int64_t)offset, count, field->extent, field});
        }
        shape_release(field);
    }
    return shape_end(shape);
}

struct shape *netcdf_shape_of(int file, int type) {
    if (type >= 1 && (size_t)type <= COUNT_OF(atomic_types)) {
        return shape_leaf(atomic_types[type - 1].basic);
    }
    size_t bytes = 0;
    size_t fields = 0;
    int base = 0;
    int class = 0;
    if (nc_inq_user_type == NULL || nc_inq_user_type(file, type, NULL, &bytes, &base, &fields, &class) != 0) {
        return NULL;
    }
    struct shape *shape = NULL;
    if (class == NETCDF_ENUM) {
        return netcdf_shape_of(file, base);
    }
    if (class == NETCDF_COMPOUND) {
        shape = compound_shape(file, type, fields);
    } else if (class == NETCDF_VLEN) {
        struct shape *length = shape_leaf((struct basic){TYPE_UNSIGNED, sizeof(size_t), "size_t"});
        struct shape *data = shape_leaf((struct basic){TYPE_POINTER, sizeof(void *), "pointer"});
        shape = shape_begin(2, false);
        shape_add(shape, part_of(length, 1));
        shape_add(shape, (struct part){sizeof(size_t), 1, sizeof(void *), data});
        shape_end(shape);
        shape_release(length);
        shape_release(data);
    } else {
        shape = shape_around(part_of(shape_leaf((struct basic){TYPE_RAW, 1, "byte"}), (int64_t)bytes));
    }
    shape->extent = (int64_t)bytes;
    return shape;
}
