// The file calls that C++'s streams and other libraries make. No compiler pass has seen them, so they find their way to
// rank 0 from here. staging.c does the same for the calls that move data.
#include "io/delegate.h"
#include "io/original.h"

#include <stdio.h>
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

// The kernel must be able to read the path, so the C library gets a private copy.
static intptr_t open_stream(intptr_t path, intptr_t mode, intptr_t unused) {
    (void)unused;
    char copy[FILENAME_MAX + 1];
    snprintf(copy, sizeof copy, "%s", (const char *)path);
    return (intptr_t)ORIGINAL(fopen)(copy, (const char *)mode);
}

INTERPOSE FILE *fopen(const char *path, const char *mode) {
    return (FILE *)(delegate_needed() ? call_with_words(open_stream, WORDS(path, mode, 0, 0))
                                      : open_stream(WORDS(path, mode, 0, 0)));
}

INTERPOSE FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }

ON_FIRST_RANK(int, fclose, (FILE * stream), stream)
ON_FIRST_RANK(int, fflush, (FILE * stream), stream)
ON_FIRST_RANK(int, fileno, (FILE * stream), stream)
ON_FIRST_RANK(int, getc, (FILE * stream), stream)
ON_FIRST_RANK(int, ungetc, (int character, FILE *stream), character, stream)
ON_FIRST_RANK(int, putc, (int character, FILE *stream), character, stream)
ON_FIRST_RANK(int, fputc, (int character, FILE *stream), character, stream)
ON_FIRST_RANK(int, puts, (const char *text), text)
ON_FIRST_RANK(off_t, lseek, (int file, off_t offset, int whence), file, offset, whence)
ON_FIRST_RANK(off64_t, lseek64, (int file, off64_t offset, int whence), file, offset, whence)
