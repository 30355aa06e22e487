#include "os/file_map.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// Past the runtime's own functions, which would take it for one of the program's files.
int file_map_create(const char *path) {
    syscall(SYS_unlinkat, AT_FDCWD, path, 0); // another process may have it mapped
    return (int)syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

void *file_map_part(int file, size_t offset, size_t bytes) {
    int error = 0;
    do {
        error = posix_fallocate(file, (off_t)offset, (off_t)bytes);
    } while (error == EINTR);
    if (error != 0) {
        errno = error;
        return NULL;
    }
    void *part = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    return part == MAP_FAILED ? NULL : part;
}

void file_map_release(void *part, size_t bytes) { munmap(part, bytes); }
