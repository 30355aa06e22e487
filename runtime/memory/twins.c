#include "memory/twins.h"

#include "base/private_heap.h"

static struct buffer twins;

size_t twin_count(void) { return BUFFER_COUNT(&twins, struct twin); }

struct twin *twin_at(size_t index) { return &BUFFER_ITEMS(&twins, struct twin)[index]; }

void twin_make(uintptr_t number) {
    struct page *page = page_at(number);
    page->twin = (uint32_t)twin_count();
    page_become(number, TWINNED, page->home);
    BUFFER_PUSH(&twins, struct twin, number, memcpy(private_allocate(PAGE_BYTES), page_bytes(number), PAGE_BYTES), 0);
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
