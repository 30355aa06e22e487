#include "checkpoint/saving.h"

#include "checkpoint/snapshot.h"
#include "checkpoint/store.h"
#include "io/crew.h"
#include "io/descriptors.h"
#include "io/undo.h"
#include "net/engine.h"
#include "os/threads.h"

#include <errno.h>

// Followed by the range set.
struct order {
    uint64_t generation, previous, wanted_bytes;
};

static struct event taken, reported, ended;
static struct buffer changed_files;

// Rank 0's.
static uint64_t first_generation, generation;
static _Atomic uint64_t published;
static enum checkpoint_kind published_kind;
static struct buffer manifest;
static atomic_bool busy;
static atomic_int reports, first_error, failed_rank;

static void warn(int error, int rank) {
    report_line("outgrow: warning: rank %d cannot write %s: %s. The run goes on, and earlier checkpoints are kept.",
                rank, store_path(GENERATION, generation).text, strerror(error));
}

// One that is gone, or that may not be read, has nothing for a resumed run.
static int sync_files(struct buffer *paths) {
    int error = 0;
    struct path_text synced_directory = {""};
    for (struct reader rest = reader_of(paths); rest.left > 0;) {
        const char *path = reader_take_text(&rest);
        struct path_text directory = path_of_parent(path);
        bool synced = disk_sync_path(path) || errno == ENOENT || errno == EACCES;
        if (synced && strcmp(directory.text, synced_directory.text) != 0) {
            synced = disk_sync_path(directory.text) || errno == ENOENT || errno == EACCES;
            synced_directory = directory;
        }
        error = synced ? error : errno;
    }
    buffer_free(paths);
    return error;
}

void saving_sync_files(void) {
    struct buffer paths = undo_end();
    sync_files(&paths);
}

static void note_report(int rank, int error) {
    if (error != 0 && first_error == 0) {
        first_error = error;
        failed_rank = rank;
    }
    reports++;
    event_raise(&reported);
}

static void on_saved(struct message *message) { note_report(message->from, (int)READ(&message->body, int64_t)); }

static void publish(void) {
    for (unsigned seen = reported.count; reports < job.ranks; seen = reported.count) {
        event_await(&reported, seen, 0);
    }
    struct path_text path = path_of("%s/manifest", store_path(PARTIAL, generation).text);
    if (first_error == 0 && sealed_save(path.text, MANIFEST_MAGIC, generation, &manifest) &&
        store_publish(generation)) {
        published_kind = BUFFER_ITEMS(&manifest, struct manifest)->kind;
        published = generation;
    } else {
        warn(first_error != 0 ? first_error : errno, failed_rank);
        store_remove_from(PARTIAL, 0);
    }
    buffer_free(&manifest);
    busy = false;
    event_raise(&ended);
}

static void *write_generations(void *unused) {
    (void)unused;
    thread_block_signals();
    for (unsigned written = 0;; written++) {
        event_await(&taken, written, 0);
        int error = snapshot_write();
        int file_error = sync_files(&changed_files);
        error = error != 0 ? error : file_error;
        engine_lock();
        if (job.rank == 0) {
            note_report(0, error);
        } else {
            struct buffer message = message_begin(MESSAGE_SAVED);
            BUFFER_PUSH(&message, int64_t, error);
            engine_send(0, &message);
        }
        engine_unlock();
        if (job.rank == 0) {
            publish();
        }
    }
    return NULL;
}

static int take_own_part(const void *raw_order) {
    const struct order *order = raw_order;
    crew_gather(&(int64_t){0}, 1);
    changed_files = undo_end();
    undo_begin(store_path(UNDO, order->generation).text);
    snapshot_take(order->generation, order->previous, (struct reader){(const char *)(order + 1), order->wanted_bytes});
    crew_disperse();
    crew_gather(&(int64_t){0}, 1); // so that no writer takes a core from a rank that is still copying
    crew_disperse();
    event_raise(&taken);
    return 0;
}

void saving_start(struct buffer *given, const struct buffer *wanted) {
    generation++;
    if (!store_add_partial(generation) || !store_add_journals(generation)) {
        warn(errno, 0);
        store_remove_from(PARTIAL, 0);
        store_remove_from(UNDO, generation);
        buffer_free(given);
        return;
    }
    manifest = *given;
    *given = (struct buffer){0};
    reports = first_error = failed_rank = 0;
    busy = true;
    struct buffer order = {0};
    BUFFER_PUSH(&order, struct order, generation, published, wanted->size);
    buffer_append(&order, wanted->bytes, wanted->size);
    crew_run(take_own_part, order.bytes, order.size);
    buffer_free(&order);
    descriptors_provide_for_streams();
}

bool saving_is_busy(void) { return busy; }

bool saving_wait(void) {
    for (unsigned seen = ended.count; busy; seen = ended.count) {
        event_await(&ended, seen, 0);
    }
    return published == generation || generation == first_generation;
}

uint64_t saving_published(void) { return published; }

enum checkpoint_kind saving_published_kind(void) { return published_kind; }

void saving_init(uint64_t resumed) {
    first_generation = generation = resumed;
    undo_begin(store_path(UNDO, resumed).text);
    engine_on(MESSAGE_SAVED, on_saved);
    thread_start(write_generations, NULL, (struct range){0});
}
