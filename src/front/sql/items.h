/* items.h: writes the IR that reads and rearranges the items of an array, or the keys or values of
 * a map. Nothing here takes a null. */
#ifndef FO_FRONT_SQL_ITEMS_H
#define FO_FRONT_SQL_ITEMS_H

#include "front/sql/function.h"
#include "front/sql/turn.h"

#define FO_ARRAYS_FILE "runtime/arrays.h"
#define FO_SETS_FILE "runtime/array_sets.h"

/* Calls that cannot fail; and calls that use scratch memory and give a text. */
#define FO_SQL_CALL(sql, file, routine, result, ...)                                               \
    fo_ir_call((sql)->ir, (fo_routine){file, #routine, 0}, result, 0, FO_REGS(__VA_ARGS__))
#define FO_SQL_MAKE(sql, file, routine, ...)                                                       \
    fo_ir_call((sql)->ir, (fo_routine){file, #routine, FO_ALLOCATES}, FO_TEXT, 0,                  \
               FO_REGS(__VA_ARGS__))

typedef struct fo_sql_items {
    fo_sql_type type; /* of one */
    fo_reg array;
} fo_sql_items;

/* Member 0 is an array's items or a map's keys, and member 1 is a map's values. */
fo_sql_items fo_sql_items_of(fo_sql_lowering *sql, fo_sql_value parent, size_t member);
fo_reg fo_sql_count(fo_sql_lowering *sql, fo_sql_items items);
/* The `width` of runtime/arrays.h. */
fo_reg fo_sql_width(fo_sql_lowering *sql, fo_sql_type item);
fo_sql_value fo_sql_at(fo_sql_lowering *sql, fo_sql_items items, fo_reg index);
/* Null if there is no such item. */
fo_sql_value fo_sql_at_any(fo_sql_lowering *sql, fo_sql_items items, fo_reg index);
/* The position of the first item that equals `wanted`, or -1. */
fo_reg fo_sql_find(const fo_sql_call *call, fo_sql_items items, fo_sql_value wanted);

/* Every `stride`th of `count` values. */
fo_sql_items fo_sql_list(fo_sql_lowering *sql, fo_sql_type item, const fo_sql_value *values,
                         size_t count, size_t stride);
fo_sql_items fo_sql_pick(fo_sql_lowering *sql, fo_sql_items items, fo_reg picks);
/* One member of each of the call's first `count` values, end to end. */
fo_sql_items fo_sql_concat(const fo_sql_call *call, size_t count, size_t member);
/* A field of each struct, which is null for a null. */
fo_sql_items fo_sql_fields(fo_sql_lowering *sql, fo_sql_items structs, size_t field);
/* Structs of the items at each position, as many as the longest has. */
fo_sql_items fo_sql_zip(const fo_sql_call *call, const fo_sql_items *sides, size_t count);
/* The larger of `count` and theirs. */
fo_reg fo_sql_longer(fo_sql_lowering *sql, fo_reg count, fo_sql_items items);

/* The call's result: an array; a map of keys that are known to be sound; one of any keys. */
fo_sql_value fo_sql_as_array(const fo_sql_call *call, fo_sql_items items);
fo_sql_value fo_sql_as_map(const fo_sql_call *call, fo_sql_items keys, fo_sql_items values);
fo_sql_value fo_sql_build_map(const fo_sql_call *call, fo_sql_items keys, fo_sql_items values);

/* A loop that makes an array: each turn ends with the item for its `index`. */
typedef struct fo_sql_mapping {
    fo_sql_draft draft;
    fo_sql_loop loop;
} fo_sql_mapping;

fo_sql_mapping fo_sql_mapping_start(fo_sql_lowering *sql, fo_sql_type item, fo_reg count);
fo_sql_items fo_sql_mapping_end(fo_sql_lowering *sql, fo_sql_mapping mapping, fo_sql_value item);

/* A loop that makes picks: each turn ends with whether its `index` is wanted. */
typedef struct fo_sql_picking {
    fo_reg picks;
    fo_sql_loop loop;
} fo_sql_picking;

fo_sql_picking fo_sql_picking_start(fo_sql_lowering *sql, fo_reg count);
fo_reg fo_sql_picking_end(fo_sql_lowering *sql, fo_sql_picking picking, fo_reg wanted);

/* Strings wait in a draft to be joined. A register of 0 is an empty text; without `for_null`, nulls
 * are skipped. */
typedef struct fo_sql_joints {
    fo_reg separator, for_null, open, close;
} fo_sql_joints;

fo_reg fo_sql_join(fo_sql_lowering *sql, fo_reg draft, fo_sql_joints joints);

/* A boolean among the call's options, as a constant. */
fo_reg fo_sql_switch(const fo_sql_call *call, const char *option);

#endif
