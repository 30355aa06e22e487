// Serial loops that may be split across the ranks, and others that look much the same but must not be.
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 200000, ROWS = 300, COLUMNS = 500 };

static long *a, *b;
static _Thread_local long own;

__attribute__((noinline)) static void report(const char *name) {
    unsigned long hash = 0;
    for (long i = 0; i < N; i++) {
        hash = (hash * 31) + (unsigned long)a[i] + (3 * (unsigned long)b[i]);
    }
    printf("%s %lu\n", name, hash);
    for (long i = 0; i < N; i++) {
        a[i] = i * 7 % 1001;
        b[i] = N - i;
    }
}

__attribute__((noinline)) static void add_one(long *to, const long *from, int count) {
    for (int i = 0; i < count; i++) {
        to[i] = from[i] + 1;
    }
}

__attribute__((noinline)) static void fill_rows(long **rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (int j = COLUMNS - 1; j >= 0; j -= 2) {
            rows[i][j] = (rows[i][j] * 3) + (long)(1000 * sin((double)i + j));
        }
    }
}

__attribute__((noinline)) static void clear_up_to(long *values, const long *limit) {
    for (long i = 0; i < *limit; i++) {
        values[i] = 5;
    }
}

__attribute__((noinline)) static void add_first_positive(long *to, const long *from, size_t most) {
    for (long i = 1; i < N; i++) {
        for (size_t j = 0; j < most; j++) {
            to[i] += from[i - 1 + (long)j];
            if (to[i] >= 0) {
                break;
            }
        }
    }
}

static void flags_and_errno(void) {
    double *logarithms = malloc(N * sizeof *logarithms);
    errno = 0;
    feclearexcept(FE_ALL_EXCEPT);
    for (long i = 0; i < N; i++) {
        logarithms[i] = log((double)(b[i] - 10));
    }
    int error_number = errno;
    printf("%d %d %g\n", error_number, fetestexcept(FE_INVALID) != 0, logarithms[b[N - 1]]);
    free(logarithms);
}

static void overlapping_arguments(void) {
    add_first_positive(a, a, (size_t)-1), report("no limit");
    add_one(a, b, N), report("apart");
    add_one(a, a, N), report("in place");
    add_one(a + 1, a, N - 1), report("carried");
    add_one(a, a + 1, N - 1), report("read ahead");
    add_one(a + (N / 3), a, N / 2), report("carried far");
    b[N / 4] = N;
    clear_up_to(b, &b[N / 4]), report("own limit");
}

static void row_tables(void) {
    long *rows[ROWS];
    for (int i = 0; i < ROWS; i++) {
        rows[i] = a + (i * COLUMNS);
    }
    fill_rows(rows, ROWS), report("rows");
    rows[ROWS - 1] = rows[0];
    fill_rows(rows, ROWS), report("a row twice");
}

static void other_links(int argc) {
    long i = 0;
    long *next = b;
    for (i = N - 1; i > argc; i -= 2) {
        *next++ = a[i];
    }
    printf("%ld %ld\n", i, (long)(next - b)), report("values that outlive the loop");
    long sum = 0;
    for (i = 0; i < N; i++) {
        sum += a[i];
        b[i] = sum;
    }
    report("running sum");
    for (i = 0; i < N && a[i] != 1000; i++) {
        b[i] = 0;
    }
    report("early exit");
    for (i = 0; i < N; i++) {
        b[(unsigned short)i] += i;
    }
    report("wrapping index");
    for (i = 0; i < N; i++) {
        b[a[i]] = i;
    }
    report("scatter");
    own = 9;
    for (i = 0; i < N; i++) {
        b[i] = own + (rand() % 10);
    }
    for (i = 0; i < N; i++) {
        a[i] = own;
    }
    report("process and thread state");
    for (size_t k = (size_t)argc - 2; k < N - 1; k++) {
        a[k + 1] = 0;
    }
    report("unsigned start");
    for (i = 1; i < ROWS; i++) {
        memcpy(b + (i * COLUMNS), b + ((i - 1) * COLUMNS), COLUMNS * sizeof *b);
    }
    report("row from row");
}

static void constants_or_an_earlier_row(void) {
    static const long top[COLUMNS] = {1, 2, 3};
    for (int i = 0; i < ROWS; i++) {
        const long *above = i == 0 ? top : a + ((i - 1) * COLUMNS);
        for (int j = 0; j < COLUMNS; j++) {
            a[(i * COLUMNS) + j] += above[j];
        }
    }
    report("constants or an earlier row");
}

int main(int argc, char **argv) {
    (void)argv;
    a = calloc(N, sizeof *a);
    b = calloc(N, sizeof *b);
    report("zeros");
    overlapping_arguments();
    row_tables();
    flags_and_errno();
    other_links(argc);
    constants_or_an_earlier_row();
    return 0;
}
