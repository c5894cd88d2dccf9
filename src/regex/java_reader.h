/* java_reader.h: reads the characters, escapes and classes of a Java pattern, for java.c. */
#ifndef FO_REGEX_JAVA_READER_H
#define FO_REGEX_JAVA_READER_H

#include "regex/tree.h"

/* In the order of their letters. */
#define FO_JAVA_FLAG_LETTERS "imsdux"
enum {
    FO_JAVA_IGNORE_CASE = 1,
    FO_JAVA_MULTILINE = 2,
    FO_JAVA_DOT_ALL = 4,
    FO_JAVA_UNIX_LINES = 8,
    FO_JAVA_UNICODE_CASE = 16,
    FO_JAVA_COMMENTS = 32,
};

enum { FO_JAVA_END = -1 };

typedef struct fo_java_reader {
    const int32_t *at; /* code points, up to FO_JAVA_END */
    unsigned flags;
    int depth;
    bool ascii_only; /* a set that was read is not known beyond ASCII */
    fo_arena *arena;
    fo_error *err;
} fo_java_reader;

#define FO_JAVA_INVALID(r, why) fo_fail((r)->err, FO_UNSUPPORTED, "the pattern is invalid: " why)
#define FO_JAVA_REFUSE(r, what)                                                                    \
    fo_fail((r)->err, FO_UNSUPPORTED, "the pattern has " what ", which is not supported")

/* Needs `arena` and `err`. What \Q and \E quote is escaped here, before anything else is read. */
fo_status fo_java_open(fo_java_reader *r, fo_str pattern);

/* These three first pass over white space and comments, under (?x). Java does that inside most
 * tokens too; the rest are read with fo_java_take_raw. */
int32_t fo_java_peek(fo_java_reader *r);
int32_t fo_java_take(fo_java_reader *r);
bool fo_java_accept(fo_java_reader *r, int32_t c);
int32_t fo_java_take_raw(fo_java_reader *r);

/* Counts a level of nesting, which the caller takes from `depth` again. */
fo_status fo_java_descend(fo_java_reader *r);

/* The value of a digit in `base`, or -1. */
int32_t fo_java_digit(int32_t c, int32_t base);
bool fo_java_is_letter(int32_t c);
bool fo_java_ignores_unicode_case(const fo_java_reader *r);

/* After a backslash: the escape of one character. */
fo_status fo_java_escaped_char(fo_java_reader *r, int32_t *out);

/* The rest add to `set`, under the current flags. */
fo_status fo_java_add_range(fo_java_reader *r, int32_t first, int32_t last, fo_charset *set);
fo_status fo_java_add_dot(fo_java_reader *r, fo_charset *set);
/* After a backslash: an escape such as \d or \p{Alpha}, if that is what comes. */
bool fo_java_at_named_class(const fo_java_reader *r);
fo_status fo_java_add_named_class(fo_java_reader *r, fo_charset *set);
/* After a '['. */
fo_status fo_java_add_class(fo_java_reader *r, fo_charset *set);

#endif
