/* liveness.h: which registers hold a value that may yet be read. */
#ifndef FO_IR_LIVENESS_H
#define FO_IR_LIVENESS_H

#include "ir/ir.h"

typedef struct fo_liveness {
    const fo_ir *ir;
    size_t words;        /* in a set of registers, which has a bit for each */
    uint64_t **at_label; /* NULL for a label that is elsewhere */
    uint64_t *now;
} fo_liveness;

/* Of the instructions from `first` on; nothing is read after a path leaves them. They must not
 * change while it is in use. False if memory runs out. */
bool fo_liveness_find(const fo_ir *ir, size_t first, fo_arena *arena, fo_liveness *out);
/* The set before an instruction, until the next call. */
const uint64_t *fo_liveness_before(const fo_liveness *liveness, size_t at);

static inline bool fo_is_live(const uint64_t *set, fo_reg reg) {
    return set[reg / 64] >> reg % 64 & 1;
}

#endif
