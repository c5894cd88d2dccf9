/* charset.h: sets of code points. Routines that add give false when memory runs out. */
#ifndef FO_REGEX_CHARSET_H
#define FO_REGEX_CHARSET_H

#include "base/arena.h"

enum { FO_LAST_CODE_POINT = 0x10ffff };

typedef struct fo_char_range {
    int32_t first, last;
} fo_char_range;

/* Zero is the empty set. A set is tidy when its ranges ascend and do not touch. */
typedef struct fo_charset {
    fo_char_range *ranges;
    size_t count;
} fo_charset;

bool fo_charset_add(fo_arena *arena, fo_charset *set, int32_t first, int32_t last);
/* Adds the other case of the range's ASCII letters too. */
bool fo_charset_add_folded(fo_arena *arena, fo_charset *set, int32_t first, int32_t last);
/* These two tidy `other`, and add what it holds or what it lacks. */
bool fo_charset_add_all(fo_arena *arena, fo_charset *set, fo_charset *other);
bool fo_charset_add_complement(fo_arena *arena, fo_charset *set, fo_charset *other);

void fo_charset_tidy(fo_charset *set);
/* These two take tidy sets. */
bool fo_charset_overlaps(fo_charset a, fo_charset b);
bool fo_charset_has(const fo_charset *set, int32_t c);

#endif
