// Pointers to functions, constants and library data cross ranks, so every rank must load everything at one address.
#pragma once

#include "base/units.h"

// Starts the program afresh without address randomisation, unless that has been done. Runs before any constructor.
void layout_fix(char **arguments, char **environment);

// Puts back the stack limit that layout_fix changed, and returns it.
size_t layout_restore_stack_limit(void);

// Adds bytes to a hash.
void layout_mix(uint64_t *hash, const void *bytes, size_t size);

// Equal on two ranks if they loaded the same builds at the same addresses.
uint64_t layout_fingerprint(void);

// The addresses of the loaded file that holds `address`.
struct range layout_file_around(uintptr_t address);
