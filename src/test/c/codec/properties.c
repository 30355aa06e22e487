// Compresses random arrays with random settings, and prints what breaks a promise: properties FIRST_SEED END_SEED
// [DIR]. With a directory, it saves each compressed array there.
#include <float.h>
#include <math.h>
#include <outgrow_codec.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(type, ...) ((type[]){__VA_ARGS__})[below(sizeof(type[]){__VA_ARGS__} / sizeof(type))]
enum texture { SMOOTH, NOISY, CONSTANT, ALL_FILL, WIDE_RANGE, RANDOM_BITS, TEXTURES };
enum { FILL = 99, REWRITES = 3 };

struct trial {
    struct outgrow_codec_array array;
    struct outgrow_codec_settings settings;
    size_t count, width;
    double scale;
    char *values;
};

static uint64_t state;
static long seed;
static int faults;

static uint64_t random_bits(void) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return (state ^ state >> 29) * 0xbf58476d1ce4e5b9UL;
}

static size_t below(size_t end) { return (random_bits() >> 24) % end; }

static double fraction(void) { return (double)(random_bits() >> 11) * 0x1p-53; }

static long double load(const struct trial *trial, const void *values, size_t i) {
    switch (trial->array.type) {
    case OUTGROW_FLOAT:
        return ((const float *)values)[i];
    case OUTGROW_DOUBLE:
        return ((const double *)values)[i];
    default:
        break;
    }
    uint64_t bits = 0;
    memcpy(&bits, (const char *)values + (i * trial->width), trial->width);
    size_t spare = 64 - (8 * trial->width);
    bool is_signed = (trial->array.type - OUTGROW_INT8) % 2 == 0;
    return is_signed ? (long double)((int64_t)(bits << spare) >> spare) : (long double)bits;
}

static void store(const struct trial *trial, void *values, size_t i, double value) {
    if (trial->array.type == OUTGROW_FLOAT) {
        ((float *)values)[i] = (float)value;
    } else if (trial->array.type == OUTGROW_DOUBLE) {
        ((double *)values)[i] = value;
    } else {
        memcpy((char *)values + (i * trial->width), &(int64_t){(int64_t)fmax(-9e18, fmin(value, 9e18))}, trial->width);
    }
}

static void choose_array(struct trial *trial) {
    trial->array.type = (int32_t)below(below(2) ? OUTGROW_DOUBLE + 1 : OUTGROW_UINT64 + 1);
    trial->array.rank = (int32_t)below(OUTGROW_CODEC_MAX_RANK + 1);
    double most = below(40) == 0 ? 2e6 : 2e4;
    trial->count = 1;
    for (int i = 0; i < trial->array.rank; i++) {
        trial->array.shape[i] = below(6) == 0 ? 1 : 1 + below((size_t)pow(most, 1.0 / trial->array.rank));
        trial->count *= trial->array.shape[i];
    }
    trial->width = outgrow_codec_array_bytes(&trial->array) / trial->count;
    trial->scale = trial->array.type == OUTGROW_FLOAT    ? PICK(double, 1, 300, 1e-6, 1e-41, 1e38)
                   : trial->array.type == OUTGROW_DOUBLE ? PICK(double, 1, 300, 1e-6, 1e-318, 5e307)
                                                         : ldexp(fraction(), (8 * (int)trial->width) - (int)below(8));
}

static void fill_array(struct trial *trial) {
    trial->values = malloc(trial->count * trial->width);
    enum texture texture = below(2) ? SMOOTH : below(TEXTURES);
    size_t holes = PICK(size_t, 0, 0, 2, 7);
    for (size_t i = 0; i < trial->count; i++) {
        double value = texture == CONSTANT ? 0.7 : sin((double)i / 37) + (fraction() * (texture == SMOOTH ? 0.01 : 1));
        value = ldexp(value * trial->scale, texture == WIDE_RANGE ? -(int)below(300) : 0);
        if (texture == ALL_FILL || (holes > 0 && i / 11 % holes == 1)) {
            value = FILL;
        } else if (holes == 7 && below(50) == 0) {
            value = PICK(double, NAN, INFINITY, -INFINITY, 0, -0.0, FLT_MAX, -FILL, FILL + 1e-5);
        }
        store(trial, trial->values, i, value);
        if (texture == RANDOM_BITS) {
            memcpy(trial->values + (i * trial->width), &(uint64_t){random_bits()}, trial->width);
        }
    }
}

static double sometimes(double scale) { return below(3) == 0 ? scale * pow(10, -fraction() * (below(6) ? 5 : 18)) : 0; }

static void choose_settings(struct trial *trial) {
    struct outgrow_codec_settings *settings = &trial->settings;
    settings->abs = sometimes(trial->scale);
    settings->rel = sometimes(0.5);
    settings->range = sometimes(0.5);
    settings->digits = below(5) == 0 ? 1 + (int32_t)below(15) : 0;
    settings->bits = below(5) == 0 ? 1 + (int32_t)below(52) : 0;
    settings->finest = settings->rel > 0 ? sometimes(trial->scale / 100) : 0;
    settings->method = (int32_t)below(OUTGROW_DELTA + 1);
    settings->coder = (int32_t)below(OUTGROW_ZSTD + 1);
    settings->special_count = (int32_t)below(3);
    settings->special[0] = FILL;
    settings->special[1] = PICK(double, 0, 100);
}

static bool is_exact(const struct trial *trial, long double value) {
    const struct outgrow_codec_settings *settings = &trial->settings;
    return !isfinite(value) || (settings->special_count > 0 && value == settings->special[0]) ||
           (settings->special_count > 1 && value == settings->special[1]);
}

static long double range_of(const struct trial *trial) {
    long double least = INFINITY;
    long double greatest = -INFINITY;
    for (size_t i = 0; i < trial->count; i++) {
        long double value = load(trial, trial->values, i);
        least = is_exact(trial, value) ? least : fminl(least, value);
        greatest = is_exact(trial, value) ? greatest : fmaxl(greatest, value);
    }
    return greatest - least;
}

static long double stricter(long double bound, double quantity, long double scale) {
    return quantity > 0 ? fminl(bound, quantity * scale) : bound;
}

static long double bound_at(const struct outgrow_codec_settings *settings, long double value, long double range) {
    long double bound = stricter(INFINITY, settings->rel, fabsl(value));
    bound = stricter(bound, settings->digits > 0 ? 0.5 * pow(10, -settings->digits) : 0, fabsl(value));
    bound = stricter(bound, settings->bits > 0 ? ldexp(0.5, -settings->bits) : 0, fabsl(value));
    bound = stricter(stricter(fmaxl(bound, settings->finest), settings->abs, 1), settings->range, range);
    return bound == INFINITY ? 0 : bound;
}

static void check_values(const struct trial *trial, const char *got, const char *stage) {
    long double range = range_of(trial);
    for (size_t i = 0; i < trial->count; i++) {
        long double wanted = load(trial, trial->values, i);
        long double found = load(trial, got, i);
        bool same = memcmp(trial->values + (i * trial->width), got + (i * trial->width), trial->width) == 0;
        if (!same && (is_exact(trial, wanted) || is_exact(trial, found) ||
                      !(fabsl(found - wanted) <= bound_at(&trial->settings, wanted, range)))) {
            printf("seed %ld, %s: type %d, method %d, value %zu: %.20Lg became %.20Lg, bound %Lg\n", seed, stage,
                   trial->array.type, trial->settings.method, i, wanted, found,
                   bound_at(&trial->settings, wanted, range));
            faults++;
            return;
        }
    }
}

static void expect(bool holds, const char *promise) {
    if (!holds) {
        printf("seed %ld: %s\n", seed, promise);
        faults++;
    }
}

static void save(const char *directory, const void *bytes, size_t size) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%ld.ogz", directory, seed);
    FILE *file = fopen(path, "wb");
    expect(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot save");
}

static void pass_through(const struct trial *trial, char *values, const char *directory) {
    size_t size = 0;
    size_t capacity = trial->count * trial->width;
    char *bytes = malloc(outgrow_codec_most_bytes(&trial->array));
    int status = outgrow_codec_compress(&trial->array, &trial->settings, values, bytes, &size);
    expect(status == OUTGROW_CODEC_OK, outgrow_codec_explain(status));
    if (status == OUTGROW_CODEC_OK) {
        if (directory != NULL) {
            save(directory, bytes, size);
        }
        size_t place = below(size);
        expect(outgrow_codec_decompress(bytes, place, values, capacity) == OUTGROW_CODEC_DAMAGED, "truncation passes");
        bytes[place] ^= 4;
        expect(outgrow_codec_decompress(bytes, size, values, capacity) == OUTGROW_CODEC_DAMAGED, "damage passes");
        bytes[place] ^= 4;
        expect(outgrow_codec_decompress(bytes, size, values, capacity) == OUTGROW_CODEC_OK, "it does not decode");
    }
    free(bytes);
}

static void run_trial(const char *directory) {
    struct trial trial = {0};
    choose_array(&trial);
    fill_array(&trial);
    choose_settings(&trial);
    size_t size = trial.count * trial.width;
    char *stored = memcpy(malloc(size), trial.values, size);
    pass_through(&trial, stored, directory);
    check_values(&trial, stored, "once");
    // As HDF5 changes a chunk: it decodes it, puts some values in, and encodes it again.
    for (int round = 0; round < REWRITES; round++) {
        for (size_t i = below(trial.count), left = below(trial.count); i < trial.count && left > 0; i++, left--) {
            memcpy(stored + (i * trial.width), trial.values + (i * trial.width), trial.width);
        }
        pass_through(&trial, stored, NULL);
        check_values(&trial, stored, "rewritten");
    }
    trial.settings.range = 0;
    expect(outgrow_codec_round(&trial.array, &trial.settings, memcpy(stored, trial.values, size)) == 0, "no rounding");
    check_values(&trial, stored, "rounded");
    free(stored);
    free(trial.values);
}

int main(int count, char **arguments) {
    for (seed = strtol(arguments[1], NULL, 0); seed < strtol(arguments[2], NULL, 0); seed++) {
        state = (uint64_t)seed * 7919;
        run_trial(count > 3 ? arguments[3] : NULL);
    }
    printf("%d faults\n", faults);
    return faults > 0;
}
