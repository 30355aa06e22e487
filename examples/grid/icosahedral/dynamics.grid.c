// Five operators of an icosahedral dynamical core, each compared with an exact answer. The choice follows
// IcoAtmosBenchmark of the AIMES project, which has such kernels from ICON, NICAM and DYNAMICO.
//
//     outgrow grid icosahedral --refinements 4 -o mesh.nc
//     outgrow cc -O3 --grid icosahedral.toml dynamics.grid.c -o dynamics -lnetcdf -lm
//     mpirun -n 2 ./dynamics mesh.nc 20 | diff - dynamics.expected
#include "cases.h"

static int CELL 2D cell_edges[3];
static int EDGE 2D edge_cells[2], edge_vertices[2];
static int VERTEX 2D vertex_edges[6], vertex_vertices[6];
static double CELL 2D cell_outflow[3];
static double EDGE 2D edge_length, dual_length;
static double VERTEX 2D vertex_outflow[6], conductance[6];

// Kernels
// As in ICON, scalars lie on the triangles, and winds cross their edges.
static void gradient(const double CELL 3D pressure, double EDGE 3D slope) {
    foreach e in grid {
        slope[e] = (pressure[e.flank(1)] - pressure[e.flank(0)]) / dual_length[e];
    }
}

static void divergence(const double EDGE 3D wind, double CELL 3D spread) {
    foreach c in grid {
        spread[c] = REDUCE(+, n={0..2}, cell_outflow[c][n] * wind[c.side(n)]);
    }
}

// As in NICAM and DYNAMICO, scalars lie on the hexagons round the vertices.
static void diffusion(const double VERTEX 3D q, const double VERTEX 3D kh, double VERTEX 3D tendency) {
    foreach v in grid {
        tendency[v] =
            REDUCE(+, n={0..5}, conductance[v][n] * (kh[v.neighbour(n)] + kh[v]) / 2 * (q[v.neighbour(n)] - q[v]));
    }
}

// The gradient of the divergence in three dimensions, which damps sound. Here winds cross the hexagons' sides.
static void damping(const double EDGE 3D wind, const double VERTEX 3D w, double VERTEX 3D spread,
                    double EDGE 3D tendency) {
    foreach v in grid {
        double horizontal = REDUCE(+, n={0..5}, vertex_outflow[v][n] * wind[v.spoke(n)]);
        spread[v] = horizontal + (w[v.above()] - w[v.below()]) / (2 * dz);
    }
    foreach e in grid {
        tendency[e] = (spread[e.tip(1)] - spread[e.tip(0)]) / edge_length[e];
    }
}

// Solves w - stiff w'' = right in each column by Thomas's algorithm, as an implicit step for vertical sound does.
static void solve(const double CELL 3D stiff, const double CELL 3D right, double CELL 3D ratio, double CELL 3D w) {
    foreach c in grid / k {
        for (int k = 0; k < levels; k++) {
            double coupling = stiff[c.k(k)] / (dz * dz);
            double pivot = 1 + coupling * (2 - ratio[c.k(k - 1)]);
            ratio[c.k(k)] = coupling / pivot;
            w[c.k(k)] = (right[c.k(k)] + coupling * w[c.k(k - 1)]) / pivot;
        }
        for (int k = levels - 2; k >= 0; k--) {
            w[c.k(k)] += ratio[c.k(k)] * w[c.k(k + 1)];
        }
    }
}
// End of kernels

static void load_edges(void) {
    int (*cells)[2] = read_integers("edge_cells", edge_count, 2);
    int (*vertices)[2] = read_integers("edge_vertices", edge_count, 2);
    double *length = read_lengths("edge_length"), *dual = read_lengths("dual_edge_length");
    ALLOC edge_cells, edge_vertices, edge_length, dual_length;
    foreach e in grid / k {
        for (int n = 0; n < 2; n++) {
            edge_cells[e][n] = cells[e.edge][n];
            edge_vertices[e][n] = vertices[e.edge][n];
        }
        edge_length[e] = length[e];
        dual_length[e] = dual[e];
    }
    free(cells);
    free(vertices);
    free(length);
    free(dual);
}

static void load_cells(void) {
    int (*edges)[3] = read_integers("cell_edges", cell_count, 3);
    int (*sign)[3] = read_integers("cell_edge_sign", cell_count, 3);
    double *area = read_areas("cell_area", cell_count);
    ALLOC cell_edges, cell_outflow;
    foreach c in grid / k {
        for (int n = 0; n < 3; n++) {
            cell_edges[c][n] = edges[c.cell][n];
            cell_outflow[c][n] = sign[c.cell][n] * edge_length[c.side(n)] / area[c];
        }
    }
    free(edges);
    free(sign);
    free(area);
}

static void load_vertices(void) {
    int (*edges)[6] = read_vertex_table("vertex_edges"), (*vertices)[6] = read_vertex_table("vertex_vertices");
    int (*sign)[6] = read_integers("vertex_edge_sign", vertex_count, 6);
    double *area = read_areas("vertex_area", vertex_count);
    ALLOC vertex_edges, vertex_vertices, vertex_outflow, conductance;
    foreach v in grid / k {
        for (int n = 0; n < 6; n++) {
            vertex_edges[v][n] = edges[v.vertex][n];
            vertex_vertices[v][n] = vertices[v.vertex][n];
            vertex_outflow[v][n] = -sign[v.vertex][n] * dual_length[v.spoke(n)] / area[v];
            conductance[v][n] = fabs(vertex_outflow[v][n]) / edge_length[v.spoke(n)];
        }
    }
    free(edges);
    free(vertices);
    free(sign);
    free(area);
}

// A field's layout is the configuration's, so values pass to and from cases.h in plain arrays.
static void set_cells(double CELL 3D field, Formula formula) {
    double (*values)[levels] = sample(at_cells, formula);
    foreach c in grid {
        field[c] = values[c];
    }
    free(values);
}

static void set_edges(double EDGE 3D field, Formula formula) {
    double (*values)[levels] = sample(at_edges, formula);
    foreach e in grid {
        field[e] = values[e];
    }
    free(values);
}

static void set_vertices(double VERTEX 3D field, Formula formula) {
    double (*values)[levels] = sample(at_vertices, formula);
    foreach v in grid {
        field[v] = values[v];
    }
    free(values);
}

static void report_cells(const char *name, const double CELL 3D field, Formula exact) {
    double (*values)[levels] = columns(at_cells);
    foreach c in grid {
        values[c] = field[c];
    }
    report(name, at_cells, values, exact);
    free(values);
}

static void report_edges(const char *name, const double EDGE 3D field, Formula exact) {
    double (*values)[levels] = columns(at_edges);
    foreach e in grid {
        values[e] = field[e];
    }
    report(name, at_edges, values, exact);
    free(values);
}

static void report_vertices(const char *name, const double VERTEX 3D field, Formula exact) {
    double (*values)[levels] = columns(at_vertices);
    foreach v in grid {
        values[v] = field[v];
    }
    report(name, at_vertices, values, exact);
    free(values);
}

static void check_triangles(void) {
    double CELL 3D pressure, spread;
    double EDGE 3D wind, slope;
    ALLOC pressure, spread, wind, slope;
    set_cells(pressure, scalar);
    set_edges(wind, normal_wind);
    gradient(pressure, slope);
    divergence(wind, spread);
    report_edges("gradient", slope, exact_gradient);
    report_cells("divergence", spread, exact_divergence);
    DEALLOC pressure, spread, wind, slope;
}

static void check_hexagons(void) {
    double VERTEX 3D q, kh, heating, spread;
    double EDGE 3D wind, push;
    ALLOC q, kh, heating, spread, wind, push;
    set_vertices(q, scalar);
    set_vertices(kh, diffusivity);
    set_edges(wind, tangential_wind);
    diffusion(q, kh, heating);
    damping(wind, q, spread, push);
    report_vertices("diffusion", heating, exact_diffusion);
    report_edges("damping", push, exact_damping);
    DEALLOC q, kh, heating, spread, wind, push;
}

static void check_columns(void) {
    double CELL 3D stiff, right, ratio, w;
    ALLOC stiff, right, ratio, w;
    set_cells(stiff, stiffness);
    set_cells(right, forcing);
    solve(stiff, right, ratio, w);
    report_cells("solve", w, scalar);
    DEALLOC stiff, right, ratio, w;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s MESH LEVELS\n", argv[0]);
        return 2;
    }
    open_mesh(argv[1], count_argument(argv[2], 1));
    read_places();
    load_edges();
    load_cells();
    load_vertices();
    close_mesh();
    check_triangles();
    check_hexagons();
    check_columns();
    return 0;
}
