/* objects.h: the JVM's references inside a kernel.
 *
 * A reference is an fo_object. Its tag is 0 for null, and otherwise the lifter's number for the
 * place that made it, which also tells its class. A routine's result is tagged by its caller.
 *
 *     a boxed primitive    word: its value, or a float's bits
 *     an array             word: its items, each at its own width; size: how many
 *     a String             see strings.h
 *     a BigDecimal         see decimals.h
 *     any other object     word: its fields, or 0 if the lifter keeps them in registers
 *
 * What a word points to is in the row's scratch memory, a column or the unit's constants. The
 * lifter checks for null and for the class before it calls a routine. A routine that fails throws
 * the exception that its declaration in the lifter names. */
#ifndef FO_RUNTIME_JVM_OBJECTS_H
#define FO_RUNTIME_JVM_OBJECTS_H

#include "runtime/text.h"

#define FO_JVM_TARGET(type, object) ((type *)(uintptr_t)(object).word)

FO_INLINE fo_object fo_jvm_pointer(const void *to, int32_t size, int32_t extra) {
    return fo_object_of(0, (int64_t)(uintptr_t)to, size, extra);
}

FO_INLINE fo_object fo_jvm_nothing(void) { return fo_object_of(0, 0, 0, 0); }

FO_INLINE fo_object fo_jvm_defer(fo_row *row) {
    fo_row_defer(row);
    return fo_jvm_nothing();
}

FO_INLINE fo_object fo_jvm_throw(fo_row *row) {
    fo_row_fail(row);
    return fo_jvm_nothing();
}

/* Fails unless the condition holds, and gives it. */
FO_INLINE bool fo_jvm_require(fo_row *row, bool condition) {
    if (!FO_LIKELY(condition)) fo_row_fail(row);
    return condition;
}

FO_INLINE bool fo_jvm_require_object(fo_row *row, fo_object x) {
    return fo_jvm_require(row, x.tag != 0);
}

FO_INLINE bool fo_jvm_require_index(fo_row *row, fo_object array, int32_t index) {
    return fo_jvm_require(row, (uint32_t)index < (uint32_t)array.size);
}

FO_INLINE bool fo_jvm_has_tag(fo_object x, int32_t tag) { return x.tag == tag; }
FO_INLINE int32_t fo_jvm_length(fo_object x) { return x.size; }

FO_INLINE bool fo_jvm_is_same(fo_object a, fo_object b) {
    return a.tag == b.tag && a.word == b.word && a.size == b.size;
}

FO_INLINE fo_object fo_jvm_box(int64_t word) { return fo_object_of(0, word, 0, 0); }
FO_INLINE int64_t fo_jvm_unbox(fo_object x) { return x.word; }

FO_INLINE fo_object fo_jvm_constant(fo_text constants, int32_t tag, int32_t offset, int32_t size,
                                    int32_t extra) {
    return fo_object_of(tag, (int64_t)(uintptr_t)(constants.data + offset), size, extra);
}

/* The bytes of a column's value, as an array that is never written, and the reverse. */
FO_INLINE fo_object fo_jvm_view(fo_text bytes) { return fo_jvm_pointer(bytes.data, bytes.size, 0); }
FO_INLINE fo_text fo_jvm_bytes(fo_object x) {
    return fo_text_of(FO_JVM_TARGET(const uint8_t, x), x.size);
}

typedef uint64_t __attribute__((may_alias)) fo_jvm_word;

/* An array of zeros, or an object of one item. Each has an address of its own, even if empty. */
FO_INLINE fo_object fo_jvm_new(fo_row *row, int32_t count, int32_t width) {
    if (count < 0) return fo_jvm_throw(row);
    int64_t words = FO_MAX(((int64_t)count * width + 7) / 8, 1);
    fo_jvm_word *memory = (fo_jvm_word *)fo_row_alloc_aligned(row, 8 * words);
    if (!memory) return fo_jvm_nothing();
    FO_ROLLED for (int64_t i = 0; i < words; i++) memory[i] = 0;
    return fo_jvm_pointer(memory, count, 0);
}

/* A field's position is its offset over its width. Scratch holds other types from row to row. */
#define FO_JVM_ACCESS(letter, type, stored)                                                        \
    typedef stored __attribute__((may_alias)) fo_jvm_cell_##letter;                                \
    FO_INLINE type fo_jvm_load_##letter(fo_object x, int32_t at) {                                 \
        return (type)FO_JVM_TARGET(fo_jvm_cell_##letter, x)[at];                                   \
    }                                                                                              \
    FO_INLINE bool fo_jvm_store_##letter(fo_object x, int32_t at, type value) {                    \
        FO_JVM_TARGET(fo_jvm_cell_##letter, x)[at] = (stored)value;                                \
        return true;                                                                               \
    }
// clang-format off
FO_JVM_ACCESS(b, int32_t, int8_t)  FO_JVM_ACCESS(c, int32_t, uint16_t)
FO_JVM_ACCESS(s, int32_t, int16_t) FO_JVM_ACCESS(i, int32_t, int32_t)
FO_JVM_ACCESS(j, int64_t, int64_t) FO_JVM_ACCESS(f, float, float) FO_JVM_ACCESS(d, double, double)
#undef FO_JVM_ACCESS

FO_INLINE fo_object fo_jvm_load_l(fo_object x, int32_t at) { return FO_JVM_TARGET(fo_object, x)[at]; }
// clang-format on

FO_INLINE bool fo_jvm_store_l(fo_object x, int32_t at, fo_object value) {
    FO_JVM_TARGET(fo_object, x)[at] = value;
    return true;
}

FO_ROUTINE void fo_jvm_move(uint8_t *to, const uint8_t *from, int64_t size) {
    bool by_words = (((uintptr_t)to | (uintptr_t)from | (uintptr_t)size) & 7) == 0;
    int64_t count = by_words ? size / 8 : size, step = (uintptr_t)to <= (uintptr_t)from ? 1 : -1;
    FO_ROLLED for (int64_t at = step > 0 ? 0 : count - 1; count-- > 0; at += step) {
        if (by_words)
            ((fo_jvm_word *)to)[at] = ((const fo_jvm_word *)from)[at];
        else
            to[at] = from[at];
    }
}

/* A thread of the JVM surely has the stack for this many calls. */
enum { FO_JVM_DEEPEST = 1000 };

/* The record for a recursive call, whose size is its depth. Its first two fields are its caller's
 * record and its callee's, which the next callee takes over. */
FO_INLINE fo_object fo_jvm_deeper(fo_row *row, fo_object caller, int32_t size) {
    fo_object record = caller.word ? fo_jvm_load_l(caller, 1) : caller;
    if (record.word) return record;
    if (caller.size == FO_JVM_DEEPEST) return fo_jvm_defer(row);
    record = fo_jvm_new(row, 1, size);
    record.size = caller.size + 1;
    if (record.word && caller.word)
        fo_jvm_store_l(record, 0, caller), fo_jvm_store_l(caller, 1, record);
    return record;
}

/* System.arraycopy. */
FO_INLINE bool fo_jvm_copy(fo_row *row, fo_object from, int32_t start, fo_object to, int32_t at,
                           int32_t count, int32_t width) {
    bool fits = (start | at | count) >= 0 && count <= from.size - start && count <= to.size - at;
    if (!fo_jvm_require(row, fits) || !fo_row_spend(row, count >> 4)) return false;
    fo_jvm_move(FO_JVM_TARGET(uint8_t, to) + (int64_t)at * width,
                FO_JVM_TARGET(const uint8_t, from) + (int64_t)start * width,
                (int64_t)count * width);
    return true;
}

#endif
