/* sorter.h: sorts positions by a comparator that is generated code.
 *
 * A user's comparator need not be consistent, and may raise errors. So this is TimSort, and asks
 * exactly the questions that Java's does, in its order. The routines are coroutines: one returns
 * true with a question, and goes on from there when it is called again with the answer. They have
 * no locals that outlive a question. */
#ifndef FO_RUNTIME_SORTER_H
#define FO_RUNTIME_SORTER_H

#include "runtime/arrays.h"

#define FO_LEAST_MERGE 32
#define FO_GALLOP_WINS 7
/* Pending runs are 16 or more long and grow as Fibonacci's numbers do. */
#define FO_MOST_RUNS 42

#define FO_COROUTINE(place)                                                                        \
    switch (place)                                                                                 \
    case 0:
#define FO_ASK(place, first, second)                                                               \
    do {                                                                                           \
        s->left = (first), s->right = (second), (place) = __LINE__;                                \
        return true;                                                                               \
    case __LINE__: (place) = 0;                                                                    \
    } while (0)
#define FO_AWAIT(place, coroutine)                                                                 \
    do {                                                                                           \
        (place) = __LINE__;                                                                        \
    case __LINE__:                                                                                 \
        if (coroutine) return true;                                                                \
        (place) = 0;                                                                               \
    } while (0)

/* What is left of a run that is being merged. */
typedef struct fo_sorter_run {
    int32_t *items;
    int32_t count, wins;
} fo_sorter_run;

typedef struct fo_sorter {
    int32_t left, right, order; /* the question and its answer */
    int32_t sort_place, run_place, merge_place, gallop_place;
    int32_t *items, *spare;
    int32_t count, shortest_run, sorted;
    int32_t run_ends[FO_MOST_RUNS], run_count;
    bool falls;
    int32_t low, high, reach;
    fo_sorter_run runs[2];
    bool backwards, is_broken;
    int32_t *out, side, patience;
} fo_sorter;

FO_INLINE void fo_sorter_reverse(int32_t *first, int32_t *last) {
    for (; first < last; first++, last--) {
        int32_t item = *first;
        *first = *last;
        *last = item;
    }
}

/* Takes the run that begins at `start`, and lengthens a short one by binary insertion. */
FO_INLINE bool fo_sorter_find_run(fo_sorter *s, int32_t start) {
    int32_t *items = s->items;
    FO_COROUTINE(s->run_place) {
        s->falls = false;
        for (s->sorted = start + 1; s->sorted < s->count; s->sorted++) {
            FO_ASK(s->run_place, items[s->sorted], items[s->sorted - 1]);
            if (s->sorted == start + 1) s->falls = s->order < 0;
            if (s->falls != (s->order < 0)) break;
        }
        if (s->falls) fo_sorter_reverse(items + start, items + s->sorted - 1);
        for (; s->sorted < FO_MIN(start + s->shortest_run, s->count); s->sorted++) {
            for (s->low = start, s->high = s->sorted; s->low < s->high;) {
                FO_ASK(s->run_place, items[s->sorted], items[(s->low + s->high) / 2]);
                if (s->order < 0)
                    s->high = (s->low + s->high) / 2;
                else
                    s->low = (s->low + s->high) / 2 + 1;
            }
            for (int32_t at = s->sorted; at > s->low; at--)
                fo_sorter_reverse(items + at - 1, items + at);
        }
    }
    return false;
}

/* Leaves in `high` how many items of one run come before the other's next, if `backwards` its last.
 * It looks from that same end, in strides that double, and then by halves. */
FO_ROUTINE bool fo_sorter_gallop(fo_sorter *s, int32_t side, bool backwards) {
    const fo_sorter_run *run = &s->runs[side], *other = &s->runs[!side];
    int32_t key = other->items[backwards ? other->count - 1 : 0];
    bool follows = s->order >= side; /* ties go to the first run */
    FO_COROUTINE(s->gallop_place) {
        s->low = 0, s->high = run->count;
        for (s->reach = 0; s->reach < run->count; s->reach = 2 * s->reach + 1) {
            FO_ASK(s->gallop_place, key,
                   run->items[backwards ? run->count - 1 - s->reach : s->reach]);
            if (follows)
                s->low = backwards ? run->count - s->reach : s->reach + 1;
            else
                s->high = backwards ? run->count - 1 - s->reach : s->reach;
            if (follows == backwards) break;
        }
        while (s->low < s->high) {
            FO_ASK(s->gallop_place, key, run->items[(s->low + s->high) / 2]);
            if (follows)
                s->low = (s->low + s->high) / 2 + 1;
            else
                s->high = (s->low + s->high) / 2;
        }
    }
    return false;
}

FO_INLINE int32_t fo_sorter_next_of(const fo_sorter *s, int32_t side) {
    return s->runs[side].items[s->backwards ? s->runs[side].count - 1 : 0];
}

/* Moves items to the output. True once the merge needs no more questions: the run that lies aside
 * has only its extreme item, or the other has none. */
FO_ROUTINE bool fo_sorter_take(fo_sorter *s, int32_t side, int32_t count) {
    for (; count > 0; count--, s->runs[side].count--) {
        *(s->backwards ? --s->out : s->out++) = fo_sorter_next_of(s, side);
        s->runs[side].items += !s->backwards;
    }
    return s->runs[s->backwards].count <= 1 || s->runs[!s->backwards].count == 0;
}

/* Copies the shorter run aside, and fills the gap from that end. */
FO_INLINE void fo_sorter_set_aside(fo_sorter *s) {
    s->backwards = s->runs[0].count > s->runs[1].count;
    fo_sorter_run *aside = &s->runs[s->backwards];
    for (int32_t i = 0; i < aside->count; i++) s->spare[i] = aside->items[i];
    s->out = aside->items + (s->backwards ? aside->count : 0);
    aside->items = s->spare;
}

/* Merges `runs`: an item at a time until one keeps winning, and then by galloping while it pays. */
FO_INLINE bool fo_sorter_merge(fo_sorter *s) {
    fo_sorter_run *runs = s->runs;
    FO_COROUTINE(s->merge_place) {
        FO_AWAIT(s->merge_place, fo_sorter_gallop(s, 0, false));
        runs[0].items += s->high, runs[0].count -= s->high;
        if (runs[0].count == 0) return false;
        FO_AWAIT(s->merge_place, fo_sorter_gallop(s, 1, true));
        runs[1].count = s->high;
        if (runs[1].count == 0) return false;
        fo_sorter_set_aside(s);
        if (fo_sorter_take(s, !s->backwards, 1)) goto merged;
        for (;; s->patience = FO_MAX(s->patience, 0) + 2) {
            runs[0].wins = runs[1].wins = 0;
            do {
                FO_ASK(s->merge_place, fo_sorter_next_of(s, 1), fo_sorter_next_of(s, 0));
                s->side = (s->order < 0) != s->backwards;
                runs[s->side].wins++, runs[!s->side].wins = 0;
                if (fo_sorter_take(s, s->side, 1)) goto merged;
            } while (runs[s->side].wins < s->patience);
            do {
                for (s->side = 0; s->side < 2; s->side++) {
                    FO_AWAIT(s->merge_place, fo_sorter_gallop(s, s->side, s->backwards));
                    runs[s->side].wins = s->backwards ? runs[s->side].count - s->high : s->high;
                    if (fo_sorter_take(s, s->side, runs[s->side].wins)) goto merged;
                    if (fo_sorter_take(s, !s->side, 1)) goto merged;
                }
                s->patience--;
            } while (FO_MAX(runs[0].wins, runs[1].wins) >= FO_GALLOP_WINS);
        }
    }
merged:
    s->patience = FO_MAX(s->patience, 1);
    s->is_broken |= runs[s->backwards].count == 0;
    fo_sorter_take(s, !s->backwards, runs[!s->backwards].count);
    fo_sorter_take(s, s->backwards, runs[s->backwards].count);
    return false;
}

/* Of the pending run that is `back` from the last. */
FO_INLINE int32_t fo_sorter_length(const fo_sorter *s, int32_t back) {
    return s->run_ends[s->run_count - back] - s->run_ends[s->run_count - back - 1];
}

/* Sets `runs` to two pending runs that are due to be merged, and makes them one; false if none. */
FO_INLINE bool fo_sorter_choose_runs(fo_sorter *s) {
    if (s->run_count < 2) return false;
    bool is_due = s->sorted == s->count || fo_sorter_length(s, 1) <= fo_sorter_length(s, 0);
    for (int32_t back = 2; back < FO_MIN(s->run_count, 4); back++)
        is_due |= fo_sorter_length(s, back) <=
                  fo_sorter_length(s, back - 1) + fo_sorter_length(s, back - 2);
    if (!is_due) return false;
    int32_t back = s->run_count > 2 && fo_sorter_length(s, 2) < fo_sorter_length(s, 0);
    int32_t *ends = &s->run_ends[s->run_count - back - 2];
    for (int32_t side = 0; side < 2; side++) {
        s->runs[side].items = s->items + ends[side];
        s->runs[side].count = ends[side + 1] - ends[side];
    }
    for (int32_t i = 1; i < 2 + back; i++) ends[i] = ends[i + 1];
    s->run_count--;
    return true;
}

/* The sorter is the bytes of a text, so that a register can hold it. */
FO_INLINE fo_sorter *fo_sorter_in(fo_text sorter) { return (fo_sorter *)sorter.data; }

/* `picks` are sorted where they lie. */
FO_INLINE fo_text fo_sorter_start(fo_row *row, fo_text picks) {
    int32_t *spare = fo_picks_in(fo_picks_start(row, picks.size / 2));
    fo_text sorter = fo_nested_start(row, sizeof(fo_sorter), 0);
    if (row->verdict != FO_ROW_KEPT) return sorter;
    fo_sorter *s = fo_sorter_in(sorter);
    s->items = fo_picks_in(picks), s->spare = spare, s->count = picks.size;
    s->patience = FO_GALLOP_WINS;
    int32_t halvings = 0;
    while (s->count >> halvings >= FO_LEAST_MERGE) halvings++;
    s->shortest_run = (s->count + (1 << halvings) - 1) >> halvings;
    return sorter;
}

/* Takes the answer to the last question, and tells whether there is another. */
FO_ROUTINE bool fo_sorter_asks(fo_row *row, fo_text sorter, int32_t order) {
    fo_sorter *s = fo_sorter_in(sorter);
    s->order = order;
    FO_COROUTINE(s->sort_place) {
        while (s->sorted < s->count) {
            FO_AWAIT(s->sort_place, fo_sorter_find_run(s, s->run_ends[s->run_count]));
            s->run_ends[++s->run_count] = s->sorted;
            while (fo_sorter_choose_runs(s)) FO_AWAIT(s->sort_place, fo_sorter_merge(s));
        }
    }
    if (s->is_broken) fo_row_defer(row); /* Java says that the comparator breaks its contract */
    return false;
}

FO_INLINE int32_t fo_sorter_left(fo_text sorter) { return fo_sorter_in(sorter)->left; }
FO_INLINE int32_t fo_sorter_right(fo_text sorter) { return fo_sorter_in(sorter)->right; }

#endif
