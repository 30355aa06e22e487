// Cuts a request into tiles: boxes that are small enough to lie on one rank, and that split no compressed chunk.
//
// A tile spans `step` indices in the dimensions up to `cut`, and all of the later ones. Tiles that follow each other
// along the cut can be joined.
#pragma once

#include "base/units.h"
#include "netcdf/request.h"

// Tiles are joined up to this size, which bounds the memory of a transfer.
#define PIECE_BYTES (16 * MIB)

struct tiling {
    int cut;
    size_t step[MAX_DIMENSIONS];
    size_t lead[MAX_DIMENSIONS];   // how far into its first tile the request starts
    size_t across[MAX_DIMENSIONS]; // the number of tiles
    size_t count;
    size_t most_bytes; // of a tile, in memory or in the file
};

struct tiling tiling_of(const struct variable *variable, const struct request *request);

// Whether each tile is a run of the request that starts at an even element. BitGroom treats odd and even ones
// differently.
bool tiling_keeps_parity(const struct tiling *tiling, const struct request *request);

// How many tiles from `first` on may be joined, at most.
size_t tiling_joinable(const struct tiling *tiling, size_t first);

struct box tiling_box(const struct tiling *tiling, const struct request *request, size_t first, size_t count);
