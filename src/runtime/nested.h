/* nested.h: structs, arrays and maps, as the bytes of Spark's unsafe format.
 *
 * A struct is a bit for each null and a word for each field. An array is its count, a bit for each
 * null, and its items at their own width. Values of varying size follow, each located by a word of
 * offset << 32 | size. A map is the size of its array of keys, that array, and one of values.
 *
 * Spark compares these by their bytes, so the unused ones are exactly as it writes them. A value
 * that is read may lie at any address. One that is being written is in scratch memory, and its size
 * is what has been used so far. */
#ifndef FO_RUNTIME_NESTED_H
#define FO_RUNTIME_NESTED_H

#include "runtime/big_integer.h"
#include "runtime/text.h"

/* A wide decimal in a struct always has this room, even if it is null. */
#define FO_WIDE_ROOM 16

FO_INLINE int64_t fo_padded(int64_t size) { return (size + 7) & ~7LL; }
FO_INLINE int64_t fo_null_bytes(int64_t count) { return (count + 63) / 64 * 8; }
FO_INLINE int32_t fo_next_index(int32_t index) { return index + 1; }

/* Where a view of bytes stands for a member, this one is null. */
FO_INLINE fo_text fo_null_view(void) { return fo_text_of(NULL, -1); }
FO_INLINE bool fo_is_null_view(fo_text view) { return view.size < 0; }

FO_INLINE bool fo_field_is_valid(fo_text self, int32_t index) {
    return !(self.data[index >> 3] >> (index & 7) & 1);
}

FO_INLINE int64_t fo_field_word(fo_text self, int32_t count, int32_t index) {
    return (int64_t)fo_load64(self.data + fo_null_bytes(count) + 8LL * index);
}

FO_INLINE int32_t fo_array_count(fo_text self) { return (int32_t)fo_load32(self.data); }

FO_INLINE bool fo_item_is_valid(fo_text self, int32_t index) {
    return fo_field_is_valid(fo_slice(self, 8, self.size), index);
}

FO_INLINE int64_t fo_item_offset(fo_text self, int32_t width, int32_t index) {
    return 8 + fo_null_bytes(fo_array_count(self)) + (int64_t)width * index;
}

FO_INLINE int64_t fo_item_word(fo_text self, int32_t width, int32_t index) {
    return (int64_t)fo_load_upto64(self.data + fo_item_offset(self, width, index), width);
}

FO_INLINE fo_text fo_map_keys(fo_text self) {
    return fo_slice(self, 8, 8LL + fo_load32(self.data));
}

FO_INLINE fo_text fo_map_values(fo_text self) {
    return fo_slice(self, 8LL + fo_load32(self.data), self.size);
}

/* Positions count from 0, and each of these fails if there is no such item. */
FO_INLINE int32_t fo_array_position(fo_row *row, fo_text self, int32_t index) {
    if (index < 0 || index >= fo_array_count(self)) fo_row_fail(row);
    return index;
}

/* Zero is an error in every mode. */
FO_INLINE int32_t fo_element_position(fo_row *row, fo_text self, int32_t index) {
    if (index != 0)
        return fo_array_position(row, self, index > 0 ? index - 1 : fo_array_count(self) + index);
    fo_row_defer(row);
    return 0;
}

/* What a word stands for, and the reverse. */

FO_INLINE fo_text fo_located_text(fo_text self, int64_t word) {
    int64_t offset = (int64_t)((uint64_t)word >> 32);
    return fo_slice(self, offset, FO_MIN(offset + (uint32_t)word, self.size));
}

FO_INLINE fo_i128 fo_located_wide(fo_text self, int64_t word) {
    fo_text digits = fo_located_text(self, word);
    return fo_big_integer_read(digits.data, digits.size);
}

FO_INLINE float fo_word_to_f32(int64_t word) { return fo_f32_of((uint32_t)word); }
FO_INLINE double fo_word_to_f64(int64_t word) { return fo_f64_of((uint64_t)word); }
FO_INLINE int64_t fo_word_of_f32(float x) { return fo_f32_bits(x); }
FO_INLINE int64_t fo_word_of_f64(double x) { return (int64_t)fo_f64_bits(x); }

FO_INLINE fo_text fo_wide_digits(fo_row *row, fo_i128 x) {
    uint8_t *digits = fo_row_alloc(row, FO_WIDE_ROOM);
    return fo_text_of(digits, digits ? fo_big_integer_write(x, digits) : 0);
}

/* Writing. Every store is to a whole word, which starts as zero. */

FO_INLINE fo_text fo_nested_start(fo_row *row, int64_t fixed, int64_t varying) {
    fo_text self = fo_text_reserve(row, fixed + varying);
    if (!self.data) return self;
    FO_ROLLED for (int64_t at = 0; at < fixed; at += 8) * (uint64_t *)(self.data + at) = 0;
    return fo_text_of(self.data, (int32_t)fixed);
}

FO_INLINE void fo_nested_store(fo_text self, int64_t bit, int32_t width, int64_t word) {
    uint64_t value = (uint64_t)word << (64 - 8 * width) >> (64 - 8 * width);
    ((uint64_t *)self.data)[bit >> 6] |= value << (bit & 63);
}

/* Adds bytes, filled with zeros to `room`, and locates them in the word at offset `at`. */
FO_INLINE fo_text fo_nested_attach(fo_text self, int64_t at, fo_text bytes, int64_t room) {
    fo_nested_store(self, 8 * at, 8, (int64_t)self.size << 32 | bytes.size);
    FO_ROLLED for (int64_t i = 0; i < room; i += 8) * (uint64_t *)(self.data + self.size + i) =
        i < bytes.size ? fo_word_at(bytes, i) : 0;
    return fo_text_of(self.data, (int32_t)(self.size + room));
}

FO_INLINE int64_t fo_add_room(int64_t total, fo_text bytes, int32_t least) {
    return total + FO_MAX(fo_padded(bytes.size), least);
}

FO_INLINE fo_text fo_struct_start(fo_row *row, int32_t count, int64_t varying) {
    return fo_nested_start(row, fo_null_bytes(count) + 8LL * count, varying);
}

FO_INLINE fo_text fo_field_set_word(fo_text self, int32_t count, int32_t index, bool valid,
                                    int64_t word, int32_t width) {
    if (valid)
        fo_nested_store(self, 8 * (fo_null_bytes(count) + 8LL * index), width, word);
    else
        fo_nested_store(self, index, 1, 1);
    return self;
}

/* `bytes` is empty unless it is valid. */
FO_INLINE fo_text fo_field_set_bytes(fo_text self, int32_t count, int32_t index, bool valid,
                                     fo_text bytes, int32_t least) {
    if (!valid) fo_nested_store(self, index, 1, 1);
    if (!valid && !least) return self;
    return fo_nested_attach(self, fo_null_bytes(count) + 8LL * index, bytes,
                            fo_add_room(0, bytes, least));
}

FO_INLINE fo_text fo_array_reserve(fo_row *row, int32_t count, int32_t width, int64_t varying) {
    fo_text self =
        fo_nested_start(row, 8 + fo_null_bytes(count) + fo_padded((int64_t)width * count), varying);
    if (self.data) fo_nested_store(self, 0, 8, count);
    return self;
}

FO_INLINE fo_text fo_array_start(fo_row *row, int32_t count, int32_t width) {
    return fo_array_reserve(row, count, width, 0);
}

FO_INLINE fo_text fo_item_set_word(fo_text self, int32_t index, bool valid, int64_t word,
                                   int32_t width) {
    if (valid)
        fo_nested_store(self, 8 * fo_item_offset(self, width, index), width, word);
    else
        fo_nested_store(self, 64LL + index, 1, 1);
    return self;
}

/* Items of varying size wait in a draft, as views, until all are known. Its size is their count. */
FO_INLINE fo_text fo_draft_start(fo_row *row, int32_t count) {
    row->free += (0 - (uintptr_t)row->free) & 15;
    return fo_text_of(fo_row_alloc(row, count * (int64_t)sizeof(fo_text)), count);
}

FO_INLINE fo_text fo_draft_set(fo_text draft, int32_t index, bool valid, fo_text bytes) {
    ((fo_text *)draft.data)[index] = valid ? bytes : fo_null_view();
    return draft;
}

FO_ROUTINE fo_text fo_draft_finish(fo_row *row, fo_text draft) {
    const fo_text *items = (const fo_text *)draft.data;
    int64_t varying = 0;
    for (int32_t i = 0; i < draft.size; i++) varying += fo_padded(items[i].size);
    fo_text self = fo_array_reserve(row, draft.size, 8, varying);
    for (int32_t i = 0; self.data && i < draft.size; i++)
        self = items[i].size < 0 ? fo_item_set_word(self, i, false, 0, 8)
                                 : fo_nested_attach(self, fo_item_offset(self, 8, i), items[i],
                                                    fo_padded(items[i].size));
    return self;
}

FO_INLINE fo_text fo_map_of(fo_row *row, fo_text keys, fo_text values) {
    fo_text self = fo_nested_start(row, 8, (int64_t)keys.size + values.size);
    if (!self.data) return self;
    fo_nested_store(self, 0, 8, keys.size);
    return fo_text_append(fo_text_append(self, keys), values);
}

#endif
