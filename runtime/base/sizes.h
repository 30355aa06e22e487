// Reads numbers and sizes as users write them, whatever locale the program has set.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define BLANKS " \t\r\n\f\v"

const char *skip_blanks(const char *text);
size_t length_before_final_blanks(const char *text);

// Like strtod, with a decimal point.
double real_read(const char *text, char **after);

// A number, then K, M, G or T with an optional "B" or "iB". All are powers of 1024.
bool size_read(const char *text, size_t bare_unit, size_t *bytes);
