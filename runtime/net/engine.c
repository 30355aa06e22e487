#include "net/engine.h"

#include "base/private_heap.h"
#include "net/transport.h"
#include "os/machine.h"
#include "os/threads.h"

#include <sched.h>

// The helper takes its time from a computing thread. Requests come in bursts, so it looks often only after one.
#define HELPER_SPIN_SECONDS 30e-6
#define SHORTEST_NAP_SECONDS 50e-6
#define LONGEST_NAP_SECONDS 1e-3
// On a crowded node, a rank that has had nothing to do for this long naps between looks.
#define IDLE_SECONDS 2e-3
// For this long after a request, the program's threads look for more as they compute, with a small part of their time.
#define ALERT_SECONDS 0.3
#define SHORTEST_GLANCE_INTERVAL 4e-6
enum { TIME_FOR_EACH_GLANCE = 40 };

struct header {
    uint32_t kind;
    uint32_t epoch;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int queueing; // threads that wait for the lock
static int standing_aside;  // threads in engine_await_openly that want it back
static PER_THREAD bool locked_here;
static PER_THREAD bool allocated_shared;

static void (*handlers[MESSAGE_KINDS])(struct message *);
static void (*chore)(void);
static uint32_t epoch;
static struct buffer held_back;
static bool woke_thread;
static bool disturbed;
static bool making_way;
static struct event way_is_clear;
static _Atomic bool messages_expected;
static bool answered;
static uint64_t answer;
static _Atomic double requested_at = -ALERT_SECONDS, glanced_at, glance_seconds;

static void note_locked(void) {
    locked_here = true;
    allocated_shared = allocates_shared;
    allocates_shared = false;
}

static bool try_lock(void) {
    if (pthread_mutex_trylock(&lock) != 0) {
        return false;
    }
    note_locked();
    return true;
}

void engine_lock(void) {
    REQUIRE(!locked_here);
    if (!try_lock()) {
        queueing++;
        pthread_mutex_lock(&lock);
        queueing--;
        note_locked();
    }
}

void engine_unlock(void) {
    allocates_shared = allocated_shared;
    locked_here = false;
    pthread_mutex_unlock(&lock);
}

bool engine_locked_here(void) { return locked_here; }

static bool is_routine(enum message_kind kind) {
    return kind == MESSAGE_ROUND || kind == MESSAGE_PARCEL || kind == MESSAGE_UPDATE || kind == MESSAGE_UPDATED;
}

bool engine_is_undisturbed(void) { return !disturbed; }

void engine_note_disturbance(void) { disturbed = true; }

void engine_expect_messages(bool expected) { messages_expected = expected; }

static void dispatch(struct message message) {
    message.body = (struct reader){message.storage.bytes, message.storage.size};
    struct header header = READ(&message.body, struct header);
    if (header.epoch == epoch + 1 && header.kind != MESSAGE_STOP && header.kind != MESSAGE_PAGES) {
        buffer_append(&held_back, &message, sizeof message);
        return;
    }
    if (header.kind != MESSAGE_ROUND && header.kind != MESSAGE_PARCEL) {
        requested_at = machine_seconds();
    }
    handlers[header.kind](&message);
    buffer_free(&message.storage);
}

static bool handle_one(void) {
    struct message message = {0};
    if (job.ranks == 1 || !transport_receive(&message.storage, &message.from)) {
        return false;
    }
    dispatch(message);
    return true;
}

void engine_poll(void) {
    // Some MPIs look at the network only after a probe has failed, so it takes two failures to know.
    for (int failures = 0; failures < 2;) {
        failures = handle_one() ? 0 : failures + 1;
    }
}

uint32_t engine_epoch(void) { return epoch; }

void engine_next_epoch(void) {
    epoch++;
    disturbed = false;
    for (size_t i = 0; i < BUFFER_COUNT(&held_back, struct message); i++) {
        dispatch(BUFFER_ITEMS(&held_back, struct message)[i]);
    }
    held_back.size = 0;
}

struct buffer message_begin(enum message_kind kind) {
    struct buffer message = {0};
    BUFFER_PUSH(&message, struct header, .kind = kind);
    return message;
}

void engine_send(int to, struct buffer *message) {
    struct header *header = BUFFER_ITEMS(message, struct header);
    header->epoch = epoch;
    disturbed |= !is_routine(header->kind);
    transport_send(to, message);
}

static void step(struct patience *patience) {
    if (handle_one()) {
        *patience = (struct patience){0};
    } else if (patience_pause(patience) > IDLE_SECONDS && threads_crowded && !transport_sending()) {
        thread_sleep(SHORTEST_NAP_SECONDS);
    }
}

void engine_await(bool (*done)(const void *), const void *subject) {
    struct patience patience = {0};
    while (!done(subject)) {
        step(&patience);
    }
}

// What one waiter receives may be what another is waiting for, so they take turns.
void engine_await_openly(bool (*done)(const void *), const void *subject) {
    struct patience patience = {0};
    while (!done(subject)) {
        step(&patience);
        chore();
        if (making_way && !done(subject)) {
            unsigned seen = way_is_clear.count;
            engine_unlock();
            event_await(&way_is_clear, seen, 0);
            engine_lock();
        } else if (!done(subject) && (queueing > 0 || standing_aside > 0 || woke_thread)) {
            woke_thread = false;
            standing_aside++;
            engine_unlock();
            do {
                sched_yield();
            } while (queueing > 0 || !try_lock());
            standing_aside--;
        }
    }
}

void engine_make_way(bool needed) {
    making_way = needed;
    if (!needed) {
        event_raise(&way_is_clear);
    }
}

void engine_note_woke_thread(void) { woke_thread = true; }

static bool is_all_sent(const void *unused) {
    (void)unused;
    return !transport_sending();
}

void engine_finish_sending(void) { engine_await(is_all_sent, NULL); }

static bool is_answered(const void *unused) {
    (void)unused;
    return answered;
}

static void on_answer(struct message *message) {
    answer = READ(&message->body, uint64_t);
    answered = true;
}

uint64_t engine_ask(int to, struct buffer *question) {
    answered = false;
    engine_send(to, question);
    engine_await(is_answered, NULL);
    return answer;
}

void engine_answer(int to, uint64_t value) {
    struct buffer message = message_begin(MESSAGE_ANSWER);
    BUFFER_PUSH(&message, uint64_t, value);
    engine_send(to, &message);
}

double engine_glance_interval(double now) {
    double interval = TIME_FOR_EACH_GLANCE * glance_seconds;
    if (now - requested_at > ALERT_SECONDS && !messages_expected) {
        return 0;
    }
    return interval > SHORTEST_GLANCE_INTERVAL ? interval : SHORTEST_GLANCE_INTERVAL;
}

void engine_glance(double now, bool idle) {
    if (!idle && now - glanced_at < TIME_FOR_EACH_GLANCE * glance_seconds) {
        return;
    }
    if (handle_one()) {
        engine_poll();
    } else {
        // A thread that was interrupted must not spoil the estimate.
        double took = machine_seconds() - now;
        glance_seconds = took < glance_seconds || glance_seconds == 0 ? took : 1.01 * glance_seconds;
    }
    glanced_at = now;
}

void engine_attend(double now) {
    if (job.ranks > 1 && try_lock()) {
        engine_glance(now, false);
        chore();
        engine_unlock();
    }
}

// Returns whether there was something to do.
static bool help(void) {
    if (job.ranks == 1 || !try_lock()) {
        return false;
    }
    bool busy = handle_one();
    busy |= handle_one();
    chore();
    busy |= transport_sending();
    engine_unlock();
    return busy;
}

void engine_help(void) { help(); }

static void *run_helper(void *unused) {
    (void)unused;
    thread_block_signals(); // it holds the lock
    thread_prefer_short_turns();
    double nap = SHORTEST_NAP_SECONDS;
    double last_busy = 0;
    for (;;) {
        if (machine_seconds() - glanced_at < LONGEST_NAP_SECONDS / 2) {
            thread_sleep(LONGEST_NAP_SECONDS); // the program's threads are looking for themselves
        } else if (help()) {
            last_busy = machine_seconds();
            nap = SHORTEST_NAP_SECONDS;
            if (threads_crowded || queueing > 0) {
                sched_yield();
            }
        } else if (machine_seconds() - last_busy > HELPER_SPIN_SECONDS) {
            thread_sleep(nap);
            nap = 1.25 * nap < LONGEST_NAP_SECONDS ? 1.25 * nap : LONGEST_NAP_SECONDS;
        }
    }
    return NULL;
}

void engine_on(enum message_kind kind, void (*handler)(struct message *)) { handlers[kind] = handler; }

void engine_set_chore(void (*given)(void)) { chore = given; }

void engine_start(void) {
    engine_on(MESSAGE_ANSWER, on_answer);
    if (job.ranks > 1) {
        thread_start(run_helper, NULL, (struct range){0});
    }
}
