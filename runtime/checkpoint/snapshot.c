#include "checkpoint/snapshot.h"

#include "base/job.h"
#include "base/settings.h"
#include "checkpoint/digest.h"
#include "checkpoint/holdings.h"
#include "checkpoint/packing.h"
#include "checkpoint/stage.h"
#include "checkpoint/store.h"
#include "memory/shared_heap.h"
#include "openmp/queries.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// For each second between checkpoints, zstd gets what takes it some five milliseconds.
#define COMPRESSED_FOR_A_SECOND (2 * MIB)
#define COMPRESSED_IN_ANY_CASE (16 * MIB)

// Fresh memory for the copy can take a second, which is felt only if checkpoints come more often than this.
enum { FREQUENT_SECONDS = 120 };

// More than there are powers of two in a size, so that some of so many files are always alike.
enum { MOST_OLD_FILES = 48 };

struct entry {
    struct piece piece;
    piece_digest digest;
    size_t staged_at;
};

// A data file of the previous generation.
struct old_file {
    uint32_t generation;
    size_t live_bytes;
    bool is_linked, is_used;
};

static uint64_t generation;
static double taken_at, interval;
static struct buffer entries, old_entries, old_files, heap_facts;
static size_t next_old;
static struct stage stage;
static struct packer packer;

static struct old_file *old_file_of(const struct piece *piece) {
    BUFFER_FOR_EACH(struct old_file, file, &old_files) {
        if (file->generation == piece->generation) {
            return file;
        }
    }
    BUFFER_PUSH(&old_files, struct old_file, .generation = piece->generation);
    return old_file_of(piece);
}

static int smallest_first(const void *one, const void *other) {
    const struct old_file *a = one;
    const struct old_file *b = other;
    return (a->live_bytes > b->live_bytes) - (a->live_bytes < b->live_bytes);
}

// A program that fills an array bit by bit would gain a file with each generation. Returns how many of the smallest to
// write again: so many that each lands in a file of at least twice its size, which cannot happen often.
static size_t count_files_to_join(void) {
    struct old_file *files = BUFFER_ITEMS(&old_files, struct old_file);
    size_t count = BUFFER_COUNT(&old_files, struct old_file);
    if (count < MOST_OLD_FILES) {
        return 0;
    }
    qsort(files, count, sizeof *files, smallest_first);
    size_t joined = 0;
    for (size_t i = 0, smaller_bytes = 0; i < count && (joined == 0 || joined == i); i++) {
        joined = files[i].live_bytes <= smaller_bytes ? i + 1 : joined;
        smaller_bytes += files[i].live_bytes;
    }
    return joined;
}

// A file that is mostly outdated is left behind, and so the generations take at most twice the room of their data.
static void link_old_files(uint64_t previous) {
    old_files.size = 0;
    BUFFER_FOR_EACH(struct entry, old, &old_entries) { old_file_of(&old->piece)->live_bytes += old->piece.stored; }
    for (size_t i = count_files_to_join(); i < BUFFER_COUNT(&old_files, struct old_file); i++) {
        struct old_file *file = &BUFFER_ITEMS(&old_files, struct old_file)[i];
        struct stat status;
        struct path_text path = store_data_path(GENERATION, previous, job.rank, file->generation);
        file->is_linked = stat(path.text, &status) == 0 && 2 * file->live_bytes >= (size_t)status.st_size &&
                          link(path.text, store_data_path(PARTIAL, generation, job.rank, file->generation).text) == 0;
    }
}

// Null if the previous generation does not have these contents there.
static const struct piece *unchanged(const struct entry *entry) {
    const struct entry *old = BUFFER_ITEMS(&old_entries, struct entry);
    size_t count = BUFFER_COUNT(&old_entries, struct entry);
    while (next_old < count && old[next_old].piece.address < entry->piece.address) {
        next_old++;
    }
    if (next_old == count) {
        return NULL;
    }
    old += next_old;
    bool same = old->piece.address == entry->piece.address && old->piece.size == entry->piece.size &&
                old->digest == entry->digest && old_file_of(&old->piece)->is_linked;
    return same ? &old->piece : NULL;
}

static void take_piece(void *unused, struct range addresses, const void *bytes) {
    (void)unused;
    size_t size = range_length(addresses);
    struct entry entry = {{.address = addresses.start, .generation = (uint32_t)generation, .size = (uint32_t)size},
                          digest_piece(bytes, size),
                          NOT_STAGED};
    const struct piece *old = unchanged(&entry);
    if (old != NULL) {
        entry.piece = *old;
        old_file_of(old)->is_used = true;
    } else {
        entry.staged_at = stage_put(&stage, bytes, size);
        if (entry.staged_at == NOT_STAGED) {
            packer_add(&packer, &entry.piece, bytes);
        }
    }
    buffer_append(&entries, &entry, sizeof entry);
}

void snapshot_take(uint64_t number, uint64_t previous, struct reader wanted) {
    if (previous == generation) { // otherwise the last snapshot was never published, and the one before it still counts
        buffer_free(&old_entries);
        old_entries = entries;
    } else {
        buffer_free(&entries);
    }
    entries = (struct buffer){0};
    next_old = 0;
    generation = number;
    double now = omp_get_wtime();
    interval = now - taken_at;
    taken_at = now;
    size_t to_compress = COMPRESSED_IN_ANY_CASE + ((size_t)interval * COMPRESSED_FOR_A_SECOND);
    link_old_files(previous);
    packer = packer_open(store_data_path(PARTIAL, generation, job.rank, generation).text, to_compress);
    stage = stage_open(holdings_room(), settings.local_directory[0] != '\0' ? settings.local_directory : NULL);
    heap_facts = shared_heap_describe();
    holdings_visit(wanted, take_piece, NULL);
}

static int write_data(void) {
    BUFFER_FOR_EACH(struct entry, entry, &entries) {
        if (entry->staged_at != NOT_STAGED && packer.error == 0) {
            const void *bytes = stage_get(&stage, entry->staged_at, entry->piece.size);
            if (bytes == NULL) {
                packer.error = errno;
                break;
            }
            packer_add(&packer, &entry->piece, bytes);
        }
    }
    stage_close(&stage, interval < FREQUENT_SECONDS);
    BUFFER_FOR_EACH(struct old_file, file, &old_files) {
        if (file->is_linked && !file->is_used) {
            disk_remove(store_data_path(PARTIAL, generation, job.rank, file->generation).text);
        }
    }
    return packer_close(&packer);
}

int snapshot_write(void) {
    int error = write_data();
    struct buffer index = {0};
    BUFFER_PUSH(&index, uint64_t, BUFFER_COUNT(&entries, struct entry) * sizeof(struct piece));
    BUFFER_FOR_EACH(struct entry, entry, &entries) { buffer_append(&index, &entry->piece, sizeof entry->piece); }
    buffer_append_part(&index, heap_facts.bytes, heap_facts.size);
    if (error == 0 &&
        !(sealed_save(store_index_path(PARTIAL, generation, job.rank).text, INDEX_MAGIC, generation, &index) &&
          disk_sync_path(store_path(PARTIAL, generation).text))) {
        error = errno;
    }
    buffer_free(&index);
    buffer_free(&heap_facts);
    return error;
}
