// Delivers messages to their handlers, whatever the program's threads are doing.
//
// One lock guards MPI and all coherence state. A thread that waits for another rank answers requests meanwhile, and a
// helper thread answers them while everyone computes.
//
//  - Handlers never wait, so ranks cannot deadlock.
//  - Nothing faults while the lock is held.
//  - The time between two barriers is an epoch. A message from a rank that is already in the next epoch is held back
//    until this rank gets there, so it never meets pages that lack the barrier's changes.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

enum message_kind {
    MESSAGE_ANSWER,
    MESSAGE_ROUND,
    MESSAGE_PARCEL,
    MESSAGE_FETCH,
    MESSAGE_PAGES, // never held back
    MESSAGE_DROP,
    MESSAGE_UPDATE,
    MESSAGE_UPDATED,
    MESSAGE_NOTICES,
    MESSAGE_NOTICED,
    MESSAGE_ROOM,
    MESSAGE_GIFT,
    MESSAGE_THANKS,
    MESSAGE_HEAP,
    MESSAGE_TOKEN_WANTED,
    MESSAGE_TOKEN_SUCCESSOR,
    MESSAGE_TOKEN,
    MESSAGE_CALL,
    MESSAGE_RETURN,
    MESSAGE_TASK,
    MESSAGE_SAVED,
    MESSAGE_STOP, // never held back
    MESSAGE_KINDS
};

struct message {
    int from;
    struct reader body;
    struct buffer storage; // freed after the handler, unless the handler takes it and leaves it empty
};

// Before engine_start.
void engine_on(enum message_kind kind, void (*handler)(struct message *message));

// A chore is work that a handler may not do because it waits. It runs when no operation is under way.
void engine_set_chore(void (*chore)(void));

void engine_start(void);

void engine_lock(void);
void engine_unlock(void);
bool engine_locked_here(void);

// Answers requests if the lock happens to be free. Call without the lock.
void engine_help(void);

// For a thread that computes: how often it should call engine_attend, or zero while no requests are expected.
double engine_glance_interval(double now);
void engine_attend(double now);

// The rest needs the lock.

// Handles what has arrived, unless a busy thread has just looked.
void engine_glance(double now, bool idle);

// Whether in this epoch the rank has sent nothing but changes and parts of barriers, and noted no other disturbance.
bool engine_is_undisturbed(void);
void engine_note_disturbance(void);

// While this is set, computing threads look for messages as they do after a request.
void engine_expect_messages(bool expected);

uint32_t engine_epoch(void);
void engine_next_epoch(void);

// Append the body to the result. Parts are multiples of eight bytes, so that the reader finds them aligned.
struct buffer message_begin(enum message_kind kind);
void engine_send(int to, struct buffer *message);

// Sends a question and waits for the number that its handler passes to engine_answer.
uint64_t engine_ask(int to, struct buffer *question);
void engine_answer(int to, uint64_t answer);

// From a handler: the thread that it has woken may need this one's core.
void engine_note_woke_thread(void);

// While this is set, a thread outside the team has long work here, and those that wait openly leave it their core.
void engine_make_way(bool needed);

// Handles what has arrived.
void engine_poll(void);

// Waits for handlers on other ranks, and keeps the lock: no other operation of this rank starts meanwhile.
void engine_await(bool (*done)(const void *subject), const void *subject);

// Waits until every message has left, since a large one moves only while its sender attends to it.
void engine_finish_sending(void);

// Waits for the program's threads, here or elsewhere, and so lets other threads have the lock meanwhile.
void engine_await_openly(bool (*done)(const void *subject), const void *subject);
