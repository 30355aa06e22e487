// Input and output on distributed buffers, from serial code and from any thread.
#include <fcntl.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { COUNT = 900001 };
#define BYTES (COUNT * sizeof(double))

static struct stat status;
static char stream_buffer[BUFSIZ * 4];

static double *scaled(double *values, double factor) {
#pragma omp parallel for
    for (int i = 0; i < COUNT; i++) {
        values[i] = (values[i] * factor) + (i % 11);
    }
    return values;
}

static double sum(const double *values) {
    double total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < COUNT; i++) {
        total += values[i];
    }
    return total;
}

static void bulk(double *values) {
    FILE *file = fopen("stream.bin", "w+");
    setvbuf(file, stream_buffer, _IOFBF, sizeof stream_buffer);
    printf("%zu", fwrite(scaled(values, 0), sizeof *values, COUNT, file));
    printf(" %d", fseek(file, 8, SEEK_SET));
    printf(" %zu", fread(scaled(values, 3), sizeof *values, COUNT, file));
    printf(" %.1f\n", sum(values));
    fclose(file);

    int descriptor = open("plain.bin", O_CREAT | O_RDWR | O_TRUNC, 0644);
    printf("%zd", write(descriptor, scaled(values, 2), BYTES));
    printf(" %zd", pwrite(descriptor, values + 1000, BYTES / 2, 16));
    struct iovec parts[] = {{values + (COUNT / 2), 80000}, {values, 8}};
    printf(" %zd", writev(descriptor, parts, 2));
    double *untouched = malloc(BYTES);
    printf(" %zd", pread(descriptor, untouched, BYTES, 0));
    lseek(descriptor, 80, SEEK_SET);
    printf(" %zd", read(descriptor, scaled(values, 5), BYTES));
    printf(" %d", fstat(descriptor, &status));
    printf(" %ld %.1f %.1f\n", (long)status.st_size, sum(untouched), sum(values));
    close(descriptor);
    free(untouched);
}

static void from_each_thread(const double *values) {
    FILE *log = fopen("log.txt", "w+");
    char *copy = strdup("copied");
    time_t noon = 43200;
    const struct tm *calendar = gmtime(&noon);
    int (*draw)(void) = rand;
    srand(5);
#pragma omp parallel
    for (int turn = omp_get_num_threads() - 1; turn >= 0; turn--) {
        if (turn == omp_get_thread_num()) {
            char name[32];
            snprintf(name, sizeof name, "part%d.bin", turn);
            FILE *part = fopen(name, "w");
            fwrite(values + turn, sizeof *values, COUNT / 3, part);
            fclose(part);
            fprintf(log, "thread %d drew %d\n", turn, draw());
            printf("%s %d %d %s\n", copy, turn, calendar->tm_hour, getenv("OMP_DYNAMIC"));
            if (fopen("no/such/file", "r") == NULL) {
                printf("%m\n");
            }
        }
#pragma omp barrier
    }
    fseek(log, 0, SEEK_SET);
    char *line = NULL;
    size_t capacity = 0;
    size_t length = getline(&line, &capacity, log) > 0 ? 0 : 1;
#pragma omp parallel reduction(+ : length)
    length += strlen(line);
    printf("%zu\n", length);
    free(line);
    free(copy);
    fclose(log);
}

int main(void) {
    double *values = calloc(COUNT, sizeof *values);
    bulk(values);
    from_each_thread(values);
    free(values);
    return 0;
}
