// Copies a file's variables with nc_copy_var, and prints each status: copy_var FROM TO MODE.
#include <locale.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    setlocale(LC_ALL, "");
    int from = 0;
    int to = 0;
    int dimensions = 0;
    int variables = 0;
    int unlimited = -1;
    if (count != 4 || nc_open(arguments[1], NC_NOWRITE, &from) != NC_NOERR ||
        nc_create(arguments[2], (int)strtol(arguments[3], NULL, 0), &to) != NC_NOERR ||
        nc_inq(from, &dimensions, &variables, NULL, &unlimited) != NC_NOERR) {
        return 3;
    }
    printf("without dimensions: %d\n", nc_copy_var(from, 0, to));
    for (int id = 0; id < dimensions; id++) {
        char name[NC_MAX_NAME + 1];
        size_t length = 0;
        printf("%d ", nc_inq_dim(from, id, name, &length));
        printf("%d\n", nc_def_dim(to, name, id == unlimited ? NC_UNLIMITED : length, NULL));
    }
    for (int id = 0; id <= variables; id++) {
        printf("variable %d: %d\n", id, nc_copy_var(from, id, to));
    }
    printf("again: %d\n", nc_copy_var(from, 0, to));
    return nc_close(to) != NC_NOERR || nc_close(from) != NC_NOERR;
}
