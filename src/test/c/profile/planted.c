// A relaxation with one fault planted in it, or none. The comments mark the lines that a profile should name.
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 1536, STEPS = 30, MOST_THREADS = 64 };

typedef double row[SIDE];

static double heavy(double x, int rounds) {
    for (int k = 0; k < rounds; k++) {
        x = sqrt((x * x) + 1.0) - 0.5;
    }
    return x;
}

static void relax(row *to, row *from) {
#pragma omp parallel for // healthy
    for (int i = 1; i < SIDE - 1; i++) {
        for (int j = 1; j < SIDE - 1; j++) {
            to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
        }
    }
}

static void imbalance(double *cloud) {
#pragma omp parallel for // imbalance
    for (int i = 0; i < SIDE; i++) {
        cloud[i] = heavy(cloud[i], i < SIDE / 4 ? 5000 : 1);
    }
}

static void false_sharing(row *salt) {
    double *cells = salt[0];
#pragma omp parallel for schedule(static, 1) // false sharing
    for (int i = 0; i < SIDE * SIDE / 4; i++) {
        cells[i] += 0.5;
    }
}

static double serial_sweep(row *heat) {
    double smooth = 0;
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            smooth = (0.9 * smooth) + heat[i][j]; // serial code
        }
    }
    return smooth;
}

static void hot_critical_section(double *history) {
#pragma omp parallel for
    for (int i = 0; i < 40 * SIDE; i++) {
#pragma omp critical // critical section
        {
            history[1] = fmax(history[1], history[0]);
            history[0] = heavy(history[0], 30);
        }
    }
}

static void column_wise_pass(row *heat) {
#pragma omp parallel for // column-wise pass
    for (int j = 0; j < SIDE; j++) {
        for (int i = 1; i < SIDE; i++) {
            heat[i][j] += 0.001 * heat[i - 1][j];
        }
    }
}

static long counters_side_by_side(void) {
    long visits[MOST_THREADS] = {0};
    for (int round = 0; round < 2000; round++) {
#pragma omp parallel // counters
        visits[omp_get_thread_num()] += round;
    }
    return visits[0];
}

int main(int argc, char **argv) {
    const char *fault = argc > 1 ? argv[1] : "";
    row *heat = calloc(SIDE, sizeof(row));
    row *salt = calloc(SIDE, sizeof(row));
    double *cloud = calloc(SIDE, sizeof(double));
    double *history = calloc(2, sizeof(double));
#pragma omp parallel for
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            heat[i][j] = (i * 7 + j * 13) % 101;
        }
    }
    double sum = 0;
    for (int step = 0; step < (argc > 1 ? STEPS : 5 * STEPS); step++) {
        relax(salt, heat);
        relax(heat, salt);
        if (strcmp(fault, "imbalance") == 0) {
            imbalance(cloud);
        } else if (strcmp(fault, "false sharing") == 0) {
            false_sharing(salt);
        } else if (strcmp(fault, "serial code") == 0) {
            sum += serial_sweep(heat);
        } else if (strcmp(fault, "critical section") == 0) {
            hot_critical_section(history);
        } else if (strcmp(fault, "column-wise pass") == 0) {
            column_wise_pass(heat);
        } else if (strcmp(fault, "counters") == 0) {
            sum += (double)counters_side_by_side();
        }
    }
    printf("%.17g\n", sum + heat[SIDE / 2][SIDE / 2]);
    free(heat);
    free(salt);
    free(cloud);
    free(history);
}
