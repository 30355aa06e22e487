#include "checkpoint/process.h"

#include "base/private_heap.h"
#include "checkpoint/exit_handlers.h"
#include "checkpoint/language_buffers.h"
#include "io/locales.h"
#include "io/reopening.h"
#include "memory/arena.h"
#include "os/program_signals.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// From outgrow.ld.
extern char outgrow_resumed_start[], outgrow_resumed_end[];

enum { RANDOM_STATE_BYTES = 128 };

struct library_state {
    char *random_state; // the C library's own, or an array of the program's
    char own_random_state[RANDOM_STATE_BYTES];
    unsigned short rand48[8]; // as lcong48 takes them
    char *option_argument;
    int32_t option_index, file_mask;
};

static struct buffer first_environment; // of char *

void process_note_environment(void) {
    for (char **entry = environ; *entry != NULL; entry++) {
        BUFFER_PUSH(&first_environment, char *, *entry);
    }
}

static void save_settings(struct buffer *state) {
    for (char **entry = environ; entry != NULL && *entry != NULL; entry++) {
        bool is_new = true;
        BUFFER_FOR_EACH(char *, first, &first_environment) { is_new &= *first != *entry; }
        if (is_new) {
            buffer_append_text(state, *entry);
        }
    }
    BUFFER_FOR_EACH(char *, first, &first_environment) {
        struct path_text name = path_of("%.*s", (int)strcspn(*first, "="), *first);
        if (name.text[0] != '\0' && getenv(name.text) == NULL) {
            buffer_append_text(state, name.text); // which putenv takes away
        }
    }
    buffer_append_text(state, "");
}

static void restore_settings(struct reader *state) {
    for (const char *entry = reader_take_text(state); *entry != '\0'; entry = reader_take_text(state)) {
        putenv((char *)entry);
    }
}

// Leaving a state makes the generator note its position there. Returns the state that it left.
static char *leave_random_state(void) {
    static char elsewhere[RANDOM_STATE_BYTES];
    return initstate(1, elsewhere, sizeof elsewhere);
}

// The generator is x -> a x + c, and no call tells a or c. Steps from zero and from one give them away.
static void read_rand48(unsigned short parameters[7]) {
    uint64_t steps[] = {0, 1};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        unsigned short state[] = {(unsigned short)steps[i], 0, 0};
        jrand48(state);
        memcpy(&steps[i], state, sizeof state);
    }
    uint64_t factor = steps[1] - steps[0];
    memcpy(parameters, seed48((unsigned short[3]){0}), 3 * sizeof *parameters);
    memcpy(parameters + 3, &factor, 3 * sizeof *parameters);
    parameters[6] = (unsigned short)steps[0];
    lcong48(parameters);
}

static struct library_state library_state(void) {
    struct library_state saved = {.random_state = leave_random_state(),
                                  .option_argument = optarg,
                                  .option_index = optind,
                                  .file_mask = (int32_t)umask(0)};
    umask((mode_t)saved.file_mask);
    if (arena_extent(page_number((uintptr_t)saved.random_state)).end == 0) {
        memcpy(saved.own_random_state, saved.random_state, RANDOM_STATE_BYTES);
    }
    setstate(saved.random_state);
    read_rand48(saved.rand48);
    return saved;
}

void process_save(struct buffer *state) {
    struct library_state library = library_state();
    size_t unread = buffers_settle_standard_streams();
    struct path_text directory = {""};
    buffer_append_text(state, getcwd(directory.text, sizeof directory.text) != NULL ? directory.text : ".");
    buffer_append_part(state, outgrow_resumed_start, (size_t)(outgrow_resumed_end - outgrow_resumed_start));
    reopening_save(state, unread);
    BUFFER_PUSH(state, int64_t, buffers_sync_with_stdio(true));

    buffer_append(state, &library, sizeof library);
    buffer_append_text(state, setlocale(LC_ALL, NULL));
    save_settings(state);
    exit_handlers_save(state);
}

void process_restore_early(struct reader *state) {
    const char *directory = reader_take_text(state);
    if (chdir(directory) != 0) {
        fail("cannot resume: the program was working in %s: %s. Put that directory back.", directory, strerror(errno));
    }
    struct reader variables = reader_take_part(state);
    memcpy(outgrow_resumed_start, variables.next, variables.left);
    reopening_restore(state);
    buffers_sync_with_stdio(READ(state, int64_t));
}

void process_restore_late(struct reader *state) {
    struct library_state saved = READ(state, struct library_state);
    leave_random_state();
    if (arena_extent(page_number((uintptr_t)saved.random_state)).end == 0) {
        memcpy(saved.random_state, saved.own_random_state, RANDOM_STATE_BYTES);
    }
    setstate(saved.random_state);
    lcong48(saved.rand48);
    optarg = saved.option_argument;
    optind = saved.option_index;
    umask((mode_t)saved.file_mask);
    const char *locale = reader_take_text(state);
    if (!locales_set(LC_ALL, locale)) {
        fail("cannot resume: the program had set the locale %s, which this node lacks. Install it.", locale);
    }
    restore_settings(state);
    program_signals_restore();
    exit_handlers_restore(state);
}
