/* nested.h: reads the type of an array, map or struct, and writes the IR that takes one apart or
 * builds one. The registers that these are given hold values that are not null. The code may stand
 * in a loop, so it relies on no register's being zero. */
#ifndef FO_FRONT_SQL_NESTED_H
#define FO_FRONT_SQL_NESTED_H

#include "front/sql/lower.h"

#define FO_NESTED_FILE "runtime/nested.h"

typedef enum fo_sql_shape { FO_SCALAR, FO_ARRAY, FO_MAP, FO_STRUCT } fo_sql_shape;

/* A struct's field, an array's item, or a map's key and then its value. */
typedef struct fo_sql_member {
    fo_sql_type type;
    fo_str name;
    bool required; /* it may not be null */
} fo_sql_member;

fo_sql_shape fo_sql_shape_of(fo_sql_type type);
/* Whether it is the struct that holds one of MLlib's vectors. */
bool fo_sql_is_vector(fo_sql_type type);
size_t fo_sql_member_count(fo_sql_type type);
/* Refuses a member that is absent or of an unknown type. */
fo_sql_member fo_sql_member_of(fo_sql_lowering *sql, fo_sql_type type, size_t index);

/* The bytes that a value takes in an array; 0 if that varies. */
int fo_sql_fixed_width(fo_sql_type type);

/* Calls a routine of runtime/nested.h that cannot fail. */
fo_reg fo_sql_nested_call(fo_sql_lowering *sql, const char *routine, fo_rep result, size_t count,
                          const fo_reg *args);

fo_sql_value fo_sql_field(fo_sql_lowering *sql, fo_sql_type type, fo_reg bytes, size_t index);
/* `index` is an FO_I32 within the array. */
fo_sql_value fo_sql_item(fo_sql_lowering *sql, fo_sql_type item, fo_reg array, fo_reg index);

fo_reg fo_sql_struct_of(fo_sql_lowering *sql, size_t count, const fo_sql_value *fields);

/* An array that is being written: each position must be set once. */
typedef struct fo_sql_draft {
    fo_sql_type item;
    fo_reg bytes;
} fo_sql_draft;

fo_sql_draft fo_sql_draft_start(fo_sql_lowering *sql, fo_sql_type item, fo_reg count);
void fo_sql_draft_set(fo_sql_lowering *sql, fo_sql_draft draft, fo_reg index, fo_sql_value value);
fo_reg fo_sql_draft_finish(fo_sql_lowering *sql, fo_sql_draft draft);

/* The code between these two runs for each `index` below `count`. */
typedef struct fo_sql_loop {
    fo_reg index;
    fo_label top, end;
} fo_sql_loop;

fo_sql_loop fo_sql_loop_start(fo_sql_lowering *sql, fo_reg count);
void fo_sql_loop_end(fo_sql_lowering *sql, fo_sql_loop loop);

#endif
