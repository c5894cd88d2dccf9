#include "regex/code.h"

typedef fo_regex_node node;
typedef fo_regex_instruction instruction;

enum {
    UNCAPTURED = -1,
    NO_JUMPS = -1,
    /* Bounds the work on nodes that give no instruction, as in "(?:(?:){9999}){9999}". */
    MAX_VISITS = 16 * FO_REGEX_MAX_INSTRUCTIONS,
};

typedef struct writer {
    fo_regex_code code;
    int32_t *numbers;         /* in the code, of each of the tree's groups */
    int32_t *captured_before; /* how many groups below each are captured */
    int64_t visits;
    bool runs;
    fo_arena *arena;
    fo_error *err;
} writer;

static fo_status write_node(writer *w, const node *n);

static fo_status too_large(writer *w) {
    return fo_fail(w->err, FO_UNSUPPORTED,
                   "the pattern is too large once its counted repeats are written out");
}

static fo_status put(writer *w, instruction next) {
    fo_regex_code *code = &w->code;
    if (code->count == FO_REGEX_MAX_INSTRUCTIONS) return too_large(w);
    instruction *all =
        fo_arena_grow(w->arena, code->instructions, (size_t)code->count, sizeof next);
    if (!all) return FO_REGEX_NO_MEMORY(w->err);
    all[code->count++] = next;
    code->instructions = all;
    code->regular &= next.op < FO_RX_RUN;
    return FO_OK;
}

/* Jumps to a place that is not yet written form a list, linked through `c`. */
static fo_status put_forward(writer *w, instruction jump, int32_t *list) {
    jump.c = *list;
    *list = w->code.count;
    return put(w, jump);
}

/* Whichever of a jump's `a` and `b` is negative now leads here. */
static void land(writer *w, int32_t list) {
    while (list != NO_JUMPS) {
        instruction *jump = &w->code.instructions[list];
        *(jump->a < 0 ? &jump->a : &jump->b) = w->code.count;
        list = jump->c;
    }
}

/* Chooses between the next instruction and the place of `list`. */
static fo_status put_split(writer *w, bool prefer_next, int32_t *list) {
    int32_t next = w->code.count + 1;
    return put_forward(
        w, (instruction){FO_RX_SPLIT, .a = prefer_next ? next : -1, .b = prefer_next ? -1 : next},
        list);
}

static fo_status put_with_set(writer *w, instruction next, const fo_charset *set) {
    w->visits += (int64_t)set->count / 8;
    next.a =
        fo_catalog_number(&w->code.sets, w->arena, set->ranges, set->count * sizeof *set->ranges);
    return next.a < 0 ? FO_REGEX_NO_MEMORY(w->err) : put(w, next);
}

static bool captures(const writer *w, const node *n) {
    return w->captured_before[n->end_group] > w->captured_before[n->first_group];
}

/* Looks through nodes that change nothing here. */
static const node *essence(writer *w, const node *n) {
    while ((n->kind == FO_REGEX_SEQUENCE && n->child && !n->child->sibling) ||
           (n->kind == FO_REGEX_GROUP && w->numbers[n->group] == UNCAPTURED) ||
           (n->kind == FO_REGEX_ATOMIC && !n->child->branches && !captures(w, n))) {
        n = n->child;
        w->visits++;
    }
    return n;
}

static fo_status write_choice(writer *w, const node *n) {
    int32_t done = NO_JUMPS;
    const node *option = n->child;
    for (; option->sibling; option = option->sibling) {
        int32_t next_option = NO_JUMPS;
        FO_TRY(put_split(w, true, &next_option));
        FO_TRY(write_node(w, option));
        FO_TRY(put_forward(w, (instruction){FO_RX_JUMP, .a = -1}, &done));
        land(w, next_option);
    }
    FO_TRY(write_node(w, option));
    land(w, done);
    return FO_OK;
}

/* One turn of `repeat`, after which `done` may leave it. */
static fo_status write_turn(writer *w, const node *repeat, bool required, int32_t slot,
                            int32_t *done) {
    bool fails = repeat->empty_turn == FO_EMPTY_TURN_FAILS;
    if (slot < 0 || (fails && required)) return write_node(w, repeat->child);
    FO_TRY(put(w, (instruction){FO_RX_MARK, .a = slot}));
    FO_TRY(write_node(w, repeat->child));
    if (!fails) return put_forward(w, (instruction){FO_RX_IF_EMPTY, slot, .b = -1}, done);
    FO_TRY(put(w, (instruction){FO_RX_IF_EMPTY, slot, .b = w->code.count + 2}));
    FO_TRY(put(w, (instruction){FO_RX_JUMP, .a = w->code.count + 2}));
    return put(w, (instruction){.op = FO_RX_FAIL});
}

static fo_status write_repeat(writer *w, const node *n) {
    const node *body = essence(w, n->child);
    if (w->runs && body->kind == FO_REGEX_SET && (!n->lazy || n->min == n->max)) {
        return put_with_set(w, (instruction){FO_RX_RUN, .b = n->min, .c = n->max}, &body->set);
    }
    bool checked = body->min_width == 0 && n->empty_turn != FO_EMPTY_TURN_COUNTS;
    int32_t slot = checked ? w->code.slots++ : -1, done = NO_JUMPS;
    int32_t last_turn = w->code.count;
    for (int32_t i = 0; i < n->min; i++) {
        last_turn = w->code.count;
        FO_TRY(write_turn(w, n, true, slot, &done));
    }
    if (n->max != FO_REGEX_UNBOUNDED) {
        for (int32_t i = n->min; i < n->max; i++) {
            FO_TRY(put_split(w, !n->lazy, &done));
            FO_TRY(write_turn(w, n, false, slot, &done));
        }
    } else {
        /* The last required turn serves for the rest, unless they check what it does not. */
        if (n->min == 0 || (checked && n->empty_turn == FO_EMPTY_TURN_FAILS)) {
            FO_TRY(put_split(w, !n->lazy, &done));
            last_turn = w->code.count;
            FO_TRY(write_turn(w, n, false, slot, &done));
        }
        instruction again = {FO_RX_SPLIT, n->lazy ? -1 : last_turn, .b = n->lazy ? last_turn : -1};
        FO_TRY(put_forward(w, again, &done));
    }
    land(w, done);
    return FO_OK;
}

/* An atomic node or a lookaround. */
static fo_status write_enclosed(writer *w, const node *n) {
    int32_t slot = w->code.slots, absent = NO_JUMPS;
    w->code.slots += 2;
    w->code.sticky |= captures(w, n);
    FO_TRY(put(w, (instruction){FO_RX_ENTER, .a = slot}));
    if (n->negated) FO_TRY(put_split(w, true, &absent));
    bool behind = n->kind == FO_REGEX_BEHIND;
    if (behind) {
        FO_TRY(put(w, (instruction){FO_RX_BACK, 0, n->child->min_width, n->child->max_width}));
    }
    FO_TRY(write_node(w, n->child));
    if (behind) FO_TRY(put(w, (instruction){FO_RX_ARRIVE, .a = slot}));
    FO_TRY(put(w, (instruction){FO_RX_CUT, slot, .b = n->kind != FO_REGEX_ATOMIC}));
    if (n->negated) FO_TRY(put(w, (instruction){.op = FO_RX_FAIL}));
    land(w, absent);
    return FO_OK;
}

static fo_status write_node(writer *w, const node *n) {
    if (++w->visits > MAX_VISITS) return too_large(w);
    n = essence(w, n);
    switch (n->kind) {
    case FO_REGEX_SET: return put_with_set(w, (instruction){.op = FO_RX_CHAR}, &n->set);
    case FO_REGEX_ANCHOR: return put(w, (instruction){FO_RX_ANCHOR, .a = (int32_t)n->anchor});
    case FO_REGEX_BACKREF:
        return put(w, (instruction){FO_RX_BACKREF, w->numbers[n->group], .b = n->folded});
    case FO_REGEX_SEQUENCE:
        for (const node *item = n->child; item; item = item->sibling) FO_TRY(write_node(w, item));
        return FO_OK;
    case FO_REGEX_CHOICE: return write_choice(w, n);
    case FO_REGEX_REPEAT: return write_repeat(w, n);
    case FO_REGEX_GROUP:
        FO_TRY(put(w, (instruction){FO_RX_OPEN, .a = w->numbers[n->group]}));
        FO_TRY(write_node(w, n->child));
        return put(w, (instruction){FO_RX_CLOSE, .a = w->numbers[n->group]});
    default: return write_enclosed(w, n);
    }
}

/* Whether what follows the RUN at `pc` starts with a character that the RUN cannot give back. */
static bool may_grab(const fo_regex_code *code, int32_t pc) {
    const instruction *run = &code->instructions[pc], *next = run + 1;
    while (next->op == FO_RX_OPEN || next->op == FO_RX_CLOSE) next++;
    if (next->op != FO_RX_CHAR && (next->op != FO_RX_RUN || next->b == 0)) return false;
    return !fo_charset_overlaps(fo_regex_code_set(code, run->a), fo_regex_code_set(code, next->a));
}

static bool is_anchored(const node *n) {
    switch (n->kind) {
    case FO_REGEX_ANCHOR: return n->anchor == FO_ANCHOR_START;
    case FO_REGEX_CHOICE:
        for (const node *option = n->child; option; option = option->sibling) {
            if (!is_anchored(option)) return false;
        }
        return true;
    case FO_REGEX_SEQUENCE:
    case FO_REGEX_GROUP:
    case FO_REGEX_ATOMIC: return n->child && is_anchored(n->child);
    default: return false;
    }
}

static fo_status number_groups(writer *w, const fo_regex_tree *tree, fo_regex_groups wanted) {
    for (int32_t g = 0; g <= tree->group_count; g++) w->numbers[g] = UNCAPTURED;
    for (size_t i = 0; i < wanted.count; i++) {
        int32_t g = wanted.numbers[i];
        if (g < 0 || g > tree->group_count) {
            return fo_fail(w->err, FO_UNSUPPORTED, "the pattern has no group %d", g);
        }
        if (i > 0 && g <= wanted.numbers[i - 1]) {
            return fo_fail(w->err, FO_INVALID, "the wanted groups do not ascend");
        }
        w->numbers[g] = w->code.groups++;
    }
    w->code.wanted = w->code.groups;
    for (int32_t g = 0; g <= tree->group_count; g++) {
        const fo_regex_group *group = &tree->groups[g];
        if (group->referenced && w->numbers[g] == UNCAPTURED) w->numbers[g] = w->code.groups++;
        bool captured = w->numbers[g] != UNCAPTURED;
        w->captured_before[g + 1] = w->captured_before[g] + captured;
        if (captured && group->doubt) {
            return fo_fail(w->err, FO_UNSUPPORTED,
                           "group %d of the pattern is not supported, since %s", g, group->doubt);
        }
    }
    w->code.slots = FO_RX_GROUP_SLOTS * w->code.groups;
    return FO_OK;
}

fo_status fo_regex_code_of(const fo_regex_tree *tree, fo_regex_groups wanted, bool runs,
                           fo_arena *arena, fo_regex_code *out, fo_error *err) {
    writer w = {
        .code = {.regular = true, .ascii_only = tree->ascii_only},
        .numbers = FO_NEW(arena, int32_t, (size_t)tree->group_count + 1),
        .captured_before = FO_NEW(arena, int32_t, (size_t)tree->group_count + 2),
        .runs = runs,
        .arena = arena,
        .err = err,
    };
    if (!w.numbers || !w.captured_before) return FO_REGEX_NO_MEMORY(err);
    FO_TRY(number_groups(&w, tree, wanted));
    FO_TRY(write_node(&w, tree->root));
    FO_TRY(put(&w, (instruction){.op = FO_RX_MATCH}));
    for (int32_t pc = 0; pc < w.code.count; pc++) {
        fo_regex_op *op = &w.code.instructions[pc].op;
        if (*op == FO_RX_RUN && may_grab(&w.code, pc)) *op = FO_RX_GRAB;
    }
    w.code.anchored = is_anchored(tree->root);
    *out = w.code;
    return FO_OK;
}

fo_charset fo_regex_code_set(const fo_regex_code *code, int32_t number) {
    fo_bytes ranges = code->sets.items[number];
    return (fo_charset){(fo_char_range *)ranges.data, ranges.len / sizeof(fo_char_range)};
}
