// Every way of writing that a barrier could overlook if it trusted the loops' write sets alone. Each is repeated until
// the pages are subscribed to, and followed by a loop in which every thread reads what the others wrote.
#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 12, COLUMNS = 700, ROUNDS = 8 };

static long cells[ROWS][COLUMNS];
static unsigned long sums[ROWS][COLUMNS];
static long counts[ROWS][COLUMNS];
static long *cursors[ROWS];
static int round_number;

// Not static, so it has to allow for callers that know nothing of write sets.
void read_everything(void) {
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        for (int k = 0; k < ROWS; k++) {
            for (int j = 0; j < COLUMNS; j++) {
                sums[i][j] = (sums[i][j] * 3) + (unsigned long)cells[k][j];
            }
        }
    }
}

static void (*volatile read_from_afar)(void) = read_everything;

static void in_serial_code(void) { cells[ROWS - 1][round_number]++; }

static void after_an_unknown_call(void) {
    read_from_afar();
    cells[ROWS - 1][round_number] += 2;
    read_from_afar();
    cells[ROWS - 2][round_number] += 2;
}

static int by_size_after_reading(const void *one, const void *other) {
    read_everything();
    return (*(const long *)one > *(const long *)other) - (*(const long *)one < *(const long *)other);
}

static void in_a_library_that_calls_back(void) {
    cells[ROWS - 1][0] = 1000 + round_number;
    cells[ROWS - 1][1] = round_number;
    qsort(cells[ROWS - 1], 2, sizeof cells[0][0], by_size_after_reading);
}

static void between_loops(void) {
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < ROWS; i++) {
            counts[i][1]++;
        }
        if (omp_get_thread_num() == omp_get_num_threads() - 1) {
            cells[0][round_number] += 3;
        }
    }
}

static void through_a_table(void) {
    static const int rows[ROWS] = {11, 3, 7, 0, 9, 1, 10, 2, 8, 4, 6, 5};
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        cells[rows[i]][round_number] += i;
    }
}

static void up_to_a_count_that_the_loop_raises(void) {
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        long before = counts[i][0];
        counts[i][0] += 3;
        for (long k = before; k < counts[i][0]; k++) {
            cells[i][k] += 5;
        }
    }
}

static void through_a_pointer_that_the_loop_sets(void) {
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        cursors[i] = cells[i];
        memset(cursors[i], round_number, (size_t)round_number * sizeof(long));
        cursors[i] = counts[i] + 2;
    }
}

static void with_a_variable_that_steps_along(void) {
    int first = 0;
#pragma omp parallel for firstprivate(first)
    for (int i = 0; i < ROWS; i++) {
        cells[i][first++] += 7;
    }
}

static void with_a_negative_divisor(void) {
    int divisor = round_number % 2 == 0 ? -1 - (round_number / ROUNDS) : 1;
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        cells[(divisor < 0 ? ROWS - 1 : 0) + (i / divisor)][round_number] += 9;
    }
}

static void by_reduction(void) {
#pragma omp parallel for reduction(+ : cells[ROWS - 1][ : 4])
    for (int i = 0; i < ROWS; i++) {
        cells[ROWS - 1][i % 4] += i;
    }
}

static void dynamically(void) {
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < COLUMNS; j++) {
            cells[i][j] += j;
        }
    }
}

static void until_a_break(void) {
    static volatile long never[] = {-1, LONG_MAX};
    long unreachable = never[0];
    long largest = never[1];
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        for (long j = 0; j != unreachable; j++) {
            if (j == COLUMNS) {
                break;
            }
            cells[i][j] += 11;
        }
    }
    read_everything();
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        for (long j = 0; j <= largest; j++) {
            if (j == COLUMNS) {
                break;
            }
            cells[i][j] += 13;
        }
    }
}

static void by_an_index_that_wraps_around(void) {
#pragma omp parallel for collapse(2)
    for (long i = 256; i < 256 + ROWS; i++) {
        for (long j = 0; j < COLUMNS; j++) {
            cells[(signed char)i][j] += 15;
        }
    }
}

static void in_a_large_local_array(void) {
    enum { LENGTH = 200000 };
    long local[LENGTH];
    for (int repeat = 0; repeat < 4; repeat++) {
#pragma omp for
        for (int i = 0; i < LENGTH; i++) {
            local[i] = repeat + round_number;
        }
#pragma omp parallel for
        for (int i = 0; i < ROWS; i++) {
            sums[i][0] += (unsigned long)local[(i * i) % 7];
        }
    }
}

static int read_and_return(int value) {
    read_everything();
    return value;
}

static int read_in_a_tail_call(int value) { __attribute__((musttail)) return read_and_return(value); }

static void after_a_tail_call(void) {
    int (*volatile from_afar)(int) = read_in_a_tail_call;
    cells[ROWS - 1][from_afar(round_number)] += 17;
}

void write_after_an_unknown_call(void) {
    read_everything();
    read_from_afar();
    cells[ROWS - 1][round_number] += 19;
}

static void before_a_return_to_a_known_caller(void) {
    write_after_an_unknown_call();
    read_everything();
}

static int write_after_reading(int value) {
    read_from_afar();
    cells[ROWS - 1][value] += 21;
    return value;
}

static int write_in_a_tail_call(int value) {
    read_everything();
    __attribute__((musttail)) return write_after_reading(value);
}

int (*tail_caller)(int) = write_in_a_tail_call;

static void in_a_tail_call(void) {
    write_in_a_tail_call(round_number);
    read_everything();
}

static void until_a_test_in_an_inner_loop(void) {
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0;; j++) {
            for (int k = 0;; k++) {
                if (j + k >= COLUMNS) {
                    goto done;
                }
                cells[i][j] += 23;
                if (k == i) {
                    break;
                }
            }
        }
    done:;
    }
}

int main(void) {
    void (*const ways[])(void) = {in_serial_code,
                                  after_an_unknown_call,
                                  in_a_library_that_calls_back,
                                  between_loops,
                                  through_a_table,
                                  up_to_a_count_that_the_loop_raises,
                                  through_a_pointer_that_the_loop_sets,
                                  with_a_variable_that_steps_along,
                                  with_a_negative_divisor,
                                  by_reduction,
                                  dynamically,
                                  until_a_break,
                                  by_an_index_that_wraps_around,
                                  in_a_large_local_array,
                                  after_a_tail_call,
                                  before_a_return_to_a_known_caller,
                                  in_a_tail_call,
                                  until_a_test_in_an_inner_loop};
    for (size_t way = 0; way < sizeof ways / sizeof ways[0]; way++) {
        for (round_number = 0; round_number < ROUNDS; round_number++) {
            ways[way]();
            read_everything();
        }
        unsigned long total = 0;
        for (int i = 0; i < ROWS * COLUMNS; i++) {
            total = (total * 31) + sums[i / COLUMNS][i % COLUMNS];
        }
        printf("%zu %lu\n", way, total);
    }
    return 0;
}
