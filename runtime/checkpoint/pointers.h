// Keeps the objects of the type OUTGROW_TYPE_POINTER pointing at what they did, though that lies elsewhere in this run.
#pragma once

#include "checkpoint/format.h"

// An object has just got its old contents. A pointer is mended as soon as both it and its target are back.
void pointers_note_recovered(const struct object *old, const struct object *object);

// Looks for addresses of the heap at the start of each struct array in a list of objects.
void pointers_warn_of_unmarked(const struct buffer *list);
