#include "io/undo.h"

#include "base/private_heap.h"
#include "check.h"
#include "io/crew.h"
#include "os/disk.h"

#include <sanitizer/allocator_interface.h>

void *private_zeroed(size_t size) { return calloc(1, size); }
uint64_t crew_meetings(void) { return 0; }

// Returns how much memory is in use after the next checkpoint.
static size_t after_temporary_files(int round) {
    undo_begin(".");
    for (int i = 0; i < 20; i++) {
        struct path_text path = path_of("gone-%d-%02d", round, i);
        undo_note_made(path.text);
        undo_note_opened(path.text);
    }
    struct buffer changed = undo_end();
    CHECK(changed.size > 0);
    buffer_free(&changed);
    return __sanitizer_get_current_allocated_bytes();
}

int main(void) {
    size_t first = after_temporary_files(1);
    CHECK(after_temporary_files(2) == first);
    return 0;
}
