// C library functions that hand memory to the program. Theirs would be private to one rank; these return shared memory.
#include "io/original.h"
#include "memory/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *copy_of(const char *text, size_t length) {
    char *copy = malloc(length + 1);
    if (copy != NULL) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

static char *moved(char *text) {
    char *copy = text == NULL ? NULL : copy_of(text, strlen(text));
    free(text);
    return copy;
}

INTERPOSE char *strdup(const char *text) { return copy_of(text, strlen(text)); }
INTERPOSE char *strndup(const char *text, size_t limit) { return copy_of(text, strnlen(text, limit)); }

INTERPOSE char *realpath(const char *path, char *resolved) {
    char *result = ORIGINAL(realpath)(path, resolved);
    return resolved == NULL ? moved(result) : result;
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
