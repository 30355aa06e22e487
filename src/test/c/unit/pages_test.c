// The userfaultfd back end, on a kernel that is made to show the faults of real ones.
#include "os/pages.h"

#include "check.h"
#include "os/mapping.h"

#include <errno.h>
#include <linux/userfaultfd.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGES = 24, MOVE_NUMBER = 5, PROTECT_NUMBER = 6, NOT_ON_THIS_SYSTEM = 77 };

struct move_request {
    uint64_t to, from, length, mode;
    int64_t done;
};

static bool miscounts, loses_protection;
static int watcher, miscounted;

// Moves some pages, and counts fewer. Like the kernel, it names the error only if it counts none.
static int move_and_miscount(unsigned long how, struct move_request *request) {
    size_t count = 1 + random_below(request->length / PAGE_BYTES);
    request->length = count * PAGE_BYTES;
    CHECK(syscall(SYS_ioctl, watcher, how, request) == 0 || errno == EEXIST);
    size_t counted = random_below(count);
    errno = counted > 0 ? EAGAIN : EEXIST;
    request->done = counted > 0 ? (int64_t)(counted * PAGE_BYTES) : -EEXIST;
    miscounted++;
    return -1;
}

static bool is_resident(uintptr_t page) {
    unsigned char resident = 0;
    return mincore((void *)page, PAGE_BYTES, &resident) == 0 && (resident & 1) != 0;
}

int ioctl(int descriptor, unsigned long how, ...) {
    va_list rest;
    va_start(rest, how);
    struct move_request *request = va_arg(rest, void *);
    va_end(rest);
    watcher = descriptor;
    if (miscounts && _IOC_NR(how) == MOVE_NUMBER && is_resident(request->from)) {
        return move_and_miscount(how, request);
    }
    return (int)syscall(SYS_ioctl, descriptor, how, request);
}

int madvise(void *start, size_t bytes, int advice) {
    if (loses_protection && advice == MADV_COLD) {
        uint64_t unprotect[] = {(uintptr_t)start, BLOCK_BYTES, 0};
        CHECK(syscall(SYS_ioctl, watcher, _IOWR(UFFDIO, PROTECT_NUMBER, unprotect), unprotect) == 0);
    }
    return (int)syscall(SYS_madvise, start, bytes, advice);
}

static void require(bool available) {
    if (!available) {
        exit(NOT_ON_THIS_SYSTEM);
    }
}

static const struct page_backend *open_backend(void) {
    const struct page_backend *backend = pages_by_userfaultfd();
    require(backend != NULL && backend->move != NULL);
    return backend;
}

static struct range fresh_pages(const struct page_backend *backend) {
    uintptr_t start = (uintptr_t)mapping_anywhere(PAGES * PAGE_BYTES);
    struct range addresses = {start, start + (PAGES * PAGE_BYTES)};
    mapping_use_huge_pages(addresses, false);
    backend->admit(addresses);
    return addresses;
}

static void moves_are_counted_in_full(void) {
    const struct page_backend *backend = open_backend();
    miscounts = true;
    for (int round = 1; round < 100; round++) {
        struct range from = fresh_pages(backend);
        struct range to = fresh_pages(backend);
        memset((void *)from.start, round, range_length(from));
        CHECK(backend->move(from, to.start) == range_length(from));
        for (uintptr_t page = to.start; page < to.end; page += PAGE_BYTES) {
            CHECK(*(char *)page == round);
        }
    }
    CHECK(miscounted >= 100);
}

static void a_page_in_the_way_ends_the_move(void) {
    const struct page_backend *backend = open_backend();
    struct range from = fresh_pages(backend);
    struct range to = fresh_pages(backend);
    size_t obstacle = 7 * PAGE_BYTES;
    memset((void *)from.start, 1, range_length(from));
    *(char *)(to.start + obstacle) = 2;
    CHECK(backend->move(from, to.start) == obstacle);
    CHECK(*(char *)(from.start + obstacle) == 1);
}

static void huge_pages_need_protection(bool lost) {
    uintptr_t block = round_up((uintptr_t)mapping_anywhere(2 * BLOCK_BYTES), BLOCK_BYTES);
    mapping_use_huge_pages((struct range){block, block + BLOCK_BYTES}, true);
    *(volatile char *)block = 1;
    require(is_resident(block + BLOCK_BYTES - PAGE_BYTES));
    loses_protection = lost;
    open_backend();
    CHECK(prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0) == lost);
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    if (strcmp(arguments[1], "uncounted") == 0) {
        moves_are_counted_in_full();
    } else if (strcmp(arguments[1], "in the way") == 0) {
        a_page_in_the_way_ends_the_move();
    } else {
        huge_pages_need_protection(strcmp(arguments[1], "protection lost") == 0);
    }
    return 0;
}
