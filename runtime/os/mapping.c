#include "os/mapping.h"

#include "base/report.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

static _Noreturn void refuse(size_t bytes) {
    fail("cannot reserve %s of address space (%s). It takes no memory, but it needs `ulimit -v unlimited`, "
         "`ulimit -d unlimited`, and vm.overcommit_memory other than 2.",
         size_text(bytes).text, strerror(errno));
}

static void *map(uintptr_t start, size_t bytes, bool accessible, int placement) {
    int protection = accessible ? PROT_READ | PROT_WRITE : PROT_NONE;
    void *mapped =
        mmap((void *)start, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0);
    if (mapped == MAP_FAILED) {
        refuse(bytes);
    }
    // Writing a core file would walk through terabytes of nothing.
    madvise(mapped, bytes, MADV_DONTDUMP);
    return mapped;
}

void *mapping_anywhere(size_t bytes) { return map(0, bytes, true, 0); }

void *mapping_grow(void *address, size_t old_bytes, size_t new_bytes) {
    if (address == NULL) {
        return mapping_anywhere(new_bytes);
    }
    void *moved = mremap(address, old_bytes, new_bytes, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED) {
        refuse(new_bytes);
    }
    return moved;
}

void mapping_release(void *address, size_t bytes) { munmap(address, bytes); }

void mapping_claim(struct range addresses, bool accessible) {
    if (map(addresses.start, range_length(addresses), accessible, 0) != (void *)addresses.start) {
        fail("the addresses %#lx to %#lx, which Outgrow needs, are not free. Build without sanitizers, and unset "
             "LD_PRELOAD.",
             addresses.start, addresses.end);
    }
}

void mapping_replace(struct range addresses, bool accessible) {
    map(addresses.start, range_length(addresses), accessible, MAP_FIXED);
}

void mapping_discard(struct range addresses) {
    REQUIRE(madvise((void *)addresses.start, range_length(addresses), MADV_DONTNEED) == 0);
}

void mapping_offer(struct range addresses) { madvise((void *)addresses.start, range_length(addresses), MADV_FREE); }

void mapping_use_huge_pages(struct range addresses, bool use) {
    madvise((void *)addresses.start, range_length(addresses), use ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}
