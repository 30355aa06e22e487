#include "base/sizes.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

const char *skip_blanks(const char *text) { return text + strspn(text, BLANKS); }

size_t length_before_final_blanks(const char *text) {
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]) != NULL) {
        length--;
    }
    return length;
}

double real_read(const char *text, char **after) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double number = strtod_l(text, after, plain);
    freelocale(plain);
    return number;
}

// For a lower-case letter. The C library's comparisons follow the locale, and in Turkish "I" is not the capital of "i".
static bool is_letter(char character, char letter) { return (character | ('a' - 'A')) == letter; }

bool size_read(const char *text, size_t bare_unit, size_t *bytes) {
    static const char units[] = "bkmgt";
    char *after = NULL;
    double number = real_read(text, &after);
    const char *rest = skip_blanks(after);
    size_t power = 0;
    while (units[power] != '\0' && !is_letter(*rest, units[power])) {
        power++;
    }
    bool has_unit = units[power] != '\0';
    rest += has_unit;
    if (has_unit && power > 0) {
        rest += is_letter(rest[0], 'i') && is_letter(rest[1], 'b') ? 2 : is_letter(rest[0], 'b');
    }
    number *= (double)(has_unit ? (size_t)1 << (10 * power) : bare_unit);
    if (*skip_blanks(rest) != '\0' || !(number >= 1 && number < 0x1p60)) {
        return false;
    }
    *bytes = (size_t)number;
    return true;
}
