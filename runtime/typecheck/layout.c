#include "typecheck/layout.h"

#include "base/units.h"

#include <stdio.h>
#include <string.h>

// Either `type` or `basic`.
struct wanted {
    const struct source_type *type;
    struct basic basic;
};

static size_t offset_in_element(struct elements all, size_t offset) {
    return all.type->kind == TYPE_OPEN_ENDED ? offset : offset % all.type->bytes;
}

// Empty unless the member covers the offset.
static struct elements member_at(struct elements all, const struct member *member, size_t offset) {
    size_t inner = offset_in_element(all, offset);
    size_t bytes = member->count > 0 ? member->count * member->type->bytes : all.bytes - member->offset;
    return inner >= member->offset && inner - member->offset < bytes ? (struct elements){member->type, bytes}
                                                                     : (struct elements){NULL, 0};
}

static bool is_integer(enum type_kind kind) { return kind == TYPE_SIGNED || kind == TYPE_UNSIGNED; }

static bool kinds_agree(enum type_kind found, struct basic wanted) {
    switch (found) {
    case TYPE_CHARACTER:
    case TYPE_ENUMERATION:
        return is_integer(wanted.kind) || wanted.kind == TYPE_CHARACTER;
    case TYPE_OCTET:
        return wanted.kind == TYPE_UNSIGNED || wanted.kind == TYPE_CHARACTER;
    case TYPE_SIGNED:
    case TYPE_UNSIGNED:
        return wanted.kind == found || wanted.kind == TYPE_CHARACTER || wanted.kind == TYPE_POINTER;
    case TYPE_COMPLEX:
        return wanted.kind == TYPE_REAL;
    default:
        return wanted.kind == found;
    }
}

static bool starts_with(const struct source_type *type, size_t offset, struct wanted wanted) {
    if (wanted.type != NULL) {
        return type->identity == wanted.type->identity && offset % type->bytes == 0;
    }
    size_t unit = type->kind == TYPE_COMPLEX ? type->bytes / 2 : type->bytes;
    return unit > 0 && unit == wanted.basic.bytes && offset % unit == 0 && kinds_agree(type->kind, wanted.basic);
}

static size_t search(struct elements all, size_t offset, struct wanted wanted) {
    const struct source_type *type = all.type;
    size_t one = wanted.type != NULL ? wanted.type->bytes : wanted.basic.bytes;
    size_t rest = all.bytes - offset;
    if (type->kind == TYPE_RAW || (type->kind == TYPE_OCTET && one > 1 && rest >= one)) {
        return max_size(rest, one);
    }
    if (starts_with(type, offset, wanted)) {
        return rest;
    }
    size_t longest = 0;
    bool covered = false;
    for (const struct member *member = type->members; member < type->members + type->member_count; member++) {
        struct elements part = member_at(all, member, offset);
        if (part.type != NULL) {
            covered = true;
            longest = max_size(longest, search(part, offset_in_element(all, offset) - member->offset, wanted));
        }
    }
    return !covered && type->kind == TYPE_WITH_GAPS ? one : longest;
}

size_t layout_accepts(struct elements all, size_t offset, struct basic basic) {
    return search(all, offset, (struct wanted){NULL, basic});
}

size_t layout_holds(struct elements all, size_t offset, const struct source_type *wanted) {
    return search(all, offset, (struct wanted){wanted, {0}});
}

// Of members that overlap, the first. An empty base class is passed over.
static bool descend(struct elements all, size_t offset, struct innermost *found) {
    const struct source_type *type = all.type;
    size_t used = strlen(found->path);
    if (all.bytes > type->bytes && type->kind != TYPE_OPEN_ENDED) {
        used += (size_t)snprintf(found->path + used, sizeof found->path - used, "[%zu]", offset / type->bytes);
        used = min_size(used, sizeof found->path - 1);
    }
    if (!type_is_record(type)) {
        found->type = type;
        found->offset = offset % type->bytes;
        found->count = (all.bytes / type->bytes) - (offset / type->bytes);
        return true;
    }
    for (const struct member *member = type->members; member < type->members + type->member_count; member++) {
        struct elements part = member_at(all, member, offset);
        snprintf(found->path + used, sizeof found->path - used, "%s%s", *member->name != '\0' ? "." : "", member->name);
        if (part.type != NULL && descend(part, offset_in_element(all, offset) - member->offset, found)) {
            return true;
        }
    }
    found->path[used] = '\0';
    found->offset = offset_in_element(all, offset);
    return type->bytes > 1;
}

struct innermost layout_innermost(struct elements all, size_t offset) {
    struct innermost found = {0};
    descend(all, offset, &found);
    return found;
}
