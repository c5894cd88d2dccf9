/* fold.h: totals that take one row after another, by Spark's own recurrences. A fold of all zeros
 * has seen nothing. */
#ifndef FO_RUNTIME_FOLD_H
#define FO_RUNTIME_FOLD_H

#include "runtime/cell.h"

#define FO_FOLD_WORDS 6

/* The first two are doubles, in the order of Spark's buffers. The rest are a value and its fate. */
typedef enum fo_fold_rule {
    FO_FOLD_MOMENTS,
    FO_FOLD_COMOMENTS,
    FO_FOLD_PRODUCT,
    FO_FOLD_CHECKED_SUM,
    FO_FOLD_AND,
    FO_FOLD_OR,
    FO_FOLD_XOR,
} fo_fold_rule;

enum { FO_FOLD_EMPTY, FO_FOLD_HAS_VALUE, FO_FOLD_OVERFLOWED };

typedef struct fo_moments {
    double n, mean, m2, m3, m4;
} fo_moments;

typedef struct fo_comoments {
    double n, x_mean, y_mean, xy, xx, yy;
} fo_comoments;

typedef union fo_fold {
    uint64_t words[FO_FOLD_WORDS];
    fo_moments moments;
    fo_comoments comoments;
    struct {
        int64_t value, fate;
    } single;
} fo_fold;

FO_INLINE void fo_moments_add(fo_moments *m, double x, bool higher) {
    double delta = x - m->mean, step = delta / ++m->n;
    m->mean += step;
    m->m2 += delta * (delta - step);
    if (!higher) return;
    double delta2 = delta * delta, step2 = step * step;
    m->m3 = m->m3 - 3 * step * m->m2 + delta * (delta2 - step2);
    m->m4 = m->m4 - 4 * step * m->m3 - 6 * step2 * m->m2 + delta * (delta * delta2 - step * step2);
}

FO_INLINE void fo_moments_merge(fo_moments *into, fo_moments b) {
    fo_moments a = *into;
    double n = a.n + b.n, delta = b.mean - a.mean, step = n == 0 ? 0 : delta / n;
    into->n = n;
    into->mean = a.mean + step * b.n;
    into->m2 = a.m2 + b.m2 + delta * step * a.n * b.n;
    into->m3 = a.m3 + b.m3 + step * step * delta * a.n * b.n * (a.n - b.n) +
               3 * step * (a.n * b.m2 - b.n * a.m2);
    into->m4 = a.m4 + b.m4 +
               step * step * step * delta * a.n * b.n * (a.n * a.n - a.n * b.n + b.n * b.n) +
               6 * step * step * (a.n * a.n * b.m2 + b.n * b.n * a.m2) +
               4 * step * (a.n * b.m3 - b.n * a.m3);
}

FO_INLINE void fo_comoments_add(fo_comoments *m, double x, double y) {
    double dx = x - m->x_mean, dy = y - m->y_mean, n = ++m->n;
    m->x_mean += dx / n;
    m->y_mean += dy / n;
    m->xy += dx * (y - m->y_mean);
    m->xx += dx * (x - m->x_mean);
    m->yy += dy * (y - m->y_mean);
}

FO_INLINE void fo_comoments_merge(fo_comoments *into, fo_comoments b) {
    fo_comoments a = *into;
    double n = a.n + b.n, dx = b.x_mean - a.x_mean, dy = b.y_mean - a.y_mean;
    double x_step = n == 0 ? 0 : dx / n, y_step = n == 0 ? 0 : dy / n;
    into->n = n;
    into->x_mean = a.x_mean + x_step * b.n;
    into->y_mean = a.y_mean + y_step * b.n;
    into->xy = a.xy + b.xy + dx * y_step * a.n * b.n;
    into->xx = a.xx + b.xx + dx * x_step * a.n * b.n;
    into->yy = a.yy + b.yy + dy * y_step * a.n * b.n;
}

typedef struct fo_folding {
    fo_fold_rule rule;
    const fo_column *inputs;
    int32_t input_count;
    bool merges, skips_empty, with_nulls, higher_moments;
    int64_t greatest; /* that a checked sum may reach */
} fo_folding;

FO_INLINE void fo_fold_single(const fo_folding *how, fo_fold *into, int64_t b, int64_t fate) {
    int64_t a = into->single.value;
    if (into->single.fate == FO_FOLD_EMPTY)
        a = b;
    else if (how->rule == FO_FOLD_PRODUCT)
        a = (int64_t)fo_f64_bits(fo_f64_of((uint64_t)a) * fo_f64_of((uint64_t)b));
    else if (how->rule != FO_FOLD_CHECKED_SUM)
        a = how->rule == FO_FOLD_AND ? a & b : how->rule == FO_FOLD_OR ? a | b : a ^ b;
    else if (b < 0 ? a < -how->greatest - 1 - b : a > how->greatest - b)
        fate = FO_FOLD_OVERFLOWED;
    else
        a += b;
    into->single.value = a;
    into->single.fate = FO_MAX(into->single.fate, fate);
}

FO_INLINE void fo_fold_merge(const fo_folding *how, fo_fold *into, const fo_fold *other) {
    if (how->rule == FO_FOLD_MOMENTS)
        fo_moments_merge(&into->moments, other->moments);
    else if (how->rule == FO_FOLD_COMOMENTS)
        fo_comoments_merge(&into->comoments, other->comoments);
    else
        fo_fold_single(how, into, other->single.value, other->single.fate);
}

FO_INLINE bool fo_fold_is_empty(const fo_folding *how, const fo_fold *fold) {
    return how->rule > FO_FOLD_COMOMENTS ? !fold->single.fate : fold->moments.n == 0;
}

/* Merging with nothing would round the mean, and then a constant would seem to vary. */
FO_INLINE void fo_fold_join(const fo_folding *how, fo_fold *into, const fo_fold *later) {
    if (fo_fold_is_empty(how, into))
        *into = *later;
    else if (!fo_fold_is_empty(how, later))
        fo_fold_merge(how, into, later);
}

FO_INLINE void fo_fold_row(const fo_folding *how, fo_fold *into, int64_t row) {
    const fo_column *first = &how->inputs[0], *last = &how->inputs[how->input_count - 1];
    if (!fo_is_valid(first, row) || !fo_is_valid(last, row)) {
        if (how->with_nulls) into->single.fate = FO_FOLD_OVERFLOWED;
    } else if (how->rule > FO_FOLD_COMOMENTS) {
        int64_t value = first->rep == FO_F64 ? (int64_t)FO_VALUES(uint64_t, *first)[row]
                                             : fo_cell_integer(first, row);
        fo_fold_single(how, into, value, FO_FOLD_HAS_VALUE);
    } else if (how->merges) {
        fo_fold other;
        for (int32_t i = 0; i < FO_FOLD_WORDS; i++)
            other.words[i] = i < how->input_count ? FO_VALUES(uint64_t, first[i])[row] : 0;
        if (how->skips_empty)
            fo_fold_join(how, into, &other);
        else
            fo_fold_merge(how, into, &other);
    } else if (how->rule == FO_FOLD_MOMENTS) {
        fo_moments_add(&into->moments, FO_VALUES(double, *first)[row], how->higher_moments);
    } else {
        fo_comoments_add(&into->comoments, FO_VALUES(double, *first)[row],
                         FO_VALUES(double, *last)[row]);
    }
}

#endif
