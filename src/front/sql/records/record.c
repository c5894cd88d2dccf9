#include "front/sql/records/record.h"

#include "front/sql/functions/time_pattern.h"
#include "front/zone.h"
#include "runtime/decimal.h"

#define READ(routine, ...)                                                                         \
    FO_SQL_TRY(reader->sql, "runtime/fields.h", routine, fo_sql_type_rep(type), failed, __VA_ARGS__)

fo_label fo_sql_on_malformed(const fo_sql_reader *reader, fo_label null) {
    const fo_node *mode = fo_node_value(reader->options, "malformed");
    return fo_node_is(mode, "null") ? null : fo_node_is(mode, "drop") ? reader->drop : 0;
}

bool fo_sql_is_corrupt_column(const fo_sql_reader *reader, size_t index) {
    return fo_node_int(fo_node_value(reader->options, "corrupt"), -1) == (int64_t)index;
}

fo_reg fo_sql_bits_of(fo_sql_lowering *sql, fo_sql_type type) {
    return fo_ir_const(sql->ir, FO_I32, 8LL * fo_rep_width(fo_sql_type_rep(type)));
}

static bool reads_offset(fo_bytes pattern) {
    for (size_t i = 0; i < pattern.len; i += 2)
        if (pattern.data[i] == 'X' || pattern.data[i] == 'Z') return true;
    return false;
}

static fo_reg read_time(const fo_sql_reader *reader, fo_sql_type type, fo_reg text,
                        fo_label failed) {
    fo_ir *ir = reader->sql->ir;
    const fo_node *format = fo_node_find(reader->options, fo_sql_kind_name(type.kind));
    fo_reg zone = type.kind == FO_SQL_TIMESTAMP
                      ? fo_zone_param(ir, fo_node_find(reader->options, "zone"))
                      : fo_ir_const(ir, FO_TEXT, 0);
    if (!format)
        return type.kind == FO_SQL_DATE ? READ(fo_field_date, text)
                                        : READ(fo_field_timestamp, text, zone);

    fo_str spelled = fo_node_at(format, 1)->atom;
    fo_bytes compiled = fo_sql_time_pattern(ir->arena, spelled, true);
    if (!compiled.len || (type.kind == FO_SQL_TIMESTAMP_NTZ && reads_offset(compiled)))
        fo_sql_refuse(reader->sql, "the %s format %s is not supported", fo_sql_kind_name(type.kind),
                      spelled.data);
    if (fo_node_is(fo_node_at(format, 2), "or-cast")) failed = 0;
    fo_reg pattern = fo_ir_text_param(ir, compiled);
    return type.kind == FO_SQL_DATE ? READ(fo_field_date_by_pattern, text, pattern)
                                    : READ(fo_parse_by_pattern, text, pattern, zone);
}

fo_reg fo_sql_read_field(const fo_sql_reader *reader, fo_sql_type type, fo_reg text,
                         fo_label failed) {
    fo_sql_lowering *sql = reader->sql;
    fo_sql_kinds kind = 1U << type.kind;
    if (kind & T_INTEGRAL) return READ(fo_field_integer, text, fo_sql_bits_of(sql, type));
    if (kind & T_BOOLEAN) return READ(fo_field_boolean, text);
    if (kind & T_DECIMAL)
        return READ(fo_field_decimal, text,
                    fo_ir_const(sql->ir, FO_I32, FO_DECIMAL_TYPE(type.precision, type.scale)));
    if (kind & (T_DATE | T_TIMESTAMP | T_TIMESTAMP_NTZ))
        return read_time(reader, type, text, failed);
    fo_sql_refuse(sql, "a field of type %s is not supported", fo_sql_kind_name(type.kind));
    return 0;
}

void fo_sql_lower_read(fo_sql_lowering *sql, const fo_node *step, fo_label drop) {
    fo_sql_reader reader = {sql, step, drop};
    fo_sql_type type;
    if (sql->ir->error.status != FO_OK ||
        fo_sql_type_parse(fo_node_at(step, 2), &type, &sql->ir->error) != FO_OK)
        return;
    fo_reg line = fo_sql_lower(sql, fo_node_at(step, 3)).value;
    bool is_csv = fo_node_is(fo_node_at(step, 1), "csv");
    (is_csv ? fo_sql_read_csv : fo_sql_read_json)(&reader, type, line,
                                                  sql->columns + sql->column_count);
    sql->column_count += fo_sql_member_count(type);
}
