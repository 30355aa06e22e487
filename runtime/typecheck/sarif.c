// It makes its own system calls, since a distributed program's files are journalled for checkpoints.
#include "typecheck/sarif.h"

#include "base/job.h"
#include "base/report.h"
#include "base/settings.h"
#include "base/units.h"
#include "typecheck/host.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char head[] =
    "{\"version\": \"2.1.0\", \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"runs\": [{\n"
    "\"tool\": {\"driver\": {\"name\": \"outgrow --check-types\", \"rules\": [\n"
    " {\"id\": \"type\", \"shortDescription\": {\"text\": \"A buffer does not hold what the call says.\"}},\n"
    " {\"id\": \"extent\", \"shortDescription\": {\"text\": \"A call reaches outside its buffer.\"}},\n"
    " {\"id\": \"signature\", \"shortDescription\": {\"text\": \"Two sides of a transfer disagree.\"}}]}},\n"
    "\"results\": [";
static const char tail[] = "\n]}]}\n";

enum { RESULT_BYTES = 64 * KIB };

struct text {
    size_t used;
    char bytes[RESULT_BYTES];
};

__attribute__((format(printf, 2, 3))) static void put(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text->used += (size_t)vsnprintf(text->bytes + text->used, RESULT_BYTES - text->used, format, arguments);
    text->used = min_size(text->used, RESULT_BYTES - 1);
    va_end(arguments);
}

// Zero unless a character of several bytes starts here.
static int wide_length(const unsigned char *at) {
    int length = *at < 0xc2 || *at > 0xf4 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    for (int i = 1; i < length; i++) {
        length = (at[i] & 0xc0) == 0x80 ? length : 0;
    }
    return length;
}

// Bytes that are not UTF-8 are taken for Latin-1. SARIF wants braces doubled only in messages that have arguments.
static void put_message(struct text *text, const char *message) {
    put(text, "\"message\": {\"text\": \"");
    for (const unsigned char *at = (const unsigned char *)message; *at != '\0';) {
        int length = *at >= ' ' && *at < 0x7f && *at != '"' && *at != '\\' ? 1 : wide_length(at);
        length > 0 ? put(text, "%.*s", length, at) : put(text, "\\u%04x", *at);
        at += length > 0 ? length : 1;
    }
    put(text, "\"}");
}

static void put_location(struct text *text, const struct site *site) {
    put(text, "\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"%s", *site->file == '/' ? "file://" : "");
    for (const char *at = site->file; *at != '\0'; at++) {
        bool plain = (*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') || strchr("0123456789/.-_", *at) != NULL;
        plain ? put(text, "%c", *at) : put(text, "%%%02X", (unsigned char)*at);
    }
    put(text, "\"}, \"region\": {\"startLine\": %" PRId64 "}}", site->line > 0 ? site->line : 1);
}

static void complain(void) {
    report_line("outgrow: warning: cannot write OUTGROW_TYPE_REPORT=%s: %s. Name a file that you may write.",
                settings.type_report_path, strerror(errno));
}

static void write_at(int file, const char *bytes, size_t size, size_t offset) {
    while (size > 0) {
        long written = syscall(SYS_pwrite64, file, bytes, size, offset);
        if (written < 0 && errno != EINTR) {
            complain();
            return;
        }
        size_t done = written < 0 ? 0 : (size_t)written;
        bytes += done, offset += done, size -= done;
    }
}

// The program may change its directory later.
static int open_report(int flags) {
    static long directory = -1;
    directory = directory >= 0 ? directory : syscall(SYS_openat, AT_FDCWD, ".", O_PATH | O_CLOEXEC);
    return (int)syscall(SYS_openat, directory, settings.type_report_path, O_RDWR | O_CLOEXEC | flags, 0666);
}

void sarif_start(void) {
    static atomic_bool started;
    if (*settings.type_report_path == '\0' || atomic_exchange(&started, true)) {
        return;
    }
    int file = open_report(job.rank == 0 ? O_CREAT | O_TRUNC : 0);
    if (job.rank == 0 && file < 0) {
        complain();
    } else if (job.rank == 0) {
        write_at(file, head, strlen(head), 0);
        write_at(file, tail, strlen(tail), strlen(head));
    }
    syscall(SYS_close, file);
}

static bool mentions(int file, size_t size, const char *fingerprint) {
    char *all = host_allocate(size + 1);
    bool found = syscall(SYS_pread64, file, all, size, 0) > 0 && strstr(all, fingerprint) != NULL;
    host_free(all);
    return found;
}

static void put_result(struct text *text, struct result result, const char *fingerprint) {
    put(text, "\n {\"ruleId\": \"%s\", \"level\": \"%s\", \"partialFingerprints\": {\"sites/v1\": \"%s\"}, ",
        result.rule, result.is_error ? "error" : "warning", fingerprint);
    put_message(text, result.message);
    if (result.call != NULL) {
        put(text, ", \"locations\": [{");
        put_location(text, result.call);
        put(text, "}]");
    }
    if (result.allocation != NULL) {
        put(text, ", \"relatedLocations\": [{");
        put_location(text, result.allocation);
        put(text, ", ");
        put_message(text, result.note);
        put(text, "}]");
    }
    put(text, "}");
}

void sarif_add(struct result result) {
    sarif_start();
    int file = *settings.type_report_path == '\0' ? -1 : open_report(0);
    if (file < 0) {
        return;
    }
    syscall(SYS_flock, file, LOCK_EX); // Some cluster file systems have no locks.
    long size = syscall(SYS_lseek, file, 0, SEEK_END);
    long empty = (long)(strlen(head) + strlen(tail));
    char fingerprint[17];
    snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64, result.fingerprint);
    if (size >= empty && !mentions(file, (size_t)size, fingerprint)) {
        struct text *text = host_allocate(sizeof *text);
        put(text, "%s", size > empty ? "," : "");
        put_result(text, result, fingerprint);
        put(text, "%s", tail);
        write_at(file, text->bytes, text->used, (size_t)size - strlen(tail));
        host_free(text);
    }
    syscall(SYS_close, file);
}
