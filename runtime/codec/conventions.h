// Fits a rule to a netCDF variable, by what its attributes say. Distributed programs and `outgrow compress` share this.
#pragma once

#include "base/rules.h"

// Whether the rule's quantiser applies.
bool conventions_allow_quantiser(int ncid, int id, const struct rule *rule, enum match match);

// Whether the error-bounded codec applies, and how. The settings are in stored units. `directory` is the file's.
bool conventions_bound(int ncid, int id, const struct rule *rule, enum match match, const char *directory,
                       struct outgrow_codec_settings *settings);

// Writes the rule's tolerances as attributes, unless the settings lose nothing. Returns netCDF's status.
int conventions_record(int ncid, int id, const struct rule *rule, const struct outgrow_codec_settings *settings);
