#include "io/reopening.h"

#include "io/descriptor_table.h"
#include "memory/malloc.h"
#include "os/original.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

// A file without a name is saved whole.
#define MOST_SCRATCH_BYTES (256 * MIB)
enum { END_OF_FILES = -1, STREAM_IS_UNBUFFERED = 2, STREAM_INDICATORS = _IO_EOF_SEEN | _IO_ERR_SEEN };

// Followed by its path, and by the contents of one that has none.
struct saved_file {
    int32_t number, flags, descriptor_flags, stream_flags;
    int64_t position;
    uint64_t opening;
    FILE *stream;
    int32_t buffering, is_scratch;
};

static bool is_standard(FILE *stream) { return stream == stdin || stream == stdout || stream == stderr; }

struct path_text reopening_obstacle(void) {
    for (int file = 0; file < descriptors_end; file++) {
        const struct descriptor *descriptor = &descriptors[file];
        struct stat status;
        if (descriptor->opening == 0 || descriptor->opening >= STANDARD_OPENING || fstat(file, &status) != 0) {
            continue;
        }
        struct path_text path = path_of_descriptor(file);
        if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || path.text[0] != '/') {
            return path_of("the program has %s open, which is not a file", path.text);
        }
        if (status.st_nlink == 0 && (size_t)status.st_size > MOST_SCRATCH_BYTES) {
            return path_of("the scratch file %s has more than %s", path.text, size_text(MOST_SCRATCH_BYTES).text);
        }
    }
    return path_of("%s", "");
}

static void save_file(struct buffer *state, int file) {
    FILE *stream = descriptors[file].stream;
    struct stat status;
    if (fstat(file, &status) != 0) {
        return; // a library has closed it in a way of its own
    }
    struct saved_file saved = {file,
                               fcntl(file, F_GETFL),
                               fcntl(file, F_GETFD),
                               0,
                               descriptors_position(file, stream),
                               descriptors[file].opening,
                               stream,
                               _IOFBF,
                               S_ISREG(status.st_mode) && status.st_nlink == 0};
    if (stream != NULL) {
        saved.stream_flags = stream->_flags & STREAM_INDICATORS;
        saved.buffering = (stream->_flags & STREAM_IS_UNBUFFERED) != 0 ? _IONBF : __flbf(stream) ? _IOLBF : _IOFBF;
    }
    buffer_append(state, &saved, sizeof saved);
    buffer_append_text(state, path_of_descriptor(file).text);
    struct buffer contents = {0};
    if (saved.is_scratch && !disk_load(path_of("/proc/self/fd/%d", file).text, &contents)) {
        fail("cannot read the scratch file %s: %s", path_of_descriptor(file).text, strerror(errno));
    }
    buffer_append_part(state, contents.bytes, contents.size);
    buffer_free(&contents);
}

// How far the program has read.
static int64_t input_position(void) {
    if (descriptors[STDIN_FILENO].opening != 0 || isatty(STDIN_FILENO)) {
        return 0;
    }
    off_t position = descriptors_position(STDIN_FILENO, stdin);
    if (ORIGINAL(lseek)(STDIN_FILENO, 0, SEEK_CUR) >= 0) {
        return position;
    }
    return feof(stdin) ? INT64_MAX : descriptors_input_bytes + (position > 0 ? position : 0);
}

void reopening_save(struct buffer *state, size_t unread) {
    ORIGINAL(fflush)(NULL);
    for (int file = descriptors_end - 1; file >= 0; file--) { // copies of standard ones before those are replaced
        if (descriptors[file].opening != 0) {
            save_file(state, file);
        }
    }
    BUFFER_PUSH(state, struct saved_file, .number = END_OF_FILES, .position = input_position() - (int64_t)unread,
                .stream_flags = stdin->_flags & STREAM_INDICATORS);
}

static int open_again(const struct saved_file *saved, const char *path, struct reader contents) {
    if (saved->opening >= STANDARD_OPENING) {
        return ORIGINAL(dup)((int)(saved->opening - STANDARD_OPENING));
    }
    for (int other = 0; other < descriptors_end; other++) {
        if (descriptors[other].opening == saved->opening) {
            return ORIGINAL(dup)(other);
        }
    }
    int file = saved->is_scratch ? disk_open_scratch(path_of_parent(path).text)
                                 : disk_open(path, saved->flags & ~(O_CREAT | O_EXCL | O_TRUNC));
    if (file >= 0 && saved->is_scratch &&
        !(disk_resize(file, 0) && disk_write(file, contents.next, contents.left, 0) &&
          fcntl(file, F_SETFL, saved->flags) == 0)) {
        return -1;
    }
    if (file >= 0 && saved->position >= 0) {
        ORIGINAL(lseek)(file, saved->position, SEEK_SET);
    }
    return file;
}

static void restore_stream(const struct saved_file *saved) {
    int access = saved->flags & O_ACCMODE;
    bool appends = (saved->flags & O_APPEND) != 0;
    const char *mode = access == O_RDONLY ? "r" : access == O_WRONLY ? (appends ? "a" : "w") : (appends ? "a+" : "r+");
    if (!is_standard(saved->stream)) {
        REQUIRE(range_holds(STREAM_ADDRESSES, (uintptr_t)saved->stream));
        descriptors_place_stream(saved->stream);
        REQUIRE(ORIGINAL(fdopen)(saved->number, mode) == saved->stream);
    }
    saved->stream->_offset = -1; // not known
    ORIGINAL(setvbuf)(saved->stream, NULL, saved->buffering, 0);
    saved->stream->_flags |= saved->stream_flags;
}

static void restore_file(const struct saved_file *saved, const char *path, struct reader contents) {
    if (saved->number > STDERR_FILENO && fcntl(saved->number, F_GETFD) >= 0) {
        fail("cannot resume: %s had the descriptor %d, which is taken. Raise `ulimit -n`.", path, saved->number);
    }
    int file = open_again(saved, path, contents);
    if (file < 0 || ORIGINAL(dup2)(file, saved->number) < 0) {
        fail("cannot resume: the program had %s open: %s. Put the file back, or remove the checkpoint to start afresh.",
             path, strerror(errno));
    }
    disk_close(file != saved->number ? file : -1);
    fcntl(saved->number, F_SETFD, saved->descriptor_flags);
    descriptors_enter(saved->number, saved->stream, saved->opening);
    if (saved->stream != NULL) {
        restore_stream(saved);
    }
}

static void skip_input(int64_t bytes) {
    if (bytes <= 0 || isatty(STDIN_FILENO) || ORIGINAL(lseek)(STDIN_FILENO, bytes, SEEK_SET) >= 0) {
        return;
    }
    char discarded[16 * KIB];
    for (ssize_t count = 1; count != 0 && descriptors_input_bytes < bytes;) {
        count = ORIGINAL(read)(STDIN_FILENO, discarded,
                               min_size(sizeof discarded, (size_t)(bytes - descriptors_input_bytes)));
        descriptors_input_bytes += count > 0 ? count : 0;
        count = count < 0 && errno != EINTR ? 0 : count;
    }
}

void reopening_restore(struct reader *state) {
    struct saved_file saved = READ(state, struct saved_file);
    for (; saved.number != END_OF_FILES; saved = READ(state, struct saved_file)) {
        const char *path = reader_take_text(state);
        restore_file(&saved, path, reader_take_part(state));
    }
    skip_input(saved.position);
    stdin->_flags |= saved.stream_flags;
}
