/* core.h: what the front end's own code is made of: tests, loops over sequences, and exceptions. */
#ifndef FO_RUNTIME_PYTHON_CORE_H
#define FO_RUNTIME_PYTHON_CORE_H

#include "runtime/integer.h"
#include "runtime/order.h"
#include "runtime/python/value.h"

FO_INLINE bool fo_py_is_true(fo_object boolean) { return boolean.word != 0; }
FO_INLINE fo_object fo_py_constant_at(fo_text blob) { return *(const fo_object *)blob.data; }

FO_INLINE bool fo_py_is_static(fo_object x, int64_t number) {
    return x.tag == FO_PY_STATIC && x.word == number;
}

FO_INLINE bool fo_py_is_same(fo_object a, fo_object b) {
    return a.tag == b.tag && a.word == b.word && a.size == b.size;
}

FO_INLINE bool fo_py_is_same_text(fo_object a, fo_object b) {
    return a.tag == b.tag && fo_equal_text(fo_py_text(a), fo_py_text(b));
}

FO_INLINE bool fo_py_check_bound(fo_row *row, fo_object x) {
    if (x.tag == FO_PY_MISSING) fo_row_defer(row);
    return true;
}

/* A function or iterator keeps its state in registers, so only the last that was made is usable. */
FO_INLINE int32_t fo_py_next_instance(int32_t last) { return last + 1; }

FO_INLINE bool fo_py_check_instance(fo_row *row, fo_object x, int32_t last) {
    if (x.size != last) fo_row_defer(row);
    return true;
}

FO_INLINE fo_object fo_py_caught(fo_row *row) {
    return fo_object_of(FO_PY_EXCEPTION, row->raised, 0, 0);
}
FO_INLINE fo_object fo_py_reraise(fo_row *row, fo_object e) {
    return fo_py_raise(row, (uint32_t)e.word);
}
FO_INLINE bool fo_py_matches(fo_object e, int64_t bits) { return (e.word & bits) == bits; }

FO_INLINE fo_object fo_py_item_at(fo_object sequence, int32_t index) {
    return fo_py_items(sequence)[index];
}

FO_INLINE bool fo_py_put(fo_row *row, fo_object sequence, int32_t index, fo_object item) {
    fo_py_items(sequence)[index] = item;
    return true;
}

FO_INLINE fo_object fo_py_as_record(fo_object tuple) {
    return fo_object_of(FO_PY_RECORD, tuple.word, tuple.size, 0);
}

FO_INLINE bool fo_py_has_items(fo_object sequence) { return fo_py_count(sequence) > 0; }

FO_INLINE bool fo_py_check_count(fo_row *row, fo_object sequence, int32_t count) {
    if (fo_py_count(sequence) != count) fo_py_raise(row, FO_PY_ValueError);
    return true;
}

FO_INLINE fo_object fo_py_truth_of_word(fo_row *row, fo_object x) {
    return fo_py_bool(x.word != 0);
}
FO_INLINE fo_object fo_py_truth_of_size(fo_row *row, fo_object x) {
    return fo_py_bool(x.size != 0);
}
FO_INLINE fo_object fo_py_truth_of_float(fo_row *row, fo_object x) {
    return fo_py_bool(fo_py_f64(x) != 0);
}
FO_INLINE fo_object fo_py_truth_of_list(fo_row *row, fo_object x) {
    return fo_py_bool(fo_py_has_items(x));
}
FO_INLINE fo_object fo_py_always_true(fo_row *row, fo_object x) { return fo_py_bool(true); }

FO_INLINE fo_object fo_py_loop_start(fo_row *row, fo_object x) { return fo_py_int(0); }

FO_INLINE fo_object fo_py_loop_step(fo_row *row, fo_object x, fo_object at, fo_object item) {
    return fo_py_int(at.word + 1);
}

FO_INLINE fo_object fo_py_loop_step_str(fo_row *row, fo_object x, fo_object at, fo_object item) {
    return fo_py_int(at.word + item.size);
}

FO_INLINE fo_object fo_py_loop_sequence(fo_row *row, fo_object x, fo_object at) {
    return at.word < fo_py_count(x) ? fo_py_items(x)[at.word] : fo_py_missing();
}

FO_INLINE fo_object fo_py_loop_bytes(fo_row *row, fo_object x, fo_object at) {
    return at.word < x.size ? fo_py_int(fo_py_text(x).data[at.word]) : fo_py_missing();
}

FO_INLINE fo_object fo_py_loop_range(fo_row *row, fo_object x, fo_object at) {
    return at.word < x.size ? fo_py_int(x.word + at.word * x.extra) : fo_py_missing();
}

FO_INLINE fo_object fo_py_loop_str(fo_row *row, fo_object x, fo_object at) {
    if (at.word >= x.size) return fo_py_missing();
    const uint8_t *first = fo_py_text(x).data + at.word;
    if (FO_LIKELY(*first < 0x80)) return fo_py_str(fo_text_of(first, 1), true);
    return fo_py_str(fo_text_of(first, 2 + (*first >= 0xe0) + (*first >= 0xf0)), false);
}

FO_INLINE fo_object fo_py_range3(fo_row *row, fo_object start, fo_object stop, fo_object step) {
    int64_t by = step.tag == FO_PY_MISSING ? 1 : step.word;
    if (by == 0) return fo_py_raise(row, FO_PY_ValueError);
    fo_i128 span = by > 0 ? (fo_i128)stop.word - start.word : (fo_i128)start.word - stop.word;
    if (by != (int16_t)by || span > INT32_MAX || !fo_py_is_count(start.word))
        return fo_py_defer(row);
    int32_t count = span > 0 ? ((int32_t)span - 1) / (int32_t)fo_abs_wrapping(by) + 1 : 0;
    return fo_object_of(FO_PY_RANGE, start.word, count, (int32_t)by);
}

FO_INLINE fo_object fo_py_range(fo_row *row, fo_object stop) {
    return fo_py_range3(row, fo_py_int(0), stop, fo_py_missing());
}

/* Offers the next new list the memory of one of two earlier ones, and gives the other. */
FO_INLINE fo_object fo_py_recycle(fo_row *row, fo_object last, bool last_is_held, fo_object older,
                                  bool older_is_held) {
    bool takes_last = last.tag == FO_PY_LIST && !last_is_held;
    if (takes_last || (older.tag == FO_PY_LIST && !older_is_held))
        row->dead_list = FO_PY_TARGET(void, takes_last ? last : older);
    return takes_last ? older : last;
}

FO_INLINE fo_object fo_py_empty_list(fo_row *row) { return fo_py_new_list(row, 0); }
FO_INLINE fo_object fo_py_empty_tuple(fo_row *row) { return fo_py_new_tuple(row, 0); }

FO_INLINE fo_object fo_py_fill_from(fo_row *row, fo_object made, fo_object sequence) {
    if (!fo_py_gave_up(row))
        fo_py_move_items(fo_py_items(made), fo_py_items(sequence), fo_py_count(made));
    return made;
}

FO_INLINE fo_object fo_py_list_of(fo_row *row, fo_object sequence) {
    return fo_py_fill_from(row, fo_py_new_list(row, fo_py_count(sequence)), sequence);
}

FO_INLINE fo_object fo_py_list_of_range(fo_row *row, fo_object range) {
    fo_object list = fo_py_new_list(row, range.size);
    if (fo_py_gave_up(row)) return list;
    fo_object *items = fo_py_items(list);
    FO_ROLLED for (int64_t i = 0; i < range.size; i++) items[i] =
        fo_py_int(range.word + i * range.extra);
    return list;
}

FO_INLINE fo_object fo_py_tuple_of(fo_row *row, fo_object sequence) {
    return fo_py_fill_from(row, fo_py_new_tuple(row, fo_py_count(sequence)), sequence);
}

#endif
