// Five operators of an icosahedral dynamical core, each compared with an exact answer.
// This is dynamics.grid.c in plain OpenMP.
#include "cases.h"

static int (*cell_edges)[3], (*edge_cells)[2], (*edge_vertices)[2], (*vertex_edges)[6], (*vertex_vertices)[6];
static double *edge_length, *dual_length;
static double (*cell_outflow)[3], (*vertex_outflow)[6], (*conductance)[6];

// Kernels
static void gradient(double pressure[][levels], double slope[][levels]) {
#pragma omp parallel for
    for (int e = 0; e < edge_count; e++) {
#pragma omp simd
        for (int k = 0; k < levels; k++) {
            slope[e][k] = (pressure[edge_cells[e][1]][k] - pressure[edge_cells[e][0]][k]) / dual_length[e];
        }
    }
}

static void divergence(double wind[][levels], double spread[][levels]) {
#pragma omp parallel for
    for (int c = 0; c < cell_count; c++) {
#pragma omp simd
        for (int k = 0; k < levels; k++) {
            double sum = 0;
            for (int n = 0; n < 3; n++) {
                sum += cell_outflow[c][n] * wind[cell_edges[c][n]][k];
            }
            spread[c][k] = sum;
        }
    }
}

static void diffusion(double q[][levels], double kh[][levels], double tendency[][levels]) {
#pragma omp parallel for
    for (int v = 0; v < vertex_count; v++) {
#pragma omp simd
        for (int k = 0; k < levels; k++) {
            double sum = 0;
            for (int n = 0; n < 6; n++) {
                int other = vertex_vertices[v][n];
                sum += conductance[v][n] * (kh[other][k] + kh[v][k]) / 2 * (q[other][k] - q[v][k]);
            }
            tendency[v][k] = sum;
        }
    }
}

static void damping(double wind[][levels], double w[][levels], double spread[][levels], double tendency[][levels]) {
#pragma omp parallel for
    for (int v = 0; v < vertex_count; v++) {
#pragma omp simd
        for (int k = 0; k < levels; k++) {
            double horizontal = 0;
            for (int n = 0; n < 6; n++) {
                horizontal += vertex_outflow[v][n] * wind[vertex_edges[v][n]][k];
            }
            double above = k + 1 < levels ? w[v][k + 1] : 0, below = k > 0 ? w[v][k - 1] : 0;
            spread[v][k] = horizontal + (above - below) / (2 * dz);
        }
    }
#pragma omp parallel for
    for (int e = 0; e < edge_count; e++) {
#pragma omp simd
        for (int k = 0; k < levels; k++) {
            tendency[e][k] = (spread[edge_vertices[e][1]][k] - spread[edge_vertices[e][0]][k]) / edge_length[e];
        }
    }
}

static void solve(double stiff[][levels], double right[][levels], double ratio[][levels], double w[][levels]) {
#pragma omp parallel for
    for (int c = 0; c < cell_count; c++) {
        for (int k = 0; k < levels; k++) {
            double coupling = stiff[c][k] / (dz * dz);
            double pivot = 1 + coupling * (2 - (k > 0 ? ratio[c][k - 1] : 0));
            ratio[c][k] = coupling / pivot;
            w[c][k] = (right[c][k] + coupling * (k > 0 ? w[c][k - 1] : 0)) / pivot;
        }
        for (int k = levels - 2; k >= 0; k--) {
            w[c][k] += ratio[c][k] * w[c][k + 1];
        }
    }
}
// End of kernels

static void load_edges(void) {
    edge_cells = read_integers("edge_cells", edge_count, 2);
    edge_vertices = read_integers("edge_vertices", edge_count, 2);
    edge_length = read_lengths("edge_length");
    dual_length = read_lengths("dual_edge_length");
}

static void load_cells(void) {
    int (*sign)[3] = read_integers("cell_edge_sign", cell_count, 3);
    double *area = read_areas("cell_area", cell_count);
    cell_edges = read_integers("cell_edges", cell_count, 3);
    cell_outflow = allocate(cell_count, sizeof *cell_outflow);
#pragma omp parallel for
    for (int c = 0; c < cell_count; c++) {
        for (int n = 0; n < 3; n++) {
            cell_outflow[c][n] = sign[c][n] * edge_length[cell_edges[c][n]] / area[c];
        }
    }
    free(sign);
    free(area);
}

static void load_vertices(void) {
    int (*sign)[6] = read_integers("vertex_edge_sign", vertex_count, 6);
    double *area = read_areas("vertex_area", vertex_count);
    vertex_edges = read_vertex_table("vertex_edges");
    vertex_vertices = read_vertex_table("vertex_vertices");
    vertex_outflow = allocate(vertex_count, sizeof *vertex_outflow);
    conductance = allocate(vertex_count, sizeof *conductance);
#pragma omp parallel for
    for (int v = 0; v < vertex_count; v++) {
        for (int n = 0; n < 6; n++) {
            vertex_outflow[v][n] = -sign[v][n] * dual_length[vertex_edges[v][n]] / area[v];
            conductance[v][n] = fabs(vertex_outflow[v][n]) / edge_length[vertex_edges[v][n]];
        }
    }
    free(sign);
    free(area);
}

static void check_triangles(void) {
    void *pressure = sample(at_cells, scalar), *wind = sample(at_edges, normal_wind);
    void *slope = columns(at_edges), *spread = columns(at_cells);
    gradient(pressure, slope);
    divergence(wind, spread);
    report("gradient", at_edges, slope, exact_gradient);
    report("divergence", at_cells, spread, exact_divergence);
    free(pressure);
    free(wind);
    free(slope);
    free(spread);
}

static void check_hexagons(void) {
    void *q = sample(at_vertices, scalar), *kh = sample(at_vertices, diffusivity);
    void *wind = sample(at_edges, tangential_wind);
    void *heating = columns(at_vertices), *spread = columns(at_vertices), *push = columns(at_edges);
    diffusion(q, kh, heating);
    damping(wind, q, spread, push);
    report("diffusion", at_vertices, heating, exact_diffusion);
    report("damping", at_edges, push, exact_damping);
    free(q);
    free(kh);
    free(wind);
    free(heating);
    free(spread);
    free(push);
}

static void check_columns(void) {
    void *stiff = sample(at_cells, stiffness), *right = sample(at_cells, forcing);
    void *ratio = columns(at_cells), *w = columns(at_cells);
    solve(stiff, right, ratio, w);
    report("solve", at_cells, w, scalar);
    free(stiff);
    free(right);
    free(ratio);
    free(w);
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
