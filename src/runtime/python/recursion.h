/* recursion.h: what a function keeps while it calls itself.
 *
 * A record is an array of values. The word of the first links it to the record of the call before,
 * or to the next free one; the front end fills the rest. */
#ifndef FO_RUNTIME_PYTHON_RECURSION_H
#define FO_RUNTIME_PYTHON_RECURSION_H

#include "runtime/python/value.h"

/* Python's frames. It allows a thousand, but counts some twice, and Spark's worker has its own. */
#define FO_PY_MOST_FRAMES 500

FO_INLINE int32_t fo_py_descend(fo_row *row, int32_t depth, int32_t frames) {
    if (depth + frames > FO_PY_MOST_FRAMES) fo_row_defer(row);
    return depth + frames;
}

FO_INLINE fo_object *fo_py_record(int64_t address) { return (fo_object *)(uintptr_t)address; }

FO_INLINE int64_t fo_py_take_record(fo_row *row, int64_t unused, int32_t count) {
    if (unused) return unused;
    fo_object *record = fo_py_alloc(row, count);
    if (record) record->word = 0;
    return (int64_t)(uintptr_t)record;
}

/* Links a record in front of `next`, and gives the one that followed it before. */
FO_INLINE int64_t fo_py_relink(fo_row *row, int64_t record, int64_t next) {
    int64_t old = fo_py_record(record)->word;
    fo_py_record(record)->word = next;
    return old;
}

FO_INLINE bool fo_py_save(fo_row *row, int64_t record, int32_t index, fo_object x) {
    fo_py_record(record)[index] = x;
    return true;
}

FO_INLINE fo_object fo_py_saved(int64_t record, int32_t index) {
    return fo_py_record(record)[index];
}
FO_INLINE int64_t fo_py_word(fo_object x) { return x.word; }

/* A call that ended with an exception gives `missing`, and the row still knows the class. */
FO_INLINE bool fo_py_check_returned(fo_row *row, fo_object result) {
    if (result.tag == FO_PY_MISSING) fo_row_fail(row);
    return true;
}

#endif
