#include "netcdf/file.h"

#include "base/private_heap.h"
#include "io/checks.h"

#include <stdlib.h>
#include <sys/stat.h>

static struct buffer files; // of struct file *

struct file *file_new(const char *path, int mode, bool writable) {
    struct file *file = private_allocate(sizeof *file);
    *file = (struct file){.mode = mode, .given_path = strdup(path), .place = call_site.place, .writable = writable};
    return file;
}

void file_note_opened(struct file *file, int id) {
    int format = 0;
    struct stat status;
    nc_inq_format_extended(id, &format, NULL);
    file->id = id;
    file->hdf5 = format == NC_FORMATX_NC_HDF5;
    if ((file->hdf5 || format == NC_FORMATX_NC3) && (file->mode & (NC_DISKLESS | NC_INMEMORY | NC_MMAP)) == 0 &&
        stat(file->given_path, &status) == 0 && S_ISREG(status.st_mode)) {
        file->path = realpath(file->given_path, NULL);
        file->device = status.st_dev;
        file->inode = status.st_ino;
    }
    BUFFER_PUSH(&files, struct file *, file);
}

void file_free(struct file *file) {
    struct file **all = BUFFER_ITEMS(&files, struct file *);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&files, struct file *); i++) {
        all[kept] = all[i];
        kept += all[i] != file;
    }
    files.size = kept * sizeof(struct file *);
    buffer_free(&file->groups);
    buffer_free(&file->new_variables);
    buffer_free(&file->variables);
    buffer_free(&file->datasets);
    buffer_free(&file->offsets);
    free(file->given_path);
    free(file->path);
    private_free(file);
}

struct file *file_find(int ncid) {
    for (size_t i = 0; i < BUFFER_COUNT(&files, struct file *); i++) {
        if (BUFFER_ITEMS(&files, struct file *)[i]->id == (ncid & ~GROUP_BITS)) {
            return BUFFER_ITEMS(&files, struct file *)[i];
        }
    }
    return NULL;
}

struct file *file_next(const struct file *previous) {
    struct file **all = BUFFER_ITEMS(&files, struct file *);
    for (size_t i = 0; i < BUFFER_COUNT(&files, struct file *); i++) {
        if (previous == (i == 0 ? NULL : all[i - 1])) {
            return all[i];
        }
    }
    return NULL;
}

bool file_is_at(const struct file *file, const char *path) {
    struct stat status;
    return file->path != NULL && stat(path, &status) == 0 && status.st_dev == file->device &&
           status.st_ino == file->inode;
}

static int index_of_group(const struct buffer *ncids, int ncid) {
    for (size_t i = 0; i < BUFFER_COUNT(ncids, int); i++) {
        if (((BUFFER_ITEMS(ncids, int)[i] ^ ncid) & GROUP_BITS) == 0) {
            return (int)i;
        }
    }
    return ncid & GROUP_BITS;
}

int file_library_id(const struct file *file, int ncid) {
    size_t group = (size_t)ncid & GROUP_BITS;
    return group < BUFFER_COUNT(&file->groups, int) ? file->id | BUFFER_ITEMS(&file->groups, int)[group] : ncid;
}

int file_program_id(const struct file *file, int ncid) { return file->id | index_of_group(&file->groups, ncid); }

void file_renumber_groups(struct file *file, const struct buffer *ncids) {
    struct buffer groups = {0};
    for (int group = 0; (size_t)group < BUFFER_COUNT(ncids, int); group++) {
        BUFFER_PUSH(&groups, int, index_of_group(ncids, file_library_id(file, group)));
    }
    buffer_free(&file->groups);
    file->groups = groups;
}
