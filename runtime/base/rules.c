#include "base/rules.h"

#include "base/report.h"
#include "base/sizes.h"
#include "base/units.h"

#include <ctype.h>
#include <fnmatch.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 1024, SZIP_NEAREST_NEIGHBOUR = 32 };

static const char *origin_of_rules;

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

__attribute__((format(printf, 1, 2))) static void complain(const char *format, ...) {
    char mistake[LONGEST_WORD];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(mistake, sizeof mistake, format, arguments);
    va_end(arguments);
    report_line("outgrow: error: %s: %s", origin_of_rules, mistake);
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
    *add_filter(rule, option->id) = (struct filter){.id = option->id,
                                                    .count = BLOSC_PARAMETERS,
                                                    .parameters = {2, 2, [BLOSC_LEVEL] = (unsigned)level, true, codec}};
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
    return size_read(terminated(value, (char[LONGEST_WORD]){0}), 1, &rule->alignment) &&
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

// Returns what follows the number, or null if that is not positive and finite.
static const char *read_real(const char *text, double *number) {
    char *after = NULL;
    *number = real_read(text, &after);
    return *number > 0 && *number < 1e300 ? after : NULL;
}

// The option's id is the quantity's offset in the settings.
static bool read_quantity(const struct option *option, struct text value, struct rule *rule) {
    char copy[LONGEST_WORD];
    double number = 0;
    const char *after = read_real(terminated(value, copy), &number);
    bool is_fraction = option->most == 1;
    bool in_percent = after != NULL && is_fraction && strcmp(after, "%") == 0;
    number /= in_percent ? 100 : 1;
    memcpy((char *)&rule->bounded + option->id, &number, sizeof number);
    rule->is_bounded = true;
    return after != NULL && (*after == '\0' || in_percent) && (!is_fraction || number < 1);
}

static bool read_precision(const struct option *option, struct text value, struct rule *rule) {
    long number = 0;
    bool valid = read_number(value, option->least, option->most, &number);
    memcpy((char *)&rule->bounded + option->id, &(int32_t){(int32_t)number}, sizeof(int32_t));
    rule->is_bounded = true;
    return valid;
}

static bool read_lossless(const struct option *option, struct text value, struct rule *rule) {
    (void)option;
    rule->is_bounded = rule->is_lossless = true;
    return value.length == 0;
}

static bool read_method(const struct option *option, struct text value, struct rule *rule) {
    static const struct {
        const char *name;
        int32_t number;
        bool is_coder;
    } choices[] = {{"best", OUTGROW_BEST, false},
                   {"fast", OUTGROW_FAST, false},
                   {"lorenzo", OUTGROW_LORENZO, false},
                   {"interpolation", OUTGROW_INTERPOLATION, false},
                   {"abstol", OUTGROW_ALLQUANT, false},
                   {"sigbits", OUTGROW_ALLQUANT, false},
                   {"allquant", OUTGROW_ALLQUANT, false},
                   {"zfp", OUTGROW_ZFP, false},
                   {"delta", OUTGROW_DELTA, false},
                   {"none", OUTGROW_NO_CODER, true},
                   {"lz4", OUTGROW_LZ4, true},
                   {"zstd", OUTGROW_ZSTD, true}};
    rule->is_bounded = true;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (is(value, choices[i].name) && choices[i].is_coder == (option->id != 0)) {
            *(choices[i].is_coder ? &rule->bounded.coder : &rule->bounded.method) = choices[i].number;
            return true;
        }
    }
    return false;
}

static bool read_speed(const struct option *option, struct text value, struct rule *rule) {
    if (is(value, "fast") || is(value, "best")) {
        return read_method(option, value, rule);
    }
    char copy[LONGEST_WORD];
    bool per_second = value.length > 2 && memcmp(value.start + value.length - 2, "/s", 2) == 0;
    const char *after =
        read_real(terminated((struct text){value.start, value.length - (per_second ? 2 : 0)}, copy), &rule->speed);
    size_t unit = 0;
    char one_unit[LONGEST_WORD + 1];
    snprintf(one_unit, sizeof one_unit, "1%s", after == NULL ? "" : after);
    rule->is_bounded = true;
    rule->speed_is_relative = after != NULL && strcmp(after, "x") == 0;
    if (after != NULL && *after != '\0' && size_read(one_unit, 1, &unit)) {
        rule->speed *= (double)unit;
    }
    return rule->speed_is_relative || unit > 0;
}

#define IN_SETTINGS(field) offsetof(struct outgrow_codec_settings, field)

static const struct option options[] = {
    {"abs", read_quantity, "a positive number, as in 0.01", IN_SETTINGS(abs), 0, 0, 0},
    {"finest", read_quantity, "a positive number, as in 1e-9", IN_SETTINGS(finest), 0, 0, 0},
    {"rel", read_quantity, "a fraction between 0 and 1, as in 1e-3 or 0.1%", IN_SETTINGS(rel), 0, 1, 0},
    {"range", read_quantity, "a fraction between 0 and 1, as in 1e-3 or 0.1%", IN_SETTINGS(range), 0, 1, 0},
    {"digits", read_precision, "1 to 17 decimal digits", IN_SETTINGS(digits), 1, 17, 0},
    {"bits", read_precision, "1 to 52 bits", IN_SETTINGS(bits), 1, 52, 0},
    {"lossless", read_lossless, "no value", 0, 0, 0, 0},
    {"speed", read_speed, "fast, best, a size for each second as in 500M, or a multiple of the storage's as in 2x", 0,
     0, 0, 0},
    {"method", read_method, "best, fast, lorenzo, interpolation, abstol, sigbits, allquant, zfp or delta", false, 0, 0,
     0},
    {"coder", read_method, "zstd, lz4 or none", true, 0, 0, 0},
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
            complain("\"%.*s\" is not valid in the rule \"%.*s\". Give %s %s.", TEXT_FOR_PRINTF(whole),
                     TEXT_FOR_PRINTF(rule->whole), option->name, option->expected);
            return false;
        }
        if (rule->filter_count > filters_before) {
            rule->filters[filters_before].option = whole;
        }
        return true;
    }
    complain("\"%.*s\" in the rule \"%.*s\" is not an option. Give abs, rel, finest, range, digits, bits, lossless, "
             "speed, method, coder, deflate, zstd, "
             "bzip2, szip, blosc, filter, shuffle, bitgroom, granular, bitround, chunk, align, access or keep; "
             "commas part options, and semicolons rules.",
             TEXT_FOR_PRINTF(name), TEXT_FOR_PRINTF(rule->whole));
    return false;
}

// Returns null if the options go together.
static const char *conflict_in(const struct rule *rule) {
    const struct outgrow_codec_settings *bounded = &rule->bounded;
    if (!rule->is_bounded) {
        return NULL;
    }
    if (rule->filter_count > 0 || rule->shuffles || rule->quantiser != NO_QUANTISER) {
        return "mixes the error-bounded codec with other filters or quantisers, which would gain nothing. Leave those "
               "out";
    }
    if (bounded->finest > 0 && bounded->rel == 0) {
        return "has finest, which only loosens rel. Add rel, or use abs";
    }
    bool has_quantity =
        bounded->abs > 0 || bounded->rel > 0 || bounded->range > 0 || bounded->digits > 0 || bounded->bits > 0;
    return has_quantity || rule->is_lossless ? NULL : "has no tolerance. Add abs, rel, range, digits, bits or lossless";
}

static bool read_rule(struct text whole, struct rule *rule) {
    struct text rest = whole;
    *rule = (struct rule){.whole = whole, .globs = cut(&rest, ':')};
    if (rule->globs.length == 0 || trimmed(rest).length == 0) {
        complain("\"%.*s\" is not a rule. Give variables, a colon and options, as "
                 "in \"u,v:zstd=3;*:shuffle,deflate=4\".",
                 TEXT_FOR_PRINTF(whole));
        return false;
    }
    while (trimmed(rest).length > 0) {
        if (!read_option(cut(&rest, ','), rule)) {
            return false;
        }
        if (rule->filter_count == MAX_FILTERS) {
            complain("the rule \"%.*s\" is too long. Give at most %d filters.", TEXT_FOR_PRINTF(whole),
                     MAX_FILTERS - 1);
            return false;
        }
    }
    const char *conflict = conflict_in(rule);
    if (conflict != NULL) {
        complain("the rule \"%.*s\" %s.", TEXT_FOR_PRINTF(whole), conflict);
    }
    return conflict == NULL;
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

bool rules_check(const char *origin, const char *rules) {
    origin_of_rules = origin;
    bool valid = true;
    bool all_are_matched = false;
    struct rule rule = {0};
    for (struct text text = next_text(&rules); text.length > 0; text = next_text(&rules)) {
        valid &= read_rule(text, &rule);
        if (all_are_matched) {
            report_line("outgrow: warning: %s: the rule \"%.*s\" follows one for *, which wins. Put that one last.",
                        origin, TEXT_FOR_PRINTF(text));
        }
        all_are_matched |= valid && is(rule.globs, "*");
    }
    return valid;
}

bool rules_next(const char **rest, struct rule *rule) {
    struct text text = next_text(rest);
    return text.length > 0 && read_rule(text, rule);
}

// What a range such as [a-z] holds must not depend on the program's locale.
static bool matches(const char *glob, const char *subject) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t programs = uselocale(plain);
    bool found = fnmatch(glob, subject, 0) == 0;
    uselocale(programs);
    freelocale(plain);
    return found;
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
        best = matches(glob, subject) ? MATCH_BY_GLOB : best;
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
