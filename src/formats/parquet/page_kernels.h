/* page_kernels.h: decodes decompressed Parquet pages into columns.
 *
 * A warp expands a page's levels. Then its values are written side by side, by many warps where the
 * encoding allows, and last a warp spreads them out around the nulls. The bytes are untrusted:
 * damage is reported in the page's result, and cost is linear in rows and bytes. The decoders
 * return whether this lane's part was sound; only `failed` cursors steer a warp. */
#ifndef FO_FORMATS_PARQUET_PAGE_KERNELS_H
#define FO_FORMATS_PARQUET_PAGE_KERNELS_H

#include "formats/parquet/index_kernels.h"

#if FO_GPU

/* Each length in a page of strings leads to the next, so a card would wait for its memory at every
 * string. The lanes load a stretch of the page together, and follow the lengths in that. */
enum { FO_TILE_BYTES = 4096 };

/* The length at `data + at`, where `data` is aligned. The tile starts at `*tiled`. */
FO_INLINE uint32_t fo_peek_length(const uint8_t *data, uint32_t at, uint32_t end, uint32_t *tiled) {
    FO_SHARED fo_word16 tiles[FO_BLOCK / FO_WARP][FO_TILE_BYTES / 16];
    fo_word16 *tile = tiles[fo_block_thread() / FO_WARP];
    if (at - *tiled >= FO_TILE_BYTES - 4) {
        enum { EACH = FO_TILE_BYTES / 16 / FO_WARP };
        fo_u128 loaded[EACH];
        for (int k = 0; k < EACH; k++)
            loaded[k] =
                ((const fo_word16 *)data)[FO_MIN(at / 16 + k * FO_WARP + fo_lane(), end / 16)];
        fo_warp_sync();
        for (int k = 0; k < EACH; k++) tile[k * FO_WARP + fo_lane()] = loaded[k];
        *tiled = at - at % 16;
        fo_warp_sync();
    }
    const fo_word4 *words = (const fo_word4 *)tile + (at - *tiled) / 4;
    return __funnelshift_r(words[0], words[1], at % 4 * 8);
}

#else

FO_INLINE uint32_t fo_peek_length(const uint8_t *data, uint32_t at, uint32_t end, uint32_t *tiled) {
    return fo_load32(data + at);
}

#endif

FO_ROUTINE bool fo_decode_plain_bytes(const fo_page *page, fo_cursor in, int32_t count) {
    void *values = page->values;
    uint32_t at = (uintptr_t)in.at % 16, end = at + (uint32_t)(in.end - in.at), tiled = 1U << 31;
    const uint8_t *data = in.at - at;
    bool sound = true;
    for (int32_t first = 0; first < count; first += FO_WARP) {
        int32_t lanes = FO_MIN(FO_WARP, count - first);
        uint32_t my_end = 0, my_size = 0;
        for (int lane = 0; lane < lanes; lane++) {
            uint32_t size = fo_peek_length(data, at, end, &tiled);
            at += 4 + size;
            if (size > end || at > end) return false;
            if (lane == fo_lane()) my_end = at, my_size = size;
        }
        if (fo_lane() < lanes)
            sound &= fo_put_stored(&page->how, values, first + fo_lane(), data + my_end - my_size,
                                   (int32_t)my_size);
    }
    return sound;
}

/* For numbers that keep their value and only need their bounds checked, such as decimals. */
FO_INLINE bool fo_widen_to_64(const fo_conversion *how, int64_t *to, const uint8_t *from,
                              int32_t count) {
    int64_t least = (int64_t)how->least, most = (int64_t)how->most;
    bool is_narrow = how->stored == FO_STORED_INT32, is_outside = false;
    FO_EACH_LANE (i, count) {
        int64_t number = is_narrow ? (int32_t)fo_load32(from + 4 * (int64_t)i)
                                   : (int64_t)fo_load64(from + 8 * (int64_t)i);
        is_outside |= (number < least) | (number > most);
        to[i] = number;
    }
    return !is_outside;
}

/* The values from `first` to `end`, which all have one width. */
FO_INLINE bool fo_decode_plain(const fo_page *page, fo_cursor in, int32_t first, int32_t end) {
    const fo_conversion *how = &page->how;
    bool bits = how->stored == FO_STORED_BOOLEAN, sound = true;
    int64_t width = how->width;
    const uint8_t *from = fo_cursor_take(&in, (uint64_t)(bits ? (end + 7) / 8 : end * width));
    if (!from) return false;
    from += bits ? first / 8 : first * width;
    uint8_t *to = (uint8_t *)page->values + (int64_t)first * fo_rep_width(how->rep);
    int32_t count = end - first;
    if (bits) {
        FO_EACH_LANE (i, count) to[i] = from[i / 8] >> i % 8 & 1;
    } else if (how->same_bits) {
        fo_warp_copy(to, from, (int32_t)(count * width));
    } else if (fo_only_widens(how)) {
        sound = fo_widen_to_64(how, (int64_t *)to, from, count);
    } else {
        FO_EACH_LANE (i, count)
            sound &= fo_put_stored(how, to, i, from + i * width, (int32_t)width);
    }
    return sound;
}

FO_INLINE bool fo_decode_deltas(const fo_page *page, fo_cursor in, int32_t count) {
    const fo_conversion *how = &page->how;
    if (fo_expand_deltas(in, page->numbers, count).failed) return false;
    bool sound = true;
    FO_EACH_LANE (i, count)
        sound &= fo_put_converted(how, page->values, i, (const uint8_t *)&page->numbers[i], 8);
    return sound;
}

/* The sum of lengths that are each an int, as Spark reads them; -1 if one is negative. */
FO_ROUTINE int64_t fo_sum_lengths(const int64_t *lengths, int32_t count) {
    uint64_t sum = 0;
    bool negative = false;
    FO_EACH_LANE (i, count) {
        sum += (uint32_t)lengths[i];
        negative |= (int32_t)lengths[i] < 0;
    }
    return fo_ballot(negative) ? -1 : (int64_t)fo_warp_sum(sum);
}

/* Reads DELTA_LENGTH_BYTE_ARRAY into `lengths`, and gives the bytes that they divide. */
FO_INLINE fo_cursor fo_read_lengths(fo_cursor in, int64_t *lengths, int32_t count) {
    in = fo_expand_deltas(in, lengths, count);
    return in.failed ? in : fo_cursor_split(&in, (uint64_t)fo_sum_lengths(lengths, count));
}

/* Puts the values that lie one after another from `at` on. */
FO_ROUTINE bool fo_put_adjacent(const fo_page *page, const uint8_t *at, int32_t count) {
    bool sound = true, fixed = page->how.stored == FO_STORED_FIXED;
    for (int32_t first = 0; first < count; first += FO_WARP) {
        int32_t i = first + fo_lane(), size = i < count ? (int32_t)page->numbers[i] : 0;
        uint64_t end = fo_warp_running_sum((uint64_t)size);
        if (i < count)
            sound &= (!fixed || size == page->how.width) &&
                     fo_put_stored(&page->how, page->values, i, at + end - size, size);
        at += fo_shuffle64(end, FO_WARP - 1);
    }
    return sound;
}

FO_INLINE bool fo_decode_lengths(const fo_page *page, fo_cursor in, int32_t count) {
    fo_cursor bytes = fo_read_lengths(in, page->numbers, count);
    return !bytes.failed && fo_put_adjacent(page, bytes.at, count);
}

/* DELTA_BYTE_ARRAY: each value starts with some of the one before, so it has to be written out. */
FO_ROUTINE bool fo_decode_prefixed(const fo_page *page, fo_cursor in, int32_t count,
                                   int64_t *text_wanted) {
    int64_t *lengths = page->numbers, *prefixes = page->numbers + count;
    fo_cursor suffixes = fo_read_lengths(fo_expand_deltas(in, prefixes, count), lengths, count);
    int64_t shared = suffixes.failed ? -1 : fo_sum_lengths(prefixes, count);
    if (shared < 0) return false;
    if (shared == 0) return fo_put_adjacent(page, suffixes.at, count);
    if (!page->text) {
        *text_wanted = shared + (suffixes.end - suffixes.at);
        return true;
    }
    uint8_t *to = page->text;
    for (int32_t i = 0, before = 0; i < count; i++) {
        int32_t prefix = (int32_t)prefixes[i], suffix = (int32_t)lengths[i];
        if (prefix > before) return false;
        fo_warp_copy(to, to - before, prefix);
        fo_warp_copy(to + prefix, suffixes.at, suffix);
        fo_warp_sync();
        suffixes.at += suffix;
        to += before = prefix + suffix;
    }
    FO_EACH_LANE (i, count) lengths[i] = (int32_t)lengths[i] + (int32_t)prefixes[i];
    return fo_put_adjacent(page, page->text, count);
}

/* Moves the first `count` values to the rows that are not null, from the last row back. A mask
 * makes the zeros, since a CPU could not predict a branch. */
FO_ROUTINE void fo_spread_values(const fo_page *page, int32_t count) {
    const uint8_t *valid = page->valid, top = page->top_level;
    void *values = page->values;
#define FO_SPREAD(word)                                                                            \
    for (int32_t end = page->entries; end > count; end -= FO_WARP) {                               \
        int32_t row = end - FO_WARP + fo_lane();                                                   \
        bool present = row >= 0 && valid[row] == top;                                              \
        uint32_t lanes = fo_ballot(present);                                                       \
        count -= FO_WARP == 1 ? (int32_t)lanes : fo_popcount(lanes);                               \
        word value = ((word *)values)[count + fo_lanes_before(lanes)] & (word)(0 - (word)present); \
        fo_warp_sync();                                                                            \
        if (row >= 0) ((word *)values)[row] = value;                                               \
    }
    FO_WITH_WORD(fo_rep_width(page->how.rep), FO_SPREAD)
#undef FO_SPREAD
}

/* For the encodings in which each value leads to the next. */
FO_INLINE bool fo_decode_chain(const fo_page *page, fo_cursor in, int32_t count,
                               int64_t *text_wanted) {
    switch (page->encoding) {
    case FO_ENCODING_PLAIN: return fo_decode_plain_bytes(page, in, count);
    case FO_ENCODING_RLE:
        return fo_expand_levels(fo_cursor_split_sized(&in), 1, 1, (uint8_t *)page->values, count) >=
               0;
    case FO_ENCODING_DELTAS: return fo_decode_deltas(page, in, count);
    case FO_ENCODING_LENGTHS: return fo_decode_lengths(page, in, count);
    default: return fo_decode_prefixed(page, in, count, text_wanted);
    }
}

/* A share is whole bytes of packed bits, and enough to be worth a warp. */
enum { FO_SHARE_STEP = 512 };

FO_INLINE bool fo_decode_share(const fo_page *page, fo_page_result *result, int32_t share,
                               int32_t shares) {
    fo_cursor in = fo_cursor_of(page->data + result->values_at, page->size - result->values_at);
    bool is_indexed = page->encoding == FO_ENCODING_INDICES;
    int64_t count = result->values, text_wanted = 0;
    if (is_indexed ||
        (page->encoding == FO_ENCODING_PLAIN && page->how.stored != FO_STORED_BYTES)) {
        int64_t each = (count / shares / FO_SHARE_STEP + 1) * FO_SHARE_STEP;
        if (share > 0 && share * each >= count) return true;
        int32_t first = (int32_t)(share * each), end = (int32_t)FO_MIN(first + each, count);
        return is_indexed ? fo_decode_indices(page, in, first, end)
                          : fo_decode_plain(page, in, first, end);
    }
    bool sound = share > 0 || fo_decode_chain(page, in, (int32_t)count, &text_wanted);
    if (text_wanted && fo_lane() == 0) result->text_wanted = text_wanted;
    return sound;
}

/* Gives the number of values, or how the levels failed. */
FO_INLINE int32_t fo_read_levels(const fo_page *page, fo_cursor *in, int32_t *rows) {
    fo_cursor apart = fo_cursor_of(page->levels ? page->levels : in->at, page->levels_size);
    fo_cursor repeats = fo_cursor_split(&apart, (uint64_t)page->repeats_size);
    *rows = page->entries;
    if (page->top_repeat)
        *rows = fo_expand_levels(page->levels ? repeats : fo_cursor_split_sized(in),
                                 page->top_repeat, 0, page->repeats, page->entries);
    if (*rows < 0 || !page->top_level) return *rows;
    return fo_expand_levels(page->levels ? apart : fo_cursor_split_sized(in), page->top_level,
                            page->top_level, page->valid, page->entries);
}

typedef struct fo_shift_values_args {
    fo_column column;
    int64_t count;
    const int64_t *shifts; /* see fo_field */
    int64_t pairs;
} fo_shift_values_args;

/* From the Julian calendar to Spark's. The last shift is 0, and nulls are after it. */
FO_KERNEL(fo_shift_values) {
    FO_EACH (i, args.count) {
        int64_t value = fo_cell_integer(&args.column, i), pair = args.pairs - 1;
        while (pair > 0 && value < args.shifts[2 * pair]) pair--;
        if (pair < args.pairs - 1)
            fo_cell_set_bits(&args.column, i, (uint64_t)(value + args.shifts[2 * pair + 1]));
    }
}

typedef struct fo_decode_levels_args {
    const fo_page *pages;
    fo_page_result *results;
    int64_t count;
    int32_t shares; /* of each page's values */
    bool indexed;   /* pages of indices have their own launch, after their dictionaries */
} fo_decode_levels_args, fo_decode_values_args, fo_spread_pages_args;

FO_KERNEL(fo_decode_levels) {
    FO_EACH_WARP (i, args.count) {
        const fo_page *page = &args.pages[i];
        fo_cursor in = fo_cursor_of(page->data, page->size);
        fo_page_result result = {0, 0, 0, 0, false};
        result.values = fo_read_levels(page, &in, &result.rows);
        result.values_at = (int32_t)(in.at - page->data);
        result.failed = result.values < 0;
        if (fo_lane() == 0) args.results[i] = result;
    }
}

FO_VECTOR_KERNEL(fo_decode_values) {
    FO_EACH_WARP (turn, args.count * args.shares) {
        const fo_page *page = &args.pages[turn % args.count];
        fo_page_result *result = &args.results[turn % args.count];
        if ((page->encoding == FO_ENCODING_INDICES) != args.indexed || result->values < 0) continue;
        if (!fo_decode_share(page, result, (int32_t)(turn / args.count), args.shares))
            result->failed = true;
    }
}

FO_KERNEL(fo_spread_pages) {
    FO_EACH_WARP (i, args.count) {
        const fo_page_result *result = &args.results[i];
        if (result->values < args.pages[i].entries && !result->failed && !result->text_wanted)
            fo_spread_values(&args.pages[i], result->values);
    }
}

#endif
