#include "memory/tokens.h"

#include "base/private_heap.h"
#include "memory/coherence.h"
#include "net/engine.h"
#include "os/machine.h"

#include <stdatomic.h>

// A rank that wants a token back at once is in a tight loop. It then keeps the token for a while, and so do the others.
#define HURRY_SECONDS 20e-6
#define TENURE_SECONDS 200e-6
enum { BUCKET_BITS = 12, NOBODY = -1 };

struct token {
    uintptr_t key;
    struct token *next;       // in its bucket
    pthread_mutex_t turn;     // among this rank's threads
    struct token *next_asked; // the engine's lock guards this and the rest
    bool here;
    bool held;
    int successor;
    int last_asker; // on the rank that manages the queue
    double left_at, keep_until;
};

struct token_message {
    uint64_t key;
    int64_t rank;
};

static struct token *_Atomic buckets[1 << BUCKET_BITS];
static struct token *asked_for; // the tokens that have a successor
static bool used_in_epoch;

static size_t hash(uintptr_t key) { return key * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS); }
static int manager_of(uintptr_t key) { return (int)(hash(key) % (size_t)job.ranks); }

static struct token *find(uintptr_t key) {
    struct token *added = NULL;
    for (struct token *first = buckets[hash(key)];;) {
        for (struct token *token = first; token != NULL; token = token->next) {
            if (token->key == key) {
                private_free(added);
                return token;
            }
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

static void hand_over_free_tokens(void) {
    for (struct token **link = &asked_for; *link != NULL;) {
        struct token *token = *link;
        if (!token->here || token->held) {
            link = &token->next_asked;
            continue;
        }
        *link = token->next_asked;
        if (used_in_epoch) {
            coherence_release();
        }
        tell(token->successor, MESSAGE_TOKEN, token, job.rank);
        token->here = false;
        token->successor = NOBODY;
        token->left_at = machine_seconds();
        link = &asked_for; // the list may have grown during the release
    }
}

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
        token->keep_until = hurried ? machine_seconds() + TENURE_SECONDS : 0;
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

void token_release(uintptr_t key) {
    struct token *token = find(key);
    if (job.ranks > 1) {
        engine_lock();
        token->held = false;
        used_in_epoch = true;
        if (token->successor != NOBODY && machine_seconds() >= token->keep_until) {
            hand_over_free_tokens();
        }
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
    engine_poll();
    token->held = false;
    hand_over_free_tokens();
    engine_unlock();
    pthread_mutex_unlock(&token->turn);
}

void tokens_before_barrier(void) {
    if (used_in_epoch) {
        coherence_release();
        used_in_epoch = false;
    }
    hand_over_free_tokens();
}

void tokens_init(void) {
    engine_on(MESSAGE_TOKEN_WANTED, on_wanted);
    engine_on(MESSAGE_TOKEN_SUCCESSOR, on_successor);
    engine_on(MESSAGE_TOKEN, on_token);
    engine_set_chore(hand_over_free_tokens);
}
