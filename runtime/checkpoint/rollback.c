#include "checkpoint/rollback.h"

#include "base/checksum.h"
#include "base/settings.h"
#include "checkpoint/store.h"
#include "io/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Where a record lies.
struct step {
    uint64_t journal, meeting, rank, offset, time;
};

static struct buffer bytes; // the record that was read last

static struct path_text journal_path(const struct step *step) {
    return path_of("%s/rank-%d", store_path(UNDO, step->journal).text, (int)step->rank);
}

// Null if there is no whole record there.
static const struct record *read_record(int file, uint64_t offset) {
    struct record record;
    if (!disk_read(file, &record, sizeof record, (off_t)offset) ||
        memcmp(record.magic, JOURNAL_MAGIC, sizeof record.magic) != 0 || record.path_bytes > PATH_MAX ||
        record.data_bytes > JOURNAL_MOST_BYTES) {
        return NULL;
    }
    bytes.size = 0;
    size_t size = sizeof record + record.path_bytes + record.data_bytes;
    size_t checked = offsetof(struct record, kind);
    bool whole = disk_read(file, buffer_extend(&bytes, size), size, (off_t)offset) &&
                 checksum(bytes.bytes + checked, size - checked) == record.checksum;
    return whole ? BUFFER_ITEMS(&bytes, struct record) : NULL;
}

// A crash can tear only the last record, whose change was then never made.
static bool is_last(int file, uint64_t offset, size_t left) {
    if (left > sizeof(struct record) + PATH_MAX + JOURNAL_MOST_BYTES) {
        return false;
    }
    struct buffer rest = {0};
    bool last = disk_read(file, buffer_extend(&rest, left), left, (off_t)offset);
    for (size_t i = 1; last && i + sizeof(struct record) <= left; i++) {
        last =
            memcmp(rest.bytes + i, JOURNAL_MAGIC, strlen(JOURNAL_MAGIC)) != 0 || read_record(file, offset + i) == NULL;
    }
    buffer_free(&rest);
    return last;
}

static bool list_steps(struct step step, struct buffer *steps) {
    struct stat status;
    int file = disk_open(journal_path(&step).text, O_RDONLY);
    bool sound = file >= 0 && fstat(file, &status) == 0;
    for (; sound && step.offset < (uint64_t)status.st_size; step.offset += bytes.size) {
        const struct record *record = read_record(file, step.offset);
        if (record == NULL) {
            sound = is_last(file, step.offset, (size_t)status.st_size - step.offset);
            if (sound) {
                report_line(
                    "outgrow: warning: the last record of %s is not whole. A crash can cause that; if it was damage "
                    "instead, one change to the program's files is not undone.",
                    journal_path(&step).text);
            }
            break;
        }
        step.meeting = record->meeting;
        step.time = record->time > step.time ? record->time : step.time; // the clock may be set back
        buffer_append(steps, &step, sizeof step);
    }
    disk_close(file);
    if (!sound) {
        report_line(
            "outgrow: error: %s is damaged, so the program's files cannot be put back as they were. Empty it to "
            "resume with the files as they are, or the whole checkpoint to start afresh.",
            journal_path(&step).text);
    }
    return sound;
}

// A journal's paths are absolute, so in a copy of a run's directory it would change the original's files.
static bool is_of_this_place(const char *journals) {
    struct buffer place = {0};
    disk_load(path_of("%s/" JOURNAL_PLACE, journals).text, &place);
    buffer_append(&place, "", 1);
    bool same = strcmp(place.bytes, store_working_directory()) == 0;
    if (!same) {
        report_line("outgrow: error: a run in %s left changes to its files that are yet to be undone. Resume it there, "
                    "or empty "
                    "the files %s/rank-* to go on with the files as they are.",
                    place.bytes, journals);
    }
    buffer_free(&place);
    return same;
}

static bool has_journal(uint64_t generation, uint64_t rank) {
    struct path_text path = journal_path(&(struct step){.journal = generation, .rank = rank});
    bool exists = access(path.text, F_OK) == 0;
    if (!exists) {
        report_line(
            "outgrow: error: %s is missing, so the program's files cannot be put back as they were. Make an empty one, "
            "with its directory, to resume with the files as they are.",
            path.text);
    }
    return exists;
}

static bool list_journal(uint64_t journal, struct buffer *steps) {
    struct path_text directory = store_path(UNDO, journal);
    struct path_text mark = path_of("%s/" JOURNAL_IS_INCOMPLETE, directory.text);
    bool sound = access(mark.text, F_OK) != 0;
    if (!sound) {
        report_line("outgrow: error: the last run could not keep what its files held at the checkpoint. Remove %s to "
                    "resume all the same, or the whole checkpoint to start afresh.",
                    mark.text);
    }
    size_t before = steps->size;
    struct buffer witnesses = store_list_all(directory.text, JOURNAL_WITNESS);
    BUFFER_FOR_EACH(uint64_t, rank, &witnesses) { sound = sound && has_journal(journal, *rank); }
    buffer_free(&witnesses);
    struct buffer ranks = store_list_all(directory.text, "rank-");
    BUFFER_FOR_EACH(uint64_t, rank, &ranks) {
        sound = sound && list_steps((struct step){.journal = journal, .rank = *rank}, steps);
    }
    buffer_free(&ranks);
    return sound && (steps->size == before || is_of_this_place(directory.text));
}

static int latest_first(const void *one, const void *other) {
    const struct step *a = one;
    const struct step *b = other;
    uint64_t keys[][2] = {
        {a->journal, b->journal}, {a->meeting, b->meeting}, {a->time, b->time}, {a->offset, b->offset}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(keys) && keys[i][0] == keys[i][1]) {
        i++;
    }
    return (keys[i][0] < keys[i][1]) - (keys[i][0] > keys[i][1]);
}

static bool make_again(const struct record *record, const char *path) {
    const char *contents = path + record->path_bytes;
    struct stat status;
    mode_t kind = record->kind == WAS_DIRECTORY ? S_IFDIR : record->kind == WAS_LINK ? 0 : S_IFREG;
    if (lstat(path, &status) == 0 && (status.st_mode & S_IFMT) != kind) {
        disk_remove(path);
    }
    if (record->kind == WAS_DIRECTORY || record->kind == WAS_LINK) {
        return record->kind == WAS_LINK ? symlink(path_of("%.*s", (int)record->data_bytes, contents).text, path) == 0
                                        : disk_make_directory(path);
    }
    int file = disk_open(path, O_WRONLY | O_CREAT);
    bool done =
        file >= 0 && (record->kind == HAD_BYTES ? disk_write(file, contents, record->data_bytes, (off_t)record->number)
                                                : disk_resize(file, (off_t)record->number) && disk_sync(file));
    if (done && record->kind == HAD_SIZE) {
        fchmod(file, record->mode);
    }
    disk_close(file);
    return done;
}

// A file's bytes are followed by the record of its size, which syncs them.
static bool undo(const struct record *record, const char *path) {
    struct path_text parent = path_of_parent(path);
    if (record->kind == WAS_ABSENT) {
        // A directory that others have put files in stays.
        return disk_remove(path) ? disk_sync_path(parent.text)
                                 : errno == ENOENT || errno == ENOTDIR || errno == ENOTEMPTY;
    }
    return disk_make_directories(parent.text) && make_again(record, path) &&
           (record->kind == HAD_BYTES || disk_sync_path(parent.text));
}

static bool take_step(const struct step *step) {
    int file = disk_open(journal_path(step).text, O_RDONLY);
    const struct record *record = read_record(file, step->offset);
    disk_close(file);
    const char *path = record == NULL ? NULL : (const char *)(record + 1);
    if (record == NULL || !undo(record, path)) {
        report_line("outgrow: error: cannot put %s back as it was at the checkpoint: %s. Mend that and start again.",
                    path == NULL ? "a file" : path, strerror(errno));
        return false;
    }
    return true;
}

bool rollback_files(uint64_t generation) {
    bool sound = true;
    struct buffer generations = store_list_all(settings.checkpoint_directory, GENERATION);
    BUFFER_FOR_EACH(uint64_t, number, &generations) {
        sound = sound && (*number < generation || has_journal(*number, 0));
    }
    buffer_free(&generations);
    struct buffer journals = store_list_all(settings.checkpoint_directory, UNDO);
    struct buffer steps = {0};
    BUFFER_FOR_EACH(uint64_t, journal, &journals) {
        sound = sound && (*journal < generation || list_journal(*journal, &steps));
    }
    if (sound) {
        store_unsettle();
        store_remove_from(GENERATION, generation + 1); // whose files are about to be lost
    }
    if (steps.size > 0) {
        qsort(steps.bytes, BUFFER_COUNT(&steps, struct step), sizeof(struct step), latest_first);
    }
    BUFFER_FOR_EACH(struct step, step, &steps) { sound = sound && take_step(step); }
    if (sound && steps.size > 0) {
        report_line("outgrow: note: undid what the last run did to its files, such as %s, after its %s.",
                    bytes.bytes + sizeof(struct record), generation > 0 ? "checkpoint" : "start");
    }
    buffer_free(&journals);
    buffer_free(&steps);
    buffer_free(&bytes);
    return sound;
}
