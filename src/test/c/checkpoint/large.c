// An array of so many MiB in a file, changed in a committed transaction and an aborted one. Each run adds a round.
#include <outgrow.h>
#include <stdio.h>
#include <stdlib.h>

static void add(long *values, size_t count, long factor) {
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        values[i] += factor * (long)(i * 2654435761 % 1000003);
    }
}

int main(int arguments_given, char **arguments) {
    size_t count = arguments_given == 2 ? strtoul(arguments[1], NULL, 0) * (1 << 20) / sizeof(long) : 1;
    long *values = outgrow_allocate_in_file("values", OUTGROW_TYPE_INT64, 1, &count);
    long rounds = 0;
    OUTGROW_PERSIST(rounds);
    outgrow_begin();
    add(values, count, 1);
    rounds++;
    int status = outgrow_commit();
    outgrow_begin();
    add(values, count, 100);
    status |= outgrow_abort();
    size_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (size_t i = 0; i < count; i++) {
        size_t mirrored = count - 1 - i;
        wrong += values[mirrored] != rounds * (long)(mirrored * 2654435761 % 1000003);
    }
    printf("round %ld, %zu wrong, status %d\n", rounds, wrong, status);
    return 0;
}
