// Each message is preceded by a note of its type signature, on a communicator of our own. The caller holds a lock.
#pragma once

#include "typecheck/findings.h"
#include "typecheck/shape.h"

#include <mpi.h>

// MPI keeps the messages of one channel in order.
struct channel_key {
    uint64_t context;
    int64_t source;
    int64_t tag; // each collective call has a negative one of its own
};

struct note {
    struct channel_key key;
    struct signature signature;
    int64_t bytes;
    int64_t untyped;
    struct part_text what;
    char place[128];
};

struct note note_of(struct channel_key key, struct part part, const struct site *site);

// Whether the note's sender may send to such a receiver. Unless `exactly`, it may send less.
bool note_suits(const struct note *note, struct part receiver, bool exactly);

void notes_start(MPI_Comm everyone);
void notes_send(const struct note *note, int world_rank);

// Returns whether one had arrived.
bool notes_take(struct note *note);

// Collective. From then on `notes_take` waits for each note that is still on its way.
void notes_close(void);
