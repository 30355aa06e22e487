#include "netcdf/handles.h"

#include "base/units.h"
#include "io/crew.h"
#include "io/descriptors.h"
#include "io/write_guard.h"
#include "net/transport.h"
#include "netcdf/survey.h"
#include "os/original.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = NAME_MAX - 64 };

struct handle {
    int serial, parallel;
    ino_t inode;
};

struct buffer handles_staging;

static struct buffer handles;

struct opening {
    int id, mode;
    uint64_t digest;
    ino_t inode;
    off_t size;
    struct path_text path;
};

static struct handle *handle_of(int ncid) {
    struct handle *handle = BUFFER_ITEMS(&handles, struct handle);
    while (handle->serial != (ncid & ~GROUP_BITS)) {
        handle++;
    }
    return handle;
}

int handles_id(int ncid) { return handle_of(ncid)->parallel | (ncid & GROUP_BITS); }

// Opening it makes a network file system look again.
static bool sees_same_file(const struct opening *opening) {
    struct stat status;
    int descriptor = open(opening->path.text, (opening->mode == NC_WRITE ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    bool same = descriptor >= 0 && fstat(descriptor, &status) == 0 && status.st_ino == opening->inode &&
                status.st_size == opening->size;
    if (descriptor >= 0) {
        close(descriptor);
    }
    return same;
}

static int agree_on(int status) {
    int64_t votes[] = {write_guard_end(), status != NC_NOERR};
    crew_disperse();
    crew_gather(votes, COUNT_OF(votes));
    return votes[0] != 0 ? (int)votes[0] : votes[1] ? REFUSED : 0;
}

static int open_everywhere(const void *order) {
    library_enter();
    const struct opening *opening = order;
    int64_t unseen = !sees_same_file(opening);
    crew_gather(&unseen, 1);
    int id = 0;
    int outcome = NOT_SEEN;
    if (!unseen) {
        descriptors_expect(opening->inode);
        write_guard_begin();
        int status = transport_open_file(library_symbol("nc_open_par"), opening->path.text, opening->mode, &id);
        bool differs = status == NC_NOERR && opening->mode == NC_WRITE && survey_digest(id) != opening->digest;
        outcome = agree_on(differs ? NC_EBADID : status);
        if (outcome != 0 && status == NC_NOERR) {
            write_guard_begin();
            nc_close(id);
            write_guard_end();
        }
        if (outcome == 0) {
            BUFFER_PUSH(&handles, struct handle, opening->id, id, opening->inode);
        } else {
            descriptors_stop_expecting(opening->inode);
        }
    }
    crew_disperse();
    return outcome;
}

static int close_everywhere(const void *order) {
    library_enter();
    struct handle *handle = handle_of((int)*(const int64_t *)order);
    crew_gather(&(int64_t){0}, 1);
    write_guard_begin();
    int outcome = agree_on(nc_close(handle->parallel));
    descriptors_stop_expecting(handle->inode);
    crew_disperse();
    buffer_free(&handles_staging);
    handles.size -= sizeof *handle;
    *handle = *(struct handle *)(handles.bytes + handles.size);
    return outcome;
}

// MPI-IO and PnetCDF take what precedes a colon for the name of a file system. Open MPI names a file of its own after
// this one, with an ending.
static bool needs_link(const char *path) {
    return strchr(path, ':') != NULL || strlen(strrchr(path, '/')) > LONGEST_NAME;
}

// It lies beside the file or in the working directory, where the other ranks can probably see it.
static bool make_link(const struct file *file, struct path_text *link) {
    struct path_text places[] = {path_of_parent(file->path), {""}};
    size_t count = getcwd(places[1].text, sizeof places[1].text) != NULL ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        *link = path_of("%s/.outgrow-%d-%ju", places[i].text, getpid(), (uintmax_t)file->inode);
        if (link->text[0] != '\0' && !needs_link(link->text) && ORIGINAL(symlink)(file->path, link->text) == 0) {
            return true;
        }
    }
    return false;
}

int handles_open(const struct file *file, int mode) {
    struct stat status = {0};
    stat(file->path, &status);
    struct opening opening = {file->id, mode, file->digest, file->inode, status.st_size, {""}};
    bool linked = needs_link(file->path) && make_link(file, &opening.path);
    if (!linked) {
        snprintf(opening.path.text, sizeof opening.path.text, "%s", file->path);
    }
    int outcome = crew_run(open_everywhere, &opening, sizeof opening);
    if (linked) {
        disk_remove(opening.path.text);
    }
    return outcome;
}

int handles_close(const struct file *file) { return crew_run(close_everywhere, &(int64_t){file->id}, sizeof(int64_t)); }
