/* From this length difflib takes common characters for junk. */
enum { LONGEST = 199 };

typedef struct span {
    uint8_t a_from, a_to, b_from, b_to;
} span;

FO_FUNCTION bool is_plain(fo_text text) {
    for (int32_t i = 0; i < text.size; i++)
        if (text.data[i] > 127) return false;
    return text.size <= LONGEST;
}

/* Of equally long ones, that which starts first in a, and then in b. */
FO_FUNCTION span longest_match(fo_text a, fo_text b, span in) {
    span best = {0, 0, 0, 0};
    int longest = 0;
    for (int i = in.a_from; i + longest < in.a_to; i++)
        for (int j = in.b_from; j + longest < in.b_to; j++) {
            int n = 0;
            while (i + n < in.a_to && j + n < in.b_to && a.data[i + n] == b.data[j + n]) n++;
            if (n <= longest) continue;
            span found = {(uint8_t)i, (uint8_t)(i + n), (uint8_t)j, (uint8_t)(j + n)};
            best = found;
            longest = n;
        }
    return best;
}

FO_FUNCTION double rewrite(fo_call *call, fo_text a, fo_text b) {
    if (!is_plain(a) || !is_plain(b)) {
        fo_defer(call);
        return 0;
    }
    span pending[LONGEST + 1] = {{0, (uint8_t)a.size, 0, (uint8_t)b.size}};
    int count = 1, matched = 0;
    while (count) {
        span in = pending[--count], match = longest_match(a, b, in);
        if (match.a_from == match.a_to) continue;
        matched += match.a_to - match.a_from;
        span before = {in.a_from, match.a_from, in.b_from, match.b_from};
        span after = {match.a_to, in.a_to, match.b_to, in.b_to};
        pending[count++] = before;
        pending[count++] = after;
    }
    return a.size + b.size ? 2.0 * matched / (a.size + b.size) : 1.0;
}
