#include "checkpoint/triggers.h"

#include "base/report.h"
#include "base/settings.h"
#include "os/machine.h"
#include "os/threads.h"

#include <signal.h>
#include <unistd.h>

#define USUAL_INTERVAL_SECONDS 3600.0
#define TICK_SECONDS 0.02
#define LONGEST_POSTPONEMENT_SECONDS 5.0
// After SIGTERM, the wait for a place to save.
#define PATIENCE_SECONDS 60.0

static void (*_Atomic ask)(void);
static _Atomic double due_at, not_before;
static atomic_bool signalled, stopping, stop_is_under_way;
static double postponement;

static double interval(void) {
    return settings.checkpoint_seconds > 0 ? settings.checkpoint_seconds : USUAL_INTERVAL_SECONDS;
}

static void on_signal(int number) {
    signalled = true;
    stopping |= number == SIGTERM;
    if (ask != NULL) {
        ask();
    }
}

void triggers_catch_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_ONSTACK};
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool triggers_due(void) { return signalled || stopping || machine_seconds() >= due_at; }
bool triggers_want_stop(void) { return stop_is_under_way; }

void triggers_note_taken(void) {
    stop_is_under_way = stopping;
    signalled = false;
    postponement = 0;
    due_at = machine_seconds() + interval();
}

void triggers_postpone(void) {
    postponement += postponement < LONGEST_POSTPONEMENT_SECONDS ? TICK_SECONDS + (postponement / 8) : 0;
    not_before = machine_seconds() + postponement;
}

static void *watch_clock(void *unused) {
    (void)unused;
    thread_block_signals();
    for (int waited = 0; waited < (int)(PATIENCE_SECONDS / TICK_SECONDS); waited += stopping && !stop_is_under_way) {
        thread_sleep(TICK_SECONDS);
        if (triggers_due() && (stopping || machine_seconds() >= not_before)) {
            ask();
        }
    }
    report_line("outgrow: stopping without a new checkpoint: the program came to no place where one can be taken.");
    _exit(STATUS_STOPPED);
}

void triggers_start(void (*given)(void)) {
    due_at = machine_seconds() + interval();
    ask = given;
    thread_start(watch_clock, NULL, (struct range){0});
}
