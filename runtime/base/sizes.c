#include "base/sizes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *skip_blanks(const char *text) {
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return text;
}

bool size_read(const char *text, size_t bare_unit, size_t *bytes) {
    char *after = NULL;
    double number = strtod(text, &after);
    const char *rest = skip_blanks(after);
    static const char units[] = "BKMGT";
    const char *unit = *rest == '\0' ? NULL : strchr(units, toupper((unsigned char)*rest));
    if (unit != NULL) {
        rest++;
        rest += unit > units && strncasecmp(rest, "iB", 2) == 0 ? 2 : unit > units && toupper(*rest) == 'B';
    }
    number *= (double)(unit == NULL ? bare_unit : (size_t)1 << (10 * (unit - units)));
    if (*skip_blanks(rest) != '\0' || !(number >= 1 && number < 0x1p60)) {
        return false;
    }
    *bytes = (size_t)number;
    return true;
}
