// Codes a row's corrections. The context of each is the size of those around it. Where all of those are zero, a flag
// says whether a whole group is zero too.
#pragma once

#include "codec/bounded/entropy.h"
#include "codec/bounded/pass.h"

// A row takes no more tokens than this.
INLINE size_t corrections_most_tokens(size_t width) { return width + (width / 8); }

// Both also set the row's sizes. `scratch` has room for a row. The correction of a masked point is zero.
void corrections_put(struct entropy_sink *sink, const struct pass *pass, int32_t *corrections, int32_t *scratch);
void corrections_take(struct entropy_source *source, const struct pass *pass, int32_t *corrections, int32_t *scratch);
