#include "netcdf/tiles.h"

#define FINE_BYTES (256 * KIB)
enum { MOST_FINE_TILES = 1 << 14, TILES_FOR_A_RANK = 2 };

// The bytes of a tile that spans one chunk up to this dimension.
static size_t unit_bytes(const struct tiling *tiling, const struct request *request, int cut, size_t element_bytes) {
    size_t bytes = element_bytes;
    for (int i = 0; i < request->rank; i++) {
        bytes *= i <= cut ? min_size(tiling->step[i], request->count[i]) : request->count[i];
    }
    return bytes;
}

struct tiling tiling_of(const struct variable *variable, const struct request *request) {
    size_t element_bytes = max_size(type_bytes(request->type), type_bytes(variable->type));
    size_t bytes = request_elements(request) * element_bytes;
    size_t wanted = min_size(min_size(max_size(FINE_BYTES, bytes / MOST_FINE_TILES), PIECE_BYTES),
                             bytes / TILES_FOR_A_RANK / (size_t)job.ranks);
    struct tiling tiling = {.count = 1, .most_bytes = element_bytes};
    if (request->rank <= 0) {
        return tiling;
    }
    for (int i = 0; i < request->rank; i++) {
        tiling.step[i] = request->stride[i] == 1 ? variable->chunk[i] : 1;
        tiling.lead[i] = request->start[i] % tiling.step[i];
    }
    wanted = max_size(wanted, unit_bytes(&tiling, request, request->rank - 1, element_bytes));
    while (unit_bytes(&tiling, request, tiling.cut, element_bytes) > wanted) {
        tiling.cut++;
    }
    tiling.step[tiling.cut] *= wanted / unit_bytes(&tiling, request, tiling.cut, element_bytes);
    tiling.step[tiling.cut] <<= variable->bit_groomed ? tiling.step[tiling.cut] % 2 : 0;
    tiling.most_bytes = unit_bytes(&tiling, request, tiling.cut, element_bytes);
    for (int i = 0; i <= tiling.cut; i++) {
        tiling.across[i] = (tiling.lead[i] + request->count[i] + tiling.step[i] - 1) / tiling.step[i];
        tiling.count *= tiling.across[i];
    }
    return tiling;
}

struct box tiling_box(const struct tiling *tiling, const struct request *request, size_t first, size_t count) {
    struct box box = {0};
    for (int i = request->rank - 1; i >= 0; i--) {
        box.count[i] = request->count[i];
        if (i <= tiling->cut) {
            size_t place = first % tiling->across[i];
            size_t end = ((place + (i == tiling->cut ? count : 1)) * tiling->step[i]) - tiling->lead[i];
            box.first[i] = place == 0 ? 0 : (place * tiling->step[i]) - tiling->lead[i];
            box.count[i] = min_size(end, request->count[i]) - box.first[i];
            first /= tiling->across[i];
        }
    }
    return box;
}

size_t tiling_joinable(const struct tiling *tiling, size_t first) {
    size_t across = max_size(tiling->across[tiling->cut], 1);
    return min_size(across - (first % across), max_size(PIECE_BYTES / tiling->most_bytes, 1));
}

bool tiling_keeps_parity(const struct tiling *tiling, const struct request *request) {
    size_t elements = 0;
    for (size_t tile = 0; tile < tiling->count; tile++) {
        struct box box = tiling_box(tiling, request, tile, 1);
        size_t offset = 0;
        for (int i = 0; i < request->rank; i++) {
            offset = (offset * request->count[i]) + box.first[i];
        }
        if (offset != elements || offset % 2 != 0) {
            return false;
        }
        elements += box_elements(request, &box);
    }
    return true;
}
