// Checks the buffers of netCDF's calls, in C and in Fortran. The compiler passes each call's name and arguments.
#include "base/fortran_array.h"
#include "typecheck/buffers.h"
#include "typecheck/host.h"
#include "typecheck/netcdf_types.h"

#include <string.h>

enum { MOST_ARGUMENTS = 8 };
enum form { WHOLE, ONE_VALUE, SLAB, STRIDED, MAPPED, ATTRIBUTE, FILL };

// What a name such as nc_put_vara_float says.
struct call {
    struct caller caller;
    intptr_t words[MOST_ARGUMENTS];
    bool fortran; // arguments come by address, ids start at 1, and dimensions are reversed
    bool puts;
    enum form form;
    const char *suffix; // empty if the type is the file's
    int buffer;         // which argument
    struct object object;
};

static void read_name(struct call *call) {
    const char *name = call->caller.function;
    const char *form = name + strlen("nc_put_var");
    const char *letters = "1asm";
    call->fortran = name[1] == 'f';
    call->puts = name[3] == 'p' || name[3] == 'd';
    call->form = strstr(name, "_att") != NULL    ? ATTRIBUTE
                 : strstr(name, "_fill") != NULL ? FILL
                 : *form == '\0' || *form == '_' ? WHOLE
                                                 : ONE_VALUE + (strchr(letters, *form) - letters);
    const char *last = strchr(form, '_');
    call->suffix = last == NULL || call->form == FILL ? "" : last + 1;
    bool lacks_type = strcmp(call->suffix, "text") == 0 || strcmp(call->suffix, "string") == 0;
    call->buffer = call->form < ATTRIBUTE              ? 2 + (int)call->form
                   : call->form == FILL || !call->puts ? 3
                                                       : 5 - lacks_type;
}

static int integer(const struct call *call, int argument) {
    return call->fortran ? *(const int *)call->words[argument] : (int)call->words[argument];
}

// Of a list with an entry for each dimension.
static int64_t entry(const struct call *call, int argument, int dimension, int rank) {
    return call->fortran ? ((const int *)call->words[argument])[rank - 1 - dimension]
                         : ((const int64_t *)call->words[argument])[dimension];
}

static struct shape *element_of(const struct call *call, int type) {
    return *call->suffix == '\0' ? netcdf_shape_of(integer(call, 0), type)
                                 : netcdf_shape_named(call->suffix, strlen(call->suffix));
}

// These have a null shape where the library will refuse the call.
static struct part attribute_part(const struct call *call) {
    int type = call->puts && call->buffer == 5 ? integer(call, 3) : 0;
    size_t length = !call->puts     ? 0
                    : call->fortran ? (size_t)integer(call, call->buffer - 1)
                                    : (size_t)call->words[call->buffer - 1];
    if (!call->puts) {
        char name[NETCDF_NAME_BYTES] = "";
        const char *given = (const char *)call->words[2];
        size_t bytes = given == NULL ? 0 : call->fortran ? (size_t)call->words[4] : strlen(given);
        while (call->fortran && bytes > 0 && given[bytes - 1] == ' ') {
            bytes--;
        }
        memcpy(name, bytes > 0 ? given : "", min_size(bytes, sizeof name - 1));
        if (nc_inq_att(integer(call, 0), integer(call, 1) - call->fortran, name, &type, &length) != 0) {
            return (struct part){0};
        }
    }
    struct shape *element = element_of(call, type);
    return element == NULL ? (struct part){0} : part_of(element, (int64_t)length);
}

static struct part variable_part(const struct call *call) {
    enum { COUNTS = 3, MAP = 5 };
    int file = integer(call, 0);
    int type = 0;
    int rank = 0;
    int dimensions[NETCDF_MOST_DIMENSIONS];
    if (nc_inq_var(file, integer(call, 1) - call->fortran, NULL, &type, &rank, dimensions, NULL) != 0) {
        return (struct part){0};
    }
    bool counted = call->form >= SLAB && call->form <= MAPPED;
    bool mapped = call->form == MAPPED && call->words[MAP] != 0;
    // Versions of the library differ on null counts, and on the unit of a map without a type.
    bool unclear = rank > 0 && ((counted && call->words[COUNTS] == 0) || (mapped && *call->suffix == '\0'));
    struct shape *element = unclear ? NULL : element_of(call, type);
    if (element == NULL) {
        return (struct part){0};
    }
    int64_t unit = element->extent;
    struct part part = part_of(element, 1);
    for (int d = rank - 1; d >= 0 && (counted || call->form == WHOLE); d--) {
        size_t length = 0;
        int64_t count = counted                                            ? entry(call, COUNTS, d, rank)
                        : nc_inq_dimlen(file, dimensions[d], &length) == 0 ? (int64_t)length
                                                                           : 0;
        part = mapped ? (struct part){0, count, entry(call, MAP, d, rank) * unit, shape_around(part)}
                      : part_of(element, part.count * count);
    }
    return part;
}

static void check(void *frame) {
    struct call *call = frame;
    uintptr_t address = (uintptr_t)call->words[call->buffer];
    if (nc_inq_var == NULL || (call->form == FILL && address == 0)) {
        return;
    }
    struct part part = call->form == ATTRIBUTE ? attribute_part(call) : variable_part(call);
    if (part.shape != NULL) {
        buffer_check_in((struct use){call->caller, call->puts ? "reads" : "writes", address, part},
                        call->object.origin == ORIGIN_UNKNOWN ? objects_locate(address) : call->object);
    }
    shape_release(part.shape);
}

EXPORT void outgrow_types_netcdf(const struct site *site, const intptr_t *words, size_t count) {
    struct call call = {.caller = {site->name, site}};
    memcpy(call.words, words, min_size(count, MOST_ARGUMENTS) * sizeof *words);
    read_name(&call);
    if ((size_t)call.buffer < count) {
        call.object = objects_locate((uintptr_t)call.words[call.buffer]);
        host_consult(check, &call, sizeof call);
    }
}

// For nf90_put_var and nf90_get_var, whose types the compiler has checked. An absent argument is null.
EXPORT void outgrow_types_nf90(const struct site *site, const struct fortran_array *values,
                               const struct fortran_array *counts, const struct fortran_array *map) {
    enum { CHARACTER = 40 };
    if (counts == NULL || map != NULL) {
        return;
    }
    int64_t wanted = 1;
    for (int64_t i = 0; i < counts->dimensions[0].extent; i++) {
        wanted *= *(const int *)(counts->address + (i * counts->dimensions[0].stride));
    }
    int64_t present = values->type == CHARACTER ? (int64_t)values->element_bytes : 1;
    for (int i = 0; i < values->rank; i++) {
        present *= values->dimensions[i].extent;
    }
    findings_count_buffer(present < 0);
    if (present >= 0 && wanted > present) {
        struct object object = objects_locate((uintptr_t)values->address);
        finding_report(CHECK_EXTENT, (struct caller){site->name, site}, &object,
                       "moves %lld values, but its array has %lld. Correct the count or the size.", (long long)wanted,
                       (long long)present);
    }
}
