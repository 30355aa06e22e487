// Persistent data and transactions: marked forks|region STEPS. It runs on to that step from wherever it was.
// With -DREBUILT its variables lie elsewhere, and SIDE sets the array's shape.
#include <outgrow.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef SIDE
#define SIDE 300
#endif

struct node {
    struct node *next;
    long value;
};

#ifdef REBUILT
char padding[100000] = {1};
#endif
static int step;
static long accounts[2] = {1000, 0};
static long *richer = accounts;
static double *cursor;

static void sweep(double *field, struct node *nodes) {
#pragma omp for
    for (int i = 0; i < SIDE * SIDE; i++) {
        field[i] += (i % 7) + step + (double)nodes->next->value;
    }
}

static void record(struct node *nodes) {
    nodes->next = nodes->next->next;
    nodes->next->value += ++step;
    *cursor++ += 0.5;
    accounts[0] -= step;
    accounts[1] += step;
    richer = &accounts[accounts[1] > accounts[0]];
    FILE *file = fopen("appended.txt", "a");
    if (file == NULL || fprintf(file, "step %d\n", step) < 0 || fclose(file) != 0) {
        exit(3);
    }
    usleep(4000);
}

// Under other compilers there is no aborting.
static void change_mind(double *field, struct node *nodes) {
#ifdef __OUTGROW__
    outgrow_begin();
#pragma omp parallel
    sweep(field, nodes);
    accounts[0] = nodes[3].value = -1;
    outgrow_checkpoint();
    outgrow_abort();
#endif
    (void)field, (void)nodes;
}

static void tell(const char *event) {
    printf("%s %d\n", event, step);
    fflush(stdout);
}

int main(int count, char **arguments) {
    int steps = count == 3 ? (int)strtol(arguments[2], NULL, 0) : 0;
#ifdef REBUILT
    volatile char *other = malloc(1 << 20);
    *other = padding[0];
#endif
    double *field = malloc(sizeof(double[SIDE][SIDE]));
    memset(field, 0x3f, sizeof(double[SIDE][SIDE]));
    cursor = field;
    OUTGROW_PERSIST(step);
    OUTGROW_PERSIST(cursor);
    OUTGROW_PERSIST(accounts);
    OUTGROW_PERSIST(richer);
    outgrow_persist("field", field, OUTGROW_TYPE_DOUBLE, 2, (size_t[]){SIDE, SIDE});
    struct node *nodes = outgrow_allocate("nodes", OUTGROW_TYPE_BYTE, 2, (size_t[]){5, sizeof *nodes});
    for (int i = 0; outgrow_first_run() && i < 5; i++) {
        nodes[i].next = &nodes[1 + (i % 4)];
    }
    tell("from");
    while (step < steps && strcmp(arguments[1], "forks") == 0) {
        change_mind(field, nodes);
        outgrow_begin();
#pragma omp parallel
        sweep(field, nodes);
        record(nodes);
        if (outgrow_commit() != 0) {
            return 4;
        }
        tell("committed");
    }
#pragma omp parallel
    while (step < steps) {
        sweep(field, nodes);
#pragma omp single
        record(nodes);
        outgrow_checkpoint_if_due();
    }
    outgrow_checkpoint();
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        sum += field[i] * (i % 11);
    }
    FILE *result = fopen("result.txt", "w");
    fprintf(result, "%a %ld %ld %td %ld\n", sum, accounts[0], *richer, cursor - field, nodes->next->value);
    fclose(result);
    free(field);
    puts("done");
    return 0;
}
