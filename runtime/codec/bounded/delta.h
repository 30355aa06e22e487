// The chain for numbers of any width, and for lossless floating-point values: differences, sorted by byte.
#pragma once

#include "codec/bounded/bytes.h"

// The words have `width` bytes each.
void delta_put(struct work *work, struct sink *sink, const void *words, size_t count, size_t width,
               enum outgrow_codec_coder coder);
void delta_take(struct source *source, void *words, size_t count, size_t width);
