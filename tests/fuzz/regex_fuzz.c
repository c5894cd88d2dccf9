/* The input is a pattern, and after its last NUL a subject; without one it is both. Any pattern
 * must compile or be refused, and the two matchers must agree wherever both answer. */
#include <string.h>

#include "regex_support.h"

static void compare_matchers(fo_str pattern, fo_regex_groups wanted, fo_str subject,
                             int32_t *group_count) {
    fo_arena arena = {0};
    fo_error err;
    fo_regex best, plain;
    fo_status st = fo_regex_compile(pattern, wanted, &arena, &best, &err);
    if (st != FO_OK && st != FO_UNSUPPORTED) abort();
    if (st == FO_OK) {
        if (fo_regex_compile_backtracker(pattern, wanted, &arena, &plain, &err) != FO_OK) abort();
        *group_count = best.group_count;
        search_result a = search(&best, subject, 0), b = search(&plain, subject, 0);
        bool same = a.found == b.found && memcmp(a.spans, b.spans, sizeof a.spans) == 0;
        if (!same && a.verdict == FO_ROW_KEPT && b.verdict == FO_ROW_KEPT) abort();
    }
    fo_arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_str pattern = {(const char *)data, size}, subject = pattern;
    const char *nul = size ? memrchr(data, '\0', size) : NULL;
    if (nul) {
        pattern.len = (size_t)(nul - pattern.data);
        subject = (fo_str){nul + 1, size - pattern.len - 1};
    }
    int32_t group_count = -1;
    compare_matchers(pattern, first_groups(0), subject, &group_count);
    if (group_count >= 0) {
        compare_matchers(pattern, first_groups(group_count + 1), subject, &group_count);
    }
    return 0;
}
