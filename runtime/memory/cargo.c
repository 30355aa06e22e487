#include "memory/cargo.h"

#include "base/private_heap.h"
#include "memory/directory.h"
#include "net/transport.h"
#include "os/mapping.h"
#include "os/pages.h"

#define MOST_SPARE_BYTES (14 * MIB)

// A hold has a block of addresses, and works as a stack: the first `backed` bytes have memory, the others have none.
struct hold {
    struct hold *next;
    uintptr_t base;
    size_t backed;
    struct range cargo; // addresses
    uintptr_t cursor;
    bool huge; // for whole blocks only
    bool busy;
};

static struct hold *holds;

static struct hold *add_hold(bool huge) {
    uintptr_t base = round_up((uintptr_t)mapping_anywhere(2 * BLOCK_BYTES), BLOCK_BYTES);
    struct range addresses = {base, base + BLOCK_BYTES};
    mapping_use_huge_pages(addresses, huge);
    if (pages->move != NULL) {
        pages->admit(addresses);
    }
    struct hold *hold = private_allocate(sizeof *hold);
    *hold = (struct hold){.next = holds, .base = base, .huge = huge};
    return holds = hold;
}

// The idle hold with the most memory, up to `most_backed`.
static struct hold *find_hold(size_t bytes, size_t most_backed) {
    bool huge = bytes == BLOCK_BYTES;
    struct hold *best = NULL;
    size_t spare = 0;
    for (struct hold *hold = holds; hold != NULL; hold = hold->next) {
        if (hold->busy) {
            continue;
        }
        if (spare + hold->backed > MOST_SPARE_BYTES) {
            mapping_discard((struct range){hold->base, hold->base + BLOCK_BYTES});
            hold->backed = 0;
        }
        spare += hold->backed;
        if (hold->huge == huge && hold->backed <= most_backed && (best == NULL || hold->backed > best->backed)) {
            best = hold;
        }
    }
    return best != NULL ? best : add_hold(huge);
}

static struct hold *stow(struct hold *hold, size_t offset, size_t bytes) {
    REQUIRE(offset + bytes <= BLOCK_BYTES);
    hold->cursor = hold->base + offset;
    hold->cargo = (struct range){hold->cursor, hold->cursor + bytes};
    hold->backed = max_size(hold->backed, offset + bytes);
    hold->busy = true;
    return hold;
}

struct hold *cargo_prepare(size_t count) {
    size_t bytes = count * PAGE_BYTES;
    if (pages->move == NULL) {
        return stow(find_hold(bytes, BLOCK_BYTES), 0, bytes);
    }
    struct hold *hold = find_hold(bytes, BLOCK_BYTES - bytes);
    return stow(hold, hold->backed, bytes);
}

void cargo_load(struct hold *hold, struct range numbers) {
    struct range left = page_addresses(numbers);
    size_t moved = pages->move == NULL ? 0 : pages->move(left, hold->cursor);
    left.start += moved;
    if (range_length(left) > 0) {
        pages->set_writable(left, false); // or a write during the copy would be lost
        memcpy((void *)(hold->cursor + moved), (const void *)left.start, range_length(left));
        pages->remove(left);
    }
    hold->cursor += range_length(numbers) * PAGE_BYTES;
}

void cargo_send(struct hold *hold, int to) {
    REQUIRE(hold->cursor == hold->cargo.end);
    transport_send_cargo(to, (const void *)hold->cargo.start, range_length(hold->cargo), &hold->busy);
}

struct hold *cargo_receive(int from, size_t count) {
    size_t bytes = count * PAGE_BYTES;
    struct hold *hold = find_hold(bytes, BLOCK_BYTES);
    stow(hold, max_size(hold->backed, bytes) - bytes, bytes);
    transport_receive_cargo(from, (void *)hold->cargo.start, bytes);
    return hold;
}

void cargo_unload(struct hold *hold, struct range numbers) {
    struct range to = page_addresses(numbers);
    struct range from = {hold->cursor, hold->cursor + range_length(to)};
    size_t moved = pages->move == NULL ? 0 : pages->move(from, to.start);
    if (moved < range_length(to)) {
        pages->install((struct range){to.start + moved, to.end}, (const void *)(from.start + moved), true);
    }
    // An empty page table would keep the next block from being a huge page.
    if (pages->move != NULL && (moved < range_length(to) || hold->huge)) {
        mapping_discard(from);
    }
    hold->cursor = from.end;
    if (hold->cursor == hold->cargo.end) {
        hold->backed = pages->move == NULL ? hold->backed : hold->cargo.start - hold->base;
        hold->busy = false;
    }
}
