// Takes automatic checkpoints where it likes, each after changing one of its 16 MiB: saver SAVES STATUS [OBSTACLE].
// With WAIT set, it then says so and goes on forking until a signal ends it.
#include <dirent.h>
#include <netcdf.h>
#include <netcdf_mem.h>
#include <outgrow.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORDS_IN_A_MIB = 1 << 17, WORDS = 16 * WORDS_IN_A_MIB };

static uint64_t noise(uint64_t number) {
    number *= 0x9e3779b97f4a7c15;
    return (number ^ number >> 29) * 0xbf58476d1ce4e5b9;
}

static void wait_for_signal(void) {
    FILE *file = fopen("pid.new", "w");
    fprintf(file, "%d", getpid());
    fclose(file);
    rename("pid.new", "pid");
    while (getenv("WAIT") != NULL) {
#pragma omp parallel
        usleep(1000);
    }
}

int main(int count, char **arguments) {
    signal(SIGXFSZ, SIG_IGN);
    const char *obstacle = count > 3 ? arguments[3] : "";
    int file = 0;
    DIR *listing = strcmp(obstacle, "opendir") == 0 ? opendir(".") : NULL;
    if ((strcmp(obstacle, "define") == 0 && nc_create("open.nc", 0, &file) != NC_NOERR) ||
        (strcmp(obstacle, "memory") == 0 && nc_create_mem("open.nc", 0, 0, &file) != NC_NOERR)) {
        return 9;
    }
    uint64_t *words = malloc(WORDS * sizeof *words);
#pragma omp parallel for
    for (size_t i = 0; i < WORDS; i++) {
        words[i] = i < WORDS / 2 ? i % 4 : noise(i);
    }
    for (size_t save = 1; save <= strtoul(arguments[1], NULL, 0); save++) {
        size_t changed = getenv("GROW") != NULL && save == 2 ? WORDS : WORDS_IN_A_MIB;
        for (size_t i = WORDS - changed; i < WORDS; i++) {
            words[i] = noise(words[i] + i);
        }
        outgrow_checkpoint();
        printf("after %zu\n", save);
        if (listing != NULL) {
            closedir(listing);
            listing = NULL;
        }
    }
    if (getenv("WAIT") != NULL) {
        wait_for_signal();
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < WORDS; i++) {
        sum = noise(sum + words[i]);
    }
    printf("sum %lx\n", sum);
    free(words);
    return getenv("SUCCEED") != NULL ? 0 : (int)strtol(arguments[2], NULL, 0);
}
