// What the compiled program calls to record its heap blocks and global variables.
#include "base/fortran_array.h"
#include "typecheck/findings.h"
#include "typecheck/host.h"

// What a wrapper may add to a block, for its own header or for alignment.
enum { WRAPPERS_SLACK = 256 };

static void record(const char *address, size_t bytes, size_t skipped, const struct site *typed,
                   const struct site *named) {
    if (address != NULL && skipped <= bytes && host_owns((uintptr_t)address)) {
        struct object object = object_of(address + skipped, bytes - skipped, typed, ORIGIN_HEAP);
        object.whole.start = (uintptr_t)address;
        object.site = named;
        objects_add(object);
    }
}

// `skipped` bytes precede the elements: new[] may keep their number there.
EXPORT void outgrow_types_allocated(const char *address, size_t bytes, size_t skipped, const struct site *site) {
    record(address, bytes, skipped, site, site);
}

// Within the C++ library. The block is named after the container that the program is calling.
EXPORT void outgrow_types_allocated_for_caller(const char *address, size_t bytes, size_t skipped,
                                               const struct site *site) {
    record(address, bytes, skipped, site, site_announced() != NULL ? site_announced() : site);
}

// After posix_memalign.
EXPORT void outgrow_types_allocated_at(int32_t error, char *const *address, size_t bytes, const struct site *site) {
    if (error == 0) {
        outgrow_types_allocated(*address, bytes, 0, site);
    }
}

// After any other call that takes numbers and gives a pointer. It was an allocation if it leads to a block without a
// type, whose size is one of the first two numbers, their product, or that of all. A pool's block is larger than that.
EXPORT void outgrow_types_returned(const char *address, size_t first, size_t second, size_t product,
                                   const struct site *site) {
    uintptr_t start = (uintptr_t)address;
    struct object block = objects_find(start);
    if (block.origin == ORIGIN_WRAPPER && range_holds(block.typed, start) &&
        (site->type == NULL || layout_holds(object_elements(&block), start - block.typed.start, site->type) == 0)) {
        block.typed.end = block.typed.start; // The wrapper hands out old blocks again.
        objects_add(block);
    }
    if (block.origin != ORIGIN_HEAP || block.type != NULL || site->type == NULL ||
        start - block.whole.start > WRAPPERS_SLACK) {
        return;
    }
    size_t room = block.whole.end - start;
    size_t sizes[] = {first, second, first * second, product};
    size_t bytes = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        bytes = sizes[i] <= room ? max_size(bytes, sizes[i]) : bytes;
    }
    if (bytes > 0 && room - bytes <= WRAPPERS_SLACK) {
        struct object typed = object_of(address, bytes, site, ORIGIN_WRAPPER);
        typed.whole = block.whole;
        objects_add(typed);
    }
}

// A COMMON block that files declare differently keeps only its largest size.
EXPORT void outgrow_types_global(const void *address, size_t bytes, const struct site *site) {
    struct object object = object_of(address, bytes, site, ORIGIN_GLOBAL);
    struct object known = objects_find((uintptr_t)address);
    if (known.origin == ORIGIN_GLOBAL && known.whole.start == object.whole.start &&
        (known.type == NULL || object.type == NULL || known.type->identity != object.type->identity)) {
        object.whole.end = max_size(object.whole.end, known.whole.end);
        object.type = NULL;
        object.typed.end = object.typed.start;
    }
    objects_add(object);
}

// By the codes of flang's ISO_Fortran_binding.h. Null for derived types.
static const struct source_type *intrinsic_type(int code) {
#define INTRINSIC(name, kind, bytes)                                                                                   \
    {                                                                                                                  \
        name, kind, bytes, ((kind) << 8) + (bytes), 0, NULL                                                            \
    }
    static const struct source_type types[] = {
        [7] = INTRINSIC("integer(1)", TYPE_SIGNED, 1),    [8] = INTRINSIC("integer(2)", TYPE_SIGNED, 2),
        [9] = INTRINSIC("integer(4)", TYPE_SIGNED, 4),    [10] = INTRINSIC("integer(8)", TYPE_SIGNED, 8),
        [13] = INTRINSIC("logical(2)", TYPE_LOGICAL, 2),  [14] = INTRINSIC("logical(4)", TYPE_LOGICAL, 4),
        [15] = INTRINSIC("logical(8)", TYPE_LOGICAL, 8),  [27] = INTRINSIC("real(4)", TYPE_REAL, 4),
        [28] = INTRINSIC("real(8)", TYPE_REAL, 8),        [34] = INTRINSIC("complex(4)", TYPE_COMPLEX, 8),
        [35] = INTRINSIC("complex(8)", TYPE_COMPLEX, 16), [39] = INTRINSIC("logical(1)", TYPE_LOGICAL, 1),
        [40] = INTRINSIC("character", TYPE_CHARACTER, 1)};
#undef INTRINSIC
    return (size_t)code < COUNT_OF(types) && types[code].name != NULL ? &types[code] : NULL;
}

// After ALLOCATE, and after an assignment, which may allocate.
EXPORT void outgrow_types_array(const struct fortran_array *array, int32_t assigned, const struct site *site) {
    enum { ALLOCATABLE = 2 };
    uintptr_t start = (uintptr_t)array->address;
    if (start == 0 || !host_owns(start) ||
        (assigned && (array->other[0] != ALLOCATABLE || objects_find(start).origin != ORIGIN_UNKNOWN))) {
        return;
    }
    size_t bytes = array->element_bytes;
    for (int i = 0; i < array->rank; i++) {
        bytes *= array->dimensions[i].extent > 0 ? (size_t)array->dimensions[i].extent : 0;
    }
    // A polymorphic array may hold an extension of its declared type.
    struct site typed = {.type = site->type != NULL && site->type->bytes == array->element_bytes
                                     ? site->type
                                     : intrinsic_type(array->type)};
    struct object object = object_of(array->address, bytes, &typed, ORIGIN_HEAP);
    object.site = site;
    objects_add(object);
}
