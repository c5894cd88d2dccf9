/* lines_kernels.h: finds where lines end. A thread takes a stretch of 64 bytes, and makes a word
 * with a bit for each. */
#ifndef FO_FORMATS_TEXT_LINES_KERNELS_H
#define FO_FORMATS_TEXT_LINES_KERNELS_H

#include "runtime/grid.h"
#include "runtime/search.h"

enum { FO_STRETCH = 64, FO_LONGEST_LINE_END = 16 };

typedef struct fo_line_rule {
    uint8_t end[FO_LONGEST_LINE_END]; /* no two occurrences of it can overlap */
    int32_t end_size;                 /* 0 for any of LF, CR and CRLF */
    uint8_t quote, escape;            /* no line ends between quotes, unless `quote` is 0 */
} fo_line_rule;

#if !FO_GPU && defined(__SSE2__)

FO_INLINE uint64_t fo_stretch_equal(const uint8_t *at, uint8_t byte) {
    typedef char sixteen __attribute__((vector_size(16), may_alias));
    uint64_t bits = 0;
    for (int i = 0; i < FO_STRETCH; i += 16)
        bits |= (uint64_t)__builtin_ia32_pmovmskb128(
                    (sixteen)(*(const sixteen *)(at + i) == (char)byte))
                << i;
    return bits;
}

#else

/* The product gathers the high bit of each byte in the top one. */
FO_INLINE uint64_t fo_stretch_equal(const uint8_t *at, uint8_t byte) {
    uint64_t bits = 0;
    for (int i = 0; i < FO_STRETCH; i += 8) {
        uint64_t word = *(const uint64_t *)(at + i);
        bits |= fo_zero_bytes(word ^ FO_EACH_BYTE(byte)) * 0x0002040810204081ULL >> 56 << i;
    }
    return bits;
}

#endif

FO_INLINE uint64_t fo_first_bits(int64_t count) {
    return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

FO_INLINE int64_t fo_count_bits(uint64_t bits) {
    /* The library cannot count on a CPU's instruction for this, and few lines are very short. */
    if (!FO_GPU && !(bits & (bits - 1))) return bits != 0;
    return fo_popcount((uint32_t)bits) + fo_popcount((uint32_t)(bits >> 32));
}

typedef struct fo_mark_args {
    const uint8_t *bytes; /* start on a line, and on a 16-byte boundary */
    int64_t size, stretches;
    bool is_last; /* no bytes follow */
    fo_line_rule rule;
    const int64_t *quotes_before; /* each stretch; with these, `marks` starts as the quotes */
    uint64_t *marks;
    int64_t *counts;
} fo_mark_args;

typedef fo_mark_args fo_mark_quotes_args, fo_mark_ends_args;

FO_INLINE bool fo_is_escaped(const uint8_t *bytes, int64_t at, uint8_t escape) {
    int64_t first = at;
    while (first > 0 && bytes[first - 1] == escape) first--;
    return (at - first) & 1;
}

/* A doubled quote closes and opens again, so it needs no rule of its own. */
FO_KERNEL(fo_mark_quotes) {
    FO_EACH (i, args.stretches) {
        int64_t base = i * FO_STRETCH;
        uint64_t quotes =
            fo_stretch_equal(args.bytes + base, args.rule.quote) & fo_first_bits(args.size - base);
        for (uint64_t left = args.rule.escape == args.rule.quote ? 0 : quotes; left;
             left &= left - 1)
            if (fo_is_escaped(args.bytes, base + fo_trailing_zeros(left), args.rule.escape))
                quotes ^= left & (0 - left);
        args.marks[i] = quotes;
        args.counts[i] = fo_count_bits(quotes);
    }
}

FO_INLINE uint64_t fo_between_quotes(uint64_t quotes, int64_t quotes_before) {
    for (int shift = 1; shift < 64; shift *= 2) quotes ^= quotes << shift;
    return quotes_before & 1 ? ~quotes : quotes;
}

/* A CR that is the last byte so far may yet be half of a CRLF. */
FO_INLINE uint64_t fo_usual_ends(const fo_mark_args *args, int64_t base) {
    int64_t left = args->size - base;
    uint64_t feeds = fo_stretch_equal(args->bytes + base, '\n') & fo_first_bits(left);
    uint64_t returns = fo_stretch_equal(args->bytes + base, '\r') & ~(feeds >> 1) &
                       fo_first_bits(left - !args->is_last);
    if (returns >> 63 && left > FO_STRETCH && args->bytes[base + FO_STRETCH] == '\n')
        returns &= UINT64_MAX >> 1;
    return feeds | returns;
}

FO_INLINE uint64_t fo_chosen_ends(const fo_mark_args *args, int64_t base) {
    int32_t before = args->rule.end_size - 1;
    uint64_t ends = fo_stretch_equal(args->bytes + base, args->rule.end[before]) &
                    fo_first_bits(args->size - base);
    for (uint64_t left = before ? ends : 0; left; left &= left - 1) {
        int64_t first = base + fo_trailing_zeros(left) - before;
        bool matches = first >= 0;
        for (int32_t i = 0; matches && i < before; i++)
            matches = args->bytes[first + i] == args->rule.end[i];
        if (!matches) ends ^= left & (0 - left);
    }
    return ends;
}

/* Marks the last byte of each line's end. */
FO_KERNEL(fo_mark_ends) {
    FO_EACH (i, args.stretches) {
        uint64_t ends = args.rule.end_size ? fo_chosen_ends(&args, i * FO_STRETCH)
                                           : fo_usual_ends(&args, i * FO_STRETCH);
        if (args.quotes_before) ends &= ~fo_between_quotes(args.marks[i], args.quotes_before[i]);
        args.marks[i] = ends;
        args.counts[i] = fo_count_bits(ends);
    }
}

typedef struct fo_list_starts_args {
    const uint64_t *marks;
    const int64_t *marks_before;
    int64_t stretches;
    uint32_t first, beyond; /* the start of line 0, and of a line after one that has no end */
    uint32_t *starts;
} fo_list_starts_args;

FO_KERNEL(fo_list_starts) {
    FO_EACH (i, args.stretches) {
        uint32_t *next = args.starts + args.marks_before[i] + 1;
        for (uint64_t left = args.marks[i]; left; left &= left - 1)
            *next++ = (uint32_t)(i * FO_STRETCH + fo_trailing_zeros(left) + 1);
        if (i == args.stretches - 1) args.starts[0] = args.first, *next = args.beyond;
    }
}

typedef struct fo_view_lines_args {
    const uint8_t *bytes;
    int64_t size;
    int32_t end_size;
    const uint32_t *starts;
    int64_t count;
    fo_text *lines;
    int64_t *places; /* may be NULL; counted from `origin`, in bytes if `by_bytes` */
    int64_t origin;
    bool by_bytes;
} fo_view_lines_args;

FO_KERNEL(fo_view_lines) {
    FO_EACH (i, args.count) {
        int64_t start = args.starts[i], end = (int64_t)args.starts[i + 1] - 1;
        if (end < args.size && args.end_size)
            end -= args.end_size - 1;
        else if (end < args.size)
            end -= end > start && args.bytes[end - 1] == '\r';
        args.lines[i] = fo_text_of(args.bytes + start, (int32_t)(end - start));
        if (args.places) args.places[i] = args.origin + (args.by_bytes ? start : i);
    }
}

#endif
