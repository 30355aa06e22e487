// zfp (Lindstrom), from the system's library, in its fixed-accuracy mode. It gets the points as doubles, and what it
// returns is rounded to the nearest rung.
#include "codec/bounded/grid.h"
#include "codec/bounded/libraries.h"

#include <math.h>
#include <pthread.h>

enum { ZFP_DOUBLE = 4, SIDE = 4, MOST_BYTES_FOR_A_VALUE = 9 };

static void *library;

#define ZFP(result, name, ...) ((result (*)(__VA_ARGS__))dlsym(library, #name))

static void load(void) { library = OPEN_CODEC("libzfp.so.1"); }

static size_t padded(size_t length) { return (length + SIDE - 1) / SIDE * SIDE; }

// zfp does not check its stream's end, so a stream gets room for the most that it could read or write.
static size_t stream_room(const struct grid *grid) {
    size_t blocks = padded(grid->width) * (grid->height > 1 ? padded(grid->height) : 1) *
                    (grid->planes > 1 ? padded(grid->planes) : 1);
    return (blocks * MOST_BYTES_FOR_A_VALUE) + 64;
}

// Returns the length of the stream.
static size_t run(struct work *work, const struct grid *grid, int step, double *numbers, void *bytes, bool encoding) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (library == NULL) {
        work_fail(work, OUTGROW_CODEC_NO_LIBRARY);
    }
    // The functions for fewer dimensions ignore the further arguments.
    const char *maker = grid->planes > 1 ? "zfp_field_3d" : grid->height > 1 ? "zfp_field_2d" : "zfp_field_1d";
    void *field = ((void *(*)(void *, int, size_t, size_t, size_t))dlsym(library, maker))(
        numbers, ZFP_DOUBLE, grid->width, grid->height, grid->planes);
    void *bits = ZFP(void *, stream_open, void *, size_t)(bytes, stream_room(grid));
    void *stream = ZFP(void *, zfp_stream_open, void *)(bits);
    size_t size = 0;
    if (field != NULL && bits != NULL && stream != NULL) {
        ZFP(double, zfp_stream_set_accuracy, void *, double)(stream, step);
        size = encoding ? ZFP(size_t, zfp_compress, void *, void *)(stream, field)
                        : ZFP(size_t, zfp_decompress, void *, void *)(stream, field);
    }
    ZFP(void, zfp_stream_close, void *)(stream);
    ZFP(void, stream_close, void *)(bits);
    ZFP(void, zfp_field_free, void *)(field);
    if (size == 0) {
        work_fail(work, OUTGROW_CODEC_NO_MEMORY);
    }
    return size;
}

static size_t decode(struct work *work, struct grid *grid, int step, void *bytes) {
    double *numbers = work_take(work, grid_count(grid) * sizeof *numbers);
    size_t size = run(work, grid, step, numbers, bytes, false);
    for (size_t i = 0; i < grid_count(grid); i++) {
        grid->points[i] = fabs(numbers[i]) <= GRID_REACH ? (int32_t)rint(numbers[i]) : 0;
    }
    return size;
}

void zfp_put(struct work *work, struct sink *sink, struct grid *grid, int step) {
    size_t mark = work->used;
    double *numbers = work_take(work, grid_count(grid) * sizeof *numbers);
    grid_fill_masked(grid);
    for (size_t i = 0; i < grid_count(grid); i++) {
        numbers[i] = grid->points[i];
    }
    uint8_t *stream = work_take_zeroed(work, stream_room(grid));
    size_t size = run(work, grid, step, numbers, stream, true);
    // Thin grids are mostly padding. An empty stream stands for zeros, and leaves it all to the patches.
    size = size + (2 * (size_t)MOST_NUMBER_BYTES) <= grid_most_bytes(grid_count(grid)) ? size : 0;
    memset(stream + size, 0, stream_room(grid) - size);
    decode(work, grid, step, stream);
    put_number(sink, (uint64_t)step);
    put_section(sink, &(struct sink){stream, stream + size});
    work->used = mark;
}

void zfp_take(struct source *source, struct grid *grid) {
    int step = (int)take_number(source, UINT8_MAX);
    struct source stream = take_section(source);
    work_expect(source->work, source_left(&stream) <= stream_room(grid));
    void *bytes = memcpy(work_take_zeroed(source->work, stream_room(grid)), stream.next, source_left(&stream));
    decode(source->work, grid, step, bytes);
}
