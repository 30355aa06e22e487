// A comment marks each line that must get a finding.
#include <netcdf.h>
#include <stddef.h>
#include <stdlib.h>

enum { ROWS = 4, COLUMNS = 6 };

struct station {
    int id;
    double height;
};

static int file;

static int variable(const char *name, nc_type type, int rank, const int *dimensions) {
    int id = 0;
    nc_def_var(file, name, type, rank, dimensions, &id);
    return id;
}

int main(void) {
    int dimensions[2];
    nc_create("out.nc", NC_NETCDF4, &file);
    nc_def_dim(file, "y", ROWS, &dimensions[0]);
    nc_def_dim(file, "x", COLUMNS, &dimensions[1]);
    int heat = variable("heat", NC_FLOAT, 2, dimensions);
    nc_type right = NC_NAT;
    nc_type wrong = NC_NAT;
    nc_def_compound(file, sizeof(struct station), "right", &right);
    nc_insert_compound(file, right, "id", 0, NC_INT);
    nc_insert_compound(file, right, "height", offsetof(struct station, height), NC_DOUBLE);
    nc_def_compound(file, sizeof(int) + sizeof(double), "wrong", &wrong);
    nc_insert_compound(file, wrong, "id", 0, NC_INT);
    nc_insert_compound(file, wrong, "height", sizeof(int), NC_DOUBLE);
    int good = variable("good", right, 1, dimensions);
    int bad = variable("bad", wrong, 1, dimensions);
    double fill = -1;
    nc_def_var_fill(file, heat, NC_FILL, &fill); // type: `fill` is double
    float range[2] = {0, 1};
    nc_put_att_float(file, heat, "range", NC_DOUBLE, 2, range);
    nc_put_att(file, heat, "valid", NC_INT, 2, range); // type: `range[0]` is float
    nc_put_att_text(file, heat, "units", 6, "kelvin");
    struct {
        char text[4];
        int spare;
    } units;
    nc_get_att_text(file, heat, "units", units.text); // type: `units.spare` is int
    nc_enddef(file);

    double *values = calloc((size_t)ROWS * COLUMNS, sizeof *values);
    size_t start[2] = {0, 0};
    size_t count[2] = {ROWS, COLUMNS};
    nc_put_var_double(file, heat, values);
    nc_put_var(file, heat, values); // type: reads 24 x NC_FLOAT, but `values[0]` is double
    nc_put_varm_double(file, heat, start, count, NULL, (ptrdiff_t[]){1, ROWS}, values);
    struct station stations[ROWS] = {0};
    nc_put_var(file, good, stations);
    nc_put_var(file, bad, stations); // type: is padding
    float rows[ROWS - 1][COLUMNS] = {0};
    nc_put_vara_float(file, heat, start, count, rows[0]); // extent: 24 bytes past the end of `rows`

    // The block is freed on one rank and its place reused on another, with no type.
    int *early = malloc(sizeof(float) * ROWS * COLUMNS);
    void *(*volatile unseen)(size_t, size_t) = calloc;
    nc_get_var_int(file, heat, early);
#pragma omp parallel for
    for (int i = 0; i < 2; i++) {
        if (i == 1) {
            free(early);
            short own[ROWS * COLUMNS * 2] = {0};
            nc_put_var(file, heat, own);                   // type: `own[0]` is short
            nc_put_vara(file, heat, start, count, values); // type: `values[0]` is double
        }
    }
    nc_put_var(file, heat, unseen(sizeof(float), (size_t)ROWS * COLUMNS));
    return nc_close(file);
}
