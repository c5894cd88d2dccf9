/* mappings.h: the methods of dict, its views, Counter and defaultdict. */
#ifndef FO_RUNTIME_PYTHON_MAPPINGS_H
#define FO_RUNTIME_PYTHON_MAPPINGS_H

#include "runtime/python/dict.h"
#include "runtime/python/numbers.h"

FO_INLINE fo_object fo_py_or_none(fo_object x) { return x.tag == FO_PY_MISSING ? fo_py_none() : x; }

FO_INLINE fo_object fo_py_table_len(fo_row *row, fo_object x) {
    return fo_py_int(fo_py_table(x)->count);
}
FO_INLINE fo_object fo_py_table_truth(fo_row *row, fo_object x) {
    return fo_py_bool(fo_py_table(x)->count > 0);
}

FO_INLINE fo_object fo_py_has_key(fo_row *row, fo_object self, fo_object key) {
    return fo_py_bool(fo_py_find(row, fo_py_table(self), key) != NULL);
}

FO_INLINE fo_object fo_py_dict_get(fo_row *row, fo_object self, fo_object key, fo_object absent) {
    const fo_py_pair *entry = fo_py_find(row, fo_py_table(self), key);
    return entry ? entry->value : fo_py_or_none(absent);
}

FO_INLINE fo_object fo_py_dict_setdefault(fo_row *row, fo_object self, fo_object key,
                                          fo_object value) {
    const fo_py_pair *entry = fo_py_claim(row, fo_py_table(self), key, fo_py_or_none(value));
    return entry ? entry->value : fo_py_missing();
}

FO_INLINE fo_object fo_py_dict_item(fo_row *row, fo_object self, fo_object key) {
    const fo_py_pair *entry = fo_py_find(row, fo_py_table(self), key);
    if (entry) return entry->value;
    if (fo_py_gave_up(row)) return fo_py_missing();
    if (self.extra == FO_PY_PLAIN) return fo_py_raise(row, FO_PY_KeyError);
    if (self.extra == FO_PY_COUNTER) return fo_py_int(0);
    int32_t tag = self.extra - FO_PY_DEFAULTING;
    fo_object empty = tag == FO_PY_LIST                       ? fo_py_new_list(row, 0)
                      : tag == FO_PY_DICT || tag == FO_PY_SET ? fo_py_new_table(row, tag, 0)
                                                              : fo_object_of(tag, 0, 0, 0);
    return fo_py_gave_up(row) ? empty : fo_py_dict_setdefault(row, self, key, empty);
}

FO_INLINE fo_object fo_py_dict_pop(fo_row *row, fo_object self, fo_object key, fo_object absent) {
    /* An empty dict does not even hash the key. */
    fo_py_pair *entry = fo_py_table(self)->count ? fo_py_find(row, fo_py_table(self), key) : NULL;
    if (entry) fo_py_remove_entry(fo_py_table(self), entry);
    if (entry) return entry->value;
    if (absent.tag != FO_PY_MISSING || fo_py_gave_up(row)) return absent;
    return fo_py_raise(row, FO_PY_KeyError);
}

FO_INLINE fo_object fo_py_dict_delitem(fo_row *row, fo_object self, fo_object key) {
    fo_py_pair *entry = fo_py_find(row, fo_py_table(self), key);
    if (entry) fo_py_remove_entry(fo_py_table(self), entry);
    if (entry || fo_py_gave_up(row) || self.extra == FO_PY_COUNTER) return fo_py_none();
    return fo_py_raise(row, FO_PY_KeyError);
}

FO_INLINE fo_object fo_py_pair_tuple(fo_row *row, const fo_py_pair *entry) {
    fo_object pair = fo_py_new_tuple(row, 2);
    if (!fo_py_gave_up(row)) *FO_PY_TARGET(fo_py_pair, pair) = *entry;
    return pair;
}

FO_INLINE fo_object fo_py_dict_popitem(fo_row *row, fo_object self) {
    fo_py_dict *table = fo_py_table(self);
    if (table->count == 0) return fo_py_raise(row, FO_PY_KeyError);
    int32_t last = table->used - 1;
    while (table->entries[last].key.tag == FO_PY_MISSING) last--;
    fo_row_spend(row, (table->used - last) / 16);
    fo_object pair = fo_py_pair_tuple(row, table->entries + last);
    fo_py_remove_entry(table, table->entries + last);
    return pair;
}

FO_INLINE fo_object fo_py_dict_clear(fo_row *row, fo_object self) {
    fo_py_dict empty = {NULL, 0, 0, 0, fo_py_table(self)->changes + 1};
    *fo_py_table(self) = empty;
    return fo_py_none();
}

/* For a routine that works through a whole iterable, which Python would have read only as far as
 * the error. */
FO_INLINE fo_object fo_py_defer_errors(fo_row *row, fo_object result) {
    return row->verdict == FO_ROW_FAILED ? fo_py_defer(row) : result;
}

/* Sets each entry of a table, or each pair of a sequence. */
FO_ROUTINE fo_object fo_py_merge(fo_row *row, fo_object self, fo_object other) {
    if (fo_py_has_tag(other, 1 << FO_PY_DICT | 1 << FO_PY_SET)) {
        fo_row_spend(row, fo_py_table(other)->used / 4);
        FO_PY_EACH_ENTRY (entry, fo_py_table(other))
            fo_py_dict_set(row, self, entry->key, entry->value);
        return self;
    }
    fo_row_spend(row, fo_py_count(other) / 4);
    for (int32_t i = 0; i < fo_py_count(other) && !fo_py_gave_up(row); i++) {
        fo_object pair = fo_py_items(other)[i];
        if (!fo_py_has_tag(pair, FO_PY_SEQUENCES) || fo_py_count(pair) != 2)
            return fo_py_defer(row);
        fo_py_dict_set(row, self, fo_py_items(pair)[0], fo_py_items(pair)[1]);
    }
    return fo_py_defer_errors(row, self);
}

/* A Counter updates itself in its own way. */
FO_INLINE fo_object fo_py_require_no_counter(fo_row *row, fo_object self) {
    return self.extra == FO_PY_COUNTER ? fo_py_defer(row) : fo_py_none();
}

FO_INLINE fo_object fo_py_dict_ior(fo_row *row, fo_object self, fo_object other) {
    fo_py_require_no_counter(row, self);
    return fo_py_gave_up(row) ? self : fo_py_merge(row, self, other);
}

FO_INLINE fo_object fo_py_dict_update(fo_row *row, fo_object self, fo_object other) {
    fo_py_dict_ior(row, self, other);
    return fo_py_none();
}

FO_INLINE fo_object fo_py_table_copy(fo_row *row, fo_object self) {
    fo_object copy = fo_py_new_table(row, self.tag, self.extra);
    return fo_py_gave_up(row) ? copy : fo_py_merge(row, copy, self);
}

/* The compiler would not know that reading the copy of a defaultdict adds keys to it. */
FO_INLINE fo_object fo_py_dict_copy(fo_row *row, fo_object self) {
    return self.extra >= FO_PY_DEFAULTING ? fo_py_defer(row) : fo_py_table_copy(row, self);
}

FO_INLINE fo_object fo_py_dict_of(fo_row *row, fo_object other) {
    fo_object dict = fo_py_new_dict(row);
    return fo_py_gave_up(row) ? dict : fo_py_merge(row, dict, other);
}

FO_INLINE fo_object fo_py_dict_or(fo_row *row, fo_object a, fo_object b) {
    fo_object both = a.extra || b.extra ? fo_py_defer(row) : fo_py_dict_of(row, a);
    return fo_py_gave_up(row) ? both : fo_py_merge(row, both, b);
}

/* Gives each item of a sequence the value. */
FO_ROUTINE fo_object fo_py_set_keys(fo_row *row, fo_object self, fo_object keys, fo_object value) {
    if (!fo_py_gave_up(row)) fo_row_spend(row, fo_py_count(keys) / 4);
    for (int32_t i = 0; i < fo_py_count(keys) && !fo_py_gave_up(row); i++)
        fo_py_dict_set(row, self, fo_py_items(keys)[i], value);
    return fo_py_defer_errors(row, self);
}

FO_INLINE fo_object fo_py_dict_fromkeys(fo_row *row, fo_object keys, fo_object value) {
    return fo_py_set_keys(row, fo_py_new_dict(row), keys, fo_py_or_none(value));
}

FO_ROUTINE fo_object fo_py_eq_dicts(fo_row *row, fo_object a, fo_object b) {
    /* Two Counters take an absent key for zero. */
    if (a.extra == FO_PY_COUNTER && b.extra == FO_PY_COUNTER) {
        for (int32_t side = 0; side < 2; side++)
            FO_PY_EACH_ENTRY (entry, fo_py_table(side ? a : b))
                if (entry->value.tag != FO_PY_INT || !entry->value.word) return fo_py_defer(row);
    }
    if (fo_py_table(a)->count != fo_py_table(b)->count) return fo_py_bool(false);
    fo_row_spend(row, fo_py_table(a)->used / 4);
    FO_PY_EACH_ENTRY (entry, fo_py_table(a)) {
        const fo_py_pair *other = fo_py_find(row, fo_py_table(b), entry->key);
        if (!other || !fo_py_same_item(row, entry->value, other->value)) return fo_py_bool(false);
    }
    return fo_py_bool(true);
}

FO_INLINE fo_object fo_py_ne_dicts(fo_row *row, fo_object a, fo_object b) {
    return fo_py_bool(!fo_py_eq_dicts(row, a, b).word);
}

FO_INLINE fo_object fo_py_dict_keys(fo_row *row, fo_object self) {
    return fo_object_of(FO_PY_VIEW, self.word, 0, FO_PY_KEYS);
}
FO_INLINE fo_object fo_py_dict_values(fo_row *row, fo_object self) {
    return fo_object_of(FO_PY_VIEW, self.word, 0, FO_PY_VALUES);
}
FO_INLINE fo_object fo_py_dict_items(fo_row *row, fo_object self) {
    return fo_object_of(FO_PY_VIEW, self.word, 0, FO_PY_ITEMS);
}

FO_INLINE fo_object fo_py_view_contains(fo_row *row, fo_object self, fo_object item) {
    if (self.extra == FO_PY_KEYS) return fo_py_has_key(row, self, item);
    if (self.extra == FO_PY_ITEMS) {
        if (!fo_py_has_tag(item, FO_PY_TUPLES) || item.size != 2) return fo_py_bool(false);
        const fo_py_pair *entry = fo_py_find(row, fo_py_table(self), fo_py_items(item)[0]);
        return fo_py_bool(entry && fo_py_same_item(row, entry->value, fo_py_items(item)[1]));
    }
    fo_row_spend(row, fo_py_table(self)->used / 16);
    FO_PY_EACH_ENTRY (entry, fo_py_table(self))
        if (fo_py_same_item(row, entry->value, item)) return fo_py_bool(true);
    return fo_py_bool(false);
}

/* A loop's position has the table's count of changes above the index of an entry. */
FO_INLINE fo_object fo_py_table_start(fo_row *row, fo_object x) {
    return fo_py_int((int64_t)fo_py_table(x)->changes << 32);
}

FO_INLINE fo_object fo_py_table_item(fo_row *row, fo_object x, fo_object position) {
    if (position.word >> 32 != fo_py_table(x)->changes) return fo_py_defer(row);
    const fo_py_pair *entry = fo_py_entry_from(fo_py_table(x), (uint32_t)position.word);
    if (!entry) return fo_py_missing();
    if (x.tag == FO_PY_DICT || x.extra == FO_PY_KEYS) return entry->key;
    return x.extra == FO_PY_VALUES ? entry->value : fo_py_pair_tuple(row, entry);
}

FO_INLINE fo_object fo_py_table_advance(fo_row *row, fo_object x, fo_object position,
                                        fo_object item) {
    const fo_py_pair *entry = fo_py_entry_from(fo_py_table(x), (uint32_t)position.word);
    if (!entry) return position;
    int64_t passed = entry - fo_py_table(x)->entries + 1 - (uint32_t)position.word;
    if (passed > 16) fo_row_spend(row, (int32_t)(passed / 16));
    return fo_py_int(position.word + passed);
}

/* A plain dict lacks Counter's methods. */
FO_INLINE fo_object fo_py_require_counter(fo_row *row, fo_object self) {
    return self.extra == FO_PY_COUNTER ? fo_py_none() : fo_py_raise(row, FO_PY_AttributeError);
}

FO_INLINE void fo_py_add_count(fo_row *row, fo_object self, fo_object key, fo_object count) {
    fo_py_pair *entry = fo_py_claim(row, fo_py_table(self), key, fo_py_int(0));
    if (!entry) return;
    if (entry->value.tag != FO_PY_INT || count.tag != FO_PY_INT)
        fo_row_defer(row);
    else
        entry->value = fo_py_add_ints(row, entry->value, count);
}

FO_ROUTINE fo_object fo_py_counter_update(fo_row *row, fo_object self, fo_object other) {
    if (other.tag == FO_PY_DICT) {
        fo_row_spend(row, fo_py_table(other)->used / 4);
        FO_PY_EACH_ENTRY (entry, fo_py_table(other))
            fo_py_add_count(row, self, entry->key, entry->value);
    } else if (other.tag != FO_PY_NONE) {
        fo_row_spend(row, fo_py_count(other) / 4);
        for (int32_t i = 0; i < fo_py_count(other) && !fo_py_gave_up(row); i++)
            fo_py_add_count(row, self, fo_py_items(other)[i], fo_py_int(1));
    }
    return fo_py_defer_errors(row, fo_py_none());
}

#endif
