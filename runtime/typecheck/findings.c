#include "typecheck/findings.h"

#include "base/hashing.h"
#include "base/report.h"
#include "typecheck/hash_set.h"
#include "typecheck/host.h"
#include "typecheck/sarif.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static PER_THREAD const struct site *announced;
static _Atomic uint64_t counts[COUNTS];

void outgrow_types_calling(const struct site *site) { announced = site; }

const struct site *site_announced(void) { return announced; }

struct caller caller_of(const char *function) {
    struct caller caller = {function, announced};
    announced = NULL;
    return caller;
}

__attribute__((format(printf, 1, 2))) static struct phrase phrase(const char *format, ...) {
    struct phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct phrase place_text(const struct site *site) {
    return site == NULL ? phrase("an unknown place") : phrase("%s:%" PRId64, site->file, site->line);
}

static const char *name_of(const struct object *object) {
    return object->site == NULL || *object->site->name == '\0' ? NULL : object->site->name;
}

struct phrase object_text(const struct object *object) {
    return object->origin == ORIGIN_WINDOW ? phrase("the target's window")
           : name_of(object) == NULL       ? phrase("the buffer")
                                           : phrase("`%s`", name_of(object));
}

struct phrase contents_text(const struct object *object, uintptr_t address) {
    struct innermost found = layout_innermost(object_elements(object), address - object->typed.start);
    const char *whose = object->origin == ORIGIN_WINDOW ? "the target's " : "";
    struct phrase subject = phrase("%s`%s%s`", whose, name_of(object) == NULL ? "buffer" : name_of(object), found.path);
    return found.type == NULL ? phrase("byte %zu of %s is padding", found.offset, subject.text)
           : found.offset != 0
               ? phrase("that is byte %zu of %s, which is %s", found.offset, subject.text, found.type->name)
               : phrase("%s is %s", subject.text, found.type->name);
}

static struct phrase allocation_text(const struct object *object) {
    size_t bytes = range_length(object->whole);
    bool whole = object->type != NULL && object->type->kind != TYPE_OPEN_ENDED && range_length(object->typed) > 0;
    const char *how = object->origin == ORIGIN_WINDOW                                     ? "has its memory from"
                      : object->origin == ORIGIN_STACK || object->origin == ORIGIN_GLOBAL ? "is declared"
                                                                                          : "is allocated";
    return whole ? phrase("%s %s here: %zu x %s, %zu bytes", object_text(object).text, how,
                          range_length(object->typed) / object->type->bytes, object->type->name, bytes)
                 : phrase("%s %s here: %zu bytes", object_text(object).text, how, bytes);
}

static uint64_t with_site(uint64_t hash, const struct site *site) {
    return site == NULL ? hash : hash_word(hash_text(hash_text(hash, site->file), site->name), (uint64_t)site->line);
}

void finding_report(enum type_check check, struct caller caller, const struct object *object, const char *format, ...) {
    static struct hash_set reported;
    const struct site *allocation = object == NULL ? NULL : object->site;
    uint64_t key = with_site(with_site(hash_text(check, caller.function), caller.site), allocation);
    bool aborts = settings.type_checks[check] == CHECK_ABORTS;
    if (!check_is_on(check) || !hash_set_add(&reported, key) || !(host_claims(key) || aborts)) {
        return;
    }
    counts[COUNT_FINDINGS]++;
    char text[1024];
    int used = snprintf(text, sizeof text, "%s ", caller.function);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);
    va_end(arguments);
    struct phrase note = allocation == NULL ? phrase("%s", "") : allocation_text(object);
    struct phrase rank = job.ranks > 1 ? phrase(", rank %d", job.rank) : phrase("%s", "");
    struct phrase lead = phrase("\noutgrow: note: %s: ", place_text(allocation).text);
    report_line("outgrow: %s: %s: %s [%s%s]%s%s", aborts ? "error" : "warning", place_text(caller.site).text, text,
                type_check_names[check], rank.text, allocation == NULL ? "" : lead.text, note.text);
    sarif_add((struct result){key, type_check_names[check], aborts, text, caller.site, note.text, allocation});
    if (aborts) {
        host_abort();
    }
}

void findings_count_buffer(bool unknown) {
    counts[COUNT_BUFFERS]++;
    counts[COUNT_UNKNOWN] += unknown;
}

void findings_count_signature(void) { counts[COUNT_SIGNATURES]++; }

struct counts findings_counts(void) {
    struct counts now;
    for (int i = 0; i < COUNTS; i++) {
        now.of[i] = counts[i];
    }
    return now;
}

void findings_summarise(struct counts all) {
    sarif_start();
    if (check_is_on(CHECK_TYPE) || check_is_on(CHECK_EXTENT) || check_is_on(CHECK_SIGNATURE)) {
        report_line("outgrow: types: findings %" PRIu64 ", buffers %" PRIu64 ", of unknown origin %" PRIu64
                    ", signatures %" PRIu64,
                    all.of[COUNT_FINDINGS], all.of[COUNT_BUFFERS], all.of[COUNT_UNKNOWN], all.of[COUNT_SIGNATURES]);
    }
}
