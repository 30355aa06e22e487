#include "io/undo.h"

#include "base/private_heap.h"
#include "check.h"
#include "io/crew.h"
#include "os/disk.h"

#include <sanitizer/allocator_interface.h>
#include <sys/stat.h>

void *private_zeroed(size_t size) { return calloc(1, size); }
uint64_t crew_meetings(void) { return 0; }

static const char CONTENTS[4096];

static void end_journal(void) {
    struct buffer changed = undo_end();
    CHECK(changed.size > 0);
    buffer_free(&changed);
}

// Returns how much memory is in use after the next checkpoint.
static size_t after_new_files(int round) {
    undo_begin(".");
    for (int i = 0; i < 20; i++) {
        struct path_text temporary = path_of("gone-%d-%02d", round, i);
        undo_note_made(temporary.text);
        undo_note_opened(temporary.text);

        struct path_text output = path_of("output-%d-%02d", round, i);
        undo_before_making(output.text);
        CHECK(disk_save(output.text, "", 0));
        undo_note_opened(output.text);

        struct path_text input = path_of("input-%d-%02d", round, i);
        CHECK(disk_save(input.text, "", 0));
        undo_before_making(input.text);
        undo_note_opened(input.text);
    }
    end_journal();
    return __sanitizer_get_current_allocated_bytes();
}

static bool loss_keeps_contents(const char *path) {
    CHECK(disk_save(path, CONTENTS, sizeof CONTENTS));
    undo_begin(".");
    undo_before_loss(path);
    end_journal();
    struct stat journal;
    CHECK(stat("rank-0", &journal) == 0);
    return (size_t)journal.st_size > sizeof CONTENTS;
}

int main(void) {
    size_t first = after_new_files(1);
    CHECK(after_new_files(2) == first);

    CHECK(loss_keeps_contents("input-1-00"));
    CHECK(loss_keeps_contents("output-1-00"));
    CHECK(!loss_keeps_contents("never opened"));
    return 0;
}
