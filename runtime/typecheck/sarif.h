// The file that OUTGROW_TYPE_REPORT names. It is complete after each finding, since a crash often follows.
#pragma once

#include "typecheck/description.h"

#include <stdbool.h>

struct result {
    uint64_t fingerprint;
    const char *rule;
    bool is_error;
    const char *message;
    const struct site *call; // either site may be null
    const char *note;
    const struct site *allocation;
};

// On rank 0, the first time: replaces the file with one that has no results.
void sarif_start(void);

void sarif_add(struct result result);
