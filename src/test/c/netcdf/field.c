// Writes a smooth field with its coordinates: field FILE MODE ROWS COLUMNS RECORDS. With no records, it has no time.
#include <math.h>
#include <netcdf.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status) {
    if (status != NC_NOERR) {
        printf("status %d: %s\n", status, nc_strerror(status));
        exit(3);
    }
}

int main(int count, char **arguments) {
    check(count == 6 ? NC_NOERR : NC_EINVAL);
    size_t rows = strtoul(arguments[3], NULL, 0);
    size_t columns = strtoul(arguments[4], NULL, 0);
    size_t records = strtoul(arguments[5], NULL, 0);
    signal(SIGXFSZ, SIG_IGN);
    float *values = malloc(rows * columns * sizeof *values);
#pragma omp parallel for
    for (size_t i = 0; i < rows * columns; i++) {
        values[i] = 100 * sinf((float)(i % 100003) / 977) + 200;
    }
    int file = 0;
    int timeless = records == 0;
    check(nc_create(arguments[1], (int)strtol(arguments[2], NULL, 0), &file));
    check(nc_def_dim(file, "time", NC_UNLIMITED, NULL));
    check(nc_def_dim(file, "y", rows, NULL));
    check(nc_def_dim(file, "x", columns, NULL));
    check(nc_def_var(file, "y", NC_FLOAT, 1, (int[]){1}, NULL));
    check(nc_def_var(file, "longitude", NC_FLOAT, 1, (int[]){2}, NULL));
    check(nc_def_var(file, "count", NC_INT, 1, (int[]){2}, NULL));
    check(nc_def_var(file, "scalar", NC_FLOAT, 0, NULL, NULL));
    check(nc_def_var(file, "h", NC_FLOAT, 3 - timeless, (int[]){0, 1, 2} + timeless, NULL));
    check(nc_put_att_text(file, 4, "coordinates", 11, "y longitude"));
    check(nc_enddef(file));
    for (int variable = 0; variable < 4; variable++) {
        check(nc_put_var_float(file, variable, values));
    }
    for (size_t record = 0; record < records + timeless; record++) {
        check(nc_put_vara_float(file, 4, (size_t[]){record, 0, 0} + timeless, (size_t[]){1, rows, columns} + timeless,
                                values));
    }
    check(nc_close(file));
    free(values);
    puts("written");
    return 0;
}
