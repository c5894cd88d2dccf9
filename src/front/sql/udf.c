#include "front/sql/udf.h"

#include "front/zone.h"

#define SCALAR(tag, file, name, rep)                                                               \
    {FO_PY_##tag, "runtime/python/" file ".h", "fo_udf_from_" #name, "fo_udf_to_" #name, rep}

static const fo_udf_scalar scalars[FO_SQL_KIND_COUNT] = {
    [FO_SQL_VOID] = SCALAR(NONE, "udf", void, FO_BOOL),
    [FO_SQL_BOOLEAN] = SCALAR(BOOL, "udf", boolean, FO_BOOL),
    [FO_SQL_TINYINT] = SCALAR(INT, "udf", integer, FO_I64),
    [FO_SQL_SMALLINT] = SCALAR(INT, "udf", integer, FO_I64),
    [FO_SQL_INT] = SCALAR(INT, "udf", integer, FO_I64),
    [FO_SQL_BIGINT] = SCALAR(INT, "udf", integer, FO_I64),
    [FO_SQL_FLOAT] = SCALAR(FLOAT, "udf", real, FO_F64),
    [FO_SQL_DOUBLE] = SCALAR(FLOAT, "udf", real, FO_F64),
    [FO_SQL_DECIMAL] = SCALAR(DECIMAL, "udf_decimal", decimal, FO_I128),
    [FO_SQL_DATE] = SCALAR(DATE, "udf_time", date, FO_I32),
    [FO_SQL_TIMESTAMP] = SCALAR(DATETIME, "udf_time", instant, FO_I64),
    [FO_SQL_TIMESTAMP_NTZ] = SCALAR(DATETIME, "udf_time", local, FO_I64),
    [FO_SQL_DAY_TIME] = SCALAR(TIMEDELTA, "udf_time", span, FO_I64),
    [FO_SQL_STRING] = SCALAR(STR, "udf", string, FO_TEXT),
    [FO_SQL_BINARY] = SCALAR(BYTES, "udf", binary, FO_TEXT),
};

const fo_udf_scalar *fo_udf_scalar_of(fo_sql_type type) { return &scalars[type.kind]; }

void fo_udf_check_type(fo_sql_lowering *sql, fo_sql_type type) {
    fo_sql_shape shape = fo_sql_shape_of(type);
    if (shape == FO_SCALAR && !fo_udf_scalar_of(type)->file)
        fo_sql_refuse(sql, "the type %s is not supported in a UDF", fo_sql_kind_name(type.kind));
    for (size_t i = 0; i < fo_sql_member_count(type); i++)
        fo_udf_check_type(sql, fo_sql_member_of(sql, type, i).type);
    if (shape != FO_MAP) return;
    fo_py_tag key = fo_udf_scalar_of(fo_sql_member_of(sql, type, 0).type)->tag;
    if (key != FO_PY_STR && key != FO_PY_INT)
        fo_sql_refuse(sql, "a map in a UDF must have strings or integers as keys");
}

fo_reg fo_udf_detail(fo_udf *udf, fo_sql_type type) {
    if (type.kind == FO_SQL_TIMESTAMP)
        return fo_zone_param(udf->sql.ir, fo_node_find(fo_py_unit(udf->py), "zone"));
    if (type.kind == FO_SQL_DECIMAL) return fo_sql_digits_of(&udf->sql, type);
    return fo_sql_bits_of(&udf->sql, type);
}

fo_reg fo_udf_number(fo_udf *udf, int64_t value) { return fo_ir_const(udf->sql.ir, FO_I32, value); }
fo_reg fo_udf_flag(fo_udf *udf, bool value) { return fo_ir_const(udf->sql.ir, FO_BOOL, value); }

fo_reg fo_udf_run(fo_udf *udf, const char *file, const char *routine, fo_rep result,
                  fo_label if_null, size_t count, const fo_reg *args) {
    return fo_ir_call(udf->sql.ir, (fo_routine){file, routine, FO_ALLOCATES}, result, if_null,
                      count, args);
}

fo_reg fo_udf_call(fo_udf *udf, const char *file, const char *routine, fo_rep result, size_t count,
                   const fo_reg *args) {
    return fo_ir_call(udf->sql.ir, (fo_routine){file, routine, 0}, result, 0, count, args);
}
