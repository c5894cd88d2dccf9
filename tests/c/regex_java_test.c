/* Both matchers against java.util.regex, on generated and mutated patterns. For a long run set
 * FO_REGEX_ROUNDS, and FO_REGEX_SEED for other cases. JAVA_HOME chooses the JDK. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "regex_support.h"
#include "support.h"

enum { PATTERNS = 4000, SUBJECTS = 8 };

typedef struct trial {
    fo_buf pattern, subjects[SUBJECTS];
} trial;

typedef struct tally {
    long valid, refused, automata, searches, matches, deferred;
} tally;

static uint64_t seed;

static size_t below(size_t bound) { return next_random(&seed) % bound; }

#define ADD_ONE_OF(buf, choices) fo_buf_printf((buf), "%s", (choices)[below(FO_COUNT(choices))])

/* clang-format off */
static const char *const plain_atoms[] = {"a", "a", "a", "b", "b", "c", ".", "[ab]", "[^a]", "\\w", " "};
static const char *const rare_atoms[] = {
    "A", "1", "-", "_", "k", "]", "}", "#", "&", "\n", "é", "日", "🙂", "\uFFFD", "ab", "abc", "ba1",
    "\\d", "\\D", "\\s", "\\S", "\\W", "\\h", "\\H", "\\v", "\\V", "\\R", "\\n", "\\r", "\\t", "\\.",
    "\\x61", "\\x{1F642}", "\\u00e9", "\\ud83d\\ude42", "\\u2028", "\\x85", "\\0141", "\\012", "\\cJ",
    "\\Qa.\\E", "\\Q1\\E", "\\Q\\E", "\\p{Alpha}", "\\P{Lower}", "\\p{Upper}", "\\p{Punct}", "\\pL",
    "\\p{Lu}", "\\P{Nd}", "\\p{Cntrl}", "\\p{ASCII}", "\\p{IsAlphabetic}",
};
static const char *const anchors[] = {"^", "^", "$", "$", "\\b", "\\b", "\\B", "\\A", "\\z", "\\Z"};
static const char *const flags[] = {
    "(?i)", "(?m)", "(?s)", "(?d)", "(?x)", "(?md)", "(?-i)", "(?iu)", "(?ms-x)",
};
static const char *const references[] = {"\\1", "\\1", "\\1", "\\1", "\\1", "\\2", "\\3", "\\11", "\\k<n>"};
static const char *const plain_openers[] = {"(", "(", "(?:"};
static const char *const rare_openers[] = {
    "(?<n>", "(?i:", "(?x: ", "(?=", "(?=", "(?!", "(?<=", "(?<!", "(?>", "(?>",
};
static const char *const repeats[] = {
    "*", "*", "+", "+", "?", "?", "{2}", "{0}", "{1}", "{0,1}", "{0,2}", "{1,3}", "{2,}", "{2,3}",
};
static const char *const class_items[] = {
    "a", "b", "c", "A", "a-c", "B-b", "0-9", "-", "^", "&", "&&", "&&", " ", "é", "à-ÿ", "🙂", "\\]",
    "\\w", "\\W", "\\s", "\\d", "\\v", "\\n", "\\x00-\\uffff", "\\ud800-\\udfff", "\\p{Lower}", "\\Q-]\\E",
};
static const char *const noise[] = {
    "(", ")", "[", "]", "{", "}", "\\", "?", "*", "+", "|", "^", "-", "&", ",", " ", "#", "\n", "<",
    ">", "=", ":", "0", "1", "x", "u", "p", "c", "\\Q", "\\E", "(?x)", "(?i)",
};
static const char *const plain_text[] = {"a", "a", "a", "b", "b", "c", " "};
static const char *const rare_text[] = {
    "A", "B", "K", "1", "-", "_", ".", "]", "&", "^", "#", "\t", "\v", "\n", "\n", "\r", "\r\n", "abc",
    "\xc2\x85", "\u2028", "\u00a0", "é", "É", "日", "🙂", "🙂", "\u0301", "\u212a", "\uFFFD",
    "\x80", "\xff", "\xe2\x80", "\xf0\x9f", "\xc0\x8a", "\xed\xa0\x80",
};
/* clang-format on */

/* One time in so many a character, or a construct, is other than the plainest of its kind. */
static size_t rarity, construct_rarity;

static void add_class(fo_buf *out, int depth) {
    fo_buf_printf(out, "%s", below(3) ? "[" : "[^");
    for (size_t i = 1 + below(4); i > 0; i--) {
        if (depth > 0 && below(5) == 0) {
            add_class(out, depth - 1);
        } else {
            ADD_ONE_OF(out, class_items);
        }
    }
    fo_buf_printf(out, "]");
}

static void add_choice(fo_buf *out, int depth);

static void add_atom(fo_buf *out, int depth) {
    bool rare = below(construct_rarity) == 0;
    if (depth > 0 && below(3) == 0) {
        rare ? ADD_ONE_OF(out, rare_openers) : ADD_ONE_OF(out, plain_openers);
        add_choice(out, depth - 1);
        fo_buf_printf(out, ")");
        return;
    }
    if (rare && below(3) == 0) {
        bool refer = out->data && strchr(out->data, '(') && below(2);
        refer ? ADD_ONE_OF(out, references) : ADD_ONE_OF(out, anchors);
    } else if (below(rarity)) {
        ADD_ONE_OF(out, plain_atoms);
    } else {
        below(4) ? ADD_ONE_OF(out, rare_atoms) : add_class(out, 2);
    }
}

static void add_choice(fo_buf *out, int depth) {
    for (size_t items = below(12) ? 1 + below(3) : 0; items > 0; items--) {
        if (below(6 * rarity) == 0) ADD_ONE_OF(out, flags);
        add_atom(out, depth);
        if (below(5) >= 2) continue;
        ADD_ONE_OF(out, repeats);
        fo_buf_printf(out, "%s", below(4) == 0 ? "?" : below(3 * construct_rarity) == 0 ? "+" : "");
    }
    if (below(5)) return;
    fo_buf_printf(out, "|");
    add_choice(out, depth);
}

static void mutate(fo_buf *pattern) {
    fo_buf mutant = {0};
    size_t cut = below(pattern->len + 1), rest = cut + below(2);
    fo_buf_append(&mutant, pattern->data, cut);
    if (below(4)) ADD_ONE_OF(&mutant, noise);
    if (rest < pattern->len) fo_buf_append(&mutant, pattern->data + rest, pattern->len - rest);
    fo_buf_release(pattern);
    *pattern = mutant;
}

static void generate(trial *t) {
    rarity = (size_t)1 << below(6);
    construct_rarity = (size_t)1 << below(4);
    fo_buf_printf(&t->pattern, "%s", below(5) ? "" : flags[below(FO_COUNT(flags))]);
    add_choice(&t->pattern, (int)below(4));
    while (below(5) == 0) mutate(&t->pattern);
    for (fo_buf *subject = t->subjects; subject < t->subjects + SUBJECTS; subject++) {
        for (size_t parts = below(9); parts > 0; parts--) {
            below(rarity + 1) ? ADD_ONE_OF(subject, plain_text) : ADD_ONE_OF(subject, rare_text);
        }
    }
}

static void write_hex(FILE *file, const fo_buf *text, char after) {
    for (size_t i = 0; i < text->len; i++) fprintf(file, "%02x", (uint8_t)text->data[i]);
    fputc(after, file);
}

static int32_t next_number(char **line) { return (int32_t)strtol(*line, line, 10); }

/* `answers` is the rest of Java's line. */
static void check_searches(const trial *t, const fo_regex *regex, fo_regex_groups wanted,
                           char *answers, tally *sum) {
    for (int i = 0; i < 2 * SUBJECTS; i++) {
        fo_str subject = fo_buf_str(&t->subjects[i / 2]);
        int32_t from = next_number(&answers), found = next_number(&answers);
        search_result ours = search(regex, subject, from);
        bool same = ours.found == found;
        for (int32_t group = 0, place = 0; found == 1 && group <= regex->group_count; group++) {
            int32_t start = next_number(&answers), end = next_number(&answers);
            if ((size_t)place == wanted.count || wanted.numbers[place] != group) continue;
            same &= ours.spans[place].start == start && ours.spans[place].end == end;
            place++;
        }
        sum->searches++;
        sum->matches += ours.found;
        sum->deferred += ours.verdict != FO_ROW_KEPT;
        if (same || ours.verdict != FO_ROW_KEPT) continue;
        fail_msg("%s, /%s/ on \"%.*s\" from %d, %zu groups from %d: found %d, Java %d",
                 regex->matcher->find, t->pattern.data, FO_STR_ARGS(subject), from, wanted.count,
                 wanted.count ? wanted.numbers[0] : 0, ours.found, found);
    }
}

static void check_groups(const trial *t, int32_t group_count, fo_regex_groups wanted, char *answers,
                         tally *sum) {
    fo_arena arena = {0};
    fo_error err;
    fo_regex regex;
    fo_str pattern = fo_buf_str(&t->pattern);
    fo_status st = fo_regex_compile(pattern, wanted, &arena, &regex, &err);
    sum->valid += group_count >= 0;
    if (st == FO_OK) {
        if (regex.group_count != group_count) {
            fail_msg("/%s/ has %d groups, in Java %d", pattern.data, regex.group_count,
                     group_count);
        }
        check_searches(t, &regex, wanted, answers, sum);
        if (regex.matcher == &fo_regex_automaton) {
            sum->automata++;
            ASSERT_OK(fo_regex_compile_backtracker(pattern, wanted, &arena, &regex, &err));
            check_searches(t, &regex, wanted, answers, sum);
        }
    } else {
        assert_int_equal(st, FO_UNSUPPORTED);
        sum->refused += group_count >= 0;
        if (group_count >= 0 && strstr(err.message, "is invalid")) {
            fail_msg("Java accepts /%s/, but %s", pattern.data, err.message);
        }
    }
    fo_arena_release(&arena);
}

static void check(const trial *t, char *answers, tally *sum) {
    int32_t group_count = next_number(&answers);
    check_groups(t, group_count, first_groups(0), answers, sum);
    if (group_count < 0) return;
    int32_t one = (int32_t)below((size_t)group_count + 1);
    check_groups(t, group_count, (fo_regex_groups){&one, 1}, answers, sum);
    if (group_count > 0) check_groups(t, group_count, first_groups(group_count + 1), answers, sum);
}

static void run_round(tally *sum) {
    static trial trials[PATTERNS];
    char path[] = "/tmp/flashover-regex-XXXXXX";
    int file = mkstemp(path);
    FILE *cases = file < 0 ? NULL : fdopen(file, "w");
    assert_non_null(cases);
    for (trial *t = trials; t < trials + PATTERNS; t++) {
        generate(t);
        write_hex(cases, &t->pattern, ',');
        for (int i = 0; i < SUBJECTS; i++) {
            write_hex(cases, &t->subjects[i], i + 1 < SUBJECTS ? ',' : '\n');
        }
    }
    fclose(cases);
    setenv("CASES", path, true);
    /* NOLINTNEXTLINE(bugprone-command-processor): the command is a constant */
    FILE *java = popen("\"${JAVA_HOME:+$JAVA_HOME/bin/}java\" -XX:+UseSerialGC "
                       "-XX:TieredStopAtLevel=1 tests/c/RegexOracle.java \"$CASES\"; rm \"$CASES\"",
                       "r");
    assert_non_null(java);
    char *line = NULL;
    size_t capacity = 0;
    for (trial *t = trials; t < trials + PATTERNS; t++) {
        assert_true(getline(&line, &capacity, java) > 0);
        check(t, line, sum);
        fo_buf_release(&t->pattern);
        for (int i = 0; i < SUBJECTS; i++) fo_buf_release(&t->subjects[i]);
    }
    free(line);
    pclose(java);
}

static long setting(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 1;
}

static void generated_patterns_answer_as_java_does(void **state) {
    seed = (uint64_t)setting("FO_REGEX_SEED");
    tally sum = {0};
    for (long round = setting("FO_REGEX_ROUNDS"); round > 0; round--) run_round(&sum);
    print_message("%ld valid programs: %ld refused, %ld automata. %ld searches: %ld matches, "
                  "%ld deferred.\n",
                  sum.valid, sum.refused, sum.automata, sum.searches, sum.matches, sum.deferred);
    /* Giving up is always right, so it must also be rare. */
    assert_true(sum.refused < sum.valid / 6);
    assert_true(sum.automata > sum.valid / 2);
    assert_true(sum.deferred < sum.searches / 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(generated_patterns_answer_as_java_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
