#include "netcdf/call.h"

#include "base/private_heap.h"
#include "io/checks.h"
#include "io/delegate.h"
#include "io/descriptors.h"
#include "netcdf/hdf5.h"
#include "netcdf/sharing.h"
#include "trace/trace.h"

#include <pthread.h>

typedef int any_function(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, double);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool allocated_shared, must_abort;

// The library's memory is private, since it also runs while the engine's lock is held.
void call_enter_library(void) {
    pthread_mutex_lock(&lock);
    allocated_shared = allocates_shared;
    allocates_shared = false;
    library_enter();
}

void call_leave_library(void) {
    allocates_shared = allocated_shared;
    in_library = library_has_files = false;
    pthread_mutex_unlock(&lock);
}

void call_abort_afterwards(void) { must_abort = true; }

int call_original(const struct call *call) {
    struct replacement *replacement = call->replacement;
    if (replacement->original == NULL) {
        replacement->original = library_symbol(replacement->name);
    }
    any_function *original = (any_function *)replacement->original;
    const intptr_t *w = call->words;
    return original == NULL ? NC_ENOTBUILT : original(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], call->real);
}

int call_serially(struct call *call) {
    int ncid = (int)call->words[0];
    int status = sharing_end_for(&ncid);
    struct call translated = *call;
    translated.words[0] = ncid;
    return status != NC_NOERR ? status : call_original(&translated);
}

static void handle(void *frame) {
    struct call *call = frame;
    call_enter_library();
    call_site.status = call->status = call->replacement->handle(call);
    if (call->status == NC_EHDFERR) {
        hdf5_note_failure();
    }
    bool aborts = must_abort;
    must_abort = false;
    call_leave_library();
    if (aborts) {
        checks_abort();
    }
}

int call_make(struct call *call) {
    if (in_library) {
        return call_original(call);
    }
    TRACE(trace_begin_file_wait());
    outgrow_call_on_first_rank(handle, call, sizeof *call);
    TRACE(trace_end_file_wait());
    return (int)call->status;
}
