/* python_reader.h: reads the characters, escapes and classes of a Python pattern, for python.c. */
#ifndef FO_REGEX_PYTHON_READER_H
#define FO_REGEX_PYTHON_READER_H

#include "regex/tree.h"

/* The values of re.IGNORECASE and the rest. */
enum {
    FO_RE_IGNORECASE = 2,
    FO_RE_MULTILINE = 8,
    FO_RE_DOTALL = 16,
    FO_RE_UNICODE = 32,
    FO_RE_VERBOSE = 64,
    FO_RE_ASCII = 256,
};

typedef struct fo_python_reader {
    const char *at; /* valid UTF-8, which ends at the only NUL */
    unsigned flags;
    bool ascii_only; /* a set that was read is not known beyond ASCII */
    fo_arena *arena;
    fo_error *err;
} fo_python_reader;

#define FO_PYTHON_REFUSE(r, what)                                                                  \
    fo_fail((r)->err, FO_UNSUPPORTED, "the pattern has " what ", which is not supported")

bool fo_python_accept(fo_python_reader *r, const char *text);
/* One character, an escape of one, or a class such as \d or [a-z], under the current flags. */
fo_status fo_python_read_set(fo_python_reader *r, fo_charset *set);

#endif
