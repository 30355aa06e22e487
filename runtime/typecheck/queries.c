// outgrow_type_at and OUTGROW_ASSERT_TYPE of outgrow.h.
#define OUTGROW_CHECKS_TYPES

#include "include/outgrow.h"
#include "typecheck/findings.h"
#include "typecheck/host.h"

#include <stdio.h>

struct question {
    uintptr_t address;
    struct object object;
};

// Stacks are known where their threads run, and all else where the host says.
static void answer(void *frame) {
    struct question *question = frame;
    if (question->object.origin == ORIGIN_UNKNOWN) {
        question->object = objects_locate(question->address);
    }
}

EXPORT int outgrow_type_at(const void *address, struct outgrow_object *result) {
    struct question question = {(uintptr_t)address, objects_locate((uintptr_t)address)};
    host_consult(answer, &question, sizeof question);
    const struct object *object = &question.object;
    *result = (struct outgrow_object){0};
    if (!range_holds(object->whole, question.address)) {
        return 0;
    }
    *result = (struct outgrow_object){.start = (void *)object->whole.start,
                                      .bytes = range_length(object->whole),
                                      .name = object->site->name,
                                      .file = object->site->file,
                                      .line = (int)object->site->line};
    if (range_holds(object->typed, question.address)) {
        struct innermost found = layout_innermost(object_elements(object), question.address - object->typed.start);
        result->type = object->type->name;
        result->count = object->type->kind == TYPE_OPEN_ENDED ? 1 : range_length(object->typed) / object->type->bytes;
        result->member_type = found.type == NULL ? NULL : found.type->name;
        result->member_count = found.count;
        snprintf(result->member, sizeof result->member, "%s", found.path);
    }
    return 1;
}

struct assertion {
    struct question question;
    struct caller caller;
    size_t count;
};

static void check_assertion(void *frame) {
    struct assertion *assertion = frame;
    answer(&assertion->question);
    uintptr_t address = assertion->question.address;
    const struct object *object = &assertion->question.object;
    const struct source_type *type = assertion->caller.site->type;
    size_t count = assertion->count * assertion->caller.site->count;
    findings_count_buffer(address != 0 && object->origin == ORIGIN_UNKNOWN);
    if (address == 0) {
        finding_report(CHECK_EXTENT, assertion->caller, NULL, "expects %zu x %s, but the pointer is null.", count,
                       type->name);
    }
    if (object->origin == ORIGIN_UNKNOWN) {
        return;
    }
    size_t room = object->whole.end - address;
    if (range_holds(object->typed, address)) {
        size_t held = layout_holds(object_elements(object), address - object->typed.start, type);
        if (held == 0) {
            finding_report(CHECK_TYPE, assertion->caller, object, "expects %zu x %s, but %s.", count, type->name,
                           contents_text(object, address).text);
            return;
        }
        room = address + held < object->typed.end ? held : room;
    }
    if (count > room / type->bytes) {
        finding_report(CHECK_EXTENT, assertion->caller, object, "expects %zu x %s, but there are only %zu in %s.",
                       count, type->name, room / type->bytes, object_text(object).text);
    }
}

// The compiler takes the type from the declaration of `sample`.
EXPORT void outgrow_assert_type(const void *address, const void *sample, size_t count) {
    (void)sample;
    struct assertion assertion = {
        {(uintptr_t)address, objects_locate((uintptr_t)address)}, caller_of("OUTGROW_ASSERT_TYPE"), count};
    if (count > 0 && assertion.caller.site != NULL && assertion.caller.site->type != NULL) {
        host_consult(check_assertion, &assertion, sizeof assertion);
    }
}
