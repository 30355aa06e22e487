// Anonymous address space. None of it costs memory until it is touched, and a failure stops the job.
#pragma once

#include "base/units.h"

#include <stdbool.h>

void *mapping_anywhere(size_t bytes);

// May move the mapping. `address` is null when there is none yet.
void *mapping_grow(void *address, size_t old_bytes, size_t new_bytes);

void mapping_release(void *address, size_t bytes);

// Maps addresses that must still be free.
void mapping_claim(struct range addresses, bool accessible);

// Maps zeros over whatever is there.
void mapping_replace(struct range addresses, bool accessible);

// Returns the memory to the system and keeps the addresses.
void mapping_discard(struct range addresses);

// Lets the system take the memory if it runs short, until it is written again.
void mapping_offer(struct range addresses);

void mapping_use_huge_pages(struct range addresses, bool use);
