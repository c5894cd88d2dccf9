/* alphabet.h: sorts symbols into the classes that a pattern cannot tell apart. They are the columns
 * of its automaton. */
#ifndef FO_REGEX_ALPHABET_H
#define FO_REGEX_ALPHABET_H

#include "regex/code.h"

/* Class 0 holds no symbol; see FO_DFA_DECODE. */
enum { FO_ALPHABET_MAX_CLASSES = 256 };

typedef struct fo_alphabet {
    int32_t count;
    int32_t examples[FO_ALPHABET_MAX_CLASSES]; /* a symbol of each class */
    fo_side alike[FO_SIDES];                   /* the first side that no anchor tells from each */
    uint8_t *members;                          /* `count` flags for each set */
    uint8_t byte_classes[256];
    uint32_t *steps; /* the classes of the symbols whose bytes have class 0 */
    int32_t step_count;
} fo_alphabet;

/* `out` lives in `arena`. FO_UNSUPPORTED if there are too many classes. */
fo_status fo_alphabet_of(const fo_regex_code *code, fo_arena *arena, fo_alphabet *out,
                         fo_error *err);

#endif
