#include "netcdf/storage.h"

#include "base/settings.h"
#include "base/units.h"
#include "netcdf/chunks.h"
#include "netcdf/hdf5.h"

#include <stdarg.h>
#include <stdlib.h>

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
                    TEXT_FOR_PRINTF(filter->option), filter->id,
                    remedy_for(filter->id));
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

void storage_report_unused_rules(void) {
    const char *rules = settings.compression_rules;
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

static bool attribute_lists(int ncid, int id, const char *attribute, const char *name) {
    nc_type type = NC_NAT;
    size_t length = 0;
    if (nc_inq_att(ncid, id, attribute, &type, &length) != NC_NOERR || type != NC_CHAR) {
        return false;
    }
    char *words = calloc(length + 1, 1);
    bool listed = false;
    if (words != NULL && nc_get_att_text(ncid, id, attribute, words) == NC_NOERR) {
        char *rest = NULL;
        for (const char *word = strtok_r(words, " ", &rest); word != NULL; word = strtok_r(NULL, " ", &rest)) {
            listed |= strcmp(word, name) == 0;
        }
    }
    free(words);
    return listed;
}

// It has a dimension's name, or another variable names it as the CF conventions do.
static bool is_coordinate(int ncid, int id) {
    char name[NC_MAX_NAME + 1] = "";
    int count = 0;
    nc_inq_varname(ncid, id, name);
    nc_inq_nvars(ncid, &count);
    bool found = nc_inq_dimid(ncid, name, &(int){0}) == NC_NOERR;
    for (int other = 0; other < count && !found; other++) {
        found = attribute_lists(ncid, other, "coordinates", name) || attribute_lists(ncid, other, "bounds", name) ||
                attribute_lists(ncid, other, "climatology", name);
    }
    return found;
}

static bool may_quantise(int ncid, int id, const struct choice *choice) {
    nc_type type = NC_NAT;
    nc_inq_vartype(ncid, id, &type);
    return choice->rule.quantiser != NO_QUANTISER &&
           (choice->match == MATCH_BY_NAME || ((type == NC_FLOAT || type == NC_DOUBLE) && !is_coordinate(ncid, id)));
}

bool storage_overrides_filters(int ncid, int id) {
    struct choice choice;
    choose_rule(ncid, id, &choice);
    return choice.rule.filter_count > 0;
}

bool storage_overrides_quantiser(int ncid, int id) {
    struct choice choice;
    choose_rule(ncid, id, &choice);
    return may_quantise(ncid, id, &choice);
}

// A glob passes over a variable that is too small for a filter, such as a scalar.
static bool is_too_small(const struct variable *variable, const struct filter *filter) {
    return variable->rank == 0 ||
           (filter->id == FILTER_SZIP && filter->count == 2 &&
            variable_record_bytes(variable) < filter->parameters[1] * type_bytes(variable->type));
}

// Asking for more digits than a type has keeps them all.
static int quantise(int ncid, const struct variable *variable, const struct rule *rule) {
    int most = rule->quantiser == BIT_ROUND ? NC_QUANTIZE_MAX_FLOAT_NSB : NC_QUANTIZE_MAX_FLOAT_NSD;
    return variable->type == NC_FLOAT && rule->precision > most
               ? NC_NOERR
               : nc_def_var_quantize(ncid, variable->id, (int)rule->quantiser, rule->precision);
}

static bool apply_filters(const struct file *file, const struct new_variable *new, const struct variable *variable,
                          const struct choice *choice) {
    const struct rule *rule = &choice->rule;
    if (rule->shuffles && variable->rank > 0) {
        nc_def_var_deflate(new->ncid, new->id, true, false, 0);
    }
    for (const struct filter *filter = rule->filters; filter < rule->filters + rule->filter_count; filter++) {
        struct filter adapted = *filter;
        if (filter->id == FILTER_BLOSC) {
            adapted.parameters[BLOSC_VALUE_BYTES] = (unsigned)type_bytes(variable->type);
        }
        int status = is_too_small(variable, filter) && choice->match == MATCH_BY_GLOB
                         ? NC_NOERR
                         : nc_def_var_filter(new->ncid, new->id, filter->id, filter->count, adapted.parameters);
        if (status != NC_NOERR) {
            return refuse(file, new, choice, "netCDF refuses \"%.*s\" (%s). Change the rule.",
                          TEXT_FOR_PRINTF(filter->option), nc_strerror(status));
        }
    }
    return true;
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
    bool chunked =
        rule->filter_count > 0 || rule->shuffles || variable.filter_count > 0 || variable_is_unlimited(&variable);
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
    if (may_quantise(new->ncid, new->id, &choice) && quantise(new->ncid, &variable, rule) != NC_NOERR) {
        return refuse(file, new, &choice, "only float and double can be quantised. Leave it out of the rule.");
    }
    return apply_filters(file, new, &variable, &choice);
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
            refuse(file, new, &choice, "HDF5 failed. Is the plugin for \"%.*s\" built for another HDF5? It must use the one that netCDF does, or none.",
                   TEXT_FOR_PRINTF(last->option));
        }
        return true; // the program gets the status
    }
    const unsigned *applied = dataset.is_variable ? dataset.filters : variable.filters;
    for (const struct filter *filter = choice.rule.filters; filter < choice.rule.filters + choice.rule.filter_count;
         filter++) {
        bool found = is_too_small(&variable, filter);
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
