// The file calls that C++'s streams and other libraries make. No compiler pass has seen them, so they find their way to
// rank 0 from here. staging.c does the same for the calls that move data.
#include "io/delegate.h"
#include "io/descriptors.h"
#include "io/file_changes.h"
#include "os/original.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Defines a function of up to three arguments, none wider than a word, that runs the original on rank 0.
#define ON_FIRST_RANK(type, name, parameters, ...)                                                                     \
    INTERPOSE type(name) parameters {                                                                                  \
        if (!delegate_needed()) {                                                                                      \
            return ORIGINAL(name)(__VA_ARGS__);                                                                        \
        }                                                                                                              \
        return (type)call_with_words((word_function *)(void (*)(void))ORIGINAL(name), WORDS(__VA_ARGS__, 0, 0, 0));    \
    }

#define WORDS(a, b, c, ...) (intptr_t)(a), (intptr_t)(b), (intptr_t)(c)

// On x86-64 any such function can be called as this one.
typedef intptr_t word_function(intptr_t, intptr_t, intptr_t);

struct word_call {
    word_function *function;
    intptr_t arguments[3], result;
};

static void make_call(void *frame) {
    struct word_call *call = frame;
    call->result = call->function(call->arguments[0], call->arguments[1], call->arguments[2]);
}

static intptr_t call_with_words(word_function *function, intptr_t a, intptr_t b, intptr_t c) {
    struct word_call call = {function, {a, b, c}, 0};
    outgrow_call_on_first_rank(make_call, &call, sizeof call);
    return call.result;
}

static intptr_t call_anywhere(word_function *function, intptr_t a, intptr_t b, intptr_t c) {
    return delegate_needed() ? call_with_words(function, a, b, c) : function(a, b, c);
}

// On the stack, where the kernel can read it. So can rank 0, even if the original is in a library's own memory.
#define COPY_OF_PATH(path) copy_path((char[PATH_MAX + 1]){0}, (const char *)(path))

// A null path is the kernel's to refuse: programs rely on that for fopen(getenv(...)) and fopen(argv[1]).
static intptr_t copy_path(char *copy, const char *path) {
    return path == NULL ? 0 : (intptr_t)strncpy(copy, path, PATH_MAX);
}

static intptr_t open_stream(intptr_t path, intptr_t mode, intptr_t unused) {
    (void)unused;
    const char *copy = (const char *)COPY_OF_PATH(path);
    file_changes_before_fopen(copy, (const char *)mode);
    descriptors_prepare_stream();
    return (intptr_t)descriptors_adopt_stream(ORIGINAL(fopen)(copy, (const char *)mode));
}

static intptr_t open_file(intptr_t path, intptr_t flags, intptr_t mode) {
    const char *copy = (const char *)COPY_OF_PATH(path);
    file_changes_before_open(AT_FDCWD, copy, (int)flags);
    return descriptors_adopt(ORIGINAL(open)(copy, (int)flags, (mode_t)mode));
}

static intptr_t close_file(intptr_t file, intptr_t unused, intptr_t unused_too) {
    (void)unused, (void)unused_too;
    descriptors_forget((int)file);
    return ORIGINAL(close)((int)file);
}

static intptr_t close_stream(intptr_t stream, intptr_t unused, intptr_t unused_too) {
    (void)unused, (void)unused_too;
    descriptors_forget_stream((FILE *)stream);
    int status = ORIGINAL(fclose)((FILE *)stream);
    descriptors_free_stream((FILE *)stream);
    return status;
}

#define OPEN(name)                                                                                                     \
    INTERPOSE int name(const char *path, int flags, ...) {                                                             \
        va_list rest;                                                                                                  \
        va_start(rest, flags);                                                                                         \
        mode_t mode = open_takes_mode(flags) ? va_arg(rest, mode_t) : 0;                                               \
        va_end(rest);                                                                                                  \
        return (int)call_anywhere(open_file, COPY_OF_PATH(path), flags, mode);                                         \
    }

OPEN(open)
OPEN(open64)

INTERPOSE FILE *fopen(const char *path, const char *mode) {
    return (FILE *)call_anywhere(open_stream, COPY_OF_PATH(path), (intptr_t)mode, 0);
}

INTERPOSE FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }

INTERPOSE int close(int file) { return (int)call_anywhere(close_file, file, 0, 0); }
INTERPOSE int fclose(FILE *stream) { return (int)call_anywhere(close_stream, (intptr_t)stream, 0, 0); }

// What _FORTIFY_SOURCE makes of an open without a mode.
// NOLINTBEGIN(bugprone-reserved-identifier)
INTERPOSE int __open_2(const char *path, int flags) { return open(path, flags, 0); }
INTERPOSE int __open64_2(const char *path, int flags) { return open(path, flags, 0); }
// NOLINTEND(bugprone-reserved-identifier)

ON_FIRST_RANK(int, fflush, (FILE * stream), stream)
ON_FIRST_RANK(int, fileno, (FILE * stream), stream)
ON_FIRST_RANK(int, getc, (FILE * stream), stream)
ON_FIRST_RANK(int, ungetc, (int character, FILE *stream), character, stream)
ON_FIRST_RANK(int, putc, (int character, FILE *stream), character, stream)
ON_FIRST_RANK(int, fputc, (int character, FILE *stream), character, stream)
ON_FIRST_RANK(int, puts, (const char *text), text)
ON_FIRST_RANK(off_t, lseek, (int file, off_t offset, int whence), file, offset, whence)
ON_FIRST_RANK(off64_t, lseek64, (int file, off64_t offset, int whence), file, offset, whence)
