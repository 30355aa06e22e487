#include "io/undo.h"

#include "base/checksum.h"
#include "base/private_heap.h"
#include "io/crew.h"
#include "io/journal.h"
#include "memory/range_set.h"
#include "os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Set aside at the start, so that small records still fit when the disk has filled up.
#define RESERVED_BYTES MIB

struct known_file {
    const char *path;
    uint64_t journal;   // the last in which it changed
    size_t size;        // at the start of that one; later bytes need no keeping
    struct buffer kept; // a normalised range set
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *known_files; // a tree, emptied with each journal

// A bit for each hash of a path, so that a run does not grow with its files. A collision only costs a needless copy.
static uint64_t opened[1 << 14];
static bool all_were_opened;

static uint64_t journals;
static struct path_text journal_directory;
static int journal = -1;
static off_t journal_size;
static bool is_closed = true; // also after a failure
static struct buffer changed;

static bool open_journal(void) {
    if (journal < 0) {
        journal = disk_open(path_of("%s/rank-%d", journal_directory.text, job.rank).text, O_WRONLY | O_CREAT | O_TRUNC);
        if (journal < 0 || !disk_sync(journal) || !disk_sync_path(journal_directory.text)) {
            return false;
        }
        (void)!fallocate(journal, FALLOC_FL_KEEP_SIZE, 0, RESERVED_BYTES);
        disk_close(
            disk_open(path_of("%s/" JOURNAL_WITNESS "%d", journal_directory.text, job.rank).text, O_WRONLY | O_CREAT));
    }
    return true;
}

static void give_up(const char *path) {
    is_closed = true;
    report_line(
        "outgrow: warning: cannot keep in %s what %s held: %s. Until the next checkpoint is saved, a resumed run "
        "could not put its files back as they were.",
        journal_directory.text, path, strerror(errno));
    disk_save(path_of("%s/" JOURNAL_IS_INCOMPLETE, journal_directory.text).text, "", 0);
    disk_sync_path(journal_directory.text);
}

static bool read_contents(const struct record *record, const char *path, int source, char *into) {
    return record->kind == WAS_LINK ? readlink(path, into, record->data_bytes) == record->data_bytes
                                    : disk_read(source, into, record->data_bytes, (off_t)record->number);
}

// A file's bytes come from `source`.
static void append(struct record record, const char *path, int source) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    memcpy(record.magic, JOURNAL_MAGIC, sizeof record.magic);
    record.path_bytes = (uint32_t)strlen(path) + 1;
    record.meeting = crew_meetings();
    record.time = ((uint64_t)now.tv_sec * 1000000000) + (uint64_t)now.tv_nsec;
    struct buffer all = {0};
    buffer_append(&all, &record, sizeof record);
    buffer_append(&all, path, record.path_bytes);
    bool written = read_contents(&record, path, source, buffer_extend(&all, record.data_bytes));
    size_t checked = offsetof(struct record, kind);
    BUFFER_ITEMS(&all, struct record)->checksum = checksum(all.bytes + checked, all.size - checked);
    written = written && open_journal() && disk_write(journal, all.bytes, all.size, journal_size) && disk_sync(journal);
    journal_size += (off_t)all.size;
    if (!written) {
        give_up(path);
    }
    buffer_free(&all);
}

static int by_path(const void *one, const void *other) {
    return strcmp(((const struct known_file *)one)->path, ((const struct known_file *)other)->path);
}

static struct known_file *find(const char *path) {
    struct known_file *const *found =
        (struct known_file *const *)tfind(&(struct known_file){.path = path}, &known_files, by_path);
    if (found != NULL) {
        return *found;
    }
    struct known_file *added = private_zeroed(sizeof *added + strlen(path) + 1);
    added->path = memcpy(added + 1, path, strlen(path) + 1);
    REQUIRE(tsearch(added, &known_files, by_path) != NULL);
    return added;
}

static size_t bit_of(const char *path) { return checksum(path, strlen(path)) % (64 * COUNT_OF(opened)); }

static bool may_have_been_opened(const char *path) {
    size_t bit = bit_of(path);
    return all_were_opened || (opened[bit / 64] >> (bit % 64) & 1) != 0;
}

enum change { MAKING, MADE, CHANGING, LOSING };

static struct record record_of(const struct stat *status, size_t size) {
    if (S_ISLNK(status->st_mode)) {
        return (struct record){.kind = WAS_LINK, .data_bytes = (uint32_t)status->st_size};
    }
    return (struct record){
        .kind = S_ISDIR(status->st_mode) ? WAS_DIRECTORY : HAD_SIZE, .mode = status->st_mode, .number = size};
}

// Fortran opens its input as if to make it, and the user may edit that between runs. So it must not be noted.
static void note_first_change(struct known_file *file, enum change change) {
    struct stat status;
    bool exists = change != MADE && lstat(file->path, &status) == 0;
    if (exists ? change == MAKING || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode))
               : change != MADE && errno != ENOENT) {
        return;
    }
    bool keeps_contents = exists && S_ISREG(status.st_mode) && (change != LOSING || may_have_been_opened(file->path));
    file->journal = journals;
    file->size = keeps_contents ? (size_t)status.st_size : 0;
    buffer_free(&file->kept);
    buffer_append_text(&changed, file->path);
    if (!is_closed) {
        append(exists ? record_of(&status, file->size) : (struct record){.kind = WAS_ABSENT}, file->path, -1);
    }
}

static void keep(const struct known_file *file, struct range bytes) {
    int source = range_length(bytes) > 0 ? disk_open(file->path, O_RDONLY) : -1;
    struct stat status;
    if (source >= 0 && fstat(source, &status) == 0) {
        bytes.end = min_size(bytes.end, (size_t)status.st_size); // another rank may have cut the rest off, and kept it
    }
    for (; bytes.start < bytes.end && !is_closed; bytes.start += JOURNAL_MOST_BYTES) {
        uint32_t size = (uint32_t)min_size(range_length(bytes), JOURNAL_MOST_BYTES);
        append((struct record){.kind = HAD_BYTES, .data_bytes = size, .number = bytes.start}, file->path, source);
    }
    disk_close(source);
}

static void keep_what_is_missing(struct known_file *file, struct range bytes) {
    bytes.end = min_size(bytes.end, file->size);
    if (range_length(bytes) == 0) {
        return;
    }
    struct range rest = bytes;
    for (size_t i = 0; i < BUFFER_COUNT(&file->kept, struct range); i++) {
        struct range kept = BUFFER_ITEMS(&file->kept, struct range)[i];
        keep(file, (struct range){rest.start, min_size(rest.end, kept.start)});
        rest.start = max_size(rest.start, kept.end);
    }
    keep(file, rest);
    range_set_add(&file->kept, bytes, 1);
    range_set_normalise(&file->kept, 1);
}

static void note(const char *path, struct range bytes, enum change change) {
    if (path[0] == '\0') {
        return;
    }
    int saved_errno = errno;
    pthread_mutex_lock(&lock);
    struct known_file *file = find(path);
    if (file->journal != journals) {
        note_first_change(file, change);
    }
    if (file->journal == journals) {
        keep_what_is_missing(file, bytes);
    }
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

void undo_before_making(const char *path) { note(path, (struct range){0}, MAKING); }
void undo_note_made(const char *path) { note(path, (struct range){0}, MADE); }
void undo_before_change(const char *path, struct range bytes) { note(path, bytes, CHANGING); }
void undo_before_loss(const char *path) { note(path, (struct range){0, SIZE_MAX}, LOSING); }

void undo_note_opened(const char *path) {
    size_t bit = bit_of(path);
    pthread_mutex_lock(&lock);
    opened[bit / 64] |= UINT64_C(1) << (bit % 64);
    pthread_mutex_unlock(&lock);
}

void undo_assume_all_read(void) { all_were_opened = true; }

void undo_begin(const char *directory) {
    pthread_mutex_lock(&lock);
    journals++;
    journal_directory = path_of("%s", directory);
    journal_size = 0;
    is_closed = false;
    if (job.rank == 0) {
        open_journal();
    }
    pthread_mutex_unlock(&lock);
}

static void forget(void *file) {
    buffer_free(&((struct known_file *)file)->kept);
    private_free(file);
}

struct buffer undo_end(void) {
    pthread_mutex_lock(&lock);
    tdestroy(known_files, forget);
    known_files = NULL;
    struct buffer paths = changed;
    changed = (struct buffer){0};
    disk_close(journal);
    journal = -1;
    is_closed = true;
    pthread_mutex_unlock(&lock);
    return paths;
}
