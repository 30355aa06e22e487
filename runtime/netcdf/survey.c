#include "netcdf/survey.h"

#include "netcdf/hdf5.h"
#include "os/layout.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

uint64_t survey_digest(int file_id) {
    struct buffer groups = {0};
    groups_list(file_id, &groups);
    uint64_t digest = 1;
    for (size_t i = 0; i < BUFFER_COUNT(&groups, int); i++) {
        int group = BUFFER_ITEMS(&groups, int)[i];
        int count = 0;
        nc_inq_natts(group, &count);
        nc_inq_nvars(group, &count);
        for (int id = 0; id < count; id++) {
            int rank = 0;
            int dimensions[NC_MAX_VAR_DIMS];
            struct path_text path = variable_path(group, id);
            nc_inq_var(group, id, NULL, NULL, &rank, dimensions, &(int){0});
            layout_mix(&digest, path.text, strlen(path.text));
            layout_mix(&digest, dimensions, (size_t)rank * sizeof *dimensions);
        }
    }
    buffer_free(&groups);
    return digest;
}

bool survey_finds_own_types(const struct file *file) {
    struct buffer groups = {0};
    groups_list(file->id, &groups);
    bool found = false;
    for (size_t i = 0; file->hdf5 && i < BUFFER_COUNT(&groups, int); i++) {
        int count = 0;
        found |= nc_inq_typeids(BUFFER_ITEMS(&groups, int)[i], &count, NULL) != NC_NOERR || count > 0;
    }
    buffer_free(&groups);
    return found;
}

// Returns false if the file has something that parallel HDF5 cannot allocate, or that would get another id.
static bool survey(const struct file *file, struct buffer *variables) {
    struct buffer groups = {0};
    groups_list(file->id, &groups);
    bool plain = !survey_finds_own_types(file);
    for (size_t i = 0; i < BUFFER_COUNT(&groups, int); i++) {
        int group = BUFFER_ITEMS(&groups, int)[i];
        int count = 0;
        nc_inq_nvars(group, &count);
        for (int id = 0; id < count; id++) {
            struct variable variable;
            if (variable_describe(file, group, id, &variable)) {
                buffer_append(variables, &variable, sizeof variable);
            } else {
                plain &= file->hdf5 && hdf5_dataset(file, variable_path(group, id).text).is_for_sharing;
            }
        }
    }
    buffer_free(&groups);
    return plain;
}

static bool fits_on_disk(const struct file *file, const struct buffer *variables) {
    double bytes = 0;
    for (size_t i = 0; i < BUFFER_COUNT(variables, struct variable); i++) {
        bytes += (double)variable_record_bytes(&BUFFER_ITEMS(variables, struct variable)[i]);
    }
    struct stat status;
    struct statvfs disk;
    return stat(file->path, &status) == 0 && statvfs(file->path, &disk) == 0 &&
           bytes <= (double)status.st_size + ((double)disk.f_bavail * (double)disk.f_frsize);
}

bool survey_finds_room(const struct file *file) {
    struct buffer variables = {0};
    survey(file, &variables);
    bool fits = fits_on_disk(file, &variables);
    buffer_free(&variables);
    return fits;
}

void survey_list_variables(struct file *file) {
    if (file->variables.size > 0) {
        return;
    }
    file->stays_serial |= !survey(file, &file->variables) || (file->hdf5 && !fits_on_disk(file, &file->variables));
    int unlimited = -1;
    file->records = 0;
    if (nc_inq_unlimdim(file->id, &unlimited) == NC_NOERR && unlimited >= 0) {
        nc_inq_dimlen(file->id, unlimited, &file->records);
    }
}
