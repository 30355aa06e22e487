#include "base/rules.h"

#include "base/report.h"
#include "base/settings.h"
#include "base/units.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 1024, SZIP_NEAREST_NEIGHBOUR = 32 };

static struct text trimmed(struct text text) {
    for (; text.length > 0 && isspace((unsigned char)*text.start); text.length--) {
        text.start++;
    }
    while (text.length > 0 && isspace((unsigned char)text.start[text.length - 1])) {
        text.length--;
    }
    return text;
}

// Removes what comes before the separator, and the separator, and returns the former.
static struct text cut(struct text *rest, char separator) {
    const char *found = memchr(rest->start, separator, rest->length);
    struct text first = {rest->start, found == NULL ? rest->length : (size_t)(found - rest->start)};
    size_t taken = first.length + (found != NULL);
    *rest = (struct text){rest->start + taken, rest->length - taken};
    return trimmed(first);
}

static bool is(struct text text, const char *word) {
    return text.length == strlen(word) && memcmp(text.start, word, text.length) == 0;
}

static const char *terminated(struct text text, char copy[LONGEST_WORD]) {
    snprintf(copy, LONGEST_WORD, "%.*s", TEXT_FOR_PRINTF(text));
    return copy;
}

static bool read_number(struct text text, long least, long most, long *number) {
    char copy[LONGEST_WORD];
    char *after = NULL;
    *number = strtol(terminated(text, copy), &after, 10);
    return text.length > 0 && *after == '\0' && least <= *number && *number <= most;
}

struct option {
    const char *name;
    bool (*read)(const struct option *option, struct text value, struct rule *rule);
    const char *expected;
    unsigned id;
    long least, most, usual;
};

static struct filter *add_filter(struct rule *rule, unsigned id) {
    rule->filters[rule->filter_count] = (struct filter){.id = id};
    return &rule->filters[rule->filter_count++];
}

static void add_parameter(struct filter *filter, long value) { filter->parameters[filter->count++] = (unsigned)value; }

static bool read_level_or_usual(const struct option *option, struct text value, long *level) {
    *level = option->usual;
    return value.length == 0 || read_number(value, option->least, option->most, level);
}

static bool read_level(const struct option *option, struct text value, struct rule *rule) {
    long level = 0;
    bool valid = read_level_or_usual(option, value, &level);
    add_parameter(add_filter(rule, option->id), level);
    return valid;
}

static bool read_szip(const struct option *option, struct text value, struct rule *rule) {
    long pixels = 0;
    bool valid = read_level_or_usual(option, value, &pixels) && pixels % 2 == 0;
    struct filter *filter = add_filter(rule, option->id);
    add_parameter(filter, SZIP_NEAREST_NEIGHBOUR);
    add_parameter(filter, pixels);
    return valid;
}


static bool read_blosc(const struct option *option, struct text value, struct rule *rule) {
    static const char *const codecs[] = {"blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd"};
    struct text name = value.length == 0 ? (struct text){"lz4", 3} : cut(&value, ':');
    unsigned codec = 0;
    while (codec < COUNT_OF(codecs) && !is(name, codecs[codec])) {
        codec++;
    }
    long level = 0;
    bool valid = codec < COUNT_OF(codecs) && read_level_or_usual(option, value, &level);
    *add_filter(rule, option->id) =
        (struct filter){.id = option->id, .count = BLOSC_PARAMETERS, .parameters = {2, 2, [BLOSC_LEVEL] = (unsigned)level, true, codec}};
    return valid;
}

static bool read_filter(const struct option *option, struct text value, struct rule *rule) {
    long number = 0;
    bool valid = read_number(cut(&value, ':'), option->least, option->most, &number);
    struct filter *filter = add_filter(rule, (unsigned)number);
    while (valid && value.length > 0 && filter->count < MAX_FILTER_PARAMETERS) {
        valid = read_number(cut(&value, ':'), INT32_MIN, UINT32_MAX, &number);
        add_parameter(filter, number);
    }
    return valid && value.length == 0;
}

static bool read_quantiser(const struct option *option, struct text value, struct rule *rule) {
    long precision = 0;
    bool valid = rule->quantiser == NO_QUANTISER && read_number(value, option->least, option->most, &precision);
    rule->quantiser = option->id;
    rule->precision = (int)precision;
    return valid;
}

static bool read_chunk(const struct option *option, struct text value, struct rule *rule) {
    bool valid = true;
    for (rule->chunk_rank = 0; valid && value.length > 0 && rule->chunk_rank < MAX_DIMENSIONS;) {
        long length = 0;
        valid = read_number(cut(&value, 'x'), option->least, option->most, &length);
        rule->chunk[rule->chunk_rank++] = (size_t)length;
    }
    return valid && rule->chunk_rank > 0 && value.length == 0;
}

static bool read_alignment(const struct option *option, struct text value, struct rule *rule) {
    return settings_read_size(terminated(value, (char[LONGEST_WORD]){0}), 1, &rule->alignment) &&
           rule->alignment <= (size_t)option->most && rule->alignment % 4 == 0;
}

static bool read_access(const struct option *option, struct text value, struct rule *rule) {
    (void)option;
    rule->independent = is(value, "independent");
    return rule->independent || is(value, "collective");
}

static bool read_switch(const struct option *option, struct text value, struct rule *rule) {
    rule->shuffles |= option->id != 0;
    return value.length == 0;
}

static const struct option options[] = {
    {"deflate", read_level, "a level from 1 to 9", FILTER_DEFLATE, 1, 9, 4},
    {"zstd", read_level, "a level from -99 to 22", FILTER_ZSTD, -99, 22, 3},
    {"bzip2", read_level, "a level from 1 to 9", FILTER_BZIP2, 1, 9, 9},
    {"szip", read_szip, "an even block length from 2 to 32", FILTER_SZIP, 2, 32, 32},
    {"blosc", read_blosc, "blosclz, lz4, lz4hc, snappy, zlib or zstd, and perhaps a level from 1 to 9, as in lz4:5",
     FILTER_BLOSC, 1, 9, 5},
    {"filter", read_filter, "an HDF5 filter's number and up to 20 parameters, as in 32015:3", 0, 1, UINT16_MAX, 0},
    {"bitgroom", read_quantiser, "1 to 15 decimal digits, and no other quantiser", BIT_GROOM, 1, 15, 0},
    {"granular", read_quantiser, "1 to 15 decimal digits, and no other quantiser", GRANULAR, 1, 15, 0},
    {"bitround", read_quantiser, "1 to 52 bits, and no other quantiser", BIT_ROUND, 1, 52, 0},
    {"chunk", read_chunk, "up to 12 lengths, as in 1x200x400", 0, 1, UINT32_MAX, 0},
    {"align", read_alignment, "a multiple of 4 bytes up to 1G, as in 1M", 0, 0, GIB, 0},
    {"access", read_access, "collective or independent", 0, 0, 0, 0},
    {"shuffle", read_switch, "no value", true, 0, 0, 0},
    {"keep", read_switch, "no value", false, 0, 0, 0},
};

static bool read_option(struct text whole, struct rule *rule) {
    struct text value = whole;
    struct text name = cut(&value, '=');
    size_t filters_before = rule->filter_count;
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        if (!is(name, option->name)) {
            continue;
        }
        if (!option->read(option, trimmed(value), rule)) {
            report_line("outgrow: error: OUTGROW_COMPRESS: \"%.*s\" is not valid in the rule \"%.*s\". Give %s %s.",
                        TEXT_FOR_PRINTF(whole), TEXT_FOR_PRINTF(rule->whole), option->name, option->expected);
            return false;
        }
        if (rule->filter_count > filters_before) {
            rule->filters[filters_before].option = whole;
        }
        return true;
    }
    report_line("outgrow: error: OUTGROW_COMPRESS: \"%.*s\" in the rule \"%.*s\" is not an option. Give deflate, zstd, "
                "bzip2, szip, blosc, filter, shuffle, bitgroom, granular, bitround, chunk, align, access or keep; "
                "commas part options, and semicolons rules.",
                TEXT_FOR_PRINTF(name), TEXT_FOR_PRINTF(rule->whole));
    return false;
}

static bool read_rule(struct text whole, struct rule *rule) {
    struct text rest = whole;
    *rule = (struct rule){.whole = whole, .globs = cut(&rest, ':')};
    if (rule->globs.length == 0 || trimmed(rest).length == 0) {
        report_line("outgrow: error: OUTGROW_COMPRESS: \"%.*s\" is not a rule. Give variables, a colon and options, as "
                    "in \"u,v:zstd=3;*:shuffle,deflate=4\".",
                    TEXT_FOR_PRINTF(whole));
        return false;
    }
    while (trimmed(rest).length > 0) {
        if (rule->filter_count == MAX_FILTERS) {
            report_line("outgrow: error: OUTGROW_COMPRESS: the rule \"%.*s\" is too long. Give at most %d filters.",
                        TEXT_FOR_PRINTF(whole), MAX_FILTERS - 1);
            return false;
        }
        if (!read_option(cut(&rest, ','), rule)) {
            return false;
        }
    }
    return true;
}

// Skips empty rules, and is empty at the end.
static struct text next_text(const char **rest) {
    struct text all = {*rest == NULL ? "" : *rest, *rest == NULL ? 0 : strlen(*rest)};
    struct text rule = {0};
    while (rule.length == 0 && all.length > 0) {
        rule = cut(&all, ';');
    }
    *rest = all.start;
    return rule;
}

bool rules_check(const char *rules) {
    bool valid = true;
    struct rule rule;
    for (struct text text = next_text(&rules); text.length > 0; text = next_text(&rules)) {
        valid &= read_rule(text, &rule);
    }
    return valid;
}

bool rules_next(const char **rest, struct rule *rule) {
    struct text text = next_text(rest);
    return text.length > 0 && read_rule(text, rule);
}

enum match rule_match(const struct rule *rule, const char *path) {
    enum match best = NO_MATCH;
    for (struct text globs = rule->globs; globs.length > 0;) {
        char glob[LONGEST_WORD];
        terminated(cut(&globs, ','), glob);
        const char *subject = glob[0] == '/' ? path : strchr(glob, '/') != NULL ? path + 1 : strrchr(path, '/') + 1;
        if (strcmp(glob, subject) == 0) {
            return MATCH_BY_NAME;
        }
        best = fnmatch(glob, subject, 0) == 0 ? MATCH_BY_GLOB : best;
    }
    return best;
}

enum match rules_find(const char *rules, const char *path, struct rule *rule) {
    while (rules_next(&rules, rule)) {
        enum match match = rule_match(rule, path);
        if (match != NO_MATCH) {
            return match;
        }
    }
    *rule = (struct rule){0};
    return NO_MATCH;
}
