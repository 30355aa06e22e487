// printf and fprintf as a library or a function pointer reaches them. The arguments lie on a shared stack.
#include "io/delegate.h"
#include "os/original.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct print_call {
    FILE *stream;
    const char *format;
    va_list arguments;
    int result;
};

static void make_print(void *frame) {
    struct print_call *call = frame;
    // NOLINTNEXTLINE(clang-analyzer-*): print() has set the arguments
    call->result = ORIGINAL(vfprintf)(call->stream, call->format, call->arguments);
}

static int print(FILE *stream, const char *format, va_list arguments) {
    struct print_call call = {.stream = stream, .format = format};
    va_copy(call.arguments, arguments);
    if (delegate_needed()) {
        outgrow_call_on_first_rank(make_print, &call, sizeof call);
    } else {
        make_print(&call);
    }
    va_end(call.arguments);
    return call.result;
}

#define PRINT_TO(stream)                                                                                               \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    int result = print(stream, format, arguments);                                                                     \
    va_end(arguments);                                                                                                 \
    return result

INTERPOSE int vfprintf(FILE *stream, const char *format, va_list arguments) { return print(stream, format, arguments); }
INTERPOSE int printf(const char *format, ...) { PRINT_TO(stdout); }
INTERPOSE int fprintf(FILE *stream, const char *format, ...) { PRINT_TO(stream); }

// NOLINTBEGIN(bugprone-reserved-identifier): what _FORTIFY_SOURCE makes of them
INTERPOSE int __printf_chk(int level, const char *format, ...) {
    (void)level;
    PRINT_TO(stdout);
}

INTERPOSE int __fprintf_chk(FILE *stream, int level, const char *format, ...) {
    (void)level;
    PRINT_TO(stream);
}
// NOLINTEND(bugprone-reserved-identifier)

// The C library's own would write past the journal.
INTERPOSE int vdprintf(int file, const char *format, va_list arguments) {
    char *text = NULL;
    int length = ORIGINAL(vasprintf)(&text, format, arguments);
    for (ssize_t done = 0, count = 0; done < length; done += count) {
        count = write(file, text + done, (size_t)(length - done));
        length = count < 0 ? -1 : length;
        count = count < 0 ? 0 : count;
    }
    free(text);
    return length;
}

#define PRINT_TO_DESCRIPTOR(file)                                                                                      \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    int result = vdprintf(file, format, arguments);                                                                    \
    va_end(arguments);                                                                                                 \
    return result

INTERPOSE int dprintf(int file, const char *format, ...) { PRINT_TO_DESCRIPTOR(file); }

// NOLINTNEXTLINE(bugprone-reserved-identifier): what _FORTIFY_SOURCE makes of it
INTERPOSE int __dprintf_chk(int file, int level, const char *format, ...) {
    (void)level;
    PRINT_TO_DESCRIPTOR(file);
}
