#include "netcdf/transfer.h"

#include "base/private_heap.h"
#include "base/settings.h"
#include "io/crew.h"
#include "io/write_guard.h"
#include "memory/arena.h"
#include "memory/footprint.h"
#include "netcdf/handles.h"
#include "netcdf/hdf5.h"
#include "netcdf/owners.h"
#include "netcdf/sharing.h"

// MPI counts bytes in an int.
#define LARGEST_MOVE_BYTES GIB

// As in netcdf_par.h, which needs MPI's header.
enum access { INDEPENDENT, COLLECTIVE, AS_OPENED };

struct order {
    int ncid; // the library's for the serial file
    struct variable variable;
    struct request request;
    struct tiling tiling;
    enum access access;
    bool spread; // or else rank 0 moves it all
};

// What the ranks agree on before each round.
enum { FAILED, WRITE_ERROR, HAS_PIECE, VOTES };

// PnetCDF takes such a stride in elements, as if no other variable lay between the records.
static bool strides_over_single_values(const struct variable *variable, const struct request *request) {
    return request->rank > 0 && variable->unlimited[0] && request->stride[0] > 1 &&
           variable_record_bytes(variable) == type_bytes(variable->type);
}

// HDF5 needs all ranks to change a compressed chunk or a variable's length, and then moves whole chunks.
static bool needs_all_ranks(const struct variable *variable, bool writing) {
    return variable->filter_count > 0 || (writing && variable_is_unlimited(variable));
}

bool transfer_is_possible(const struct variable *variable, const struct request *request) {
    struct tiling tiling = tiling_of(variable, request);
    size_t chunk_bytes = needs_all_ranks(variable, request->writing) ? variable->chunk_bytes : 0;
    return max_size(tiling.most_bytes, chunk_bytes) <= LARGEST_MOVE_BYTES &&
           !strides_over_single_values(variable, request) &&
           (!variable->bit_groomed || !request->writing || tiling_keeps_parity(&tiling, request));
}

static size_t packed_bytes(const struct request *request, const struct box *box) {
    return box_elements(request, box) * type_bytes(request->type);
}

int transfer_serially(const struct file *file, const struct variable *variable, const struct request *request) {
    struct tiling tiling = tiling_of(variable, request);
    struct buffer staging = {0};
    int outcome = NC_NOERR;
    for (size_t tile = 0; tile < tiling.count && (outcome == NC_NOERR || outcome == NC_ERANGE);) {
        size_t joined = tiling_joinable(&tiling, tile);
        struct box box = tiling_box(&tiling, request, tile, joined);
        bool staged = !box_is_contiguous(request, &box);
        char *packed = staged ? buffer_reserve(&staging, packed_bytes(request, &box)) : box_address(request, &box);
        if (staged && request->writing) {
            box_copy(request, &box, packed);
        }
        int status = box_move(file_library_id(file, variable->ncid), variable->id, request, &box, packed);
        if (staged && !request->writing && (status == NC_NOERR || status == NC_ERANGE)) {
            box_copy(request, &box, packed);
        }
        outcome = status != NC_NOERR ? status : outcome;
        tile += joined;
    }
    buffer_free(&staging);
    return outcome;
}

struct destination {
    const struct request *request;
    const struct box *box;
};

static void report_destination(const void *raw_destination, int64_t first, int64_t last) {
    (void)first;
    (void)last;
    const struct destination *to = raw_destination;
    int64_t element_bytes = (int64_t)type_bytes(to->request->type);
    struct dimension dimensions[MAX_DIMENSIONS];
    for (int i = 0; i < to->request->rank; i++) {
        dimensions[i] = (struct dimension){to->request->map[i] * element_bytes, (int64_t)to->box->count[i]};
    }
    outgrow_touch(TOUCH_VARIES | TOUCH_WRITES, (int64_t)box_address(to->request, to->box), element_bytes,
                  to->request->rank, dimensions);
}

// The pages move here in bulk, and stay.
static void unpack(const struct request *request, const struct box *box, char *packed) {
    struct destination destination = {request, box};
    footprint_expect((struct footprint){&(struct loop_site){0}, report_destination, &destination, {.chunks = 1}}, 1);
    box_copy(request, box, packed);
}

// Returns false, and leaves the box empty, if this rank has no more tiles.
static bool next_piece(const struct order *order, const int64_t *owners, size_t *tile, struct box *box) {
    *box = (struct box){0};
    while (*tile < order->tiling.count && owners[*tile] != job.rank) {
        ++*tile;
    }
    if (*tile == order->tiling.count) {
        return false;
    }
    size_t joined = 1;
    while (joined < tiling_joinable(&order->tiling, *tile) && owners[*tile + joined] == job.rank) {
        joined++;
    }
    *box = tiling_box(&order->tiling, &order->request, *tile, joined);
    *tile += joined;
    return true;
}

static bool lacks_filter(const struct variable *variable) {
    bool lacks = false;
    for (size_t i = 0; i < variable->filter_count; i++) {
        lacks |= !hdf5_has_filter(variable->filters[i]);
    }
    return lacks;
}

static int move_round(const struct order *order, const struct box *box, char *packed) {
    const struct variable *variable = &order->variable;
    int ncid = handles_id(order->ncid);
    int (*set_access)(int, int, int) = (int (*)(int, int, int))library_symbol("nc_var_par_access");
    int status = order->access == AS_OPENED ? NC_NOERR : set_access(ncid, variable->id, (int)order->access);
    struct overwrite overwrite = {order->request.start[0], variable->fill_value, type_bytes(variable->type)};
    hdf5_overwrite = variable->filter_count == 0 && request_is_solid(&order->request, variable) ? &overwrite : NULL;
    status = status != NC_NOERR ? status : box_move(ncid, variable->id, &order->request, box, packed);
    hdf5_overwrite = NULL;
    return status;
}

// Returns zero, the error number of a write, or -1.
static int move_own_tiles(const void *raw_order) {
    library_enter();
    const struct order *order = raw_order;
    const struct request *request = &order->request;
    int64_t *owners = order->spread ? owners_choose(&order->tiling, request, order->variable.filter_count > 0)
                                    : private_zeroed(order->tiling.count * sizeof *owners);
    owners[0] = request->rank == 0 ? job.rank : owners[0]; // a scalar has no empty part, so all write its value
    int64_t votes[VOTES] = {[FAILED] = lacks_filter(&order->variable)};
    for (size_t tile = 0;;) {
        struct box box;
        bool has_piece = votes[HAS_PIECE] = next_piece(order, owners, &tile, &box);
        char *packed = buffer_reserve(&handles_staging, packed_bytes(request, &box) + 1);
        if (has_piece && request->writing) {
            box_copy(request, &box, packed);
        }
        crew_gather(votes, VOTES);
        if (votes[FAILED] || votes[WRITE_ERROR] != 0 || !votes[HAS_PIECE]) {
            break;
        }
        write_guard_begin();
        votes[FAILED] = move_round(order, &box, packed) != NC_NOERR;
        votes[WRITE_ERROR] = write_guard_end();
        crew_disperse();
        if (has_piece && !request->writing && !votes[FAILED]) {
            unpack(request, &box, packed);
        }
    }
    crew_disperse();
    private_free(owners);
    return votes[WRITE_ERROR] != 0 ? (int)votes[WRITE_ERROR] : -(int)votes[FAILED];
}

// HDF5 reads independently unless told otherwise, and some versions hang or return wrong values in a collective read of
// what was never written.
static enum access access_for(const struct file *file, const struct variable *variable, bool writing) {
    if (file->hdf5 && !writing) {
        return AS_OPENED;
    }
    return variable->independent && !needs_all_ranks(variable, writing) ? INDEPENDENT : COLLECTIVE;
}

bool transfer_together(struct file *file, const struct variable *variable, const struct request *request) {
    struct order order = {
        file_library_id(file, variable->ncid),        *variable, *request, tiling_of(variable, request),
        access_for(file, variable, request->writing), false};
    if (request->rank == 0 && request->buffer != NULL) {
        memcpy(order.request.value, request->buffer, type_bytes(request->type));
        order.request.buffer = NULL;
    }
    order.spread = request_elements(request) * type_bytes(request->type) >= settings.netcdf_small_bytes &&
                   (order.request.buffer == NULL || arena_may_fault(order.request.buffer));
    int outcome = crew_run(move_own_tiles, &order, sizeof order);
    sharing_note_write_error(file, outcome);
    return outcome == 0;
}
