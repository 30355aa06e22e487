// Bulk reads and writes of shared memory. The kernel fails with EFAULT where a thread would fault, so the data passes
// through a private buffer, a piece at a time. Libraries come here too: this is what makes netCDF and HDF5 work.
#include "base/private_heap.h"
#include "io/delegate.h"
#include "io/descriptors.h"
#include "io/write_guard.h"
#include "memory/arena.h"
#include "os/original.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#define PIECE_BYTES MIB
// O_DIRECT needs buffers that are aligned to it. The heap's are, if their size is a multiple.
enum { SECTOR_BYTES = 512 };

// A stream, or else a descriptor.
struct channel {
    FILE *stream;
    int descriptor;
    off_t offset;
};

static ssize_t read_directly(struct channel from, void *bytes, size_t size) {
    if (from.stream != NULL) {
        return (ssize_t)ORIGINAL(fread)(bytes, 1, size, from.stream);
    }
    if (from.offset != AT_FILE_POSITION) {
        return ORIGINAL(pread)(from.descriptor, bytes, size, from.offset);
    }
    ssize_t count = ORIGINAL(read)(from.descriptor, bytes, size);
    descriptors_note_read(from.descriptor, count);
    return count;
}

static ssize_t write_directly(struct channel to, const void *bytes, size_t size) {
    if (to.stream != NULL) {
        return (ssize_t)ORIGINAL(fwrite)(bytes, 1, size, to.stream);
    }
    struct iovec whole = {(void *)bytes, size};
    if (to.offset != AT_FILE_POSITION && write_guard_drops(&whole, 1) > 0) {
        return (ssize_t)size;
    }
    descriptors_before_write(to.descriptor, to.offset, size);
    ssize_t written = to.offset == AT_FILE_POSITION ? ORIGINAL(write)(to.descriptor, bytes, size)
                                                    : ORIGINAL(pwrite)(to.descriptor, bytes, size, to.offset);
    return write_guard_review(to.descriptor, &whole, 1, to.offset, written);
}

static ssize_t move_piece(struct channel channel, char *bytes, size_t size, char *staging, bool reading) {
    if (!reading) {
        return write_directly(channel, memcpy(staging, bytes, size), size);
    }
    ssize_t count = read_directly(channel, staging, size);
    if (count > 0) {
        memcpy(bytes, staging, (size_t)count);
    }
    return count;
}

static ssize_t move_in_pieces(struct channel channel, char *bytes, size_t size, bool reading) {
    _Alignas(SECTOR_BYTES) char nearby[SECTOR_BYTES];
    char *staging = size <= sizeof nearby ? nearby : private_allocate(min_size(size, PIECE_BYTES));
    size_t done = 0;
    ssize_t count = 0;
    do {
        count = move_piece(channel, bytes + done, min_size(size - done, PIECE_BYTES), staging, reading);
        done += count > 0 ? (size_t)count : 0;
        channel.offset += channel.offset == AT_FILE_POSITION ? 0 : count;
    } while (count == PIECE_BYTES && done < size);
    if (staging != nearby) {
        private_free(staging);
    }
    return done == 0 ? count : (ssize_t)done;
}

static ssize_t move_here(struct channel channel, const void *bytes, size_t size, bool reading) {
    if (!arena_may_fault(bytes)) {
        return reading ? read_directly(channel, (void *)bytes, size) : write_directly(channel, bytes, size);
    }
    if (channel.stream == NULL) {
        return move_in_pieces(channel, (char *)bytes, size, reading);
    }
    flockfile(channel.stream); // one call stays one piece of the file
    ssize_t count = move_in_pieces(channel, (char *)bytes, size, reading);
    funlockfile(channel.stream);
    return count;
}

struct move_call {
    struct channel channel;
    const void *bytes;
    size_t size;
    bool reading;
    ssize_t result;
};

static void make_move(void *frame) {
    struct move_call *call = frame;
    call->result = move_here(call->channel, call->bytes, call->size, call->reading);
}

// A library on another rank may pass a buffer of its own, which rank 0 cannot see.
static ssize_t move(struct channel channel, const void *bytes, size_t size, bool reading) {
    if (!delegate_needed()) {
        return move_here(channel, bytes, size, reading);
    }
    void *shared = arena_extent(page_number((uintptr_t)bytes)).end == 0 ? malloc(size + 1) : NULL;
    if (shared != NULL && !reading) {
        memcpy(shared, bytes, size);
    }
    struct move_call call = {channel, shared != NULL ? shared : bytes, size, reading, 0};
    outgrow_call_on_first_rank(make_move, &call, sizeof call);
    if (shared != NULL && reading && call.result > 0) {
        memcpy((void *)bytes, shared, (size_t)call.result);
    }
    free(shared);
    return call.result;
}

static struct channel at_position(int descriptor) { return (struct channel){NULL, descriptor, AT_FILE_POSITION}; }

// A negative offset must stay an error.
static struct channel at_offset(int descriptor, off_t offset) {
    return (struct channel){NULL, descriptor, offset < 0 ? AT_FILE_POSITION - 1 : offset};
}

static size_t move_items(FILE *stream, const void *items, size_t size, size_t count, bool reading) {
    return size == 0
               ? 0
               : (size_t)move((struct channel){stream, -1, AT_FILE_POSITION}, items, size * count, reading) / size;
}

static ssize_t move_parts(int descriptor, const struct iovec *parts, int count, bool reading) {
    bool direct = !arena_may_fault(parts) && !delegate_needed();
    size_t size = 0;
    for (int i = 0; i < count; i++) {
        size += parts[i].iov_len;
        direct &= !arena_may_fault(parts[i].iov_base);
    }
    if (direct && reading) {
        ssize_t received = ORIGINAL(readv)(descriptor, parts, count);
        descriptors_note_read(descriptor, received);
        return received;
    }
    if (direct) {
        descriptors_before_write(descriptor, AT_FILE_POSITION, size);
        return write_guard_review(descriptor, parts, count, AT_FILE_POSITION,
                                  ORIGINAL(writev)(descriptor, parts, count));
    }
    ssize_t done = 0;
    for (int i = 0; i < count; i++) {
        ssize_t moved = move(at_position(descriptor), parts[i].iov_base, parts[i].iov_len, reading);
        if (moved < (ssize_t)parts[i].iov_len) {
            return moved < 0 && done > 0 ? done : done + moved;
        }
        done += moved;
    }
    return done;
}

INTERPOSE ssize_t read(int file, void *bytes, size_t size) { return move(at_position(file), bytes, size, true); }
INTERPOSE ssize_t write(int file, const void *bytes, size_t size) {
    return move(at_position(file), bytes, size, false);
}
INTERPOSE ssize_t readv(int file, const struct iovec *parts, int count) { return move_parts(file, parts, count, true); }
INTERPOSE ssize_t writev(int file, const struct iovec *parts, int count) {
    return move_parts(file, parts, count, false);
}

INTERPOSE ssize_t pread(int file, void *bytes, size_t size, off_t offset) {
    return move(at_offset(file, offset), bytes, size, true);
}

INTERPOSE ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset) {
    return move(at_offset(file, offset), bytes, size, false);
}

INTERPOSE ssize_t pread64(int file, void *bytes, size_t size, off_t offset) {
    return move(at_offset(file, offset), bytes, size, true);
}

INTERPOSE ssize_t pwrite64(int file, const void *bytes, size_t size, off_t offset) {
    return move(at_offset(file, offset), bytes, size, false);
}

INTERPOSE size_t fread(void *items, size_t size, size_t count, FILE *stream) {
    return move_items(stream, items, size, count, true);
}

INTERPOSE size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    return move_items(stream, items, size, count, false);
}

INTERPOSE size_t(fread_unlocked)(void *items, size_t size, size_t count, FILE *stream) {
    return move_items(stream, items, size, count, true);
}

INTERPOSE size_t(fwrite_unlocked)(const void *items, size_t size, size_t count, FILE *stream) {
    return move_items(stream, items, size, count, false);
}

// What _FORTIFY_SOURCE makes of the reading calls.
// NOLINTBEGIN(bugprone-reserved-identifier)
_Noreturn void __chk_fail(void);

static size_t checked(size_t size, size_t capacity) {
    if (size > capacity) {
        __chk_fail();
    }
    return size;
}

INTERPOSE ssize_t __read_chk(int file, void *bytes, size_t size, size_t capacity) {
    return move(at_position(file), bytes, checked(size, capacity), true);
}

INTERPOSE ssize_t __pread_chk(int file, void *bytes, size_t size, off_t offset, size_t capacity) {
    return move(at_offset(file, offset), bytes, checked(size, capacity), true);
}

INTERPOSE ssize_t __pread64_chk(int file, void *bytes, size_t size, off_t offset, size_t capacity) {
    return move(at_offset(file, offset), bytes, checked(size, capacity), true);
}

INTERPOSE size_t __fread_chk(void *items, size_t capacity, size_t size, size_t count, FILE *stream) {
    checked(size * count, capacity);
    return move_items(stream, items, size, count, true);
}
// NOLINTEND(bugprone-reserved-identifier)

INTERPOSE int fputs(const char *text, FILE *stream) {
    size_t length = strlen(text);
    return move_items(stream, text, 1, length, false) == length ? 1 : EOF;
}

// A stream keeps a buffer of the C library's own instead of one in shared memory.
INTERPOSE int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    return ORIGINAL(setvbuf)(stream, arena_may_fault(buffer) ? NULL : buffer, mode, size);
}

INTERPOSE void setbuf(FILE *stream, char *buffer) { setvbuf(stream, buffer, buffer == NULL ? _IONBF : _IOFBF, BUFSIZ); }
