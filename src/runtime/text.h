/* text.h: runs of bytes: slicing them, and building them in a row's scratch memory. */
#ifndef FO_RUNTIME_TEXT_H
#define FO_RUNTIME_TEXT_H

#include "runtime/bits.h"
#include "runtime/row.h"

#define FO_EACH_BYTE(byte) (0x0101010101010101ULL * (byte))
#define FO_HIGH_BITS FO_EACH_BYTE(0x80)

FO_INLINE fo_text fo_no_text(void) { return fo_text_of(NULL, 0); }
FO_INLINE int32_t fo_text_size(fo_text text) { return text.size; }

/* Empty unless `from` is less than `to`, and then both are within the text. */
FO_INLINE fo_text fo_slice(fo_text text, int64_t from, int64_t to) {
    return from < to ? fo_text_of(text.data + from, (int32_t)(to - from)) : fo_no_text();
}

FO_INLINE fo_text fo_defer_text(fo_row *row) {
    fo_row_defer(row);
    return fo_no_text();
}

FO_INLINE fo_text fo_fail_text(fo_row *row) {
    fo_row_fail(row);
    return fo_no_text();
}

/* Up to 8 bytes from `at` on, filled with zeros. */
FO_INLINE uint64_t fo_word_at(fo_text text, int64_t at) {
    return fo_load_upto64(text.data + at, (int32_t)(text.size - at));
}

/* An empty text with room for `size` bytes. If the row is given up, nothing may be added. */
FO_INLINE fo_text fo_text_reserve(fo_row *row, int64_t size) {
    /* The JVM's arrays stop a little short of 2^31. */
    return size > INT32_MAX - 16 ? fo_defer_text(row) : fo_text_of(fo_row_alloc(row, size), 0);
}

FO_INLINE fo_text fo_text_append(fo_text text, fo_text more) {
    if (more.size > 0) fo_copy((uint8_t *)text.data + text.size, more.data, more.size);
    return fo_text_of(text.data, text.size + more.size);
}

FO_INLINE void fo_text_put(fo_text *text, int32_t byte) {
    ((uint8_t *)text->data)[text->size++] = (uint8_t)byte;
}

FO_INLINE int64_t fo_add_size(int64_t total, fo_text text) { return total + text.size; }

#endif
