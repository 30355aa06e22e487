#include "codec/conventions.h"

#include "base/sizes.h"

#include <math.h>
#include <netcdf.h>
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

static bool attribute_lists(int ncid, int id, const char *attribute, const char *name) {
    nc_type type = NC_NAT;
    size_t length = 0;
    bool listed = false;
    nc_inq_att(ncid, id, attribute, &type, &length);
    void *value = calloc(length + 1, sizeof(char *));
    if (value != NULL && type == NC_CHAR && nc_get_att(ncid, id, attribute, value) == NC_NOERR) {
        listed = has_word(value, name);
    } else if (value != NULL && type == NC_STRING && nc_get_att(ncid, id, attribute, value) == NC_NOERR) {
        char **strings = (char **)value;
        for (size_t i = 0; i < length; i++) {
            listed |= has_word(strings[i], name);
        }
        nc_free_string(length, strings);
    }
    free(value);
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

// Returns how many it has, and reads them if that is no more than `room`. Some files write numbers as text.
static size_t read_numbers(int ncid, int id, const char *name, double *numbers, size_t room) {
    nc_type type = NC_NAT;
    size_t count = 0;
    char text[64] = "";
    if (nc_inq_att(ncid, id, name, &type, &count) != NC_NOERR) {
        return 0;
    }
    if (type == NC_CHAR && count < sizeof text && room > 0 && nc_get_att_text(ncid, id, name, text) == NC_NOERR) {
        char *after = NULL;
        *numbers = real_read(text, &after);
        return after != text;
    }
    return count > room || nc_get_att_double(ncid, id, name, numbers) == NC_NOERR ? count : 0;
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
        // Errors add up, so the tolerances of earlier compressions stay.
        enum { MOST_KEPT = 16 };
        double all[MOST_KEPT + 1];
        size_t count = read_numbers(ncid, id, quantities[i].name, all, MOST_KEPT);
        if (quantities[i].used > 0 && count <= MOST_KEPT) {
            all[count] = quantities[i].asked;
            status = nc_put_att_double(ncid, id, quantities[i].name, NC_DOUBLE, count + 1, all);
        }
    }
    return status;
}
