/* sets.h: set and frozenset. Nothing here depends on the order of a set's items. */
#ifndef FO_RUNTIME_PYTHON_SETS_H
#define FO_RUNTIME_PYTHON_SETS_H

#include "runtime/python/mappings.h"
#include "runtime/python/sorting.h"

/* Takes a set, a dict's keys, or a sequence. What it gives must not be changed. */
FO_INLINE fo_object fo_py_as_set(fo_row *row, fo_object x) {
    if (x.tag == FO_PY_SET) return x;
    if (x.tag != FO_PY_VIEW) return fo_py_set_keys(row, fo_py_new_set(row), x, fo_py_none());
    return x.extra == FO_PY_KEYS ? fo_object_of(FO_PY_SET, x.word, 0, 0) : fo_py_defer(row);
}

FO_INLINE fo_object fo_py_set_of(fo_row *row, fo_object items) {
    fo_object set = fo_py_as_set(row, items);
    set.extra = 0;
    return items.tag == FO_PY_SET ? fo_py_table_copy(row, set) : set;
}

FO_INLINE fo_object fo_py_frozenset_of(fo_row *row, fo_object items) {
    fo_object set = items.tag == FO_PY_MISSING ? fo_py_new_set(row) : fo_py_set_of(row, items);
    set.extra = 1;
    return set;
}

/* Which items of two sets an operation keeps. */
enum { FO_PY_LEFT_ONLY = 1, FO_PY_SHARED = 2, FO_PY_RIGHT_ONLY = 4 };

FO_ROUTINE fo_object fo_py_combine_sets(fo_row *row, fo_object left, fo_object right,
                                        int32_t kept) {
    fo_object a = fo_py_as_set(row, left), b = fo_py_as_set(row, right);
    bool is_frozen = a.extra && right.tag != FO_PY_VIEW;
    fo_object result = fo_py_gave_up(row) ? a : fo_py_new_table(row, FO_PY_SET, is_frozen);
    if (fo_py_gave_up(row)) return result;
    /* Of two equal items, such as 1 and 1.0, an intersection keeps the one that it walked over. */
    if (kept == FO_PY_SHARED && fo_py_table(b)->count <= fo_py_table(a)->count) {
        a = b;
        b = fo_py_as_set(row, left);
    }
    bool is_walk_known = left.tag == FO_PY_SET && right.tag == FO_PY_SET;
    fo_row_spend(row, fo_py_table(a)->used / 4);
    FO_PY_EACH_ENTRY (entry, fo_py_table(a)) {
        const fo_py_pair *twin = fo_py_find(row, fo_py_table(b), entry->key);
        if (twin && !is_walk_known && !fo_py_both(twin->key, entry->key, FO_PY_TEXTS) &&
            (twin->key.tag != entry->key.tag || twin->key.word != entry->key.word) &&
            kept == FO_PY_SHARED)
            return fo_py_defer(row);
        if (kept & (twin ? FO_PY_SHARED : FO_PY_LEFT_ONLY)) fo_py_set_add(row, result, entry->key);
    }
    if (!(kept & FO_PY_RIGHT_ONLY)) return result;
    fo_row_spend(row, fo_py_table(b)->used / 4);
    FO_PY_EACH_ENTRY (entry, fo_py_table(b))
        if (!fo_py_find(row, fo_py_table(a), entry->key)) fo_py_set_add(row, result, entry->key);
    return result;
}

/* An operator in place gives a frozenset's result without changing it. */
FO_INLINE fo_object fo_py_replace_set(fo_row *row, fo_object self, fo_object result) {
    if (fo_py_gave_up(row) || self.extra) return result;
    *fo_py_table(self) = *fo_py_table(result);
    return self;
}

#define FO_PY_SET_OPERATOR(name, kept)                                                             \
    FO_INLINE fo_object fo_py_set_##name(fo_row *row, fo_object a, fo_object b) {                  \
        return fo_py_combine_sets(row, a, b, kept);                                                \
    }                                                                                              \
    FO_INLINE fo_object fo_py_set_i##name(fo_row *row, fo_object self, fo_object other) {          \
        return fo_py_replace_set(row, self, fo_py_set_##name(row, self, other));                   \
    }
FO_PY_SET_OPERATOR(or, FO_PY_LEFT_ONLY | FO_PY_SHARED | FO_PY_RIGHT_ONLY)
FO_PY_SET_OPERATOR(and, FO_PY_SHARED)
FO_PY_SET_OPERATOR(sub, FO_PY_LEFT_ONLY)
FO_PY_SET_OPERATOR(xor, FO_PY_LEFT_ONLY | FO_PY_RIGHT_ONLY)

/* False, with the row deferred, for a frozenset. */
FO_INLINE bool fo_py_may_change(fo_row *row, fo_object set) {
    if (set.extra) fo_row_defer(row);
    return !set.extra;
}

FO_INLINE fo_object fo_py_set_insert(fo_row *row, fo_object self, fo_object item) {
    return fo_py_may_change(row, self) ? fo_py_set_add(row, self, item) : fo_py_missing();
}

FO_INLINE fo_object fo_py_set_update(fo_row *row, fo_object self, fo_object items) {
    if (!fo_py_may_change(row, self)) return fo_py_missing();
    if (items.tag == FO_PY_SET)
        fo_py_merge(row, self, items);
    else
        fo_py_set_keys(row, self, items, fo_py_none());
    return fo_py_none();
}

FO_INLINE fo_object fo_py_set_discard(fo_row *row, fo_object self, fo_object item) {
    fo_py_pair *entry =
        fo_py_may_change(row, self) ? fo_py_find(row, fo_py_table(self), item) : NULL;
    if (entry) fo_py_remove_entry(fo_py_table(self), entry);
    return fo_py_none();
}

FO_INLINE fo_object fo_py_set_remove(fo_row *row, fo_object self, fo_object item) {
    return fo_py_may_change(row, self) ? fo_py_dict_delitem(row, self, item) : fo_py_missing();
}

FO_INLINE fo_object fo_py_set_clear(fo_row *row, fo_object self) {
    return fo_py_may_change(row, self) ? fo_py_dict_clear(row, self) : fo_py_missing();
}

/* Which of the three kinds of item two sets have. */
FO_ROUTINE int32_t fo_py_overlap(fo_row *row, fo_object left, fo_object right) {
    fo_object a = fo_py_as_set(row, left), b = fo_py_as_set(row, right);
    if (fo_py_gave_up(row)) return 0;
    int32_t m = fo_py_table(a)->count, n = fo_py_table(b)->count, shared = 0;
    const fo_py_dict *smaller = fo_py_table(m < n ? a : b), *larger = fo_py_table(m < n ? b : a);
    fo_row_spend(row, smaller->used / 4);
    FO_PY_EACH_ENTRY (entry, smaller) shared += fo_py_find(row, larger, entry->key) != NULL;
    return (m > shared) * FO_PY_LEFT_ONLY | (shared > 0) * FO_PY_SHARED |
           (n > shared) * FO_PY_RIGHT_ONLY;
}

#define FO_PY_SET_TEST(name, among, test)                                                          \
    FO_INLINE fo_object fo_py_##name##_sets(fo_row *row, fo_object a, fo_object b) {               \
        return fo_py_bool((fo_py_overlap(row, a, b) & (among)) test);                              \
    }
FO_PY_SET_TEST(eq, ~FO_PY_SHARED, == 0)
FO_PY_SET_TEST(ne, ~FO_PY_SHARED, != 0)
FO_PY_SET_TEST(lt, ~FO_PY_SHARED, == FO_PY_RIGHT_ONLY)
FO_PY_SET_TEST(gt, ~FO_PY_SHARED, == FO_PY_LEFT_ONLY)
FO_PY_SET_TEST(le, FO_PY_LEFT_ONLY, == 0)
FO_PY_SET_TEST(ge, FO_PY_RIGHT_ONLY, == 0)
FO_PY_SET_TEST(disjoint, FO_PY_SHARED, == 0)

FO_INLINE fo_object fo_py_sorted_set(fo_row *row, fo_object set, fo_object key, fo_object reverse) {
    fo_object items = fo_py_new_list(row, fo_py_table(set)->count);
    if (fo_py_gave_up(row)) return items;
    fo_object *next = fo_py_items(items);
    FO_PY_EACH_ENTRY (entry, fo_py_table(set)) *next++ = entry->key;
    return fo_py_sorted(row, items, key, reverse);
}

/* Sorting finds any two items that do not compare, which Python might or might not have met. */
FO_INLINE fo_object fo_py_set_extreme(fo_row *row, fo_object set, fo_object absent, bool largest) {
    if (fo_py_table(set)->count == 0)
        return absent.tag == FO_PY_MISSING ? fo_py_raise(row, FO_PY_ValueError) : absent;
    fo_object sorted = fo_py_sorted_set(row, set, fo_py_none(), fo_py_bool(largest));
    return fo_py_gave_up(row) ? sorted : fo_py_items(sorted)[0];
}

FO_INLINE fo_object fo_py_set_min(fo_row *row, fo_object set, fo_object absent) {
    return fo_py_set_extreme(row, set, absent, false);
}
FO_INLINE fo_object fo_py_set_max(fo_row *row, fo_object set, fo_object absent) {
    return fo_py_set_extreme(row, set, absent, true);
}

/* A sum of floats would depend on the order. */
FO_INLINE fo_object fo_py_set_sum(fo_row *row, fo_object set) {
    fo_object total = fo_py_int(0);
    fo_row_spend(row, fo_py_table(set)->used / 16);
    FO_PY_EACH_ENTRY (entry, fo_py_table(set)) {
        if (!fo_py_has_tag(entry->key, FO_PY_INTEGERS)) return fo_py_defer(row);
        total = fo_py_add_ints(row, total, entry->key);
    }
    return total;
}

#endif
