#include "netcdf/storage.h"

#include "base/settings.h"
#include "base/units.h"
#include "codec/conventions.h"
#include "codec/filters.h"
#include "netcdf/chunks.h"
#include "netcdf/hdf5.h"

#include <libgen.h>
#include <stdarg.h>

static struct buffer used_rules; // of const char *: where they start

struct choice {
    struct path_text path;
    struct rule rule;
    enum match match;
};

static void choose_rule(int ncid, int id, struct choice *choice) {
    choice->path = variable_path(ncid, id);
    choice->match = rules_find(settings.compression_rules, choice->path.text, &choice->rule);
}

__attribute__((format(printf, 4, 5))) static bool refuse(const struct file *file, const struct new_variable *variable,
                                                         const struct choice *choice, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    report_line("outgrow: error: %s: OUTGROW_COMPRESS: the rule \"%.*s\" cannot apply to %s in %s: %s",
                variable->place != NULL ? variable->place : "in a library", TEXT_FOR_PRINTF(choice->rule.whole),
                choice->path.text + 1, file->given_path, cause);
    return false;
}

static const char *remedy_for(unsigned id) {
    switch (id) {
    case FILTER_ZSTD:
        return "Install libzstd (Debian's libzstd1, conda-forge's zstd)";
    case FILTER_BZIP2:
        return "Install libbz2 (Debian's libbz2-1.0, conda-forge's bzip2)";
    case FILTER_BLOSC:
        return "Install libblosc (Debian's libblosc1, conda-forge's blosc)";
    default:
        return "Add its plugin's directory to HDF5_PLUGIN_PATH";
    }
}

bool storage_accepts(const char *rules) {
    bool accepts = true;
    for (struct rule rule; rules_next(&rules, &rule);) {
        for (const struct filter *filter = rule.filters; filter < rule.filters + rule.filter_count; filter++) {
            if (!hdf5_has_filter(filter->id)) {
                report_line(
                    "outgrow: error: OUTGROW_COMPRESS: \"%.*s\" needs HDF5 filter %u, which is not installed. %s, "
                    "or choose another filter.",
                    TEXT_FOR_PRINTF(filter->option), filter->id, remedy_for(filter->id));
                accepts = false;
            }
        }
    }
    return accepts;
}

static bool is_used(const struct rule *rule) {
    for (size_t i = 0; i < BUFFER_COUNT(&used_rules, const char *); i++) {
        if (BUFFER_ITEMS(&used_rules, const char *)[i] == rule->whole.start) {
            return true;
        }
    }
    return false;
}

bool storage_allows(const struct file *file, const struct new_variable *variable) {
    struct choice choice;
    choose_rule(variable->ncid, variable->id, &choice);
    if (choice.match != NO_MATCH && !is_used(&choice.rule)) {
        BUFFER_PUSH(&used_rules, const char *, choice.rule.whole.start);
    }
    int format = 0;
    nc_inq_format(file->id, &format);
    return format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC || !rule_needs_netcdf4(&choice.rule) ||
           refuse(file, variable, &choice,
                  "the file has a classic format. Set OUTGROW_NETCDF_FORMAT=netcdf4 to create netCDF-4 files instead "
                  "(nccopy -4 converts an existing one), or change the rule.");
}

static bool has_resumed;

void storage_note_resumed(void) { has_resumed = true; }

void storage_report_unused_rules(void) {
    const char *rules = has_resumed ? NULL : settings.compression_rules;
    for (struct rule rule; rules_next(&rules, &rule);) {
        if (!is_used(&rule) && (rule_needs_netcdf4(&rule) || used_rules.size == 0) &&
            memchr(rule.globs.start, '*', rule.globs.length) == NULL) {
            report_line("outgrow: warning: OUTGROW_COMPRESS: the rule \"%.*s\" applied to no variable that the program "
                        "defined. Check the names; the first rule that matches wins.",
                        TEXT_FOR_PRINTF(rule.whole));
        }
    }
}

size_t storage_alignment(void) {
    size_t alignment = 0;
    const char *rules = settings.compression_rules;
    for (struct rule rule; rules_next(&rules, &rule);) {
        alignment = max_size(alignment, rule.alignment);
    }
    return alignment;
}

bool storage_overrides_filters(int ncid, int id) {
    struct choice choice;
    choose_rule(ncid, id, &choice);
    return choice.rule.filter_count > 0 || choice.rule.is_bounded;
}

bool storage_is_bounded(int ncid, int id) {
    struct choice choice;
    choose_rule(ncid, id, &choice);
    return choice.rule.is_bounded;
}

bool storage_overrides_quantiser(int ncid, int id) {
    struct choice choice;
    choose_rule(ncid, id, &choice);
    return conventions_allow_quantiser(ncid, id, &choice.rule, choice.match);
}

static size_t values_in_record(const struct variable *variable) {
    return variable->rank == 0 ? 0 : variable_record_bytes(variable) / type_bytes(variable->type);
}

static bool apply_codec(const struct file *file, const struct new_variable *new, const struct choice *choice) {
    struct path_text path = path_of("%s", file->given_path);
    struct outgrow_codec_settings bounded;
    if (!conventions_bound(new->ncid, new->id, &choice->rule, choice->match, dirname(path.text), &bounded)) {
        return true;
    }
    unsigned parameters[BOUNDED_PARAMETERS];
    bounded_filter_parameters(&bounded, parameters);
    float one = 0;
    int status = outgrow_codec_compress(&(struct outgrow_codec_array){0}, &bounded, &one, (char[128]){0}, &(size_t){0});
    if (status != OUTGROW_CODEC_OK) {
        return refuse(file, new, choice, "%s. Change the rule.", outgrow_codec_explain(status));
    }
    status = nc_def_var_filter(new->ncid, new->id, FILTER_BOUNDED, BOUNDED_PARAMETERS, parameters);
    status = status != NC_NOERR ? status : conventions_record(new->ncid, new->id, &choice->rule, &bounded);
    return status == NC_NOERR ||
           refuse(file, new, choice, "netCDF refuses the codec (%s). Change the rule.", nc_strerror(status));
}

bool storage_choose(const struct file *file, const struct new_variable *new, bool shared) {
    struct choice choice;
    struct variable variable;
    choose_rule(new->ncid, new->id, &choice);
    const struct rule *rule = &choice.rule;
    if (!variable_describe(file, new->ncid, new->id, &variable)) {
        return choice.match != MATCH_BY_NAME || !rule_needs_netcdf4(rule) ||
               refuse(file, new, &choice, "only numbers and text can be compressed. Leave it out of the rule.");
    }
    bool chunked = rule->filter_count > 0 || rule->is_bounded || rule->shuffles || variable.filter_count > 0 ||
                   variable_is_unlimited(&variable);
    size_t chunk[MAX_DIMENSIONS];
    if (variable.rank > 0 && rule->chunk_rank > 0) {
        chunks_as_asked(&variable, rule, chunk);
        int status = nc_def_var_chunking(new->ncid, new->id, NC_CHUNKED, chunk);
        if (status != NC_NOERR) {
            return refuse(file, new, &choice, "%s. A chunk must be smaller than 4 GiB.", nc_strerror(status));
        }
    } else if (shared && chunked && !new->has_own_layout && variable.rank > 0 &&
               variable_record_bytes(&variable) >= settings.netcdf_small_bytes) {
        chunks_for_ranks(&variable, chunk);
        nc_def_var_chunking(new->ncid, new->id, NC_CHUNKED, chunk);
    }
    if (conventions_quantise(new->ncid, new->id, rule, choice.match) != NC_NOERR) {
        return refuse(file, new, &choice, "only float and double can be quantised. Leave it out of the rule.");
    }
    const struct filter *refused = NULL;
    int status = conventions_filter(new->ncid, new->id, rule, choice.match, values_in_record(&variable), &refused);
    if (status != NC_NOERR) {
        return refuse(file, new, &choice, "netCDF refuses \"%.*s\" (%s). Change the rule.",
                      TEXT_FOR_PRINTF(refused->option), nc_strerror(status));
    }
    return apply_codec(file, new, &choice);
}

// Some of netCDF's calls report success and do nothing, so this asks HDF5.
bool storage_confirm(const struct file *file, const struct new_variable *new, int status) {
    struct choice choice;
    struct variable variable;
    choose_rule(new->ncid, new->id, &choice);
    if (choice.rule.filter_count == 0 || !variable_describe(file, new->ncid, new->id, &variable)) {
        return true;
    }
    struct dataset dataset = hdf5_dataset(file, choice.path.text);
    if (status != NC_NOERR) {
        const struct filter *last = &choice.rule.filters[choice.rule.filter_count - 1];
        if (!dataset.is_variable && strncmp(last->option.start, "filter", strlen("filter")) == 0) {
            refuse(file, new, &choice,
                   "HDF5 failed. Is the plugin for \"%.*s\" built for another HDF5? It must use the one that netCDF "
                   "does, or none.",
                   TEXT_FOR_PRINTF(last->option));
        }
        return true; // the program gets the status
    }
    const unsigned *applied = dataset.is_variable ? dataset.filters : variable.filters;
    for (const struct filter *filter = choice.rule.filters; filter < choice.rule.filters + choice.rule.filter_count;
         filter++) {
        bool found = conventions_are_too_few(values_in_record(&variable), filter);
        for (size_t i = 0; i < COUNT_OF(dataset.filters); i++) {
            found |= applied[i] == filter->id;
        }
        if (!found) {
            return refuse(file, new, &choice, "netCDF accepted \"%.*s\" but did not apply it. Choose another filter.",
                          TEXT_FOR_PRINTF(filter->option));
        }
    }
    return true;
}
