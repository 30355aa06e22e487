#include "base/counter_choice.h"

#include "base/sizes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[HARDWARE_COUNTERS] = {
    "cycles=", "instructions=", "l1-accesses=", "l1-misses=", "l2-accesses=", "l2-misses="};

bool counter_choices_read(const char *text, struct counter_choice choices[HARDWARE_COUNTERS]) {
    for (char *after = NULL;; text = after + 1) {
        text = skip_blanks(text);
        int index = 0;
        while (index < HARDWARE_COUNTERS && strncmp(text, names[index], strlen(names[index])) != 0) {
            index++;
        }
        if (index == HARDWARE_COUNTERS || !isdigit((unsigned char)text[strlen(names[index])])) {
            return false;
        }
        uint32_t type = (uint32_t)strtoul(text + strlen(names[index]), &after, 0);
        if (after[0] != ':' || !isdigit((unsigned char)after[1])) {
            return false;
        }
        choices[index] = (struct counter_choice){true, type, strtoull(after + 1, &after, 0)};
        after += strspn(after, BLANKS);
        if (*after != ',') {
            return *after == '\0';
        }
    }
}
