/* code.h: turns a tree into the instructions of runtime/regex_code.h. */
#ifndef FO_REGEX_CODE_H
#define FO_REGEX_CODE_H

#include "regex/catalog.h"
#include "regex/regex.h"
#include "regex/tree.h"

/* Counted repeats are written out, so this limits their product too. */
enum { FO_REGEX_MAX_INSTRUCTIONS = 60000 };

typedef struct fo_regex_code {
    fo_regex_instruction *instructions; /* the last is the only MATCH */
    int32_t count;
    fo_catalog sets;
    int32_t wanted, groups, slots; /* only groups that are wanted or referenced are captured */
    bool regular;                  /* an automaton can do every instruction */
    bool sticky;                   /* a failed attempt may leave a capture behind */
    bool anchored;                 /* a match starts at the start of the text */
    bool ascii_only;
} fo_regex_code;

/* With `runs`, a greedy repeat of a set is one RUN. `out` lives in `arena`. */
fo_status fo_regex_code_of(const fo_regex_tree *tree, fo_regex_groups wanted, bool runs,
                           fo_arena *arena, fo_regex_code *out, fo_error *err);

fo_charset fo_regex_code_set(const fo_regex_code *code, int32_t number);

#endif
