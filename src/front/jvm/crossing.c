#include "front/jvm/crossing.h"

#include "front/jvm/routines.h"
#include "runtime/decimal.h"

#define CALL(name, result, ...)                                                                    \
    fo_ir_call(ir, fo_jvm_routine(#name), result, 0, FO_REGS(__VA_ARGS__))

static fo_reg untagged(fo_ir *ir, fo_sql_value value) {
    fo_reg x = value.value;
    switch (value.type.kind) {
    case FO_SQL_STRING: return CALL(decode, FO_OBJECT, x);
    case FO_SQL_BINARY:
    case FO_SQL_NESTED: return CALL(view, FO_OBJECT, x);
    case FO_SQL_DECIMAL:
        return CALL(decimal, FO_OBJECT, x, fo_ir_const(ir, FO_I32, value.type.scale));
    case FO_SQL_FLOAT: return CALL(box, FO_OBJECT, CALL(float_bits, FO_I32, x));
    case FO_SQL_DOUBLE: return CALL(box, FO_OBJECT, CALL(double_bits, FO_I64, x));
    default: return CALL(box, FO_OBJECT, x);
    }
}

fo_reg fo_jvm_from_sql(fo_ir *ir, fo_sql_value value, int64_t tag) {
    fo_reg object = untagged(ir, value);
    object = fo_ir_add(ir, (fo_ir_inst){.op = FO_IR_TAG,
                                        .result = fo_ir_register(ir, FO_OBJECT),
                                        .arg_count = 1,
                                        .args = &object,
                                        .number = tag});
    return value.valid ? fo_ir_select(ir, value.valid, object, fo_ir_const(ir, FO_OBJECT, 0))
                       : object;
}

/* Null is all zeros, which each of these takes. */
static fo_reg content(fo_ir *ir, fo_sql_type type, fo_reg x) {
    fo_rep rep = fo_sql_type_rep(type);
    switch (type.kind) {
    case FO_SQL_STRING: return CALL(encode, rep, x);
    case FO_SQL_BINARY:
    case FO_SQL_NESTED: return CALL(bytes, rep, x);
    case FO_SQL_DECIMAL:
        return CALL(to_column, rep, x,
                    fo_ir_const(ir, FO_I32, FO_DECIMAL_TYPE(type.precision, type.scale)));
    case FO_SQL_FLOAT: return CALL(float_of, rep, CALL(unbox, FO_I32, x));
    case FO_SQL_DOUBLE: return CALL(double_of, rep, CALL(unbox, FO_I64, x));
    default: return CALL(unbox, rep, x);
    }
}

fo_sql_value fo_jvm_to_sql(fo_ir *ir, fo_sql_type type, fo_reg reference) {
    fo_reg is_null = CALL(has_tag, FO_BOOL, reference, fo_ir_const(ir, FO_I32, 0));
    return (fo_sql_value){type, content(ir, type, reference), fo_ir_not(ir, is_null)};
}
