// The functions that the program has registered to run at its exit, among them the destructors of its static objects.
#pragma once

#include "base/buffer.h"

void exit_handlers_save(struct buffer *state);
void exit_handlers_restore(struct reader *state);
