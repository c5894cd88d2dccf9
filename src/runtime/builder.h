/* builder.h: a text of unknown length, written in a row's scratch memory.
 *
 * It grows where it lies unless something else was allocated meanwhile. When scratch runs out the
 * row is given up and writes are dropped, so one check of the row, at the end, is enough. */
#ifndef FO_RUNTIME_BUILDER_H
#define FO_RUNTIME_BUILDER_H

#include "runtime/integer.h"
#include "runtime/text.h"

typedef struct fo_builder {
    fo_row *row;
    uint8_t *data;
    int32_t size, capacity;
} fo_builder;

FO_INLINE fo_builder fo_builder_of(fo_row *row) {
    fo_builder out = {row, row->free, 0, 0};
    return out;
}

/* Room for `count` more bytes, which the caller sets; NULL if the row was given up. */
FO_ROUTINE uint8_t *fo_put_room(fo_builder *out, int64_t count) {
    if (count > out->capacity - out->size) {
        bool is_last = out->data + out->capacity == out->row->free;
        int64_t wanted = (FO_MIN(count, INT32_MAX) + out->size * (is_last ? 1LL : 2) + 39) & ~7LL;
        if (wanted > INT32_MAX) fo_row_defer(out->row);
        if (out->row->verdict != FO_ROW_KEPT) return NULL;
        uint8_t *memory = fo_row_alloc(out->row, is_last ? wanted - out->capacity : wanted);
        if (!memory) return NULL;
        if (!is_last) fo_copy(memory, out->data, out->size), out->data = memory;
        out->capacity = (int32_t)wanted;
    }
    out->size += (int32_t)count;
    return out->data + out->size - count;
}

FO_ROUTINE void fo_put_byte(fo_builder *out, int32_t byte) {
    uint8_t *to = out->size < out->capacity ? out->data + out->size++ : fo_put_room(out, 1);
    if (to) *to = (uint8_t)byte;
}

FO_ROUTINE void fo_put_text(fo_builder *out, fo_text text) {
    uint8_t *to = fo_put_room(out, text.size);
    if (to) fo_copy(to, text.data, text.size);
}

FO_ROUTINE void fo_put_literal(fo_builder *out, const char *text) {
    while (*text) fo_put_byte(out, *text++);
}

/* Nothing if `count` is negative. */
FO_ROUTINE void fo_put_repeated(fo_builder *out, int32_t byte, int64_t count) {
    uint8_t *to = fo_put_room(out, FO_MAX(count, 0));
    for (int64_t i = 0; to && i < count; i++) to[i] = (uint8_t)byte;
}

/* As UTF-8; `point` is not a surrogate. */
FO_ROUTINE void fo_put_code_point(fo_builder *out, int32_t point) {
    int32_t more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    fo_put_byte(out, more ? 0xff80 >> more | point >> 6 * more : point);
    while (more--) fo_put_byte(out, 0x80 | (point >> 6 * more & 0x3f));
}

/* `ten` is the digit after 9, in the case that is wanted. */
FO_INLINE int32_t fo_digit_in_case(uint32_t digit, int32_t ten) {
    return (int32_t)digit + (digit < 10 ? '0' : ten - 10);
}

/* In decimal, with zeros in front to make at least `least` digits. */
FO_ROUTINE void fo_put_unsigned(fo_builder *out, uint64_t value, int32_t least) {
    int32_t count = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10) count++;
    count = FO_MAX(count, least);
    uint8_t *to = fo_put_room(out, count);
    for (; to && count > 0; value /= 10) to[--count] = (uint8_t)('0' + value % 10);
}

FO_INLINE void fo_put_integer(fo_builder *out, int64_t value) {
    if (value < 0) fo_put_byte(out, '-');
    fo_put_unsigned(out, (uint64_t)fo_abs_wrapping(value), 1);
}

/* The same in base 2^`bits`, with small letters. */
FO_ROUTINE void fo_put_bits(fo_builder *out, uint64_t value, int32_t bits, int32_t least) {
    int32_t count = FO_MAX((63 - fo_leading_zeros(value | 1)) / bits + 1, least);
    uint8_t *to = fo_put_room(out, count);
    for (; to && count > 0; value >>= bits)
        to[--count] = (uint8_t)fo_digit_in_case((uint32_t)value & ((1U << bits) - 1), 'a');
}

/* The text so far. Unused room goes back to the row. */
FO_INLINE fo_text fo_built(fo_builder *out) {
    if (out->data + out->capacity == out->row->free) {
        out->capacity = (out->size + 7) & ~7;
        out->row->free = out->data + out->capacity;
    }
    return fo_text_of(out->data, out->size);
}

#endif
