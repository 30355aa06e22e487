#include "checkpoint/service.h"

#include "base/private_heap.h"
#include "base/sizes.h"
#include "checkpoint/loading.h"
#include "checkpoint/objects.h"
#include "checkpoint/pauses.h"
#include "checkpoint/process.h"
#include "checkpoint/recovery.h"
#include "checkpoint/saving.h"
#include "checkpoint/store.h"
#include "checkpoint/triggers.h"
#include "io/descriptors.h"
#include "io/undo.h"
#include "memory/arena.h"
#include "netcdf/service.h"
#include "openmp/team.h"
#include "os/layout.h"

#include <errno.h>
#include <stdlib.h>

// The main thread's stack stays in the first. The others of a resumed region are in one more, and new ones in the
// third.
enum { STACK_ZONES = 3 };

static struct identity identity;

void checkpoint_prepare_process(char **environment) {
    static const char name[] = "OUTGROW_CHECKPOINT=";
    for (; *environment != NULL; environment++) {
        if (strncmp(*environment, name, strlen(name)) == 0 && *skip_blanks(*environment + strlen(name)) != '\0') {
            context_fix_jump_key();
            triggers_catch_signals();
        }
    }
}

bool checkpoint_accepts(struct settings *wanted) {
    struct path_text local = path_of("%s", wanted->local_directory);
    if (local.text[0] != '\0' && realpath(local.text, wanted->local_directory) == NULL) {
        report_line("outgrow: error: OUTGROW_LOCAL_STORAGE=%s: %s. Name a directory that each node has.", local.text,
                    strerror(errno));
        return false;
    }
    if (wanted->checkpoint_directory[0] == '\0' && wanted->checkpoint_seconds > 0) {
        report_line("outgrow: error: OUTGROW_CHECKPOINT_EVERY is set, but OUTGROW_CHECKPOINT is not. Name a directory "
                    "with that.");
        return false;
    }
    return wanted->checkpoint_directory[0] == '\0' || store_claim(wanted->checkpoint_directory);
}

static struct range stack_zone(size_t index) {
    size_t bytes = range_length(STACK_ADDRESSES) / STACK_ZONES;
    return (struct range){STACK_ADDRESSES.start + (index * bytes), STACK_ADDRESSES.start + ((index + 1) * bytes)};
}

static const struct saved_thread *saved_threads(void) { return (const struct saved_thread *)recovered.threads.next; }
static int saved_thread_count(void) { return (int)(recovered.threads.left / sizeof(struct saved_thread)); }

// Frames hold the addresses of the main thread's own variables, such as errno.
static struct identity identity_of(uint64_t fingerprint, char **arguments) {
    struct identity own = {fingerprint ^ (uintptr_t)&errno, 1};
    layout_mix(&own.arguments, store_working_directory(), strlen(store_working_directory()) + 1);
    for (char **argument = arguments + 1; *argument != NULL; argument++) {
        layout_mix(&own.arguments, *argument, strlen(*argument) + 1);
    }
    return own;
}

struct outset checkpoint_recover(uint64_t fingerprint, char **arguments) {
    if (!checkpoints_are_on()) {
        return (struct outset){.may_start = true, .stack_zone = STACK_ADDRESSES};
    }
    triggers_catch_signals();
    identity = identity_of(fingerprint, arguments);
    if (!recovery_run(identity)) {
        return (struct outset){0};
    }
    descriptors_watch();
    if (recovered.generation > 0) {
        undo_assume_all_read();
    }
    if (!resumes_automatically()) {
        return (struct outset){.may_start = true, .stack_zone = stack_zone(0)};
    }
    if (job.rank == 0) {
        process_restore_early(&recovered.process);
    }
    bool second_is_taken = range_holds(stack_zone(1), saved_threads()[saved_thread_count() - 1].stack.start);
    return (struct outset){true, true, stack_zone(second_is_taken ? 2 : 1), (int)recovered.manifest.cores,
                           recovered.manifest.elapsed_seconds};
}

void checkpoint_init(void (*stop)(int status)) {
    if (!checkpoints_are_on()) {
        return;
    }
    if (resumes_automatically()) {
        for (int id = 0; id < saved_thread_count(); id++) {
            arena_adopt_stack(saved_threads()[id].stack, team_rank_of(id, saved_thread_count()));
        }
        loading_restore_heap();
    }
    saving_init(recovered.generation);
    pauses_init(identity, stop);
}

void checkpoint_enter_program(void) {
    if (checkpoints_are_on()) {
        process_note_environment();
    }
    if (!resumes_automatically()) {
        return;
    }
    allocates_shared = false;
    loading_copy((struct range){0, ADDRESS_LIMIT}, 0);
    process_restore_late(&recovered.process);
    descriptors_provide_for_streams();
    netcdf_restore(recovered.process);
    allocates_shared = true;
    struct buffer contexts = {0};
    for (int id = 0; id < saved_thread_count(); id++) {
        BUFFER_PUSH(&contexts, const struct context *, saved_threads()[id].context);
    }
    team_resume(BUFFER_ITEMS(&contexts, const struct context *), saved_thread_count());
}

void checkpoint_finish(int status) {
    if (!checkpoints_are_on()) {
        return;
    }
    allocates_shared = false;
    bool last_save_failed = !saving_wait();
    bool has_saved = recovered.generation > 0 || saving_published() > 0;
    bool is_named = has_saved && (saving_published() > 0 ? saving_published_kind() : recovered.manifest.kind) == NAMED;
    if (has_saved && (status != 0 || objects_are_frozen || (is_named && last_save_failed))) {
        report_line(
            "outgrow: note: the %s, so the checkpoint in %s is kept. The same command resumes from it; remove it to "
            "start afresh.",
            status != 0 || objects_are_frozen ? "program did not end well" : "last save failed",
            settings.checkpoint_directory);
        return;
    }
    saving_sync_files();
    is_named ? store_settle() : store_clear();
}
