// malloc and its family, for the whole process. The program and its libraries get shared memory. MPI and the runtime
// get private memory, and so does the C library, whose buffers the kernel must be able to reach at any time.
#include "memory/malloc.h"

#include "base/private_heap.h"
#include "memory/arena.h"
#include "memory/shared_heap.h"
#include "os/layout.h"
#include "trace/allocations.h"

#include <errno.h>
#include <gnu/libc-version.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#define CALLER ((uintptr_t)__builtin_return_address(0))
#define NATURAL_ALIGNMENT _Alignof(max_align_t)

static struct range c_library, dynamic_loader, private_library;

PER_THREAD void *malloc_stream_slot;

void malloc_init(void) {
    c_library = layout_file_around((uintptr_t)gnu_get_libc_version());
    dynamic_loader = layout_file_around(getauxval(AT_BASE));
}

void malloc_keep_private(const void *function) { private_library = layout_file_around((uintptr_t)function); }

static bool wants_shared(uintptr_t caller) {
    return allocates_shared && !range_holds(c_library, caller) && !range_holds(dynamic_loader, caller) &&
           !range_holds(private_library, caller);
}

static bool is_shared(const void *address) { return range_holds(HEAP_ADDRESSES, (uintptr_t)address); }

static void *allocate_in(bool shared, size_t size, size_t alignment, bool zeroed, uintptr_t caller) {
    if (alignment == 0 || (alignment & (alignment - 1)) != 0) {
        errno = EINVAL;
        return NULL;
    }
    alignment = max_size(alignment, NATURAL_ALIGNMENT);
    int saved_errno = errno;
    struct allocation result = shared ? (struct allocation){shared_allocate(size, alignment, zeroed), true}
                                      : heap_allocate(private_heap(), size, alignment);
    if (zeroed && !result.zeroed && result.address != NULL) {
        memset(result.address, 0, size);
    }
    if (shared) {
        TRACE(allocations_note(result.address, size, caller));
    }
    errno = result.address == NULL ? ENOMEM : saved_errno;
    return result.address;
}

static void *allocate(uintptr_t caller, size_t size, size_t alignment, bool zeroed) {
    return allocate_in(wants_shared(caller), size, alignment, zeroed, caller);
}

static size_t usable_size(void *address) {
    if (is_shared(address)) {
        return shared_usable_size(address);
    }
    return range_holds(private_heap()->addresses, (uintptr_t)address) ? heap_usable_size(private_heap(), address) : 0;
}

static void release(void *address) {
    int saved_errno = errno;
    if (is_shared(address)) {
        TRACE(allocations_note_free(address, shared_room(address, KIB)));
        shared_free(address);
    } else if (!range_holds(STREAM_ADDRESSES, (uintptr_t)address)) {
        private_free(address);
    }
    errno = saved_errno;
}

INTERPOSE void *malloc(size_t size) {
    void *slot = malloc_stream_slot;
    if (slot != NULL && size <= STREAM_SLOT_BYTES) {
        malloc_stream_slot = NULL;
        return slot;
    }
    return allocate(CALLER, size, NATURAL_ALIGNMENT, false);
}

INTERPOSE void *calloc(size_t count, size_t size) {
    size_t bytes = 0;
    bool overflows = __builtin_mul_overflow(count, size, &bytes);
    return allocate(CALLER, overflows ? SIZE_MAX : bytes, NATURAL_ALIGNMENT, true);
}

INTERPOSE void *aligned_alloc(size_t alignment, size_t size) { return allocate(CALLER, size, alignment, false); }

INTERPOSE void *memalign(size_t alignment, size_t size) { return allocate(CALLER, size, alignment, false); }

INTERPOSE void *valloc(size_t size) { return allocate(CALLER, size, PAGE_BYTES, false); }

INTERPOSE void *pvalloc(size_t size) { return allocate(CALLER, size, PAGE_BYTES, false); }

INTERPOSE int posix_memalign(void **result, size_t alignment, size_t size) {
    void *address = allocate(CALLER, size, alignment < sizeof(void *) ? 0 : alignment, false);
    if (address == NULL) {
        return errno;
    }
    *result = address;
    return 0;
}

INTERPOSE void free(void *address) { release(address); }

INTERPOSE size_t malloc_usable_size(void *address) { return usable_size(address); }

INTERPOSE void *realloc(void *address, size_t size) {
    if (address != NULL && size == 0) {
        release(address);
        return NULL;
    }
    size_t before = usable_size(address);
    if (size <= before && size > before / 2) {
        return address;
    }
    // Room to spare keeps an array that grows in small steps from being copied at each.
    size_t wanted = size > before && size - before < before / 8 ? before + (before / 8) : size;
    void *moved = allocate_in(is_shared(address) || wants_shared(CALLER), wanted, NATURAL_ALIGNMENT, false, CALLER);
    if (moved != NULL && address != NULL) {
        memcpy(moved, address, min_size(before, size));
        release(address);
    }
    return moved;
}
