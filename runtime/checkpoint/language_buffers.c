#include "checkpoint/language_buffers.h"

#include "base/buffer.h"
#include "base/private_heap.h"
#include "base/settings.h"
#include "io/delegate.h"
#include "memory/arena.h"
#include "os/original.h"

#include <pthread.h>
#include <stdio.h>

// The start of std::filebuf and std::wfilebuf, as libstdc++'s ABI fixes it.
struct filebuf {
    const void *methods;
    char *input_start, *input_next, *input_end;
    char *output[3];
    void *locale;
    pthread_mutex_t unused;
    FILE *stream;
};

// Its object may since have been moved from, or destroyed.
struct opened {
    struct filebuf *object;
    const void *methods;
    FILE *stream;
    const char *sync; // the method's symbol
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer opened_files;

static void *symbol(const char *name) { return dlsym(RTLD_DEFAULT, name); }

bool buffers_sync_with_stdio(bool wanted) {
    bool (*sync)(bool) = (bool (*)(bool))symbol("_ZNSt8ios_base15sync_with_stdioEb");
    return sync == NULL || sync(wanted);
}

size_t buffers_settle_standard_streams(void) {
    if (buffers_sync_with_stdio(true)) {
        return 0;
    }
    void (*flush)(void *) = (void (*)(void *))symbol("_ZNSo5flushEv");
    flush(symbol("_ZSt4cout"));
    flush(symbol("_ZSt4clog"));
    void (*flush_wide)(void *) = (void (*)(void *))symbol("_ZNSt13basic_ostreamIwSt11char_traitsIwEE5flushEv");
    flush_wide(symbol("_ZSt5wcout"));
    flush_wide(symbol("_ZSt5wclog"));
    // Its base class basic_ios follows a pointer to methods and a count.
    const struct filebuf *input = ((struct filebuf * (*)(void *)) symbol(
        "_ZNKSt9basic_iosIcSt11char_traitsIcEE5rdbufEv"))((char *)symbol("_ZSt3cin") + (2 * sizeof(void *)));
    bool is_librarys = input != NULL && arena_extent(page_number((uintptr_t)input)).end == 0;
    return is_librarys ? (size_t)(input->input_end - input->input_next) : 0;
}

static void note_opened(void *frame) {
    const struct opened *opened = frame;
    pthread_mutex_lock(&lock);
    size_t kept = 0;
    BUFFER_FOR_EACH(struct opened, other, &opened_files) {
        BUFFER_ITEMS(&opened_files, struct opened)[kept] = *other;
        kept += other->stream != opened->stream;
    }
    opened_files.size = kept * sizeof *opened;
    buffer_append(&opened_files, opened, sizeof *opened);
    pthread_mutex_unlock(&lock);
}

// A method's symbol, for characters of type "c" or "w".
#define FILEBUF(type, method) "_ZNSt13basic_filebufI" type "St11char_traitsI" type "EE" method
#define OPEN "4openEPKcSt13_Ios_Openmode"
#define SYNC "4syncEv"

typedef struct filebuf *opener(struct filebuf *object, const char *path, int mode);

static struct filebuf *noted(struct filebuf *object, const char *sync) {
    if (object != NULL && checkpoints_are_on() && allocates_shared) {
        outgrow_call_on_first_rank(note_opened, &(struct opened){object, object->methods, object->stream, sync},
                                   sizeof(struct opened));
    }
    return object;
}

INTERPOSE opener open_filebuf __asm__(FILEBUF("c", OPEN));
INTERPOSE opener open_wide_filebuf __asm__(FILEBUF("w", OPEN));

struct filebuf *open_filebuf(struct filebuf *object, const char *path, int mode) {
    static void *_Atomic original;
    opener *open_as_usual = original_symbol(&original, FILEBUF("c", OPEN));
    return noted(open_as_usual(object, path, mode), FILEBUF("c", SYNC));
}

struct filebuf *open_wide_filebuf(struct filebuf *object, const char *path, int mode) {
    static void *_Atomic original;
    opener *open_as_usual = original_symbol(&original, FILEBUF("w", OPEN));
    return noted(open_as_usual(object, path, mode), FILEBUF("w", SYNC));
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): flang's, for which -1 stands for all units
__attribute__((weak, visibility("default"))) void _FortranAFlush(int unit);

void buffers_flush_all(void) {
    bool allocated_shared = allocates_shared;
    allocates_shared = true;
    buffers_settle_standard_streams();
    BUFFER_FOR_EACH(struct opened, opened, &opened_files) {
        if (opened->object->methods == opened->methods && opened->object->stream == opened->stream) {
            ((int (*)(struct filebuf *))symbol(opened->sync))(opened->object);
        }
    }
    if (_FortranAFlush != NULL) {
        _FortranAFlush(-1);
    }
    fflush(NULL);
    allocates_shared = allocated_shared;
}
