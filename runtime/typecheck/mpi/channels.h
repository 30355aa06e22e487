// Pairs each receive with its sender's note, and compares them. For any thread.
//
// The k-th note of a channel belongs to the k-th receive that ends up on it, in the order in which they were posted. So
// a finished receive waits for those before it, and for earlier wildcards that may yet turn out to be on its channel.
// Nothing here waits for long: a fault in the pairing can lose a check, but cannot hang the program.
#pragma once

#include "typecheck/mpi/notes.h"

void channels_announce(const struct note *note, int world_rank);

// The key's source and tag may be wildcards. The part's shape may be null, to be given when it is finished.
struct receive *receive_post(struct channel_key key, struct caller caller, struct part part);
void receive_set_type(struct receive *receive, struct caller caller, struct part part);

// Each of these ends the caller's use of the receive. The last is for one whose outcome will never be known.
void receive_finish(struct receive *receive, const MPI_Status *status);
void receive_abandon(struct receive *receive);

// For a collective call. If it `blocks`, the note gets a moment to arrive, since MPI may fail on a mismatch.
void channels_expect(struct channel_key key, struct caller caller, struct part part, bool blocks);

// Collective. Compares all that is left.
void channels_finish(void);
