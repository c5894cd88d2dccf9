/* closure.h: follows instructions as far as they go without taking a character, in the order that
 * the backtracker would try them. Only for code that is regular. */
#ifndef FO_REGEX_CLOSURE_H
#define FO_REGEX_CLOSURE_H

#include "regex/code.h"

/* A way to reach an instruction. */
typedef struct fo_path {
    int32_t pc;
    int32_t origin; /* what fo_closure_add was given */
    uint32_t tags;  /* bit 2g if it opened group g, and the next if it closed it */
    uint8_t marks;  /* how many of the turns that it is in are empty so far */
    bool doubtful;  /* it passed an anchor that may not hold */
} fo_path;

enum { FO_CLOSURE_MAX_GROUPS = 16, FO_CLOSURE_MAX_MARKS = 7 };

typedef struct fo_closure {
    fo_path *paths; /* the first to each CHAR, and then perhaps one to MATCH */
    int32_t count;
    bool matched;
    int64_t work; /* instructions followed, ever */

    const fo_regex_code *code;
    fo_side before, after;
    fo_path *pending;
    struct fo_closure_visit *visits;
    uint32_t round;
} fo_closure;

/* Lives in `arena`. FO_UNSUPPORTED if the code is past one of the limits above. */
fo_status fo_closure_open(const fo_regex_code *code, fo_arena *arena, fo_closure *out,
                          fo_error *err);

/* Starts afresh between two sides. With FO_SIDES for them no anchor holds. */
void fo_closure_reset(fo_closure *closure, fo_side before, fo_side after);
/* Adds the paths from `pc`, below those that it has. A match ends the list. */
void fo_closure_add(fo_closure *closure, int32_t pc, int32_t origin);

#endif
