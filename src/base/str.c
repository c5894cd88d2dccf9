#include "base/str.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fo_str fo_str_of(const char *text) { return (fo_str){text, strlen(text)}; }

bool fo_str_equal(fo_str a, fo_str b) {
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

bool fo_str_is(fo_str a, const char *text) { return fo_str_equal(a, fo_str_of(text)); }

void *fo_buf_extend(fo_buf *buf, size_t len) {
    if (len > SIZE_MAX / 4 - buf->len) buf->failed = true;
    if (buf->failed) return NULL;
    size_t needed = buf->len + len + 1;
    if (needed > buf->capacity) {
        size_t capacity = needed > 2 * buf->capacity ? needed + 64 : 2 * buf->capacity;
        char *data = realloc(buf->data, capacity);
        if (!data) {
            buf->failed = true;
            return NULL;
        }
        buf->data = data;
        buf->capacity = capacity;
    }
    char *added = buf->data + buf->len;
    buf->len += len;
    buf->data[buf->len] = '\0';
    return added;
}

void fo_buf_append(fo_buf *buf, const void *data, size_t len) {
    void *added = fo_buf_extend(buf, len);
    if (added && len) memcpy(added, data, len);
}

void fo_buf_printf(fo_buf *buf, const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t len = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *added = fo_buf_extend(buf, len);
    if (!added) return;
    va_start(args, format);
    (void)vsnprintf(added, len + 1, format, args);
    va_end(args);
}

fo_str fo_buf_str(const fo_buf *buf) { return (fo_str){buf->data ? buf->data : "", buf->len}; }

fo_bytes fo_buf_bytes(const fo_buf *buf) {
    return (fo_bytes){(const uint8_t *)fo_buf_str(buf).data, buf->len};
}

void fo_buf_release(fo_buf *buf) {
    free(buf->data);
    *buf = (fo_buf){0};
}
