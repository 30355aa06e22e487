// A model with every kind of state that a checkpoint must bring back: model forks|region STEPS NETCDF_MODE.
// With STOP_AT set it sends itself SIGTERM at that step.
#include <fcntl.h>
#include <netcdf.h>
#include <omp.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SIDE = 200, NAP_MICROSECONDS = 4000 };

static double initialised[4] = {1, 2, 3, 4};
static long *own_history;
static long own_sum = 5;
#pragma omp threadprivate(own_history, own_sum)

static double (*field)[SIDE], (*next)[SIDE], total;
static FILE *diary, *ledger, *forcing, *scratch;
static int raw, history, variable;
static char words[2000];
static jmp_buf way_out;

static void check(int holds) {
    if (!holds) {
        perror("check");
        exit(3);
    }
}

static void say_goodbye(void) { fprintf(diary, "goodbye %s\n", getenv("MODEL_MOOD")); }

static void open_files(int mode) {
    check((forcing = fopen("forcing.txt", "w")) != NULL);
    for (int i = 0; i < 5000; i++) {
        fprintf(forcing, "%d\n", i * i % 97);
    }
    check(fclose(forcing) == 0 && (forcing = fopen("forcing.txt", "r")) != NULL);
    check((diary = fopen("diary.txt", "w")) != NULL && (ledger = fopen("ledger.bin", "w+")) != NULL);
    check((scratch = tmpfile()) != NULL && (raw = open("raw.bin", O_RDWR | O_CREAT | O_EXCL, 0644)) >= 0);
    int dimensions[3];
    check(nc_create("history.nc", mode | NC_NOCLOBBER, &history) == 0 &&
          nc_def_dim(history, "time", NC_UNLIMITED, &dimensions[0]) == 0 &&
          nc_def_dim(history, "y", SIDE, &dimensions[1]) == 0 && nc_def_dim(history, "x", SIDE, &dimensions[2]) == 0 &&
          nc_def_var(history, "h", NC_DOUBLE, 3, dimensions, &variable) == 0 &&
          nc_def_var(history, "sum", NC_DOUBLE, 2, dimensions + 1, NULL) == 0 && nc_enddef(history) == 0);
}

// Each of these would come out wrong if a step were repeated on what it had already written.
static void update_files(int step) {
    long count = 0;
    check(fseek(ledger, 0, SEEK_SET) == 0);
    count = fread(&count, sizeof count, 1, ledger) == 1 ? count + step : 0;
    check(fseek(ledger, 0, SEEK_SET) == 0 && fwrite(&count, sizeof count, 1, ledger) == 1 && fflush(ledger) == 0);
    count = pread(raw, &count, sizeof count, step % 3 * 8L) > 0 ? count * 3 % 1009 : 1;
    check(pwrite(raw, &count, sizeof count, step % 3 * 8L) > 0);

    FILE *file = fopen("appended.txt", "a");
    check(file != NULL && fprintf(file, "step %d\n", step) > 0 && fclose(file) == 0);
    file = fopen("latest.txt", "r");
    check(file == NULL || (fgets(words + 1900, 50, file) != NULL && fclose(file) == 0));
    file = fopen("latest.new", "wx");
    check(file != NULL && fprintf(file, "%ld\n", strtol(words + 1900, NULL, 10) + step) > 0 && fclose(file) == 0);
    check(rename("latest.new", "latest.txt") == 0 && (step != 9 || mkdir("later", 0777) == 0));
}

static void write_history(int step) {
    static double sum[SIDE][SIDE];
    check(nc_put_vara_double(history, variable, (size_t[]){step / 5, 0, 0}, (size_t[]){1, SIDE, SIDE}, *field) == 0);
    check(step == 0 || nc_get_var_double(history, variable + 1, *sum) == 0);
    for (int i = 0; i < SIDE; i++) {
        sum[i][i] += field[i][i];
    }
    check(nc_put_var_double(history, variable + 1, *sum) == 0);
}

static void serial_part(int step) {
    char line[16];
    check(fgets(line, sizeof line, forcing) != NULL);
    double (*swapped)[SIDE] = field;
    field = next;
    next = swapped;
    // NOLINTNEXTLINE(*-random-*, *-msc*): its state is what is tested
    field[1 + (rand() % (SIDE - 2))][1 + (step % (SIDE - 2))] += strtod(line, NULL) + drand48() + initialised[step % 4];
    initialised[step % 4] = 0;
    fprintf(diary, "%d %a %s %d\n", step, total, strtok(step == 0 ? words : NULL, " "), getchar());
    fputc(step, scratch);
    total = 0;
    update_files(step);
    if (step % 5 == 0) {
        write_history(step);
    }
    const char *stop_at = getenv("STOP_AT");
    if (stop_at != NULL && strtol(stop_at, NULL, 10) == step) {
        raise(SIGTERM);
    }
    usleep(NAP_MICROSECONDS);
}

static void parallel_part(int step) {
    long *grown = realloc(own_history, (size_t)(step + 1) * 3000 * sizeof *own_history);
    check(grown != NULL);
    own_history = grown;
    own_history[step] = (step > 0 ? own_history[step - 1] : 0) + omp_get_thread_num();
    long *fresh = calloc(20000, sizeof *fresh);
    own_sum += own_history[step] + fresh[step * 100L];
    memset(fresh, 1, 20000 * sizeof *fresh);
    free(fresh);
#pragma omp for reduction(+ : total)
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            next[y][x] = (field[y - 1][x] + field[y + 1][x] + field[y][x - 1] + field[y][x + 1]) / 4;
        }
        total += (double)(long)(next[y][y] * 1000);
    }
}

static void run(int steps, int in_one_region) {
    long sums = 0;
    if (in_one_region) {
#pragma omp parallel reduction(+ : sums)
        for (int step = 0, own = omp_get_thread_num(); step < steps; step++, own += step) {
            parallel_part(step);
            sums += own;
#pragma omp single
            serial_part(step);
        }
    }
    for (int step = 0; !in_one_region && step < steps; step++) {
#pragma omp parallel
        parallel_part(step);
        serial_part(step);
    }
#pragma omp parallel reduction(+ : sums)
    {
        sums += own_sum + omp_get_num_threads();
        free(own_history);
    }
    fprintf(diary, "sums %ld\n", sums);
    longjmp(way_out, 1);
}

int main(int count, char **arguments) {
    check(count == 4 && setenv("MODEL_MOOD", "fine", 1) == 0 && atexit(say_goodbye) == 0);
    for (int i = 0; i < 400; i++) {
        sprintf(words + (4 * (size_t)i), "%03d ", i);
    }
    field = calloc(SIDE, sizeof *field);
    next = calloc(SIDE, sizeof *next);
    open_files((int)strtol(arguments[3], NULL, 0));
    if (setjmp(way_out) == 0) {
        run((int)strtol(arguments[2], NULL, 0), strcmp(arguments[1], "region") == 0);
    }
    check(fseek(scratch, 0, SEEK_SET) == 0);
    for (int byte = fgetc(scratch); byte != EOF; byte = fgetc(scratch)) {
        fprintf(diary, "%d ", byte);
    }
    check(nc_close(history) == 0);
    free(field);
    free(next);
    puts("done");
    return 0;
}
