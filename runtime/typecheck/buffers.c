#include "typecheck/buffers.h"

#include <stdlib.h>
#include <string.h>

// A displacement that leads to unknown memory this close behind its object is a mistake, not another object.
enum { NEAR_BYTES = 64 };

struct walk {
    const struct use *use;
    bool met_unknown;
};

static struct range span_of(struct part part, uintptr_t base) {
    int64_t reach = (part.count - 1) * part.stride;
    uintptr_t start = base + (uintptr_t)part.offset;
    return (struct range){start + (uintptr_t)(part.shape->low + (reach < 0 ? reach : 0)),
                          start + (uintptr_t)(part.shape->high + (reach > 0 ? reach : 0))};
}

static struct range first_of(struct part part, uintptr_t base) {
    part.count = 1;
    return span_of(part, base);
}

static bool lies_in(struct range inner, struct range outer) {
    return inner.start >= outer.start && inner.start <= inner.end && inner.end <= outer.end;
}

// After this many steps of `stride` bytes, the offset into an element is the same again.
static size_t period(const struct source_type *type, size_t stride) {
    size_t divisor = type->bytes;
    while (stride > 0) {
        size_t rest = divisor % stride;
        divisor = stride;
        stride = rest;
    }
    return type->kind == TYPE_OPEN_ENDED ? SIZE_MAX : type->bytes / divisor;
}

static bool is_mpi_char(struct basic basic) { return strcmp(basic.name, "MPI_CHAR") == 0; }

static bool report_type(const struct walk *walk, const struct object *object, uintptr_t address, struct basic basic) {
    const struct use *use = walk->use;
    bool derived = use->part.shape->part_count > 0;
    bool as_bytes = is_mpi_char(basic);
    finding_report(CHECK_TYPE, use->caller, object, "%s %s%s%s, but %s. %s", use->verb, part_text(use->part).text,
                   derived ? ", and so expects " : "", derived ? basic.name : "", contents_text(object, address).text,
                   as_bytes ? "Make the two types agree, or use MPI_BYTE for raw bytes."
                   : derived && !use->part.shape->uniform
                       ? "Take the members' types from their declarations, and their displacements from offsetof."
                       : "Make the two types agree.");
    return false;
}

static bool report_extent(const struct walk *walk, const struct object *object, struct range needed) {
    bool before = (intptr_t)(needed.start - object->whole.start) < 0;
    finding_report(CHECK_EXTENT, walk->use->caller, object,
                   "%s %s, which reaches %zu bytes %s of %s. Correct the count, the type or the size.", walk->use->verb,
                   part_text(walk->use->part).text,
                   before ? object->whole.start - needed.start : needed.end - object->whole.end,
                   before ? "before the start" : "past the end", object_text(object).text);
    return false;
}

static bool run_matches(const struct walk *walk, const struct object *object, struct range run, struct basic basic) {
    uintptr_t at = run.start >= object->typed.start
                       ? run.start
                       : run.start + round_up(object->typed.start - run.start, basic.bytes);
    size_t steps = period(object->type, basic.bytes);
    for (uintptr_t first = at; at < min_size(run.end, object->typed.end) && (at - first) / basic.bytes < steps;) {
        size_t accepted = layout_accepts(object_elements(object), at - object->typed.start, basic);
        if (accepted == 0) {
            return report_type(walk, object, at, basic);
        }
        at += round_up(accepted, basic.bytes);
    }
    return true;
}

// The part lies within the object.
static bool matches(const struct walk *walk, const struct object *object, struct part part, uintptr_t base) {
    const struct shape *shape = part.shape;
    struct range all = span_of(part, base);
    if (range_length(range_overlap(all, object->typed)) == 0 || (shape->uniform && shape->untyped)) {
        return true;
    }
    int64_t unit = (int64_t)shape->basic.bytes;
    bool dense = shape->part_count == 0 && (part.stride == unit || part.count == 1);
    // The count came from sizeof, so these are meant as bytes.
    if (dense && is_mpi_char(shape->basic) && all.start == object->typed.start && all.end == object->typed.end) {
        return true;
    }
    // In an array of numbers, the gaps between a uniform part's numbers are as good as they are.
    if (dense || (shape->uniform && part.stride % unit == 0 && !type_is_record(object->type) &&
                  all.start >= object->typed.start)) {
        return run_matches(walk, object, all, shape->basic);
    }
    size_t steps = lies_in(all, object->typed) ? period(object->type, (size_t)llabs(part.stride)) : SIZE_MAX;
    bool good = true;
    for (int64_t i = 0; good && i < part.count && (size_t)i < steps; i++) {
        uintptr_t at = base + (uintptr_t)(part.offset + (i * part.stride));
        good = shape->part_count > 0 || matches(walk, object, part_of(part.shape, 1), at);
        for (size_t k = 0; good && k < shape->part_count; k++) {
            good = matches(walk, object, shape->parts[k], at);
        }
    }
    return good;
}

static bool fits(struct walk *walk, const struct object *object, struct part part, uintptr_t base);

// A variable that merely happens to lie there does not count, so it does not matter whether the filter has dropped it.
static struct object destination_at(uintptr_t address) {
    struct object object = objects_locate(address);
    bool is_variable = object.origin == ORIGIN_STACK || object.origin == ORIGIN_GLOBAL;
    return is_variable && !object_was_addressed(&object) ? (struct object){0} : object;
}

// For a part that may lie in another object than the one before it.
static bool fits_somewhere(struct walk *walk, const struct object *last, struct part part, uintptr_t base) {
    uintptr_t start = first_of(part, base).start;
    struct object object = range_holds(last->whole, start) ? *last : destination_at(start);
    if (object.origin == ORIGIN_UNKNOWN && last->origin != ORIGIN_UNKNOWN && start - last->whole.end < NEAR_BYTES) {
        object = *last;
    }
    return fits(walk, &object, part, base);
}

static bool fits(struct walk *walk, const struct object *object, struct part part, uintptr_t base) {
    const struct shape *shape = part.shape;
    struct range all = span_of(part, base);
    if (lies_in(all, object->whole)) {
        return matches(walk, object, part, base);
    }
    if (shape->loose && object->origin != ORIGIN_WINDOW && !lies_in(first_of(part, base), object->whole)) {
        bool good = true;
        for (int64_t i = 0; good && i < part.count; i++) {
            uintptr_t at = base + (uintptr_t)(part.offset + (i * part.stride));
            for (size_t k = 0; good && k < shape->part_count; k++) {
                good = (shape->addressed ? fits_somewhere : fits)(walk, object, shape->parts[k], at);
            }
        }
        return good;
    }
    if (object->origin == ORIGIN_UNKNOWN) {
        walk->met_unknown = true;
        return true;
    }
    // A wrong type is the likelier cause, so it comes first.
    bool first_agrees = !shape->uniform || shape->untyped || object->type == NULL ||
                        run_matches(walk, object, (struct range){all.start, all.start + 1}, shape->basic);
    return first_agrees && report_extent(walk, object, all);
}

void buffer_check_in(struct use use, struct object object) {
    if (part_is_empty(use.part)) {
        return;
    }
    if (object.origin != ORIGIN_WINDOW && first_of(use.part, use.address).start < PAGE_BYTES) {
        finding_report(CHECK_EXTENT, use.caller, NULL, "%s %s at a null pointer. Allocate the buffer first.", use.verb,
                       part_text(use.part).text);
        return;
    }
    struct walk walk = {&use, false};
    fits(&walk, &object, use.part, use.address);
    findings_count_buffer(walk.met_unknown);
}

void buffer_check(struct use use) {
    if (part_is_empty(use.part)) {
        return;
    }
    struct object object = objects_locate(use.address);
    if (object.origin == ORIGIN_UNKNOWN) {
        object = objects_locate(first_of(use.part, use.address).start);
    }
    buffer_check_in(use, object);
}
