#include "regex/alphabet.h"

#include <stdlib.h>
#include <string.h>

/* Sets times stretches. */
enum { MAX_WORK = 1 << 21 };

/* Symbols from `first` up to the next stretch, which all behave alike. */
typedef struct stretch {
    int32_t first;
    uint8_t column, trait;
} stretch;

typedef struct partition {
    stretch *stretches;
    size_t count;
    int32_t classes;
} partition;

/* Where a symbol's side may change, beyond ASCII. */
static const int32_t side_edges[] = {
    0x80,
    0x85,
    0x86,
    0x2028,
    0x202a,
    FO_SYMBOL_LAST + '\n',
    FO_SYMBOL_LAST + '\r',
    FO_SYMBOL_LAST + 0x85,
    FO_SYMBOL_LAST + 0x2028,
    FO_SYMBOL_LAST + 0x2029,
    FO_SYMBOL_END,
};

static bool anchors_agree(uint32_t anchors, fo_side a, fo_side b) {
    for (fo_anchor anchor = 0; anchor < FO_ANCHORS; anchor++) {
        for (fo_side other = 0; (anchors >> anchor & 1) && other < FO_SIDES; other++) {
            if (fo_anchor_holds(anchor, a, other) != fo_anchor_holds(anchor, b, other) ||
                fo_anchor_holds(anchor, other, a) != fo_anchor_holds(anchor, other, b)) {
                return false;
            }
        }
    }
    return true;
}

static void find_alike_sides(const fo_regex_code *code, fo_side alike[FO_SIDES]) {
    uint32_t anchors = 0;
    for (int32_t pc = 0; pc < code->count; pc++) {
        if (code->instructions[pc].op == FO_RX_ANCHOR) anchors |= 1U << code->instructions[pc].a;
    }
    for (fo_side side = 0; side < FO_SIDES; side++) {
        alike[side] = 0;
        while (!anchors_agree(anchors, alike[side], side)) alike[side]++;
    }
}

static int by_first(const void *a, const void *b) {
    return ((const stretch *)a)->first - ((const stretch *)b)->first;
}

static bool cut_into_stretches(const fo_regex_code *code, fo_arena *arena, partition *p) {
    size_t count = 0x80 + FO_COUNT(side_edges);
    for (int32_t i = 0; i < code->sets.count; i++) count += 2 * fo_regex_code_set(code, i).count;
    stretch *all = FO_NEW(arena, stretch, count), *next = all;
    if (!all) return false;
    for (int32_t c = 0; c < 0x80; c++) next++->first = c;
    for (size_t i = 0; i < FO_COUNT(side_edges); i++) next++->first = side_edges[i];
    for (int32_t i = 0; i < code->sets.count; i++) {
        fo_charset set = fo_regex_code_set(code, i);
        for (size_t j = 0; j < set.count; j++) {
            next++->first = set.ranges[j].first;
            next++->first = FO_MIN(set.ranges[j].last + 1, FO_LAST_CODE_POINT);
        }
    }
    qsort(all, count, sizeof *all, by_first);
    *p = (partition){all, 1, 1};
    for (size_t i = 1; i < count; i++) {
        if (all[i].first != all[p->count - 1].first) all[p->count++] = all[i];
    }
    return true;
}

/* Splits each class by whether its stretches have the trait. False for too many classes. */
static bool refine(partition *p) {
    uint8_t renamed[FO_ALPHABET_MAX_CLASSES][2] = {0};
    p->classes = 1;
    for (stretch *s = p->stretches; s < p->stretches + p->count; s++) {
        uint8_t *name = &renamed[s->column][s->trait];
        if (!*name && p->classes == FO_ALPHABET_MAX_CLASSES) return false;
        if (!*name) *name = (uint8_t)p->classes++;
        s->column = *name;
    }
    return true;
}

static bool is_member(const fo_regex_code *code, int32_t set_number, int32_t symbol) {
    fo_charset set = fo_regex_code_set(code, set_number);
    return fo_charset_has(&set, symbol & ~FO_SYMBOL_LAST);
}

#define REFINE_BY(p, symbol, condition)                                                            \
    do {                                                                                           \
        for (size_t i = 0; i < (p)->count; i++) {                                                  \
            int32_t symbol = (p)->stretches[i].first;                                              \
            (p)->stretches[i].trait = (condition);                                                 \
        }                                                                                          \
        if (!refine(p)) return false;                                                              \
    } while (0)

static bool classify(const fo_regex_code *code, const fo_side alike[FO_SIDES], partition *p) {
    if (p->count * (size_t)code->sets.count > MAX_WORK) return false;
    REFINE_BY(p, symbol, symbol == FO_SYMBOL_END);
    REFINE_BY(p, symbol, code->ascii_only && (symbol & ~FO_SYMBOL_LAST) >= 0x80);
    for (fo_side side = 0; side < FO_SIDES; side++) {
        REFINE_BY(p, symbol, alike[fo_symbol_side(symbol)] == side);
    }
    for (int32_t set = 0; set < code->sets.count; set++) {
        REFINE_BY(p, symbol, is_member(code, set, symbol));
    }
    return true;
}

/* A line terminator is decoded even in ASCII, to see if it is the last. */
static void record(fo_alphabet *alphabet, stretch s) {
    alphabet->examples[s.column] = s.first;
    int32_t count = alphabet->step_count;
    if (s.first < 0x80 && s.first != '\n' && s.first != '\r') {
        alphabet->byte_classes[s.first] = s.column;
    } else if (count == 0 || (uint8_t)alphabet->steps[count - 1] != s.column) {
        alphabet->steps[alphabet->step_count++] = (uint32_t)s.first << 8 | s.column;
    }
}

fo_status fo_alphabet_of(const fo_regex_code *code, fo_arena *arena, fo_alphabet *out,
                         fo_error *err) {
    memset(out, 0, sizeof *out);
    find_alike_sides(code, out->alike);
    partition p;
    if (!cut_into_stretches(code, arena, &p)) return FO_REGEX_NO_MEMORY(err);
    if (!classify(code, out->alike, &p)) {
        return fo_fail(err, FO_UNSUPPORTED, "the pattern tells too many characters apart");
    }
    out->count = p.classes;
    out->steps = FO_NEW(arena, uint32_t, p.count);
    out->members = fo_arena_array(arena, (size_t)code->sets.count, (size_t)out->count);
    if (!out->steps || !out->members) return FO_REGEX_NO_MEMORY(err);
    for (size_t i = 0; i < p.count; i++) record(out, p.stretches[i]);
    for (int32_t set = 0; set < code->sets.count; set++) {
        for (int32_t column = 1; column < out->count; column++) {
            out->members[set * out->count + column] = is_member(code, set, out->examples[column]);
        }
    }
    return FO_OK;
}
