// Opens and closes a netCDF-4 file as often as it is told, and prints by how many KiB its peak grew meanwhile.
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { TURNS_TO_SETTLE = 100 };

static long peak_after(long turns) {
    for (long turn = 0; turn < turns; turn++) {
        int file = 0;
        if (nc_open("empty.nc", NC_NOWRITE, &file) != NC_NOERR || nc_close(file) != NC_NOERR) {
            exit(1);
        }
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(int count, char **arguments) {
    int file = 0;
    if (count != 2 || nc_create("empty.nc", NC_NETCDF4, &file) != NC_NOERR || nc_close(file) != NC_NOERR) {
        return 1;
    }
    long settled = peak_after(TURNS_TO_SETTLE);
    printf("%ld\n", peak_after(strtol(arguments[1], NULL, 10)) - settled);
}
