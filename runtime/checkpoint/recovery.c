#include "checkpoint/recovery.h"

#include "base/job.h"
#include "base/settings.h"
#include "checkpoint/loading.h"
#include "checkpoint/rollback.h"
#include "checkpoint/store.h"
#include "net/transport.h"

#include <errno.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

struct recovery recovered;

// What rank 0 proposes. The manifest follows.
struct candidate {
    enum { NONE_SAVED, REFUSED, TRY } verdict;
    uint64_t generation;
    size_t manifest_bytes;
};

static struct buffer manifest;

static bool all_agree(bool own) { return transport_minimum(own) != 0; }

static bool is_for_this_job(const struct manifest *saved, struct identity identity) {
    const char *other = saved->kind != AUTOMATIC                  ? NULL
                        : saved->identity.build != identity.build ? "another build of the program or its libraries"
                        : saved->identity.arguments != identity.arguments
                            ? "other arguments, or in another working directory"
                            : NULL;
    if (other != NULL) {
        report_line(
            "outgrow: error: the checkpoint in %s is of a run with %s. Start the program as it was then, or name "
            "another directory, or remove this one.",
            settings.checkpoint_directory, other);
    }
    return other == NULL;
}

// Takes the newest off the list.
static struct candidate next_candidate(struct buffer *generations, struct identity identity) {
    while (generations->size > 0) {
        generations->size -= sizeof(uint64_t);
        uint64_t number = *(const uint64_t *)(generations->bytes + generations->size);
        struct path_text path = path_of("%s/manifest", store_path(GENERATION, number).text);
        const char *trouble = sealed_load(path.text, MANIFEST_MAGIC, number, &manifest);
        if (trouble == NULL) {
            bool fits = is_for_this_job(BUFFER_ITEMS(&manifest, struct manifest), identity);
            return (struct candidate){fits ? TRY : REFUSED, number, manifest.size};
        }
        if (trouble == sealed_is_newer) {
            report_line("outgrow: error: cannot read %s: %s. Rebuild the program with that.", path.text, trouble);
            return (struct candidate){.verdict = REFUSED};
        }
        report_line("outgrow: warning: %s is damaged: %s.", path.text, trouble);
    }
    report_line("outgrow: error: no generation in %s is whole. Restore it from a copy, or remove it to start afresh.",
                settings.checkpoint_directory);
    return (struct candidate){.verdict = REFUSED};
}

static bool try_candidate(struct candidate candidate) {
    manifest.size = 0;
    transport_broadcast(buffer_extend(&manifest, candidate.manifest_bytes), candidate.manifest_bytes);
    struct reader parts = reader_of(&manifest);
    recovered.manifest = READ(&parts, struct manifest);
    recovered.objects = reader_take_part(&parts);
    recovered.threads = reader_take_part(&parts);
    recovered.process = reader_take_part(&parts);
    return all_agree(loading_prepare(candidate.generation, (int)recovered.manifest.ranks));
}

// Of the generations and the journals, since either may have been lost.
static uint64_t newest_number(void) {
    static const char *const prefixes[] = {GENERATION, UNDO};
    uint64_t newest = 0;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        struct buffer numbers = store_list_all(settings.checkpoint_directory, prefixes[i]);
        BUFFER_FOR_EACH(uint64_t, number, &numbers) { newest = max_size(newest, *number); }
        buffer_free(&numbers);
    }
    return newest;
}

static void announce(uint64_t newest) {
    char when[32];
    struct tm calendar;
    strftime(when, sizeof when, "%F %T UTC", gmtime_r(&(time_t){recovered.manifest.time}, &calendar));
    report_line("outgrow: note: %s generation %" PRIu64 " in %s, saved at %s.",
                recovered.generation < newest ? "falling back to" : "resuming from", recovered.generation,
                settings.checkpoint_directory, when);
}

// The journal of a run that never saved says whose it is, since no manifest does.
static bool prepare_directory(struct identity identity) {
    struct path_text owner = path_of("%s/identity", store_path(UNDO, 0).text);
    struct buffer saved = {0};
    bool is_own = recovered.generation > 0 || (disk_load(owner.text, &saved) && saved.size == sizeof identity &&
                                               memcmp(saved.bytes, &identity, saved.size) == 0);
    buffer_free(&saved);
    bool is_in_order = store_is_settled() && recovered.generation == newest_number();
    if (is_own && !is_in_order && !rollback_files(recovered.generation)) {
        return false;
    }
    store_remove_from(GENERATION, recovered.generation + 1);
    store_settle();
    store_remove_from(UNDO, is_in_order ? 0 : recovered.generation); // files may have been edited since a run finished
    bool ready = store_add_journals(recovered.generation) &&
                 (recovered.generation > 0 || disk_save(owner.text, &identity, sizeof identity));
    if (!ready) {
        report_line("outgrow: warning: cannot write to %s: %s.", settings.checkpoint_directory, strerror(errno));
    }
    return true;
}

static bool sees_directory(void) {
    bool sees = access(path_of("%s/" STORE_LOCK, settings.checkpoint_directory).text, F_OK) == 0;
    if (!sees) {
        report_line(
            "outgrow: error: rank %d does not see %s. Put OUTGROW_CHECKPOINT on a file system that all nodes share.",
            job.rank, settings.checkpoint_directory);
    }
    return sees;
}

bool recovery_run(struct identity identity) {
    if (!all_agree(sees_directory())) {
        return false;
    }
    struct buffer generations =
        job.rank == 0 ? store_list_all(settings.checkpoint_directory, GENERATION) : (struct buffer){0};
    uint64_t newest =
        generations.size == 0 ? 0 : *(const uint64_t *)(generations.bytes + generations.size - sizeof newest);
    struct candidate candidate = {NONE_SAVED, 0, 0};
    do {
        candidate = newest > 0 ? next_candidate(&generations, identity) : candidate;
        transport_broadcast(&candidate, sizeof candidate);
    } while (candidate.verdict == TRY && !try_candidate(candidate));
    buffer_free(&generations);
    if (candidate.verdict == REFUSED) {
        return false;
    }
    recovered.generation = candidate.generation;
    if (job.rank == 0 && recovered.generation > 0) {
        announce(newest);
    }
    return all_agree(job.rank > 0 || prepare_directory(identity));
}
