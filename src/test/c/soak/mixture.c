// For scripts/soak: repeats all that makes the runtime keep something, with sizes that keep changing. It runs until it
// is killed, or finds a wrong value.
#include <netcdf.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CELLS = 600000, ROWS = 64, TURNS = 40 };

#define EXPECT(condition) expect(condition, #condition)

static uint64_t state = 1;

static void expect(int holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "wrong: %s\n", condition);
        exit(1);
    }
}

static long below(long limit) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    return (long)((state >> 24) % (uint64_t)limit);
}

static long sum_of(const long *values, long count) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

// Each of these leaves the sum of the field as it was.
static void shift(long *field, long count) {
    long *old = malloc(count * sizeof *old);
    long distance = below(2000);
    for (int sweep = 0; sweep < 4; sweep++) {
        for (long i = 0; i < count; i++) {
            old[i] = field[i];
        }
#pragma omp parallel for
        for (long i = 0; i < count; i++) {
            field[i] = old[(i + distance) % count];
        }
    }
    free(old);
}

static void swap_in_chunks(long *field, long count) {
#pragma omp parallel for schedule(dynamic, 1000 + below(30000))
    for (long i = 0; i < count / 2; i++) {
        long own = field[i];
        field[i] = field[count - 1 - i];
        field[count - 1 - i] = own;
    }
}

static void pass_through_rows(long *field) {
    long *rows[ROWS];
    long length = 1 + below(3000);
#pragma omp parallel
    {
#pragma omp for
        for (int row = 0; row < ROWS; row++) {
            rows[row] = calloc(length + row, sizeof(long));
            rows[row][length - 1] = field[row];
        }
#pragma omp for
        for (int row = 0; row < ROWS; row++) {
            field[row] = rows[ROWS - 1 - row][length - 1];
            free(rows[ROWS - 1 - row]);
        }
    }
}

static void take_turns(long *field) {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for ordered schedule(static, 3) num_threads(1 + below(5))
    for (int turn = 0; turn < TURNS; turn++) {
#pragma omp task
        {
#pragma omp atomic
            field[0]++;
        }
#pragma omp critical
        field[1]--;
        omp_set_lock(&lock);
        field[2]++;
        omp_unset_lock(&lock);
#pragma omp ordered
        field[3]--;
    }
    omp_destroy_lock(&lock);
}

static void pass_through_netcdf(long *field, long count) {
    int file = 0;
    int dimension = 0;
    int variable = 0;
    EXPECT(nc_create("field.nc", below(20) == 0 ? NC_NETCDF4 : NC_64BIT_DATA, &file) == NC_NOERR);
    EXPECT(nc_def_dim(file, "cell", count, &dimension) == NC_NOERR);
    EXPECT(nc_def_var(file, "field", NC_INT64, 1, &dimension, &variable) == NC_NOERR);
    EXPECT(nc_enddef(file) == NC_NOERR && nc_put_var_long(file, variable, field) == NC_NOERR);
    EXPECT(nc_close(file) == NC_NOERR && nc_open("field.nc", NC_NOWRITE, &file) == NC_NOERR);
    EXPECT(nc_get_var_long(file, variable, field) == NC_NOERR && nc_close(file) == NC_NOERR);
}

static void pass_through_stream(long *field, long count) {
#pragma omp parallel
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
        FILE *file = fopen("field.bin", "w+");
        EXPECT(file != NULL && fwrite(field, sizeof *field, count, file) == (size_t)count);
        EXPECT(fseek(file, 0, SEEK_SET) == 0 && fread(field, sizeof *field, count, file) == (size_t)count);
        fclose(file);
    }
}

int main(void) {
    for (long step = 1;; step++) {
        long count = ROWS + below(MOST_CELLS);
        long *field = malloc(count * sizeof *field);
#pragma omp parallel for
        for (long i = 0; i < count; i++) {
            field[i] = i + step;
        }
        shift(field, count);
        swap_in_chunks(field, count);
        pass_through_rows(field);
        take_turns(field);
        pass_through_netcdf(field, count);
        pass_through_stream(field, count);
        EXPECT(sum_of(field, count) == (count * (count - 1) / 2) + (count * step));
        free(field);
        printf("step %ld\n", step);
        fflush(stdout);
    }
}
