// The only caller of MPI. Messages from one rank to another arrive in the order sent. One thread at a time.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

// This rank's node, as far as the job uses it.
struct node {
    int ranks;
    int cores;     // that any of those ranks may run on
    int own_cores; // that this rank may run on
};

// Joins the job and fills in `job`.
struct node transport_open(void);

// Takes the buffer over, and returns without waiting.
void transport_send(int to, struct buffer *message);

// Cargo is sent from where it lies and received where it belongs. It goes with a message that tells its size, whose
// handler receives it. `under_way` turns false when the bytes are free again.
void transport_send_cargo(int to, const void *bytes, size_t size, bool *under_way);
void transport_receive_cargo(int from, void *bytes, size_t size);

// Whether some send still needs transport_receive to be called.
bool transport_sending(void);

// Takes one message, if one has come. The caller frees it.
bool transport_receive(struct buffer *message, int *from);

// Collective operations, for the start and the end of the job. Rank 0 is the root.
void transport_broadcast(void *bytes, size_t size);
void transport_gather(const void *own, void *all, size_t size_each);
void transport_gather_everywhere(const void *own, void *all, size_t size_each);
size_t transport_minimum(size_t own);

// Collective, and one at a time: replaces each value with its maximum over all ranks.
void transport_begin_maximum(int64_t *values, size_t count);
bool transport_has_maximum(void);

// Collective: calls netCDF's nc_open_par.
int transport_open_file(void *nc_open_par, const char *path, int mode, int *id);

// Call it whenever a library registers one.
void transport_note_exit_handler(void *library);

// Collective: throws away whatever is still under way.
void transport_drain(void);
void transport_close(void);
