#include "typecheck/shape.h"

#include "typecheck/host.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Signatures are polynomials modulo this prime.
#define MODULUS ((UINT64_C(1) << 61) - 1)
#define RADIX UINT64_C(0x1b873593cc9e2d51)
#define NOTHING ((struct signature){0, 0, 1})

enum { PARTS_NAMED = 3 };

static uint64_t times(uint64_t a, uint64_t b) { return (uint64_t)(((__uint128_t)a * b) % MODULUS); }

static struct signature joined(struct signature a, struct signature b) {
    return (struct signature){a.length + b.length, (times(a.hash, b.shift) + b.hash) % MODULUS,
                              times(a.shift, b.shift)};
}

static struct signature repeated(struct signature one, uint64_t count) {
    struct signature all = NOTHING;
    for (; count > 0; count /= 2) {
        all = count % 2 == 1 ? joined(all, one) : all;
        one = joined(one, one);
    }
    return all;
}

struct signature part_signature(struct part part, uint64_t length) {
    const struct shape *shape = part.shape;
    if (part_is_empty(part)) {
        return NOTHING;
    }
    uint64_t whole = length / shape->signature.length;
    if (whole >= (uint64_t)part.count) {
        return repeated(shape->signature, (uint64_t)part.count);
    }
    struct signature all = repeated(shape->signature, whole);
    for (size_t i = 0; i < shape->part_count && all.length < length; i++) {
        all = joined(all, part_signature(shape->parts[i], length - all.length));
    }
    return all;
}

struct part_text part_text(struct part part) {
    struct part_text result;
    snprintf(result.text, sizeof result.text, "%" PRId64 " x %s", part.count, part.shape->text);
    return result;
}

struct shape *shape_begin(size_t most_parts, bool addressed) {
    struct shape *shape = host_allocate(sizeof *shape + (most_parts * sizeof(struct part)));
    shape->references = 1;
    shape->addressed = shape->loose = addressed;
    shape->uniform = true;
    shape->signature = NOTHING;
    return shape;
}

struct shape *shape_leaf(struct basic basic) {
    struct shape *shape = shape_begin(0, false);
    shape->basic = basic;
    shape->untyped = basic.kind == TYPE_RAW;
    shape->bytes = shape->extent = shape->high = (int64_t)basic.bytes;
    // The kinds that a buffer may mix are the same in a signature.
    bool any_byte = basic.bytes == 1 && basic.kind != TYPE_LOGICAL;
    enum type_kind kind = any_byte ? TYPE_CHARACTER : basic.kind == TYPE_POINTER ? TYPE_SIGNED : basic.kind;
    shape->signature = (struct signature){1, (basic.bytes << 8) + kind, RADIX};
    snprintf(shape->text, sizeof shape->text, "%s", basic.name);
    return shape;
}

void shape_add(struct shape *shape, struct part part) {
    if (part_is_empty(part)) {
        return;
    }
    const struct shape *inner = part.shape;
    bool first = shape->part_count == 0;
    int64_t reach = (part.count - 1) * part.stride;
    int64_t low = part.offset + inner->low + (reach < 0 ? reach : 0);
    int64_t high = part.offset + inner->high + (reach > 0 ? reach : 0);
    shape->low = first || low < shape->low ? low : shape->low;
    shape->high = first || high > shape->high ? high : shape->high;
    shape->basic = first ? inner->basic : shape->basic;
    int64_t unit = (int64_t)shape->basic.bytes;
    shape->uniform &= inner->uniform && inner->basic.kind == shape->basic.kind &&
                      inner->basic.bytes == shape->basic.bytes && part.offset % unit == 0 && part.stride % unit == 0;
    shape->untyped |= inner->untyped;
    shape->loose |= inner->loose;
    shape->bytes += part.count * inner->bytes;
    shape->signature = joined(shape->signature, repeated(inner->signature, (uint64_t)part.count));
    shape_retain(part.shape);
    shape->parts[shape->part_count++] = part;
}

struct shape *shape_end(struct shape *shape) {
    shape->extent = shape->high - shape->low;
    char list[PARTS_NAMED * (sizeof(struct part_text) + 2)] = "";
    if (shape->uniform && shape->bytes > 0) {
        snprintf(list, sizeof list, "%" PRIu64 " x %s", shape->signature.length, shape->basic.name);
    }
    for (size_t i = 0, used = 0; !shape->uniform && i < shape->part_count && i < PARTS_NAMED; i++) {
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i > 0 ? ", " : "",
                                 part_text(shape->parts[i]).text);
    }
    int room = (int)(sizeof shape->text - sizeof "{ ...}");
    bool cut = strlen(list) > (size_t)room || (!shape->uniform && shape->part_count > PARTS_NAMED);
    snprintf(shape->text, sizeof shape->text, "{%.*s%s}", room, list, cut ? " ..." : "");
    return shape;
}

struct shape *shape_around(struct part part) {
    struct shape *shape = shape_begin(1, false);
    shape_add(shape, part);
    shape_release(part.shape);
    return shape_end(shape);
}

struct shape *shape_retain(struct shape *shape) {
    shape->references++;
    return shape;
}

void shape_release(struct shape *shape) {
    if (shape != NULL && atomic_fetch_sub(&shape->references, 1) == 1) {
        for (size_t i = 0; i < shape->part_count; i++) {
            shape_release(shape->parts[i].shape);
        }
        host_free(shape);
    }
}
