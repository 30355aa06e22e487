// The files of a generation. docs/checkpoint-format.md describes them byte by byte.
#pragma once

#include "base/buffer.h"
#include "base/units.h"
#include "os/context.h"
#include "os/disk.h"

#define MANIFEST_MAGIC "OGCM"
#define INDEX_MAGIC "OGCI"
#define PIECE_BYTES (64 * KIB)
enum { FORMAT_VERSION = 1, NAME_BYTES = 128, MOST_DIMENSIONS = 16 };

enum checkpoint_kind { AUTOMATIC, NAMED };

// What an automatic checkpoint may be resumed by.
struct identity {
    uint64_t build, arguments;
};

// Followed by three parts: the objects, the threads, and the state of rank 0's process.
struct manifest {
    uint64_t kind;
    int64_t time;
    uint64_t ranks, team, cores;
    struct identity identity;
    double elapsed_seconds;
};

struct object {
    char name[NAME_BYTES];
    uint64_t address, size;
    uint32_t type, rank;
    uint64_t shape[MOST_DIMENSIONS];
};

static inline struct range object_range(const struct object *object) {
    return (struct range){object->address, object->address + object->size};
}

struct saved_thread {
    struct range stack;
    uint64_t in_use_from;
    const struct context *context;
    uint64_t id;
};

// An index is two parts: a rank's pieces, by address, and the facts of its heap. What no piece covers is zeros.
struct piece {
    uint64_t address, offset;
    uint32_t generation; // whose data file has it
    uint32_t size;
    uint32_t stored;   // if it is less than the size, the bytes are a frame of zstd
    uint32_t checksum; // of the stored bytes
};

static inline struct range piece_range(const struct piece *piece) {
    return (struct range){piece->address, piece->address + piece->size};
}

// A manifest or an index is sealed: magic, version and generation come before its body, and a checksum after.
bool sealed_save(const char *path, const char *magic, uint64_t generation, const struct buffer *body);

// Returns what is wrong with the file, or null.
const char *sealed_load(const char *path, const char *magic, uint64_t generation, struct buffer *body);
extern const char sealed_is_newer[];

// After a failed read: the damage, if the file is gone or cut short. Any other cause may pass, and falling back would
// lose the generation, so it stops the run.
const char *damage_from_errno(const char *path);
