#include "memory/spill.h"

#include "memory/budget.h"
#include "memory/directory.h"
#include "memory/fetch.h"
#include "memory/home.h"
#include "net/engine.h"

// The newest blocks are probably still being filled, one for each array that a loop writes.
enum { BLOCKS_IN_USE = 8 };
#define RETRY_AFTER_BYTES (4 * MIB)

struct room_question {
    uint64_t data_bytes;
    uint64_t urgent;
};

static struct block_list with_unclaimed = {.bit = LIST_UNCLAIMED};
static struct block_list with_home_pages = {.bit = LIST_HOME};
static int receiver;
static size_t refused_at; // this rank's bytes when it last found no room anywhere

static size_t home_bytes(void) { return residency.home_pages * PAGE_BYTES; }

void spill_admit(uintptr_t number) {
    list_add(&with_home_pages, number);
    if (!page_at(number)->claimed) {
        list_add(&with_unclaimed, number);
    }
}

// Fills one rank after the other, so that an array written from front to back ends up in blocks.
static bool find_receiver(bool urgent) {
    for (int tries = 0; tries < job.ranks; tries++, receiver = (receiver + 1) % job.ranks) {
        if (receiver != job.rank) {
            struct buffer question = message_begin(MESSAGE_ROOM);
            BUFFER_PUSH(&question, struct room_question, budget_data(), urgent);
            if (engine_ask(receiver, &question)) {
                return true;
            }
        }
    }
    return false;
}

static void on_room(struct message *message) {
    struct room_question question = READ(&message->body, struct room_question);
    budget_note_data(question.data_bytes);
    bool fits = home_bytes() + (2 * BLOCK_BYTES) <= budget_ceiling();
    engine_answer(message->from, fits && (question.urgent || home_bytes() < budget_share()));
}

// Returns whether a block had anything to give.
static bool give_newest_idle_block(struct block_list *list, bool even_claimed) {
    size_t length = list_length(list);
    struct range numbers = list_take(list, length > BLOCKS_IN_USE ? length - BLOCKS_IN_USE - 1 : 0);
    return home_give(numbers, even_claimed, receiver);
}

// Returns false if there is nothing to give, or nowhere to put it.
static bool spill_block(struct block_list *list, bool urgent) {
    if (list_length(list) == 0 || !find_receiver(urgent)) {
        return false;
    }
    while (list_length(list) > 0) {
        if (give_newest_idle_block(list, list == &with_home_pages)) {
            return true;
        }
    }
    return false;
}

void spill_as_needed(void) {
    while (home_bytes() > budget_for_home() && home_bytes() > refused_at + RETRY_AFTER_BYTES) {
        refused_at = spill_block(&with_unclaimed, false) ? 0 : home_bytes();
    }
    while (home_bytes() > budget_ceiling()) {
        if (!spill_block(&with_unclaimed, true) && !spill_block(&with_home_pages, true)) {
            budget_exceeded();
        }
    }
}

void spill_init(void) {
    engine_on(MESSAGE_ROOM, on_room);
    engine_on(MESSAGE_GIFT, fetch_accept_gift);
}
