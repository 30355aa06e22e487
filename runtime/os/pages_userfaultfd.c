// The preferred back end (Linux 5.11): page states live in the page tables, so they add no mappings.
#include "os/pages.h"

#include "base/report.h"
#include "os/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Spelled out, because a cluster's headers are often older than its kernel.
enum { USER_MODE_ONLY = 1, FEATURE_WRITE_PROTECT = 1 << 0, FEATURE_SIGBUS = 1 << 7, FEATURE_MOVE = 1 << 16 };
enum { REGISTER_MISSING = 1, REGISTER_WRITE_PROTECT = 2, COPY_PROTECTED = 2, PROTECT = 1 };

struct protect_request {
    uint64_t start, length, mode;
};

struct transfer_request {
    uint64_t to, from, length, mode;
    int64_t done;
};

#define IOCTL_COPY _IOWR(UFFDIO, 3, struct transfer_request)
#define IOCTL_MOVE _IOWR(UFFDIO, 5, struct transfer_request)
#define IOCTL_PROTECT _IOWR(UFFDIO, 6, struct protect_request)

static int descriptor;
static const char *zeros; // one block

static _Noreturn void refuse(const char *action) {
    fail("cannot %s pages: %s. If memory is short, use more nodes or lower OUTGROW_MEMORY.", action, strerror(errno));
}

static void enrol(struct range addresses, uint64_t mode) {
    struct uffdio_register request = {.range = {addresses.start, range_length(addresses)}, .mode = mode};
    if (ioctl(descriptor, UFFDIO_REGISTER, &request) != 0) {
        refuse("watch");
    }
}

static void watch(struct range addresses) { enrol(addresses, REGISTER_MISSING | REGISTER_WRITE_PROTECT); }
static void admit(struct range addresses) { enrol(addresses, REGISTER_WRITE_PROTECT); }

static void manage(struct range addresses) {
    mapping_replace(addresses, true);
    mapping_use_huge_pages(addresses, true);
    watch(addresses);
}

// Returns how many bytes arrived.
static size_t transfer(unsigned long how, struct range to, const char *from, uint64_t mode) {
    size_t done = 0;
    while (done < range_length(to)) {
        struct transfer_request request = {to.start + done, (uintptr_t)from + done, range_length(to) - done, mode, 0};
        int status = ioctl(descriptor, how, &request);
        done += request.done > 0 ? (size_t)request.done : 0;
        if (status != 0 && errno != EAGAIN) {
            break;
        }
    }
    return done;
}

// The kernel gives a huge page only to a fault that nobody watches. Another thread that slips in sees zeros, rightly.
static void install_zero_block(struct range block) {
    struct uffdio_range unwatched = {block.start, BLOCK_BYTES};
    if (ioctl(descriptor, UFFDIO_UNREGISTER, &unwatched) != 0) {
        refuse("provide");
    }
    for (uintptr_t page = block.start; page < block.end; page += PAGE_BYTES) {
        __atomic_fetch_or((volatile char *)page, 0, __ATOMIC_RELAXED);
    }
    watch(block);
}

static void install_within_block(struct range addresses, const char *contents, bool writable) {
    if (writable && range_length(addresses) == BLOCK_BYTES && contents == NULL) {
        install_zero_block(addresses);
        return;
    }
    const char *source = contents == NULL ? zeros : contents;
    if (transfer(IOCTL_COPY, addresses, source, writable ? 0 : COPY_PROTECTED) < range_length(addresses)) {
        refuse("install");
    }
}

static void install(struct range addresses, const void *contents, bool writable) {
    for (uintptr_t start = addresses.start; start < addresses.end;) {
        uintptr_t end = min_size(round_down(start, BLOCK_BYTES) + BLOCK_BYTES, addresses.end);
        const char *part = contents == NULL ? NULL : (const char *)contents + (start - addresses.start);
        install_within_block((struct range){start, end}, part, writable);
        start = end;
    }
}

static void set_writable(struct range addresses, bool writable) {
    struct protect_request request = {addresses.start, range_length(addresses), writable ? 0 : PROTECT};
    while (ioctl(descriptor, IOCTL_PROTECT, &request) != 0) {
        if (errno != EAGAIN) {
            refuse("protect");
        }
    }
}

// How many bytes at the start are neither in memory nor swapped out; mincore could not tell the second. The calls are
// raw, because finding the C library's own would take the dynamic loader into the fault handler.
static size_t leading_hole(struct range addresses) {
    enum { PRESENT_OR_SWAPPED_SHIFT = 62 };
    long map = syscall(SYS_open, "/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (map < 0) {
        return 0;
    }
    uintptr_t end = addresses.start;
    uint64_t entry = 0;
    while (end < addresses.end &&
           syscall(SYS_pread64, map, &entry, sizeof entry, end / PAGE_BYTES * sizeof entry) > 0 &&
           entry >> PRESENT_OR_SWAPPED_SHIFT == 0) {
        end += PAGE_BYTES;
    }
    syscall(SYS_close, map);
    return end - addresses.start;
}

// If the kernel touches a page during the move, as compaction does, Linux 6.18 may move some without counting them, and
// then find them in its own way. The hole that they leave tells this from a page that was really in the way.
static size_t move(struct range from, uintptr_t to) {
    size_t total = range_length(from);
    size_t done = 0;
    size_t uncounted = 0;
    do {
        done += transfer(IOCTL_MOVE, (struct range){to + done, to + total}, (const char *)from.start + done, 0);
        uncounted = done < total && errno == EEXIST ? leading_hole((struct range){from.start + done, from.end}) : 0;
        done += uncounted;
    } while (uncounted > 0);
    return done;
}

// When they split a huge page, kernels from 6.12 to late 2025 unprotect its pages of zeros, so a write would go
// unnoticed. Vendors carry the fault and its fix to other versions, so only a trial can tell.
static bool huge_pages_stay_protected(void) {
    void *room = mapping_anywhere(2 * BLOCK_BYTES);
    uintptr_t start = round_up((uintptr_t)room, BLOCK_BYTES);
    struct range block = {start, start + BLOCK_BYTES};
    void *last_page = (void *)(block.end - PAGE_BYTES);
    mapping_use_huge_pages(block, true);
    *(volatile char *)start = 0;
    unsigned char resident = 0;
    bool is_huge = mincore(last_page, PAGE_BYTES, &resident) == 0 && (resident & 1) != 0;
    admit(block);
    set_writable(block, false);
    bool is_split = is_huge && madvise((void *)start, PAGE_BYTES, MADV_COLD) == 0;
    // A system call that writes there fails, where an instruction would raise a signal.
    bool is_protected = is_split && syscall(SYS_time, last_page) < 0 && errno == EFAULT;
    mapping_release(room, 2 * BLOCK_BYTES);
    return is_protected;
}

static bool open_with(uint64_t features) {
    descriptor = (int)syscall(SYS_userfaultfd, O_CLOEXEC | USER_MODE_ONLY);
    if (descriptor < 0) {
        return false;
    }
    struct uffdio_api handshake = {.api = UFFD_API, .features = features};
    if (ioctl(descriptor, UFFDIO_API, &handshake) == 0 && (handshake.features & features) == features) {
        return true;
    }
    close(descriptor);
    return false;
}

const struct page_backend *pages_by_userfaultfd(void) {
    static struct page_backend backend = {manage, install, set_writable, mapping_discard, move, admit};
    if (!open_with(FEATURE_SIGBUS | FEATURE_WRITE_PROTECT | FEATURE_MOVE)) {
        backend.move = NULL;
        if (!open_with(FEATURE_SIGBUS | FEATURE_WRITE_PROTECT)) {
            return NULL;
        }
    }
    if (!huge_pages_stay_protected()) {
        prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    }
    zeros = mapping_anywhere(BLOCK_BYTES);
    return &backend;
}
