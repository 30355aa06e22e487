#include "memory/spill.h"

#include "memory/budget.h"
#include "memory/directory.h"
#include "memory/fetch.h"
#include "memory/home.h"
#include "memory/reserve.h"
#include "memory/tier.h"
#include "net/engine.h"

// The newest blocks are probably still being filled, one for each array that a loop writes.
enum { BLOCKS_IN_USE = 8, GIFTS_UNDER_WAY = 2 };
#define RETRY_AFTER_BYTES (4 * MIB)

struct room_question {
    uint64_t data_bytes;
    uint64_t urgent;
};

static struct block_list with_unclaimed = {.bit = LIST_UNCLAIMED};
static struct block_list with_home_pages = {.bit = LIST_HOME};
static int receiver;
static bool receiver_has_room; // as it last said
static int gifts_under_way;
static size_t refused_at; // this rank's bytes when it last found no room anywhere

static size_t home_bytes(void) { return residency.home_pages * PAGE_BYTES; }

void spill_admit(uintptr_t number) {
    tier_admit(number);
    list_add(&with_home_pages, number);
    if (!page_at(number)->claimed) {
        list_add(&with_unclaimed, number);
    }
}

bool spill_has_room(bool urgent) {
    bool fits = home_bytes() + ((GIFTS_UNDER_WAY + 1) * BLOCK_BYTES) <= budget_ceiling();
    return fits && (urgent || home_bytes() < budget_share());
}

static bool are_under_way_at_most(const void *most) { return gifts_under_way <= *(const int *)most; }

void spill_finish(void) {
    engine_await(are_under_way_at_most, &(int){0});
    receiver_has_room = false;
}

// Fills one rank after the other, so that an array written from front to back ends up in blocks.
static bool find_receiver(bool urgent) {
    if (receiver_has_room && !urgent) {
        return true;
    }
    spill_finish();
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
    engine_answer(message->from, spill_has_room(question.urgent));
}

static void on_thanks(struct message *message) {
    receiver_has_room = READ(&message->body, uint64_t);
    gifts_under_way--;
}

// Returns whether a block had anything to give.
static bool give_newest_idle_block(struct block_list *list, bool even_claimed) {
    size_t length = list_length(list);
    struct range numbers = list_take(list, length > BLOCKS_IN_USE ? length - BLOCKS_IN_USE - 1 : 0);
    bool gave = home_give(numbers, even_claimed, receiver);
    gifts_under_way += gave;
    engine_await(are_under_way_at_most, &(int){GIFTS_UNDER_WAY - 1});
    return gave;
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
    reserve_trim();
    while (home_bytes() > budget_for_home() && home_bytes() > refused_at + RETRY_AFTER_BYTES) {
        refused_at = spill_block(&with_unclaimed, false) ? 0 : home_bytes();
    }
    tier_make_room();
    while (home_bytes() > budget_ceiling()) {
        if (!spill_block(&with_unclaimed, true) && !spill_block(&with_home_pages, true)) {
            budget_exceeded();
        }
    }
}

void spill_init(void) {
    engine_on(MESSAGE_ROOM, on_room);
    engine_on(MESSAGE_THANKS, on_thanks);
    engine_on(MESSAGE_GIFT, fetch_accept_gift);
}
