// Loops whose footprints are checked against what they really touch. All their data lies in `space`.
#include "kernels.h"

#include <string.h>

enum { N = 37, M = 24, K = 5 };

static void flat(void) {
    double *in = space;
    double *out = space + (N * M);
    long n = N;
    long m = M;
#pragma omp parallel for
    for (long i = 1; i < n - 1; i++) {
        for (long j = 1; j < m - 1; j++) {
            out[(i * m) + j] = in[((i - 1) * m) + j] + in[((i + 1) * m) + j];
        }
    }
}

static void over_vla(int n, int m, double cells[n][m]) {
#pragma omp parallel for
    for (int j = 0; j < m; j++) {
        for (int i = n - 1; i > 2; i -= 3) {
            cells[i][j] = 1;
        }
    }
}

static void vla_by_columns(void) { over_vla(N, M, (double (*)[M])space); }

static double **scattered_rows(void) {
    static double *rows[N];
    for (int i = 0; i < N; i++) {
        rows[i] = space + (i * 7 % N * 2 * M);
    }
    return rows;
}

static void row_pointers(void) {
    double **rows = scattered_rows();
#pragma omp parallel for schedule(static, 3)
    for (unsigned i = 1; i < N; i++) {
        for (unsigned j = 0; j != M; j++) {
            rows[i][M + j] = rows[i - 1][j];
        }
    }
}

static void collapsed(void) {
    double **rows = scattered_rows();
    int m = M;
#pragma omp parallel for collapse(2)
    for (int i = 0; i < N; i++) {
        for (int j = 2; j < m; j++) {
            rows[i][j] = 1;
        }
    }
}

static void collapsed_thrice(void) {
    long m = M;
    long k = K;
#pragma omp parallel for collapse(3)
    for (long a = 0; a < 2; a++) {
        for (long b = 1; b < m; b++) {
            for (long c = 0; c < k - 1; c++) {
                space[(((a * m) + b) * k) + c] = 1;
            }
        }
    }
}

struct field {
    long width;
    double *values;
};

static long index_of(const struct field *field, long row, long column) { return (row * field->width) + column; }

__attribute__((noinline)) static void scale_row(const struct field *field, long row) {
    for (long column = 0; column < field->width - 4; column++) {
        field->values[index_of(field, index_of(field, 0, row), column)] *= 2;
    }
}

static void called_function(void) {
    struct field field = {M, space + 8};
#pragma omp parallel for
    for (long row = 0; row < N; row += 2) {
        scale_row(&field, row);
    }
}

static void triangle(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        for (int j = i; j <= N; j++) {
            space[(i * 2 * N) + j] = 1;
        }
    }
}

static void compressed_rows(void) {
    static long start[N + 1];
    for (int row = 0; row < N; row++) {
        start[row + 1] = start[row] + (row % 4);
    }
#pragma omp parallel for
    for (int row = 0; row < N; row++) {
        for (long k = start[row]; k < start[row + 1]; k++) {
            space[k]++;
        }
    }
}

static void walking_pointer(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        double *next = space + (i * M * 2);
        for (int j = 0; j < 3; j++) {
            int left = K;
            do {
                *next++ = 1;
            } while (--left > 0);
            next++;
        }
    }
}

static void periodic_rows(void) {
    int n = N;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        int north = i == 0 ? n - 1 : i - 1;
        for (int j = 0; j < M; j++) {
            space[((n + i) * M) + j] = space[(north * M) + j] + space[((i + 1) % n * M) + j];
        }
    }
}

static void block_copies(void) {
    size_t bytes = K * sizeof(double);
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        memcpy(space + (i * M), space + (i * M) + K, bytes);
    }
}

static void tiles(void) {
    int n = N;
    int m = M;
    int tile = K;
#pragma omp parallel for
    for (int i0 = 0; i0 < n; i0 += tile) {
        for (int j0 = 0; j0 < m; j0 += tile) {
            for (int i = i0; i < (i0 + tile < n ? i0 + tile : n); i++) {
                for (int j = j0; j < (j0 + tile < m ? j0 + tile : m); j++) {
                    space[(j * 2 * N) + i] = 1;
                }
            }
        }
    }
}

const struct kernel kernels[] = {{"flat", flat},
                                 {"tiles", tiles},
                                 {"vla_by_columns", vla_by_columns},
                                 {"row_pointers", row_pointers},
                                 {"collapsed", collapsed},
                                 {"collapsed_thrice", collapsed_thrice},
                                 {"called_function", called_function},
                                 {"triangle", triangle},
                                 {"compressed_rows", compressed_rows},
                                 {"walking_pointer", walking_pointer},
                                 {"periodic_rows", periodic_rows},
                                 {"block_copies", block_copies},
                                 {NULL, NULL}};
