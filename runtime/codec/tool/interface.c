// What `outgrow compress` calls besides the codec, so that rules mean there what they mean in a program.
#include "codec/bounded/libraries.h"
#include "codec/classic_header.h"
#include "codec/conventions.h"
#include "codec/filters.h"

#include <netcdf.h>

#include <netcdf_filter.h>
#include <stdlib.h>
#include <string.h>

// As in Plan.java.
struct plan {
    int64_t is_bounded, has_filters, is_quantised, chunk_rank;
    int64_t chunk[MAX_DIMENSIONS];
    struct outgrow_codec_settings settings;
};

EXPORT void outgrow_tool_register(int (*register_filter)(const void *)) { filters_register(register_filter); }

EXPORT int outgrow_tool_check(const char *rules) { return rules_check("--set", rules); }

// For a variable that has all its attributes. It records the tolerances there.
EXPORT int outgrow_tool_plan(const char *rules, const char *path, int ncid, int id, const char *directory,
                             struct plan *plan) {
    struct rule rule;
    enum match match = rules_find(rules, path, &rule);
    *plan = (struct plan){.has_filters = rule.filter_count > 0 || rule.shuffles,
                          .is_quantised = conventions_allow_quantiser(ncid, id, &rule, match),
                          .chunk_rank = (int64_t)rule.chunk_rank};
    memcpy(plan->chunk, rule.chunk, sizeof plan->chunk);
    plan->is_bounded = conventions_bound(ncid, id, &rule, match, directory, &plan->settings);
    return plan->is_bounded ? conventions_record(ncid, id, &rule, &plan->settings) : NC_NOERR;
}

EXPORT int outgrow_tool_define_bounded(int ncid, int id, const struct outgrow_codec_settings *settings) {
    unsigned parameters[BOUNDED_PARAMETERS];
    bounded_filter_parameters(settings, parameters);
    return nc_def_var_filter(ncid, id, FILTER_BOUNDED, BOUNDED_PARAMETERS, parameters);
}

// The rule's quantiser and its other filters, for a variable that has its chunks.
EXPORT int outgrow_tool_define_others(const char *rules, const char *path, int ncid, int id) {
    struct rule rule;
    enum match match = rules_find(rules, path, &rule);
    size_t chunk[NC_MAX_VAR_DIMS] = {0};
    int rank = 0;
    nc_inq_varndims(ncid, id, &rank);
    nc_inq_var_chunking(ncid, id, NULL, chunk);
    size_t values = 1;
    for (int i = 0; i < rank; i++) {
        values *= chunk[i];
    }
    int status = conventions_quantise(ncid, id, &rule, match);
    return status != NC_NOERR ? status
                              : conventions_filter(ncid, id, &rule, match, values, &(const struct filter *){0});
}

// Whether the rule with this index matches; -1 if there is none.
EXPORT int outgrow_tool_matches(const char *rules, int index, const char *path, char text[256]) {
    struct rule rule = {.whole = {"", 0}};
    for (int i = 0; i <= index; i++) {
        if (!rules_next(&rules, &rule)) {
            return -1;
        }
    }
    size_t length = rule.whole.length < 255 ? rule.whole.length : 255;
    memcpy(text, rule.whole.start, length);
    text[length] = '\0';
    return rule_match(&rule, path) != NO_MATCH;
}

EXPORT int outgrow_tool_is_truncated(const char *path, int ncid) {
    struct classic_layout layout;
    bool truncated = classic_is_truncated(path, ncid, &layout);
    free(layout.begins);
    return truncated;
}

// For checkpoints. Returns the size of the result, or else another number.
EXPORT size_t outgrow_tool_unzstd(void *to, size_t capacity, const void *from, size_t size) {
    void *zstd = OPEN_CODEC("libzstd.so.1");
    size_t (*decompress)(void *, size_t, const void *, size_t) = zstd == NULL ? NULL : dlsym(zstd, "ZSTD_decompress");
    return decompress == NULL ? 0 : decompress(to, capacity, from, size);
}
