// The byte coders, from the system's libraries.
#pragma once

#include "codec/bounded/bytes.h"

enum { CODER_OVERHEAD_BYTES = 3 * MOST_NUMBER_BYTES };

// Stores the bytes as they are if that is shorter. The usual coder is zstd, if it is installed.
void coder_put(struct work *work, struct sink *sink, const struct sink *bytes, enum outgrow_codec_coder coder);

struct source coder_take(struct source *source, size_t most_bytes);
