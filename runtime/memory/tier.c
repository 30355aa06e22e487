#include "memory/tier.h"

#include "memory/budget.h"
#include "memory/directory.h"
#include "memory/promises.h"
#include "memory/readers.h"
#include "os/disk.h"
#include "os/mapping.h"

#include <errno.h>

static struct block_list in_memory = {.bit = LIST_TIER};
static int file = -1;
static char *contents;
static size_t evictions;

int tier_open(const char *directory) {
    if (file < 0) {
        contents = mapping_anywhere(BLOCK_BYTES);
        file = disk_open_scratch(directory);
    }
    return file < 0 ? errno : 0;
}

static off_t offset_of(uintptr_t number) { return (off_t)((number * PAGE_BYTES) - TIER_ADDRESSES.start); }

static _Noreturn void give_up(const char *action) {
    fail("cannot %s the file behind an array: %s. Set OUTGROW_LOCAL_STORAGE to a directory with more room.", action,
         strerror(errno));
}

void tier_admit(uintptr_t number) {
    if (tier_holds(number)) {
        list_add(&in_memory, number);
    }
}

static void store(struct range numbers) {
    protect_pages(numbers);
    if (!disk_write(file, page_bytes(numbers.start), range_length(numbers) * PAGE_BYTES, offset_of(numbers.start))) {
        give_up("write");
    }
    remove_pages(numbers);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        // The next writer would not know of the lasting copies.
        readers_outdate((struct range){number, number + 1}, page_at(number)->reader);
        page_become(number, ABSENT, job.rank);
        page_at(number)->departure = STORED;
    }
    evictions++;
}

void tier_make_room(void) {
    while (list_length(&in_memory) > 0 && budget_room() < 0 && !promises_made()) {
        struct range numbers = list_take(&in_memory, 0);
        struct page_runs runs = {.apply = store};
        for (uintptr_t number = numbers.start; number < numbers.end; number++) {
            if (directory_holds(number) && page_at(number)->state != TWINNED && page_at(number)->subscribers == NULL) {
                runs_add(&runs, number);
            }
        }
        runs_finish(&runs);
    }
}

size_t tier_evictions(void) { return evictions; }

const char *tier_contents(struct range numbers) {
    bool any = false;
    for (uintptr_t number = numbers.start; tier_holds(number) && number < numbers.end; number++) {
        any |= page_is_stored(page_at(number));
    }
    for (struct range run = {numbers.start, 0}; any && run.start < numbers.end; run.start = run.end) {
        const struct page *page = page_at(run.start);
        char *into = contents + ((run.start - numbers.start) * PAGE_BYTES);
        run.end = run.start + 1;
        if (page_is_stored(page)) {
            while (run.end < numbers.end && page_is_stored(page_at(run.end))) {
                run.end++;
            }
            if (!disk_read(file, into, range_length(run) * PAGE_BYTES, offset_of(run.start))) {
                give_up("read");
            }
        } else if (page->state != ABSENT) {
            memcpy(into, page_bytes(run.start), PAGE_BYTES);
        } else {
            memset(into, 0, PAGE_BYTES);
        }
    }
    return any ? contents : NULL;
}
