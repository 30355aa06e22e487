#include "netcdf/fills.h"

#include "memory/range_set.h"
#include "netcdf/transfer.h"

static void owe(struct variable *variable, struct range indices) {
    if (variable->filled && range_length(indices) > 0) {
        buffer_append(&variable->debts, &indices, sizeof indices);
        range_set_normalise(&variable->debts, 1);
    }
}

void fills_owe_all(struct variable *variable) {
    owe(variable, (struct range){0, variable->rank == 0 ? 1 : variable->shape[0]});
}

static void cancel(struct variable *variable, struct range indices) {
    struct buffer before = variable->debts;
    variable->debts = (struct buffer){0};
    for (size_t i = 0; i < BUFFER_COUNT(&before, struct range); i++) {
        struct range debt = BUFFER_ITEMS(&before, struct range)[i];
        owe(variable, range_overlap(debt, (struct range){0, indices.start}));
        owe(variable, range_overlap(debt, (struct range){indices.end, SIZE_MAX}));
    }
    buffer_free(&before);
}

static int write_fill(struct file *file, const struct variable *variable, struct range indices) {
    struct request request = {.writing = true, .type = variable->type, .rank = variable->rank};
    for (int i = 0; i < variable->rank; i++) {
        request.count[i] = i == 0 ? range_length(indices) : variable->shape[i];
        request.stride[i] = 1;
    }
    request.start[0] = indices.start;
    memcpy(request.value, variable->fill_value, sizeof request.value);
    if (file->sharing == SERIAL) {
        return transfer_serially(file, variable, &request);
    }
    return transfer_together(file, variable, &request) ? NC_NOERR : NC_EPARINIT;
}

static int pay(struct file *file, struct variable *variable, struct range within) {
    for (size_t i = 0; i < BUFFER_COUNT(&variable->debts, struct range); i++) {
        struct range due = range_overlap(BUFFER_ITEMS(&variable->debts, struct range)[i], within);
        int status = range_length(due) == 0 ? NC_NOERR : write_fill(file, variable, due);
        if (status != NC_NOERR) {
            return status;
        }
    }
    cancel(variable, within);
    return NC_NOERR;
}

static void add_records(struct file *file, size_t count) {
    for (size_t i = 0; i < BUFFER_COUNT(&file->variables, struct variable); i++) {
        struct variable *variable = &BUFFER_ITEMS(&file->variables, struct variable)[i];
        if (variable->unlimited[0]) {
            owe(variable, (struct range){file->records, count});
        }
    }
    file->records = max_size(file->records, count);
}

bool fills_prepare(struct file *file, struct variable *variable, const struct request *request) {
    struct range touched = {request->start[0], request->rank == 0 ? 1 : request_last(request, 0) + 1};
    if (!file->hdf5 && variable->unlimited[0] && touched.end > file->records) {
        add_records(file, touched.end);
    }
    bool covers = request_is_solid(request, variable);
    if (covers) {
        cancel(variable, touched);
    }
    return covers || pay(file, variable, touched) == NC_NOERR;
}

int fills_pay_all(struct file *file) {
    int status = NC_NOERR;
    for (size_t i = 0; i < BUFFER_COUNT(&file->variables, struct variable) && status == NC_NOERR; i++) {
        status = pay(file, &BUFFER_ITEMS(&file->variables, struct variable)[i], (struct range){0, SIZE_MAX});
    }
    return status;
}
