// Decides which rank moves each tile of a request: the one that holds most of it, or else in blocks.
#pragma once

#include "netcdf/tiles.h"

// Part of a task of the crew. Returns a rank for each tile, which the caller frees. With `balanced`, no rank gets more
// than its share, since compressing a tile takes longer than fetching it.
int64_t *owners_choose(const struct tiling *tiling, const struct request *request, bool balanced);
