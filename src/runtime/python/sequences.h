/* sequences.h: tuples, lists and ranges. Copying a list or searching it may happen in a loop, so
 * those spend fuel. */
#ifndef FO_RUNTIME_PYTHON_SEQUENCES_H
#define FO_RUNTIME_PYTHON_SEQUENCES_H

#include "runtime/integer.h"
#include "runtime/python/compare.h"

FO_INLINE fo_py_list *fo_py_list_at(fo_object x) { return FO_PY_TARGET(fo_py_list, x); }

FO_INLINE fo_object fo_py_sequence_len(fo_row *row, fo_object x) {
    return fo_py_int(fo_py_count(x));
}

/* False, with IndexError raised, unless it is within the sequence. */
FO_INLINE bool fo_py_locate(fo_row *row, fo_object self, fo_object *index) {
    int64_t count = (uint32_t)fo_py_count(self);
    if (FO_LIKELY((uint64_t)index->word < (uint64_t)count)) return true;
    if (index->word < 0 && (index->word += count) >= 0) return true;
    fo_py_raise(row, FO_PY_IndexError);
    return false;
}

FO_INLINE fo_object fo_py_sequence_item(fo_row *row, fo_object self, fo_object index) {
    return fo_py_locate(row, self, &index) ? fo_py_items(self)[index.word] : fo_py_missing();
}

FO_INLINE fo_object fo_py_range_item(fo_row *row, fo_object self, fo_object index) {
    if (!fo_py_locate(row, self, &index)) return fo_py_missing();
    return fo_py_int(fo_add_wrapping(self.word, index.word * self.extra));
}

FO_INLINE fo_object fo_py_range_contains(fo_row *row, fo_object self, fo_object item) {
    if (item.tag == FO_PY_NONE || (self.extra > 0 ? item.word < self.word : item.word > self.word))
        return fo_py_bool(false);
    uint64_t gap = (uint64_t)item.word - (uint64_t)self.word,
             step = (uint64_t)fo_abs_wrapping(self.extra);
    if (self.extra < 0) gap = 0 - gap;
    return fo_py_bool(gap % step == 0 && gap / step < (uint64_t)self.size);
}

FO_INLINE fo_object fo_py_list_setitem(fo_row *row, fo_object self, fo_object index,
                                       fo_object item) {
    if (fo_py_locate(row, self, &index)) fo_py_items(self)[index.word] = item;
    return fo_py_none();
}

/* A list if `like` is one, and otherwise a tuple. The caller sets the items. */
FO_INLINE fo_object fo_py_new_sequence(fo_row *row, fo_object like, int64_t count) {
    if (count >= INT32_MAX / 4) return fo_py_defer(row);
    return like.tag == FO_PY_LIST ? fo_py_new_list(row, (int32_t)count)
                                  : fo_py_new_tuple(row, (int32_t)count);
}

/* Where a slice's bound falls, for a walk in either direction. */
FO_INLINE int64_t fo_py_clamp_bound(fo_object bound, int64_t count, bool backward,
                                    int64_t otherwise) {
    if (!fo_py_has_tag(bound, FO_PY_INTEGERS)) return otherwise;
    return bound.word < 0 ? FO_MAX(bound.word + count, -(int64_t)backward)
                          : FO_MIN(bound.word, count - backward);
}

FO_ROUTINE fo_object fo_py_sequence_slice(fo_row *row, fo_object self, fo_object start,
                                          fo_object stop, fo_object step) {
    int64_t count = fo_py_count(self), by = step.tag == FO_PY_NONE ? 1 : step.word;
    if (by == 0) return fo_py_raise(row, FO_PY_ValueError);
    by = FO_MAX(FO_MIN(by, INT32_MAX), -INT32_MAX);
    int64_t from = fo_py_clamp_bound(start, count, by < 0, by < 0 ? count - 1 : 0);
    int64_t to = fo_py_clamp_bound(stop, count, by < 0, by < 0 ? -1 : count);
    int32_t span = (int32_t)(by < 0 ? from - to : to - from);
    int32_t taken = span > 0 ? (span - 1) / (int32_t)fo_abs_wrapping(by) + 1 : 0;
    fo_object slice = fo_py_new_sequence(row, self, taken);
    if (fo_py_gave_up(row)) return slice;
    for (int32_t i = 0; i < taken; i++) fo_py_items(slice)[i] = fo_py_items(self)[from + i * by];
    return slice;
}

FO_INLINE fo_object fo_py_list_copy(fo_row *row, fo_object self) {
    return fo_py_sequence_slice(row, self, fo_py_none(), fo_py_none(), fo_py_none());
}

FO_ROUTINE fo_object fo_py_sequence_concat(fo_row *row, fo_object a, fo_object b) {
    fo_object both = fo_py_new_sequence(row, a, (int64_t)fo_py_count(a) + fo_py_count(b));
    if (fo_py_gave_up(row)) return both;
    fo_py_move_items(fo_py_items(both), fo_py_items(a), fo_py_count(a));
    fo_py_move_items(fo_py_items(both) + fo_py_count(a), fo_py_items(b), fo_py_count(b));
    return both;
}

FO_ROUTINE fo_object fo_py_sequence_repeat(fo_row *row, fo_object self, fo_object times) {
    int64_t count = fo_py_count(self), total = count * FO_MAX(FO_MIN(times.word, INT32_MAX), 0);
    fo_object all = fo_py_new_sequence(row, self, total);
    if (fo_py_gave_up(row)) return all;
    fo_object *items = fo_py_items(all);
    const fo_object *once = fo_py_items(self);
    FO_ROLLED for (int64_t i = 0; i < FO_MIN(count, total); i++)
        FO_ROLLED for (int64_t at = i; at < total; at += count) items[at] = once[i];
    return all;
}

FO_INLINE fo_object fo_py_repeat_sequence(fo_row *row, fo_object times, fo_object self) {
    return fo_py_sequence_repeat(row, self, times);
}

/* The first position from `from` and before `to` that holds the item, or -1. */
FO_ROUTINE int64_t fo_py_search_items(fo_row *row, fo_object self, fo_object item, int64_t from,
                                      int64_t to) {
    for (int64_t at = from; at < to && !fo_py_gave_up(row); at++) {
        if (at % 16 == 15) fo_row_spend(row, 1);
        if (fo_py_same_item(row, fo_py_items(self)[at], item)) return at;
    }
    return -1;
}

FO_INLINE fo_object fo_py_sequence_contains(fo_row *row, fo_object self, fo_object item) {
    /* A Row looks among its fields' names, and a named tuple among its values. */
    if (self.tag == FO_PY_RECORD) return fo_py_defer(row);
    if (item.tag != FO_PY_NONE)
        return fo_py_bool(fo_py_search_items(row, self, item, 0, fo_py_count(self)) >= 0);
    bool found = false;
    for (int32_t i = 0; i < fo_py_count(self); i++) found |= fo_py_items(self)[i].tag == FO_PY_NONE;
    fo_row_spend(row, fo_py_count(self) / 16);
    return fo_py_bool(found);
}

FO_INLINE fo_object fo_py_sequence_index(fo_row *row, fo_object self, fo_object item,
                                         fo_object start, fo_object stop) {
    int64_t count = fo_py_count(self);
    int64_t at = fo_py_search_items(row, self, item, fo_py_clamp_bound(start, count, false, 0),
                                    fo_py_clamp_bound(stop, count, false, count));
    return at < 0 && !fo_py_gave_up(row) ? fo_py_raise(row, FO_PY_ValueError) : fo_py_int(at);
}

FO_INLINE fo_object fo_py_sequence_count(fo_row *row, fo_object self, fo_object item) {
    int64_t found = 0;
    for (int64_t at = -1;
         (at = fo_py_search_items(row, self, item, at + 1, fo_py_count(self))) >= 0;)
        found++;
    return fo_py_int(found);
}

/* Puts `added` items in the place of those from `from` and before `to`. */
FO_ROUTINE fo_object fo_py_splice(fo_row *row, fo_object self, int64_t from, int64_t to,
                                  const fo_object *items, int32_t added) {
    fo_py_list *list = fo_py_list_at(self);
    int64_t after = list->count - to, count = from + added + after;
    if (count >= INT32_MAX / 4) return fo_py_defer(row);
    if (!fo_row_spend(row, (int32_t)((added + after) / 16))) return fo_py_missing();
    const fo_object *old = list->items;
    if (count > list->capacity || (added > 0 && items == old)) {
        int64_t capacity = FO_MAX(count, 2 * (int64_t)list->count);
        fo_object *memory = fo_py_alloc(row, capacity);
        if (!memory) return fo_py_missing();
        list->items = fo_py_move_items(memory, old, (int32_t)from);
        list->capacity = (int32_t)capacity;
    }
    for (int64_t i = 0; i < after; i++) {
        int64_t moved = from + added > to ? after - 1 - i : i;
        list->items[from + added + moved] = old[to + moved];
    }
    fo_py_move_items(list->items + from, items, added);
    list->count = (int32_t)count;
    return fo_py_none();
}

FO_INLINE fo_object fo_py_list_setslice(fo_row *row, fo_object self, fo_object start,
                                        fo_object stop, fo_object step, fo_object items) {
    int64_t count = fo_py_count(self), from = fo_py_clamp_bound(start, count, false, 0);
    int64_t to = fo_py_clamp_bound(stop, count, false, count);
    return fo_py_splice(row, self, from, FO_MAX(from, to), fo_py_items(items), fo_py_count(items));
}

FO_INLINE fo_object fo_py_list_delslice(fo_row *row, fo_object self, fo_object start,
                                        fo_object stop, fo_object step) {
    return fo_py_list_setslice(row, self, start, stop, step, fo_object_of(FO_PY_TUPLE, 0, 0, 0));
}

FO_INLINE fo_object fo_py_list_extend(fo_row *row, fo_object self, fo_object items) {
    int32_t end = fo_py_count(self);
    return fo_py_splice(row, self, end, end, fo_py_items(items), fo_py_count(items));
}

FO_INLINE fo_object fo_py_list_imul(fo_row *row, fo_object self, fo_object times) {
    fo_object all = fo_py_sequence_repeat(row, self, times);
    if (!fo_py_gave_up(row)) *fo_py_list_at(self) = *fo_py_list_at(all);
    return self;
}

FO_INLINE fo_object fo_py_list_insert(fo_row *row, fo_object self, fo_object index,
                                      fo_object item) {
    int64_t at = fo_py_clamp_bound(index, fo_py_count(self), false, 0);
    return fo_py_splice(row, self, at, at, &item, 1);
}

FO_INLINE fo_object fo_py_list_pop(fo_row *row, fo_object self, fo_object index) {
    if (index.tag == FO_PY_MISSING) index = fo_py_int(-1);
    if (!fo_py_locate(row, self, &index)) return fo_py_missing();
    fo_object item = fo_py_items(self)[index.word];
    fo_py_splice(row, self, index.word, index.word + 1, NULL, 0);
    return item;
}

FO_INLINE fo_object fo_py_list_delitem(fo_row *row, fo_object self, fo_object index) {
    fo_py_list_pop(row, self, index);
    return fo_py_none();
}

FO_INLINE fo_object fo_py_list_remove(fo_row *row, fo_object self, fo_object item) {
    fo_object index = fo_py_sequence_index(row, self, item, fo_py_missing(), fo_py_missing());
    return fo_py_gave_up(row) ? index : fo_py_list_delitem(row, self, index);
}

FO_INLINE fo_object fo_py_list_clear(fo_row *row, fo_object self) {
    fo_py_list_at(self)->count = 0;
    return fo_py_none();
}

FO_INLINE fo_object fo_py_list_reverse(fo_row *row, fo_object self) {
    fo_object *items = fo_py_items(self);
    fo_row_spend(row, fo_py_count(self) / 16);
    for (int32_t low = 0, high = fo_py_count(self) - 1; low < high; low++, high--) {
        fo_object kept = items[low];
        items[low] = items[high];
        items[high] = kept;
    }
    return fo_py_none();
}

#endif
