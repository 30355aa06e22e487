#include "pmpi/calls.h"

#include "base/sizes.h"
#include "trace/allocations.h"
#include "trace/stacks.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { POLLING_RECORD_NS = 200000, KNOWN_CALLERS = 251, STATUS_MISUSE = 2 };

static struct counter_choice counters[HARDWARE_COUNTERS];
static atomic_int threads;

static PER_THREAD bool started;
static PER_THREAD struct record polling;
static PER_THREAD uint64_t polling_start;

static void start_thread(void) {
    started = true;
    activity_start_thread(threads++, counters);
}

bool call_is_between(void) { return TRACING && started && trace_header->finished_at == 0 && !activity_is_waiting(); }

bool call_begin(void) {
    if (!TRACING || activity_is_waiting() || trace_header->finished_at != 0) {
        return false;
    }
    if (!started) {
        start_thread();
    }
    return activity_begin_wait();
}

static void settle_polling(void) {
    if (polling.count > 0) {
        recorder_write(polling);
        polling.count = 0;
    }
}

void call_note(struct record record) {
    settle_polling();
    record.time = recorder_now();
    recorder_write(record);
}

uint64_t call_bytes(int count, MPI_Datatype type) {
    MPI_Count size = 0;
    return count > 0 && PMPI_Type_size_x(type, &size) == MPI_SUCCESS ? (uint64_t)count * (uint64_t)size : 0;
}

// A language's binding stands between the program and the wrapper. Its frame has one size, so it is unwound only once.
static uintptr_t site_of(const uintptr_t *frame) {
    static PER_THREAD struct {
        uintptr_t caller;
        ptrdiff_t way_back;
    } known[KNOWN_CALLERS];
    uintptr_t caller = frame[1];
    if (stacks_is_in_executable(caller)) {
        return caller - 1;
    }
    size_t slot = caller % KNOWN_CALLERS;
    if (known[slot].caller != caller) {
        Dl_info file;
        bool binding = dladdr((void *)caller, &file) != 0 && strstr(file.dli_fname, "/libmpi") != NULL;
        const uintptr_t *way = binding ? stacks_way_into_executable() : NULL;
        known[slot].caller = caller;
        known[slot].way_back = way == NULL ? 1 : way - frame;
    }
    uintptr_t site = frame[known[slot].way_back];
    return (stacks_is_in_executable(site) ? site : caller) - 1;
}

void call_end(const char *name, const uintptr_t *frame, bool fruitless) {
    struct record call = {.site = site_of(frame), .count = 1, .kind = RECORD_CALL};
    allocations_name((const void *)call.site, 0, name);
    activity_end_wait(&call);
    if (!fruitless || polling.site != call.site || call.time - polling_start > POLLING_RECORD_NS) {
        settle_polling();
    }
    if (!fruitless) {
        recorder_write(call);
        activity_note_progress(call.time);
    } else if (polling.count == 0) {
        polling = call;
        polling_start = call.time;
    } else {
        polling = (struct record){call.time, call.site, polling.first + call.first, .count = polling.count + 1,
                                  .kind = RECORD_CALL};
    }
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    value = skip_blanks(value == NULL ? "" : value);
    return *value == '\0' ? NULL : value;
}

static void refuse(const char *name, const char *remedy) {
    fprintf(stderr, "outgrow: error: %s=%s is not valid. Give %s.\n", name, setting(name), remedy);
    PMPI_Abort(MPI_COMM_WORLD, STATUS_MISUSE);
}

static void stop_in_child(void) { trace_header = NULL; }

static void open_trace(void) {
    const char *given = setting("OUTGROW_TRACE");
    struct trace_options options = {.origin = TRACE_OF_MPI};
    // A script may start a program that Outgrow has built, which traces itself. Its allocator shows it.
    stacks_init();
    if (given == NULL || trace_header != NULL || stacks_is_in_executable((uintptr_t)dlsym(RTLD_DEFAULT, "pvalloc"))) {
        return;
    }
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%.*s", (int)length_before_final_blanks(given), given);
    options.directory = directory;
    if (setting("OUTGROW_TRACE_LIMIT") != NULL && !size_read(setting("OUTGROW_TRACE_LIMIT"), 1, &options.most_bytes)) {
        refuse("OUTGROW_TRACE_LIMIT", "a size such as 4G");
    }
    if (setting("OUTGROW_COUNTERS") != NULL && !counter_choices_read(setting("OUTGROW_COUNTERS"), counters)) {
        refuse("OUTGROW_COUNTERS", COUNTER_CHOICES_EXPECTED);
    }
    PMPI_Comm_rank(MPI_COMM_WORLD, &options.rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &options.ranks);
    options.run = recorder_now() ^ (uint64_t)time(NULL) << 32;
    PMPI_Bcast(&options.run, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    if (!recorder_open(options)) {
        perror("outgrow: cannot write the trace");
        refuse("OUTGROW_TRACE", "a directory that every node may write to");
    }
    pthread_atfork(NULL, NULL, stop_in_child);
    ORIGINAL(PMPI_Barrier)(MPI_COMM_WORLD);
    recorder_start_clock();
    start_thread();
}

EXPORT int PMPI_Init(int *count, char ***arguments) {
    int result = ORIGINAL(PMPI_Init)(count, arguments);
    open_trace();
    return result;
}
ALSO_WITHOUT_P(Init);

EXPORT int PMPI_Init_thread(int *count, char ***arguments, int required, int *provided) {
    int result = ORIGINAL(PMPI_Init_thread)(count, arguments, required, provided);
    open_trace();
    return result;
}
ALSO_WITHOUT_P(Init_thread);

EXPORT int PMPI_Finalize(void) {
    if (TRACING) {
        settle_polling();
        activity_finish_thread();
        recorder_close();
    }
    return ORIGINAL(PMPI_Finalize)();
}
ALSO_WITHOUT_P(Finalize);
