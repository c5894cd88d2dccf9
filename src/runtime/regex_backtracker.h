/* regex_backtracker.h: runs a pattern's instructions, trying choices in Java's order; see regex.h.
 *
 * Each instruction and each character costs a unit of the row's fuel. The slots and the stack
 * borrow the row's free scratch memory for the length of a call. */
#ifndef FO_RUNTIME_REGEX_BACKTRACKER_H
#define FO_RUNTIME_REGEX_BACKTRACKER_H

#include "runtime/regex_code.h"

typedef struct fo_bt_set {
    uint32_t ascii[4];
    int32_t steps, step_count; /* a byte offset; the steps say which other symbols belong */
} fo_bt_set;

/* The instructions follow it. */
typedef struct __attribute__((aligned(16))) fo_bt_program {
    fo_prefix prefix;
    int32_t sets; /* a byte offset */
    int32_t wanted, groups, slots;
    bool ascii_only; /* the sets are not known beyond ASCII */
} fo_bt_program;

/* A choice to come back to. With a negative `pc` it restores slot ~pc to `at` instead. */
typedef struct fo_bt_frame {
    int32_t pc, at;
    int32_t more; /* how many more characters a RUN may give back or a BACK may step over */
} fo_bt_frame;

typedef struct fo_bt {
    fo_row row; /* a copy, so that it can live in registers */
    const fo_bt_program *program;
    fo_text s;
    int32_t *slots;
    fo_bt_frame *stack;
    int32_t depth, capacity, pc, at;
} fo_bt;

/* Routines that give false have failed here or given up the row. */
FO_INLINE bool fo_bt_defer(fo_bt *m) {
    fo_row_defer(&m->row);
    return false;
}

FO_INLINE bool fo_bt_push(fo_bt *m, int32_t pc, int32_t at, int32_t more) {
    if (m->depth == m->capacity) {
        m->row.verdict = FO_ROW_RETRY;
        return false;
    }
    fo_bt_frame frame = {pc, at, more};
    m->stack[m->depth++] = frame;
    return true;
}

FO_INLINE bool fo_bt_store(fo_bt *m, int32_t slot, int32_t value) {
    if (!fo_bt_push(m, ~slot, m->slots[slot], 0)) return false;
    m->slots[slot] = value;
    return true;
}

/* FO_SYMBOL_INVALID too for a symbol that the program knows nothing about. */
FO_ROUTINE fo_symbol fo_bt_symbol(const fo_bt_program *program, fo_text s, int32_t at) {
    fo_symbol symbol = fo_symbol_at(s, at);
    if (symbol.size > 1 && program->ascii_only) symbol.value = FO_SYMBOL_INVALID;
    return symbol;
}

/* Takes up to `most` characters of a set, and gives their number. */
FO_INLINE int32_t fo_bt_take(fo_bt *m, int32_t set_number, int32_t most) {
    const uint8_t *base = (const uint8_t *)m->program;
    const fo_bt_set *set = (const fo_bt_set *)(base + m->program->sets) + set_number;
    int32_t count = 0;
    for (; count < most && m->at < m->s.size; count++) {
        uint32_t byte = m->s.data[m->at];
        if (byte < 0x80) {
            if (!(set->ascii[byte / 32] >> byte % 32 & 1)) break;
            m->at++;
            continue;
        }
        fo_symbol symbol = fo_bt_symbol(m->program, m->s, m->at);
        if (symbol.value == FO_SYMBOL_INVALID) return fo_bt_defer(m);
        const uint32_t *steps = (const uint32_t *)(base + set->steps);
        if (!fo_steps_find(steps, set->step_count, symbol.value & ~FO_SYMBOL_LAST)) break;
        m->at += symbol.size;
    }
    return count;
}

FO_INLINE bool fo_bt_run(fo_bt *m, fo_regex_instruction run) {
    int32_t count = fo_bt_take(m, run.a, run.c);
    if (!fo_row_spend(&m->row, count) || count < run.b) return false;
    return count == run.b || run.op == FO_RX_GRAB || fo_bt_push(m, m->pc - 1, m->at, count - run.b);
}

/* Steps back over a character that may not have been read yet. Java's lookbehind counts a pair of
 * surrogates as one character or two, depending on the rest of the pattern. */
FO_INLINE bool fo_bt_step_back(fo_bt *m) {
    if (m->at == 0) return false;
    int32_t end = m->at--;
    if (m->s.data[m->at] < 0x80) return true;
    while (m->at > 0 && end - m->at < 3 && (m->s.data[m->at] & 0xc0) == 0x80) m->at--;
    fo_symbol symbol = fo_bt_symbol(m->program, m->s, m->at);
    return (symbol.value != FO_SYMBOL_INVALID && m->at + symbol.size == end) || fo_bt_defer(m);
}

FO_INLINE bool fo_bt_back(fo_bt *m, int32_t least, int32_t more) {
    if (!fo_row_spend(&m->row, FO_MIN(least, m->at))) return false;
    for (int32_t i = 0; i < least; i++) {
        if (!fo_bt_step_back(m)) return false;
    }
    return more == 0 || fo_bt_push(m, m->pc - 1, m->at, more);
}

FO_INLINE bool fo_bt_anchor(fo_bt *m, fo_anchor anchor) {
    int32_t next = fo_bt_symbol(m->program, m->s, m->at).value;
    if (next == FO_SYMBOL_INVALID) return fo_bt_defer(m);
    fo_answer answer = fo_anchor_holds(anchor, fo_side_before(m->s, m->at), fo_symbol_side(next));
    return answer == FO_ANSWER_UNKNOWN ? fo_bt_defer(m) : answer == FO_ANSWER_YES;
}

FO_INLINE int32_t fo_bt_fold(int32_t c, bool fold) {
    return fold && (uint32_t)(c - 'A') < 26 ? c | 0x20 : c;
}

FO_INLINE bool fo_bt_backref(fo_bt *m, const int32_t *group, bool fold) {
    bool replacement = false; /* U+FFFD equals bytes that are not UTF-8 */
    for (int32_t i = group[0]; i < group[1]; i++, m->at++) {
        int32_t wanted = m->s.data[i], found = m->at < m->s.size ? m->s.data[m->at] : -1;
        if (fold && wanted >= 0xf0) return fo_bt_defer(m); /* JDKs count its halves differently */
        replacement |= wanted == 0xef;
        if (fo_bt_fold(wanted, fold) != fo_bt_fold(found, fold)) {
            return replacement && fo_bt_defer(m);
        }
        if (!fo_row_spend(&m->row, 1)) return false;
    }
    return group[0] >= 0;
}

/* `pc` is already past the instruction. */
FO_INLINE bool fo_bt_execute(fo_bt *m, fo_regex_instruction i) {
    int32_t group = FO_RX_GROUP_SLOTS * i.a;
    switch (i.op) {
    case FO_RX_CHAR: return fo_bt_take(m, i.a, 1) == 1;
    case FO_RX_SPLIT: m->pc = i.a; return fo_bt_push(m, i.b, m->at, 0);
    case FO_RX_JUMP: m->pc = i.a; return true;
    case FO_RX_ANCHOR: return fo_bt_anchor(m, (fo_anchor)i.a);
    case FO_RX_OPEN: return fo_bt_store(m, group + 2, m->at);
    case FO_RX_CLOSE:
        return fo_bt_store(m, group, m->slots[group + 2]) && fo_bt_store(m, group + 1, m->at);
    case FO_RX_MARK: return fo_bt_store(m, i.a, m->at);
    case FO_RX_IF_EMPTY:
        if (m->slots[i.a] == m->at) m->pc = i.b;
        return true;
    case FO_RX_RUN:
    case FO_RX_GRAB: return fo_bt_run(m, i);
    case FO_RX_BACKREF: return fo_bt_backref(m, m->slots + group, i.b);
    case FO_RX_ENTER:
        m->slots[i.a] = m->at;
        m->slots[i.a + 1] = m->depth;
        return true;
    case FO_RX_CUT:
        if (i.b) m->at = m->slots[i.a];
        m->depth = m->slots[i.a + 1];
        return true;
    case FO_RX_BACK: return fo_bt_back(m, i.b, i.c - i.b);
    case FO_RX_ARRIVE: return m->slots[i.a] == m->at;
    default: return false;
    }
}

/* Takes up the latest choice that is left. */
FO_INLINE bool fo_bt_retreat(fo_bt *m, const fo_regex_instruction *code) {
    while (m->depth > 0 && m->row.verdict == FO_ROW_KEPT) {
        fo_bt_frame frame = m->stack[--m->depth];
        if (frame.pc < 0) {
            m->slots[~frame.pc] = frame.at;
            continue;
        }
        m->pc = frame.pc;
        m->at = frame.at;
        if (frame.more == 0) return true;
        if (code[m->pc++].op == FO_RX_BACK) {
            if (fo_bt_back(m, 1, frame.more - 1)) return true;
            continue;
        }
        do m->at--;
        while ((m->s.data[m->at] & 0xc0) == 0x80);
        return frame.more == 1 || fo_bt_push(m, frame.pc, m->at, frame.more - 1);
    }
    return false;
}

FO_INLINE bool fo_bt_match_at(fo_bt *m, int32_t start) {
    const fo_regex_instruction *code = (const fo_regex_instruction *)(m->program + 1);
    m->pc = 0;
    m->at = start;
    while (m->row.verdict == FO_ROW_KEPT && fo_row_spend(&m->row, 1)) {
        fo_regex_instruction next = code[m->pc++];
        if (next.op == FO_RX_MATCH) return true;
        if (!fo_bt_execute(m, next) && !fo_bt_retreat(m, code)) break;
    }
    return false;
}

FO_INLINE bool fo_bt_search(fo_bt *m, int32_t start) {
    const fo_prefix *prefix = &m->program->prefix;
    while ((start = fo_prefix_skip(prefix, m->s, start)) >= 0) {
        if (fo_bt_match_at(m, start)) return true;
        if (m->row.verdict != FO_ROW_KEPT || start == m->s.size || prefix->anchored) break;
        if (m->s.data[start] < 0x80) {
            start++;
            continue;
        }
        fo_symbol symbol = fo_bt_symbol(m->program, m->s, start);
        if (symbol.value == FO_SYMBOL_INVALID) return fo_bt_defer(m);
        if (symbol.size == 4 && prefix->wide) return fo_bt_defer(m);
        start += symbol.size;
    }
    return false;
}

FO_ROUTINE bool fo_bt_find(fo_row *row, fo_text program, fo_text s, int32_t from, fo_span *spans) {
    fo_bt m = {*row, (const fo_bt_program *)program.data, s, NULL, NULL, 0, 0, 0, 0};
    m.slots = (int32_t *)fo_row_alloc(&m.row, m.program->slots * (int64_t)sizeof *m.slots);
    bool found = false;
    if (m.slots) {
        for (int32_t i = 0; i < FO_RX_GROUP_SLOTS * m.program->groups; i++) m.slots[i] = -1;
        m.stack = (fo_bt_frame *)m.row.free;
        m.capacity = (int32_t)(FO_MIN(m.row.end - m.row.free, INT32_MAX) / sizeof *m.stack);
        found = fo_bt_search(&m, from);
    }
    const int32_t *group = m.slots;
    for (int32_t i = 0; found && i < m.program->wanted; i++, group += FO_RX_GROUP_SLOTS) {
        spans[i].start = group[0];
        spans[i].end = group[1];
    }
    row->fuel = m.row.fuel;
    row->verdict = m.row.verdict;
    return found;
}

FO_INLINE bool fo_bt_test(fo_row *row, fo_text program, fo_text s) {
    fo_span unused;
    return fo_bt_find(row, program, s, 0, &unused);
}

FO_INLINE fo_text fo_bt_extract(fo_row *row, fo_text program, fo_text s) {
    fo_span span = {-1, -1};
    fo_bt_find(row, program, s, 0, &span);
    return fo_span_text(s, span);
}

#endif
