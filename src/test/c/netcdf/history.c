// What models do to files besides moving data: several at once, redefinition, syncs, appending, groups, and calls from
// inside a parallel region. The argument is the mode for nc_create.
#include <netcdf.h>
#include <netcdf_mem.h>
#include <omp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 150, COLUMNS = 211, POINTS = ROWS * COLUMNS };

#define CHECK(call) check(__LINE__, call)

static float *field;

static void check(int line, int status) {
    if (status != NC_NOERR) {
        printf("line %d: %s\n", line, nc_strerror(status));
        exit(1);
    }
}

static void advance(int step) {
#pragma omp for schedule(static, 1 + (step % 2 * 4000))
    for (int i = 0; i < POINTS; i++) {
        field[i] = (field[i] / 2) + (float)((i + step) % 101);
    }
}

static int create(const char *path, int mode) {
    int file = 0;
    CHECK(nc_create(path, mode, &file));
    CHECK(nc_def_dim(file, "time", NC_UNLIMITED, NULL));
    CHECK(nc_def_dim(file, "y", ROWS, NULL));
    CHECK(nc_def_dim(file, "x", COLUMNS, NULL));
    CHECK(nc_def_var(file, "time", NC_DOUBLE, 1, (int[]){0}, NULL));
    CHECK(nc_def_var(file, "field", NC_FLOAT, 3, (int[]){0, 1, 2}, NULL));
    CHECK(nc_def_var(file, "seldom", NC_SHORT, 3, (int[]){0, 1, 2}, NULL));
    CHECK(nc_def_var(file, "never", NC_FLOAT, 2, (int[]){1, 2}, NULL));
    CHECK(nc_def_var(file, "scalar", NC_INT, 0, NULL, NULL));
    CHECK(nc_put_att_float(file, 3, "_FillValue", NC_FLOAT, 1, &(float){-7}));
    CHECK(nc_enddef(file));
    return file;
}

static void append(int file, const char *name) {
    size_t records = 0;
    int variable = 0;
    CHECK(nc_inq_dimlen(file, 0, &records));
    CHECK(nc_inq_varid(file, name, &variable));
    CHECK(nc_put_vara_float(file, variable, (size_t[]){records, 0, 0}, (size_t[]){1, ROWS, COLUMNS}, field));
    CHECK(nc_put_var1_double(file, 0, &records, &(double){(double)records / 4}));
    CHECK(nc_put_var_int(file, 4, &(int){(int)records}));
}

static void show_sum(int file, int variable, const size_t *start, const size_t *count) {
    CHECK(nc_get_vara_float(file, variable, start, count, field));
    double sum = 0;
    for (int i = 0; i < POINTS; i++) {
        sum += field[i];
    }
    printf("%.2f\n", sum);
}

static void run_model(int one, int other) {
#pragma omp parallel
    for (int step = 0; step < 8; step++) {
        advance(step);
#pragma omp single
        append(one, step == 5 ? "seldom" : "field");
        if (omp_get_thread_num() == step % omp_get_num_threads()) {
            append(other, "field");
            CHECK(step % 3 == 0 ? nc_sync(other) : NC_NOERR);
        }
#pragma omp barrier
#pragma omp master
        if (step == 6) {
            show_sum(one, 1, (size_t[]){2, 0, 0}, (size_t[]){1, ROWS, COLUMNS});
        }
#pragma omp barrier
    }
}

static void add_variable(int file) {
    int variable = 0;
    CHECK(nc_redef(file));
    CHECK(nc_def_var(file, "late", NC_DOUBLE, 2, (int[]){1, 2}, &variable));
    CHECK(nc_def_var(file, "later", NC_INT, 3, (int[]){0, 1, 2}, NULL));
    CHECK(nc_put_att_text(file, NC_GLOBAL, "history", 5, "later"));
    CHECK(nc_enddef(file));
    for (size_t row = 0; row < 50; row++) {
        CHECK(nc_put_vara_float(file, variable, (size_t[]){row, 0}, (size_t[]){1, COLUMNS}, field + row));
    }
    CHECK(nc_put_vara_float(file, variable, (size_t[]){60, 0}, (size_t[]){ROWS - 70, COLUMNS}, field));
}

// The groups are made in another order than the one in which the library finds them later.
static void use_groups(void) {
    int groups[5] = {create("groups.nc", NC_NETCDF4)};
    static const int parents[] = {0, 0, 0, 1, 3};
    for (int i = 1; i < 5; i++) {
        int dimension = 0;
        CHECK(nc_def_grp(groups[parents[i]], (char[]){(char)('a' + i), 0}, &groups[i]));
        CHECK(nc_def_dim(groups[i], "own", i == 2 ? NC_UNLIMITED : POINTS, &dimension));
        CHECK(nc_def_var(groups[i], "values", NC_DOUBLE, 1, &dimension, NULL));
        CHECK(i == 3 ? nc_def_var_deflate(groups[i], 0, 1, 1, 2) : NC_NOERR);
        CHECK(i == 4 ? nc_def_var(groups[i], "name", NC_STRING, 0, NULL, NULL) : NC_NOERR);
        CHECK(i == 3 ? nc_put_var_float(groups[i], 0, field) : NC_NOERR);
    }
    for (int i = 1; i < 5; i++) {
        int found = 0;
        field[i] = (float)-i;
        CHECK(nc_put_vara_float(groups[i], 0, &(size_t){0}, &(size_t){POINTS}, field));
        CHECK(nc_inq_grp_ncid(groups[parents[i]], (char[]){(char)('a' + i), 0}, &found));
        printf("group %d %s\n", i, found == groups[i] ? "keeps its id" : "has another id");
    }
    char *name = NULL;
    CHECK(nc_put_var_string(groups[4], 1, &(const char *){"a string"}));
    CHECK(nc_get_var_string(groups[4], 1, &name));
    size_t letters = 0;
#pragma omp parallel reduction(max : letters)
    letters = strlen(name);
    printf("%zu letters\n", letters);
    CHECK(nc_free_string(1, &name));
    show_sum(groups[2], 0, &(size_t){0}, &(size_t){POINTS});
    CHECK(nc_close(groups[0]));
}

static void use_own_type(void) {
    struct station {
        nc_vlen_t depths;
        const char *names[2];
    } stations[] = {{{1, (int[]){4}}, {"a", "bc"}}, {{3, (int[]){5, 6, 7}}, {"def", "ghij"}}}, read[2];
    int file = 0;
    int list = 0;
    int type = 0;
    CHECK(nc_create("stations.nc", NC_NETCDF4, &file));
    CHECK(nc_def_dim(file, "station", 2, NULL));
    CHECK(nc_def_vlen(file, "list", NC_INT, &list));
    CHECK(nc_def_compound(file, sizeof(struct station), "place", &type));
    CHECK(nc_insert_compound(file, type, "depths", offsetof(struct station, depths), list));
    CHECK(nc_insert_array_compound(file, type, "names", offsetof(struct station, names), NC_STRING, 1, (int[]){2}));
    CHECK(nc_def_var(file, "stations", type, 1, (int[]){0}, NULL));
    CHECK(nc_put_var(file, 0, stations));
    CHECK(nc_get_var(file, 0, read));
    size_t sum = 0;
#pragma omp parallel reduction(+ : sum)
    sum = strlen(read[1].names[1]) + (size_t)((const int *)read[1].depths.p)[2];
    printf("%zu from the stations\n", sum);
    CHECK(nc_reclaim_data(file, type, read, 2));
    CHECK(nc_close(file));
}

static void use_memory(int mode) {
    int file = 0;
    NC_memio contents = {0};
    CHECK(nc_create_mem("memory", mode, 0, &file));
    CHECK(nc_def_dim(file, "point", POINTS, NULL));
    CHECK(nc_def_var(file, "field", NC_FLOAT, 1, (int[]){0}, NULL));
    CHECK(nc_enddef(file));
    CHECK(nc_put_var_float(file, 0, field));
    CHECK(nc_close_memio(file, &contents));
    int letters = 0;
#pragma omp parallel reduction(+ : letters)
    letters = ((const unsigned char *)contents.memory)[1];
    printf("%d from its signature\n", letters);
    CHECK(nc_open_mem("memory", NC_NOWRITE, contents.size, contents.memory, &file));
    show_sum(file, 0, &(size_t){0}, &(size_t){POINTS});
    CHECK(nc_close(file));
    free(contents.memory);
}

// Only some chunks of this compressed variable exist.
static void read_sparse(void) {
    int file = create("sparse.nc", NC_NETCDF4);
    CHECK(nc_close(file));
    CHECK(nc_open("sparse.nc", NC_WRITE, &file));
    CHECK(nc_def_var(file, "sparse", NC_FLOAT, 2, (int[]){1, 2}, NULL));
    CHECK(nc_def_var_chunking(file, 5, NC_CHUNKED, (size_t[]){10, 100}));
    CHECK(nc_def_var_deflate(file, 5, 0, 1, 1));
    CHECK(nc_def_var_fill(file, 5, 0, &(float){2}));
    CHECK(nc_rename_dim(file, 2, "column"));
    CHECK(nc_put_var1_float(file, 5, (size_t[]){77, 3}, &(float){5}));
    CHECK(nc_close(file));
    CHECK(nc_open("sparse.nc", NC_NOWRITE, &file));
    show_sum(file, 5, (size_t[]){0, 0}, (size_t[]){ROWS, COLUMNS});
    CHECK(nc_close(file));
    CHECK(nc_open("sparse.nc", NC_WRITE, &file));
    field[9] = 9;
    CHECK(nc_put_var_float(file, 5, field));
    CHECK(nc_close(file));
}

int main(int count, char **arguments) {
    int mode = count > 1 ? (int)strtol(arguments[1], NULL, 0) : 0;
    field = calloc(POINTS, sizeof *field);
    int unused = create("unused.nc", mode);
    int one = create("one.nc", mode);
    int other = create("other.nc", mode);
    CHECK(nc_close(unused));
    run_model(one, other);
    add_variable(one);
    append(one, "field");
    CHECK(nc_close(one));
    CHECK(nc_close(other));

    CHECK(nc_open("other.nc", NC_WRITE, &other));
    append(other, "seldom");
    CHECK(nc_sync(other));
    CHECK(nc_open("other.nc", NC_NOWRITE, &one));
    show_sum(one, 2, (size_t[]){8, 0, 0}, (size_t[]){1, ROWS, COLUMNS});
    append(other, "field");
    CHECK(nc_close(one));
    CHECK(nc_close(other));
    use_memory(mode);
    if (mode == NC_NETCDF4) {
        use_groups();
        use_own_type();
        read_sparse();
    }
    return 0;
}
