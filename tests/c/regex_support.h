/* regex_support.h: what the tests and the fuzzer of regular expressions share. */
#ifndef FO_TESTS_REGEX_SUPPORT_H
#define FO_TESTS_REGEX_SUPPORT_H

#include <stdlib.h>

#include "regex/regex.h"
#include "runtime/regex_automaton.h"
#include "runtime/regex_backtracker.h"

enum { MOST_SPANS = 24, SEARCH_SCRATCH = 1 << 16 };

typedef struct search_result {
    fo_verdict verdict;
    bool found;
    fo_span spans[MOST_SPANS];
} search_result;

/* The first groups of a pattern, from group 0. */
static inline fo_regex_groups first_groups(int32_t count) {
    static int32_t numbers[MOST_SPANS];
    for (int32_t i = 0; i < MOST_SPANS; i++) numbers[i] = i;
    return (fo_regex_groups){numbers, (size_t)FO_MIN(count, MOST_SPANS)};
}

/* Searches a copy of `subject` that has no more readable bytes after it than a device gives. They
 * repeat the subject, to tempt a matcher that looks at them. */
static inline search_result search(const fo_regex *regex, fo_str subject, int32_t from) {
    static _Alignas(8) uint8_t scratch[SEARCH_SCRATCH];
    size_t skew = subject.len % 7;
    uint8_t *copy = calloc(1, skew + subject.len + FO_PADDING);
    if (!copy) abort();
    for (size_t i = 0; subject.len && i < subject.len + FO_PADDING; i++) {
        copy[skew + i] = (uint8_t)subject.data[i % subject.len];
    }
    fo_row row = {scratch, scratch + sizeof scratch, FO_ROW_FUEL, FO_ROW_KEPT, 0, NULL, NULL};
    search_result result = {0};
    result.found = (regex->matcher == &fo_regex_automaton ? fo_dfa_find : fo_bt_find)(
        &row, fo_text_of(regex->program.data, (int32_t)regex->program.len),
        fo_text_of(copy + skew, (int32_t)subject.len), from, result.spans);
    result.verdict = row.verdict;
    free(copy);
    return result;
}

#endif
