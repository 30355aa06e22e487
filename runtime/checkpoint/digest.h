// Tells whether a piece has changed. It is NH, the hash of UMAC (Black and colleagues), under a random key: whatever
// two pieces of one size hold, they get the same digest with a chance of at most 2^-64.
#pragma once

#include <stddef.h>

typedef unsigned __int128 piece_digest;

piece_digest digest_piece(const void *bytes, size_t size);
