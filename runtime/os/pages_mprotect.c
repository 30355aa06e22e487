// The back end for older kernels and for containers. Each change of protection along the addresses costs a mapping.
#include "os/pages.h"

#include "base/report.h"
#include "os/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static int own_memory;

static void protect(struct range addresses, int protection) {
    if (mprotect((void *)addresses.start, range_length(addresses), protection) != 0) {
        fail("cannot protect pages: %s. The data is probably divided too finely for vm.max_map_count: use larger "
             "chunks in schedule(), or a system that allows userfaultfd.",
             strerror(errno));
    }
}

static void manage(struct range addresses) { mapping_replace(addresses, false); }

static void set_writable(struct range addresses, bool writable) {
    protect(addresses, writable ? PROT_READ | PROT_WRITE : PROT_READ);
}

// /proc/self/mem ignores protection, so the pages are full before any thread can look.
static bool fill(struct range addresses, const char *contents) {
    for (size_t done = 0; done < range_length(addresses);) {
        long written =
            syscall(SYS_pwrite64, own_memory, contents + done, range_length(addresses) - done, addresses.start + done);
        if (written <= 0) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

static void install(struct range addresses, const void *contents, bool writable) {
    if (contents != NULL && !fill(addresses, contents)) {
        fail("cannot install pages: %s. If memory is short, use more nodes or lower OUTGROW_MEMORY.", strerror(errno));
    }
    set_writable(addresses, writable);
}

static void remove_pages(struct range addresses) {
    protect(addresses, PROT_NONE);
    mapping_discard(addresses);
}

const struct page_backend *pages_by_mprotect(void) {
    static const struct page_backend backend = {manage, install, set_writable, remove_pages, NULL, NULL};
    own_memory = open("/proc/self/mem", O_RDWR | O_CLOEXEC);
    uintptr_t trial = (uintptr_t)mapping_anywhere(PAGE_BYTES);
    protect((struct range){trial, trial + PAGE_BYTES}, PROT_NONE);
    return own_memory >= 0 && fill((struct range){trial, trial + 1}, "") ? &backend : NULL;
}
