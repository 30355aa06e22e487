#include "memory/directory.h"

#include "base/private_heap.h"
#include "memory/range_set.h"
#include "net/engine.h"
#include "os/mapping.h"
#include "os/pages.h"

struct residency residency;

struct block *directory_blocks;
uint32_t release_clock = 1;

static struct block_list ever_used = {.bit = LIST_USED};

void directory_init(void) {
    directory_blocks = mapping_anywhere(ADDRESS_LIMIT / BLOCK_BYTES * sizeof *directory_blocks);
}

struct block *block_of(uintptr_t number) {
    struct block *block = &directory_blocks[number / BLOCK_PAGES];
    if (block->epoch != (uint16_t)engine_epoch()) {
        block->epoch = (uint16_t)engine_epoch();
        block->misses = block->oustings = 0;
    }
    return block;
}

struct page *directory_add_leaf(uintptr_t number) {
    struct block *block = &directory_blocks[number / BLOCK_PAGES];
    int home = block->moved_to == 0 ? arena_first_home(number) : block->moved_to - 1;
    struct page first = {.home = (uint16_t)home,
                         .state = page_is_stack(number) && home == job.rank ? EXCLUSIVE : ABSENT};
    list_add(&ever_used, number);
    block->leaf = private_allocate(BLOCK_PAGES * sizeof first);
    for (size_t i = 0; i < BLOCK_PAGES; i++) {
        block->leaf[i] = first;
    }
    return block->leaf;
}

static void count(uintptr_t number, const struct page *page, size_t change) {
    if (page->state != ABSENT && !page_is_home(page)) {
        residency.copies += change;
    } else if (page->state != ABSENT && !page_is_stack(number)) {
        residency.home_pages += change;
    }
}

void page_become(uintptr_t number, enum page_state state, int home) {
    struct page *page = page_at(number);
    REQUIRE(page->subscribers == NULL || home == job.rank); // invariant 1
    count(number, page, (size_t)-1);
    page->state = (uint8_t)state;
    page->home = (uint16_t)home;
    count(number, page, 1);
}

void page_depart(uintptr_t number, enum departure why, int home) {
    page_become(number, ABSENT, home);
    struct page *page = page_at(number);
    page->departure = (uint8_t)why;
    page->reader = page->outdated_in = 0;
    page->claimed = page->lasting = false;
    page->drift = 0;
}

void page_claim(struct page *page) {
    page->claimed = true;
    page->stamp = (uint16_t)engine_epoch();
}

void page_add_subscriber(struct page *page, int rank) {
    size_t before = page->subscribers == NULL ? 0 : page->subscribers->count;
    struct subscribers *grown = private_allocate(sizeof *grown + ((before + 1) * sizeof grown->ranks[0]));
    for (size_t i = 0; i < before; i++) {
        REQUIRE(page->subscribers->ranks[i] != rank);
        grown->ranks[i] = page->subscribers->ranks[i];
    }
    grown->ranks[before] = (uint16_t)rank;
    grown->count = (uint16_t)(before + 1);
    private_free(page->subscribers);
    page->subscribers = grown;
}

void page_remove_subscriber(struct page *page, int rank) {
    struct subscribers *set = page->subscribers;
    for (size_t i = 0; i < set->count; i++) {
        if (set->ranks[i] == rank) {
            set->ranks[i] = set->ranks[--set->count];
        }
    }
    if (set->count == 0) {
        private_free(set);
        page->subscribers = NULL;
    }
}

bool directory_holds(uintptr_t number) {
    const struct page *leaf = directory_blocks[number / BLOCK_PAGES].leaf;
    return leaf != NULL && page_is_home(&leaf[number % BLOCK_PAGES]) && leaf[number % BLOCK_PAGES].state != ABSENT;
}

struct buffer directory_list_home(void) {
    struct buffer set = {0};
    for (size_t i = 0; i < list_length(&ever_used); i++) {
        uintptr_t start = block_start(BUFFER_ITEMS(&ever_used.members, uintptr_t)[i]);
        const struct page *leaf = page_is_stack(start) ? NULL : directory_blocks[start / BLOCK_PAGES].leaf;
        for (uintptr_t number = start; leaf != NULL && number < start + BLOCK_PAGES; number++) {
            if (directory_holds(number) || page_is_stored(&leaf[number - start])) {
                range_set_add(&set, page_addresses((struct range){number, number + 1}), 1);
            }
        }
    }
    range_set_normalise(&set, 1);
    return set;
}

struct range directory_span_at_home(struct range numbers) {
    struct range span = {0};
    for (uintptr_t start = block_start(numbers.start); start < numbers.end; start += BLOCK_PAGES) {
        const struct page *leaf = directory_blocks[start / BLOCK_PAGES].leaf;
        struct range part = range_overlap(numbers, block_around(start));
        for (uintptr_t number = part.start; leaf != NULL && number < part.end; number++) {
            if (leaf[number - start].claimed) {
                span = (struct range){span.end == 0 ? number : span.start, number + 1};
            }
        }
    }
    return span;
}

void directory_compact(uintptr_t number) {
    struct block *block = &directory_blocks[number / BLOCK_PAGES];
    if (block->leaf == NULL) {
        return;
    }
    for (const struct page *page = block->leaf; page < block->leaf + BLOCK_PAGES; page++) {
        if (page->state != ABSENT || page->home != block->leaf->home || page->departure != NEVER_LEFT) {
            return;
        }
    }
    block->moved_to = (uint16_t)(block->leaf->home + 1);
    private_free(block->leaf);
    block->leaf = NULL;
}

void directory_forget(struct range numbers) {
    remove_pages(numbers);
    for (uintptr_t start = block_start(numbers.start); start < numbers.end; start += BLOCK_PAGES) {
        struct range part = range_overlap(numbers, block_around(start));
        int home = arena_first_home(start);
        for (uintptr_t number = part.start; number < part.end; number++) {
            struct page *page = page_at(number);
            count(number, page, (size_t)-1);
            private_free(page->subscribers);
            *page = (struct page){.home = (uint16_t)home};
        }
        directory_compact(start);
    }
}

void runs_finish(struct page_runs *runs) {
    if (range_length(runs->pending) > 0) {
        runs->apply(runs->pending);
    }
    runs->pending = (struct range){0};
}

void runs_add(struct page_runs *runs, uintptr_t number) {
    if (number != runs->pending.end) {
        runs_finish(runs);
        runs->pending.start = number;
    }
    runs->pending.end = number + 1;
}

// A thread may have offered a promise that rests on these pages.
void protect_pages(struct range numbers) {
    engine_note_disturbance();
    pages->set_writable(page_addresses(numbers), false);
}

void remove_pages(struct range numbers) {
    engine_note_disturbance();
    pages->remove(page_addresses(numbers));
}

void unprotect_pages(struct range numbers) { pages->set_writable(page_addresses(numbers), true); }

void list_add(struct block_list *list, uintptr_t number) {
    struct block *block = &directory_blocks[number / BLOCK_PAGES];
    if ((block->lists & list->bit) == 0) {
        block->lists |= list->bit;
        BUFFER_PUSH(&list->members, uintptr_t, number);
    }
}

struct range list_take(struct block_list *list, size_t index) {
    uintptr_t *members = BUFFER_ITEMS(&list->members, uintptr_t);
    uintptr_t number = members[index];
    list->members.size -= sizeof number;
    memmove(&members[index], &members[index + 1], list->members.size - (index * sizeof number));
    directory_blocks[number / BLOCK_PAGES].lists &= (uint8_t)~list->bit;
    return block_around(number);
}

void block_note_ousted(uintptr_t number) {
    struct block *block = block_of(number);
    block->misses = 0;
    block->oustings += block->oustings < UINT8_MAX;
}
