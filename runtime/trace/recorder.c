#include "trace/recorder.h"

#include "base/units.h"
#include "os/file_map.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_MOST_BYTES GIB
#define TEXT_BYTES (60 * KIB)
enum { RECORDS_IN_A_CHUNK = TRACE_CHUNK_BYTES / sizeof(struct record) };

struct trace_header *trace_header;

static int file;
static size_t most_bytes;
static _Atomic size_t file_bytes;
static atomic_uint streams;
static uint64_t started_at;

static PER_THREAD struct record *chunk;
static PER_THREAD size_t used = RECORDS_IN_A_CHUNK;
static PER_THREAD struct record identity = {.kind = RECORD_THREAD};
static PER_THREAD volatile bool busy;

struct text {
    char *next, *end;
};

static int describe_file(struct dl_phdr_info *loaded, size_t size, void *raw_text) {
    (void)size;
    struct text *text = raw_text;
    struct range addresses = {UINTPTR_MAX, 0};
    for (const ElfW(Phdr) *part = loaded->dlpi_phdr; part < loaded->dlpi_phdr + loaded->dlpi_phnum; part++) {
        if (part->p_type == PT_LOAD) {
            addresses.start = min_size(addresses.start, loaded->dlpi_addr + part->p_vaddr);
            addresses.end = max_size(addresses.end, loaded->dlpi_addr + part->p_vaddr + part->p_memsz);
        }
    }
    const char *name = loaded->dlpi_name[0] == '\0' ? "/proc/self/exe" : loaded->dlpi_name;
    char path[PATH_MAX];
    struct stat status;
    if (realpath(name, path) != NULL && stat(path, &status) == 0 && text->end - text->next > 2L * PATH_MAX) {
        text->next += 1 + sprintf(text->next, "%lu %lu %lu %ld %s", loaded->dlpi_addr, addresses.start, addresses.end,
                                  status.st_mtime, path);
    }
    return 0;
}

bool recorder_open(struct trace_options options) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%d.trace", options.directory, options.rank);
    file = mkdir(options.directory, 0777) == 0 || errno == EEXIST ? file_map_create(path) : -1;
    size_t totals_end = sizeof *trace_header + ((size_t)options.ranks * sizeof trace_header->sent[0]);
    size_t header_bytes = round_up(totals_end + TEXT_BYTES, 64 * KIB);
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY}; // beyond which a file's growth would kill the process
    getrlimit(RLIMIT_FSIZE, &limit);
    errno = file >= 0 ? EFBIG : errno;
    struct trace_header *header =
        file < 0 || limit.rlim_cur < header_bytes ? NULL : file_map_part(file, 0, header_bytes);
    if (header == NULL) {
        return false;
    }
    *header = (struct trace_header){.magic = TRACE_MAGIC,
                                    .version = TRACE_VERSION,
                                    .origin = options.origin,
                                    .rank = (uint32_t)options.rank,
                                    .ranks = (uint32_t)options.ranks,
                                    .header_bytes = header_bytes,
                                    .run = options.run};
    struct text text = {(char *)header + totals_end, (char *)header + header_bytes};
    gethostname(text.next, HOST_NAME_MAX);
    text.next += strlen(text.next) + 1;
    dl_iterate_phdr(describe_file, &text);
    file_bytes = header_bytes;
    most_bytes = min_size(options.most_bytes > 0 ? options.most_bytes : DEFAULT_MOST_BYTES, limit.rlim_cur);
    trace_header = header;
    return true;
}

void recorder_start_clock(void) { started_at += recorder_now(); }

uint64_t recorder_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000000000) + (uint64_t)now.tv_nsec - started_at;
}

void recorder_name_thread(int index) {
    identity.peer = (uint16_t)(index + 1);
    if (chunk != NULL) {
        chunk[0] = identity;
    }
}

static bool take_chunk(void) {
    if (trace_header->full_at != 0) {
        return false;
    }
    int saved_errno = errno;
    size_t offset = atomic_fetch_add(&file_bytes, TRACE_CHUNK_BYTES);
    struct record *next =
        offset + TRACE_CHUNK_BYTES <= most_bytes ? file_map_part(file, offset, TRACE_CHUNK_BYTES) : NULL;
    if (next == NULL) {
        trace_header->full_at = recorder_now();
    } else {
        if (chunk == NULL) {
            identity.count = streams++;
        } else {
            file_map_release(chunk, TRACE_CHUNK_BYTES);
        }
        chunk = next;
        chunk[0] = identity;
        used = 1;
    }
    errno = saved_errno;
    return next != NULL;
}

bool recorder_begin(void) {
    if (busy) {
        return false;
    }
    busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

// The kind is stored last, so that a killed process leaves no half of a record.
void recorder_add(struct record record) {
    if (used == RECORDS_IN_A_CHUNK && !take_chunk()) {
        return;
    }
    uint8_t kind = record.kind;
    record.kind = RECORD_NONE;
    chunk[used] = record;
    atomic_signal_fence(memory_order_seq_cst);
    chunk[used++].kind = kind;
}

void recorder_end(void) {
    atomic_signal_fence(memory_order_seq_cst);
    busy = false;
}

void recorder_write(struct record record) {
    if (recorder_begin()) {
        recorder_add(record);
        recorder_end();
    }
}

void recorder_count_message(int to, size_t messages, size_t bytes) {
    trace_header->sent[to].messages += messages;
    trace_header->sent[to].bytes += bytes;
}

void recorder_close(void) { trace_header->finished_at = recorder_now(); }
