#include "checkpoint/pointers.h"

#include "checkpoint/interface.h"
#include "checkpoint/recovery.h"
#include "memory/arena.h"
#include "memory/shared_heap.h"

struct move {
    const struct object *old;
    uintptr_t address;
};

struct waiting_pointer {
    uintptr_t *place;
    uintptr_t old_value;
    const struct object *target;
};

static struct buffer moves, waiting;

// A pointer may be just past an object's end, if no other starts there.
static const struct object *old_target_of(uintptr_t value) {
    const struct object *target = NULL;
    for (struct reader list = recovered.objects; list.left > 0;) {
        const struct object *old = reader_take(&list, sizeof *old);
        if (range_holds(object_range(old), value)) {
            return old;
        }
        target = object_range(old).end == value ? old : target;
    }
    return target;
}

// Until its target is back a pointer is null, which cannot be mistaken for anything else.
static void set_aside(const struct object *object) {
    bool any_lost = false;
    for (uintptr_t *place = (uintptr_t *)object->address; (uintptr_t)place < object_range(object).end; place++) {
        const struct object *target = *place == 0 ? NULL : old_target_of(*place);
        any_lost |= *place != 0 && target == NULL;
        if (target != NULL) {
            BUFFER_PUSH(&waiting, struct waiting_pointer, place, *place, target);
        }
        *place = 0;
    }
    if (any_lost) {
        report_line("outgrow: warning: '%s' pointed to memory that is not persistent, and is null now.", object->name);
    }
}

static bool mend(const struct waiting_pointer *pointer) {
    BUFFER_FOR_EACH(struct move, move, &moves) {
        if (move->old == pointer->target) {
            if (*pointer->place == 0) { // otherwise the program has set it meanwhile
                *pointer->place = move->address + (pointer->old_value - move->old->address);
            }
            return true;
        }
    }
    return false;
}

void pointers_note_recovered(const struct object *old, const struct object *object) {
    BUFFER_PUSH(&moves, struct move, old, object->address);
    if (object->type == OUTGROW_TYPE_POINTER) {
        set_aside(object);
    }
    size_t kept = 0;
    BUFFER_FOR_EACH(struct waiting_pointer, pointer, &waiting) {
        BUFFER_ITEMS(&waiting, struct waiting_pointer)[kept] = *pointer;
        kept += !mend(pointer);
    }
    waiting.size = kept * sizeof(struct waiting_pointer);
}

static bool is_marked(const struct buffer *list, uintptr_t place) {
    bool marked = false;
    BUFFER_FOR_EACH(struct object, object, list) {
        marked |= object->type == OUTGROW_TYPE_POINTER && range_holds(object_range(object), place);
    }
    return marked;
}

void pointers_warn_of_unmarked(const struct buffer *list) {
    BUFFER_FOR_EACH(struct object, object, list) {
        size_t each = object->type == OUTGROW_TYPE_BYTE && object->rank > 0 ? object->shape[object->rank - 1] : 0;
        uintptr_t end = object->address + min_size(min_size(each, object->size), PAGE_BYTES);
        for (uintptr_t place = round_up(object->address, sizeof place); place + sizeof place <= end;
             place += sizeof place) {
            uintptr_t value = *(const uintptr_t *)place;
            if (range_holds(HEAP_ADDRESSES, value) && shared_room((const void *)value, 1) == 1 &&
                !is_marked(list, place)) {
                report_line(
                    "outgrow: warning: '%s' seems to hold a pointer or an allocatable array at byte %zu, which will "
                    "lead nowhere in the next run. Mark what it holds instead.",
                    object->name, place - object->address);
                break;
            }
        }
    }
}
