#include "checkpoint/store.h"

#include "base/settings.h"
#include "os/original.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

// While one of these exists, what it stands for is as good as removed.
static const char *const clearing_marks[] = {[false] = "clearing-all", [true] = "clearing-journals"};

static struct path_text entry(const char *name) { return path_of("%s/%s", settings.checkpoint_directory, name); }

struct path_text store_path(const char *prefix, uint64_t number) {
    return path_of("%s/%s%" PRIu64, settings.checkpoint_directory, prefix, number);
}

struct path_text store_index_path(const char *prefix, uint64_t number, int rank) {
    return path_of("%s/index-%d", store_path(prefix, number).text, rank);
}

struct path_text store_data_path(const char *prefix, uint64_t number, int rank, uint64_t written_in) {
    return path_of("%s/data-%d-%" PRIu64, store_path(prefix, number).text, rank, written_in);
}

struct buffer store_list(const char *prefix) { return disk_list(settings.checkpoint_directory, prefix); }

static bool sync_directory(void) { return disk_sync_path(settings.checkpoint_directory); }

static void discard(const char *prefix, uint64_t number) {
    disk_remove_all(entry("discarded").text);
    if (disk_rename(store_path(prefix, number).text, entry("discarded").text)) {
        sync_directory();
        disk_remove_all(entry("discarded").text);
    }
}

static void remove_within(const char *prefix, uint64_t first, uint64_t end) {
    struct buffer numbers = store_list(prefix);
    for (size_t i = BUFFER_COUNT(&numbers, uint64_t); i > 0; i--) {
        uint64_t number = BUFFER_ITEMS(&numbers, uint64_t)[i - 1];
        if (first <= number && number < end) {
            discard(prefix, number);
        }
    }
    buffer_free(&numbers);
}

void store_remove_from(const char *prefix, uint64_t first) { remove_within(prefix, first, UINT64_MAX); }

void store_clear(bool keeps_generations) {
    struct path_text mark = entry(clearing_marks[keeps_generations]);
    disk_save(mark.text, "", 0);
    sync_directory();
    if (!keeps_generations) {
        store_remove_from(GENERATION, 0);
    }
    store_remove_from(PARTIAL, 0);
    store_remove_from(UNDO, 0);
    disk_remove(mark.text);
    sync_directory();
}

static bool make_directories(const char *path) {
    const char *slash = strrchr(path, '/');
    return disk_make_directory(path) || (errno == ENOENT && slash != NULL && slash != path &&
                                         make_directories(path_of_parent(path).text) && disk_make_directory(path));
}

// The kernel lifts the lock when its holder dies.
static bool lock(const char *given) {
    int file = disk_open(entry("lock").text, O_RDWR | O_CREAT);
    if (file < 0) {
        report_line(
            "outgrow: error: cannot write to OUTGROW_CHECKPOINT=%s: %s. Name a directory that you may write to.", given,
            strerror(errno));
        return false;
    }
    if (fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0) {
        return true;
    }
    if (errno == EAGAIN || errno == EACCES) {
        report_line(
            "outgrow: error: another run is using OUTGROW_CHECKPOINT=%s. Wait for it, or name another directory.",
            given);
        return false;
    }
    report_line("outgrow: warning: cannot lock %s: %s. Make sure that no other run uses it.", given, strerror(errno));
    return true;
}

bool store_claim(char directory[PATH_MAX]) {
    struct path_text given = path_of("%s", directory);
    if (!make_directories(given.text) || realpath(given.text, directory) == NULL) {
        report_line("outgrow: error: cannot make OUTGROW_CHECKPOINT=%s: %s. Name a directory that you may write to.",
                    given.text, strerror(errno));
        return false;
    }
    memmove(settings.checkpoint_directory, directory, PATH_MAX);
    if (!lock(given.text)) {
        return false;
    }
    disk_sync_path(path_of_parent(directory).text);
    for (int keeps_generations = false; keeps_generations <= true; keeps_generations++) {
        if (access(entry(clearing_marks[keeps_generations]).text, F_OK) == 0) {
            store_clear(keeps_generations);
        }
    }
    return true;
}

bool store_add(const char *prefix, uint64_t number) {
    return disk_make_directory(store_path(prefix, number).text) && sync_directory();
}

bool store_publish(uint64_t number) {
    struct buffer older = store_list(GENERATION);
    uint64_t kept = older.size == 0 ? number : BUFFER_ITEMS(&older, uint64_t)[BUFFER_COUNT(&older, uint64_t) - 1];
    buffer_free(&older);
    if (!disk_sync_path(store_path(PARTIAL, number).text) ||
        !disk_rename(store_path(PARTIAL, number).text, store_path(GENERATION, number).text) || !sync_directory()) {
        return false;
    }
    remove_within(GENERATION, 0, kept);
    remove_within(UNDO, 0, kept);
    return true;
}

const char *store_scratch_directory(void) {
    const char *temporary = getenv("TMPDIR");
    return settings.local_directory[0] != '\0' ? settings.local_directory
           : checkpoints_are_on()              ? settings.checkpoint_directory
           : temporary != NULL                 ? temporary
                                               : "/var/tmp";
}
