#include "memory/twins.h"

#include "base/private_heap.h"
#include "base/settings.h"
#include "memory/range_set.h"

// Looking a twin up in a range set costs as much as looking at this many pages in the directory.
enum { PAGES_FOR_A_SEARCH = 4 };

struct buffer twins;

static struct buffer always; // of page numbers, some of which may have lost their twins since
static struct buffer listed;
static uint64_t listings; // 32 bits would wrap within hours, and a new twin would then count as listed

static bool is_always_looked_at(uintptr_t number) {
    return page_at(number)->state == TWINNED && (page_at(number)->brief || page_is_stack(number));
}

void twin_make(uintptr_t number) {
    struct page *page = page_at(number);
    page->twin = (uint32_t)twin_count();
    page_become(number, TWINNED, page->home);
    BUFFER_PUSH(&twins, struct twin, .page = number,
                .bytes = memcpy(private_allocate(PAGE_BYTES), page_bytes(number), PAGE_BYTES));
    if (is_always_looked_at(number)) {
        BUFFER_PUSH(&always, uintptr_t, number);
    }
}

void twin_discard(uintptr_t number) {
    struct page *page = page_at(number);
    struct twin *twin = twin_at(page->twin);
    private_free(twin->bytes);
    *twin = *twin_at(twin_count() - 1);
    page_at(twin->page)->twin = page->twin;
    twins.size -= sizeof *twin;
    page_become(number, CLEAN, page->home);
}

// Returns whether it is new in the list.
static bool list(struct twin *twin) {
    if (twin->listed_in == listings) {
        return false;
    }
    twin->listed_in = listings;
    BUFFER_PUSH(&listed, uintptr_t, twin->page);
    return true;
}

static void list_those_always_looked_at(void) {
    uintptr_t *numbers = BUFFER_ITEMS(&always, uintptr_t);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&always, uintptr_t); i++) {
        if (is_always_looked_at(numbers[i]) && list(twin_at(page_at(numbers[i])->twin))) {
            numbers[kept++] = numbers[i];
        }
    }
    always.size = kept * sizeof *numbers;
}

static bool has_few_pages(const struct buffer *set) {
    size_t count = 0;
    for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
        count += range_length(BUFFER_ITEMS(set, struct range)[i]);
    }
    return count < PAGES_FOR_A_SEARCH * twin_count();
}

static void list_by_page(const struct buffer *set) {
    for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
        struct range numbers = BUFFER_ITEMS(set, struct range)[i];
        for (uintptr_t number = numbers.start; number < min_size(numbers.end, page_number(ADDRESS_LIMIT)); number++) {
            const struct page *leaf = directory_blocks[number / BLOCK_PAGES].leaf;
            if (leaf != NULL && leaf[number % BLOCK_PAGES].state == TWINNED) {
                list(twin_at(leaf[number % BLOCK_PAGES].twin));
            }
        }
    }
}

static void check_the_others(void) {
    for (const struct twin *twin = twin_at(0); twin < twin_at(twin_count()); twin++) {
        if (twin->listed_in != listings && memcmp(twin->bytes, page_bytes(twin->page), PAGE_BYTES) != 0) {
            fail("the page at %p was written, but no write set has it. Please report it; OUTGROW_FOOTPRINTS=off avoids "
                 "it.",
                 (void *)page_bytes(twin->page));
        }
    }
}

const struct buffer *twins_to_look_at(const struct buffer *written) {
    listings++;
    listed.size = 0;
    list_those_always_looked_at();
    if (written != NULL && has_few_pages(written)) {
        list_by_page(written);
    } else {
        for (struct twin *twin = twin_at(0); twin < twin_at(twin_count()); twin++) {
            if (written == NULL || range_set_meets(written, (struct range){twin->page, twin->page + 1})) {
                list(twin);
            }
        }
    }
    if (settings.check_footprints) {
        check_the_others();
    }
    return &listed;
}
