// C library functions that hand memory to the program. Theirs would be private to one rank; these return shared memory.
#include "base/private_heap.h"
#include "memory/arena.h"
#include "os/original.h"

#include <dirent.h>
#include <glob.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *copy_of(const char *text, size_t length) {
    char *copy = malloc(length + 1);
    if (copy != NULL) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

static void *moved_bytes(void *bytes, size_t size) {
    void *copy = copy_of(bytes, size);
    if (copy == NULL) {
        return bytes;
    }
    free(bytes);
    return copy;
}

static char *moved(char *text) { return text == NULL ? NULL : moved_bytes(text, strlen(text)); }

INTERPOSE char *strdup(const char *text) { return copy_of(text, strlen(text)); }
INTERPOSE char *strndup(const char *text, size_t limit) { return copy_of(text, strnlen(text, limit)); }

INTERPOSE char *realpath(const char *path, char *resolved) {
    char *result = ORIGINAL(realpath)(path, resolved);
    return resolved == NULL ? moved(result) : result;
}

INTERPOSE char *getcwd(char *buffer, size_t size) {
    char *result = ORIGINAL(getcwd)(buffer, size);
    return buffer == NULL && result != NULL ? moved_bytes(result, max_size(size, strlen(result))) : result;
}

static int by_text(const void *one, const void *other) { return strcmp(one, other); }

// Nobody frees these, so a text is copied only once.
static char *lasting_copy_of(const char *text) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *copies; // a tree
    pthread_mutex_lock(&lock);
    char *const *found = (char *const *)tfind(text, &copies, by_text);
    char *copy = found != NULL ? *found : copy_of(text, strlen(text));
    if (found == NULL && copy != NULL) {
        tsearch(copy, &copies, by_text);
    }
    pthread_mutex_unlock(&lock);
    return copy;
}

// What the compiler calls for getenv. A value from the start of the program is shared already; one from setenv is not.
EXPORT char *outgrow_getenv(const char *name) {
    char *value = getenv(name);
    return value == NULL || arena_extent(page_number((uintptr_t)value)).end != 0 ? value : lasting_copy_of(value);
}

// Likewise for glob and scandir.
EXPORT int outgrow_glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found) {
    int status = glob(pattern, flags, on_error, found);
    if (status == 0) {
        size_t end = found->gl_offs + found->gl_pathc;
        for (size_t i = found->gl_offs; i < end; i++) {
            found->gl_pathv[i] = moved(found->gl_pathv[i]);
        }
        found->gl_pathv = (char **)moved_bytes((void *)found->gl_pathv, (end + 1) * sizeof(char *));
    }
    return status;
}

EXPORT int outgrow_scandir(const char *path, struct dirent ***found, int (*keep)(const struct dirent *),
                           int (*order)(const struct dirent **, const struct dirent **)) {
    int count = scandir(path, found, keep, order);
    for (int i = 0; i < count; i++) {
        (*found)[i] = moved_bytes((*found)[i], (*found)[i]->d_reclen);
    }
    if (count > 0) {
        *found = (struct dirent **)moved_bytes((void *)*found, (size_t)count * sizeof(struct dirent *));
    }
    return count;
}

__attribute__((format(printf, 2, 0))) static int print_to_new(char **result, const char *format, va_list arguments) {
    int length = ORIGINAL(vasprintf)(result, format, arguments);
    if (length >= 0) {
        char *original = *result;
        *result = copy_of(original, (size_t)length);
        free(original);
    }
    return length >= 0 && *result != NULL ? length : -1;
}

INTERPOSE int vasprintf(char **result, const char *format, va_list arguments) {
    return print_to_new(result, format, arguments);
}

INTERPOSE int asprintf(char **result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = print_to_new(result, format, arguments);
    va_end(arguments);
    return length;
}

// The C library grows the line with realloc, which keeps it shared.
static ssize_t read_line(char **line, size_t *capacity, int delimiter, FILE *stream) {
    enum { FIRST_CAPACITY = 128 };
    if (*line == NULL || *capacity == 0) {
        *line = malloc(FIRST_CAPACITY);
        *capacity = FIRST_CAPACITY;
    }
    return ORIGINAL(getdelim)(line, capacity, delimiter, stream);
}

INTERPOSE ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    return read_line(line, capacity, delimiter, stream);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): what optimised code calls for getline
INTERPOSE ssize_t __getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    return read_line(line, capacity, delimiter, stream);
}

// Under another name here, because the header defines getline inline.
INTERPOSE ssize_t get_line(char **line, size_t *capacity, FILE *stream) __asm__("getline");
ssize_t get_line(char **line, size_t *capacity, FILE *stream) { return read_line(line, capacity, '\n', stream); }

// The program's place in the text is shared, and so part of a checkpoint. MPI must not touch shared memory.
INTERPOSE char *strtok(char *text, const char *separators) {
    static SHARED char *programs_rest;
    static char *librarys_rest;
    return strtok_r(text, separators, allocates_shared ? &programs_rest : &librarys_rest);
}
