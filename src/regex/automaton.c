/* automaton.c: the subset construction, keeping order and captures.
 *
 * A state lists the threads that are alive, best first, as the backtracker would try them. Each is
 * an instruction, and for each tag (the start or end of a wanted group) the register that holds it.
 * A match that better threads may yet replace waits as the last of them. A thread moves on only
 * once the next symbol is known: that decides anchors, and spares the tags of threads that die.
 * Registers are numbered in order of appearance, so that equal states look equal. */
#include "regex/automaton.h"

#include <stdlib.h>
#include <string.h>

#include "regex/alphabet.h"
#include "regex/closure.h"
#include "runtime/regex_automaton.h"

enum {
    MAX_WORK = 1 << 24,
    MAX_STATE_WORDS = 1 << 21,
    MAX_ACTION_WORDS = FO_DFA_IDLE - FO_DFA_ACTION,
    NEW_THREAD = -1,
};

typedef struct state {
    uint16_t before;    /* a side */
    uint16_t searching; /* a new thread starts at each symbol, below the others */
    uint16_t threads[];
} state;

/* As runtime/regex_automaton.h describes it. Breaking a cycle of moves takes one more. */
typedef struct action {
    uint16_t next, count;
    uint16_t pairs[2 * FO_DFA_REGISTERS];
} action;

typedef enum certainty { UNASKED, UNSURE, SURE } certainty;

typedef struct builder {
    const fo_regex_code *code;
    bool probed;
    fo_alphabet alphabet;
    fo_closure closure, lookahead;
    uint8_t *certainties; /* that a thread at each instruction will match */
    int32_t settled_from; /* the instruction from which no tag can be reached */
    size_t tags, row_size;
    fo_catalog states, actions;
    uint16_t *action_places;
    fo_buf table, action_words;
    int64_t work, state_words;
    state *next; /* the one being made */
    size_t next_count;
    fo_arena *arena;
    fo_error *err;
} builder;

static fo_status too_large(builder *b) {
    return fo_fail(b->err, FO_UNSUPPORTED, "the pattern's automaton is too large");
}

static size_t thread_words(const builder *b) { return 1 + b->tags; }

static int32_t first_settled(const fo_regex_code *code) {
    int32_t first = 0;
    for (int32_t pc = 0; pc < code->count; pc++) {
        fo_regex_instruction i = code->instructions[pc];
        bool loops_back = i.op == FO_RX_SPLIT && FO_MIN(i.a, i.b) < first;
        if (i.op == FO_RX_OPEN || i.op == FO_RX_CLOSE || loops_back) first = pc + 1;
    }
    return first;
}

/* Whether a thread at `pc` matches whatever comes next, so that worse ones do not matter. */
static bool is_sure(builder *b, int32_t pc) {
    if (b->certainties[pc] == UNASKED) {
        fo_closure_reset(&b->lookahead, FO_SIDES, FO_SIDES);
        fo_closure_add(&b->lookahead, pc, 0);
        b->certainties[pc] = b->lookahead.matched ? SURE : UNSURE;
    }
    return b->certainties[pc] == SURE;
}

static bool is_spent(const builder *b) {
    return b->work + b->closure.work + b->lookahead.work > MAX_WORK;
}

static size_t place_of(const builder *b, int32_t number) {
    return (size_t)number * (sizeof(fo_dfa_loop) / sizeof(uint16_t) + b->row_size) /
           FO_DFA_ROW_UNIT;
}

/* The table's entry for `next`. */
static fo_status enter_state(builder *b, uint16_t *out) {
    size_t words = b->next_count * thread_words(b);
    int32_t known = b->states.count;
    int32_t number = fo_catalog_number(&b->states, b->arena, b->next,
                                       sizeof *b->next + words * sizeof *b->next->threads);
    if (number < 0) return FO_REGEX_NO_MEMORY(b->err);
    b->work += 4 * (int64_t)words;
    if (number == known) b->state_words += (int64_t)words;
    size_t place = place_of(b, number);
    if (place >= FO_DFA_ACTION || b->state_words > MAX_STATE_WORDS) return too_large(b);
    *out = (uint16_t)place;
    return FO_OK;
}

static fo_status enter_action(builder *b, const action *a, uint16_t *out) {
    if (a->count == 0 && a->next < FO_DFA_ACTION) {
        *out = a->next;
        return FO_OK;
    }
    size_t size = offsetof(action, pairs) + a->count * sizeof *a->pairs;
    int32_t known = b->actions.count;
    int32_t number = fo_catalog_number(&b->actions, b->arena, a, size);
    if (number < 0) return FO_REGEX_NO_MEMORY(b->err);
    if (number == known) {
        size_t place = b->action_words.len / sizeof(uint16_t);
        if (place >= MAX_ACTION_WORDS) return too_large(b);
        b->action_places =
            fo_arena_grow(b->arena, b->action_places, (size_t)number, sizeof *b->action_places);
        if (!b->action_places) return FO_REGEX_NO_MEMORY(b->err);
        b->action_places[number] = (uint16_t)place;
        fo_buf_append(&b->action_words, a, size);
    }
    *out = (uint16_t)(FO_DFA_ACTION + b->action_places[number]);
    return FO_OK;
}

static void add_pair(action *a, unsigned low, unsigned high) {
    a->pairs[a->count++] = (uint16_t)(low | high << 8);
}

/* Orders moves that should happen at once: register r is to get what `sources[r]` holds now. */
static void add_moves(action *a, uint8_t *sources, int count) {
    uint8_t readers[FO_DFA_REGISTERS] = {0};
    for (int r = FO_DFA_FIRST_REGISTER; r < count; r++) readers[sources[r]]++;
    /* Each register has one reader at most, so moves form chains, and cycles that go last. */
    for (int cycles = 0; cycles <= 1; cycles++) {
        for (int head = FO_DFA_FIRST_REGISTER; head < count; head++) {
            if (sources[head] == head || (readers[head] && !cycles)) continue;
            if (cycles) add_pair(a, (unsigned)head, FO_DFA_SPARE);
            for (int r = head; r >= FO_DFA_FIRST_REGISTER && r < count && sources[r] != r;) {
                int source = sources[r];
                add_pair(a, source == head ? FO_DFA_SPARE : (unsigned)source, (unsigned)r);
                sources[r] = (uint8_t)r;
                r = source;
            }
        }
    }
}

/* Numbers the registers of `next` afresh, with the moves to match. False if there are too many. */
static bool renumber(builder *b, action *a) {
    uint8_t names[FO_DFA_REGISTERS] = {0}, sources[FO_DFA_REGISTERS];
    int count = FO_DFA_FIRST_REGISTER;
    for (size_t t = 0; t < b->next_count; t++) {
        uint16_t *registers = b->next->threads + t * thread_words(b) + 1;
        for (uint16_t *r = registers; r < registers + b->tags; r++) {
            if (*r != FO_DFA_UNSET && !names[*r]) {
                if (count == FO_DFA_REGISTERS) return false;
                sources[count] = (uint8_t)*r;
                names[*r] = (uint8_t)count++;
            }
            *r = names[*r];
        }
    }
    add_moves(a, sources, count);
    return true;
}

/* Adds to `next` the thread that `path` from `from` becomes, and gives its instruction. */
static int32_t add_thread(builder *b, const state *from, fo_path path) {
    const fo_regex_instruction *code = b->code->instructions;
    int32_t pc = path.pc + (code[path.pc].op == FO_RX_CHAR);
    while (code[pc].op == FO_RX_JUMP) pc = code[pc].a;
    uint16_t *thread = b->next->threads + b->next_count++ * thread_words(b);
    thread[0] = (uint16_t)pc;
    for (size_t tag = 0; tag < b->tags; tag++) {
        uint16_t held = FO_DFA_UNSET;
        if (path.origin != NEW_THREAD) held = from->threads[(size_t)path.origin + 1 + tag];
        thread[1 + tag] = path.tags >> tag & 1 ? FO_DFA_HERE : held;
    }
    return pc;
}

/* Makes `next` from the paths that survive a symbol. Gives an outcome, or 0 if it is a state. */
static uint16_t take_symbol(builder *b, const state *from, int32_t column) {
    int32_t symbol = b->alphabet.examples[column];
    bool end = symbol == FO_SYMBOL_END;
    if (b->code->ascii_only && !end && (symbol & ~FO_SYMBOL_LAST) >= 0x80) return FO_DFA_DEFER;
    b->next->before = (uint16_t)b->closure.after;
    b->next->searching = from->searching && !b->code->anchored;
    b->next_count = 0;
    b->work += b->closure.count / 4; /* most paths cost one look-up */
    for (int32_t p = 0; p < b->closure.count; p++) {
        fo_path path = b->closure.paths[p];
        fo_regex_instruction i = b->code->instructions[path.pc];
        if (i.op == FO_RX_CHAR && !b->alphabet.members[i.a * b->alphabet.count + column]) continue;
        if (path.doubtful || is_spent(b)) return FO_DFA_DEFER;
        int32_t pc = add_thread(b, from, path);
        if (!is_sure(b, pc)) continue;
        if (b->tags == 0 || (b->next_count == 1 && pc >= b->settled_from)) return FO_DFA_ACCEPT;
        b->next->searching = false;
        break;
    }
    if (b->next_count > 0) return 0;
    if (end || !b->next->searching) return FO_DFA_REJECT;
    return b->probed ? FO_DFA_IDLE : 0;
}

static int ascending(const void *a, const void *b) {
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

static fo_status make_entry(builder *b, const state *from, int32_t column, uint16_t *out) {
    action a = {.next = take_symbol(b, from, column)};
    if (is_spent(b)) return too_large(b);
    uint16_t *threads = b->next->threads;
    if (a.next == FO_DFA_ACCEPT) {
        for (size_t tag = 0; tag < b->tags; tag += 2)
            add_pair(&a, threads[1 + tag], threads[2 + tag]);
    } else if (a.next == 0) {
        /* Order matters only to captures, and ignoring it merges states. */
        if (b->tags == 0) qsort(threads, b->next_count, sizeof *threads, ascending);
        if (!renumber(b, &a)) return too_large(b);
        FO_TRY(enter_state(b, &a.next));
    }
    return enter_action(b, &a, out);
}

/* Whether the entry stays in the state at `place`, and at most notes the position. */
static bool only_loops(const builder *b, uint16_t entry, size_t place) {
    if (entry < FO_DFA_ACTION || entry == FO_DFA_DECODE) return entry == place;
    const uint16_t *words = (const uint16_t *)b->action_words.data + (entry - FO_DFA_ACTION);
    for (uint16_t i = 0; i < words[1]; i++)
        if ((words[2 + i] & 0xff) != FO_DFA_HERE) return false;
    return words[0] == place;
}

/* Of several, the one that most characters take. */
static fo_dfa_loop find_loop(const builder *b, const uint16_t *row, size_t place) {
    fo_dfa_loop loop = {.entry = FO_DFA_REJECT}; /* which no table holds */
    const uint8_t *classes = b->alphabet.byte_classes;
    uint8_t takers[FO_ALPHABET_MAX_CLASSES + 1] = {0}, most = 0;
    for (int c = 0; c < 0x80 && !b->action_words.failed; c++) {
        if (!only_loops(b, row[classes[c]], place) || ++takers[classes[c]] <= most) continue;
        most++;
        loop.entry = row[classes[c]];
    }
    for (int c = 0; c < 0x80; c++) loop.bytes[c % 16] |= (row[classes[c]] == loop.entry) << c / 16;
    size_t stops = 0;
    for (loop.least = 0x80; loop.least > 0; loop.least--) {
        if (row[classes[loop.least - 1]] == loop.entry) continue;
        if (stops == sizeof loop.stops) break;
        loop.stops[stops++] = loop.least - 1;
    }
    loop.is_wide = loop.least <= '0';
    return loop;
}

static fo_status make_row(builder *b, int32_t number) {
    fo_bytes item = b->states.items[number];
    const state *from = (const state *)item.data;
    size_t words = (item.len - sizeof *from) / sizeof *from->threads;
    uint16_t row[FO_ALPHABET_MAX_CLASSES] = {FO_DFA_DECODE};
    for (fo_side after = 0; after < FO_SIDES; after++) {
        if (b->alphabet.alike[after] != after) continue;
        fo_closure_reset(&b->closure, from->before, after);
        for (size_t at = 0; at < words; at += thread_words(b)) {
            fo_closure_add(&b->closure, from->threads[at], (int32_t)at);
        }
        if (from->searching) fo_closure_add(&b->closure, 0, NEW_THREAD);
        for (int32_t column = 1; column < b->alphabet.count; column++) {
            if (b->alphabet.alike[fo_symbol_side(b->alphabet.examples[column])] != after) continue;
            FO_TRY(make_entry(b, from, column, &row[column]));
        }
    }
    fo_dfa_loop loop = find_loop(b, row, place_of(b, number));
    fo_buf_append(&b->table, &loop, sizeof loop);
    fo_buf_append(&b->table, row, b->row_size * sizeof *row);
    return FO_OK;
}

static fo_status prepare(builder *b) {
    const fo_regex_code *code = b->code;
    FO_TRY(fo_closure_open(code, b->arena, &b->closure, b->err));
    FO_TRY(fo_closure_open(code, b->arena, &b->lookahead, b->err));
    FO_TRY(fo_alphabet_of(code, b->arena, &b->alphabet, b->err));
    b->tags = 2 * (size_t)code->groups;
    b->row_size = ((size_t)b->alphabet.count + FO_DFA_ROW_UNIT - 1) & -(size_t)FO_DFA_ROW_UNIT;
    b->settled_from = first_settled(code);
    b->certainties = FO_NEW(b->arena, uint8_t, (size_t)code->count);
    size_t most_words = (size_t)code->count * thread_words(b);
    b->next = fo_arena_alloc(b->arena, sizeof *b->next + most_words * sizeof *b->next->threads);
    return b->certainties && b->next ? FO_OK : FO_REGEX_NO_MEMORY(b->err);
}

/* Follows the prefix's literal from the start, as far as no action is needed. */
static void find_leap(const builder *b, fo_dfa *dfa) {
    const uint16_t *table = (const uint16_t *)(b->table.data + sizeof(fo_dfa_loop));
    while (dfa->leap_size < dfa->prefix.literal_size) {
        uint8_t byte = (uint8_t)(dfa->prefix.literal >> 8 * dfa->leap_size);
        uint16_t entry = table[dfa->leap_state * FO_DFA_ROW_UNIT + dfa->classes[byte]];
        if (entry >= FO_DFA_ACTION) return;
        dfa->leap_state = entry;
        dfa->leap_size++;
    }
}

static fo_status build(builder *b, fo_dfa *dfa, fo_buf *out) {
    FO_TRY(prepare(b));
    for (fo_side side = 0; side < FO_SIDES; side++) {
        *b->next = (state){(uint16_t)b->alphabet.alike[side], true};
        FO_TRY(enter_state(b, &dfa->starts[side]));
        dfa->looks_back |= dfa->starts[side] != 0;
    }
    for (int32_t i = 0; i < b->states.count; i++) FO_TRY(make_row(b, i));
    if (b->table.failed || b->action_words.failed) return FO_REGEX_NO_MEMORY(b->err);

    size_t steps_size = (size_t)b->alphabet.step_count * sizeof *b->alphabet.steps;
    dfa->steps = (int32_t)(sizeof *dfa + b->table.len);
    dfa->step_count = b->alphabet.step_count;
    dfa->actions = dfa->steps + (int32_t)steps_size;
    memcpy(dfa->classes, b->alphabet.byte_classes, sizeof dfa->classes);
    find_leap(b, dfa);
    fo_buf_append(out, dfa, sizeof *dfa);
    fo_buf_append(out, b->table.data, b->table.len);
    fo_buf_append(out, b->alphabet.steps, steps_size);
    fo_buf_append(out, b->action_words.data, b->action_words.len);
    return FO_OK;
}

fo_status fo_automaton_write(const fo_regex_code *code, const fo_prefix *prefix, fo_arena *arena,
                             fo_buf *out, fo_error *err) {
    builder b = {.code = code, .probed = prefix->probed, .arena = arena, .err = err};
    fo_dfa dfa = {.prefix = *prefix};
    fo_status st = build(&b, &dfa, out);
    fo_buf_release(&b.table);
    fo_buf_release(&b.action_words);
    return st;
}
