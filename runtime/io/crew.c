#include "io/crew.h"

#include "memory/budget.h"
#include "memory/coherence.h"
#include "memory/updates.h"
#include "net/engine.h"
#include "net/transport.h"
#include "os/signals.h"
#include "os/threads.h"

#include <pthread.h>
#include <signal.h>

// MESSAGE_TASK is this, followed by the order.
struct task_header {
    crew_task *task;
    uint64_t data_bytes;
};

static struct buffer waiting; // the next task, which may come before this rank has left the last
static struct event arrived;
static _Atomic uint64_t meetings;

static void on_task(struct message *message) {
    buffer_append(&waiting, message->body.next, message->body.left);
    engine_make_way(true);
    event_raise(&arrived);
}

static bool has_maximum(const void *unused) {
    (void)unused;
    return transport_has_maximum();
}

// The wait keeps the lock but answers requests, so a thread that holds another rank's lock can always finish.
static void agree(int64_t *values, size_t count) {
    transport_begin_maximum(values, count);
    engine_await(has_maximum, NULL);
    meetings++;
}

void crew_gather(int64_t *values, size_t count) {
    engine_lock();
    agree(values, count);
}

uint64_t crew_meetings(void) { return meetings; }

void crew_disperse(void) { engine_unlock(); }

static void run_waiting_task(void) {
    engine_lock();
    struct buffer next = waiting;
    waiting = (struct buffer){0};
    coherence_acquire();
    coherence_note_outsider(true);
    engine_unlock();

    const struct task_header *header = BUFFER_ITEMS(&next, struct task_header);
    budget_note_data(header->data_bytes);
    header->task(header + 1);
    buffer_free(&next);

    engine_lock();
    coherence_release();
    coherence_note_outsider(false);
    agree(&(int64_t){0}, 1);
    engine_make_way(waiting.size > 0);
    engine_unlock();
}

static void *serve_tasks(void *unused) {
    (void)unused;
    signals_prepare_thread();
    // A file that grows too large gives an error, and rank 0 decides what follows from it.
    sigset_t too_large;
    sigemptyset(&too_large);
    sigaddset(&too_large, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &too_large, NULL);
    thread_role = ROLE_SOLO;
    for (unsigned done = 0;; done++) {
        event_await(&arrived, done, 0);
        run_waiting_task();
    }
    return NULL;
}

int crew_run(crew_task *task, const void *order, size_t size) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    engine_lock();
    coherence_release();
    for (int rank = 1; rank < job.ranks; rank++) {
        struct buffer message = message_begin(MESSAGE_TASK);
        BUFFER_PUSH(&message, struct task_header, task, budget_data());
        buffer_append(&message, order, size);
        engine_send(rank, &message);
    }
    engine_make_way(true);
    engine_unlock();

    enum role role = thread_role;
    thread_role = role == ROLE_TEAM ? ROLE_SOLO : role;
    int result = task(order);
    thread_role = role;

    crew_gather(&(int64_t){0}, 1);
    coherence_acquire();
    updates_note_joined_crowd(); // the task may have done that on ranks that are already in the barrier
    engine_make_way(false);
    crew_disperse();
    pthread_mutex_unlock(&turn);
    return result;
}

void crew_init(void) {
    engine_on(MESSAGE_TASK, on_task);
    if (job.rank > 0) {
        thread_start(serve_tasks, NULL, (struct range){0});
    }
}
