#include "io/descriptors.h"

#include "base/private_heap.h"
#include "io/descriptor_table.h"
#include "io/undo.h"
#include "io/write_guard.h"
#include "memory/malloc.h"
#include "net/engine.h"
#include "os/disk.h"
#include "os/mapping.h"
#include "os/original.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOWEST_NUMBER = 256, MOST_DESCRIPTORS = 1 << 20 };

PER_THREAD bool library_has_files;

struct descriptor *descriptors;
atomic_int descriptors_end;
_Atomic int64_t descriptors_input_bytes;

static struct buffer expected;
static atomic_bool *slot_is_taken;
static RESUMED _Atomic uint64_t openings;
static PER_THREAD void *prepared_slot;
static PER_THREAD uint64_t expected_opening;

void descriptors_watch(void) {
    slot_is_taken = mapping_anywhere(MOST_DESCRIPTORS * sizeof *slot_is_taken);
    descriptors = mapping_anywhere(MOST_DESCRIPTORS * sizeof *descriptors);
    if (job.rank == 0) {
        mapping_claim(STREAM_ADDRESSES, true);
    }
    if (ORIGINAL(lseek)(STDIN_FILENO, 0, SEEK_CUR) < 0) {
        stdin->_offset = 0; // from here on the C library counts what it reads from a pipe
    }
}

static ino_t *find_expected(ino_t inode) {
    ino_t *found = NULL;
    BUFFER_FOR_EACH(ino_t, each, &expected) { found = *each == inode ? each : found; }
    return found;
}

static bool is_opened_by_mpi_for_program(int file) {
    struct stat status;
    return descriptors != NULL && library_has_files && engine_locked_here() && fstat(file, &status) == 0 &&
           find_expected(status.st_ino) != NULL;
}

bool descriptors_concern_program(void) {
    return descriptors != NULL && (allocates_shared || (library_has_files && !engine_locked_here()));
}

void descriptors_expect(ino_t inode) { BUFFER_PUSH(&expected, ino_t, inode); }

void descriptors_stop_expecting(ino_t inode) {
    ino_t *entry = find_expected(inode);
    REQUIRE(entry != NULL);
    expected.size -= sizeof *entry;
    *entry = *(ino_t *)(expected.bytes + expected.size);
}

static bool is_programs_own(void) { return descriptors != NULL && allocates_shared && job.rank == 0; }
static bool is_listed(int file) { return descriptors != NULL && file >= 0 && file < MOST_DESCRIPTORS; }

void descriptors_enter(int file, FILE *stream, uint64_t opening) {
    if (!is_listed(file)) {
        fail("the program uses the descriptor %d, and checkpoints allow only those below %d. Use a lower one.", file,
             MOST_DESCRIPTORS);
    }
    bool is_watched = opening < STANDARD_OPENING && (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
    descriptors[file] = (struct descriptor){stream, opening, is_watched};
    for (int end = descriptors_end; end <= file && !atomic_compare_exchange_weak(&descriptors_end, &end, file + 1);) {
    }
}

static int renumbered(int file) {
    int moved = file <= STDERR_FILENO || file >= LOWEST_NUMBER
                    ? -1
                    : fcntl(file, (fcntl(file, F_GETFD) & FD_CLOEXEC) != 0 ? F_DUPFD_CLOEXEC : F_DUPFD, LOWEST_NUMBER);
    if (moved < 0) {
        return file;
    }
    disk_close(file);
    return moved;
}

static uint64_t opening_of_copy(int original) {
    uint64_t opening = descriptors[original].opening;
    return opening != 0 ? opening : original <= STDERR_FILENO ? STANDARD_OPENING + (uint64_t)original : ++openings;
}

void descriptors_expect_standard(int file) { expected_opening = opening_of_copy(file); }

int descriptors_adopt(int file) {
    if (file >= 0 && (descriptors_concern_program() || is_opened_by_mpi_for_program(file))) {
        file = is_programs_own() ? renumbered(file) : file;
        descriptors_enter(file, NULL, !is_programs_own() ? 0 : expected_opening != 0 ? expected_opening : ++openings);
        undo_note_opened(path_of_descriptor(file).text);
    }
    expected_opening = 0;
    return file;
}

int descriptors_adopt_copy(int copy, int original, bool may_renumber) {
    if (copy >= 0 && copy != original && is_programs_own()) {
        copy = may_renumber ? renumbered(copy) : copy;
        descriptors_enter(copy, is_listed(copy) ? descriptors[copy].stream : NULL, opening_of_copy(original));
    }
    return copy;
}

static atomic_bool *flag_of(const void *slot) {
    return &slot_is_taken[((uintptr_t)slot - STREAM_ADDRESSES.start) / STREAM_SLOT_BYTES];
}

void descriptors_place_stream(FILE *address) {
    *flag_of(address) = true;
    malloc_stream_slot = address;
}

void descriptors_prepare_stream(void) {
    if (is_programs_own()) {
        size_t index = 0;
        while (atomic_exchange(&slot_is_taken[index], true)) {
            index++;
        }
        malloc_stream_slot = prepared_slot = (void *)(STREAM_ADDRESSES.start + (index * STREAM_SLOT_BYTES));
    }
}

FILE *descriptors_adopt_stream(FILE *stream) {
    if (prepared_slot != NULL && stream != prepared_slot) {
        *flag_of(prepared_slot) = false;
    }
    malloc_stream_slot = prepared_slot = NULL;
    if (stream != NULL && descriptors_concern_program()) {
        if (!is_listed(stream->_fileno) || descriptors[stream->_fileno].opening == 0) {
            stream->_fileno = descriptors_adopt(stream->_fileno);
        }
        descriptors[stream->_fileno].stream = stream;
        descriptors_before_stream_writes(stream);
    }
    expected_opening = 0;
    return stream;
}

void descriptors_forget(int file) {
    if (is_listed(file) && file < descriptors_end) {
        descriptors[file] = (struct descriptor){0};
    }
}

void descriptors_forget_stream(FILE *stream) {
    if (descriptors != NULL && stream != NULL) {
        descriptors_forget(stream->_fileno);
    }
}

void descriptors_free_stream(const FILE *stream) {
    if (range_holds(STREAM_ADDRESSES, (uintptr_t)stream)) {
        *flag_of(stream) = false;
    }
}

off_t descriptors_position(int file, FILE *stream) {
    bool has_buffered =
        stream != NULL && (__fpending(stream) > 0 || (__freading(stream) && stream->_IO_buf_base != NULL));
    return has_buffered ? ftello(stream) : ORIGINAL(lseek)(file, 0, SEEK_CUR);
}

void descriptors_before_write(int file, off_t offset, size_t size) {
    if (!is_listed(file) || !descriptors[file].is_watched) {
        return;
    }
    int saved_errno = errno;
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink > 0) {
        size_t start = (size_t)(offset != AT_FILE_POSITION ? offset : ORIGINAL(lseek)(file, 0, SEEK_CUR));
        size_t end = size > SIZE_MAX - start ? SIZE_MAX : start + size;
        bool appends = size != SIZE_MAX && (fcntl(file, F_GETFL) & O_APPEND) != 0;
        undo_before_change(path_of_descriptor(file).text, (struct range){start, appends ? start : end});
    }
    errno = saved_errno;
}

static void provide_for_stream(int file, FILE *stream) {
    if (is_listed(file) && descriptors[file].is_watched) {
        int saved_errno = errno;
        descriptors_before_write(file, descriptors_position(file, stream), INT64_MAX);
        errno = saved_errno;
    }
}

void descriptors_before_stream_writes(FILE *stream) {
    if (descriptors != NULL) {
        provide_for_stream(stream->_fileno, stream);
    }
}

void descriptors_provide_for_streams(void) {
    for (int file = 0; file < descriptors_end; file++) {
        FILE *standard = file == STDOUT_FILENO ? stdout : file == STDERR_FILENO ? stderr : NULL;
        if (descriptors[file].stream != NULL || standard != NULL) {
            provide_for_stream(file, standard != NULL ? standard : descriptors[file].stream);
        }
    }
}

void descriptors_note_read(int file, ssize_t count) {
    if (file == STDIN_FILENO && count > 0) {
        descriptors_input_bytes += count;
    }
}
