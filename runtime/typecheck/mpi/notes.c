#include "typecheck/mpi/notes.h"

#include "typecheck/host.h"

#include <stdio.h>
#include <string.h>

struct outgoing {
    struct outgoing *next;
    MPI_Request request;
    struct note note;
};

static MPI_Comm post = MPI_COMM_NULL;
static struct outgoing *oldest, **newest = &oldest;
static uint64_t *sent_to;
static uint64_t taken, due;
static bool closed;

struct note note_of(struct channel_key key, struct part part, const struct site *site) {
    struct note note;
    memset(&note, 0, sizeof note);
    note.key = key;
    note.signature = part_signature(part, UINT64_MAX);
    note.bytes = part.count * part.shape->bytes;
    note.untyped = part.shape->untyped;
    snprintf(note.what.text, sizeof note.what.text, "%s", part_text(part).text);
    // The end of a long path says more than its start.
    struct phrase place = place_text(site);
    size_t length = strlen(place.text);
    snprintf(note.place, sizeof note.place, "%s", place.text + length - min_size(length, sizeof note.place - 1));
    return note;
}

bool note_suits(const struct note *note, struct part receiver, bool exactly) {
    int64_t room = receiver.count * receiver.shape->bytes;
    if (exactly ? note->bytes != room : note->bytes > room) {
        return false;
    }
    struct signature own = part_signature(receiver, note->signature.length);
    return note->untyped || receiver.shape->untyped ||
           (own.length == note->signature.length && own.hash == note->signature.hash);
}

void notes_start(MPI_Comm everyone) {
    post = everyone;
    sent_to = host_allocate((size_t)job.ranks * sizeof *sent_to);
}

static void release_sent(bool waits) {
    for (int done = 1; oldest != NULL && (done || waits);) {
        PMPI_Test(&oldest->request, &done, MPI_STATUS_IGNORE);
        if (done) {
            struct outgoing *sent = oldest;
            oldest = sent->next;
            newest = oldest == NULL ? &oldest : newest;
            host_free(sent);
        }
    }
}

void notes_send(const struct note *note, int world_rank) {
    struct outgoing *outgoing = host_allocate(sizeof *outgoing);
    outgoing->note = *note;
    PMPI_Isend(&outgoing->note, sizeof *note, MPI_BYTE, world_rank, 0, post, &outgoing->request);
    *newest = outgoing;
    newest = &outgoing->next;
    sent_to[world_rank]++;
    release_sent(false);
}

bool notes_take(struct note *note) {
    int present = closed && taken < due;
    if (!closed && post != MPI_COMM_NULL) {
        PMPI_Iprobe(MPI_ANY_SOURCE, 0, post, &present, MPI_STATUS_IGNORE);
    }
    if (present) {
        PMPI_Recv(note, sizeof *note, MPI_BYTE, MPI_ANY_SOURCE, 0, post, MPI_STATUS_IGNORE);
        taken++;
    } else if (closed) {
        release_sent(true);
    }
    return present;
}

void notes_close(void) {
    if (post != MPI_COMM_NULL) {
        PMPI_Reduce_scatter_block(sent_to, &due, 1, MPI_UINT64_T, MPI_SUM, post);
    }
    closed = true;
}
