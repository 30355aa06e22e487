#include "codec/bounded/work.h"

#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

// Rounds to nearest, keeps denormals, and traps nothing.
enum { USUAL_SSE_CONTROL = 0x1f80 };

int work_run(void (*task)(struct work *, void *), void *subject) {
    struct work *work = calloc(1, sizeof *work);
    if (work == NULL) {
        return OUTGROW_CODEC_NO_MEMORY;
    }
    unsigned control = _mm_getcsr();
    _mm_setcsr(USUAL_SSE_CONTROL);
    int status = setjmp(work->escape);
    if (status == OUTGROW_CODEC_OK) {
        task(work, subject);
    }
    _mm_setcsr(control);
    for (size_t i = 0; i < WORK_SLOTS; i++) {
        free(work->slots[i].bytes);
    }
    free(work);
    return status;
}

void work_fail(struct work *work, enum outgrow_codec_status status) { longjmp(work->escape, (int)status); }

void *work_take(struct work *work, size_t size) {
    if (work->used == WORK_SLOTS) {
        work_fail(work, OUTGROW_CODEC_NO_MEMORY);
    }
    size_t slot = work->used++;
    if (work->slots[slot].size <= size) {
        free(work->slots[slot].bytes);
        work->slots[slot].bytes = malloc(size + 1);
        work->slots[slot].size = size + 1;
    }
    if (work->slots[slot].bytes == NULL) {
        work_fail(work, OUTGROW_CODEC_NO_MEMORY);
    }
    return work->slots[slot].bytes;
}

void *work_take_zeroed(struct work *work, size_t size) { return memset(work_take(work, size), 0, size); }
