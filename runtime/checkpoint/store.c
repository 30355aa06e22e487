#include "checkpoint/store.h"

#include "base/settings.h"
#include "io/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define DISCARDED "outgrow.discarded"
// While the first exists, everything is as good as removed; with the second, the newest generation needs no journal.
#define FINISHED "outgrow.finished"
#define SETTLED "outgrow.settled"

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

struct buffer store_list_all(const char *directory, const char *prefix) {
    struct buffer numbers = disk_list(directory, prefix);
    if (errno != 0) {
        fail("cannot read %s: %s. Mend that and start again.", directory, strerror(errno));
    }
    return numbers;
}

static bool sync_directory(void) { return disk_sync_path(settings.checkpoint_directory); }

static bool has(const char *name) { return access(entry(name).text, F_OK) == 0; }

// Returns a name that is free afterwards. Something may stay for now: NFS keeps a removed file while it is open.
static struct path_text remove_discarded(void) {
    disk_remove_all(entry(DISCARDED).text);
    uint64_t last = 0;
    struct buffer numbers = store_list(DISCARDED "-");
    BUFFER_FOR_EACH(uint64_t, number, &numbers) {
        disk_remove_all(store_path(DISCARDED "-", *number).text);
        last = *number;
    }
    buffer_free(&numbers);
    return has(DISCARDED) ? store_path(DISCARDED "-", last + 1) : entry(DISCARDED);
}

static void discard(const char *prefix, uint64_t number) {
    struct path_text discarded = remove_discarded();
    if (disk_rename(store_path(prefix, number).text, discarded.text)) {
        sync_directory();
        disk_remove_all(discarded.text);
    } else {
        report_line("outgrow: warning: cannot remove %s: %s.", store_path(prefix, number).text, strerror(errno));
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

static void mark(const char *name, bool present) {
    present ? disk_save(entry(name).text, "", 0) : disk_remove(entry(name).text);
    sync_directory();
}

void store_settle(void) {
    mark(SETTLED, true);
    store_remove_from(PARTIAL, 0);
    if (!has(SETTLED)) {
        store_remove_from(UNDO, 0); // the next run would take them for a crash's; now it misses them, and says so
    }
}

void store_unsettle(void) {
    if (disk_remove(entry(SETTLED).text)) {
        sync_directory();
    }
}

bool store_is_settled(void) {
    bool is_settled = has(SETTLED);
    if (!is_settled && errno != ENOENT) {
        fail("cannot read %s: %s. Mend that and start again.", entry(SETTLED).text, strerror(errno));
    }
    return is_settled;
}

void store_clear(void) {
    mark(FINISHED, true);
    store_remove_from(GENERATION, 0);
    store_remove_from(PARTIAL, 0);
    store_remove_from(UNDO, 0);
    disk_remove(entry(SETTLED).text);
    mark(FINISHED, false);
}

static bool has_strange(const char *prefix) {
    struct buffer numbers = store_list(prefix);
    bool any = false;
    BUFFER_FOR_EACH(uint64_t, number, &numbers) {
        any |= access(path_of("%s/manifest", store_path(prefix, *number).text).text, F_OK) != 0 &&
               access(path_of("%s/" JOURNAL_PLACE, store_path(prefix, *number).text).text, F_OK) != 0;
    }
    buffer_free(&numbers);
    return any;
}

// A directory that no run has used may be the user's, with entries that would be taken for ours.
static bool is_free_to_use(const char *given) {
    bool has_strangers = !has(STORE_LOCK) && (has_strange(GENERATION) || has_strange(PARTIAL) || has_strange(UNDO));
    if (has_strangers) {
        report_line("outgrow: error: OUTGROW_CHECKPOINT=%s has entries called " GENERATION "N, " PARTIAL "N or " UNDO
                    "N that are not Outgrow's. Name another directory.",
                    given);
    }
    return !has_strangers;
}

// The kernel lifts the lock when its holder dies.
static bool lock(const char *given) {
    int file = disk_open(entry(STORE_LOCK).text, O_RDWR | O_CREAT);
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
    if (!disk_make_directories(given.text) || realpath(given.text, directory) == NULL) {
        report_line("outgrow: error: cannot make OUTGROW_CHECKPOINT=%s: %s. Name a directory that you may write to.",
                    given.text, strerror(errno));
        return false;
    }
    memmove(settings.checkpoint_directory, directory, PATH_MAX);
    if (!is_free_to_use(given.text) || !lock(given.text)) {
        return false;
    }
    disk_sync_path(path_of_parent(directory).text);
    if (has(FINISHED)) {
        store_clear();
    }
    return true;
}

bool store_add_partial(uint64_t number) { return disk_make_directory(store_path(PARTIAL, number).text); }

bool store_add_journals(uint64_t number) {
    struct path_text directory = store_path(UNDO, number);
    bool added = disk_make_directory(directory.text) &&
                 disk_save(path_of("%s/" JOURNAL_PLACE, directory.text).text, store_working_directory(),
                           strlen(store_working_directory())) &&
                 disk_save(path_of("%s/rank-0", directory.text).text, "", 0) && disk_sync_path(directory.text) &&
                 sync_directory();
    int error = errno;
    store_unsettle(); // even without them, or the next run would take its files to be in order
    errno = error;
    return added;
}

const char *store_working_directory(void) {
    static struct path_text first;
    return first.text[0] != '\0' || getcwd(first.text, sizeof first.text) != NULL ? first.text : "";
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
    return settings.local_directory[0] != '\0'         ? settings.local_directory
           : checkpoints_are_on()                      ? settings.checkpoint_directory
           : temporary != NULL && temporary[0] != '\0' ? temporary
                                                       : "/var/tmp";
}
