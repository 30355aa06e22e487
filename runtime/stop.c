#include "stop.h"

#include "base/private_heap.h"
#include "base/settings.h"
#include "checkpoint/service.h"
#include "memory/shared_heap.h"
#include "net/engine.h"
#include "net/transport.h"
#include "netcdf/service.h"
#include "openmp/queries.h"
#include "trace/metrics.h"
#include "trace/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int exit_status;
static bool exiting_quickly;
static PER_THREAD bool stopped_here;

static void leave_job(void) {
    double seconds = omp_get_wtime();
    TRACE(trace_close());
    transport_drain();
    if (settings.metrics_path[0] != '\0') {
        metrics_write(seconds);
    }
    transport_close();
}

static void on_stop(struct message *message) {
    (void)message;
    fflush(NULL);
    leave_job();
    _exit(0);
}

// Keeps the lock for good, which halts this rank's other threads at their next step into the runtime.
static void stop_job(void) {
    engine_lock();
    stopped_here = true;
    shared_heap_close();
    for (int rank = 1; rank < job.ranks; rank++) {
        struct buffer message = message_begin(MESSAGE_STOP);
        engine_send(rank, &message);
    }
    leave_job();
}

// After the program's own exit handlers and destructors, and before those of MPI's libraries.
__attribute__((destructor(101))) static void after_program(void) {
    bool must_fail = netcdf_close_all();
    fflush(NULL);
    checkpoint_finish(must_fail ? EXIT_FAILURE : exit_status);
    stop_job();
    if (must_fail && exit_status == 0) {
        _exit(1);
    }
}

void stop_if_too_late(void) {
    if (stopped_here) {
        fflush(NULL);
        _exit(exit_status);
    }
}

void stop_now(int status) {
    stop_job();
    _exit(status);
}

void outgrow_exit_at_once(int status) {
    checkpoint_finish(status);
    stop_now(status);
}

void outgrow_quick_exit(int status) {
    exit_status = status & UINT8_MAX;
    exiting_quickly = true;
    quick_exit(status);
}

// The status is unknown if the caller was a library that Outgrow did not compile.
static void after_quick_handlers(void) {
    if (exiting_quickly) {
        outgrow_exit_at_once(exit_status);
    }
}

static void note_status(int status, void *unused) {
    (void)unused;
    exit_status = status & UINT8_MAX; // all that the launcher sees
    if (job.rank != 0) {
        allocates_shared = false;
        // A library called exit here. The launcher ends the job, and must not take that for a success.
        report_line("outgrow: a library called exit(%d) on rank %d", status, job.rank);
        fflush(NULL);
        _exit(exit_status == 0 ? 1 : exit_status);
    }
}

// A constructor, so that note_status is registered after the loader's handler and so runs before the destructors.
__attribute__((constructor(101))) static void watch_exit(void) {
    on_exit(note_status, NULL);
    at_quick_exit(after_quick_handlers);
}

void stop_init(void) {
    engine_on(MESSAGE_STOP, on_stop);
    if (job.rank != 0) {
        watch_exit(); // constructors run on rank 0 only
    }
}
