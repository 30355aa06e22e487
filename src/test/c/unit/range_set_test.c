#include "memory/range_set.h"

#include "check.h"

#include <stdbool.h>

enum { LIMIT = 500 };

int main(void) {
    for (int round = 0; round < 500; round++) {
        bool covered[LIMIT + 20] = {false};
        struct buffer set = {0};
        for (size_t left = random_below(40); left > 0; left--) {
            size_t start = random_below(LIMIT);
            struct range added = {start, start + 1 + random_below(19)};
            memset(&covered[start], true, range_length(added));
            range_set_add(&set, added, 1);
        }
        range_set_normalise(&set, 1);
        const struct range *ranges = BUFFER_ITEMS(&set, struct range);
        for (size_t i = 0; i < BUFFER_COUNT(&set, struct range); i++) {
            CHECK(i == 0 || ranges[i - 1].end < ranges[i].start);
            CHECK(memchr(&covered[ranges[i].start], false, range_length(ranges[i])) == NULL);
            memset(&covered[ranges[i].start], false, range_length(ranges[i]));
        }
        CHECK(memchr(covered, true, sizeof covered) == NULL);
        buffer_free(&set);
    }
    return 0;
}
