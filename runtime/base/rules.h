// The rules of OUTGROW_COMPRESS: `GLOB,GLOB:OPTION,OPTION;GLOB:OPTION`. docs/netcdf.md has the options.
#pragma once

#include "codec/bounded/outgrow_codec.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_DIMENSIONS = 12, MAX_FILTERS = 6, MAX_FILTER_PARAMETERS = 20 };

// As registered with The HDF Group.
enum { FILTER_DEFLATE = 1, FILTER_SZIP = 4, FILTER_BZIP2 = 307, FILTER_BLOSC = 32001, FILTER_ZSTD = 32015 };
// From the range for private use.
enum { FILTER_BOUNDED = 45017 };

// Blosc's parameters. The first two are versions, and the fourth is the chunk's size, which no reader needs.
enum { BLOSC_VALUE_BYTES = 2, BLOSC_LEVEL = 4, BLOSC_SHUFFLES, BLOSC_CODEC, BLOSC_PARAMETERS };

// A piece of a longer string.
struct text {
    const char *start;
    size_t length;
};

#define TEXT_FOR_PRINTF(text) (int)(text).length, (text).start

struct filter {
    struct text option;
    unsigned id;
    size_t count;
    unsigned parameters[MAX_FILTER_PARAMETERS];
};

struct rule {
    struct text whole, globs;
    size_t filter_count;
    struct filter filters[MAX_FILTERS];
    bool shuffles;
    enum { NO_QUANTISER, BIT_GROOM, GRANULAR, BIT_ROUND } quantiser; // netCDF's numbers
    int precision;
    size_t chunk_rank;
    size_t chunk[MAX_DIMENSIONS];
    size_t alignment;
    bool independent;
    bool is_bounded; // it asks for the error-bounded codec
    bool is_lossless;
    struct outgrow_codec_settings bounded;
    double speed; // zero for no wish
    bool speed_is_relative;
};

enum match { NO_MATCH, MATCH_BY_GLOB, MATCH_BY_NAME };

// On a mistake it explains it on standard error and returns false.
bool rules_check(const char *origin, const char *rules);

// Steps through rules that have passed the check. Returns false at their end.
bool rules_next(const char **rest, struct rule *rule);

// `path` is the variable's name after those of its groups, such as /ocean/salt.
enum match rule_match(const struct rule *rule, const char *path);

// Finds the first rule that matches, and leaves an empty one if none does.
enum match rules_find(const char *rules, const char *path, struct rule *rule);

static inline bool rule_needs_netcdf4(const struct rule *rule) {
    return rule->filter_count > 0 || rule->is_bounded || rule->shuffles || rule->quantiser != NO_QUANTISER ||
           rule->chunk_rank > 0;
}
