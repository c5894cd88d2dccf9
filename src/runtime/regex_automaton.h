/* regex_automaton.h: runs a tagged DFA, in time linear in the text; see regex.h.
 *
 * Most bytes cost two look-ups, their class and then the next state. The few transitions that do
 * more, such as noting where a group starts, name an action. A run of bytes that leave the state as
 * it is, as in `\S+`, is passed at once. */
#ifndef FO_RUNTIME_REGEX_AUTOMATON_H
#define FO_RUNTIME_REGEX_AUTOMATON_H

#include "runtime/chunk.h"
#include "runtime/regex.h"
#include "runtime/text.h"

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

/* Comes before each state's row. `entry` leads back to the state, and to follow it for the last of
 * a run of `bytes`, a set as chunk.h has them, is the same as to follow it for all. */
typedef struct fo_dfa_loop {
    uint8_t bytes[16];
    uint16_t entry;
    /* If the set is wide, it has all of ASCII from `least` on but for `stops`. */
    uint8_t is_wide, least, stops[2], unused[2];
} fo_dfa_loop;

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
    return (const uint16_t *)((const fo_dfa_loop *)(dfa + 1) + 1) + column;
}

FO_INLINE const fo_dfa_loop *fo_dfa_loop_of(const fo_dfa *dfa, uint64_t state) {
    return (const fo_dfa_loop *)(fo_dfa_column(dfa, 0) + state * FO_DFA_ROW_UNIT) - 1;
}

/* How many bytes at the start of `word` surely take a wide loop. */
FO_INLINE int32_t fo_dfa_sure_bytes(const fo_dfa_loop *loop, uint64_t word) {
    uint64_t doubts = word | (word - FO_EACH_BYTE(loop->least));
    for (int k = 0; k < 2; k++) doubts |= (word ^ FO_EACH_BYTE(loop->stops[k])) - FO_EACH_BYTE(1);
    return doubts & FO_HIGH_BITS ? fo_trailing_zeros(doubts & FO_HIGH_BITS) >> 3 : 8;
}

/* The first position from `at` whose byte does not take the state's loop, or the text's size. */
FO_INLINE int64_t fo_dfa_run(const fo_dfa *dfa, uint64_t state, fo_text s, int64_t at) {
    const fo_dfa_loop *loop = fo_dfa_loop_of(dfa, state);
#ifdef FO_CHUNK
    uint32_t others = 0;
    while (at < s.size && !(others = fo_chunk_outside(s.data + at, loop->bytes))) at += FO_CHUNK;
    at += others ? fo_trailing_zeros(others) : 0;
    return FO_MIN(at, s.size);
#else
    const uint16_t *row = (const uint16_t *)(loop + 1);
    const fo_dfa_loop known = *loop;
    for (bool goes_on = true; goes_on && at < s.size;) {
        int32_t sure = known.is_wide ? fo_dfa_sure_bytes(&known, fo_load64(s.data + at)) : 0;
        goes_on = sure > 0 || row[dfa->classes[s.data[at]]] == known.entry;
        at += FO_MAX(sure, (int32_t)goes_on);
    }
    return FO_MIN(at, s.size);
#endif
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
    uint32_t entry = 0;
    while (*at < s.size && entry < FO_DFA_ACTION) {
        entry = fo_dfa_column(dfa, dfa->classes[s.data[*at]])[*state * FO_DFA_ROW_UNIT];
        if (entry >= FO_DFA_ACTION) continue;
        *state = entry;
        ++*at;
        const fo_dfa_loop *loop = fo_dfa_loop_of(dfa, entry);
        if (loop->is_wide && loop->entry == entry) *at = (int32_t)fo_dfa_run(dfa, entry, s, *at);
    }
    return entry < FO_DFA_ACTION ? FO_DFA_DECODE : entry;
}

#else

/* The time goes in waiting for each state, so the next must be one load away from it: the empty
 * asm keeps a compiler from adding the state in first. */
FO_INLINE uint32_t fo_dfa_glide(const fo_dfa *dfa, fo_text s, int32_t *at, uint32_t *state) {
    int64_t i = *at;
    uint64_t now = *state, entry = FO_DFA_DECODE;
    while (i < s.size) {
        const uint16_t *column = fo_dfa_column(dfa, dfa->classes[s.data[i]]);
        __asm__("" : "+r"(column));
        entry = column[now * FO_DFA_ROW_UNIT];
        if (entry >= FO_DFA_ACTION) break;
        i++;
        if (entry == fo_dfa_loop_of(dfa, entry)->entry) i = fo_dfa_run(dfa, entry, s, i);
        now = entry;
    }
    *at = (int32_t)i;
    *state = (uint32_t)now;
    return i < s.size ? (uint32_t)entry : FO_DFA_DECODE;
}

#endif

/* Gives the action's state or outcome. */
FO_INLINE uint32_t fo_dfa_act(const uint16_t *action, int32_t *registers, fo_span *spans) {
    const uint16_t *pair = action + 2, *end = pair + action[1];
    if (action[0] == FO_DFA_ACCEPT) {
        FO_ROLLED for (; pair < end; pair++, spans++) {
            spans->start = registers[*pair & 0xff];
            spans->end = registers[*pair >> 8];
        }
    } else {
        FO_ROLLED for (; pair < end; pair++) registers[*pair >> 8] = registers[*pair & 0xff];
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
        if (entry == fo_dfa_loop_of(dfa, state)->entry)
            at = (int32_t)fo_dfa_run(dfa, state, s, at + 1LL) - 1;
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
