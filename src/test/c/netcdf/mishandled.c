// Does something unusual to a file between two large writes: mishandled MODE rename|stride|gap|no_fill|exit.
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 300000 };
enum { FIELD, TIME, SPARE };

static void show(int status) { printf("status %d\n", status); }

static void put_record(int file, size_t record, const float *values) {
    show(nc_put_vara_float(file, FIELD, (size_t[]){record, 0}, (size_t[]){1, LENGTH}, values));
}

int main(int count, char **arguments) {
    const char *deed = arguments[count - 1];
    float *values = malloc(LENGTH * sizeof *values);
    for (int i = 0; i < LENGTH; i++) {
        values[i] = (float)(i % 1000);
    }
    int file = 0;
    nc_create("first.nc", (int)strtol(arguments[1], NULL, 0), &file);
    nc_def_dim(file, "time", NC_UNLIMITED, NULL);
    nc_def_dim(file, "x", LENGTH, NULL);
    nc_def_var(file, "field", NC_FLOAT, 2, (int[]){0, 1}, NULL);
    nc_def_var(file, "time", NC_FLOAT, 1, (int[]){0}, NULL);
    nc_def_var(file, "spare", NC_FLOAT, 1, (int[]){1}, NULL);
    nc_def_var_fill(file, FIELD, strcmp(deed, "no_fill") == 0, NULL);
    nc_enddef(file);
    put_record(file, 0, values);
    if (strcmp(deed, "exit") == 0) {
        put_record(file, 1, values);
        nc_sync(file);
        put_record(file, 1, values);
        exit(0);
    }
    if (strcmp(deed, "rename") == 0) {
        show(rename("first.nc", "second.nc"));
    } else if (strcmp(deed, "stride") == 0) {
        show(nc_put_vars_float(file, TIME, (size_t[]){0}, (size_t[]){2}, (ptrdiff_t[]){2}, (float[]){11, 22}));
    }
    show(nc_sync(file));
    put_record(file, strcmp(deed, "gap") == 0 ? 3 : 1, values);
    int no_fill = 0;
    show(nc_inq_var_fill(file, FIELD, &no_fill, NULL));
    show(nc_get_vara_float(file, FIELD, (size_t[]){1, 0}, (size_t[]){1, LENGTH}, values));
    printf("%d %g\n", no_fill, values[LENGTH - 1]);
    show(nc_get_var_float(file, SPARE, values));
    printf("%g\n", values[LENGTH - 1]);
    show(nc_close(file));
    free(values);
    return 0;
}
