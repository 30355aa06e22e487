#include "os/layout.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <unistd.h>

// Carries the user's stack limit across the restart. The limit in force at exec decides where libraries go.
#define MARKER "_OUTGROW_STACK_LIMIT"
#define FIXED_STACK_LIMIT (8 * MIB)

void layout_fix(char **arguments, char **environment) {
    size_t count = 0;
    for (; environment[count] != NULL; count++) {
        if (strncmp(environment[count], MARKER "=", sizeof MARKER) == 0) {
            return;
        }
    }
    struct rlimit limit;
    char path[PATH_MAX] = "";
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || readlink("/proc/self/exe", path, sizeof path - 1) < 0) {
        return;
    }
    // A refusal is harmless on one rank; on several, the fingerprints differ and the job stops. The restart is needed
    // all the same, since a large stack limit puts the libraries among the shared addresses.
    personality((unsigned long)personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    char marker[sizeof MARKER + 24];
    snprintf(marker, sizeof marker, MARKER "=%lu", limit.rlim_cur);
    char *marked[count + 2];
    memcpy((void *)marked, (void *)environment, count * sizeof *marked);
    marked[count] = marker;
    marked[count + 1] = NULL;
    setrlimit(RLIMIT_STACK, &(struct rlimit){min_size(FIXED_STACK_LIMIT, limit.rlim_max), limit.rlim_max});
    execve(path, arguments, marked);
    setrlimit(RLIMIT_STACK, &limit);
}

size_t layout_restore_stack_limit(void) {
    struct rlimit limit = {FIXED_STACK_LIMIT, RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &limit);
    const char *saved = getenv(MARKER);
    if (saved != NULL) {
        limit.rlim_cur = strtoul(saved, NULL, 10);
        setrlimit(RLIMIT_STACK, &limit);
        unsetenv(MARKER);
    }
    return limit.rlim_cur;
}

void layout_mix(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        *hash = (*hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3; // FNV-1a
    }
}

static int mix_file(struct dl_phdr_info *file, size_t size, void *hash) {
    (void)size;
    if (strstr(file->dlpi_name, "linux-vdso") != NULL) {
        return 0; // part of the kernel, which may differ between nodes
    }
    layout_mix(hash, &file->dlpi_addr, sizeof file->dlpi_addr);
    for (const ElfW(Phdr) *segment = file->dlpi_phdr; segment < file->dlpi_phdr + file->dlpi_phnum; segment++) {
        if (segment->p_type == PT_NOTE) { // the build id is among the notes
            layout_mix(hash, (const void *)(file->dlpi_addr + segment->p_vaddr), segment->p_filesz);
        }
    }
    return 0;
}

uint64_t layout_fingerprint(void) {
    uint64_t hash = 0xcbf29ce484222325;
    dl_iterate_phdr(mix_file, &hash);
    return hash;
}

static int widen_to_file(struct dl_phdr_info *file, size_t size, void *wanted) {
    (void)size;
    struct range loaded = {UINTPTR_MAX, 0};
    for (const ElfW(Phdr) *segment = file->dlpi_phdr; segment < file->dlpi_phdr + file->dlpi_phnum; segment++) {
        if (segment->p_type == PT_LOAD) {
            loaded.start = min_size(loaded.start, file->dlpi_addr + segment->p_vaddr);
            loaded.end = max_size(loaded.end, file->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        }
    }
    struct range *result = wanted;
    if (!range_holds(loaded, result->start)) {
        return 0;
    }
    *result = loaded;
    return 1;
}

struct range layout_file_around(uintptr_t address) {
    struct range file = {address, address};
    dl_iterate_phdr(widen_to_file, &file);
    return file;
}
