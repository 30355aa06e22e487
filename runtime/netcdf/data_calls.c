// The calls that move a variable's data.
#include "base/settings.h"
#include "base/units.h"
#include "io/checks.h"
#include "memory/shared_heap.h"
#include "netcdf/classic.h"
#include "netcdf/definitions.h"
#include "netcdf/fills.h"
#include "netcdf/results.h"
#include "netcdf/sharing.h"
#include "netcdf/transfer.h"

// Each small write takes all ranks while the file is shared. After this many it is quicker to reopen it.
enum { SMALL_WRITES_TOGETHER = 32 };

// A call's detail is its type in memory, plus these. The shape tells how many arrays precede the buffer.
enum { TYPE_BITS = 0xff, SHAPE_SHIFT = 8, WRITING = 1 << 12 };
enum shape { WHOLE, ONE_VALUE, SLAB, STRIDED, MAPPED };

static enum shape shape_of(const struct call *call) { return (call->replacement->detail & ~WRITING) >> SHAPE_SHIFT; }

static struct arguments arguments_of(const struct call *call) {
    static const size_t ones[MAX_DIMENSIONS] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    enum shape shape = shape_of(call);
    const intptr_t *arrays = &call->words[2];
    return (struct arguments){.writing = (call->replacement->detail & WRITING) != 0,
                              .type = call->replacement->detail & TYPE_BITS,
                              .start = shape >= ONE_VALUE ? (const size_t *)arrays[0] : NULL,
                              .count = shape >= SLAB        ? (const size_t *)arrays[1]
                                       : shape == ONE_VALUE ? ones
                                                            : NULL,
                              .stride = shape >= STRIDED ? (const ptrdiff_t *)arrays[2] : NULL,
                              .map = shape >= MAPPED ? (const ptrdiff_t *)arrays[3] : NULL,
                              .buffer = (void *)arrays[shape]};
}

// Versions of the library differ on null arrays, and on the unit of a map without a type.
static bool is_plain(const struct call *call, const struct arguments *given, int rank) {
    return rank <= MAX_DIMENSIONS && !(given->type == NC_NAT && given->map != NULL) &&
           (shape_of(call) == WHOLE || rank == 0 || (given->start != NULL && given->count != NULL));
}

// Returns whether the program must end.
static bool check_buffer(const struct request *request) {
    size_t reach = 1;
    for (int i = 0; i < request->rank; i++) {
        reach += request->map[i] > 0 ? (request->count[i] - 1) * (size_t)request->map[i] : 0;
    }
    size_t needed = reach * type_bytes(request->type);
    size_t room = call_site.place != NULL && call_site.buffer_bytes != SIZE_MAX ? call_site.buffer_bytes
                                                                                : shared_room(request->buffer, needed);
    bool aborts = room < needed && check_fails(CHECK_BUFFER, call_site.place,
                                               "the call %s %zu bytes, but its buffer has no more than %zu. Correct "
                                               "the count or the buffer's size.",
                                               request->writing ? "writes" : "reads", needed, room);
    if (aborts) {
        call_abort_afterwards();
    }
    return aborts;
}

static bool is_small(const struct request *request) {
    return request->rank == 0 || request_elements(request) * type_bytes(request->type) < settings.netcdf_small_bytes;
}

static struct variable *listed_variable(const struct file *file, int ncid, int id) {
    for (size_t i = 0; i < BUFFER_COUNT(&file->variables, struct variable); i++) {
        struct variable *variable = &BUFFER_ITEMS(&file->variables, struct variable)[i];
        if (variable->ncid == ncid && variable->id == id) {
            return variable;
        }
    }
    return NULL;
}

static bool write_together(struct file *file, struct variable *variable, const struct request *request) {
    return fills_prepare(file, variable, request) && transfer_together(file, variable, request);
}

enum attempt { NOT_TRIED, DONE, FAILED, ABORTED };

static enum attempt try_while_shared(struct file *file, const struct call *call, const struct arguments *given) {
    struct variable *variable = listed_variable(file, (int)call->words[0], (int)call->words[1]);
    struct request request;
    if (variable == NULL || !variable->shareable || !is_plain(call, given, variable->rank) ||
        (given->count == NULL && variable_is_unlimited(variable)) || !request_make(variable, given, &request) ||
        !transfer_is_possible(variable, &request)) {
        return NOT_TRIED;
    }
    file->small_writes = is_small(&request) ? file->small_writes + 1 : 0;
    if (file->small_writes > SMALL_WRITES_TOGETHER) {
        return NOT_TRIED;
    }
    return check_buffer(&request) ? ABORTED : write_together(file, variable, &request) ? DONE : FAILED;
}

static bool try_sharing(struct file *file, const struct variable *variable, const struct request *request) {
    if (!sharing_is_possible(file)) {
        return false;
    }
    if (!request->writing) {
        bool done = sharing_begin_reading(file) && transfer_together(file, variable, request);
        return (!file->writable || sharing_end(file) == NC_NOERR) && done;
    }
    return variable->shareable && sharing_begin_writing(file) &&
           write_together(file, listed_variable(file, variable->ncid, variable->id), request);
}

// Describing a variable takes longer than a small call does, so this takes its shape to be unlimited.
static bool sketch_request(int ncid, int id, const struct arguments *given, int rank, struct request *request) {
    struct variable sketch = {.rank = rank};
    memset(sketch.shape, 0x7f, sizeof sketch.shape);
    return given->count != NULL && nc_inq_vartype(ncid, id, &sketch.type) == NC_NOERR &&
           request_make(&sketch, given, request);
}

static bool has_room_for(const struct request *request) {
    size_t needed = request_elements(request) * type_bytes(request->type);
    return (call_site.place == NULL || needed <= call_site.buffer_bytes) &&
           shared_room(request->buffer, needed) == needed;
}

static int move_data(struct file *file, struct call *call, const struct arguments *given, bool may_share) {
    int ncid = file_library_id(file, (int)call->words[0]);
    int id = (int)call->words[1];
    int rank = 0;
    struct variable variable;
    struct request request;
    if (nc_inq_varndims(ncid, id, &rank) != NC_NOERR || !is_plain(call, given, rank) ||
        (file->offsets.size == 0 && given->map == NULL && sketch_request(ncid, id, given, rank, &request) &&
         is_small(&request) && has_room_for(&request)) ||
        !variable_describe(file, ncid, id, &variable) || !request_make(&variable, given, &request)) {
        return call_serially(call);
    }
    if (check_buffer(&request)) {
        return NC_EINVAL;
    }
    if (!request.writing && file->offsets.size > 0 && classic_is_missing(file, &variable, &request)) {
        return NC_ETRUNC;
    }
    // An empty box finds out whether the file's mode allows the call.
    if (is_small(&request) || !transfer_is_possible(&variable, &request) ||
        box_move(ncid, id, &request, &(struct box){0}, request.buffer) != NC_NOERR) {
        return call_serially(call);
    }
    if (may_share && try_sharing(file, &variable, &request)) {
        return NC_NOERR;
    }
    int status = file->writable ? sharing_end(file) : NC_NOERR;
    return status != NC_NOERR ? status : transfer_serially(file, &variable, &request);
}

static void share_results(int ncid, int id, const struct arguments *given) {
    nc_type type = NC_NAT;
    int rank = 0;
    if (given->map != NULL || nc_inq_var(ncid, id, NULL, &type, &rank, NULL, NULL) != NC_NOERR || type < NC_STRING ||
        rank > MAX_DIMENSIONS) {
        return;
    }
    int dimensions[MAX_DIMENSIONS];
    nc_inq_vardimid(ncid, id, dimensions);
    size_t count = 1;
    for (int i = 0; i < rank; i++) {
        size_t length = 0;
        nc_inq_dimlen(ncid, dimensions[i], &length);
        count *= given->count != NULL ? given->count[i] : length - (given->start == NULL ? 0 : given->start[i]);
    }
    results_share(ncid, type, given->buffer, count);
}

static int on_data(struct call *call) {
    struct file *file = file_find((int)call->words[0]);
    if (file == NULL) {
        return call_original(call);
    }
    struct arguments given = arguments_of(call);
    int status = file->failure != NC_NOERR ? file->failure : definitions_end_implicitly(file);
    enum attempt attempt = status == NC_NOERR && file->sharing == WRITTEN_TOGETHER && given.writing
                               ? try_while_shared(file, call, &given)
                               : NOT_TRIED;
    if (attempt == DONE || attempt == ABORTED) {
        return attempt == DONE ? NC_NOERR : NC_EINVAL;
    }
    status = status == NC_NOERR && file->writable ? sharing_end(file) : status;
    status = status == NC_NOERR ? move_data(file, call, &given, attempt == NOT_TRIED) : status;
    if (status == NC_NOERR && !given.writing && (given.type == NC_NAT || given.type == NC_STRING)) {
        share_results(file_library_id(file, (int)call->words[0]), (int)call->words[1], &given);
    }
    return status;
}

#define REPLACE_BOTH(name, shape, type)                                                                                \
    REPLACE(nc_put_##name, on_data, (type) | (shape) << SHAPE_SHIFT | WRITING)                                         \
    REPLACE(nc_get_##name, on_data, (type) | (shape) << SHAPE_SHIFT)

#define REPLACE_ALL_SHAPES(suffix, type)                                                                               \
    REPLACE_BOTH(var##suffix, WHOLE, type)                                                                             \
    REPLACE_BOTH(var1##suffix, ONE_VALUE, type)                                                                        \
    REPLACE_BOTH(vara##suffix, SLAB, type)                                                                             \
    REPLACE_BOTH(vars##suffix, STRIDED, type)                                                                          \
    REPLACE_BOTH(varm##suffix, MAPPED, type)

FOR_EACH_TYPE(REPLACE_ALL_SHAPES)
