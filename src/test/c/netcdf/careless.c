// Makes each mistake that the checks look for. The tests know its line numbers.
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>

static float fixed[100];

int main(void) {
    int file = 0;
    int status = nc_open("absent.nc", NC_NOWRITE, &file);
    printf("%d\n", status);
    nc_create("careless.nc", NC_NETCDF4, &file);
    nc_def_dim(file, "x", 100, NULL);
    nc_def_var(file, "x", NC_FLOAT, 1, (int[]){0}, NULL);
    for (int i = 0; i < 3; i++) {
        nc_def_var(file, "x", NC_FLOAT, 1, (int[]){0}, NULL);
    }
    fixed[7] = 42;
    nc_put_var_float(file, 0, fixed);
    nc_def_var(file, "beyond", NC_FLOAT, 1, (int[]){0}, NULL);
    nc_put_var_float(file, 1, fixed + 1);
    float *volatile allocated = calloc(40, sizeof(float));
    nc_put_var_float(file, 1, allocated);
    free(allocated);
#pragma omp parallel num_threads(2)
#pragma omp masked filter(1)
    nc_inq_varid(file, "absent", &status);
    puts("done");
    return 0;
}
