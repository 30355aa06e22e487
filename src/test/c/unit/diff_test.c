#include "memory/diff.h"

#include "base/units.h"
#include "check.h"

static _Alignas(64) char twin[PAGE_BYTES], mine[PAGE_BYTES], theirs[PAGE_BYTES], merged[PAGE_BYTES];

// Two writers change disjoint bytes, in runs of random length.
static void write_both(size_t longest_run) {
    for (size_t at = 0; at < PAGE_BYTES;) {
        size_t writer = random_below(3);
        for (size_t end = min_size(at + 1 + random_below(longest_run), PAGE_BYTES); at < end; at++) {
            twin[at] = (char)random_below(256);
            merged[at] = (char)(writer == 0 ? twin[at] : twin[at] ^ 0x41);
            mine[at] = *(writer == 1 ? &merged[at] : &twin[at]);
            theirs[at] = *(writer == 2 ? &merged[at] : &twin[at]);
        }
    }
}

int main(void) {
    for (size_t round = 0; round < 600; round++) {
        write_both((size_t)1 << (round % 8));
        const struct diff *made = diff_make(round, mine, twin);
        CHECK(made != NULL && memcmp(mine, twin, PAGE_BYTES) == 0);
        struct reader wire = {(const char *)made, diff_size(made)};
        const struct diff *received = diff_read(&wire);
        CHECK(wire.left == 0 && received->page == round);
        diff_apply(received, theirs, round / 10 % 2 == 0);
        CHECK(memcmp(theirs, merged, PAGE_BYTES) == 0);
        CHECK(diff_make(round, mine, twin) == NULL);
    }
    mine[100]++;
    CHECK(diff_size(diff_make(0, mine, twin)) < 100);
    return 0;
}
