/* encode_kernels.h: finds pages' statistics and writes their bodies, a warp to a page. */
#ifndef FO_FORMATS_PARQUET_ENCODE_KERNELS_H
#define FO_FORMATS_PARQUET_ENCODE_KERNELS_H

#include "formats/parquet/draft_kernels.h"
#include "formats/parquet/runs_kernels.h"
#include "runtime/cell.h"

/* Readers take no statistics with longer strings. */
enum { FO_LONGEST_BOUND = 4096 };

/* Nanoseconds and a Julian day. This wraps around where Spark's toJulianDay does. */
FO_INLINE void fo_put_int96(uint8_t *to, int64_t micros) {
    const int64_t day = 86400000000LL, julian_day_of_1970 = 2440588;
    int64_t julian = (int64_t)((uint64_t)micros + (uint64_t)(julian_day_of_1970 * day));
    fo_put_bytes(fo_put_bytes(to, (uint64_t)(julian % day * 1000), 8), (uint64_t)(julian / day), 4);
}

FO_INLINE void fo_put_big_endian(uint8_t *to, fo_i128 number, int32_t width) {
    fo_u128 top = (fo_u128)number << 8 * (16 - width);
    to = fo_put_bytes(to, fo_reverse_bytes((uint64_t)(top >> 64)), FO_MIN(width, 8));
    if (width > 8) fo_put_bytes(to, fo_reverse_bytes((uint64_t)top), width - 8);
}

/* A number, or the bits of a float. */
FO_INLINE void fo_put_plain(uint8_t *to, fo_stored stored, int32_t width, fo_i128 number) {
    if (stored == FO_STORED_INT96)
        fo_put_int96(to, (int64_t)number);
    else if (stored == FO_STORED_FIXED)
        fo_put_big_endian(to, number, width);
    else
        fo_put_bytes(to, (uint64_t)number, width);
}

/* Statistics. */

/* Between a double's bits and an integer that has Java's total order, both ways. */
FO_INLINE int64_t fo_flip_negative(int64_t bits) { return bits ^ (bits >> 63 & INT64_MAX); }

FO_INLINE int64_t fo_rank_of(const fo_column *values, int32_t i) {
    if (!fo_is_real(values->rep)) return fo_cell_integer(values, i);
    double real = fo_cell_real(values, i);
    return real != real ? 0x7ff8000000000000LL : fo_flip_negative((int64_t)fo_f64_bits(real));
}

FO_INLINE int64_t fo_ranked_value(fo_rep rep, int64_t rank) {
    if (!fo_is_real(rep)) return rank;
    int64_t bits = fo_flip_negative(rank);
    return rep == FO_F64 ? bits : fo_f32_bits((float)fo_f64_of((uint64_t)bits));
}

FO_INLINE void fo_bound_numbers(const fo_draft *page, fo_i128 *bounds) {
    fo_column values = page->values;
    int32_t count = page->count;
    int64_t least = INT64_MAX, most = INT64_MIN;
    FO_FOR_REP(
        values, FO_EACH_LANE (i, count) {
            int64_t rank = fo_rank_of(&values, i);
            least = FO_MIN(least, rank);
            most = FO_MAX(most, rank);
        });
    for (int step = 1; step < FO_WARP; step *= 2) {
        int64_t lower = (int64_t)fo_shuffle64((uint64_t)least, fo_lane() ^ step);
        int64_t higher = (int64_t)fo_shuffle64((uint64_t)most, fo_lane() ^ step);
        least = FO_MIN(least, lower);
        most = FO_MAX(most, higher);
    }
    bounds[0] = fo_ranked_value(values.rep, least);
    bounds[1] = fo_ranked_value(values.rep, most);
}

FO_ROUTINE bool fo_is_less(const fo_column *values, int32_t i, int32_t j) {
    return fo_cell_compare(values, i, values, j) < 0;
}

/* The top 64 bits of a string or a wide decimal, in their order. */
FO_INLINE uint64_t fo_head_of(const fo_column *values, int32_t i) {
    if (values->rep != FO_TEXT) return (uint64_t)(fo_cell_wide(values, i) >> 64) ^ 1ULL << 63;
    fo_text text = fo_cell_text(values, i);
    return fo_reverse_bytes(fo_load_upto64(text.data, text.size));
}

/* The positions of the least and the greatest. A few values that repeat are each compared once. */
FO_INLINE void fo_find_bounds(const fo_draft *page, int32_t *bounds) {
    const fo_column values = page->values;
    int32_t least = 0, most = 0;
    uint64_t low = fo_head_of(&values, 0), high = low, seen = 0;
    FO_EACH_LANE (i, page->count) {
        uint64_t bit = page->indices && page->indices[i] < 64 ? 1ULL << page->indices[i] : 0;
        if (seen & bit) continue;
        seen |= bit;
        uint64_t head = fo_head_of(&values, i);
        if (head <= low && fo_is_less(&values, i, least)) least = i, low = head;
        if (head >= high && fo_is_less(&values, most, i)) most = i, high = head;
    }
    for (int step = 1; step < FO_WARP; step *= 2) {
        int32_t lower = (int32_t)fo_shuffle32((uint32_t)least, fo_lane() ^ step);
        int32_t higher = (int32_t)fo_shuffle32((uint32_t)most, fo_lane() ^ step);
        if (fo_is_less(&values, lower, least)) least = lower;
        if (fo_is_less(&values, most, higher)) most = higher;
    }
    bounds[0] = least;
    bounds[1] = most;
}

typedef struct fo_page_survey {
    int64_t text_bytes;
    uint32_t highest_index;
    bool has_bounds;
    uint8_t room[2][24]; /* for bounds that are numbers */
} fo_page_survey;

/* Points `views` at the least and the greatest value, as statistics hold them. */
FO_INLINE void fo_bound_page(const fo_draft *page, fo_page_survey *survey, fo_text *views) {
    fo_i128 numbers[2] = {0, 0};
    int32_t places[2] = {0, 0}, width = FO_MAX(page->width, 1);
    if (fo_rep_width(page->values.rep) <= 8)
        fo_bound_numbers(page, numbers);
    else
        fo_find_bounds(page, places);
    if (fo_lane() > 0) return;
    for (int k = 0; k < 2; k++) {
        if (page->values.rep == FO_TEXT) {
            views[k] = fo_cell_text(&page->values, places[k]);
            continue;
        }
        if (page->values.rep == FO_I128) numbers[k] = fo_cell_wide(&page->values, places[k]);
        fo_put_plain(survey->room[k], page->stored, width, numbers[k]);
        views[k] = fo_text_of(survey->room[k], width);
    }
    survey->has_bounds = FO_MAX(views[0].size, views[1].size) <= FO_LONGEST_BOUND;
    if (!survey->has_bounds) views[0].size = views[1].size = 0;
}

typedef struct fo_survey_pages_args {
    const fo_draft *pages;
    int64_t count;
    fo_page_survey *surveys; /* zeroed, as are the `bounds`, two to a page */
    fo_text *bounds;
} fo_survey_pages_args;

FO_KERNEL(fo_survey_pages) {
    FO_EACH_WARP (p, args.count) {
        const fo_draft page = args.pages[p];
        fo_page_survey *survey = &args.surveys[p];
        uint64_t bytes = 0;
        uint32_t highest = 0;
        if (page.indices) {
            FO_EACH_LANE (i, page.count) highest = FO_MAX(highest, page.indices[i]);
        } else if (page.values.rep == FO_TEXT) {
            FO_EACH_LANE (i, page.count) bytes += (uint64_t)fo_cell_text(&page.values, i).size;
        }
        fo_atomic_max32(&survey->highest_index, highest);
        fo_grid_count((uint64_t *)&survey->text_bytes, bytes);
        if (page.count > 0 && !page.is_dictionary)
            fo_bound_page(&page, survey, args.bounds + 2 * p);
    }
}

/* Bodies. */

/* Behind their size. Without `levels`, all are `top`. */
FO_ROUTINE uint8_t *fo_put_levels(uint8_t *to, const uint8_t *levels, int32_t count, uint8_t top) {
    if (top == 0) return to;
    fo_numbers numbers = {levels, NULL, count, fo_bits_needed(top)};
    uint8_t *end =
        levels ? fo_put_runs(to + 4, numbers) : fo_put_repeat(to + 4, top, count, numbers.bits);
    FO_EACH_LANE (i, 4) to[i] = (uint8_t)((end - to - 4) >> 8 * i);
    return end;
}

FO_INLINE uint8_t *fo_put_strings(uint8_t *to, const fo_column *values, int32_t count) {
    for (int32_t first = 0; first < count; first += FO_WARP) {
        bool inside = first + fo_lane() < count;
        fo_text text = inside ? fo_cell_text(values, first + fo_lane()) : fo_text_of(NULL, -4);
        uint64_t end = fo_warp_running_sum((uint64_t)(4LL + text.size));
        if (inside)
            fo_copy(fo_put_bytes(to + end - text.size - 4, (uint64_t)text.size, 4), text.data,
                    text.size);
        to += fo_shuffle64(end, FO_WARP - 1);
    }
    return to;
}

FO_INLINE uint8_t *fo_put_values(uint8_t *to, const fo_draft *page, uint32_t highest_index) {
    fo_column values = page->values;
    int32_t count = page->count, width = page->width;
    fo_stored stored = page->stored;
    if (page->indices) {
        fo_numbers indices = {NULL, page->indices, count, fo_bits_needed(highest_index)};
        return fo_put_runs(fo_warp_put_bytes(to, (uint64_t)indices.bits, 1), indices);
    }
    if (stored == FO_STORED_BOOLEAN) {
        fo_numbers truths = {FO_VALUES(uint8_t, values), NULL, count, 1};
        return fo_pack_groups(to, truths, 0, (count + FO_PACKED_GROUP - 1) / FO_PACKED_GROUP);
    }
    if (stored == FO_STORED_BYTES) return fo_put_strings(to, &values, count);
    if (stored != FO_STORED_FIXED && width == fo_rep_width(values.rep))
        fo_warp_copy(to, FO_VALUES(uint8_t, values), count * width);
    else
        FO_EACH_LANE (i, count)
            fo_put_plain(to + (int64_t)i * width, stored, width, fo_cell_wide(&values, i));
    return to + (int64_t)count * width;
}

typedef struct fo_encode_pages_args {
    const fo_draft *pages;
    int64_t count;
    const fo_page_survey *surveys;
    fo_text *bodies; /* each comes as its room, and is cut to its size */
} fo_encode_pages_args;

FO_KERNEL(fo_encode_pages) {
    FO_EACH_WARP (p, args.count) {
        const fo_draft page = args.pages[p];
        uint8_t *start = (uint8_t *)args.bodies[p].data;
        uint8_t *at = fo_put_levels(start, page.repeats, page.entries, page.top_repeat);
        at = fo_put_levels(at, page.levels, page.entries, page.top_level);
        at = fo_put_values(at, &page, args.surveys[p].highest_index);
        if (fo_lane() == 0) args.bodies[p].size = (int32_t)(at - start);
    }
}

#endif
