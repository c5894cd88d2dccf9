/* What compiles to what, and what each matcher answers on each device. regex_java_test.c covers
 * the meaning of patterns at large. */
#include <string.h>

#include "device/module.h"
#include "device/region.h"
#include "regex_support.h"
#include "support.h"

enum { NO_GROUP = -1 };
/* One example burns it all, and a row's usual fuel lasts for minutes under compute-sanitizer. */
enum { FUEL = 20000 };

static fo_status compile(const char *pattern, int32_t group, bool backtracker, fo_arena *arena,
                         fo_regex *out, fo_error *err) {
    return (backtracker ? fo_regex_compile_backtracker : fo_regex_compile)(
        fo_str_of(pattern), (fo_regex_groups){&group, group != NO_GROUP}, arena, out, err);
}

static void repeat(fo_buf *out, const char *text, int count) {
    for (int i = 0; i < count; i++) fo_buf_printf(out, "%s", text);
}

#define FILLER "0123456789 0123456789 0123456789 0123456789 0123456789 "

/* `want` is the group, or "yes" or "no" without one. NULL says that the row is deferred. */
static const struct example {
    const char *pattern;
    int32_t group;
    const char *subject, *want;
} examples[] = {
    {"id=(\\d{3})", 1, FILLER "id=12 id=345" FILLER, "345"},
    {"id=(\\d{3})", 1, FILLER FILLER "id=34", ""},
    {"(cat|dog)\\s(\\S+)", 2, FILLER "dog caf\u00e9 x", "caf\u00e9"},
    {"warning: (.*)", 1, "warnin warning: warning: x\ny", "warning: x"},
    {"\u65e5\u672c(.)", 1, FILLER "\u65e5\u65e5\u672c🙂", "🙂"},
    {"(a|ab|abc)", 1, "abc", "a"},
    {"(a|ab)(c|bcd)?", 0, "abcd", "abcd"},
    {"(?:(a)|b)+", 1, "aab", "a"},
    {"(a)|(b)", 2, "a", ""},
    {"(a*)*b", 1, "aab", ""},
    {"<(.+?)>", 1, "<i><b>", "i"},
    {"(\\w{4})!", 1, "abcdefg!", "defg"},
    {"(\\d+)$", 1, "1 42\r\n", "42"},
    {"42$", NO_GROUP, "42\n\n", "no"},
    {"(?m)^b$", NO_GROUP, "a\u2028b\r\nc", "yes"},
    {"(?i)error", NO_GROUP, FILLER "ErRoR", "yes"},
    {"^$", NO_GROUP, "", "yes"},
    {"x", NO_GROUP, "", "no"},
    {"[a-z&&[^aeiou]]+", 0, "aestrid", "str"},
    {"(?x) (?<n> \\Q1+1\\E ) # sum", 1, "11 1+1", "1+1"},
    {"(?<=\\$)\\d+", 0, "\u20ac40 or $55", "55"},
    {"\\d(?=(\\d{3})+$)", 0, "1234567", "1"},
    {"(\\w+) \\1", 0, "a the the", "the the"},
    {"^(?!.*(.)\\1{2,})", NO_GROUP, "abbbc", "no"},
    {"a++a", NO_GROUP, "aaa", "no"},
    {"\\R{2}", NO_GROUP, "\r\n", "no"},
    /* Java keeps what a turn captured even after giving the turn back. */
    {"(?:(\\w)-)*b", 1, "a-b-", "b"},
    {"\\bfox\\b", NO_GROUP, "\u00e9 fox", "yes"},
    {"\\bfox\\b", NO_GROUP, "\u00e9fox", NULL},
    {"\\p{L}+", 0, "1ab2", "ab"},
    {"\\p{L}+", 0, "1a\u00e9", NULL},
    {"key=(.)", 1, "\xff key=v", "v"},
    {"key=(.)", 1, "key=\xff", NULL},
    {"(.)(?!\\1).", NO_GROUP, "🙂🙂", NULL},
    {"(a|a)+\\1b", NO_GROUP, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", NULL},
};

#define JOB                                                                                        \
    typedef struct job {                                                                           \
        fo_text program, subject, text;                                                            \
        int32_t extracts, found, verdict;                                                          \
    } job;                                                                                         \
    typedef struct run_args {                                                                      \
        job *task;                                                                                 \
        uint8_t *scratch;                                                                          \
        int64_t scratch_size;                                                                      \
    } run_args;
#define QUOTED(...) #__VA_ARGS__
#define TEXT_OF(macro) QUOTED(macro)
JOB

    static fo_module *load_matcher(fo_stream *stream, const fo_regex_matcher *matcher,
                                   void **kernel) {
    fo_buf source = {0};
    fo_buf_printf(&source,
                  "#include \"runtime/grid.h\"\n#include \"%s\"\n%s\n"
                  "FO_KERNEL(run) {\n"
                  "    if (fo_thread() > 0) return;\n"
                  "    job *j = args.task;\n"
                  "    fo_row row = {args.scratch, args.scratch + args.scratch_size, %d,\n"
                  "                  FO_ROW_KEPT};\n"
                  "    if (j->extracts) j->text = %s(&row, j->program, j->subject);\n"
                  "    else j->found = %s(&row, j->program, j->subject);\n"
                  "    j->verdict = row.verdict;\n"
                  "}\n",
                  matcher->file, TEXT_OF(JOB), FUEL, matcher->extract, matcher->test);
    fo_error err;
    fo_module *module;
    ASSERT_OK(fo_module_start(stream->device, fo_buf_str(&source), &module, &err));
    ASSERT_OK(fo_module_kernel(module, "run", kernel, &err));
    fo_buf_release(&source);
    return module;
}

/* Puts the subject `skew` bytes past a word boundary. */
static void run_example(fo_stream *stream, void *kernel, const fo_regex *regex,
                        const struct example *e, int skew) {
    fo_region *region = fo_region_new(stream);
    size_t size = strlen(e->subject);
    uint8_t *subject = FO_ZEROS(region, uint8_t, skew + size) + skew;
    fo_stream_upload(stream, subject, e->subject, size);
    job j = {
        .program = {fo_region_upload(region, regex->program.data, regex->program.len),
                    (int32_t)regex->program.len},
        .subject = {subject, (int32_t)size},
        .extracts = e->group != NO_GROUP,
    };
    run_args args = {fo_region_upload(region, &j, sizeof j),
                     fo_region_alloc(region, SEARCH_SCRATCH), SEARCH_SCRATCH};
    fo_stream_launch(stream, kernel, 1, &args);
    fo_stream_download(stream, &j, args.task, sizeof j);
    fo_error err;
    ASSERT_OK(fo_stream_check(stream, &err));
    fo_str got = fo_str_of(j.found ? "yes" : "no");
    if (j.extracts) got = (fo_str){e->subject + (j.text.data - subject), (size_t)j.text.size};
    bool right = e->want ? j.verdict == FO_ROW_KEPT && fo_str_is(got, e->want)
                         : j.verdict == FO_ROW_DEFERRED;
    if (!right) {
        fail_msg("%s, /%s/ on \"%s\": \"%.*s\", verdict %d", regex->matcher->find, e->pattern,
                 e->subject, FO_STR_ARGS(got), j.verdict);
    }
    fo_region_release(region);
}

static void both_matchers_answer_the_examples(void **state) {
    void *kernels[2];
    fo_module *modules[] = {load_matcher(*state, &fo_regex_automaton, &kernels[0]),
                            load_matcher(*state, &fo_regex_backtracker, &kernels[1])};
    fo_arena arena = {0};
    fo_error err;
    for (const struct example *e = examples; e < examples + FO_COUNT(examples); e++) {
        for (int forced = 0; forced <= 1; forced++) {
            fo_regex regex;
            ASSERT_OK(compile(e->pattern, e->group, forced, &arena, &regex, &err));
            void *kernel = kernels[regex.matcher == &fo_regex_backtracker];
            for (int skew = 0; skew < 8; skew++) run_example(*state, kernel, &regex, e, skew);
        }
    }
    fo_arena_release(&arena);
    for (size_t i = 0; i < FO_COUNT(modules); i++) fo_module_release(modules[i]);
}

static void patterns_get_the_cheaper_matcher(void **state) {
    static const struct {
        const char *pattern;
        int32_t group;
        bool automaton;
    } cases[] = {
        {"^(\\S+) (\\w+) \\[([^\\]]+)\\] \"([A-Z]+) ([^\"]*)\" (\\d{3}) (\\d+)$", 5, true},
        {"\\b(\\d{1,3}\\.){3}\\d{1,3}\\b", 0, true},
        {"[\\w.+-]{1,64}@([\\w-]{1,63}\\.)+[a-z]{2,6}", NO_GROUP, true},
        {"([0-9a-f]{32})", 1, true},
        {"(a*)*b", 1, true},
        {"(?:(\\d)\\.)+", NO_GROUP, true},
        {"(?:(\\d)\\.)+", 1, false},
        {"a(?=b)", NO_GROUP, false},
        {"(a)\\1", NO_GROUP, false},
        {"a*+b", NO_GROUP, false},
        {"[ab]*a[ab]{20}c", NO_GROUP, false},
        {"(\\d{100})x", 1, false},
        {"a{50000}b{50000}", NO_GROUP, false},
    };
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        fo_arena arena = {0};
        fo_error err;
        fo_regex regex;
        ASSERT_OK(compile(cases[i].pattern, cases[i].group, false, &arena, &regex, &err));
        if ((regex.matcher == &fo_regex_automaton) != cases[i].automaton) {
            fail_msg("/%s/ gets %s", cases[i].pattern, regex.matcher->file);
        }
        fo_arena_release(&arena);
    }
}

static void assert_refused(const char *pattern, int32_t group, const char *reason) {
    fo_arena arena = {0};
    fo_error err = {0};
    fo_regex regex;
    fo_status st = compile(pattern, group, false, &arena, &regex, &err);
    if (st != FO_UNSUPPORTED || !strstr(err.message, reason)) {
        fail_msg("/%.60s/: status %d, \"%s\"", pattern, (int)st, err.message);
    }
    fo_arena_release(&arena);
}

static void refusals_name_their_cause(void **state) {
    static const struct {
        const char *pattern;
        int32_t group;
        const char *reason;
    } cases[] = {
        {"(a", 0, "'(' is not closed"},
        {"a)", 0, "')' closes nothing"},
        {"[a", 0, "'[' is not closed"},
        {"[z-a]", 0, "runs backwards"},
        {"*a", 0, "nothing to repeat"},
        {"a{,2}", 0, "starts no count"},
        {"a\\", 0, "ends with a backslash"},
        {"\\y", 0, "bad escape starts with \\y"},
        {"(?P<n>a)", 0, "no known kind of group"},
        {"(?<n>a)(?<n>b)", 0, "same name"},
        {"\xff", 0, "not UTF-8"},
        {"(a)", 2, "no group 2"},
        {"\\p{IsGreek}", 0, "\\p{IsGreek}"},
        {"(?U)\\w", 0, "(?U)"},
        {"(?iu)\u00e9", 0, "under (?iu)"},
        {"\\Ga", 0, "\\G"},
        {"\\ud83d", 0, "surrogate"},
        {"(?<=a*)b", 0, "lookbehind"},
        {"[a&&]", 0, "\"&&\""},
        {"(?:(\\w)+,)+", 1, "inside another repeat"},
        {"(?:a|(?=(b))c)*", 1, "inside a lookaround"},
        /* Java matches "ab", on its second try at the "b". */
        {"^(?>a?)*(?:\\1|(?=(b))x)$", 0, "inside a lookaround"},
        {"a{50001}", 0, "count above 50000"},
        {"(?:(?:ab){1000}){1000}", 0, "too large"},
        {"(?:(?:(?:){50000}){50000}){50000}", 0, "too large"},
    };
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        assert_refused(cases[i].pattern, cases[i].group, cases[i].reason);
    }
    static const struct {
        const char *part;
        int count;
        const char *reason;
    } floods[] = {{"(", 101, "nests"}, {"[", 101, "nests"}, {"a", 32769, "longer than"}};
    for (size_t i = 0; i < FO_COUNT(floods); i++) {
        fo_buf pattern = {0};
        repeat(&pattern, floods[i].part, floods[i].count);
        assert_refused(pattern.data, 0, floods[i].reason);
        fo_buf_release(&pattern);
    }
}

static void long_texts_cost_only_the_backtracker(void **state) {
    fo_buf text = {0};
    repeat(&text, "ab", FO_ROW_FUEL);
    fo_arena arena = {0};
    fo_error err;
    fo_regex automaton, backtracker;
    ASSERT_OK(compile("((?:a|b)+)+$", 1, false, &arena, &automaton, &err));
    ASSERT_OK(compile("((?:a|b)+)+$", 1, true, &arena, &backtracker, &err));
    search_result result = search(&automaton, fo_buf_str(&text), 0);
    assert_int_equal(result.verdict, FO_ROW_KEPT);
    assert_int_equal(result.spans[0].end, text.len);
    assert_int_equal(search(&backtracker, fo_buf_str(&text), 0).verdict, FO_ROW_RETRY);
    fo_arena_release(&arena);
    fo_buf_release(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(both_matchers_answer_the_examples),
        cmocka_unit_test(patterns_get_the_cheaper_matcher),
        cmocka_unit_test(refusals_name_their_cause),
        cmocka_unit_test(long_texts_cost_only_the_backtracker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
