#include "regex/closure.h"

/* What lies ahead of a path depends only on its instruction and its marks, so the first path with
 * those makes any other needless. */
struct fo_closure_visit {
    uint32_t round;
    uint8_t marks; /* a bit for each number of them */
};

static int32_t deepest_marks(const fo_regex_code *code) {
    int32_t depth = 0, deepest = 0;
    for (int32_t pc = 0; pc < code->count; pc++) {
        fo_regex_op op = code->instructions[pc].op;
        depth += (op == FO_RX_MARK) - (op == FO_RX_IF_EMPTY);
        deepest = FO_MAX(deepest, depth);
    }
    return deepest;
}

fo_status fo_closure_open(const fo_regex_code *code, fo_arena *arena, fo_closure *out,
                          fo_error *err) {
    int32_t marks = deepest_marks(code);
    if (code->groups > FO_CLOSURE_MAX_GROUPS || marks > FO_CLOSURE_MAX_MARKS) {
        return fo_fail(err, FO_UNSUPPORTED, "the pattern has too many groups for an automaton");
    }
    size_t count = (size_t)code->count;
    *out = (fo_closure){
        .code = code,
        .paths = FO_NEW(arena, fo_path, count),
        .pending = FO_NEW(arena, fo_path, count * (size_t)(marks + 1)),
        .visits = FO_NEW(arena, struct fo_closure_visit, count),
    };
    return out->paths && out->pending && out->visits ? FO_OK : FO_REGEX_NO_MEMORY(err);
}

void fo_closure_reset(fo_closure *closure, fo_side before, fo_side after) {
    closure->count = 0;
    closure->matched = false;
    closure->before = before;
    closure->after = after;
    closure->round++;
}

static bool is_first(fo_closure *closure, fo_path path) {
    struct fo_closure_visit *visit = &closure->visits[path.pc];
    if (visit->round != closure->round) *visit = (struct fo_closure_visit){closure->round, 0};
    bool takes = closure->code->instructions[path.pc].op == FO_RX_CHAR;
    uint8_t bit = (uint8_t)(1U << (takes ? 0 : path.marks));
    bool first = !(visit->marks & bit);
    visit->marks |= bit;
    return first;
}

static bool passes_anchor(const fo_closure *closure, fo_anchor anchor, fo_path *path) {
    if (closure->before == FO_SIDES) return false;
    fo_answer answer = fo_anchor_holds(anchor, closure->before, closure->after);
    path->doubtful |= answer == FO_ANSWER_UNKNOWN;
    return answer != FO_ANSWER_NO;
}

/* Moves `path` on by one instruction; false where it ends. */
static bool advance(fo_closure *closure, fo_path *path, fo_path **pending) {
    fo_regex_instruction i = closure->code->instructions[path->pc];
    if (i.op == FO_RX_CHAR || i.op == FO_RX_MATCH) {
        closure->paths[closure->count++] = *path;
        closure->matched = i.op == FO_RX_MATCH;
        return false;
    }
    path->pc++;
    switch (i.op) {
    case FO_RX_SPLIT:
        path->pc = i.b;
        *(*pending)++ = *path;
        path->pc = i.a;
        return true;
    case FO_RX_JUMP: path->pc = i.a; return true;
    case FO_RX_ANCHOR: return passes_anchor(closure, (fo_anchor)i.a, path);
    case FO_RX_OPEN: path->tags |= 1U << 2 * i.a; return true;
    case FO_RX_CLOSE: path->tags |= 2U << 2 * i.a; return true;
    case FO_RX_MARK: path->marks++; return true;
    case FO_RX_IF_EMPTY:
        if (path->marks == 0) return true;
        path->marks--;
        path->pc = i.b;
        return true;
    default: return false;
    }
}

void fo_closure_add(fo_closure *closure, int32_t pc, int32_t origin) {
    fo_path *pending = closure->pending;
    *pending++ = (fo_path){.pc = pc, .origin = origin};
    while (pending > closure->pending && !closure->matched) {
        fo_path path = *--pending;
        do closure->work++;
        while (is_first(closure, path) && advance(closure, &path, &pending));
    }
}
