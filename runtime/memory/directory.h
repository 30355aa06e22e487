// What this rank knows of each page. A block that the rank has never used costs one entry and no leaf.
// Everything here needs the engine's lock. coherence.h explains the states.
#pragma once

#include "base/buffer.h"
#include "base/job.h"
#include "memory/arena.h"

enum page_state { ABSENT, EXCLUSIVE, BORROWED, CLEAN, TWINNED };

// Why a page last left this rank. It steers speed only, except for STORED: see tier.h.
enum departure { NEVER_LEFT, RETURNED, EXPIRED, STOLEN, STORED };

struct subscribers {
    uint16_t count;
    uint16_t ranks[];
};

struct page {
    struct subscribers *subscribers; // at home; null for none
    uint32_t twin;                   // while TWINNED
    uint32_t missed_at;              // the release clock when it last came here; zero for never
    uint16_t home;
    uint16_t stamp;      // at home: the epoch of its last claim
    uint16_t credit;     // what a subscription may still cost before it has to prove its use
    uint16_t reader;     // at home: who has a lasting copy
    uint8_t outdated_in; // at home: not zero while a notice to the reader is owed
    uint8_t state;
    uint8_t departure;
    uint8_t lease;        // the credit doubles with each level
    uint8_t drift;        // barriers in a row at which only this rank changed the copy
    uint8_t patience;     // a twin may stay idle twice as long with each level
    uint8_t refusals : 2; // a copy must drift for longer after each vain try to take it over
    bool missed_soon : 1; // last time
    bool asked : 1;       // in the round of requests that is being made up
    bool crowded : 1;     // of a subscription: there may be others
    bool claimed : 1;     // at home: a parallel loop uses it here, so it is not given away lightly
    bool lasting : 1;     // of a BORROWED copy
    bool brief : 1;       // of a subscription, at both ends: it ends as soon as the page is left alone
};

struct block {
    struct page *leaf; // BLOCK_PAGES entries; null if all are ABSENT, with one home
    uint16_t moved_to; // without a leaf: that home plus one, or zero for the first home
    uint8_t lists;     // a bit for each block_list that holds it
    // Counted within one epoch.
    uint8_t misses;
    uint8_t oustings; // times that it had to go for want of room
    uint16_t epoch;
};

// Pages that take memory on this rank, stacks aside.
struct residency {
    size_t home_pages;
    size_t copies;
};

extern struct residency residency;

// Counts this rank's releases, barriers among them, and so measures how rarely a page is needed. One that has to look
// at every twin counts for more.
enum { TICKS_FOR_ALL_TWINS = 8 };
extern uint32_t release_clock;

void directory_init(void);

static inline uintptr_t block_start(uintptr_t number) { return round_down(number, BLOCK_PAGES); }

// The pages of the block that holds page `number`.
static inline struct range block_around(uintptr_t number) {
    return (struct range){block_start(number), block_start(number) + BLOCK_PAGES};
}

// The block of a page, with its counts brought to the current epoch.
struct block *block_of(uintptr_t number);

void block_note_ousted(uintptr_t number);

extern struct block *directory_blocks;
struct page *directory_add_leaf(uintptr_t number);

// Valid until directory_compact or directory_forget.
static inline struct page *page_at(uintptr_t number) {
    struct page *leaf = directory_blocks[number / BLOCK_PAGES].leaf;
    return &(leaf != NULL ? leaf : directory_add_leaf(number))[number % BLOCK_PAGES];
}

static inline bool page_is_home(const struct page *page) { return page->home == job.rank; }
static inline bool page_is_watched(const struct page *page) { return page->state == CLEAN || page->state == TWINNED; }
static inline bool page_is_subscribed(const struct page *page) { return page_is_watched(page) && !page_is_home(page); }

static inline bool page_is_stored(const struct page *page) {
    return page->state == ABSENT && page->departure == STORED && page_is_home(page);
}

static inline bool page_allows(const struct page *page, bool writing) {
    return page->state == EXCLUSIVE || page->state == TWINNED || (!writing && page->state != ABSENT);
}

// Records a change of state or home. The caller sees to protection and twins.
void page_become(uintptr_t number, enum page_state state, int home);

// Records that a page has left for `home`.
void page_depart(uintptr_t number, enum departure why, int home);

void page_claim(struct page *page);

void page_add_subscriber(struct page *page, int rank);
void page_remove_subscriber(struct page *page, int rank);

// Whether a page has contents and is at home here. Unlike page_at, it adds no leaf.
bool directory_holds(uintptr_t number);

// A normalised range set of the addresses, stacks aside, that have contents and are at home here.
struct buffer directory_list_home(void);

// From the first to the last of these pages that a parallel loop uses at home here.
struct range directory_span_at_home(struct range numbers);

// Frees the leaf of this page's block if it says nothing that the block's entry could not.
void directory_compact(uintptr_t number);

// Returns pages to their state at the start of the job. Their twins must be gone.
void directory_forget(struct range numbers);

// Gathers single pages into runs, to save system calls. Start with only `apply` set.
struct page_runs {
    void (*apply)(struct range numbers);
    struct range pending;
};

void runs_add(struct page_runs *runs, uintptr_t number);
void runs_finish(struct page_runs *runs);

// What page_runs usually apply.
void protect_pages(struct range numbers);
void unprotect_pages(struct range numbers);
void remove_pages(struct range numbers);

// Blocks in order of arrival, each at most once, named by one of their pages.
struct block_list {
    uint8_t bit;
    struct buffer members;
};

enum { LIST_BORROWED = 1, LIST_COPIES = 2, LIST_UNCLAIMED = 4, LIST_HOME = 8, LIST_USED = 16, LIST_TIER = 32 };

static inline size_t list_length(const struct block_list *list) { return BUFFER_COUNT(&list->members, uintptr_t); }

void list_add(struct block_list *list, uintptr_t number);

// Removes a block, and returns its pages.
struct range list_take(struct block_list *list, size_t index);
