/* str.h: borrowed runs of bytes, and a buffer that grows. */
#ifndef FO_BASE_STR_H
#define FO_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct fo_str {
    const char *data;
    size_t len;
} fo_str;

typedef struct fo_bytes {
    const uint8_t *data;
    size_t len;
} fo_bytes;

/* The two arguments that "%.*s" takes. */
#define FO_STR_ARGS(s) (int)(s).len, (s).data

fo_str fo_str_of(const char *text);
bool fo_str_equal(fo_str a, fo_str b);
bool fo_str_is(fo_str a, const char *text);

/* Zero is an empty buffer. Once memory runs out `failed` stays set and appends do nothing, so a
 * writer checks once, at its end. The bytes are followed by a NUL. */
typedef struct fo_buf {
    char *data;
    size_t len, capacity;
    bool failed;
} fo_buf;

/* Adds `len` bytes for the caller to fill; NULL once the buffer has failed. */
void *fo_buf_extend(fo_buf *buf, size_t len);
void fo_buf_append(fo_buf *buf, const void *data, size_t len);
__attribute__((format(printf, 2, 3))) void fo_buf_printf(fo_buf *buf, const char *format, ...);
fo_str fo_buf_str(const fo_buf *buf);
fo_bytes fo_buf_bytes(const fo_buf *buf);
void fo_buf_release(fo_buf *buf);

#endif
