#include "memory/budget.h"

#include "base/private_heap.h"
#include "memory/directory.h"
#include "os/machine.h"

// Each allowance is a fixed part plus 1/25 of the share, which keeps the sum within 1.15 shares and 96 MiB.
#define HOME_SLACK (12 * MIB)
#define COPIES_BASE (20 * MIB)
#define TWINS_BASE (12 * MIB)
#define MESSAGE_ROOM (12 * MIB)
#define FILE_BUFFERS (16 * MIB)
#define SMALLEST_USEFUL (16 * MIB)
enum { PARTS_OF_SHARE = 25, BUDGETS_BEFORE_WARNING = 16 };

static size_t budget;
static bool budget_given;
static size_t usable; // what MPI, the libraries and messages leave of the budget
static _Atomic size_t data, own_heap;
static size_t relaxed;

void budget_init(size_t bytes, bool given) {
    budget = bytes;
    budget_given = given;
    size_t overhead = machine_peak_resident_bytes() + MESSAGE_ROOM;
    if (bytes < overhead + SMALLEST_USEFUL) {
        fail("a memory budget of %s is too small: a rank needs %s before it holds any data. Raise OUTGROW_MEMORY; "
             "a number without a unit means bytes.",
             size_text(bytes).text, size_text(overhead + SMALLEST_USEFUL).text);
    }
    usable = bytes - overhead;
    private_heap_keep_at_most(usable / PARTS_OF_SHARE);
}

static void raise_to(_Atomic size_t *peak, size_t value) {
    if (value > *peak) {
        *peak = value;
    }
}

size_t budget_data(void) { return data; }
void budget_note_data(size_t bytes) { raise_to(&data, bytes); }
void budget_note_own_heap(size_t bytes) { raise_to(&own_heap, bytes); }

size_t budget_share(void) { return (data / (size_t)job.ranks) + own_heap; }

static size_t allowance(size_t base) { return base + (budget_share() / PARTS_OF_SHARE); }
static size_t least_for_copies(void) { return min_size(allowance(COPIES_BASE), usable / 8); }

static size_t least_for_twins(void) { return min_size(allowance(TWINS_BASE), usable / 16); }

size_t budget_ceiling(void) { return job.ranks == 1 ? usable : usable - least_for_copies() - least_for_twins(); }

ptrdiff_t budget_room(void) {
    return (ptrdiff_t)(budget_ceiling() - min_size(FILE_BUFFERS, budget_ceiling() / 2) -
                       (residency.home_pages * PAGE_BYTES));
}

size_t budget_for_home(void) { return min_size(budget_share() + allowance(HOME_SLACK) + relaxed, budget_ceiling()); }

static size_t spare(void) { return budget_ceiling() - min_size(budget_ceiling(), residency.home_pages * PAGE_BYTES); }

size_t budget_for_copies(void) {
    return min_size(allowance(COPIES_BASE) + relaxed, least_for_copies() + (spare() / 2));
}
size_t budget_for_twins(void) { return min_size(allowance(TWINS_BASE) + relaxed, least_for_twins() + (spare() / 2)); }

void budget_relax(size_t bytes) {
    size_t hopeless = BUDGETS_BEFORE_WARNING * usable;
    if (relaxed < hopeless && relaxed + bytes >= hopeless) {
        report_line("outgrow: warning: rank %d keeps fetching the same data, because what its loops touch does not fit "
                    "in its budget of %s. The answer will be right, but slow. Give it more memory, or let each thread "
                    "work on whole rows.",
                    job.rank, size_text(budget).text);
    }
    relaxed = min_size(relaxed + bytes, hopeless);
}

void budget_expect_twins(size_t bytes) {
    size_t with_margin = min_size(bytes + (bytes / 8), usable);
    relaxed = max_size(relaxed, with_margin - min_size(with_margin, allowance(TWINS_BASE)));
}

void budget_exceeded(void) {
    fail("out of memory: the program has allocated %s, which does not fit in %d rank%s with a budget of %s each (%s). "
         "Use more %s.",
         size_text(data + own_heap).text, job.ranks, job.ranks == 1 ? "" : "s", size_text(budget).text,
         budget_given ? "OUTGROW_MEMORY" : "a rank's share of its node's memory",
         budget_given ? "ranks, or raise OUTGROW_MEMORY" : "nodes");
}
