// Every kind of object, read with right and wrong types. A comment marks each line that must get a finding.
#include "allocators.h"

#include <complex.h>
#include <mpi.h>
#include <outgrow.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char packed[1 << 12];

#define READ(buffer, count, type) MPI_Pack(buffer, count, type, packed, sizeof packed, &(int){0}, MPI_COMM_SELF)

typedef float real;
enum colour { RED, GREEN };

struct cell {
    struct particle inside[2];
    unsigned flags : 3;
    union {
        long whole;
        float halves[2];
    } either;
    enum colour colour;
    bool wet;
    double complex wave;
};

struct message {
    int length;
    double values[];
};

static unsigned counts[8];

static void on_the_heap(size_t n) {
    real *heat = malloc(n * sizeof *heat);
    READ(heat, (int)n, MPI_FLOAT);
    READ(heat, 2, MPI_DOUBLE);            // type: `heat[0]` is float
    READ(heat + 1, (int)n, MPI_FLOAT);    // extent: 4 bytes past the end of `heat`
    READ(heat + n, 1, MPI_FLOAT);         // extent: 4 bytes past the end
    READ((char *)heat + 2, 1, MPI_FLOAT); // type: byte 2 of `heat[0]`
    READ(heat, (int)(4 * n), MPI_CHAR);
    READ(heat, (int)n, MPI_CHAR);           // type: use MPI_BYTE
    READ(heat, (int)(4 * n) + 1, MPI_BYTE); // extent: 1 bytes past
    READ(heat, (int)(4 * n), MPI_BYTE);
    READ(NULL, 0, MPI_DOUBLE);
    real *larger = realloc(heat, 2 * n * sizeof *heat);
    heat = larger;
    READ(heat, (int)(2 * n), MPI_FLOAT);
    volatile size_t too_much = SIZE_MAX / 2;
    if (realloc(heat, too_much) == NULL) {
        READ(heat, 1, MPI_INT); // type: `larger[0]` is float
    }
    free(heat);
    char *text = strdup("as long as the block that was freed just now, to get its place");
    READ(text, 8, MPI_CHAR);

    long *zeros = calloc(n, sizeof *zeros);
    READ(zeros, 1, MPI_LONG_LONG);
    READ(zeros, 1, MPI_UNSIGNED_LONG); // type: `zeros[0]` is long
    short *aligned = NULL;
    if (posix_memalign((void **)&aligned, 64, n * sizeof *aligned) == 0) {
        READ(aligned, 1, MPI_INT); // type: `aligned[0]` is short
    }
    void *untyped = malloc(n * sizeof(double));
    double *named = untyped;
    READ(named, 1, MPI_LONG); // type: `named[0]` is double
    char *storage = malloc(n * sizeof(double));
    READ(storage, (int)n, MPI_DOUBLE);

    double **rows = (double **)malloc((n * sizeof *rows) + (n * n * sizeof **rows));
    READ((void *)(rows + n), (int)(n * n), MPI_DOUBLE);
    READ((void *)rows, 1, MPI_DOUBLE); // type: `rows` is pointer
    struct message *message = malloc(sizeof *message + (n * sizeof(double)));
    READ(message->values, (int)n, MPI_DOUBLE);
    READ(&message->values[2], 1, MPI_FLOAT); // type: `message.values[2]` is double
    struct particle *header = malloc(sizeof *header + (n * sizeof(float)));
    READ(header + 1, (int)n, MPI_FLOAT);
    struct particle *base = malloc(sizeof(struct particle) + (8 * sizeof(float)));
    READ(base + 1, 8, MPI_FLOAT);
    double *two_arrays = malloc(n * (sizeof(double) + sizeof(int)));
    READ(two_arrays + n, (int)n, MPI_INT);
    double *from_mpi = NULL;
    MPI_Alloc_mem(2 * sizeof(double), MPI_INFO_NULL, (void *)&from_mpi);
    READ(from_mpi, 1, MPI_INT); // type: `from_mpi[0]` is double
    MPI_Free_mem(from_mpi);
}

static void through_wrappers(size_t n) {
    struct {
        int steps;
        double *salt;
    } model = {0, checked_malloc(n * sizeof(double))};
    READ(model.salt, 1, MPI_FLOAT); // type: `model.salt[0]` is double
    int *mask = with_header(n, sizeof *mask);
    READ(mask, (int)n, MPI_INT);
    READ(mask, 1, MPI_FLOAT); // type: `mask[0]` is int
    float *filled = NULL;
    allocate_into((void *)&filled, n * sizeof *filled);
    READ(filled, 1, MPI_INT); // type: `filled[0]` is float
    double *first = from_pool(n * sizeof *first);
    int *second = from_pool(n * sizeof *second);
    READ(first, (int)n, MPI_DOUBLE);
    READ(second, (int)n, MPI_INT);
    double *before = recycled(n * sizeof *before);
    long *after = recycled(n * sizeof *after);
    READ(after, (int)n, MPI_LONG);
    double *cube = with_three(2, 2, n, sizeof *cube);
    READ(cube, 1, MPI_INT); // type: `cube[0]` is double
}

static void members(void) {
    struct cell cells[3] = {0};
    READ(cells[1].inside[1].position, 3, MPI_DOUBLE);
    READ(cells[1].inside[0].position, 4, MPI_DOUBLE); // type: `cells[1].inside[1].id` is int
    READ(&cells[2].inside[0].id, 2, MPI_INT);         // type: byte 4 of `cells[2].inside[0]` is padding
    READ(&cells[0].either, 1, MPI_LONG);
    READ(&cells[0].either, 2, MPI_FLOAT);
    READ(&cells[0].either, 1, MPI_DOUBLE); // type: `cells[0].either.whole` is long
    READ(&cells[0].colour, 1, MPI_INT);
    READ(&cells[0].wet, 1, MPI_C_BOOL);
    READ(&cells[0].wave, 1, MPI_C_DOUBLE_COMPLEX);
    READ(&cells[0].wave, 2, MPI_DOUBLE);
    READ(&cells[0].wave, 1, MPI_C_FLOAT_COMPLEX); // type: is complex
    READ(counts, 8, MPI_UINT32_T);
    READ(counts, 8, MPI_INT); // type: `counts[0]` is unsigned int

    OUTGROW_ASSERT_TYPE(shared_particles, struct particle, 4);
    OUTGROW_ASSERT_TYPE(cells[2].inside, struct particle, 2);
    OUTGROW_ASSERT_TYPE(cells[1].inside, struct particle, 3); // extent: only 2
    OUTGROW_ASSERT_TYPE(shared_particles, struct cell, 1);    // type: expects 1 x cell
    OUTGROW_ASSERT_TYPE(cells[0].inside[0].position, double[3], 1);
    struct outgrow_object found;
    if (outgrow_type_at(&cells[2].inside[1].position[1], &found)) {
        printf("%s: %zu x %s; %s: %zu x %s\n", found.name, found.count, found.type, found.member, found.member_count,
               found.member_type);
    }
}

static MPI_Datatype particle_type(MPI_Aint displacement) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_struct(2, (int[]){1, 3}, (MPI_Aint[]){0, displacement}, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE},
                           &type);
    MPI_Type_commit(&type);
    return type;
}

static void derived(void) {
    READ(shared_particles, 4, particle_type(offsetof(struct particle, position)));
    READ(shared_particles, 2, particle_type(sizeof(int))); // type: is padding
    READ(shared_particles + 1, 4, particle_type(8));       // extent: 32 bytes past
    int before[4] = {0};
    int pair[2] = {0};
    int behind[4] = {0};
    MPI_Datatype too_far = MPI_DATATYPE_NULL;
    MPI_Type_create_hindexed_block(2, 1, (MPI_Aint[]){0, 16}, MPI_INT, &too_far);
    MPI_Type_commit(&too_far);
    READ(pair, 1 + before[0] + behind[0], too_far); // extent: 12 bytes past the end of `pair`
    int step = 0;
    float time = 0;
    MPI_Aint addresses[2];
    MPI_Get_address(&step, &addresses[0]);
    MPI_Get_address(&time, &addresses[1]);
    MPI_Datatype right = MPI_DATATYPE_NULL;
    MPI_Datatype wrong = MPI_DATATYPE_NULL;
    MPI_Type_create_struct(2, (int[]){1, 1}, addresses, (MPI_Datatype[]){MPI_INT, MPI_FLOAT}, &right);
    MPI_Type_create_struct(2, (int[]){1, 1}, addresses, (MPI_Datatype[]){MPI_INT, MPI_INT}, &wrong);
    MPI_Type_commit(&right);
    MPI_Type_commit(&wrong);
    READ(MPI_BOTTOM, 1, right);
    READ(MPI_BOTTOM, 1, wrong); // type: `time` is float
}

static jmp_buf way_out;
static void *volatile dead;

static __attribute__((noinline)) void jumps_out(void) {
    double doomed[64] = {0};
    READ(doomed, 64, MPI_DOUBLE);
    dead = doomed;
    longjmp(way_out, 1);
}

static void on_the_stack(int n) {
    for (int round = 1; round < 3; round++) {
        float automatic[n * round];
        memset(automatic, 0, sizeof automatic);
        READ(automatic, n * round, MPI_FLOAT);
        READ(automatic, 1, MPI_INT); // type: `automatic[0]` is float
    }
    if (setjmp(way_out) == 0) {
        jumps_out();
    }
    struct outgrow_object found;
    printf("known after longjmp: %d\n", outgrow_type_at(dead, &found));
    long of_first_thread[4] = {0};
#pragma omp parallel num_threads(4)
    for (int i = 0; i < 2000; i++) {
        short own[3] = {0};
        double *block = malloc(3 * sizeof *block);
        OUTGROW_ASSERT_TYPE(own, short, 3);
        OUTGROW_ASSERT_TYPE(block, double, 3);
        OUTGROW_ASSERT_TYPE(of_first_thread, long, 5); // extent: only 4
        free(block);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    on_the_heap(8 * (size_t)argc);
    through_wrappers(8 * (size_t)argc);
    members();
    derived();
    on_the_stack(4 * argc);
    MPI_Finalize();
}
