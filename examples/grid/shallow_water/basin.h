// What both versions share: constants, the initial hill, and output.
#pragma once

#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>

// Lengths are in cells.
static const float GRAVITY = 9.81F, CORIOLIS = 0.1F, DT = 0.02F;

static long nx, ny, steps;

static inline void read_arguments(int count, char **arguments) {
    if (count == 4 || count == 5) {
        nx = strtol(arguments[1], NULL, 10);
        ny = strtol(arguments[2], NULL, 10);
        steps = strtol(arguments[3], NULL, 10);
    }
    if (nx < 1 || ny < 1) {
        fprintf(stderr, "usage: %s NX NY STEPS [OUT.nc]\n", arguments[0]);
        exit(2);
    }
}

static inline float initial_depth(long y, long rows, long x, long columns) {
    float east = ((float)x / (float)columns) - 0.5F;
    float north = ((float)y / (float)rows) - 0.4F;
    return 10 + (1 / (1 + (200 * ((east * east) + (north * north)))));
}

// A sum of integers is the same in any order.
static inline long checksum_of(float depth, long y, long x) { return (long)(depth * 1e6F) * (1 + ((x + (3 * y)) % 7)); }

static inline void check(int status) {
    if (status != NC_NOERR) {
        fprintf(stderr, "netCDF: %s\n", nc_strerror(status));
        exit(1);
    }
}

static inline void write_depth(const char *path, const float *depth) {
    int file = 0;
    int dimensions[2];
    int variable = 0;
    check(nc_create(path, NC_NETCDF4, &file));
    check(nc_def_dim(file, "y", (size_t)ny, &dimensions[0]));
    check(nc_def_dim(file, "x", (size_t)nx, &dimensions[1]));
    check(nc_def_var(file, "h", NC_FLOAT, 2, dimensions, &variable));
    check(nc_def_var_deflate(file, variable, 1, 1, 4));
    check(nc_put_var_float(file, variable, depth));
    check(nc_close(file));
}
