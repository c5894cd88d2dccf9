/* json_path.h: Spark's functions that pick from a JSON document. */
#ifndef FO_RUNTIME_JSON_PATH_H
#define FO_RUNTIME_JSON_PATH_H

#include "runtime/json.h"
#include "runtime/parts.h"

FO_ROUTINE int32_t fo_json_array_length(fo_row *row, fo_text text) {
    fo_json json = fo_json_start(row, text);
    int32_t count = 0;
    fo_json_require(&json, fo_json_mark(&json, '['));
    for (; fo_json_has_member(&json, false, count == 0); count++) fo_json_skip(&json);
    return count;
}

FO_ROUTINE fo_text fo_json_object_keys(fo_row *row, fo_text text) {
    fo_json json = fo_json_start(row, text);
    fo_parts keys = fo_no_parts();
    fo_json_require(&json, fo_json_mark(&json, '{'));
    for (; fo_json_has_member(&json, true, keys.draft.size == 0); fo_json_skip(&json))
        fo_parts_add(row, &keys, true, fo_json_text(row, fo_json_read_name(&json)));
    return fo_parts_array(row, &keys);
}

enum { FO_MOST_PATH_STEPS = 16, FO_STEP_NAMED = -1, FO_STEP_EVERY = -2 };

typedef struct fo_json_step {
    int32_t index;                /* of an array's item, or else one of the two above */
    int32_t name_start, name_end; /* among the path's bytes */
} fo_json_step;

/* The names follow this. Two FO_STEP_EVERY are never neighbours. */
typedef struct fo_json_path {
    int32_t count;
    fo_json_step steps[FO_MOST_PATH_STEPS];
} fo_json_path;

/* The object or array that one step looks into. */
typedef struct fo_json_visit {
    int32_t seen, found; /* members, and those of them that gave a value */
    bool was_named;
} fo_json_visit;

typedef struct fo_json_walk {
    fo_json json;
    fo_text path;
    fo_builder out;
    fo_text view;  /* the result, if that is a string's own bytes */
    int32_t depth; /* how many steps have been taken */
    int32_t lists; /* how many of them are FO_STEP_EVERY */
    fo_json_visit visits[FO_MOST_PATH_STEPS];
} fo_json_walk;

FO_INLINE const fo_json_path *fo_walk_path(const fo_json_walk *w) {
    return (const fo_json_path *)w->path.data;
}

FO_INLINE void fo_walk_separate(fo_json_walk *w) {
    if (w->out.size > 0 && w->out.data[w->out.size - 1] != '[') fo_put_byte(&w->out, ',');
}

FO_INLINE void fo_walk_give(fo_json_walk *w) {
    if (w->lists == 0 && fo_json_is_quote(fo_json_peek(&w->json))) {
        w->view = fo_json_text(w->json.row, fo_json_read_string(&w->json));
        return;
    }
    fo_walk_separate(w);
    fo_json_copy(&w->json, &w->out);
}

/* Enters the next value, if it is of the kind that the next step looks into. */
FO_INLINE bool fo_walk_enter(fo_json_walk *w) {
    int32_t index = fo_walk_path(w)->steps[w->depth].index;
    if (!fo_json_mark(&w->json, index == FO_STEP_NAMED ? '{' : '[')) return false;
    if (index == FO_STEP_EVERY) fo_walk_separate(w);
    fo_json_visit visit = {0, 0, false};
    w->visits[w->depth++] = visit;
    if (index == FO_STEP_EVERY) fo_put_byte(&w->out, '['), w->lists++;
    return true;
}

/* Passes members until one that the current step selects. */
FO_INLINE bool fo_walk_select(fo_json_walk *w) {
    fo_json *json = &w->json;
    fo_json_visit *visit = &w->visits[w->depth - 1];
    fo_json_step step = fo_walk_path(w)->steps[w->depth - 1];
    int32_t index = step.index;
    fo_text wanted = fo_slice(w->path, step.name_start, step.name_end);
    for (; fo_json_has_member(json, index == FO_STEP_NAMED, visit->seen++ == 0);
         fo_json_skip(json)) {
        if (index == FO_STEP_EVERY || index == visit->seen - 1) return true;
        if (index != FO_STEP_NAMED) continue;
        fo_json_string name = fo_json_read_name(json);
        if (visit->found || !fo_equal_text(fo_json_text(json->row, name), wanted)) continue;
        if (visit->was_named) fo_row_defer(json->row);
        visit->was_named = true;
        if (fo_json_peek(json) != 'n') return true;
    }
    return false;
}

/* The outermost list drops its brackets around one value, unless it follows an index. */
FO_INLINE bool fo_walk_leave(fo_json_walk *w) {
    const fo_json_path *path = fo_walk_path(w);
    const fo_json_visit *visit = &w->visits[--w->depth];
    if (path->steps[w->depth].index == FO_STEP_EVERY && fo_json_is_sound(&w->json)) {
        bool follows_index = w->depth > 0 && path->steps[w->depth - 1].index >= 0;
        if (--w->lists == 0 && !follows_index && visit->found == 1)
            w->view = fo_text_of(w->out.data + 1, w->out.size - 1);
        else
            fo_put_byte(&w->out, ']');
    }
    return visit->found > 0;
}

FO_ROUTINE fo_text fo_get_json_object(fo_row *row, fo_text text, fo_text path) {
    fo_json_walk w;
    w.json = fo_json_start(row, text), w.path = path, w.out = fo_builder_of(row);
    w.view = fo_text_of(NULL, -1), w.depth = w.lists = 0;
    int32_t first = fo_json_peek(&w.json), step_count = fo_walk_path(&w)->count;
    /* Jackson has rules of its own for what may follow a bare scalar. */
    if (step_count == 0 && first != '{' && first != '[' && !fo_json_is_quote(first))
        return fo_defer_text(row);

    bool found = false;
    do {
        found = w.depth == step_count;
        if (found)
            fo_walk_give(&w);
        else if (!fo_walk_enter(&w))
            fo_json_skip(&w.json);
        for (; w.depth > 0; found = fo_walk_leave(&w)) {
            w.visits[w.depth - 1].found += found;
            if (fo_walk_select(&w)) break;
        }
    } while (w.depth > 0);
    fo_json_require(&w.json, found);
    return w.view.size >= 0 ? w.view : fo_built(&w.out);
}

#endif
