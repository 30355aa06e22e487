#include "os/disk.h"

#include "os/original.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct path_text path_of(const char *format, ...) {
    struct path_text path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= PATH_MAX) {
        path.text[0] = '\0';
    }
    va_end(arguments);
    return path;
}

struct path_text path_of_descriptor(int file) {
    struct path_text path;
    ssize_t length = readlink(path_of("/proc/self/fd/%d", file).text, path.text, sizeof path.text - 1);
    path.text[length < 0 ? 0 : length] = '\0';
    return path;
}

struct path_text path_of_parent(const char *path) {
    const char *slash = strrchr(path, '/');
    return path_of("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

int disk_open(const char *path, int flags) {
    return (int)TEMP_FAILURE_RETRY(ORIGINAL(open)(path, flags | O_CLOEXEC, 0666));
}

// The trial transfers also keep the dynamic loader out of later ones, which may be made in the fault handler.
int disk_open_scratch(const char *directory) {
    struct path_text path = path_of("%s/.outgrow-XXXXXX", directory);
    int file = ORIGINAL(mkostemp)(path.text, O_CLOEXEC);
    char byte = 0;
    if (file >= 0 && !(disk_remove(path.text) && disk_write(file, &byte, 1, 0) && disk_read(file, &byte, 1, 0))) {
        disk_close(file);
        return -1;
    }
    return file;
}

void disk_close(int file) {
    int saved_errno = errno;
    if (file >= 0) {
        ORIGINAL(close)(file);
    }
    errno = saved_errno;
}

static bool transfer(int file, char *bytes, size_t size, off_t offset, bool writing) {
    while (size > 0) {
        ssize_t done =
            writing ? ORIGINAL(pwrite)(file, bytes, size, offset) : ORIGINAL(pread)(file, bytes, size, offset);
        if (done > 0) {
            bytes += done;
            size -= (size_t)done;
            offset += done;
        } else if (done == 0 || errno != EINTR) {
            errno = done == 0 ? ENODATA : errno;
            return false;
        }
    }
    return true;
}

bool disk_read(int file, void *bytes, size_t size, off_t offset) { return transfer(file, bytes, size, offset, false); }

bool disk_write(int file, const void *bytes, size_t size, off_t offset) {
    return transfer(file, (char *)bytes, size, offset, true);
}

bool disk_resize(int file, off_t size) { return TEMP_FAILURE_RETRY(ORIGINAL(ftruncate)(file, size)) == 0; }

// Some file systems have no need to sync a directory, and say so with EINVAL.
bool disk_sync(int file) { return TEMP_FAILURE_RETRY(ORIGINAL(fsync)(file)) == 0 || errno == EINVAL; }

bool disk_sync_path(const char *path) {
    int file = disk_open(path, O_RDONLY | O_NONBLOCK);
    bool synced = file >= 0 && disk_sync(file);
    disk_close(file);
    return synced;
}

bool disk_load(const char *path, struct buffer *contents) {
    struct stat status;
    int file = disk_open(path, O_RDONLY);
    bool loaded = file >= 0 && fstat(file, &status) == 0 &&
                  disk_read(file, buffer_extend(contents, (size_t)status.st_size), (size_t)status.st_size, 0);
    disk_close(file);
    return loaded;
}

bool disk_save(const char *path, const void *bytes, size_t size) {
    int file = disk_open(path, O_WRONLY | O_CREAT | O_TRUNC);
    bool saved = file >= 0 && disk_write(file, bytes, size, 0) && disk_sync(file);
    disk_close(file);
    return saved;
}

bool disk_make_directory(const char *path) { return ORIGINAL(mkdir)(path, 0777) == 0 || errno == EEXIST; }
bool disk_make_directories(const char *path) {
    const char *slash = strrchr(path, '/');
    return disk_make_directory(path) || (errno == ENOENT && slash != NULL && slash != path &&
                                         disk_make_directories(path_of_parent(path).text) && disk_make_directory(path));
}

bool disk_rename(const char *from, const char *to) { return ORIGINAL(rename)(from, to) == 0; }
bool disk_remove(const char *path) { return ORIGINAL(remove)(path) == 0; }

void disk_remove_all(const char *directory) {
    DIR *listing = opendir(directory);
    for (const struct dirent *entry = NULL; listing != NULL && (entry = readdir(listing)) != NULL;) {
        ORIGINAL(unlinkat)(dirfd(listing), entry->d_name, 0);
    }
    if (listing != NULL) {
        closedir(listing);
        disk_remove(directory);
    }
}

static int ascending(const void *one, const void *other) {
    return (*(const uint64_t *)one > *(const uint64_t *)other) - (*(const uint64_t *)one < *(const uint64_t *)other);
}

static const struct dirent *next_entry(DIR *listing) {
    errno = 0;
    return readdir(listing);
}

struct buffer disk_list(const char *directory, const char *prefix) {
    struct buffer numbers = {0};
    size_t length = strlen(prefix);
    DIR *listing = opendir(directory);
    for (const struct dirent *entry = NULL; listing != NULL && (entry = next_entry(listing)) != NULL;) {
        char *end = NULL;
        if (strncmp(entry->d_name, prefix, length) == 0 && isdigit((unsigned char)entry->d_name[length])) {
            uint64_t number = strtoull(entry->d_name + length, &end, 10);
            buffer_append(&numbers, &number, *end == '\0' ? sizeof number : 0);
        }
    }
    int error = errno;
    if (listing != NULL) {
        closedir(listing);
    }
    if (numbers.size > 0) {
        qsort(numbers.bytes, BUFFER_COUNT(&numbers, uint64_t), sizeof(uint64_t), ascending);
    }
    errno = error;
    return numbers;
}
