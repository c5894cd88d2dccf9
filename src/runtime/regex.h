/* regex.h: what the two matchers share. Each has three routines, for a program that
 * fo_regex_compile made for it, and any of them may give up its row:
 *
 *   bool find(fo_row *, fo_text program, fo_text s, int32_t from, fo_span *spans)
 *       Matcher.find from byte `from`, where a character starts. Anchors and lookbehind see all of
 *       `s`. After a match, `spans` has an item for each wanted group. A loop over matches must
 *       defer an empty one before a four-byte character: Java resumes between its surrogates.
 *   bool test(fo_row *, fo_text program, fo_text s)
 *       rlike, for a program with no wanted group.
 *   fo_text extract(fo_row *, fo_text program, fo_text s)
 *       regexp_extract, for a program with one: a view of `s`, empty if the group is unmatched. */
#ifndef FO_RUNTIME_REGEX_H
#define FO_RUNTIME_REGEX_H

#include "runtime/bits.h"
#include "runtime/row.h"

/* Byte offsets; both are -1 for a group that took no part in the match. */
typedef struct fo_span {
    int32_t start, end;
} fo_span;

FO_INLINE fo_text fo_span_text(fo_text s, fo_span span) {
    return fo_text_of(span.start > 0 ? s.data + span.start : s.data, span.end - span.start);
}

/* Matchers read symbols: code points, and these. */
enum {
    FO_SYMBOL_INVALID = -1,    /* not UTF-8 */
    FO_SYMBOL_LAST = 0x200000, /* added to a line terminator with nothing after it, "\r\n" too */
    FO_SYMBOL_END = 0x400000,
};

typedef struct fo_symbol {
    int32_t value, size;
} fo_symbol;

/* All that an anchor asks about the symbol on one side of it. */
typedef enum fo_side {
    FO_SIDE_EDGE,
    FO_SIDE_LF,
    FO_SIDE_CR,
    FO_SIDE_BREAK, /* one of the line terminators beyond ASCII */
    FO_SIDE_LAST_LF,
    FO_SIDE_LAST_CR,
    FO_SIDE_LAST_BREAK,
    FO_SIDE_WORD,
    FO_SIDE_OTHER,
    FO_SIDE_FOREIGN, /* only the JDK's tables know if it belongs to a word */
    FO_SIDES,
} fo_side;

FO_INLINE bool fo_symbol_is_break(int32_t c) { return c == 0x85 || (c | 1) == 0x2029; }

FO_INLINE fo_side fo_symbol_side(int32_t symbol) {
    int32_t c = symbol & ~FO_SYMBOL_LAST;
    bool last = c != symbol;
    if (symbol == FO_SYMBOL_END) return FO_SIDE_EDGE;
    if (c == '\n') return last ? FO_SIDE_LAST_LF : FO_SIDE_LF;
    if (c == '\r') return last ? FO_SIDE_LAST_CR : FO_SIDE_CR;
    if (fo_symbol_is_break(c)) return last ? FO_SIDE_LAST_BREAK : FO_SIDE_BREAK;
    if (c >= 0x80) return FO_SIDE_FOREIGN;
    bool word = (uint32_t)((c | 0x20) - 'a') < 26 || (uint32_t)(c - '0') < 10 || c == '_';
    return word ? FO_SIDE_WORD : FO_SIDE_OTHER;
}

FO_INLINE fo_side fo_side_before(fo_text s, int32_t at) {
    if (at == 0) return FO_SIDE_EDGE;
    const uint8_t *end = s.data + at;
    if (end[-1] < 0x80) return fo_symbol_side(end[-1]);
    if (at >= 2 && end[-2] == 0xc2 && end[-1] == 0x85) return FO_SIDE_BREAK;
    if (at >= 3 && end[-3] == 0xe2 && end[-2] == 0x80 && (end[-1] | 1) == 0xa9) {
        return FO_SIDE_BREAK;
    }
    return FO_SIDE_FOREIGN;
}

FO_INLINE fo_symbol fo_symbol_at(fo_text s, int32_t at) {
    fo_symbol end = {FO_SYMBOL_END, 0}, invalid = {FO_SYMBOL_INVALID, 0};
    int32_t left = s.size - at;
    if (left <= 0) return end;
    uint32_t bytes = fo_load32(s.data + at);
    int32_t c = (int32_t)(bytes & 0xff), size = 1;
    if (c >= 0x80) {
        size = c >= 0xf0 ? 4 : c >= 0xe0 ? 3 : 2;
        if (c < 0xc2 || c > 0xf4 || size > left) return invalid;
        c &= 0x7f >> size;
        for (int32_t i = 1; i < size; i++) {
            if ((bytes >> 8 * i & 0xc0) != 0x80) return invalid;
            c = c << 6 | (int32_t)(bytes >> 8 * i & 0x3f);
        }
        bool overlong = c < 1 << (5 * size - 4);
        if ((size > 2 && overlong) || c > 0x10ffff || c >> 11 == 0xd800 >> 11) return invalid;
    }
    bool last = size == left ? c == '\n' || c == '\r' || fo_symbol_is_break(c)
                             : left == 2 && (bytes & 0xffff) == ('\r' | '\n' << 8);
    fo_symbol symbol = {last ? c + FO_SYMBOL_LAST : c, size};
    return symbol;
}

/* A function from symbols to bytes is a sorted list of steps, each `first symbol << 8 | byte`. */
FO_INLINE uint32_t fo_steps_find(const uint32_t *steps, int32_t count, int32_t symbol) {
    while (count > 1) {
        int32_t half = count / 2;
        if ((int32_t)(steps[half] >> 8) <= symbol) steps += half;
        count -= half;
    }
    return steps[0] & 0xff;
}

enum { FO_PREFIX_PROBES = 3, FO_PREFIX_BYTES = 8 };

/* What is known of where a match can start. In each probe, the byte at `offset` from there has
 * `bits` under `mask`. These two are repeated to fill a word. */
typedef struct fo_prefix {
    uint64_t mask[FO_PREFIX_PROBES], bits[FO_PREFIX_PROBES];
    uint64_t literal; /* the first `literal_size` bytes of every match */
    uint8_t offset[FO_PREFIX_PROBES], literal_size;
    bool probed;   /* the probes are worth trying */
    bool anchored; /* only at the start of the text */
    bool wide;     /* perhaps at the second half of a surrogate pair, which Java tries too */
} fo_prefix;

/* The first position from `at` that passes the probes, or any that is not in the text. */
#if !FO_GPU && defined(__SSE2__)

typedef uint64_t fo_words2 __attribute__((vector_size(16), aligned(1), may_alias));
typedef char fo_bytes16 __attribute__((vector_size(16)));

FO_INLINE uint32_t fo_prefix_probe16(const fo_prefix *p, const uint8_t *at) {
#define FO_PROBE(i) ((*(const fo_words2 *)(at + p->offset[i]) ^ p->bits[i]) & p->mask[i])
    fo_bytes16 wrong = (fo_bytes16)(FO_PROBE(0) | FO_PROBE(1) | FO_PROBE(2));
#undef FO_PROBE
    return (uint32_t)__builtin_ia32_pmovmskb128((fo_bytes16)(wrong == 0));
}

FO_INLINE int64_t fo_prefix_probe(const fo_prefix *p, fo_text s, int64_t at) {
    for (; at < s.size; at += 48) {
        uint64_t passed = fo_prefix_probe16(p, s.data + at) |
                          (uint64_t)fo_prefix_probe16(p, s.data + at + 16) << 16 |
                          (uint64_t)fo_prefix_probe16(p, s.data + at + 32) << 32;
        if (passed) return at + fo_trailing_zeros(passed);
    }
    return at;
}

#else

/* Loads are what a card pays for, so each aligned word is loaded once and shifted for the probes.
 */
FO_INLINE int64_t fo_prefix_probe(const fo_prefix *p, fo_text s, int64_t at) {
    typedef uint64_t __attribute__((may_alias)) word;
    const uint64_t ones = 0x0101010101010101ULL;
    int32_t early = (int32_t)((uintptr_t)(s.data + at) & 7);
    const word *words = (const word *)(s.data + at - early);
    uint64_t low = *words, wrong = (1ULL << 8 * early) - 1;
    for (at -= early; at < s.size; at += 8) {
        uint64_t high = *++words;
        for (int i = 0; i < FO_PREFIX_PROBES; i++) {
            uint64_t bytes = low >> 8 * p->offset[i] | high << 1 << (63 - 8 * p->offset[i]);
            wrong |= (bytes ^ p->bits[i]) & p->mask[i];
        }
        uint64_t passed = (wrong - ones) & ~wrong & ones << 7;
        if (passed) return at + fo_trailing_zeros(passed) / 8;
        low = high;
        wrong = 0;
    }
    return at;
}

#endif

/* The first position from `at` where a match may start, or -1. Bytes that are not UTF-8 can be
 * passed over, since Java's decoder never takes a valid character into their replacement. */
FO_INLINE int32_t fo_prefix_skip(const fo_prefix *prefix, fo_text s, int32_t at) {
    if (!prefix->probed) return at;
    for (int64_t i = at; i < s.size; i++) {
        i = fo_prefix_probe(prefix, s, i);
        if (i >= s.size) break;
        if ((s.data[i] & 0xc0) != 0x80) return (int32_t)i;
    }
    return -1;
}

#endif
