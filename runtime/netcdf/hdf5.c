#include "netcdf/hdf5.h"

#include "base/settings.h"
#include "base/units.h"
#include "codec/filters.h"
#include "io/write_guard.h"
#include "os/layout.h"

#include <dlfcn.h>

// The part of HDF5's interface that is used here, as it has been since 1.10. Its headers need not be installed.
typedef int64_t hid_t;
enum { DEFAULT_PROPERTIES = 0, ALLOCATE_EARLY = 1, FILL_NEVER = 1, CLASS_INTEGER = 0, CLASS_FLOAT = 1 };
enum { LAYOUT_COMPACT, LAYOUT_CONTIGUOUS, LAYOUT_CHUNKED };
enum { MAX_RANK = 32 };

#define HDF5(result, name, ...) ((result (*)(__VA_ARGS__))library_symbol(#name))

// A dimension without a variable is a dataset that is never written. If it is long, it must be compressed, or sharing
// the file would leave a hole of its size.
enum { SHORT_DIMENSION = 1 << 14, DIMENSION_CHUNK = 1 << 22 };
#define RENAMING_PREFIX "_nc4_non_coord_"

const struct overwrite *hdf5_overwrite;

static struct file *watched;

static bool usable, for_sharing, has_failed;

static uint64_t digest_of_path(const char *path) {
    uint64_t digest = 1;
    layout_mix(&digest, path, strlen(path));
    return digest;
}

void hdf5_load(void) {
    usable = library_symbol("H5Pset_file_space_strategy") != NULL; // which came with 1.10
    if (!usable) {
        return;
    }
    HDF5(int, H5dont_atexit, void)();
    filters_register(HDF5(int, H5Zregister, const void *));
}

void hdf5_note_failure(void) { has_failed = true; }

void hdf5_unload(void) {
    if (usable && !has_failed) {
        HDF5(int, H5close, void)();
    }
}

bool hdf5_has_filter(unsigned id) { return usable && HDF5(int, H5Zfilter_avail, int)((int)id) > 0; }

void hdf5_watch(struct file *file, bool making_for_sharing) {
    watched = usable && file != NULL && file->writable ? file : NULL;
    for_sharing = making_for_sharing;
}

static struct dataset *find(const struct file *file, uint64_t path_digest) {
    for (size_t i = 0; i < BUFFER_COUNT(&file->datasets, struct dataset); i++) {
        if (BUFFER_ITEMS(&file->datasets, struct dataset)[i].path_digest == path_digest) {
            return &BUFFER_ITEMS(&file->datasets, struct dataset)[i];
        }
    }
    return NULL;
}

// A variable that has a dimension's name, and is not its coordinate, has another name in HDF5.
struct dataset hdf5_dataset(const struct file *file, const char *path) {
    const char *name = strrchr(path, '/') + 1;
    char renamed[PATH_MAX + sizeof RENAMING_PREFIX];
    snprintf(renamed, sizeof renamed, "%.*s" RENAMING_PREFIX "%s", (int)(name - path), path, name);
    const struct dataset *found = find(file, digest_of_path(renamed));
    found = found != NULL ? found : find(file, digest_of_path(path));
    return found != NULL ? *found : (struct dataset){0};
}

void hdf5_note_filled(struct file *file) {
    for (size_t i = 0; i < BUFFER_COUNT(&file->datasets, struct dataset); i++) {
        BUFFER_ITEMS(&file->datasets, struct dataset)[i].lacks_fill = false;
    }
}

static struct dataset *record(hid_t id) {
    char path[PATH_MAX] = "";
    HDF5(ssize_t, H5Iget_name, hid_t, char *, size_t)(id, path, sizeof path);
    struct dataset *dataset = find(watched, digest_of_path(path));
    if (dataset == NULL) {
        dataset = buffer_extend(&watched->datasets, sizeof *dataset);
        *dataset = (struct dataset){.path_digest = digest_of_path(path)};
    }
    hid_t properties = HDF5(hid_t, H5Dget_create_plist, hid_t)(id);
    int layout = HDF5(int, H5Pget_layout, hid_t)(properties);
    int allocation = 0;
    HDF5(int, H5Pget_alloc_time, hid_t, int *)(properties, &allocation);
    dataset->is_allocated = layout == LAYOUT_CONTIGUOUS || (layout == LAYOUT_CHUNKED && allocation == ALLOCATE_EARLY);
    int count = HDF5(int, H5Pget_nfilters, hid_t)(properties);
    for (unsigned i = 0; (int)i < count && i < COUNT_OF(dataset->filters); i++) {
        dataset->filters[i] = (unsigned)HDF5(int, H5Pget_filter2, hid_t, unsigned, void *, void *, void *, size_t,
                                             char *, void *)(properties, i, NULL, NULL, NULL, 0, NULL, NULL);
    }
    HDF5(int, H5Pclose, hid_t)(properties);
    return dataset;
}

static void prepare_dimension(hid_t space, hid_t properties) {
    uint64_t length = (uint64_t)HDF5(int64_t, H5Sget_simple_extent_npoints, hid_t)(space);
    if (length > SHORT_DIMENSION) {
        HDF5(int, H5Pset_chunk, hid_t, int, const uint64_t *)(properties, 1,
                                                              &(uint64_t){min_size(length, DIMENSION_CHUNK)});
        HDF5(int, H5Pset_deflate, hid_t, unsigned)(properties, 4);
    }
}

// Returns whether it has left the filling to fills.c.
static bool prepare_variable(hid_t type, hid_t space, hid_t properties) {
    HDF5(int, H5Pset_alloc_time, hid_t, int)(properties, ALLOCATE_EARLY);
    uint64_t shape[MAX_RANK];
    uint64_t limits[MAX_RANK];
    int rank = HDF5(int, H5Sget_simple_extent_dims, hid_t, uint64_t *, uint64_t *)(space, shape, limits);
    int class = HDF5(int, H5Tget_class, hid_t)(type);
    size_t bytes =
        HDF5(size_t, H5Tget_size, hid_t)(type) * (size_t)HDF5(int64_t, H5Sget_simple_extent_npoints, hid_t)(space);
    int fill_time = FILL_NEVER;
    HDF5(int, H5Pget_fill_time, hid_t, int *)(properties, &fill_time);
    // One that may still grow has no points yet.
    bool unfilled = fill_time != FILL_NEVER && rank <= MAX_DIMENSIONS && bytes >= settings.netcdf_small_bytes &&
                    (class == CLASS_INTEGER || class == CLASS_FLOAT) &&
                    HDF5(int, H5Pget_nfilters, hid_t)(properties) == 0;
    if (unfilled) {
        HDF5(int, H5Pset_fill_time, hid_t, int)(properties, FILL_NEVER);
    }
    return unfilled;
}

// The program may call another HDF5 itself.
static void *original(const char *name) { return in_library ? library_symbol(name) : dlsym(RTLD_NEXT, name); }

typedef hid_t create_function(hid_t, const char *, hid_t, hid_t, hid_t, hid_t, hid_t);

INTERPOSE hid_t H5Dcreate2(hid_t group, const char *name, hid_t type, hid_t space, hid_t link, hid_t properties,
                           hid_t access) {
    create_function *create = (create_function *)original("H5Dcreate2");
    if (!in_library || watched == NULL) {
        return create(group, name, type, space, link, properties, access);
    }
    bool is_variable = access != DEFAULT_PROPERTIES;
    bool unfilled = for_sharing && is_variable && prepare_variable(type, space, properties);
    if (for_sharing && !is_variable) {
        prepare_dimension(space, properties);
    }
    hid_t id = create(group, name, type, space, link, properties, access);
    if (id >= 0) {
        struct dataset *dataset = record(id);
        watched->stays_serial |= dataset->is_variable; // made again, it would get another id when the file is reopened
        dataset->is_variable = is_variable;
        dataset->is_for_sharing = for_sharing;
        dataset->lacks_fill = unfilled;
    }
    return id;
}

INTERPOSE hid_t H5Dopen2(hid_t group, const char *name, hid_t access) {
    hid_t id = ((hid_t (*)(hid_t, const char *, hid_t))original("H5Dopen2"))(group, name, access);
    if (id >= 0 && in_library && watched != NULL) {
        record(id);
    }
    return id;
}

// netCDF 4.9.0 to 4.9.2 lose this list with each opening, and sharing a file opens it again and again. No version
// keeps it for later use, and HDF5 never gives out an id twice, so the last one can be closed if it is still there.
INTERPOSE hid_t H5Fget_create_plist(hid_t file) {
    static hid_t last;
    hid_t properties = ((hid_t (*)(hid_t))original("H5Fget_create_plist"))(file);
    if (in_library && usable) {
        if (last > 0 && HDF5(int, H5Iis_valid, hid_t)(last) > 0) {
            HDF5(int, H5Pclose, hid_t)(last);
        }
        last = properties;
    }
    return properties;
}

static bool gains_only_overwritten_chunks(hid_t dataset, const uint64_t *shape) {
    uint64_t before[MAX_RANK];
    uint64_t chunk[MAX_RANK] = {0};
    hid_t space = HDF5(hid_t, H5Dget_space, hid_t)(dataset);
    hid_t properties = HDF5(hid_t, H5Dget_create_plist, hid_t)(dataset);
    int rank = HDF5(int, H5Sget_simple_extent_dims, hid_t, uint64_t *, uint64_t *)(space, before, NULL);
    HDF5(int, H5Pget_chunk, hid_t, int, uint64_t *)(properties, MAX_RANK, chunk);
    HDF5(int, H5Pclose, hid_t)(properties);
    HDF5(int, H5Sclose, hid_t)(space);
    return rank > 0 && chunk[0] == 1 && before[0] >= hdf5_overwrite->first &&
           memcmp(before + 1, shape + 1, (size_t)(rank - 1) * sizeof *shape) == 0;
}

// HDF5 fills the new chunks here.
INTERPOSE int H5Dset_extent(hid_t dataset, const uint64_t *shape) {
    if (in_library && hdf5_overwrite != NULL && gains_only_overwritten_chunks(dataset, shape)) {
        write_guard_drop(hdf5_overwrite->fill_value, hdf5_overwrite->value_bytes);
    }
    int status = ((int (*)(hid_t, const uint64_t *))original("H5Dset_extent"))(dataset, shape);
    write_guard_drop(NULL, 0);
    return status;
}
