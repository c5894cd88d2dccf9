/* time_pattern.c: compiles a constant pattern of java.time for runtime/time_pattern.h. */
#include "front/sql/functions/time_pattern.h"

#include "front/sql/function.h"
#include "runtime/time_pattern.h"

#include <ctype.h>
#include <string.h>

typedef struct step {
    uint8_t letter, count; /* or zero, and a literal character */
} step;

/* Each letter, and how often it may be repeated in a pattern that formats, and in one that parses.
 */
static const struct {
    char letter;
    const char *formats, *parses;
} fields[] = {{'y', "1234", "24"}, {'M', "1234", "1234"},
              {'d', "12", "12"},   {'H', "12", "12"},
              {'h', "12", "12"},   {'m', "12", "12"},
              {'s', "12", "12"},   {'S', "123456789", "123456789"},
              {'a', "1", "1"},     {'Z', "123", "123"},
              {'X', "123", "123"}, {'x', "123", ""},
              {'E', "1234", ""},   {'D', "123", ""},
              {'Q', "12", ""},     {'k', "12", ""},
              {'K', "12", ""}};

static bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

static bool is_known(char letter, size_t count, bool parsing) {
    for (size_t i = 0; i < FO_COUNT(fields) && count <= 9; i++)
        if (fields[i].letter == letter)
            return strchr(parsing ? fields[i].parses : fields[i].formats, '0' + (int)count);
    return false;
}

/* The number of steps, or 0 if the pattern has anything that is not handled. */
static size_t compile(fo_str pattern, bool parsing, step *steps) {
    size_t count = 0;
    bool quoted = false;
    int depth = 0;
    for (size_t i = 0, run; i < pattern.len; i += run) {
        char c = pattern.data[i];
        bool is_field = !quoted && is_letter(c);
        for (run = 1; is_field && pattern.data[i + run] == c;) run++;
        if (c == '\'') {
            if (pattern.data[i + 1] == '\'') return 0;
            quoted = !quoted;
        } else if (!quoted && (c == '[' || c == ']')) {
            depth += c == '[' ? 1 : -1;
            if (depth < 0 || depth > FO_DEEPEST_OPTION) return 0;
            if (parsing) steps[count++] = (step){(uint8_t)c, 0};
        } else if (is_field) {
            if (!is_known(c, run, parsing)) return 0;
            steps[count++] = (step){(uint8_t)c, (uint8_t)run};
        } else {
            if (c < ' ' || c > '~' || (!quoted && strchr("{}#", c))) return 0;
            steps[count++] = (step){0, (uint8_t)c};
        }
    }
    return quoted || depth ? 0 : count;
}

static bool reads_digits(step s) {
    return s.letter && s.letter != 'a' && (s.letter != 'M' || s.count <= 2);
}
static bool is_offset(step s) { return s.letter == 'Z' || s.letter == 'X'; }
static bool varies(step s) { return s.count == 1 || s.letter == 'S'; }

/* Java shares a run of digits among fields, and checks repeated ones against each other, by rules
 * that the runtime does without. */
static bool parses_plainly(const step *steps, size_t count) {
    bool seen[128] = {0};
    /* Any digits may come before the end of an optional part. */
    bool after_digits = false, after_varying = false;
    for (size_t i = 0; i < count; i++) {
        step s = steps[i];
        if (s.letter == '[' || s.letter == ']') {
            seen['['] = true;
            after_varying |= after_digits || s.letter == ']';
            continue;
        }
        if (s.letter ? seen[s.letter] : isdigit(s.count)) return false;
        seen[s.letter] = true;
        if (reads_digits(s) && !is_offset(s) && (after_varying || (after_digits && varies(s))))
            return false;
        after_digits = reads_digits(s);
        after_varying = after_digits && (varies(s) || is_offset(s));
    }
    if (seen['['] && seen['h']) return false;
    return !(seen['H'] && seen['h']) && !(seen['a'] && !seen['h']) && !(seen['Z'] && seen['X']);
}

fo_bytes fo_sql_time_pattern(fo_arena *arena, fo_str pattern, bool parsing) {
    step *steps = FO_NEW(arena, step, pattern.len + 1);
    size_t count = steps ? compile(pattern, parsing, steps) : 0;
    if (parsing && !parses_plainly(steps, count)) count = 0;
    return (fo_bytes){(const uint8_t *)steps, count * sizeof *steps};
}

static fo_sql_value lower_with_pattern(const fo_sql_call *call, bool parsing) {
    const fo_node *pattern = fo_sql_constant_arg(call, 1, "pattern");
    if (!pattern) return fo_sql_variable(call->sql, call->type);
    fo_bytes compiled = fo_sql_time_pattern(call->ir->arena, pattern->atom, parsing);
    if (compiled.len == 0)
        fo_sql_refuse(call->sql, "%s does not support the pattern %s", call->sql_name,
                      pattern->atom.data);

    const fo_node *policy = fo_node_value(call->options, "timeParserPolicy");
    fo_sql_call adjusted = *call;
    if (fo_node_is(policy, "EXCEPTION"))
        adjusted.mode = FO_MODE_ANSI; /* a text that only the legacy parser reads is an error */
    else if (!fo_node_is(policy, "CORRECTED"))
        fo_sql_refuse(call->sql,
                      "%s is not supported while spark.sql.legacy.timeParserPolicy is LEGACY",
                      call->sql_name);
    return fo_sql_apply_routine_to(&adjusted, 0, FO_REGS(fo_ir_text_param(call->ir, compiled)));
}

static fo_sql_value lower_format(const fo_sql_call *call) {
    return lower_with_pattern(call, false);
}
static fo_sql_value lower_parse(const fo_sql_call *call) { return lower_with_pattern(call, true); }

enum { FORMATS = FO_ALLOCATES | FO_WITH_ZONE, PARSES = FO_NULL_UNLESS_ANSI | FO_WITH_ZONE };

// clang-format off
static const fo_sql_function functions[] = {
    FO_ADAPTS("DateFormatClass", "date_format",       T_STRING,        (T_TIMESTAMP, T_STRING), lower_format, fo_format_time,             FORMATS,             "A constant ASCII pattern of y Q M d D E H h k K m s S a Z X x, for the years 1 to 9999."),
    FO_ADAPTS("FromUnixTime",    "from_unixtime",     T_STRING,        (T_BIGINT, T_STRING),    lower_format, fo_format_seconds,          FORMATS,             "As date_format."),
    FO_ADAPTS("GetTimestamp",    "to_timestamp",      T_TIMESTAMP,     (T_STRING, T_STRING),    lower_parse, fo_parse_by_pattern,         PARSES,              "A constant ASCII pattern of y M d H h m s S a Z X, and optional parts; also to_date and try_to_timestamp."),
    FO_ADAPTS("GetTimestamp",    "to_timestamp_ntz",  T_TIMESTAMP_NTZ, (T_STRING, T_STRING),    lower_parse, fo_parse_local_by_pattern,   FO_NULL_UNLESS_ANSI, "As to_timestamp."),
    FO_ADAPTS("UnixTimestamp",   "unix_timestamp",    T_BIGINT,        (T_STRING, T_STRING),    lower_parse, fo_parse_seconds_by_pattern, PARSES,              "As to_timestamp."),
    FO_ADAPTS("ToUnixTimestamp", "to_unix_timestamp", T_BIGINT,        (T_STRING, T_STRING),    lower_parse, fo_parse_seconds_by_pattern, PARSES,              "As to_timestamp."),
};
// clang-format on

FO_FAMILY(time_pattern, "Dates and times", "runtime/time_pattern.h", functions);
