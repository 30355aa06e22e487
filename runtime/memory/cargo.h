// Carries pages to their new home. Where the kernel can move memory between addresses, the only copy is MPI's: pages
// are moved into a hold and sent from there, and the memory that they leave behind receives other ranks' pages.
// Needs the engine's lock.
#pragma once

#include "base/units.h"

// Up to a block of pages, side by side.
struct hold;

// Makes room for `pages` pages. cargo_load takes them out of the arena, and cargo_send follows their message.
struct hold *cargo_prepare(size_t pages);
void cargo_load(struct hold *hold, struct range numbers);
void cargo_send(struct hold *hold, int to);

// cargo_unload puts the next pages into the arena, writable. It must be called for all of them.
struct hold *cargo_receive(int from, size_t pages);
void cargo_unload(struct hold *hold, struct range numbers);
