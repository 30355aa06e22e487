#include "memory/tokens.h"

#include "base/private_heap.h"
#include "memory/coherence.h"
#include "net/engine.h"
#include "os/machine.h"
#include "trace/traffic.h"

#include <stdatomic.h>

// Handing a token over costs a release. So a rank that wants one back at once keeps it while it goes on using it, with
// pauses shorter than that cost, for up to a tenure. A rank that only looks is spinning, and gains nothing by keeping
// it.
#define HURRY_SECONDS 50e-6
#define TENURE_SECONDS 400e-6
#define SHORTEST_PAUSE_SECONDS 3e-6
enum { BUCKET_BITS = 12, NOBODY = -1, LOOKS_OF_A_SPINNER = 6 };

struct token {
    uintptr_t key;
    struct token *next;       // in its bucket
    pthread_mutex_t turn;     // among this rank's threads
    struct token *next_asked; // the engine's lock guards this and the rest
    bool here;
    bool held;
    int successor;
    int last_asker; // on the rank that manages the queue
    int looks;      // uses in a row that changed nothing
    double left_at, used_at, keep_until;
};

struct token_message {
    uint64_t key;
    int64_t rank;
};

static struct token *_Atomic buckets[1 << BUCKET_BITS];
static struct token *asked_for; // the tokens that have a successor
static bool used_in_epoch;
static double release_seconds;

static size_t hash(uintptr_t key) { return key * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS); }
static int manager_of(uintptr_t key) { return (int)(hash(key) % (size_t)job.ranks); }

static struct token *look_up(struct token *token, uintptr_t key) {
    while (token != NULL && token->key != key) {
        token = token->next;
    }
    return token;
}

static struct token *find(uintptr_t key) {
    struct token *added = NULL;
    for (struct token *first = buckets[hash(key)];;) {
        struct token *token = look_up(first, key);
        if (token != NULL) {
            private_free(added);
            return token;
        }
        added = added != NULL ? added : private_allocate(sizeof *added);
        *added = (struct token){.key = key,
                                .next = first,
                                .turn = PTHREAD_MUTEX_INITIALIZER,
                                .here = manager_of(key) == job.rank,
                                .successor = NOBODY,
                                .last_asker = manager_of(key)};
        if (atomic_compare_exchange_strong(&buckets[hash(key)], &first, added)) {
            return added;
        }
    }
}

static void tell(int to, enum message_kind kind, const struct token *token, int rank) {
    struct buffer message = message_begin(kind);
    BUFFER_PUSH(&message, struct token_message, token->key, rank);
    engine_send(to, &message);
}

static void set_successor(struct token *token, int rank) {
    REQUIRE(token->successor == NOBODY);
    token->successor = rank;
    token->next_asked = asked_for;
    asked_for = token;
}

static void enqueue(struct token *token, int asker) {
    int predecessor = token->last_asker;
    token->last_asker = asker;
    if (predecessor == job.rank) {
        set_successor(token, asker);
    } else {
        tell(predecessor, MESSAGE_TOKEN_SUCCESSOR, token, asker);
    }
}

static void on_wanted(struct message *message) {
    enqueue(find(READ(&message->body, struct token_message).key), message->from);
}

static void on_successor(struct message *message) {
    struct token_message notice = READ(&message->body, struct token_message);
    set_successor(find(notice.key), (int)notice.rank);
}

static void on_token(struct message *message) {
    struct token *token = find(READ(&message->body, struct token_message).key);
    token->here = token->held = true;
}

static bool is_in_use(const struct token *token) {
    double now = machine_seconds();
    return token->looks < LOOKS_OF_A_SPINNER && now < token->keep_until &&
           now - token->used_at < SHORTEST_PAUSE_SECONDS + (release_seconds / 2);
}

static void hand_over(struct token *token) {
    double start = machine_seconds();
    if (used_in_epoch) {
        TRACE(traffic_begin_handover());
        coherence_release();
        TRACE(traffic_end_handover());
    }
    tell(token->successor, MESSAGE_TOKEN, token, job.rank);
    token->here = false;
    token->successor = NOBODY;
    token->left_at = machine_seconds();
    release_seconds += (token->left_at - start - release_seconds) / 4;
}

static void hand_over_tokens(bool even_in_use) {
    for (struct token **link = &asked_for; *link != NULL;) {
        struct token *token = *link;
        if (!token->here || token->held || (!even_in_use && is_in_use(token))) {
            link = &token->next_asked;
            continue;
        }
        *link = token->next_asked;
        hand_over(token);
        link = &asked_for; // the list may have grown during the release
    }
}

static void hand_over_idle_tokens(void) { hand_over_tokens(false); }

static bool is_here(const void *token) { return ((const struct token *)token)->here; }

static void hold(struct token *token) {
    if (!token->here) {
        bool hurried = machine_seconds() - token->left_at < HURRY_SECONDS;
        if (manager_of(token->key) == job.rank) {
            enqueue(token, job.rank);
        } else {
            tell(manager_of(token->key), MESSAGE_TOKEN_WANTED, token, job.rank);
        }
        engine_await_openly(is_here, token);
        coherence_acquire();
        token->keep_until = machine_seconds() + (hurried ? TENURE_SECONDS : HURRY_SECONDS);
        token->looks = 0;
    }
    token->held = used_in_epoch = true;
}

void token_acquire(uintptr_t key) {
    struct token *token = find(key);
    pthread_mutex_lock(&token->turn);
    if (job.ranks > 1) {
        engine_lock();
        hold(token);
        engine_unlock();
    }
}

static void let_go(struct token *token, bool changed) {
    token->held = false;
    token->looks = changed ? 0 : token->looks + (token->looks < LOOKS_OF_A_SPINNER);
    used_in_epoch = true;
    token->used_at = machine_seconds();
    engine_glance(token->used_at, token->looks == LOOKS_OF_A_SPINNER);
    hand_over_idle_tokens();
}

void token_release(uintptr_t key, bool changed) {
    struct token *token = find(key);
    if (job.ranks > 1) {
        engine_lock();
        let_go(token, changed);
        engine_unlock();
    }
    pthread_mutex_unlock(&token->turn);
}

void token_flush(uintptr_t key) {
    struct token *token = find(key);
    pthread_mutex_lock(&token->turn);
    engine_lock();
    hold(token);
    // A flag that is set after its writer's last flush arrives without the token, so borrowed pages go in any case.
    coherence_acquire();
    let_go(token, false);
    engine_unlock();
    pthread_mutex_unlock(&token->turn);
}

bool token_is_busy(uintptr_t key) {
    struct token *token = look_up(buckets[hash(key)], key);
    if (token == NULL || pthread_mutex_trylock(&token->turn) != 0) {
        return token != NULL;
    }
    pthread_mutex_unlock(&token->turn);
    return false;
}

void tokens_before_barrier(void) {
    if (used_in_epoch) {
        coherence_release();
        used_in_epoch = false;
    }
    hand_over_tokens(true);
}

void tokens_init(void) {
    engine_on(MESSAGE_TOKEN_WANTED, on_wanted);
    engine_on(MESSAGE_TOKEN_SUCCESSOR, on_successor);
    engine_on(MESSAGE_TOKEN, on_token);
    engine_set_chore(hand_over_idle_tokens);
}
