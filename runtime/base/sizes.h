// Reads sizes as users write them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

const char *skip_blanks(const char *text);

// A number, then K, M, G or T with an optional "B" or "iB". All are powers of 1024.
bool size_read(const char *text, size_t bare_unit, size_t *bytes);
