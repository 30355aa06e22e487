// Measures this machine, for a wished throughput.
#include "codec/bounded/outgrow_codec.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { SIDE = 512, PIECE_BYTES = 1 << 20, PIECES = 32 };

static double seconds_by(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

static uint32_t next_random(uint32_t *state) { return (*state = (*state * 1664525) + 1013904223) >> 8; }

// A slope with a few tolerances of noise stands for a field. The second run finds the caches warm.
static double speed_of(const struct outgrow_codec_settings *settings) {
    struct outgrow_codec_array array = {OUTGROW_FLOAT, 2, {SIDE, SIDE}};
    float *values = malloc(outgrow_codec_array_bytes(&array));
    void *bytes = malloc(outgrow_codec_most_bytes(&array));
    uint32_t state = 1;
    for (int i = 0; values != NULL && i < SIDE * SIDE; i++) {
        values[i] = (float)(i % SIDE) + ((float)(next_random(&state) % 600) / 100);
    }
    double seconds = 0;
    for (int run = 0; run < 2 && values != NULL && bytes != NULL; run++) {
        double start = seconds_by(CLOCK_THREAD_CPUTIME_ID);
        int status = outgrow_codec_compress(&array, settings, values, bytes, &(size_t){0});
        seconds = status == OUTGROW_CODEC_OK ? seconds_by(CLOCK_THREAD_CPUTIME_ID) - start : 0;
    }
    free(values);
    free(bytes);
    return seconds > 0 ? (double)outgrow_codec_array_bytes(&array) / seconds : 0;
}

void outgrow_codec_choose_speed(double bytes_per_second, struct outgrow_codec_settings *settings) {
    static const struct outgrow_codec_settings efforts[] = {{.abs = 1, .method = OUTGROW_BEST},
                                                            {.abs = 1, .method = OUTGROW_LORENZO},
                                                            {.abs = 1, .method = OUTGROW_FAST, .coder = OUTGROW_ZSTD},
                                                            {.abs = 1, .method = OUTGROW_FAST}};
    enum { EFFORTS = sizeof efforts / sizeof *efforts };
    static _Atomic double speeds[EFFORTS];
    size_t effort = 0;
    for (; effort < EFFORTS - 1; effort++) {
        speeds[effort] = speeds[effort] > 0 ? speeds[effort] : speed_of(&efforts[effort]);
        if (speeds[effort] >= bytes_per_second) {
            break;
        }
    }
    settings->method = efforts[effort].method;
    settings->coder = efforts[effort].coder;
}

double outgrow_codec_storage_speed(const char *directory) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.outgrow-probe-XXXXXX", directory);
    int file = mkstemp(path);
    if (file < 0) {
        return 0;
    }
    unlink(path);
    uint32_t *noise = malloc(PIECE_BYTES); // which a file system cannot compress
    uint32_t state = 1;
    for (size_t i = 0; noise != NULL && i < PIECE_BYTES / sizeof *noise; i++) {
        noise[i] = next_random(&state) ^ state << 24;
    }
    double start = seconds_by(CLOCK_MONOTONIC);
    bool written = noise != NULL;
    for (int piece = 0; written && piece < PIECES; piece++) {
        written = write(file, noise, PIECE_BYTES) == PIECE_BYTES;
    }
    written = written && fdatasync(file) == 0;
    double seconds = seconds_by(CLOCK_MONOTONIC) - start;
    close(file);
    free(noise);
    return written ? (double)PIECES * PIECE_BYTES / seconds : 0;
}
