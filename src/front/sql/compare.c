#include "front/sql/compare.h"

#include "front/sql/form.h"

#define ORDER_FILE "runtime/order.h"

static fo_reg sign_of(const fo_sql_call *call, fo_sql_value a, fo_sql_value b) {
    fo_sql_lowering *sql = call->sql;
    if (a.type.kind == FO_SQL_NESTED)
        return fo_ir_call(call->ir, (fo_routine){"runtime/nested_order.h", "fo_compare_nested", 0},
                          FO_I32, 0,
                          FO_REGS(a.value, b.value, fo_sql_form_param(sql, a.type),
                                  fo_sql_both(sql, fo_sql_is_valid(sql, a), b.valid)));
    const char *name = fo_sql_routine_for(call, "fo_compare", fo_sql_type_rep(a.type)).name;
    return fo_ir_call(call->ir, (fo_routine){ORDER_FILE, name, 0}, FO_I32, 0,
                      FO_REGS(a.value, b.value));
}

fo_reg fo_sql_compare(const fo_sql_call *call, fo_ir_op op, fo_sql_value a, fo_sql_value b) {
    fo_ir *ir = call->ir;
    fo_rep rep = fo_sql_type_rep(a.type);
    if (a.type.kind != b.type.kind || a.type.scale != b.type.scale ||
        rep != fo_sql_type_rep(b.type))
        fo_sql_refuse(call->sql, "%s compares values of two types", call->sql_name);
    if (rep != FO_TEXT && rep != FO_F32 && rep != FO_F64)
        return fo_ir_test(ir, op, a.value, b.value);
    if (T_TEXT >> a.type.kind & 1 && op == FO_IR_EQUAL)
        return fo_ir_call(ir, (fo_routine){ORDER_FILE, "fo_equal_text", 0}, FO_BOOL, 0,
                          FO_REGS(a.value, b.value));
    fo_reg sign = sign_of(call, a, b);
    return fo_ir_test(ir, op, sign, fo_ir_const(ir, FO_I32, 0));
}

void fo_sql_keep_extreme(const fo_sql_call *call, bool greatest, fo_sql_value best,
                         fo_sql_value value) {
    fo_reg beats =
        fo_sql_compare(call, FO_IR_LESS, greatest ? best : value, greatest ? value : best);
    fo_reg wins = fo_ir_test(call->ir, FO_IR_OR, beats, fo_ir_not(call->ir, best.valid));
    fo_label next = fo_ir_label(call->ir);
    fo_ir_jump_unless(call->ir, fo_sql_both(call->sql, value.valid, wins), next);
    fo_sql_assign(call->sql, best, value);
    fo_ir_place(call->ir, next);
}
