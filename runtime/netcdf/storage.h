// Chooses how a new variable is stored: by the rules of OUTGROW_COMPRESS, and in chunks that follow the ranks' blocks.
// Where these return false they have explained why on standard error, and the program must end.
#pragma once

#include "netcdf/variable.h"

struct new_variable {
    int ncid; // the library's
    int id;
    const char *place;
    bool has_own_layout;
};

// Whether the library has every filter that the rules name.
bool storage_accepts(const char *rules);

// Whether the file's format allows the variable's rule.
bool storage_allows(const struct file *file, const struct new_variable *variable);

// Whether a rule replaces the filters, or the quantiser, that the program asks for.
bool storage_overrides_filters(int ncid, int id);
bool storage_overrides_quantiser(int ncid, int id);

bool storage_is_bounded(int ncid, int id);

// Just before define mode ends, and just after, with the status of that.
bool storage_choose(const struct file *file, const struct new_variable *variable, bool shared);
bool storage_confirm(const struct file *file, const struct new_variable *variable, int status);

// The largest of any rule, or zero. Formats know of alignment for whole files only.
size_t storage_alignment(void);

void storage_report_unused_rules(void);

// An earlier process may have used any rule.
void storage_note_resumed(void);
