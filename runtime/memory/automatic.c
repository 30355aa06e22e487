// Large arrays on the main thread's stack go to the heap instead, where they can be divided among the ranks.
#include "base/report.h"
#include "base/units.h"
#include "memory/coherence.h"

#include <stdlib.h>

#define LARGE_BYTES MIB
enum { ALIGNMENT = 64 };

// Returns null for an array that should stay on the stack. `earlier` is the result of the last call from this place in
// this frame, whose scope has ended. A function that returns calls it once more, for no bytes.
EXPORT void *outgrow_automatic_array(size_t bytes, void *earlier) {
    if (earlier != NULL) {
        free(earlier);
    }
    if (bytes < LARGE_BYTES || thread_role != ROLE_SERIAL) {
        return NULL;
    }
    void *array = aligned_alloc(ALIGNMENT, bytes);
    if (array == NULL) {
        fail("no room for an automatic array of %s", size_text(bytes).text);
    }
    return array;
}
