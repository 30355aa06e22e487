#include "io/delegate.h"

#include "base/private_heap.h"
#include "io/checks.h"
#include "memory/arena.h"
#include "memory/coherence.h"
#include "memory/fault.h"
#include "memory/updates.h"
#include "net/engine.h"
#include "openmp/threadprivate.h"
#include "os/machine.h"
#include "os/signals.h"
#include "os/threads.h"
#include "trace/trace.h"

#include <errno.h>

// Calls come in bursts: a Fortran statement is several.
#define BURST_SECONDS 10e-6
#define SPIN_SECONDS 100e-6

// MESSAGE_CALL and MESSAGE_RETURN are this, followed by the frame.
struct call_header {
    delegated_call *call;
    struct buffer *reply; // on the calling rank
    int64_t error_number;
    struct call_site site;
};

struct queued_call {
    int from;
    struct buffer message; // ready to be sent back
    size_t header_offset;
};

PER_THREAD bool thread_is_delegate;

static struct buffer queue;
static struct event queued;

static void on_call(struct message *message) {
    struct queued_call call = {message->from, message_begin(MESSAGE_RETURN), 0};
    call.header_offset = call.message.size;
    buffer_append(&call.message, message->body.next, message->body.left);
    buffer_append(&queue, &call, sizeof call);
    event_raise(&queued);
    engine_note_woke_thread();
}

static void on_return(struct message *message) {
    const struct call_header *header = (const struct call_header *)message->body.next;
    buffer_append(header->reply, message->body.next, message->body.left);
}

static void make_next_call(void) {
    engine_lock();
    struct queued_call call = BUFFER_ITEMS(&queue, struct queued_call)[0];
    queue.size -= sizeof call;
    memmove(queue.bytes, queue.bytes + sizeof call, queue.size);
    coherence_acquire();
    coherence_note_outsider(true);
    engine_unlock();

    struct call_header *header = (struct call_header *)(call.message.bytes + call.header_offset);
    errno = (int)header->error_number;
    call_site = header->site;
    header->call(header + 1);
    header->error_number = errno;
    header->site = call_site;

    engine_lock();
    coherence_release();
    coherence_note_outsider(false);
    engine_send(call.from, &call.message);
    engine_unlock();
}

// A thread of its own, because a call may fault or block while the team's threads on rank 0 wait for its caller.
static void *serve_calls(void *unused) {
    (void)unused;
    signals_prepare_thread();
    thread_prefer_short_turns();
    threadprivate_use(0);
    thread_role = ROLE_SOLO;
    thread_is_delegate = true;
    allocates_shared = true;
    for (unsigned made = 0;; made++) {
        // Looking for the next call here saves two switches of thread for each.
        for (double start = machine_seconds(); queued.count == made && machine_seconds() - start < BURST_SECONDS;) {
            engine_help();
        }
        event_await(&queued, made, SPIN_SECONDS);
        make_next_call();
    }
    return NULL;
}

bool delegate_needed(void) { return job.rank != 0 && allocates_shared; }

static bool has_returned(const void *reply) { return ((const struct buffer *)reply)->size > 0; }

void outgrow_call_on_first_rank(delegated_call *call, void *frame, int64_t size) {
    if (job.rank == 0) {
        call(frame);
        return;
    }
    struct buffer reply = {0};
    struct buffer message = message_begin(MESSAGE_CALL);
    BUFFER_PUSH(&message, struct call_header, call, &reply, errno, call_site);
    buffer_append(&message, frame, (size_t)size);
    TRACE(trace_begin_file_wait());
    engine_lock();
    coherence_release();
    updates_note_joined_crowd(); // the call may do that on a rank that is already in the barrier
    engine_send(0, &message);
    engine_await_openly(has_returned, &reply);
    coherence_acquire();
    engine_unlock();
    TRACE(trace_end_file_wait());
    struct call_header header = *BUFFER_ITEMS(&reply, struct call_header);
    memcpy(frame, reply.bytes + sizeof header, (size_t)size);
    buffer_free(&reply);
    call_site = header.site;
    errno = (int)header.error_number;
}

void outgrow_expose(const char *address) {
    int saved_errno = errno;
    for (size_t offset = 0; offset <= PAGE_BYTES; offset += PAGE_BYTES) {
        if (arena_may_fault(address) && arena_may_fault(address + offset)) {
            fault_resolve((uintptr_t)address + offset, true);
        }
    }
    errno = saved_errno;
}

void delegate_init(void) {
    engine_on(MESSAGE_CALL, on_call);
    engine_on(MESSAGE_RETURN, on_return);
    if (job.rank == 0 && job.ranks > 1) {
        thread_start(serve_calls, NULL, (struct range){0});
    }
}
