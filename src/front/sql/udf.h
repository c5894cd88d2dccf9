/* udf.h: the IR that carries values between Spark's types and a Python UDF.
 *
 * It is generated from the type, on every walk of the Python front end. The rules are those of
 * Spark's own Python runners, and runtime/python/udf.h states them. */
#ifndef FO_FRONT_SQL_UDF_H
#define FO_FRONT_SQL_UDF_H

#include "front/python/compiler.h"
#include "front/sql/nested.h"

#define FO_UDF_FILE "runtime/python/udf.h"
#define FO_UDF_DICT_FILE "runtime/python/udf_dict.h"

/* One walk's crossing. */
typedef struct fo_udf {
    fo_py *py;
    fo_sql_lowering sql; /* of this walk's IR */
    const fo_node *options;
    bool is_arrow;
    bool is_shared; /* Spark passes this argument elsewhere too, where a change would show */
} fo_udf;

/* How the values of one scalar type cross. */
typedef struct fo_udf_scalar {
    fo_py_tag tag;
    const char *file, *to_python, *to_sql;
    fo_rep rep; /* in which the routines take and give it */
} fo_udf_scalar;

/* Refuses a type that holds something that cannot cross. The rest assume that it did not. */
void fo_udf_check_type(fo_sql_lowering *sql, fo_sql_type type);
const fo_udf_scalar *fo_udf_scalar_of(fo_sql_type type);
/* What a scalar's routines take after the value. */
fo_reg fo_udf_detail(fo_udf *udf, fo_sql_type type);
fo_reg fo_udf_number(fo_udf *udf, int64_t value);
fo_reg fo_udf_flag(fo_udf *udf, bool value);

/* Calls a routine that takes the row first. If it fails the code goes on at `if_null`. */
fo_reg fo_udf_run(fo_udf *udf, const char *file, const char *routine, fo_rep result,
                  fo_label if_null, size_t count, const fo_reg *args);
/* Calls one that takes no row. */
fo_reg fo_udf_call(fo_udf *udf, const char *file, const char *routine, fo_rep result, size_t count,
                   const fo_reg *args);

fo_py_value fo_udf_argument(fo_udf *udf, fo_sql_value value);
fo_sql_value fo_udf_result(fo_udf *udf, fo_sql_type type, fo_py_value value);

#endif
