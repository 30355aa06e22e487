// Reductions. Partial results travel with a barrier to thread 0, which combines them in thread order, so one team size
// gives the same bits on any number of ranks.
#include "base/private_heap.h"
#include "memory/writes.h"
#include "net/exchange.h"
#include "openmp/team.h"

// An entry of the compiler's list points to a thread's partial result, or is itself the length of the array before it.
enum { NOT_A_POINTER = -1, PARTIAL_ALIGNMENT = 64 };

typedef void combiner(void **into, void **from);

struct reduction {
    size_t count;
    void **partials;
    const int64_t *sizes;
    combiner *combine;
};

static size_t packed_size(int64_t size) { return size == NOT_A_POINTER ? 0 : round_up((size_t)size, 8); }

static void contribute(const struct reduction *reduction) {
    for (size_t i = 0; i < reduction->count; i++) {
        if (reduction->sizes[i] != NOT_A_POINTER) {
            memcpy(buffer_extend(team_contribution(), packed_size(reduction->sizes[i])), reduction->partials[i],
                   (size_t)reduction->sizes[i]);
        }
    }
}

static void combine_contributions(const struct reduction *reduction, struct reader contributions, void **scratch) {
    while (contributions.left > 0) {
        for (size_t i = 0; i < reduction->count; i++) {
            size_t size = packed_size(reduction->sizes[i]);
            if (size > 0) {
                memcpy(scratch[i], reader_take(&contributions, size), size);
            }
        }
        reduction->combine(reduction->partials, scratch);
    }
}

static const struct reader *contributions_by_rank(void) {
    static struct reader by_rank[MAX_RANKS];
    memset(by_rank, 0, (size_t)job.ranks * sizeof by_rank[0]);
    for (const struct parcel *parcel = exchange_next(PARCEL_PARTIALS, NULL); parcel != NULL;
         parcel = exchange_next(PARCEL_PARTIALS, parcel)) {
        by_rank[parcel->from] = parcel->contents;
    }
    return by_rank;
}

static void combine_all(const struct reduction *reduction) {
    const struct reader *by_rank = contributions_by_rank();
    void *scratch[reduction->count];
    for (size_t i = 0; i < reduction->count; i++) {
        size_t size = packed_size(reduction->sizes[i]);
        scratch[i] =
            size == 0 ? reduction->partials[i] : heap_allocate(private_heap(), size, PARTIAL_ALIGNMENT).address;
    }
    for (int rank = 0; rank < job.ranks; rank++) {
        combine_contributions(reduction, by_rank[rank], scratch);
    }
    for (size_t i = 0; i < reduction->count; i++) {
        if (packed_size(reduction->sizes[i]) > 0) {
            private_free(scratch[i]);
        }
    }
}

// Returns 1 to the thread whose partial results now hold the whole team's; it adds them to the shared variables.
// `ends_region` says that nothing else follows in the region, so that this can be its closing barrier.
EXPORT int32_t outgrow_reduce(int64_t count, void **partials, const int64_t *sizes, combiner *combine,
                              int64_t ends_region) {
    if (self.size == 1) {
        return 1;
    }
    struct reduction reduction = {(size_t)count, partials, sizes, combine};
    if (self.id > 0) {
        contribute(&reduction);
    }
    team_gather(ends_region);
    if (self.id > 0) {
        return 0;
    }
    combine_all(&reduction);
    return 1;
}

// For partial results that hold pointers, such as Fortran's arrays and C++'s containers. Thread 0 reads them where they
// lie, so their owners must wait until it has.
EXPORT int32_t outgrow_reduce_in_place(void **partials, combiner *combine) {
    if (self.size == 1) {
        return 1;
    }
    if (self.id > 0) {
        BUFFER_PUSH(team_contribution(), void **, partials);
    }
    team_gather(false);
    writes_note_unproven();
    if (self.id == 0) {
        const struct reader *by_rank = contributions_by_rank();
        for (int rank = 0; rank < job.ranks; rank++) {
            for (struct reader lists = by_rank[rank]; lists.left > 0;) {
                combine(partials, *(void **const *)reader_take(&lists, sizeof partials));
            }
        }
    }
    team_barrier();
    return self.id == 0;
}
