#pragma once

#include <stdbool.h>
#include <stdint.h>

// Puts the program's files back as they were at a generation, by the journals from that one on. If a journal is damaged
// or missing it changes nothing, explains, and returns false. After a crash it can simply be run again.
bool rollback_files(uint64_t generation);
