// Needs an environment whose locale has a decimal comma.
#include "base/report.h"
#include "base/rules.h"
#include "base/units.h"
#include "check.h"

#include <locale.h>
#include <string.h>

int main(void) {
    CHECK(setlocale(LC_ALL, "") != NULL && strcmp(localeconv()->decimal_point, ",") == 0);
    CHECK(strcmp(size_text(1536 * MIB).text, "1.5 GiB") == 0);
    CHECK(strcmp(size_text((2 * MIB) - 1).text, "2.0 MiB") == 0);
    struct rule rule;
    CHECK(rules_find("u:align=1.5M,abs=0.25", "/u", &rule) == MATCH_BY_NAME);
    CHECK(rule.alignment == 1536 * KIB && rule.bounded.abs == 0.25);
    CHECK(rules_find("[a-z]:zstd", "/ä", &rule) == NO_MATCH);
    return 0;
}
