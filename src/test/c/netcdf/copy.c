// Copies the variables of a file's root group through memory, without OpenMP: copy FROM TO. With a third argument it
// writes them from a staging copy in double precision.
#include <netcdf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status) {
    if (status != NC_NOERR) {
        printf("status %d: %s\n", status, nc_strerror(status));
        exit(3);
    }
}

static void copy_definitions(int from, int to) {
    int dimensions = 0;
    int variables = 0;
    int unlimited = -1;
    char name[NC_MAX_NAME + 1];
    check(nc_inq(from, &dimensions, &variables, NULL, &unlimited));
    for (int id = 0; id < dimensions; id++) {
        size_t length = 0;
        check(nc_inq_dim(from, id, name, &length));
        check(nc_def_dim(to, name, id == unlimited ? NC_UNLIMITED : length, NULL));
    }
    for (int id = 0; id < variables; id++) {
        nc_type type = NC_NAT;
        int rank = 0;
        int attributes = 0;
        int shape[NC_MAX_VAR_DIMS];
        check(nc_inq_var(from, id, name, &type, &rank, shape, &attributes));
        check(nc_def_var(to, name, type, rank, shape, NULL));
        for (int number = 0; number < attributes; number++) {
            check(nc_inq_attname(from, id, number, name));
            check(nc_copy_att(from, id, name, to, id));
        }
    }
    check(nc_enddef(to));
}

static void copy_values(int from, int to, int id, int staged) {
    nc_type type = NC_NAT;
    int rank = 0;
    int shape[NC_MAX_VAR_DIMS];
    size_t start[NC_MAX_VAR_DIMS] = {0};
    size_t count[NC_MAX_VAR_DIMS];
    size_t each = 0;
    size_t elements = 1;
    check(nc_inq_var(from, id, NULL, &type, &rank, shape, NULL));
    check(nc_inq_type(from, type, NULL, &each));
    for (int i = 0; i < rank; i++) {
        check(nc_inq_dimlen(from, shape[i], &count[i]));
        elements *= count[i];
    }
    void *values = malloc((elements * each) + 1);
    check(nc_get_vara(from, id, start, count, values));
    if (staged && type == NC_FLOAT) {
        double *staging = malloc((elements + 1) * sizeof *staging);
        for (size_t i = 0; i < elements; i++) {
            staging[i] = ((const float *)values)[i];
        }
        check(nc_put_vara_double(to, id, start, count, staging));
        free(staging);
    } else {
        check(nc_put_vara(to, id, start, count, values));
    }
    free(values);
}

int main(int count, char **arguments) {
    static const int modes[] = {[NC_FORMAT_64BIT_OFFSET] = NC_64BIT_OFFSET,
                                [NC_FORMAT_NETCDF4] = NC_NETCDF4,
                                [NC_FORMAT_NETCDF4_CLASSIC] = NC_NETCDF4 | NC_CLASSIC_MODEL,
                                [NC_FORMAT_CDF5] = NC_64BIT_DATA};
    int from = 0;
    int to = 0;
    int format = 0;
    int variables = 0;
    check(count >= 3 ? nc_open(arguments[1], NC_NOWRITE, &from) : NC_EINVAL);
    check(nc_inq_format(from, &format));
    check(nc_create(arguments[2], modes[format], &to));
    copy_definitions(from, to);
    check(nc_inq_nvars(from, &variables));
    for (int id = 0; id < variables; id++) {
        copy_values(from, to, id, count > 3);
    }
    check(nc_close(to));
    check(nc_close(from));
    printf("copied %d variables\n", variables);
    return 0;
}
