#include "checkpoint/holdings.h"

#include "checkpoint/format.h"
#include "memory/budget.h"
#include "memory/directory.h"
#include "memory/fetch.h"
#include "memory/tier.h"

static void visit_range(struct range addresses, holding_visitor *visit, void *subject) {
    for (struct range piece = {addresses.start, 0}; piece.start < addresses.end; piece.start = piece.end) {
        piece.end = min_size(addresses.end, round_down(piece.start, PIECE_BYTES) + PIECE_BYTES);
        const char *stored = tier_contents((struct range){page_number(piece.start), page_number(piece.end - 1) + 1});
        const char *bytes = stored != NULL ? stored + (piece.start % PAGE_BYTES) : (const char *)piece.start;
        if (bytes[0] != 0 || memcmp(bytes, bytes + 1, range_length(piece) - 1) != 0) {
            visit(subject, piece, bytes);
        }
    }
}

void holdings_visit(struct reader wanted, holding_visitor *visit, void *subject) {
    struct buffer home = directory_list_home();
    const struct range *held = BUFFER_ITEMS(&home, struct range);
    size_t count = BUFFER_COUNT(&home, struct range);
    for (size_t first = 0; wanted.left > 0;) {
        struct range addresses = READ(&wanted, struct range);
        if (page_is_own_stack(page_number(addresses.start))) {
            visit_range(addresses, visit, subject);
        }
        while (first < count && held[first].end <= addresses.start) {
            first++;
        }
        for (size_t i = first; i < count && held[i].start < addresses.end; i++) {
            visit_range(range_overlap(held[i], addresses), visit, subject);
        }
    }
    buffer_free(&home);
}

void holdings_take(struct range addresses) {
    struct range numbers = {page_number(round_up(addresses.start, PAGE_BYTES)), page_number(addresses.end)};
    if (range_length(numbers) > 0 && !page_is_stack(numbers.start)) {
        engine_lock();
        fetch(&(struct wish){.numbers = numbers, .copy = COPY_NONE, .take = TAKE_ALWAYS, .together = BLOCK_PAGES}, 1);
        engine_unlock();
    }
}

size_t holdings_room(void) { return budget_room() > 0 ? (size_t)budget_room() : 0; }
