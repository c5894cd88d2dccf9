/* type.h: Spark's SQL types, and how each is represented. */
#ifndef FO_FRONT_SQL_TYPE_H
#define FO_FRONT_SQL_TYPE_H

#include "base/node.h"
#include "runtime/layout.h"

/* A decimal is its unscaled value, in an FO_I128 when it has more than 18 digits. An array, map
 * or struct is `nested`: the bytes of Spark's own unsafe format, which operators carry unread.
 *    name           in a description       representation */
#define FO_SQL_KINDS(KIND)                                                                         \
    KIND(VOID, "void", FO_BOOL)                                                                    \
    KIND(BOOLEAN, "boolean", FO_BOOL)                                                              \
    KIND(TINYINT, "tinyint", FO_I8)                                                                \
    KIND(SMALLINT, "smallint", FO_I16)                                                             \
    KIND(INT, "int", FO_I32)                                                                       \
    KIND(BIGINT, "bigint", FO_I64)                                                                 \
    KIND(FLOAT, "float", FO_F32)                                                                   \
    KIND(DOUBLE, "double", FO_F64)                                                                 \
    KIND(DECIMAL, "decimal", FO_I64)                                                               \
    KIND(DATE, "date", FO_I32)                                                                     \
    KIND(TIME, "time", FO_I64)                                                                     \
    KIND(TIMESTAMP, "timestamp", FO_I64)                                                           \
    KIND(TIMESTAMP_NTZ, "timestamp_ntz", FO_I64)                                                   \
    KIND(YEAR_MONTH, "year_month_interval", FO_I32)                                                \
    KIND(DAY_TIME, "day_time_interval", FO_I64)                                                    \
    KIND(STRING, "string", FO_TEXT)                                                                \
    KIND(BINARY, "binary", FO_TEXT)                                                                \
    KIND(NESTED, "nested", FO_TEXT)

typedef enum fo_sql_kind {
#define FO_SQL_KIND_NAME(name, label, rep) FO_SQL_##name,
    FO_SQL_KINDS(FO_SQL_KIND_NAME)
#undef FO_SQL_KIND_NAME
        FO_SQL_KIND_COUNT,
} fo_sql_kind;

typedef struct fo_sql_type {
    fo_sql_kind kind;
    int precision, scale; /* of a decimal */
    const fo_node *shape; /* of a nested type, its description */
} fo_sql_type;

/* Reads `int` or `(decimal 9 2)`. A name that is not in the table is FO_UNSUPPORTED. */
fo_status fo_sql_type_parse(const fo_node *node, fo_sql_type *out, fo_error *err);
/* Reads the representations of the types that follow a list's name. */
fo_status fo_sql_reps_parse(const fo_node *list, fo_arena *arena, fo_rep **out, fo_error *err);
fo_rep fo_sql_type_rep(fo_sql_type type);
const char *fo_sql_kind_name(fo_sql_kind kind);

#endif
