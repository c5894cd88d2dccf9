/* arrays.h: makes arrays of the items of others, whatever their type.
 *
 * A `width` is that of an item, or 0 if it varies. *Picks* say which items to take: a text whose
 * bytes are 32-bit positions and whose size is their count. */
#ifndef FO_RUNTIME_ARRAYS_H
#define FO_RUNTIME_ARRAYS_H

#include "runtime/form.h"

/* A position that no array has. */
#define FO_NO_PICK (-1)

FO_INLINE int32_t *fo_picks_in(fo_text picks) { return (int32_t *)picks.data; }
FO_INLINE int32_t fo_pick_at(fo_text picks, int32_t index) { return fo_picks_in(picks)[index]; }

/* None yet, with room for `most`. */
FO_INLINE fo_text fo_picks_start(fo_row *row, int32_t most) {
    return fo_text_of(fo_row_alloc(row, 4LL * most), 0);
}

FO_INLINE fo_text fo_picks_add(fo_text picks, int32_t position, bool wanted) {
    fo_picks_in(picks)[picks.size] = position;
    return fo_text_of(picks.data, picks.size + wanted);
}

FO_INLINE fo_text fo_picks_by_step(fo_row *row, int32_t first, int32_t count, int32_t step) {
    fo_text picks = fo_picks_start(row, count);
    for (int32_t i = 0; picks.data && i < count; i++)
        picks = fo_picks_add(picks, first + i * step, true);
    return picks;
}

FO_INLINE bool fo_array_has(fo_text self, int32_t index) {
    return index >= 0 && index < fo_array_count(self);
}

FO_INLINE bool fo_array_has_null(fo_text self) {
    for (int64_t at = 0; at < fo_null_bytes(fo_array_count(self)); at += 8)
        if (fo_load64(self.data + 8 + at)) return true;
    return false;
}

/* Null if there is no such item. */
FO_INLINE fo_text fo_any_item_view(fo_text self, int32_t width, int32_t index) {
    return fo_array_has(self, index) ? fo_item_view(self, width, index) : fo_null_view();
}

/* The bytes that its items take behind the fixed part. */
FO_INLINE int64_t fo_varying_size(fo_text self, int32_t width) {
    int64_t size = 0;
    for (int32_t i = 0; !width && i < fo_array_count(self); i++)
        size += fo_padded(fo_item_view(self, 0, i).size);
    return size;
}

FO_INLINE fo_text fo_array_open(fo_row *row, int64_t count, int32_t width, int64_t varying) {
    if (count > INT32_MAX) return fo_defer_text(row);
    return fo_array_reserve(row, (int32_t)count, width ? width : 8, varying);
}

FO_INLINE fo_text fo_item_set_view(fo_text self, int32_t width, int32_t index, fo_text view) {
    if (fo_is_null_view(view)) return fo_item_set_word(self, index, false, 0, 8);
    if (width) return fo_item_set_word(self, index, true, fo_view_integer(view), width);
    return fo_nested_attach(self, fo_item_offset(self, 8, index), view, fo_padded(view.size));
}

/* Gives nothing if the row has been given up, as it may have been for `picks`. */
FO_ROUTINE fo_text fo_array_pick(fo_row *row, fo_text from, fo_text picks, int32_t width) {
    if (row->verdict != FO_ROW_KEPT) return fo_no_text();
    int64_t varying = 0;
    for (int32_t i = 0; !width && i < picks.size; i++)
        varying += fo_padded(fo_item_view(from, 0, fo_pick_at(picks, i)).size);
    fo_text self = fo_array_open(row, picks.size, width, varying);
    for (int32_t i = 0; self.data && i < picks.size; i++)
        self = fo_item_set_view(self, width, i, fo_item_view(from, width, fo_pick_at(picks, i)));
    return self;
}

FO_INLINE fo_text fo_array_reverse(fo_row *row, fo_text self, int32_t width) {
    int32_t count = fo_array_count(self);
    return fo_array_pick(row, self, fo_picks_by_step(row, count - 1, count, -1), width);
}

FO_INLINE fo_text fo_array_repeat(fo_row *row, fo_text single, int32_t count, int32_t width) {
    return fo_array_pick(row, single, fo_picks_by_step(row, 0, FO_MAX(count, 0), 0), width);
}

/* Where the end overflows, Spark's answer depends on whether it generates code. */
FO_INLINE fo_text fo_array_slice(fo_row *row, fo_text self, int32_t start, int32_t length,
                                 int32_t width) {
    int32_t count = fo_array_count(self), first = start > 0 ? start - 1 : start + count;
    if (start == 0 || length < 0 || (int64_t)first + length > INT32_MAX) return fo_defer_text(row);
    length = fo_array_has(self, first) ? FO_MIN(length, count - first) : 0;
    return fo_array_pick(row, self, fo_picks_by_step(row, first, length, 1), width);
}

/* A position beyond either end leaves nulls between. In the legacy form, -1 is before the last. */
FO_ROUTINE fo_text fo_array_insert(fo_row *row, fo_text from, int32_t position, fo_text single,
                                   bool legacy, int32_t width) {
    if (position == 0) return fo_defer_text(row);
    int64_t count = fo_array_count(from);
    int64_t at = position > 0 ? position - 1 : position + count + !legacy;
    int64_t shift = 1 - FO_MIN(at, 0);
    at = FO_MAX(at, 0);
    int64_t length = FO_MAX(count + shift, at + 1);
    fo_text self = fo_array_open(row, length, width,
                                 fo_varying_size(from, width) + fo_varying_size(single, width));
    for (int32_t i = 0; self.data && i < length; i++) {
        int32_t source = i == at ? 0 : (int32_t)(i < at ? i : i - shift);
        self = fo_item_set_view(self, width, i,
                                fo_any_item_view(i == at ? single : from, width, source));
    }
    return self;
}

/* Of an array of varying items, as a draft. */
FO_INLINE fo_text fo_array_views(fo_row *row, fo_text self) {
    fo_text draft = fo_draft_start(row, fo_array_count(self));
    for (int32_t i = 0; draft.data && i < draft.size; i++)
        fo_draft_set(draft, i, true, fo_item_view(self, 0, i));
    return draft;
}

/* Of a draft of arrays, none of them null. */
FO_ROUTINE fo_text fo_arrays_concat(fo_row *row, fo_text draft, int32_t width) {
    const fo_text *parts = (const fo_text *)draft.data;
    int64_t count = 0, varying = 0;
    for (int32_t p = 0; p < draft.size; p++) {
        count += fo_array_count(parts[p]);
        varying += fo_varying_size(parts[p], width);
    }
    fo_text self = fo_array_open(row, count, width, varying);
    for (int32_t p = 0, at = 0; self.data && p < draft.size; p++)
        for (int32_t i = 0; i < fo_array_count(parts[p]); i++)
            self = fo_item_set_view(self, width, at++, fo_item_view(parts[p], width, i));
    return self;
}

FO_INLINE fo_text fo_array_flatten(fo_row *row, fo_text self, int32_t width) {
    if (fo_array_has_null(self)) {
        fo_row_fail(row);
        return fo_no_text();
    }
    fo_text parts = fo_array_views(row, self);
    return parts.data ? fo_arrays_concat(row, parts, width) : fo_no_text();
}

/* Joins a draft of strings between `open` and `close`. A null is `for_null`, or else is skipped. */
FO_ROUTINE fo_text fo_draft_join(fo_row *row, fo_text draft, fo_text separator, bool skips_null,
                                 fo_text for_null, fo_text open, fo_text close) {
    const fo_text *parts = (const fo_text *)draft.data;
    int64_t size = (int64_t)open.size + close.size;
    for (int32_t i = 0; i < draft.size; i++)
        if (!skips_null || !fo_is_null_view(parts[i]))
            size +=
                (int64_t)separator.size + (fo_is_null_view(parts[i]) ? for_null : parts[i]).size;
    fo_text text = fo_text_reserve(row, size);
    if (!text.data) return text;
    text = fo_text_append(text, open);
    for (int32_t i = 0, joined = 0; i < draft.size; i++) {
        if (skips_null && fo_is_null_view(parts[i])) continue;
        if (joined++) text = fo_text_append(text, separator);
        text = fo_text_append(text, fo_is_null_view(parts[i]) ? for_null : parts[i]);
    }
    return fo_text_append(text, close);
}

FO_INLINE bool fo_array_has_value(fo_text self) {
    for (int32_t i = 0; i < fo_array_count(self); i++)
        if (fo_item_is_valid(self, i)) return true;
    return false;
}

#endif
