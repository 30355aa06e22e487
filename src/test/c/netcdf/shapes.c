// Writes and reads back every type with every shape of call, in the format that the argument names. It prints each
// status and a digest of what it read, which must be what the serial library gives.
#include <netcdf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEVELS = 3, ROWS = 17, COLUMNS = 23, POINTS = LEVELS * ROWS * COLUMNS };

#define SHOW(call) printf("%d: %d\n", __LINE__, call)

static void show_digest(const void *values, size_t bytes) {
    uint32_t digest = 0;
    for (size_t i = 0; i < bytes; i++) {
        digest = (31 * digest) + ((const unsigned char *)values)[i];
    }
    printf("  %08x\n", digest);
}

static const size_t corner[] = {1, 2, 3}, sides[] = {2, 7, 6}, origin[] = {0, 0, 0}, whole[] = {LEVELS, ROWS, COLUMNS};
static const ptrdiff_t gaps[] = {1, 2, 3}, transposed[] = {1, 2, 2L * 7};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define EXERCISE(suffix, type)                                                                                         \
    static void exercise_##suffix(int file, int variable, int shape) {                                                 \
        type *values = malloc(POINTS * sizeof *values);                                                                \
        _Pragma("omp parallel for") for (int i = 0; i < POINTS; i++) { values[i] = (type)(32 + ((i + shape) % 89)); }  \
        SHOW(shape == 0   ? nc_put_vara_##suffix(file, variable, origin, whole, values)                                \
             : shape == 1 ? nc_put_vara_##suffix(file, variable, corner, sides, values)                                \
             : shape == 2 ? nc_put_vars_##suffix(file, variable, corner, sides, gaps, values)                          \
             : shape == 3 ? nc_put_varm_##suffix(file, variable, corner, sides, gaps, transposed, values)              \
             : shape == 4 ? nc_put_var1_##suffix(file, variable, corner, values)                                       \
                          : nc_put_var_##suffix(file, variable, values));                                              \
        free(values);                                                                                                  \
    }                                                                                                                  \
    static void read_##suffix(int file, int variable) {                                                                \
        for (int shape = 1; shape <= 5; shape++) {                                                                     \
            type *values = calloc(POINTS, sizeof *values);                                                             \
            int status = shape == 1   ? nc_get_vara_##suffix(file, variable, corner, sides, values)                    \
                         : shape == 2 ? nc_get_vars_##suffix(file, variable, corner, sides, gaps, values)              \
                         : shape == 3 ? nc_get_varm_##suffix(file, variable, corner, sides, gaps, transposed, values)  \
                         : shape == 4 ? nc_get_var1_##suffix(file, variable, corner, values)                           \
                                      : nc_get_var_##suffix(file, variable, values);                                   \
            SHOW(status);                                                                                              \
            show_digest(values, status == NC_NOERR ? POINTS * sizeof *values : 0);                                     \
            free(values);                                                                                              \
        }                                                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

EXERCISE(text, char)
EXERCISE(schar, signed char)
EXERCISE(uchar, unsigned char)
EXERCISE(short, short)
EXERCISE(ushort, unsigned short)
EXERCISE(int, int)
EXERCISE(uint, unsigned)
EXERCISE(long, long)
EXERCISE(longlong, long long)
EXERCISE(ulonglong, unsigned long long)
EXERCISE(float, float)
EXERCISE(double, double)

static const struct {
    void (*write)(int file, int variable, int shape);
    void (*read)(int file, int variable);
} in_memory[] = {
    {exercise_schar, read_schar},       {exercise_text, read_text},           {exercise_short, read_short},
    {exercise_int, read_int},           {exercise_float, read_float},         {exercise_double, read_double},
    {exercise_uchar, read_uchar},       {exercise_ushort, read_ushort},       {exercise_uint, read_uint},
    {exercise_longlong, read_longlong}, {exercise_ulonglong, read_ulonglong}, {exercise_long, read_long}};

enum { SHAPES = 6, MEMORY_TYPES = sizeof in_memory / sizeof in_memory[0] };

// Half the shapes use the variable's own type, and the others convert. Text converts to nothing.
static int memory_type_for(nc_type type, int shape) {
    int other = (type + (2 * shape)) % MEMORY_TYPES;
    return type == NC_CHAR || (shape + type) % 2 == 0 || other == 1 ? type - 1 : other;
}

static void read_all(int file, int variables) {
    for (int variable = 0; variable < variables; variable++) {
        nc_type type = NC_NAT;
        SHOW(nc_inq_vartype(file, variable, &type));
        in_memory[memory_type_for(type, variable)].read(file, variable);
    }
}

static void make_mistakes(int file) {
    double *values = calloc(2L * POINTS, sizeof *values);
    SHOW(nc_put_vara_double(file, 0, corner, whole, values));
    SHOW(nc_put_vara_double(file, 0, (size_t[]){0, ROWS + 1, 0}, sides, values));
    SHOW(nc_put_vars_double(file, 0, origin, sides, (ptrdiff_t[]){1, 0, 1}, values));
    SHOW(nc_put_vara_text(file, 0, origin, whole, (const char *)values));
    SHOW(nc_put_var_double(file, 999, values));
    SHOW(nc_get_vara_double(file, SHAPES, origin, (size_t[]){LEVELS + 1, ROWS, COLUMNS}, values));
    SHOW(nc_put_vara_double(file, 0, origin, (size_t[]){LEVELS, 0, COLUMNS}, values));
    values[POINTS - 5] = 1e9;
    SHOW(nc_put_vara_double(file, 0, origin, whole, values));
    SHOW(nc_put_vara(file, 1, corner, sides, values));
    free(values);
}

int main(int count, char **arguments) {
    static const char *const formats[] = {"classic", "64bit", "cdf5", "netcdf4", "netcdf4-classic"};
    static const int modes[] = {0, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4, NC_NETCDF4 | NC_CLASSIC_MODEL};
    int format = 0;
    while (count == 2 && strcmp(formats[format], arguments[1]) != 0) {
        format++;
    }
    int file = 0;
    int dimensions[4];
    int variables = 0;
    SHOW(nc_create("shapes.nc", modes[format], &file));
    SHOW(nc_def_dim(file, "time", NC_UNLIMITED, &dimensions[0]));
    SHOW(nc_def_dim(file, "level", LEVELS, &dimensions[1]));
    SHOW(nc_def_dim(file, "y", ROWS, &dimensions[2]));
    SHOW(nc_def_dim(file, "x", COLUMNS, &dimensions[3]));
    nc_type last_type = format == 2 || format == 3 ? NC_UINT64 : NC_DOUBLE;
    for (nc_type type = NC_BYTE; type <= last_type; type++) {
        for (int each = 0; each < 2 * SHAPES; each++, variables++) {
            char name[32];
            snprintf(name, sizeof name, "v%d", variables);
            SHOW(nc_def_var(file, name, type, 3, (int[]){dimensions[each < SHAPES], dimensions[2], dimensions[3]},
                            NULL));
        }
    }
    SHOW(nc_enddef(file));
    for (int variable = 0; variable < variables; variable++) {
        int shape = variable % SHAPES;
        in_memory[memory_type_for(1 + (variable / (2 * SHAPES)), shape)].write(file, variable, shape);
    }
    make_mistakes(file);
    read_all(file, 2 * SHAPES);
    SHOW(nc_close(file));

    SHOW(nc_open("shapes.nc", NC_NOWRITE, &file));
    SHOW(nc_inq_format(file, &format));
    printf("format %d\n", format);
    read_all(file, variables);
    exercise_schar(file, 0, 0);
    SHOW(nc_close(file));
    return 0;
}
