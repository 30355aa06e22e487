#include "netcdf/classic.h"

#include "codec/classic_header.h"

#include <stdlib.h>
#include <sys/stat.h>

// A file's offsets are the size of a record, and then where each variable begins.

bool classic_is_missing(const struct file *file, const struct variable *variable, const struct request *request) {
    const size_t *offsets = BUFFER_ITEMS(&file->offsets, size_t);
    if ((size_t)variable->id + 1 >= BUFFER_COUNT(&file->offsets, size_t)) {
        return false;
    }
    size_t end = offsets[1 + variable->id] + type_bytes(variable->type);
    size_t step = type_bytes(variable->type);
    for (int i = variable->rank - 1; i >= 0; i--) {
        end += request_last(request, i) * (variable->unlimited[i] ? offsets[0] : step);
        step *= variable->shape[i];
    }
    struct stat status;
    return stat(file->path, &status) == 0 && end > (size_t)status.st_size;
}

void classic_examine(struct file *file) {
    struct classic_layout layout = {0};
    if (!file->hdf5 && file->path != NULL && classic_is_truncated(file->path, file->id, &layout)) {
        BUFFER_PUSH(&file->offsets, size_t, layout.record_bytes);
        buffer_append(&file->offsets, layout.begins, layout.variables * sizeof *layout.begins);
    }
    free(layout.begins);
}
