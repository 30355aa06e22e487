// Fits a rule to a netCDF variable, by what its attributes say. Distributed programs and `outgrow compress` share this.
#pragma once

#include "base/rules.h"

// Whether the rule's quantiser applies.
bool conventions_allow_quantiser(int ncid, int id, const struct rule *rule, enum match match);

// Defines it, if it does. Returns netCDF's status.
int conventions_quantise(int ncid, int id, const struct rule *rule, enum match match);

// Defines the rule's shuffling and filters, and returns netCDF's status. A chunk can have at least so many `values`,
// which are zero for a scalar. A glob passes over a filter for which they are too few.
int conventions_filter(int ncid, int id, const struct rule *rule, enum match match, size_t values,
                       const struct filter **refused);
bool conventions_are_too_few(size_t values, const struct filter *filter);

// Whether the error-bounded codec applies, and how. The settings are in stored units. `directory` is the file's.
bool conventions_bound(int ncid, int id, const struct rule *rule, enum match match, const char *directory,
                       struct outgrow_codec_settings *settings);

// Writes the rule's tolerances as attributes, unless the settings lose nothing. Returns netCDF's status.
int conventions_record(int ncid, int id, const struct rule *rule, const struct outgrow_codec_settings *settings);
