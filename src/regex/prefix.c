#include "regex/prefix.h"

/* Probes that pass more often than this cost more than they save. */
#define MOST_PASSING 0.2

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* A bit for each offset from the start of a match, up to FO_PREFIX_BYTES. */
typedef uint8_t offsets;

typedef struct survey {
    const fo_regex_code *code;
    offsets *reached;                                      /* by each instruction */
    uint8_t ones[FO_PREFIX_BYTES], zeros[FO_PREFIX_BYTES]; /* bits seen that way at each offset */
    offsets unknown; /* nothing can be said from the first of these on */
    bool again;
} survey;

static void see_bytes(survey *s, offsets where, uint32_t first, uint32_t last) {
    /* Within a range, every bit from the highest that differs on down takes both values. */
    uint32_t varying = first == last ? 0 : (uint32_t)(UINT64_MAX >> fo_leading_zeros(first ^ last));
    for (int i = 0; i < FO_PREFIX_BYTES; i++) {
        if (!(where >> i & 1)) continue;
        s->ones[i] |= (uint8_t)(first | varying);
        s->zeros[i] |= (uint8_t)(~first | varying);
    }
}

/* These two give the offsets that follow what they see. */
static offsets see_wide_char(survey *s, offsets where, uint32_t c) {
    int size = c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
    for (int i = 0; i < size; i++) {
        uint32_t byte = (i == 0 ? 0xff00U >> size : 0x80) | (c >> 6 * (size - 1 - i) & 0x3f);
        see_bytes(s, (offsets)(where << i), byte, byte);
    }
    return (offsets)(where << size);
}

static offsets see_set(survey *s, offsets where, int32_t number) {
    fo_charset set = fo_regex_code_set(s->code, number);
    offsets after = 0;
    for (size_t i = 0; i < set.count; i++) {
        fo_char_range range = set.ranges[i];
        if (range.last < 0x80) {
            see_bytes(s, where, (uint32_t)range.first, (uint32_t)range.last);
            after |= (offsets)(where << 1);
        } else if (range.first == range.last && range.first != REPLACEMENT_CHARACTER &&
                   range.first >> 11 != 0xd800 >> 11 && set.count <= FO_PREFIX_BYTES) {
            after |= see_wide_char(s, where, (uint32_t)range.first);
        } else {
            s->unknown |= where;
            return 0;
        }
    }
    return after;
}

static offsets see_run(survey *s, offsets where, fo_regex_instruction run) {
    offsets after = run.b == 0 ? where : 0;
    for (int32_t count = 1; count <= run.c && where; count++) {
        where = see_set(s, where, run.a);
        if (count >= run.b) after |= where;
    }
    return after;
}

static void reach(survey *s, int32_t from, int32_t to, offsets where) {
    s->again |= to <= from && (where & ~s->reached[to]);
    s->reached[to] |= where;
}

/* Where matching goes on after the lookaround that starts at `pc`, or inside an atomic group. */
static int32_t past_enter(const fo_regex_code *code, int32_t pc) {
    const fo_regex_instruction *all = code->instructions;
    int32_t cut = pc;
    while (all[cut].op != FO_RX_CUT || all[cut].a != all[pc].a) cut++;
    if (!all[cut].b) return pc + 1;
    return all[cut + 1].op == FO_RX_FAIL ? cut + 2 : cut + 1;
}

static void follow(survey *s, int32_t pc) {
    fo_regex_instruction i = s->code->instructions[pc];
    offsets where = s->reached[pc];
    switch (i.op) {
    case FO_RX_MATCH:
    case FO_RX_BACKREF: s->unknown |= where; break;
    case FO_RX_FAIL: break;
    case FO_RX_CHAR: reach(s, pc, pc + 1, see_set(s, where, i.a)); break;
    case FO_RX_RUN:
    case FO_RX_GRAB: reach(s, pc, pc + 1, see_run(s, where, i)); break;
    case FO_RX_JUMP: reach(s, pc, i.a, where); break;
    case FO_RX_ENTER: reach(s, pc, past_enter(s->code, pc), where); break;
    case FO_RX_SPLIT:
    case FO_RX_IF_EMPTY:
        reach(s, pc, i.op == FO_RX_SPLIT ? i.a : pc + 1, where);
        reach(s, pc, i.b, where);
        break;
    default: reach(s, pc, pc + 1, where);
    }
}

/* A rough share of each byte in prose, logs and identifiers. */
static double share_of(int byte) {
    if (byte == ' ') return 0.1;
    if (byte >= 'a' && byte <= 'z') return 0.02;
    if (byte >= '0' && byte <= '9') return 0.015;
    if (byte > ' ' && byte < 0x7f) return byte >= 'A' && byte <= 'Z' ? 0.003 : 0.004;
    return 0.0002;
}

static double share_passing(uint8_t mask, uint8_t bits) {
    double share = 0;
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        if (((byte ^ bits) & mask) == 0) share += share_of(byte);
    }
    return share;
}

/* Takes the rarest offsets. A probe that is left without a mask passes everything. */
static void choose_probes(const survey *s, int known, fo_prefix *out) {
    const uint64_t every_byte = UINT64_MAX / UINT8_MAX;
    double shares[FO_PREFIX_BYTES], passing = 1;
    for (int i = 0; i < known; i++) shares[i] = share_passing(s->ones[i] ^ s->zeros[i], s->ones[i]);
    for (int probe = 0; probe < FO_MIN(known, FO_PREFIX_PROBES); probe++) {
        int best = 0;
        for (int i = 1; i < known; i++) {
            if (shares[i] < shares[best]) best = i;
        }
        out->offset[probe] = (uint8_t)best;
        out->mask[probe] = every_byte * (s->ones[best] ^ s->zeros[best]);
        out->bits[probe] = every_byte * s->ones[best];
        passing *= shares[best];
        shares[best] = 2; /* more than any that is left */
    }
    out->probed = passing <= MOST_PASSING;
}

fo_status fo_prefix_of(const fo_regex_code *code, fo_arena *arena, fo_prefix *out, fo_error *err) {
    *out = (fo_prefix){.anchored = code->anchored, .wide = true};
    /* In the last two cases even an attempt that fails can change the answer. */
    if (code->anchored || code->sticky || code->ascii_only) return FO_OK;
    survey s = {code, FO_NEW(arena, offsets, (size_t)code->count), .again = true};
    if (!s.reached) return FO_REGEX_NO_MEMORY(err);
    s.reached[0] = 1;
    while (s.again) {
        s.again = false;
        for (int32_t pc = 0; pc < code->count; pc++) {
            if (s.reached[pc]) follow(&s, pc);
        }
    }
    int known = fo_trailing_zeros(s.unknown | 1U << FO_PREFIX_BYTES);
    out->wide = known == 0;
    choose_probes(&s, known, out);
    for (int i = 0; i < known && (s.ones[i] ^ s.zeros[i]) == UINT8_MAX; i++) {
        out->literal |= (uint64_t)s.ones[i] << 8 * out->literal_size++;
    }
    return FO_OK;
}
