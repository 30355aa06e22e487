#include "netcdf/results.h"

#include "memory/shared_heap.h"

#include <stdlib.h>
#include <string.h>

// Values of one type, a stride apart. In a packed struct they may have any alignment.
struct column {
    nc_type type;
    char *first;
    size_t count, stride;
};

static void share(int ncid, struct column column);

static size_t bytes_of(int ncid, nc_type type) {
    size_t bytes = 0;
    nc_inq_type(ncid, type, NULL, &bytes);
    return bytes;
}

void *results_move(void *private, size_t size) {
    void *shared = private == NULL ? NULL : shared_allocate(size, _Alignof(max_align_t), false);
    if (shared == NULL) {
        return private;
    }
    memcpy(shared, private, size);
    free(private);
    return shared;
}

static void share_strings(struct column column) {
    for (size_t i = 0; i < column.count; i++) {
        char *text = NULL;
        memcpy((void *)&text, column.first + (i * column.stride), sizeof text);
        text = results_move(text, text == NULL ? 0 : strlen(text) + 1);
        memcpy(column.first + (i * column.stride), (const void *)&text, sizeof text);
    }
}

static void share_lists(int ncid, struct column column, nc_type base) {
    size_t base_bytes = bytes_of(ncid, base);
    for (size_t i = 0; i < column.count; i++) {
        nc_vlen_t list;
        memcpy(&list, column.first + (i * column.stride), sizeof list);
        if (list.p == NULL) {
            continue;
        }
        list.p = results_move(list.p, list.len * base_bytes);
        memcpy(column.first + (i * column.stride), &list, sizeof list);
        share(ncid, (struct column){base, list.p, list.len, base_bytes});
    }
}

static void share_field(int ncid, struct column column, int field) {
    size_t offset = 0;
    nc_type type = NC_NAT;
    int rank = 0;
    int lengths[NC_MAX_VAR_DIMS];
    nc_inq_compound_field(ncid, column.type, field, NULL, &offset, &type, &rank, lengths);
    size_t elements = type < NC_STRING ? 0 : 1;
    for (int i = 0; i < rank; i++) {
        elements *= (size_t)lengths[i];
    }
    for (size_t i = 0; i < elements; i++, offset += bytes_of(ncid, type)) {
        share(ncid, (struct column){type, column.first + offset, column.count, column.stride});
    }
}

static void share(int ncid, struct column column) {
    nc_type base = NC_NAT;
    size_t fields = 0;
    int kind = column.type;
    if (column.type > NC_STRING) {
        kind = NC_NAT;
        nc_inq_user_type(ncid, column.type, NULL, NULL, &base, &fields, &kind);
    }
    if (kind == NC_STRING) {
        share_strings(column);
    } else if (kind == NC_VLEN) {
        share_lists(ncid, column, base);
    }
    for (size_t field = 0; kind == NC_COMPOUND && column.count > 0 && field < fields; field++) {
        share_field(ncid, column, (int)field);
    }
}

void results_share(int ncid, nc_type type, void *values, size_t count) {
    if (type >= NC_STRING) {
        share(ncid, (struct column){type, values, count, bytes_of(ncid, type)});
    }
}
