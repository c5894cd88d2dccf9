#include "front/sql/segment.h"

#include "front/sql/records/record.h"

/* A compiler's time grows with the square of the columns that a kernel stores. */
enum { MOST_COMPUTED = 1000 };

static void lower_outputs(fo_sql_lowering *sql, const fo_node *list, size_t input_count,
                          fo_segment_plan *plan) {
    FO_EACH_NODE (expression, list) {
        int64_t input =
            fo_node_is(expression, "column") ? fo_node_int(fo_node_at(expression, 1), -1) : -1;
        if ((size_t)input >= input_count) {
            fo_sql_store(sql, plan->output_count, fo_sql_lower(sql, expression));
            plan->computes = true;
            if (++plan->computed_count > MOST_COMPUTED)
                fo_sql_refuse(sql, "it computes more than %d columns", MOST_COMPUTED);
            input = -1;
        }
        fo_rep rep = fo_sql_type_rep(fo_sql_type_of(sql, expression));
        plan->outputs[plan->output_count++] = (fo_segment_output){rep, input};
    }
}

static void lower_read(fo_sql_lowering *sql, const fo_node *read, fo_label drop,
                       fo_segment_plan *plan) {
    fo_sql_type type = fo_sql_lower_read(sql, read, drop);
    for (; plan->output_count < fo_sql_member_count(type); plan->output_count++) {
        fo_rep rep = fo_sql_type_rep(fo_sql_member_of(sql, type, plan->output_count).type);
        plan->outputs[plan->output_count] = (fo_segment_output){rep, -1};
    }
    plan->computes = true;
}

fo_status fo_sql_lower_segment(const fo_node *description, fo_arena *arena, fo_segment_plan *out,
                               fo_error *err) {
    const fo_node *types = fo_node_find(description, "types");
    const fo_node *outputs = fo_node_find(description, "output");
    const fo_node *read = fo_node_find(description, "read");
    size_t most_outputs = fo_node_arity(read ? fo_node_at(read, 2) : outputs);
    *out = (fo_segment_plan){.ir = {.arena = arena},
                             .outputs = FO_NEW(arena, fo_segment_output, most_outputs),
                             .gathers = fo_node_find(description, "gathers")};
    fo_ir *ir = &out->ir;
    fo_sql_lowering sql = {
        .ir = ir,
        .columns = FO_NEW(arena, fo_sql_value, fo_node_arity(types) + description->count)};
    if (!out->outputs || !sql.columns) return fo_fail(err, FO_NO_MEMORY, "no memory for a segment");
    FO_EACH_NODE (type, types)
        FO_TRY(fo_sql_type_parse(type, &sql.columns[sql.column_count++].type, err));

    fo_label drop = fo_ir_label(ir);
    FO_EACH_NODE (step, description) {
        if (!fo_node_is(step, "keep") && !fo_node_is(step, "let")) continue;
        fo_sql_value value = fo_sql_lower(&sql, fo_node_at(step, 1));
        if (fo_node_is(step, "keep"))
            fo_ir_jump_unless(ir, fo_sql_is(&sql, value, true), drop);
        else
            sql.columns[sql.column_count++] = value;
        out->computes = true;
    }
    if (read)
        lower_read(&sql, read, drop, out);
    else
        lower_outputs(&sql, outputs, fo_node_arity(types), out);
    fo_ir_end(ir, FO_IR_KEEP);
    fo_ir_place(ir, drop);
    fo_ir_end(ir, FO_IR_DROP);
    return fo_ir_finish(ir, err);
}
