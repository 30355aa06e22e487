// memset and memcpy of serial code, with each rank doing the part that it is home to.
#pragma once

#include "base/job.h"

#include <stddef.h>

// They return how many bytes they have left undone: all or none.
EXPORT size_t outgrow_split_fill(char *to, long value, size_t size);
EXPORT size_t outgrow_split_copy(char *to, const char *from, size_t size);
