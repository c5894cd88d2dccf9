/* log.h: reads the files of one event log, in order, as their bytes arrive.
 *
 * The bytes are untrusted. Damage costs the line that holds it or, in a compressed stream, the
 * rest of that file, and leaves a warning. */
#ifndef FO_INSIGHT_LOG_H
#define FO_INSIGHT_LOG_H

#include "insight/decoder.h"
#include "insight/history.h"

/* Spark's largest events hold plans, which seldom pass a few MB. */
enum { FO_LONGEST_EVENT = 256 << 20 };

/* Zero is an empty log. It must not move once it has been fed. */
typedef struct fo_log {
    fo_history history;
    fo_buf warnings; /* a line each */
    fo_decoder decoder;
    fo_value_parser parser;
    fo_buf line;
    struct fo_log_file {
        int64_t lines, bad_lines, first_bad_line, bytes;
        bool is_line_too_long, is_utf16;
        fo_error damage;
    } file;
} fo_log;

/* FO_UNSUPPORTED, saying why, once it is plain that this is no event log. */
fo_status fo_log_take(fo_log *log, fo_bytes bytes, fo_error *err);
/* `name` is for the warnings. FO_UNSUPPORTED if no event has come so far. */
fo_status fo_log_take_end(fo_log *log, const char *name, fo_error *err);
void fo_log_release(fo_log *log);

#endif
