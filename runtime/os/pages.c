#include "os/pages.h"

#include "base/report.h"

#include <unistd.h>

const struct page_backend *pages;

void pages_open(enum page_backend_choice choice) {
    if ((size_t)getpagesize() != PAGE_BYTES) {
        fail("this kernel has pages of %d bytes, and Outgrow needs %zu", getpagesize(), PAGE_BYTES);
    }
    if (choice != PAGES_MPROTECT) {
        pages = pages_by_userfaultfd();
    }
    if (pages == NULL && choice == PAGES_USERFAULTFD) {
        fail("this system does not allow userfaultfd with write protection. Unset OUTGROW_PAGES.");
    }
    if (pages == NULL) {
        pages = pages_by_mprotect();
    }
    if (pages == NULL) {
        fail("this system allows neither userfaultfd nor writing to /proc/self/mem. Ask its administrator for one.");
    }
}
