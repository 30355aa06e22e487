#include "checkpoint/pauses.h"

#include "base/private_heap.h"
#include "checkpoint/interface.h"
#include "checkpoint/language_buffers.h"
#include "checkpoint/objects.h"
#include "checkpoint/process.h"
#include "checkpoint/recovery.h"
#include "checkpoint/saving.h"
#include "checkpoint/triggers.h"
#include "checkpoint/unsavable.h"
#include "io/reopening.h"
#include "io/statements.h"
#include "memory/arena.h"
#include "memory/coherence.h"
#include "memory/range_set.h"
#include "memory/shared_heap.h"
#include "net/exchange.h"
#include "netcdf/service.h"
#include "openmp/queries.h"
#include "openmp/team.h"

#include <errno.h>
#include <time.h>

static struct identity identity;
static void (*stop_job)(int status);

// Why a thread has paused.
static PER_THREAD enum { BY_TRIGGER, IF_DUE, IN_ANY_CASE } occasion;

static struct buffer begin_manifest(enum checkpoint_kind kind) {
    struct buffer manifest = {0};
    BUFFER_PUSH(&manifest, struct manifest, kind, time(NULL), (uint64_t)job.ranks, (uint64_t)self.next_size,
                (uint64_t)team_capacity, identity, omp_get_wtime());
    buffer_append_part(&manifest, objects.bytes, kind == NAMED ? objects.size : 0);
    return manifest;
}

// So that a trouble that lasts is named once.
static bool is_news(struct path_text trouble) {
    static struct path_text last_named;
    bool is_new = trouble.text[0] != '\0' && strcmp(trouble.text, last_named.text) != 0;
    if (is_new) {
        last_named = trouble;
    }
    return is_new;
}

static void save_objects(void) {
    objects_before_saving();
    buffers_flush_all();
    struct path_text unflushed = netcdf_sync_all();
    if (is_news(unflushed)) {
        report_line("outgrow: warning: %s, so a run that resumes from this checkpoint finds it incomplete. Save after "
                    "nc_enddef or nc_close has succeeded.",
                    unflushed.text);
    }
    struct buffer manifest = begin_manifest(NAMED);
    buffer_append_part(&manifest, NULL, 0);
    buffer_append_part(&manifest, NULL, 0);
    struct buffer wanted = objects_addresses();
    saving_start(&manifest, &wanted);
    buffer_free(&wanted);
}

// Everything but what lies below the stack pointers, and what rank 0's heap knows to be free.
static struct buffer live_addresses(const struct buffer *threads) {
    struct buffer set = {0};
    BUFFER_PUSH(&set, struct range, 0, STACK_ADDRESSES.start);
    BUFFER_FOR_EACH(struct saved_thread, thread, threads) {
        BUFFER_PUSH(&set, struct range, thread->in_use_from, thread->stack.end);
    }
    struct buffer facts = shared_heap_describe();
    uintptr_t start = HEAP_ADDRESSES.start;
    BUFFER_FOR_EACH(struct heap_fact, fact, &facts) {
        if (fact->kind == FACT_STALE_RUN) {
            buffer_append(&set, &(struct range){start, fact->start}, start < fact->start ? sizeof(struct range) : 0);
            start = fact->start + fact->value;
        }
    }
    BUFFER_PUSH(&set, struct range, start, ADDRESS_LIMIT);
    buffer_free(&facts);
    range_set_normalise(&set, 1);
    return set;
}

static void save_everything(const struct buffer *threads) {
    struct buffer process = {0};
    process_save(&process);
    if (netcdf_set_aside(&process)) {
        struct buffer manifest = begin_manifest(AUTOMATIC);
        buffer_append_part(&manifest, threads->bytes, threads->size);
        buffer_append_part(&manifest, process.bytes, process.size);
        struct buffer wanted = live_addresses(threads);
        saving_start(&manifest, &wanted);
        buffer_free(&wanted);
    }
    netcdf_take_up();
    buffer_free(&process);
}

static struct path_text find_obstacle(void) {
    if (recovered.generation > 0 && recovered.manifest.kind == NAMED) {
        return path_of("the directory has persistent objects, and the program has marked none");
    }
    if (statement_is_open()) {
        return path_of("the program is inside an I/O statement");
    }
    struct path_text obstacle = unsavable_obstacle();
    obstacle = obstacle.text[0] != '\0' ? obstacle : reopening_obstacle();
    return obstacle.text[0] != '\0' ? obstacle : netcdf_obstacle();
}

static bool is_hindered(void) {
    struct path_text obstacle = find_obstacle();
    if (is_news(obstacle)) {
        report_line("outgrow: warning: no checkpoint can be saved as long as %s.", obstacle.text);
    }
    return obstacle.text[0] != '\0';
}

static void stop_after_saving(uint64_t published_before) {
    saving_wait();
    bool saved = saving_published() > published_before;
    report_line("outgrow: stopping on SIGTERM, %s.",
                saved ? "with the run saved. The same command resumes it" : "without a new checkpoint");
    stop_job(saved ? STATUS_SAVED_AND_STOPPED : STATUS_STOPPED);
}

// Marked data is consistent only where the program says so, and never inside a transaction.
static bool is_wanted(void) {
    if (objects_are_frozen || (objects_are_in_use() && occasion == BY_TRIGGER)) {
        return false;
    }
    return occasion == IN_ANY_CASE || (triggers_due() && !saving_is_busy());
}

static void save(const struct buffer *threads) {
    if (!is_wanted()) {
        return;
    }
    saving_wait();
    if (!objects_are_in_use() && is_hindered()) {
        triggers_postpone();
        return;
    }
    uint64_t published_before = saving_published();
    triggers_note_taken();
    objects_are_in_use() ? save_objects() : save_everything(threads);
    if (triggers_want_stop()) {
        stop_after_saving(published_before);
    }
}

// In the order of their ids.
static struct buffer gather_threads(struct saved_thread own) {
    struct buffer threads = {0};
    if (self.size == 1) {
        buffer_append(&threads, &own, sizeof own);
        return threads;
    }
    buffer_append(team_contribution(), &own, sizeof own);
    team_gather(false);
    struct saved_thread *all = self.id == 0 ? buffer_extend(&threads, (size_t)self.size * sizeof own) : NULL;
    for (const struct parcel *parcel = NULL;
         all != NULL && (parcel = exchange_next(PARCEL_PARTIALS, parcel)) != NULL;) {
        for (struct reader list = parcel->contents; list.left > 0;) {
            struct saved_thread thread = READ(&list, struct saved_thread);
            all[thread.id] = thread;
        }
    }
    return threads;
}

static void stand_still(const struct context *context) {
    int saved_errno = errno;
    uintptr_t pointer = context_stack_pointer(context);
    struct buffer threads = gather_threads(
        (struct saved_thread){page_addresses(arena_extent(page_number(pointer))), pointer, context, (uint64_t)self.id});
    if (self.id == 0) {
        allocates_shared = false;
        save(&threads);
        allocates_shared = true;
    }
    buffer_free(&threads);
    team_barrier();
    errno = saved_errno;
}

static void on_pause(void) {
    occasion = BY_TRIGGER;
    team_capture(stand_still);
}

static void ask_for_pause(void) {
    if (!objects_are_in_use() && !saving_is_busy()) {
        team_want_pause();
    }
}

static void pause_on_request(const char *function) {
    if (thread_role == ROLE_SOLO || (thread_role == ROLE_TEAM && self.size == 1)) {
        fail("%s was called by one thread of a team. Have all call it, as they would a barrier.", function);
    }
    if (checkpoints_are_on()) {
        team_capture(stand_still);
    }
}

void outgrow_checkpoint(void) {
    occasion = IN_ANY_CASE;
    pause_on_request("outgrow_checkpoint");
}

void outgrow_checkpoint_if_due(void) {
    occasion = IF_DUE;
    if (thread_role != ROLE_SERIAL || (checkpoints_are_on() && triggers_due())) {
        pause_on_request("outgrow_checkpoint_if_due");
    }
}

int outgrow_first_run(void) { return recovered.generation == 0 || resumes_automatically(); }

void pauses_init(struct identity given, void (*stop)(int status)) {
    identity = given;
    stop_job = stop;
    team_on_pause(on_pause);
    if (job.rank == 0) {
        triggers_start(ask_for_pause);
    }
}
