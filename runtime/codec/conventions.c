#include "codec/conventions.h"

#include "base/sizes.h"

#include <math.h>
#include <netcdf.h>

#include <netcdf_filter.h>
#include <stdlib.h>
#include <string.h>

static bool has_word(const char *words, const char *name) {
    static const char blanks[] = " \t\r\n";
    for (const char *at = words == NULL ? "" : words; *(at += strspn(at, blanks)) != 0; at += strcspn(at, blanks)) {
        if (strcspn(at, blanks) == strlen(name) && strncmp(at, name, strlen(name)) == 0) {
            return true;
        }
    }
    return false;
}

static char *joined(char *const *strings, size_t count) {
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++) {
        bytes += strings[i] == NULL ? 0 : strlen(strings[i]) + 1;
    }
    char *text = calloc(bytes, 1);
    char *end = text;
    for (size_t i = 0; text != NULL && i < count; i++) {
        end = strings[i] == NULL ? end : stpcpy(stpcpy(end, strings[i]), " ");
    }
    return text;
}

// From malloc, with blanks between its strings. Null if the attribute is absent or is not text.
static char *read_text(int ncid, int id, const char *attribute) {
    nc_type type = NC_NAT;
    size_t length = 0;
    nc_inq_att(ncid, id, attribute, &type, &length);
    void *value = type == NC_CHAR || type == NC_STRING ? calloc(length + 1, sizeof(char *)) : NULL;
    bool is_read = value != NULL && nc_get_att(ncid, id, attribute, value) == NC_NOERR;
    if (is_read && type == NC_CHAR) {
        return value;
    }
    char *text = NULL;
    if (is_read) {
        text = joined((char **)value, length);
        nc_free_string(length, (char **)value);
    }
    free(value);
    return text;
}

static bool attribute_lists(int ncid, int id, const char *attribute, const char *name) {
    char *words = read_text(ncid, id, attribute);
    bool listed = has_word(words, name);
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

static nc_type type_of(int ncid, int id) {
    nc_type type = NC_NAT;
    nc_inq_vartype(ncid, id, &type);
    return type;
}

static bool is_real(nc_type type) { return type == NC_FLOAT || type == NC_DOUBLE; }

bool conventions_allow_quantiser(int ncid, int id, const struct rule *rule, enum match match) {
    return rule->quantiser != NO_QUANTISER &&
           (match == MATCH_BY_NAME || (is_real(type_of(ncid, id)) && !is_coordinate(ncid, id)));
}

// Asking for more digits than a type has keeps them all.
int conventions_quantise(int ncid, int id, const struct rule *rule, enum match match) {
    int most = rule->quantiser == BIT_ROUND ? NC_QUANTIZE_MAX_FLOAT_NSB : NC_QUANTIZE_MAX_FLOAT_NSD;
    bool stays_exact = type_of(ncid, id) == NC_FLOAT && rule->precision > most;
    return conventions_allow_quantiser(ncid, id, rule, match) && !stays_exact
               ? nc_def_var_quantize(ncid, id, (int)rule->quantiser, rule->precision)
               : NC_NOERR;
}

bool conventions_are_too_few(size_t values, const struct filter *filter) {
    return values == 0 || (filter->id == FILTER_SZIP && filter->count == 2 && values < filter->parameters[1]);
}

int conventions_filter(int ncid, int id, const struct rule *rule, enum match match, size_t values,
                       const struct filter **refused) {
    size_t value_bytes = 0;
    nc_inq_type(ncid, type_of(ncid, id), NULL, &value_bytes);
    if (rule->shuffles && values > 0) {
        nc_def_var_deflate(ncid, id, true, false, 0);
    }
    for (const struct filter *filter = rule->filters; filter < rule->filters + rule->filter_count; filter++) {
        struct filter adapted = *filter;
        if (filter->id == FILTER_BLOSC) {
            adapted.parameters[BLOSC_VALUE_BYTES] = (unsigned)value_bytes;
        }
        int status = match == MATCH_BY_GLOB && conventions_are_too_few(values, filter)
                         ? NC_NOERR
                         : nc_def_var_filter(ncid, id, filter->id, filter->count, adapted.parameters);
        if (status != NC_NOERR) {
            *refused = filter;
            return status;
        }
    }
    return NC_NOERR;
}

// A letter may follow each, as in 1.e30f.
static size_t parse_numbers(const char *text, double *numbers, size_t room) {
    for (size_t count = 0;; count++) {
        char *after = NULL;
        double number = real_read(text, &after);
        if (after == text) {
            return count;
        }
        if (count < room) {
            numbers[count] = number;
        }
        text = after + strcspn(after, " \t,");
        text += strspn(text, " \t,");
    }
}

// Returns how many it has, and reads them if that is no more than `room`. Some files write numbers as text.
static size_t read_numbers(int ncid, int id, const char *name, double *numbers, size_t room) {
    size_t count = 0;
    char *text = read_text(ncid, id, name);
    if (text != NULL) {
        count = parse_numbers(text, NULL, 0);
        parse_numbers(text, numbers, count <= room ? room : 0);
        free(text);
        return count;
    }
    bool exists = nc_inq_attlen(ncid, id, name, &count) == NC_NOERR;
    return exists && (count > room || nc_get_att_double(ncid, id, name, numbers) == NC_NOERR) ? count : 0;
}

// Returns false if there are too many. The filter needs one place for the fill value that HDF5 pads chunks with.
static bool find_specials(int ncid, int id, struct outgrow_codec_settings *settings) {
    static const double usual[] = {
        [NC_BYTE] = NC_FILL_BYTE,     [NC_SHORT] = NC_FILL_SHORT,   [NC_INT] = NC_FILL_INT,
        [NC_FLOAT] = NC_FILL_FLOAT,   [NC_DOUBLE] = NC_FILL_DOUBLE, [NC_UBYTE] = NC_FILL_UBYTE,
        [NC_USHORT] = NC_FILL_USHORT, [NC_UINT] = NC_FILL_UINT,     [NC_UINT64] = 0x1p64};
    enum { ROOM = OUTGROW_CODEC_MAX_SPECIALS - 2 };
    if (read_numbers(ncid, id, "_FillValue", settings->special, 1) != 1) {
        settings->special[0] = type_of(ncid, id) == NC_INT64 ? -0x1p63 : usual[type_of(ncid, id)];
    }
    size_t missing = read_numbers(ncid, id, "missing_value", settings->special + 1, ROOM);
    settings->special_count = 1 + (missing <= ROOM ? (int32_t)missing : 0);
    double range[] = {-INFINITY, INFINITY};
    settings->has_valid_range =
        read_numbers(ncid, id, "valid_range", range, 2) == 2 ||
        read_numbers(ncid, id, "valid_min", range, 1) + read_numbers(ncid, id, "valid_max", range + 1, 1) > 0;
    settings->valid_min = range[0];
    settings->valid_max = range[1];
    return missing <= ROOM;
}

static void make_lossless(struct outgrow_codec_settings *settings) {
    settings->abs = settings->rel = settings->finest = settings->range = 0;
    settings->digits = settings->bits = 0;
}

// A tolerance is meant for unpacked values. An offset, or a sign that the type lacks, hides their size.
static void fit_packing(int ncid, int id, struct outgrow_codec_settings *settings) {
    double scale = 1;
    double offset = 0;
    read_numbers(ncid, id, "scale_factor", &scale, 1);
    read_numbers(ncid, id, "add_offset", &offset, 1);
    settings->abs /= fabs(scale);
    settings->finest /= fabs(scale);
    bool is_relative = settings->rel > 0 || settings->digits > 0 || settings->bits > 0;
    if ((offset != 0 && is_relative) || !isnormal(scale) || nc_inq_attid(ncid, id, "_Unsigned", NULL) == NC_NOERR) {
        make_lossless(settings);
    }
}

bool conventions_bound(int ncid, int id, const struct rule *rule, enum match match, const char *directory,
                       struct outgrow_codec_settings *settings) {
    static double storage_speed;
    nc_type type = type_of(ncid, id);
    int rank = 0;
    nc_inq_varndims(ncid, id, &rank);
    if (!rule->is_bounded || rank == 0 || type == NC_CHAR || type >= NC_STRING ||
        (match == MATCH_BY_GLOB && is_coordinate(ncid, id))) {
        return false;
    }
    *settings = rule->bounded;
    if (!find_specials(ncid, id, settings) || rule->is_lossless || (match == MATCH_BY_GLOB && !is_real(type))) {
        make_lossless(settings);
    }
    fit_packing(ncid, id, settings);
    if (rule->speed_is_relative && storage_speed == 0) {
        storage_speed = outgrow_codec_storage_speed(directory);
    }
    if (rule->speed > 0 && settings->method == OUTGROW_BEST) {
        outgrow_codec_choose_speed(rule->speed * (rule->speed_is_relative ? storage_speed : 1), settings);
    }
    return true;
}

// Errors add up, so the tolerances of earlier compressions stay.
static int append_number(int ncid, int id, const char *name, double number) {
    size_t room = 0;
    nc_inq_attlen(ncid, id, name, &room);
    double *all = calloc(room + 1, sizeof *all);
    if (all == NULL) {
        return NC_ENOMEM;
    }
    size_t count = read_numbers(ncid, id, name, all, room);
    count = count <= room ? count : 0;
    all[count] = number;
    int status = nc_put_att_double(ncid, id, name, NC_DOUBLE, count + 1, all);
    free(all);
    return status;
}

int conventions_record(int ncid, int id, const struct rule *rule, const struct outgrow_codec_settings *settings) {
    const struct {
        const char *name;
        double asked, used;
    } quantities[] = {{"outgrow_abs", rule->bounded.abs, settings->abs},
                      {"outgrow_rel", rule->bounded.rel, settings->rel},
                      {"outgrow_finest", rule->bounded.finest, settings->finest},
                      {"outgrow_range", rule->bounded.range, settings->range},
                      {"outgrow_digits", rule->bounded.digits, settings->digits},
                      {"outgrow_bits", rule->bounded.bits, settings->bits}};
    int status = NC_NOERR;
    for (size_t i = 0; i < sizeof quantities / sizeof *quantities && status == NC_NOERR; i++) {
        status = quantities[i].used > 0 ? append_number(ncid, id, quantities[i].name, quantities[i].asked) : NC_NOERR;
    }
    return status;
}
