#include "front/sql/records/columns.h"

#include "runtime/fields.h"

enum { MOST_UNROLLED = 16 };

typedef struct looped {
    int32_t (*plans)[FO_PLAN_PARTS];
    fo_sql_type *types; /* all different */
    int32_t count, type_count;
} looped;

static fo_reg number(fo_sql_lowering *sql, int64_t value) {
    return fo_ir_const(sql->ir, FO_I32, value);
}

static bool is_same(fo_sql_type a, fo_sql_type b) {
    return a.kind == b.kind && a.precision == b.precision && a.scale == b.scale;
}

static void add(looped *columns, size_t output, fo_sql_type type, int32_t place) {
    int32_t *plan = columns->plans[columns->count++], known = 0;
    while (known < columns->type_count && !is_same(columns->types[known], type)) known++;
    if (known == columns->type_count) columns->types[columns->type_count++] = type;
    plan[FO_PLAN_OUTPUT] = (int32_t)output;
    plan[FO_PLAN_TYPE] = known;
    plan[FO_PLAN_PLACE] = place;
}

static void store_in_loop(fo_sql_lowering *sql, const looped *columns,
                          fo_sql_column_reader reader) {
    fo_ir *ir = sql->ir;
    fo_reg plans = fo_ir_text_param(
        ir, (fo_bytes){(const uint8_t *)columns->plans, columns->count * sizeof *columns->plans});
    fo_sql_loop loop = fo_sql_loop_start(sql, fo_ir_number_param(ir, FO_I32, columns->count));
    fo_reg plan[FO_PLAN_PARTS];
    for (int32_t part = 0; part < FO_PLAN_PARTS; part++)
        plan[part] = FO_SQL_CALL(sql, "runtime/fields.h", fo_field_plan, FO_I32, plans, loop.index,
                                 number(sql, part));
    for (int32_t t = 0; t < columns->type_count; t++) {
        fo_label other = fo_ir_label(ir);
        fo_ir_jump_unless(ir, fo_ir_test(ir, FO_IR_EQUAL, plan[FO_PLAN_TYPE], number(sql, t)),
                          other);
        fo_sql_value value = reader.read(reader.context, columns->types[t], plan[FO_PLAN_PLACE], 0);
        fo_reg args[] = {value.value, fo_sql_is_valid(sql, value), plan[FO_PLAN_OUTPUT]};
        fo_ir_add(ir,
                  (fo_ir_inst){.op = FO_IR_STORE_AT, .arg_count = FO_COUNT(args), .args = args});
        fo_ir_place(ir, other);
    }
    fo_sql_loop_end(sql, loop);
}

void fo_sql_store_columns(fo_sql_lowering *sql, fo_sql_type record, fo_sql_column_reader reader) {
    size_t count = fo_sql_member_count(record);
    looped columns = {.plans = fo_arena_array(sql->ir->arena, count + 1, sizeof *columns.plans),
                      .types = FO_NEW(sql->ir->arena, fo_sql_type, count + 1)};
    if (!columns.plans || !columns.types) {
        fo_sql_refuse(sql, "there is no memory to compile it");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        fo_sql_type type = fo_sql_member_of(sql, record, i).type;
        int32_t place = reader.locate(reader.context, i, type);
        if (place < 0) continue;
        if (count > MOST_UNROLLED && type.kind != FO_SQL_NESTED)
            add(&columns, i, type, place);
        else
            fo_sql_store(sql, i, reader.read(reader.context, type, number(sql, place), place));
    }
    if (columns.count) store_in_loop(sql, &columns, reader);
}
