#include "typecheck/mpi/channels.h"

#include "base/hashing.h"
#include "typecheck/host.h"

#include <pthread.h>
#include <sys/queue.h>

enum { BUCKETS = 4096, PATIENCE_SECONDS = 2, UNKNOWN_BYTES = -1 };

struct receive {
    TAILQ_ENTRY(receive) link; // in its channel, or among the wildcards
    uint64_t number;
    struct channel_key key;
    struct caller caller;
    struct part part;
    bool is_wildcard, finished, exact;
    int64_t bytes;
};

struct arrival {
    STAILQ_ENTRY(arrival) link;
    struct note note;
};

TAILQ_HEAD(receives, receive);

// It exists while it has a receive or a note, and for ever once it is out of step.
struct channel {
    LIST_ENTRY(channel) link;
    LIST_ENTRY(channel) held_link;
    struct channel_key key;
    struct receives receives;
    STAILQ_HEAD(, arrival) arrivals;
    bool out_of_step, held;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, channel) buckets[BUCKETS];
static LIST_HEAD(, channel) held; // those that wait for a wildcard
static struct receives wildcards = TAILQ_HEAD_INITIALIZER(wildcards);
static uint64_t posted;
static bool lost_a_wildcard;
static bool impatient;

static struct channel *channel_of(struct channel_key key) {
    size_t index = hash_word(hash_word(key.context, (uint64_t)key.source), (uint64_t)key.tag) % BUCKETS;
    struct channel *channel = NULL;
    LIST_FOREACH(channel, &buckets[index], link) {
        if (channel->key.context == key.context && channel->key.source == key.source && channel->key.tag == key.tag) {
            return channel;
        }
    }
    channel = host_allocate(sizeof *channel);
    channel->key = key;
    TAILQ_INIT(&channel->receives);
    STAILQ_INIT(&channel->arrivals);
    LIST_INSERT_HEAD(&buckets[index], channel, link);
    return channel;
}

static bool follows_wildcard(const struct receive *receive) {
    struct channel_key key = receive->key;
    for (const struct receive *other = TAILQ_FIRST(&wildcards);
         !receive->exact && other != NULL && other->number < receive->number; other = TAILQ_NEXT(other, link)) {
        if (other->key.context == key.context &&
            (other->key.source == MPI_ANY_SOURCE || other->key.source == key.source) &&
            (other->key.tag == MPI_ANY_TAG || other->key.tag == key.tag)) {
            return true;
        }
    }
    return false;
}

static void compare(struct channel *channel, const struct receive *receive, const struct note *note) {
    channel->out_of_step |= receive->bytes != UNKNOWN_BYTES && receive->bytes != note->bytes;
    if (channel->out_of_step || receive->part.shape == NULL || (lost_a_wildcard && !receive->exact)) {
        return;
    }
    findings_count_signature();
    if (!note_suits(note, receive->part, receive->exact)) {
        finding_report(CHECK_SIGNATURE, receive->caller, NULL,
                       "expects %s, but rank %d of the communicator gives %s at %s. Make the two sides agree.",
                       part_text(receive->part).text, (int)note->key.source, note->what.text, note->place);
    }
}

static void discard(struct receive *receive) {
    shape_release(receive->part.shape);
    host_free(receive);
}

static void hold(struct channel *channel, bool holds) {
    if (holds && !channel->held) {
        LIST_INSERT_HEAD(&held, channel, held_link);
    } else if (!holds && channel->held) {
        LIST_REMOVE(channel, held_link);
    }
    channel->held = holds;
}

// Returns whether only a note is missing for the next pair. The channel may be gone afterwards.
static bool advance(struct channel *channel) {
    struct receive *receive = NULL;
    bool blocked = false;
    while ((receive = TAILQ_FIRST(&channel->receives)) != NULL && receive->finished &&
           !(blocked = follows_wildcard(receive)) && (channel->out_of_step || !STAILQ_EMPTY(&channel->arrivals))) {
        struct arrival *arrival = STAILQ_FIRST(&channel->arrivals);
        if (arrival != NULL) {
            compare(channel, receive, &arrival->note);
            STAILQ_REMOVE_HEAD(&channel->arrivals, link);
            host_free(arrival);
        }
        TAILQ_REMOVE(&channel->receives, receive, link);
        discard(receive);
    }
    hold(channel, blocked);
    if (receive == NULL && STAILQ_EMPTY(&channel->arrivals) && !channel->out_of_step) {
        LIST_REMOVE(channel, link);
        host_free(channel);
    }
    return receive != NULL && receive->finished && !blocked;
}

static void take_notes(void) {
    for (struct note note; notes_take(&note);) {
        struct channel *channel = channel_of(note.key);
        if (!channel->out_of_step) {
            struct arrival *arrival = host_allocate(sizeof *arrival);
            arrival->note = note;
            STAILQ_INSERT_TAIL(&channel->arrivals, arrival, link);
            advance(channel);
        }
    }
}

// After one vain wait, findings come whenever their notes do.
static void settle(struct channel_key key, bool waits) {
    double start = 0;
    for (take_notes(); advance(channel_of(key)) && waits && !impatient; take_notes()) {
        start = start == 0 ? PMPI_Wtime() : start;
        impatient = PMPI_Wtime() - start > PATIENCE_SECONDS;
        pthread_mutex_unlock(&lock);
        pthread_mutex_lock(&lock);
    }
}

void channels_announce(const struct note *note, int world_rank) {
    pthread_mutex_lock(&lock);
    notes_send(note, world_rank);
    pthread_mutex_unlock(&lock);
}

void receive_set_type(struct receive *receive, struct caller caller, struct part part) {
    receive->caller = caller;
    receive->part = part;
    if (part.shape != NULL) {
        shape_retain(part.shape);
    }
}

static struct receive *post(struct channel_key key, struct caller caller, struct part part, bool exact) {
    struct receive *receive = host_allocate(sizeof *receive);
    *receive = (struct receive){.number = posted++, .key = key, .exact = exact, .bytes = UNKNOWN_BYTES};
    receive->is_wildcard = !exact && (key.source == MPI_ANY_SOURCE || key.tag == MPI_ANY_TAG);
    receive_set_type(receive, caller, part);
    struct receives *list = receive->is_wildcard ? &wildcards : &channel_of(key)->receives;
    TAILQ_INSERT_TAIL(list, receive, link);
    return receive;
}

struct receive *receive_post(struct channel_key key, struct caller caller, struct part part) {
    pthread_mutex_lock(&lock);
    struct receive *receive = post(key, caller, part, false);
    pthread_mutex_unlock(&lock);
    return receive;
}

static void join_channel(struct receive *receive) {
    struct receives *list = &channel_of(receive->key)->receives;
    struct receive *before = TAILQ_LAST(list, receives);
    while (before != NULL && before->number > receive->number) {
        before = TAILQ_PREV(before, receives, link);
    }
    if (before == NULL) {
        TAILQ_INSERT_HEAD(list, receive, link);
    } else {
        TAILQ_INSERT_AFTER(list, before, receive, link);
    }
}

static void release_held(void) {
    for (struct channel *channel = LIST_FIRST(&held), *next = NULL; channel != NULL; channel = next) {
        next = LIST_NEXT(channel, held_link);
        advance(channel);
    }
}

// Without a status, a receive that is no wildcard is taken to get its message.
static void end(struct receive *receive, const MPI_Status *status) {
    int cancelled = 0;
    MPI_Count bytes = UNKNOWN_BYTES;
    if (status != NULL) {
        PMPI_Test_cancelled(status, &cancelled);
        PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    }
    pthread_mutex_lock(&lock);
    bool was_wildcard = receive->is_wildcard;
    bool dropped = cancelled || (was_wildcard && status == NULL);
    lost_a_wildcard |= was_wildcard && status == NULL;
    if (was_wildcard || dropped) {
        struct receives *list = was_wildcard ? &wildcards : &channel_of(receive->key)->receives;
        TAILQ_REMOVE(list, receive, link);
    }
    if (was_wildcard && !dropped) {
        receive->key.source = status->MPI_SOURCE;
        receive->key.tag = status->MPI_TAG;
        join_channel(receive);
    }
    receive->finished = true;
    receive->bytes = bytes < 0 ? UNKNOWN_BYTES : bytes;
    struct channel_key key = receive->key;
    if (dropped) {
        discard(receive);
    }
    if (was_wildcard) {
        release_held();
    }
    settle(key, status != NULL && !dropped);
    pthread_mutex_unlock(&lock);
}

void receive_finish(struct receive *receive, const MPI_Status *status) { end(receive, status); }

void receive_abandon(struct receive *receive) { end(receive, NULL); }

void channels_expect(struct channel_key key, struct caller caller, struct part part, bool blocks) {
    pthread_mutex_lock(&lock);
    post(key, caller, part, true)->finished = true;
    settle(key, blocks);
    pthread_mutex_unlock(&lock);
}

void channels_finish(void) {
    pthread_mutex_lock(&lock);
    notes_close();
    take_notes();
    pthread_mutex_unlock(&lock);
}
