// Reports and counts.
#pragma once

#include "base/job.h"
#include "base/settings.h"
#include "typecheck/objects.h"

struct caller {
    const char *function;
    const struct site *site; // null if the compiler did not see the call
};

// The compiler brackets each checked call with this, and gives null afterwards.
EXPORT void outgrow_types_calling(const struct site *site);

// Null outside such a call.
const struct site *site_announced(void);

// Takes the site that was announced.
struct caller caller_of(const char *function);

static inline bool check_is_on(enum type_check check) { return settings.type_checks[check] != CHECK_IS_OFF; }

// Once for each check, call and allocation. The text follows the function's name. `object` may be null.
void finding_report(enum type_check check, struct caller caller, const struct object *object, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

struct phrase {
    char text[400];
};

struct phrase place_text(const struct site *site);                           // "halo.c:42"
struct phrase object_text(const struct object *object);                      // "`heat`"
struct phrase contents_text(const struct object *object, uintptr_t address); // "`heat[3].salt` is float"

enum { COUNT_BUFFERS, COUNT_UNKNOWN, COUNT_SIGNATURES, COUNT_FINDINGS, COUNTS };

struct counts {
    uint64_t of[COUNTS];
};

void findings_count_buffer(bool unknown);
void findings_count_signature(void);
struct counts findings_counts(void);
void findings_summarise(struct counts counts);
