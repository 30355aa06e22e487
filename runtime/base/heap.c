#include "base/heap.h"

#include "os/mapping.h"

#include <string.h>

// Small objects come from slabs of one size class, in steps of 1/16 so that an array with a malloc per row wastes
// little. Larger ones are runs of pages.
#define RUN_LIMIT (4 * TIB)
#define TOLERATED_IDLE_BYTES (8 * MIB)
#define SHORT_SLAB_LIMIT (128 * KIB)
enum { GRAIN = 16, STEPS = 16, LINEAR_LIMIT = GRAIN * STEPS };

// Every page of a slab is tagged with its class and its place in the slab; the first page of a run, with its length.
enum { TAG_RUN = 1, TAG_CLASS_SHIFT = 1, TAG_CLASS_MASK = 0xff, TAG_PLACE_SHIFT = 9 };

struct gap {
    struct range run;
    bool stale;
};

static size_t class_of(size_t size) {
    if (size <= LINEAR_LIMIT) {
        return max_size(1, (size + GRAIN - 1) / GRAIN);
    }
    size_t doublings = (size_t)(63 - __builtin_clzl((size - 1) / LINEAR_LIMIT));
    return (doublings * STEPS) + ((size - 1) / ((size_t)GRAIN << doublings)) + 1;
}

static size_t size_of_class(size_t class) {
    if (class <= STEPS) {
        return class * GRAIN;
    }
    size_t doublings = ((class - 1) / STEPS) - 1;
    return (class - (doublings * STEPS)) * ((size_t)GRAIN << doublings);
}

// Halving wastes nothing: above 8 KiB, the step between the classes doubles with their sizes.
static size_t slab_bytes(const struct heap *heap, size_t size) {
    size_t bytes = round_up(max_size(16 * size, 16 * KIB), PAGE_BYTES);
    while (heap->slab_length == SHORT_SLABS && bytes > SHORT_SLAB_LIMIT) {
        bytes /= 2;
    }
    return bytes;
}

static void *list_insert(struct heap_list *list, size_t index, size_t item_bytes) {
    if ((list->count + 1) * item_bytes > list->mapped_bytes) {
        size_t grown = max_size(PAGE_BYTES, 2 * list->mapped_bytes);
        list->items = mapping_grow(list->items, list->mapped_bytes, grown);
        list->mapped_bytes = grown;
    }
    char *slot = (char *)list->items + (index * item_bytes);
    memmove(slot + item_bytes, slot, (list->count++ - index) * item_bytes);
    return slot;
}

static uint32_t *tag_of(const struct heap *heap, uintptr_t address) {
    return &heap->page_tags[(address - heap->addresses.start) / PAGE_BYTES];
}

static struct gap remove_gap(struct heap *heap, size_t index) {
    struct gap *gaps = heap->gaps.items;
    struct gap gap = gaps[index];
    memmove(&gaps[index], &gaps[index + 1], (--heap->gaps.count - index) * sizeof gap);
    heap->stale_bytes -= gap.stale ? range_length(gap.run) : 0;
    return gap;
}

static void add_gap(struct heap *heap, struct gap gap) {
    if (range_length(gap.run) == 0) {
        return;
    }
    struct gap *gaps = heap->gaps.items;
    size_t index = 0;
    for (size_t end = heap->gaps.count; index < end;) {
        size_t middle = (index + end) / 2;
        if (gaps[middle].run.start < gap.run.start) {
            index = middle + 1;
        } else {
            end = middle;
        }
    }
    if (index < heap->gaps.count && gaps[index].run.start == gap.run.end && gaps[index].stale == gap.stale) {
        gap.run.end = remove_gap(heap, index).run.end;
    }
    if (index > 0 && gaps[index - 1].run.end == gap.run.start && gaps[index - 1].stale == gap.stale) {
        gap.run.start = remove_gap(heap, --index).run.start;
    }
    *(struct gap *)list_insert(&heap->gaps, index, sizeof gap) = gap;
    heap->stale_bytes += gap.stale ? range_length(gap.run) : 0;
}

// Stale gaps come first: their pages already lie where an earlier array of the same size needed them.
static size_t find_gap(const struct heap *heap, size_t bytes, size_t alignment) {
    const struct gap *gaps = heap->gaps.items;
    size_t found = heap->gaps.count;
    for (size_t i = 0; i < heap->gaps.count; i++) {
        if (round_up(gaps[i].run.start, alignment) + bytes <= gaps[i].run.end) {
            if (gaps[i].stale) {
                return i;
            }
            found = min_size(found, i);
        }
    }
    return found;
}

static bool is_stale_gap(const struct heap *heap, size_t index) {
    return index < heap->gaps.count && ((const struct gap *)heap->gaps.items)[index].stale;
}

// A slab from a checkpoint may reach into a neighbouring heap.
static struct range slab_around(const struct heap *heap, uintptr_t object, size_t size) {
    uintptr_t start = (object / PAGE_BYTES - (*tag_of(heap, object) >> TAG_PLACE_SHIFT)) * PAGE_BYTES;
    return range_overlap(heap->addresses, (struct range){start, start + slab_bytes(heap, size)});
}

static uint16_t *free_count_of(const struct heap *heap, struct range slab) {
    return &heap->free_counts[(slab.start - heap->addresses.start) / PAGE_BYTES];
}

static void list_as_free(struct heap *heap, uintptr_t object, size_t size) {
    struct heap_list *list = &heap->classes[class_of(size)].freed;
    *(uintptr_t *)list_insert(list, list->count, sizeof object) = object;
    heap->idle_bytes += size;
}

static void reclaim_empty_slabs(struct heap *heap, struct size_class *state, size_t size) {
    // Or the newest slab of every size that was ever wanted would stay.
    for (size_t i = range_length(state->slab) / size; i > 0; i--) {
        list_as_free(heap, state->slab.start + ((i - 1) * size), size);
    }
    state->slab = (struct range){0};
    struct heap_list *freed = &state->freed;
    uintptr_t *objects = freed->items;
    for (size_t i = 0; i < freed->count; i++) {
        ++*free_count_of(heap, slab_around(heap, objects[i], size));
    }
    size_t kept = 0;
    for (size_t i = 0; i < freed->count; i++) {
        if (*tag_of(heap, objects[i]) == 0) {
            continue; // its slab has just gone
        }
        struct range slab = slab_around(heap, objects[i], size);
        if (*free_count_of(heap, slab) == slab_bytes(heap, size) / size) {
            memset(tag_of(heap, slab.start), 0, range_length(slab) / PAGE_BYTES * sizeof *heap->page_tags);
            heap->live_bytes -= range_length(slab);
            add_gap(heap, (struct gap){slab, true});
        } else {
            objects[kept++] = objects[i];
        }
        *free_count_of(heap, slab) = 0;
    }
    heap->idle_bytes -= (freed->count - kept) * size;
    freed->count = kept;
}

// Before the heap grows, the slabs of sizes that are no longer wanted serve others. Doubling keeps the cost linear.
static size_t find_or_reclaim_gap(struct heap *heap, size_t bytes, size_t alignment) {
    size_t index = find_gap(heap, bytes, alignment);
    if (is_stale_gap(heap, index) || heap->idle_bytes <= TOLERATED_IDLE_BYTES + (2 * heap->idle_bytes_left)) {
        return index;
    }
    for (size_t class = 1; class < HEAP_SIZE_CLASSES; class++) {
        reclaim_empty_slabs(heap, &heap->classes[class], size_of_class(class));
    }
    heap->idle_bytes_left = heap->idle_bytes;
    return find_gap(heap, bytes, alignment);
}

static struct allocation take_run(struct heap *heap, size_t bytes, size_t alignment) {
    size_t index = find_or_reclaim_gap(heap, bytes, alignment);
    if (index == heap->gaps.count) {
        return (struct allocation){0};
    }
    struct gap gap = remove_gap(heap, index);
    uintptr_t start = round_up(gap.run.start, alignment);
    add_gap(heap, (struct gap){{gap.run.start, start}, gap.stale});
    add_gap(heap, (struct gap){{start + bytes, gap.run.end}, gap.stale});
    heap->live_bytes += bytes;
    return (struct allocation){(void *)start, !gap.stale};
}

static void *take_small(struct heap *heap, size_t class) {
    struct size_class *state = &heap->classes[class];
    size_t size = size_of_class(class);
    if (state->freed.count > 0) {
        heap->idle_bytes -= size;
        heap->idle_bytes_left = min_size(heap->idle_bytes_left, heap->idle_bytes);
        return (void *)((uintptr_t *)state->freed.items)[--state->freed.count];
    }
    if (range_length(state->slab) < size) {
        size_t bytes = slab_bytes(heap, size);
        uintptr_t slab = (uintptr_t)take_run(heap, bytes, PAGE_BYTES).address;
        if (slab == 0) {
            return NULL;
        }
        for (size_t place = 0; place < bytes / PAGE_BYTES; place++) {
            tag_of(heap, slab)[place] = (uint32_t)(class << TAG_CLASS_SHIFT | place << TAG_PLACE_SHIFT);
        }
        state->slab = (struct range){slab, slab + bytes};
    }
    state->slab.start += size;
    return (void *)(state->slab.start - size);
}

void heap_init(struct heap *heap, struct range addresses, enum slab_length slab_length) {
    *heap = (struct heap){.lock = PTHREAD_MUTEX_INITIALIZER, .addresses = addresses, .slab_length = slab_length};
    heap->page_tags = mapping_anywhere(range_length(addresses) / PAGE_BYTES * sizeof *heap->page_tags);
    heap->free_counts = mapping_anywhere(range_length(addresses) / PAGE_BYTES * sizeof *heap->free_counts);
    add_gap(heap, (struct gap){addresses, false});
}

struct allocation heap_allocate(struct heap *heap, size_t size, size_t alignment) {
    struct allocation result = {0};
    if (size > RUN_LIMIT || alignment > RUN_LIMIT) {
        return result;
    }
    size = round_up(max_size(size, 1), min_size(alignment, PAGE_BYTES));
    pthread_mutex_lock(&heap->lock);
    if (size <= HEAP_SMALL_LIMIT && alignment <= PAGE_BYTES) {
        // Rounding a multiple of the alignment up to its class gives another multiple, and slabs start on a page.
        result.address = take_small(heap, class_of(size));
    } else {
        size_t bytes = round_up(size, PAGE_BYTES);
        result = take_run(heap, bytes, max_size(alignment, PAGE_BYTES));
        if (result.address != NULL) {
            *tag_of(heap, (uintptr_t)result.address) = (uint32_t)(bytes / PAGE_BYTES << 1 | TAG_RUN);
        }
    }
    pthread_mutex_unlock(&heap->lock);
    return result;
}

size_t heap_usable_size(const struct heap *heap, const void *address) {
    size_t tag = *tag_of(heap, (uintptr_t)address);
    size_t offset = (uintptr_t)address % PAGE_BYTES;
    if (tag == 0 || (tag & TAG_RUN) != 0) {
        return offset == 0 ? (tag >> 1) * PAGE_BYTES : 0;
    }
    size_t size = size_of_class(tag >> TAG_CLASS_SHIFT & TAG_CLASS_MASK);
    return ((tag >> TAG_PLACE_SHIFT) * PAGE_BYTES + offset) % size == 0 ? size : 0;
}

size_t heap_room(struct heap *heap, const void *address, size_t wanted) {
    uintptr_t start = (uintptr_t)address;
    size_t tag = *tag_of(heap, start);
    if (tag != 0 && (tag & TAG_RUN) == 0) {
        size_t size = size_of_class(tag >> TAG_CLASS_SHIFT & TAG_CLASS_MASK);
        return min_size(wanted, size - ((((tag >> TAG_PLACE_SHIFT) * PAGE_BYTES) + (start % PAGE_BYTES)) % size));
    }
    uintptr_t end = start + min_size(wanted, heap->addresses.end - start);
    pthread_mutex_lock(&heap->lock);
    const struct gap *gaps = heap->gaps.items;
    for (size_t i = 0; i < heap->gaps.count; i++) {
        end = gaps[i].run.end > start ? min_size(end, max_size(gaps[i].run.start, start)) : end;
    }
    pthread_mutex_unlock(&heap->lock);
    for (uintptr_t page = round_up(start + 1, PAGE_BYTES); page < end; page += PAGE_BYTES) {
        end = *tag_of(heap, page) != 0 ? page : end;
    }
    return end - start;
}

bool heap_free(struct heap *heap, void *address) {
    size_t size = heap_usable_size(heap, address);
    if (size == 0) {
        return false;
    }
    uint32_t *tag = tag_of(heap, (uintptr_t)address);
    bool freed = true;
    pthread_mutex_lock(&heap->lock);
    if ((*tag & TAG_RUN) != 0) {
        // A run from a checkpoint may reach into the next heap.
        struct range run =
            range_overlap(heap->addresses, (struct range){(uintptr_t)address, (uintptr_t)address + size});
        *tag = 0;
        heap->live_bytes -= range_length(run);
        add_gap(heap, (struct gap){run, true});
    } else {
        const struct heap_list *list = &heap->classes[class_of(size)].freed;
        // The usual double free is that of the last object.
        freed = list->count == 0 || ((uintptr_t *)list->items)[list->count - 1] != (uintptr_t)address;
        if (freed) {
            list_as_free(heap, (uintptr_t)address, size);
        }
    }
    pthread_mutex_unlock(&heap->lock);
    return freed;
}

bool heap_would_grow(struct heap *heap, size_t size) {
    pthread_mutex_lock(&heap->lock);
    size_t index = find_gap(heap, round_up(min_size(size, RUN_LIMIT), PAGE_BYTES), PAGE_BYTES);
    bool grows = !is_stale_gap(heap, index);
    pthread_mutex_unlock(&heap->lock);
    return grows;
}

struct range heap_withdraw_stale(struct heap *heap) {
    struct range run = {0};
    pthread_mutex_lock(&heap->lock);
    for (size_t i = heap->gaps.count; i > 0 && run.end == 0; i--) {
        if (((struct gap *)heap->gaps.items)[i - 1].stale) {
            run = remove_gap(heap, i - 1).run;
        }
    }
    pthread_mutex_unlock(&heap->lock);
    return run;
}

void heap_return_zeroed(struct heap *heap, struct range run) {
    pthread_mutex_lock(&heap->lock);
    add_gap(heap, (struct gap){run, false});
    pthread_mutex_unlock(&heap->lock);
}

void heap_describe(struct heap *heap, void (*note)(void *, struct heap_fact), void *subject) {
    pthread_mutex_lock(&heap->lock);
    const struct gap *gaps = heap->gaps.items;
    for (size_t i = 0; i <= heap->gaps.count; i++) {
        struct range used = {i == 0 ? heap->addresses.start : gaps[i - 1].run.end,
                             i == heap->gaps.count ? heap->addresses.end : gaps[i].run.start};
        note(subject, (struct heap_fact){used.start, range_length(used), FACT_USED_RUN});
        for (uintptr_t page = used.start; page < used.end;) {
            size_t tag = *tag_of(heap, page);
            if (tag != 0) {
                note(subject, (struct heap_fact){page, tag, FACT_TAG});
            }
            page += ((tag & TAG_RUN) != 0 ? tag >> 1 : 1) * PAGE_BYTES;
        }
        if (i < heap->gaps.count && gaps[i].stale) {
            note(subject, (struct heap_fact){gaps[i].run.start, range_length(gaps[i].run), FACT_STALE_RUN});
        }
    }
    for (size_t class = 1; class < HEAP_SIZE_CLASSES; class++) {
        const struct size_class *state = &heap->classes[class];
        size_t size = size_of_class(class);
        for (size_t i = range_length(state->slab) / size; i > 0; i--) {
            note(subject, (struct heap_fact){state->slab.start + ((i - 1) * size), size, FACT_FREE_OBJECT});
        }
        for (size_t i = 0; i < state->freed.count; i++) {
            note(subject, (struct heap_fact){((uintptr_t *)state->freed.items)[i], size, FACT_FREE_OBJECT});
        }
    }
    pthread_mutex_unlock(&heap->lock);
}

void heap_learn(struct heap *heap, struct heap_fact fact) {
    struct range run = range_overlap(heap->addresses, (struct range){fact.start, fact.start + fact.value});
    if (fact.kind <= FACT_STALE_RUN && range_length(run) > 0) {
        struct range rest = remove_gap(heap, heap->gaps.count - 1).run;
        add_gap(heap, (struct gap){{rest.start, run.start}, false});
        add_gap(heap, (struct gap){{run.end, rest.end}, false});
        if (fact.kind == FACT_STALE_RUN) {
            add_gap(heap, (struct gap){run, true});
        } else {
            heap->live_bytes += range_length(run);
        }
    } else if (fact.kind == FACT_TAG && range_holds(heap->addresses, fact.start)) {
        *tag_of(heap, fact.start) = (uint32_t)fact.value;
    } else if (fact.kind == FACT_FREE_OBJECT && range_holds(heap->addresses, fact.start)) {
        list_as_free(heap, fact.start, fact.value);
    }
}
