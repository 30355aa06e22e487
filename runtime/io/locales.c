#include "io/locales.h"

#include "base/private_heap.h"
#include "base/report.h"
#include "io/crew.h"
#include "io/delegate.h"
#include "os/original.h"

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

// A name may list a locale of up to 255 bytes for each of twelve categories.
enum { NAME_BYTES = 4096, NO_RANK = -1 };

struct change {
    int category;
    int origin_in_cxx; // the rank that has called std::locale::global, if any
    bool succeeded;
    _Alignas(8) char name[NAME_BYTES];
};

// std::locale is one pointer, and a function that returns one is given the place for it.
#define CXX_CONSTRUCT "_ZNSt6localeC1EPKc"
#define CXX_DESTROY "_ZNSt6localeD1Ev"
#define CXX_SET_GLOBAL "_ZNSt6locale6globalERKS_"
typedef void **global_setter(void **previous, void *const *wanted);

static PER_THREAD enum { OUTSIDE_CXX, IN_CXX, CXX_GAVE_NAME } progress;

static void **set_global_here(void **previous, void *const *wanted) {
    progress = IN_CXX;
    return ((global_setter *)dlsym(RTLD_NEXT, CXX_SET_GLOBAL))(previous, wanted);
}

static void set_global_by_name(const char *name) {
    void (*destroy)(void **) = (void (*)(void **))dlsym(RTLD_NEXT, CXX_DESTROY);
    void *wanted = NULL;
    void *previous = NULL;
    ((void (*)(void **, const char *))dlsym(RTLD_NEXT, CXX_CONSTRUCT))(&wanted, name);
    set_global_here(&previous, &wanted);
    progress = OUTSIDE_CXX;
    destroy(&previous);
    destroy(&wanted);
}

static int adopt(const void *order) {
    const struct change *change = order;
    if (ORIGINAL(setlocale)(LC_ALL, change->name) == NULL) {
        fail("the program has set the locale %s, which this node lacks. Install it on all nodes, pass LOCPATH to all "
             "ranks, or run with LC_ALL=C.",
             change->name);
    }
    if (change->origin_in_cxx != NO_RANK && change->origin_in_cxx != job.rank) {
        set_global_by_name(change->name);
    }
    localeconv(); // fills the variable that another rank's call would point to
    return 0;
}

static void make_change(void *frame) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static char before[NAME_BYTES];
    struct change *change = frame;
    pthread_mutex_lock(&lock);
    snprintf(before, sizeof before, "%s", ORIGINAL(setlocale)(LC_ALL, NULL));
    change->succeeded = ORIGINAL(setlocale)(change->category, change->name) != NULL;
    snprintf(change->name, sizeof change->name, "%s", ORIGINAL(setlocale)(LC_ALL, NULL));
    if (job.ranks > 1 && (strcmp(change->name, before) != 0 || change->origin_in_cxx != NO_RANK)) {
        crew_run(adopt, change, sizeof *change);
    }
    pthread_mutex_unlock(&lock);
}

// Rank 0 goes first, because an empty name stands for what its environment says.
static bool change_everywhere(int category, const char *name, int origin_in_cxx) {
    struct change change = {.category = category, .origin_in_cxx = origin_in_cxx};
    snprintf(change.name, sizeof change.name, "%s", name);
    outgrow_call_on_first_rank(make_change, &change, sizeof change);
    return change.succeeded;
}

bool locales_set(int category, const char *name) { return change_everywhere(category, name, NO_RANK); }

INTERPOSE char *setlocale(int category, const char *name) {
    if (name == NULL || !allocates_shared || job.ranks == 1) {
        return ORIGINAL(setlocale)(category, name);
    }
    if (progress != OUTSIDE_CXX) {
        progress = CXX_GAVE_NAME;
        return ORIGINAL(setlocale)(category, name);
    }
    return locales_set(category, name) ? ORIGINAL(setlocale)(category, NULL) : NULL;
}

// It calls setlocale if the locale has a name, and only by that can other ranks make the same.
INTERPOSE void **set_global(void **previous, void *const *wanted) __asm__(CXX_SET_GLOBAL);
void **set_global(void **previous, void *const *wanted) {
    set_global_here(previous, wanted);
    bool has_name = progress == CXX_GAVE_NAME;
    progress = OUTSIDE_CXX;
    if (has_name) {
        change_everywhere(LC_ALL, ORIGINAL(setlocale)(LC_ALL, NULL), job.rank);
    } else if (allocates_shared && job.ranks > 1) {
        report_line("outgrow: warning: std::locale::global got a locale without a name, so streams that other ranks "
                    "make will not have it. Use a named locale.");
    }
    return previous;
}
