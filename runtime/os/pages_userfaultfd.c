// The preferred back end (Linux 5.11): page states live in the page tables, so they add no mappings.
#include "os/pages.h"

#include "base/report.h"
#include "os/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <string.h>
#include <sys/ioctl.h>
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

static size_t move(struct range from, uintptr_t to) {
    return transfer(IOCTL_MOVE, (struct range){to, to + range_length(from)}, (const char *)from.start, 0);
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
    zeros = mapping_anywhere(BLOCK_BYTES);
    return &backend;
}
