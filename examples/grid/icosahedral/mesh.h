// Reads a file of `outgrow grid icosahedral` into plain arrays, scaled to the unit sphere. The caller frees them.
#pragma once

#include <limits.h>
#include <math.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>

static int cell_count, edge_count, vertex_count;

// The levels lie dz apart, between a floor at height 0 and a lid at height 1.
static int levels;
static double dz;

static int mesh_file;
static double mesh_radius;

static inline void *allocate(size_t count, size_t size) {
    void *values = calloc(count, size);
    if (values == NULL) {
        fprintf(stderr, "out of memory; use a coarser mesh or fewer levels\n");
        exit(1);
    }
    return values;
}

static inline int count_argument(const char *text, int least) {
    char *end;
    long count = strtol(text, &end, 10);
    if (end == text || *end != '\0' || count < least || count > INT_MAX - 2) {
        fprintf(stderr, "'%s' is not a whole number of at least %d\n", text, least);
        exit(2);
    }
    return (int)count;
}

static inline void check(int status, const char *subject) {
    if (status != NC_NOERR) {
        fprintf(stderr, "%s: %s\n  Make a mesh of the whole sphere with `outgrow grid icosahedral`.\n", subject,
                nc_strerror(status));
        exit(1);
    }
}

static inline int dimension_length(const char *name) {
    int dimension;
    size_t length;
    check(nc_inq_dimid(mesh_file, name, &dimension), name);
    check(nc_inq_dimlen(mesh_file, dimension, &length), name);
    return (int)length;
}

static inline int variable_id(const char *name) {
    int variable;
    check(nc_inq_varid(mesh_file, name, &variable), name);
    return variable;
}

static inline void open_mesh(const char *path, int level_count) {
    check(nc_open(path, NC_NOWRITE, &mesh_file), path);
    variable_id("dual_mesh"); // a limited area has none
    check(nc_get_att_double(mesh_file, NC_GLOBAL, "sphere_radius", &mesh_radius), "sphere_radius");
    cell_count = dimension_length("cell");
    edge_count = dimension_length("edge");
    vertex_count = dimension_length("vertex");
    levels = level_count;
    dz = 1.0 / (levels + 1);
}

static inline void close_mesh(void) { check(nc_close(mesh_file), "closing the mesh"); }

static inline double height_of(int level) { return (level + 1) * dz; }

static inline void *read_integers(const char *name, int rows, int width) {
    int *values = allocate(rows, width * sizeof(int));
    check(nc_get_var_int(mesh_file, variable_id(name), values), name);
    return values;
}

// A pentagon repeats its first neighbour in place of the sixth, whose vertex_edge_sign is 0.
static inline void *read_vertex_table(const char *name) {
    int (*table)[6] = read_integers(name, vertex_count, 6);
    for (int vertex = 0; vertex < vertex_count; vertex++) {
        table[vertex][5] = table[vertex][5] < 0 ? table[vertex][0] : table[vertex][5];
    }
    return table;
}

static inline double *read_in_units_of(double unit, const char *name, int count) {
    double *values = allocate(count, sizeof(double));
    check(nc_get_var_double(mesh_file, variable_id(name), values), name);
    for (int i = 0; i < count; i++) {
        values[i] /= unit;
    }
    return values;
}

static inline double *read_radians(const char *name, int count) { return read_in_units_of(180 / M_PI, name, count); }

static inline double *read_lengths(const char *name) { return read_in_units_of(mesh_radius, name, edge_count); }

static inline double *read_areas(const char *name, int count) {
    return read_in_units_of(mesh_radius * mesh_radius, name, count);
}
