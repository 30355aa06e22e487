// The life of a rank. The linker sends the C start-up code here, before the program's constructors and main.
#include "base/private_heap.h"
#include "base/settings.h"
#include "checkpoint/service.h"
#include "io/crew.h"
#include "io/delegate.h"
#include "memory/budget.h"
#include "memory/directory.h"
#include "memory/fault.h"
#include "memory/fetch.h"
#include "memory/malloc.h"
#include "memory/readers.h"
#include "memory/shared_heap.h"
#include "memory/spill.h"
#include "memory/tokens.h"
#include "memory/updates.h"
#include "net/links.h"
#include "net/transport.h"
#include "netcdf/service.h"
#include "openmp/block_writes.h"
#include "openmp/queries.h"
#include "openmp/team.h"
#include "os/images.h"
#include "os/layout.h"
#include "os/machine.h"
#include "os/pages.h"
#include "os/program_signals.h"
#include "os/signals.h"
#include "os/threads.h"
#include "stop.h"
#include "trace/metrics.h"
#include "trace/trace.h"

#include <alloca.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define UNLIMITED_STACK_BYTES (16 * GIB)
#define THREAD_STACK_BYTES (64 * MIB)
enum { STATUS_MISUSE = 2, LINK_SECONDS = 30 };

struct entry {
    int (*main)(int, char **, char **);
    int argument_count;
    char **arguments;
    void (*init)(void), (*fini)(void), (*loader_fini)(void);
    void *stack_end;
};

// What rank 0 tells the others.
struct briefing {
    bool valid;
    struct settings settings;
    uint64_t fingerprint;
    size_t main_stack_bytes;
};

static struct entry entry;
static struct outset outset;

static void before_constructors(int count, char **arguments, char **environment) {
    (void)count;
    layout_fix(arguments, environment);
    checkpoint_prepare_process(environment);
}

__attribute__((section(".preinit_array"), used)) static void (*const preinit)(int, char **,
                                                                              char **) = before_constructors;

static _Noreturn void refuse_to_start(int status) {
    transport_close();
    _exit(job.rank == 0 ? status : 0);
}

// Returns the size of the main thread's stack.
static size_t agree(uint64_t fingerprint, size_t stack_limit, struct node node) {
    static struct briefing briefing;
    if (job.rank == 0) {
        briefing.valid = settings_read(environ, &briefing.settings) && netcdf_accepts(&briefing.settings) &&
                         checkpoint_accepts(&briefing.settings) &&
                         (briefing.settings.metrics_path[0] == '\0' || metrics_open(briefing.settings.metrics_path));
        briefing.fingerprint = fingerprint;
        briefing.main_stack_bytes = min_size(stack_limit, UNLIMITED_STACK_BYTES);
    }
    transport_broadcast(&briefing, sizeof briefing);
    if (!briefing.valid) {
        refuse_to_start(STATUS_MISUSE);
    }
    if (briefing.fingerprint != fingerprint) {
        fail("this rank did not load the same program and libraries, at the same addresses, as rank 0. Use the same "
             "files and LD_LIBRARY_PATH on all nodes; in a container, allow personality(ADDR_NO_RANDOMIZE).");
    }
    settings = briefing.settings;
    bool nothing_to_hide = node.ranks == job.ranks && settings.overlap == OVERLAP_AUTOMATIC;
    if (nothing_to_hide || job.ranks == 1 || settings.ignore_footprints) {
        settings.overlap = OVERLAP_NEVER;
    }
    return briefing.main_stack_bytes;
}

// libstdc++ sets up its own side of std::cout and the others here. Only rank 0 runs constructors, but all need this.
static void construct_standard_streams(void) {
    void (*construct)(void *) = (void (*)(void *))dlsym(RTLD_DEFAULT, "_ZNSt8ios_base4InitC1Ev");
    static char object;
    if (construct != NULL) {
        construct(&object);
    }
}

static void open_memory(struct node node, size_t stack_bytes) {
    bool given = settings.memory_bytes > 0;
    budget_init(given ? settings.memory_bytes : machine_memory_bytes() / (size_t)node.ranks, given);
    pages_open(settings.pages);
    directory_init();
    struct buffer values = {0};
    size_t initialised_images = job.rank == 0 && !outset.resumes ? image_count : 0;
    for (size_t i = 0; i < initialised_images; i++) {
        buffer_append(&values, (const void *)images[i].globals.start,
                      images[i].initialised_end - images[i].globals.start);
    }
    // The first thread of a rank runs main on rank 0, and is one of the team elsewhere.
    size_t thread_stack_bytes = max_size(settings.stack_bytes, min_size(stack_bytes, THREAD_STACK_BYTES));
    arena_open(outset.stack_zone, max_size(stack_bytes, thread_stack_bytes), thread_stack_bytes);
    struct reader saved = {values.bytes, values.size};
    for (size_t i = 0; i < initialised_images; i++) {
        for (uintptr_t number = page_number(images[i].globals.start); number < page_number(images[i].initialised_end);
             number++) {
            home_populate((struct range){number, number + 1}, reader_take(&saved, PAGE_BYTES), false);
        }
    }
    buffer_free(&values);
    shared_heap_init(outgrow_split_fill);
    malloc_init();
}

static void size_team(struct node node) {
    size_t own_cores = min_size((size_t)node.own_cores, (size_t)(node.cores / node.ranks));
    int cores_per_rank = (int)max_size(transport_minimum(min_size(own_cores, MAX_THREADS_PER_RANK)), 1);
    int threads_per_rank = settings.threads_per_rank > 0 ? settings.threads_per_rank : cores_per_rank;
    int size = settings.team > 0 ? settings.team : (int)min_size((size_t)threads_per_rank * (size_t)job.ranks, INT_MAX);
    team_init(size, outset.resumes ? outset.cores : cores_per_rank * job.ranks, (int)own_cores);
}

static bool resolve(uintptr_t address, bool writing) {
    if (arena_may_fault((void *)address)) {
        stop_if_too_late();
    }
    return fault_resolve(address, writing);
}

// The program's handler may fault, and its volatile flags count as atomics.
static bool handler_must_wait(void) { return engine_locked_here() || token_is_busy(ATOMICS); }

static void open_services(void) {
    exchange_init();
    home_init();
    fetch_init();
    updates_init();
    readers_init();
    spill_init();
    tokens_init();
    delegate_init();
    crew_init();
    netcdf_init();
    checkpoint_init(stop_now);
    stop_init();
    signals_install((struct fault_handlers){resolve, fault_explain});
    program_signals_init(handler_must_wait);
    engine_start();
}

static size_t bytes_to_copy(char *const *strings) {
    size_t bytes = sizeof *strings;
    for (; *strings != NULL; strings++) {
        bytes += sizeof *strings + strlen(*strings) + 1;
    }
    return bytes;
}

static char **copy_strings(char *const *strings, void *into) {
    char **copy = into;
    size_t count = 0;
    while (strings[count] != NULL) {
        count++;
    }
    char *text = (char *)(copy + count + 1);
    for (size_t i = 0; i < count; i++) {
        copy[i] = text;
        text = stpcpy(text, strings[i]) + 1;
    }
    copy[count] = NULL;
    return copy;
}

// NOLINTBEGIN(bugprone-reserved-identifier): names that the linker's --wrap dictates
int __real___libc_start_main(int (*main)(int, char **, char **), int argument_count, char **arguments,
                             void (*init)(void), void (*fini)(void), void (*loader_fini)(void), void *stack_end);

int __cxa_atexit(void (*function)(void *), void *argument, void *library);

// On the shared stack, where arguments and environment are copied so that every rank can read them.
static void run_program(void) {
    team_enter_main();
    environ = copy_strings(environ, alloca(bytes_to_copy(environ)));
    char **arguments = copy_strings(entry.arguments, alloca(bytes_to_copy(entry.arguments)));
    checkpoint_enter_program();
    errno = 0; // as C promises, whatever MPI has left there
    images_run_constructors(entry.argument_count, arguments, environ);
    __real___libc_start_main(entry.main, entry.argument_count, arguments, entry.init, entry.fini, entry.loader_fini,
                             entry.stack_end);
}

EXPORT int __wrap___libc_start_main(int (*main)(int, char **, char **), int argument_count, char **arguments,
                                    void (*init)(void), void (*fini)(void), void (*loader_fini)(void),
                                    void *stack_end) {
    entry = (struct entry){main, argument_count, arguments, init, fini, loader_fini, stack_end};
    size_t stack_limit = layout_restore_stack_limit();
    uint64_t fingerprint = layout_fingerprint(); // before MPI loads its plugins
    arena_reserve();
    images_find();
    construct_standard_streams();
    netcdf_load();
    struct node node = transport_open();
    size_t stack_bytes = agree(fingerprint, stack_limit, node);
    if (node.ranks < job.ranks) {
        links_watch(settings.link_seconds > 0 ? settings.link_seconds : LINK_SECONDS);
    }
    outset = checkpoint_recover(fingerprint, arguments);
    if (!outset.may_start) {
        refuse_to_start(EXIT_FAILURE);
    }
    if (outset.resumes && job.rank == 0) {
        __cxa_atexit((void (*)(void *))loader_fini, NULL, NULL); // as the C library's start-up would
    }
    open_memory(node, stack_bytes);
    size_team(node);
    queries_start_clock(outset.elapsed_seconds);
    struct range stack = arena_open_stack(0);
    trace_open();
    open_services();
    thread_switch_stack(job.rank == 0 ? run_program : team_serve, stack);
}
// NOLINTEND(bugprone-reserved-identifier)
