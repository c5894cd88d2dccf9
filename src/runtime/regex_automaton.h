/* regex_automaton.h: runs a tagged DFA, in time linear in the text; see regex.h.
 *
 * Most bytes cost two look-ups, their class and then the next state. The few transitions that do
 * more, such as noting where a group starts, name an action. */
#ifndef FO_RUNTIME_REGEX_AUTOMATON_H
#define FO_RUNTIME_REGEX_AUTOMATON_H

#include "runtime/regex.h"

/* A state is the place of its row in the table, in units of FO_DFA_ROW_UNIT entries. An entry is a
 * state, FO_DFA_DECODE, or FO_DFA_ACTION plus the place of an action: a state or an outcome, a
 * count, and that many pairs of registers. Each pair is a move, its low byte the source; for
 * FO_DFA_ACCEPT it is a group, its low byte the start. */
enum {
    FO_DFA_ROW_UNIT = 4,
    FO_DFA_ACTION = 0x8000,
    FO_DFA_IDLE = 0xfffb, /* no match is under way, so the probes can skip ahead */
    FO_DFA_ACCEPT,
    FO_DFA_REJECT,
    FO_DFA_DEFER,
    FO_DFA_DECODE, /* in column 0, the class of bytes that are not a whole symbol */
};

/* Registers hold positions. These come before those that states name. */
enum { FO_DFA_UNSET, FO_DFA_HERE, FO_DFA_SPARE, FO_DFA_FIRST_REGISTER, FO_DFA_REGISTERS = 48 };

/* The table follows it. */
typedef struct fo_dfa {
    fo_prefix prefix;
    int32_t actions, steps; /* byte offsets; the steps give the class of a decoded symbol */
    int32_t step_count;
    uint16_t starts[FO_SIDES]; /* by what comes before */
    bool looks_back;           /* they are not all 0 */
    uint8_t leap_size;         /* so much of the prefix's literal leads to `leap_state` */
    uint16_t leap_state;
    uint8_t classes[256];
} fo_dfa;

FO_INLINE const uint16_t *fo_dfa_column(const fo_dfa *dfa, uint32_t column) {
    return (const uint16_t *)(dfa + 1) + column;
}

FO_INLINE uint32_t fo_dfa_start(const fo_dfa *dfa, fo_text s, int32_t *at) {
    if (dfa->looks_back) return dfa->starts[fo_side_before(s, *at)];
    int32_t size = dfa->leap_size;
    if (size == 0 || size > s.size - *at) return 0;
    if ((fo_load64(s.data + *at) ^ dfa->prefix.literal) << (64 - 8 * size)) return 0;
    *at += size;
    return dfa->leap_state;
}

/* Follows entries that are states, and gives the first that is not. */
#if FO_GPU

FO_INLINE uint32_t fo_dfa_glide(const fo_dfa *dfa, fo_text s, int32_t *at, uint32_t *state) {
    uint64_t word = 0;
    for (int32_t taken = 0; *at < s.size; ++*at, taken++) {
        word = taken % 8 ? word >> 8 : fo_load64(s.data + *at);
        uint32_t entry = fo_dfa_column(dfa, dfa->classes[word & 0xff])[*state * FO_DFA_ROW_UNIT];
        if (entry >= FO_DFA_ACTION) return entry;
        *state = entry;
    }
    return FO_DFA_DECODE;
}

#else

/* The time goes in waiting for each state, so the next must be one load away from it: the empty
 * asm keeps a compiler from adding the state in first. While it stays the same there is no wait. */
FO_INLINE uint32_t fo_dfa_glide(const fo_dfa *dfa, fo_text s, int32_t *at, uint32_t *state) {
    int64_t i = *at;
    uint64_t now = *state, entry = FO_DFA_DECODE;
    while (i < s.size) {
        const uint16_t *column = fo_dfa_column(dfa, dfa->classes[s.data[i]]);
        __asm__("" : "+r"(column));
        entry = column[now * FO_DFA_ROW_UNIT];
        if (entry >= FO_DFA_ACTION) break;
        i++;
        if (entry == now) {
            const uint16_t *row = fo_dfa_column(dfa, 0) + now * FO_DFA_ROW_UNIT;
            while (i < s.size && row[dfa->classes[s.data[i]]] == now) i++;
        }
        now = entry;
    }
    *at = (int32_t)i;
    *state = (uint32_t)now;
    return i < s.size ? (uint32_t)entry : FO_DFA_DECODE;
}

#endif

/* Gives the action's state or outcome. */
FO_INLINE uint32_t fo_dfa_act(const uint16_t *action, int32_t *registers, fo_span *spans) {
    for (uint32_t i = 0; i < action[1]; i++) {
        uint32_t low = action[2 + i] & 0xff, high = action[2 + i] >> 8;
        if (action[0] == FO_DFA_ACCEPT) {
            spans[i].start = registers[low];
            spans[i].end = registers[high];
        } else {
            registers[high] = registers[low];
        }
    }
    return action[0];
}

FO_ROUTINE bool fo_dfa_find(fo_row *row, fo_text program, fo_text s, int32_t from, fo_span *spans) {
    const fo_dfa *dfa = (const fo_dfa *)program.data;
    const uint16_t *actions = (const uint16_t *)(program.data + dfa->actions);
    const uint32_t *steps = (const uint32_t *)(program.data + dfa->steps);
    int32_t registers[FO_DFA_REGISTERS], at = from;
    registers[FO_DFA_UNSET] = -1;
    uint32_t state = FO_DFA_IDLE;
    while (state <= FO_DFA_IDLE) {
        if (state == FO_DFA_IDLE) {
            at = fo_prefix_skip(&dfa->prefix, s, at);
            if (at < 0) return false;
            state = fo_dfa_start(dfa, s, &at);
        }
        uint32_t entry = fo_dfa_glide(dfa, s, &at, &state);
        registers[FO_DFA_HERE] = at;
        if (entry == FO_DFA_DECODE) {
            fo_symbol symbol = fo_symbol_at(s, at);
            if (symbol.value == FO_SYMBOL_INVALID) break;
            uint32_t column = fo_steps_find(steps, dfa->step_count, symbol.value);
            entry = fo_dfa_column(dfa, column)[state * FO_DFA_ROW_UNIT];
            at += symbol.size;
        } else {
            at++;
        }
        state = entry < FO_DFA_ACTION
                    ? entry
                    : fo_dfa_act(actions + (entry - FO_DFA_ACTION), registers, spans);
    }
    if (state != FO_DFA_ACCEPT && state != FO_DFA_REJECT) fo_row_defer(row);
    return state == FO_DFA_ACCEPT;
}

FO_INLINE bool fo_dfa_test(fo_row *row, fo_text program, fo_text s) {
    fo_span unused;
    return fo_dfa_find(row, program, s, 0, &unused);
}

FO_INLINE fo_text fo_dfa_extract(fo_row *row, fo_text program, fo_text s) {
    fo_span span = {-1, -1};
    fo_dfa_find(row, program, s, 0, &span);
    return fo_span_text(s, span);
}

#endif
