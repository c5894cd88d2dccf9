#include "front/sql/records/record.h"

#include "front/sql/functions/time_pattern.h"
#include "front/zone.h"

#include <string.h>

#define READ(routine, ...)                                                                         \
    FO_SQL_TRY(reader->sql, "runtime/fields.h", routine, fo_sql_type_rep(type), failed, __VA_ARGS__)

fo_sql_reader fo_sql_reader_start(fo_sql_lowering *sql, const fo_node *options, fo_label drop) {
    const fo_node *mode = fo_node_value(options, "malformed");
    bool notes =
        fo_node_is(mode, "drop") || (fo_node_is(mode, "null") && fo_node_find(options, "corrupt"));
    return (fo_sql_reader){sql, options, drop, notes ? fo_ir_const(sql->ir, FO_BOOL, false) : 0};
}

fo_label fo_sql_on_malformed(const fo_sql_reader *reader, fo_label null) {
    return fo_node_is(fo_node_value(reader->options, "malformed"), "defer") ? 0 : null;
}

void fo_sql_note_malformed(const fo_sql_reader *reader, fo_reg wanted, fo_reg found) {
    if (!reader->is_malformed) return;
    fo_ir *ir = reader->sql->ir;
    fo_reg lacks = fo_sql_both(reader->sql, wanted, fo_ir_not(ir, found));
    fo_ir_move(ir, reader->is_malformed, fo_ir_test(ir, FO_IR_OR, reader->is_malformed, lacks));
}

fo_sql_value fo_sql_end_record(const fo_sql_reader *reader, fo_reg text) {
    fo_ir *ir = reader->sql->ir;
    fo_reg is_malformed =
        reader->is_malformed ? reader->is_malformed : fo_ir_const(ir, FO_BOOL, false);
    if (fo_node_is(fo_node_value(reader->options, "malformed"), "drop"))
        fo_ir_jump_if(ir, is_malformed, reader->drop);
    fo_reg record = fo_ir_select(ir, is_malformed, text, fo_ir_const(ir, FO_TEXT, 0));
    return (fo_sql_value){{.kind = FO_SQL_STRING}, record, is_malformed};
}

size_t fo_sql_corrupt_column(const fo_sql_reader *reader) {
    return (size_t)fo_node_int(fo_node_value(reader->options, "corrupt"), -1);
}

fo_reg fo_sql_time_format(fo_sql_lowering *sql, fo_sql_type type, const fo_node *format,
                          bool parsing) {
    fo_str spelled = fo_node_at(format, 1)->atom;
    fo_bytes steps = fo_sql_time_pattern(sql->ir->arena, spelled, parsing);
    const char *lacked = type.kind == FO_SQL_TIMESTAMP_NTZ      ? "XxZ"
                         : type.kind == FO_SQL_DATE && !parsing ? "XxZHhkKmsSa"
                                                                : "";
    bool fits = steps.len > 0;
    for (size_t i = 0; i < steps.len; i += 2)
        fits &= !steps.data[i] || !strchr(lacked, steps.data[i]);
    if (!fits)
        fo_sql_refuse(sql, "the %s format %s is not supported", fo_sql_kind_name(type.kind),
                      spelled.data);
    return fo_ir_text_param(sql->ir, steps);
}

static fo_reg read_time(const fo_sql_reader *reader, fo_sql_type type, fo_reg text,
                        fo_label failed) {
    fo_ir *ir = reader->sql->ir;
    const fo_node *format = fo_node_find(reader->options, fo_sql_kind_name(type.kind));
    fo_reg zone = type.kind == FO_SQL_TIMESTAMP
                      ? fo_zone_param(ir, fo_node_find(reader->options, "zone"))
                      : fo_ir_const(ir, FO_TEXT, 0);
    if (fo_node_find(reader->options, "defers-times")) failed = 0;
    if (!format)
        return type.kind == FO_SQL_DATE ? READ(fo_field_date, text)
                                        : READ(fo_field_timestamp, text, zone);

    fo_reg pattern = fo_sql_time_format(reader->sql, type, format, true);
    if (fo_node_is(fo_node_at(format, 2), "or-cast")) failed = 0;
    return type.kind == FO_SQL_DATE ? READ(fo_field_date_by_pattern, text, pattern)
                                    : READ(fo_parse_by_pattern, text, pattern, zone);
}

fo_reg fo_sql_read_field(const fo_sql_reader *reader, fo_sql_type type, fo_reg text,
                         fo_label failed) {
    fo_sql_lowering *sql = reader->sql;
    fo_sql_kinds kind = 1U << type.kind;
    if (kind & T_INTEGRAL) return READ(fo_field_integer, text, fo_sql_bits_of(sql, type));
    if (kind & T_BOOLEAN) return READ(fo_field_boolean, text);
    if (kind & T_DECIMAL) return READ(fo_field_decimal, text, fo_sql_digits_of(sql, type));
    if (kind & (T_DATE | T_TIMESTAMP | T_TIMESTAMP_NTZ))
        return read_time(reader, type, text, failed);
    fo_sql_refuse(sql, "a field of type %s is not supported", fo_sql_kind_name(type.kind));
    return 0;
}

fo_sql_type fo_sql_lower_read(fo_sql_lowering *sql, const fo_node *read, fo_label drop) {
    fo_sql_reader reader = fo_sql_reader_start(sql, read, drop);
    fo_sql_type type = {0};
    if (sql->ir->error.status != FO_OK ||
        fo_sql_type_parse(fo_node_at(read, 2), &type, &sql->ir->error) != FO_OK)
        return type;
    fo_reg line = fo_sql_lower(sql, fo_node_at(read, 3)).value;
    bool is_csv = fo_node_is(fo_node_at(read, 1), "csv");
    (is_csv ? fo_sql_read_csv : fo_sql_read_json)(&reader, type, line);
    return type;
}
