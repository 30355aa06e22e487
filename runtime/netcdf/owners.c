#include "netcdf/owners.h"

#include "base/private_heap.h"
#include "io/crew.h"
#include "memory/directory.h"
#include "net/engine.h"

// A tile's block goes to another rank only if that holds clearly more of it.
enum { SAMPLES = 32, HEAD_START = SAMPLES / 4 };

static int64_t samples_held(const struct request *request, const struct box *tile) {
    size_t elements = box_elements(request, tile);
    int64_t held = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        struct box point = *tile;
        size_t index = ((2 * sample) + 1) * elements / (2 * (size_t)SAMPLES);
        for (int i = request->rank - 1; i >= 0; index /= tile->count[i--]) {
            point.first[i] += index % tile->count[i];
        }
        uintptr_t address = (uintptr_t)box_address(request, &point);
        held += address < ADDRESS_LIMIT && directory_holds(page_number(address));
    }
    return held;
}

static void balance(int64_t *owners, size_t count) {
    size_t share = (count + (size_t)job.ranks - 1) / (size_t)job.ranks;
    size_t *loads = private_zeroed((size_t)job.ranks * sizeof *loads);
    for (size_t tile = 0; tile < count; tile++) {
        bool has_room = loads[owners[tile]] < share;
        loads[owners[tile]] += has_room;
        owners[tile] = has_room ? owners[tile] : -1;
    }
    int64_t idle = 0;
    for (size_t tile = 0; tile < count; tile++) {
        if (owners[tile] < 0) {
            while (loads[idle] == share) {
                idle++;
            }
            loads[owners[tile] = idle]++;
        }
    }
    private_free(loads);
}

int64_t *owners_choose(const struct tiling *tiling, const struct request *request, bool balanced) {
    int64_t *votes = private_allocate(tiling->count * sizeof *votes);
    engine_lock();
    for (size_t tile = 0; tile < tiling->count; tile++) {
        struct box box = tiling_box(tiling, request, tile, 1);
        bool own_block = tile * (size_t)job.ranks / tiling->count == (size_t)job.rank;
        int64_t held = request->buffer == NULL ? 0 : samples_held(request, &box);
        votes[tile] = ((held + (own_block ? HEAD_START : 0)) * MAX_RANKS) + job.rank;
    }
    engine_unlock();
    crew_gather(votes, tiling->count);
    crew_disperse();
    for (size_t tile = 0; tile < tiling->count; tile++) {
        votes[tile] %= MAX_RANKS;
    }
    if (balanced) {
        balance(votes, tiling->count);
    }
    return votes;
}
