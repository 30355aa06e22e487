#include "netcdf/request.h"

// Classic files count records in 32 bits, and leaving larger indices to the library also rules out overflow.
#define MOST_RECORDS ((size_t)INT32_MAX)

static bool make_dimension(const struct variable *variable, const struct arguments *given, int i,
                           struct request *request) {
    size_t length = given->writing && variable->unlimited[i] ? MOST_RECORDS : variable->shape[i];
    size_t start = request->start[i] = given->start == NULL ? 0 : given->start[i];
    size_t count = request->count[i] = given->count == NULL ? variable->shape[i] : given->count[i];
    ptrdiff_t stride = request->stride[i] = given->stride == NULL ? 1 : given->stride[i];
    return start < length && count > 0 && stride > 0 && stride < INT32_MAX &&
           count - 1 <= (length - 1 - start) / (size_t)stride;
}

bool request_make(const struct variable *variable, const struct arguments *given, struct request *request) {
    *request = (struct request){.writing = given->writing,
                                .type = given->type == NC_NAT ? variable->type : given->type,
                                .rank = variable->rank,
                                .buffer = given->buffer};
    ptrdiff_t elements = 1;
    for (int i = variable->rank - 1; i >= 0; i--) {
        request->map[i] = given->map == NULL ? elements : given->map[i];
        if (!make_dimension(variable, given, i, request) ||
            __builtin_mul_overflow(elements, request->count[i], &elements)) {
            return false;
        }
    }
    return given->buffer != NULL && type_bytes(request->type) > 0 &&
           (request->type == NC_CHAR) == (variable->type == NC_CHAR);
}

static size_t product(const size_t *counts, int rank) {
    size_t elements = 1;
    for (int i = 0; i < rank; i++) {
        elements *= counts[i];
    }
    return elements;
}

size_t request_elements(const struct request *request) { return product(request->count, request->rank); }
size_t box_elements(const struct request *request, const struct box *box) { return product(box->count, request->rank); }

size_t request_last(const struct request *request, int dimension) {
    return request->start[dimension] + ((request->count[dimension] - 1) * (size_t)request->stride[dimension]);
}

bool request_is_solid(const struct request *request, const struct variable *variable) {
    bool solid = request->rank == 0 || request->count[0] == 1 || request->stride[0] == 1;
    for (int i = 1; i < request->rank; i++) {
        solid &= !variable->unlimited[i] && request->count[i] == variable->shape[i];
    }
    return solid;
}

char *box_address(const struct request *request, const struct box *box) {
    ptrdiff_t offset = 0;
    for (int i = 0; i < request->rank; i++) {
        offset += (ptrdiff_t)box->first[i] * request->map[i];
    }
    return (request->buffer != NULL ? request->buffer : (char *)request->value) +
           (offset * (ptrdiff_t)type_bytes(request->type));
}

// The outermost dimension from which on the box is one run of the buffer.
static int contiguous_from(const struct request *request, const struct box *box) {
    int i = request->rank;
    for (size_t run = 1; i > 0 && (box->count[i - 1] == 1 || request->map[i - 1] == (ptrdiff_t)run); i--) {
        run *= box->count[i - 1];
    }
    return i;
}

bool box_is_contiguous(const struct request *request, const struct box *box) {
    return contiguous_from(request, box) == 0;
}

struct copy {
    const struct request *request;
    const struct box *box;
    int outer_rank;
    size_t run_bytes;
    char *packed;
};

// Constant sizes spare single elements a call.
static inline void copy_run(char *to, const char *from, size_t bytes) {
    if (bytes == sizeof(float)) {
        memcpy(to, from, sizeof(float));
    } else if (bytes == sizeof(double)) {
        memcpy(to, from, sizeof(double));
    } else {
        memcpy(to, from, bytes);
    }
}

static void copy_along(struct copy *copy, int dimension, char *address) {
    bool writing = copy->request->writing;
    bool innermost = dimension + 1 >= copy->outer_rank;
    size_t count = copy->outer_rank == 0 ? 1 : copy->box->count[dimension];
    ptrdiff_t step = copy->request->map[dimension] * (ptrdiff_t)type_bytes(copy->request->type);
    for (size_t i = 0; i < count; i++, address += step) {
        if (innermost) {
            copy_run(writing ? copy->packed : address, writing ? address : copy->packed, copy->run_bytes);
            copy->packed += copy->run_bytes;
        } else {
            copy_along(copy, dimension + 1, address);
        }
    }
}

void box_copy(const struct request *request, const struct box *box, char *packed) {
    int outer_rank = contiguous_from(request, box);
    size_t run_bytes = product(box->count + outer_rank, request->rank - outer_rank) * type_bytes(request->type);
    copy_along(&(struct copy){request, box, outer_rank, run_bytes, packed}, 0, box_address(request, box));
}

int box_move(int ncid, int variable, const struct request *request, const struct box *box, void *packed) {
    size_t start[MAX_DIMENSIONS] = {0};
    for (int i = 0; i < request->rank && box->count[i] > 0; i++) {
        start[i] = request->start[i] + (box->first[i] * (size_t)request->stride[i]);
    }
#define MOVE_AS(type, suffix)                                                                                          \
    case type:                                                                                                         \
        return request->writing ? nc_put_vars_##suffix(ncid, variable, start, box->count, request->stride, packed)     \
                                : nc_get_vars_##suffix(ncid, variable, start, box->count, request->stride, packed)
    switch (request->type) {
        MOVE_AS(NC_CHAR, text);
        MOVE_AS(NC_BYTE, schar);
        MOVE_AS(NC_UBYTE, uchar);
        MOVE_AS(NC_SHORT, short);
        MOVE_AS(NC_USHORT, ushort);
        MOVE_AS(NC_INT, int);
        MOVE_AS(NC_UINT, uint);
        MOVE_AS(NC_INT64, longlong);
        MOVE_AS(NC_UINT64, ulonglong);
        MOVE_AS(NC_FLOAT, float);
        MOVE_AS(NC_DOUBLE, double);
    default:
        return NC_EBADTYPE;
    }
}
