/* form.h: reads arrays, maps and structs whose type is known only at run time.
 *
 * A type is a run of fo_forms: its own, and then its members' in order, each with those of its own
 * members. front/sql/form.h writes them. Any member is read as a *view*: the bytes that hold it,
 * whether its size is fixed or varies. Nothing here recurses. */
#ifndef FO_RUNTIME_FORM_H
#define FO_RUNTIME_FORM_H

#include "runtime/nested.h"

/* The most arrays, maps and structs that may lie one within another. */
#define FO_FORM_DEPTH 16

/* These go on from the values of fo_rep, which are the kinds of the other types. */
enum { FO_FORM_ARRAY = FO_OBJECT + 1, FO_FORM_MAP, FO_FORM_STRUCT };

typedef struct fo_form {
    int16_t kind;
    int16_t width;   /* of a value; 0 if that varies */
    int32_t members; /* of a struct */
    int32_t span;    /* the number of fo_forms in this type */
} fo_form;

FO_INLINE const fo_form *fo_form_in(fo_text parameter) { return (const fo_form *)parameter.data; }
FO_INLINE bool fo_form_nests(const fo_form *form) { return form->kind >= FO_FORM_ARRAY; }
FO_INLINE bool fo_form_is_real(const fo_form *form) {
    return form->kind == FO_F32 || form->kind == FO_F64;
}

FO_INLINE fo_text fo_member_view(fo_text parent, int64_t offset, int32_t width) {
    return width ? fo_text_of(parent.data + offset, width)
                 : fo_located_text(parent, (int64_t)fo_load64(parent.data + offset));
}

FO_INLINE fo_text fo_item_view(fo_text array, int32_t width, int32_t index) {
    if (!fo_item_is_valid(array, index)) return fo_null_view();
    return fo_member_view(array, fo_item_offset(array, width ? width : 8, index), width);
}

FO_INLINE fo_text fo_field_view(fo_text self, int32_t count, int32_t width, int32_t index) {
    if (!fo_field_is_valid(self, index)) return fo_null_view();
    return fo_member_view(self, fo_null_bytes(count) + 8LL * index, width);
}

/* Of a value of fixed width. */
FO_INLINE int64_t fo_view_integer(fo_text view) {
    int32_t unused = 64 - 8 * view.size;
    return (int64_t)(fo_load64(view.data) << unused) >> unused;
}

FO_INLINE double fo_view_real(fo_text view) {
    return view.size == 4 ? fo_f32_of(fo_load32(view.data)) : fo_f64_of(fo_load64(view.data));
}

/* A tour visits a value and then its members, depth first. A map's keys and values take turns. */
typedef struct fo_tour_level {
    const fo_form *form, *next_field;
    const uint8_t *data;
    int32_t size, visited;
} fo_tour_level;

typedef struct fo_tour {
    const fo_form *form; /* NULL on leaving an array, map or struct */
    fo_text view;
    int32_t depth;
    fo_tour_level levels[FO_FORM_DEPTH];
} fo_tour;

FO_INLINE void fo_tour_start(fo_tour *tour, const fo_form *form, fo_text view) {
    tour->form = form;
    tour->view = view;
    tour->depth = 0;
}

FO_INLINE void fo_tour_to_member(fo_tour *tour, fo_tour_level *level) {
    fo_text parent = fo_text_of(level->data, level->size);
    const fo_form *member = level->form + 1;
    int32_t index = level->visited++;
    tour->form = NULL;
    if (level->form->kind == FO_FORM_STRUCT) {
        if (index == level->form->members) return;
        member = level->next_field;
        level->next_field += member->span;
        tour->view = fo_field_view(parent, level->form->members, member->width, index);
    } else {
        if (level->form->kind == FO_FORM_MAP) {
            parent = index & 1 ? fo_map_values(parent) : fo_map_keys(parent);
            member += index & 1 ? member->span : 0;
            index >>= 1;
        }
        if (index == fo_array_count(parent)) return;
        tour->view = fo_item_view(parent, member->width, index);
    }
    tour->form = member;
}

/* False once the whole value has been visited. */
FO_INLINE bool fo_tour_on(fo_tour *tour) {
    if (tour->form && fo_form_nests(tour->form) && !fo_is_null_view(tour->view)) {
        fo_tour_level entered = {tour->form, tour->form + 1, tour->view.data, tour->view.size, 0};
        tour->levels[tour->depth++] = entered;
    }
    if (tour->depth == 0) return false;
    fo_tour_to_member(tour, &tour->levels[tour->depth - 1]);
    tour->depth -= !tour->form;
    return tour->depth > 0;
}

#endif
