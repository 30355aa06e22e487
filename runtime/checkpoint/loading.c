#include "checkpoint/loading.h"

#include "checkpoint/holdings.h"
#include "checkpoint/packing.h"
#include "checkpoint/store.h"
#include "io/crew.h"
#include "memory/arena.h"
#include "memory/shared_heap.h"

#include <errno.h>
#include <fcntl.h>

struct share {
    struct piece piece;
    int writer;
};

struct order {
    struct range from;
    uintptr_t to;
};

static uint64_t generation;
static struct buffer shares, heap_facts;

static int file = -1;
static struct share opened_for;

static struct path_text path_for(const struct share *share) {
    return store_data_path(GENERATION, generation, share->writer, share->piece.generation);
}

static void close_file(void) {
    disk_close(file);
    file = -1;
}

static const char *read_share(const struct share *share, void *into) {
    if (file < 0 || share->writer != opened_for.writer || share->piece.generation != opened_for.piece.generation) {
        close_file();
        opened_for = *share;
        file = disk_open(path_for(share).text, O_RDONLY);
    }
    return file < 0 ? damage_from_errno(path_for(share).text) : piece_read(file, &share->piece, into);
}

static bool is_sound(const char *path, const char *trouble) {
    if (trouble != NULL) {
        report_line("outgrow: warning: %s is damaged: %s.", path, trouble);
    }
    return trouble == NULL;
}

// Where a rank's share starts among the pieces of one writer.
static size_t boundary(int rank, int writer, int writers, size_t count) {
    int64_t beyond = ((int64_t)rank * writers) - ((int64_t)writer * job.ranks);
    return count * min_size(beyond > 0 ? (size_t)beyond : 0, (size_t)job.ranks) / (size_t)job.ranks;
}

static bool read_index(int writer, int writers) {
    size_t many = (size_t)job.ranks;
    bool has_pieces = boundary(job.rank, writer, writers, many) < boundary(job.rank + 1, writer, writers, many);
    bool has_heap = range_length(range_overlap(arena_heap_of(writer, writers), arena_heap_of(job.rank, job.ranks))) > 0;
    if (!has_pieces && !has_heap) {
        return true;
    }
    struct buffer index = {0};
    struct path_text path = store_index_path(GENERATION, generation, writer);
    bool sound = is_sound(path.text, sealed_load(path.text, INDEX_MAGIC, generation, &index));
    if (sound) {
        struct reader parts = reader_of(&index);
        struct reader pieces = reader_take_part(&parts);
        struct reader facts = reader_take_part(&parts);
        size_t count = pieces.left / sizeof(struct piece);
        for (size_t i = boundary(job.rank, writer, writers, count); i < boundary(job.rank + 1, writer, writers, count);
             i++) {
            BUFFER_PUSH(&shares, struct share, ((const struct piece *)pieces.next)[i], writer);
        }
        buffer_append(&heap_facts, facts.next, has_heap ? facts.left : 0);
    }
    buffer_free(&index);
    return sound;
}

bool loading_prepare(uint64_t number, int writers) {
    generation = number;
    shares.size = heap_facts.size = 0;
    bool sound = true;
    for (int writer = 0; sound && writer < writers; writer++) {
        sound = read_index(writer, writers);
    }
    BUFFER_FOR_EACH(struct share, share, &shares) {
        const char *trouble = sound ? read_share(share, NULL) : NULL;
        if (trouble != NULL) {
            sound = is_sound(path_for(share).text, trouble);
        }
    }
    close_file();
    return sound;
}

void loading_restore_heap(void) {
    shared_heap_learn(reader_of(&heap_facts));
    buffer_free(&heap_facts);
}

// As far as pieces follow on within the block, so that a whole one becomes a huge page.
static uintptr_t end_of_run(const struct share *share) {
    const struct share *end = (const struct share *)(shares.bytes + shares.size);
    while (share + 1 < end && share[1].piece.address == piece_range(&share->piece).end &&
           share[1].piece.address % BLOCK_BYTES != 0) {
        share++;
    }
    return piece_range(&share->piece).end;
}

static int copy_own_share(const void *raw_order) {
    static char bytes[PIECE_BYTES];
    const struct order *order = raw_order;
    uintptr_t shift = order->to - order->from.start;
    struct range taken = {0};
    BUFFER_FOR_EACH(struct share, share, &shares) {
        struct range part = range_overlap(piece_range(&share->piece), order->from);
        if (range_length(part) == 0) {
            continue;
        }
        const char *trouble = read_share(share, bytes);
        if (trouble != NULL) {
            fail("%s has changed since it was checked: %s. Start again.", path_for(share).text, trouble);
        }
        if (!range_holds(taken, part.start)) {
            taken = (struct range){part.start, min_size(end_of_run(share), order->from.end)};
            holdings_take((struct range){taken.start + shift, taken.end + shift});
        }
        memcpy((void *)(part.start + shift), bytes + (part.start - share->piece.address), range_length(part));
    }
    close_file();
    return 0;
}

void loading_copy(struct range from, uintptr_t to) {
    crew_run(copy_own_share, &(struct order){from, to}, sizeof(struct order));
}
