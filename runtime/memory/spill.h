// Moves pages from a rank that holds too many to one with room. This is what divides data that serial code writes.
// Needs the engine's lock.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void spill_init(void);

// Called when this rank has become the home of a page with contents.
void spill_admit(uintptr_t number);

// May wait for other ranks. Stops the job if the data cannot fit.
void spill_as_needed(void);

// Whether this rank would take another block.
bool spill_has_room(bool urgent);

// Waits until all gifts have arrived. None may still be travelling when a barrier purges its pages.
void spill_finish(void);
