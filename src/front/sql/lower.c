#include "front/sql/lower.h"

#include "front/sql/function.h"
#include "runtime/decimal.h"

#include <stdarg.h>
#include <stdio.h>

struct fo_sql_known {
    struct fo_sql_known *earlier;
    const fo_node *expression;
    fo_sql_value value;
};

void fo_sql_refuse(fo_sql_lowering *sql, const char *format, ...) {
    fo_error *error = &sql->ir->error;
    if (error->status != FO_OK) return;
    error->status = FO_UNSUPPORTED;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
}

static const fo_sql_value *column_of(fo_sql_lowering *sql, const fo_node *expression) {
    static const fo_sql_value missing;
    size_t index = (size_t)fo_node_int(fo_node_at(expression, 1), -1);
    if (index < sql->column_count) return &sql->columns[index];
    fo_sql_refuse(sql, "it reads a column that its input does not have");
    return &missing;
}

fo_sql_type fo_sql_type_of(fo_sql_lowering *sql, const fo_node *expression) {
    if (fo_node_is(expression, "column")) return column_of(sql, expression)->type;
    fo_sql_type type = {0};
    fo_error err;
    const fo_node *named = fo_node_at(expression, fo_node_is(expression, "call") ? 2 : 1);
    if (fo_sql_type_parse(named, &type, &err) != FO_OK) fo_sql_refuse(sql, "%s", err.message);
    return type;
}

const fo_node *fo_sql_literal(const fo_node *expression) {
    return fo_node_is(expression, "literal") ? fo_node_at(expression, 2) : NULL;
}

fo_i128 fo_sql_integer(const fo_node *value) {
    const char *digits = fo_node_name(value);
    bool negative = *digits == '-';
    fo_u128 magnitude = 0;
    for (digits += negative; *digits; digits++)
        magnitude = magnitude * 10 + (uint8_t)(*digits - '0');
    return (fo_i128)(negative ? -magnitude : magnitude);
}

static fo_sql_value lower_literal(fo_sql_lowering *sql, const fo_node *value, fo_sql_type type) {
    fo_rep rep = fo_sql_type_rep(type);
    fo_bytes bytes = {(const uint8_t *)value->atom.data, value->atom.len};
    return (fo_sql_value){type,
                          rep == FO_TEXT ? fo_ir_text_param(sql->ir, bytes)
                                         : fo_ir_number_param(sql->ir, rep, fo_sql_integer(value)),
                          0};
}

static fo_sql_value lower_column(fo_sql_lowering *sql, const fo_node *expression) {
    fo_sql_value column = *column_of(sql, expression);
    if (column.value) return column;
    int64_t index = fo_node_int(fo_node_at(expression, 1), 0);
    column = fo_sql_variable(sql, column.type);
    fo_ir_add(sql->ir, (fo_ir_inst){.op = FO_IR_LOAD, .result = column.value, .number = index});
    fo_ir_add(sql->ir, (fo_ir_inst){.op = FO_IR_VALID, .result = column.valid, .number = index});
    return column;
}

static const fo_sql_value *recall(const fo_sql_lowering *sql, const fo_node *expression) {
    for (const struct fo_sql_known *known = sql->known; known; known = known->earlier)
        if (fo_node_equal(known->expression, expression)) return &known->value;
    return NULL;
}

bool fo_sql_is_known(const fo_sql_lowering *sql, const fo_node *expression) {
    return recall(sql, expression) != NULL;
}

void fo_sql_bind(fo_sql_lowering *sql, const fo_node *expression, fo_sql_value value) {
    struct fo_sql_known known = {sql->known, expression, value};
    sql->known = fo_arena_copy(sql->ir->arena, &known, sizeof known);
    if (!sql->known) fo_sql_refuse(sql, "there is no memory to compile it");
}

fo_sql_value fo_sql_lower(fo_sql_lowering *sql, const fo_node *expression) {
    fo_sql_type type = fo_sql_type_of(sql, expression);
    if (sql->ir->error.status != FO_OK || fo_node_is(expression, "null"))
        return fo_sql_variable(sql, type);
    /* Equal literals stay apart, or the kernel's shape would depend on their values. */
    if (fo_sql_literal(expression)) return lower_literal(sql, fo_sql_literal(expression), type);

    const fo_sql_value *known = recall(sql, expression);
    if (known) return *known;
    fo_sql_value value = fo_node_is(expression, "column") ? lower_column(sql, expression)
                                                          : fo_sql_lower_call(sql, expression);
    fo_sql_bind(sql, expression, value);
    return value;
}

fo_sql_value fo_sql_lower_in_branch(fo_sql_lowering *sql, const fo_node *expression) {
    struct fo_sql_known *before = sql->known;
    fo_sql_value value = fo_sql_lower(sql, expression);
    sql->known = before;
    return value;
}

fo_sql_value fo_sql_variable(fo_sql_lowering *sql, fo_sql_type type) {
    fo_reg value = fo_ir_register(sql->ir, fo_sql_type_rep(type));
    return (fo_sql_value){type, value, fo_ir_register(sql->ir, FO_BOOL)};
}

void fo_sql_assign(fo_sql_lowering *sql, fo_sql_value variable, fo_sql_value value) {
    fo_ir_move(sql->ir, variable.value, value.value);
    fo_ir_move(sql->ir, variable.valid, fo_sql_is_valid(sql, value));
}

void fo_sql_store(fo_sql_lowering *sql, size_t output, fo_sql_value value) {
    fo_reg args[] = {value.value, fo_sql_is_valid(sql, value)};
    fo_ir_add(
        sql->ir,
        (fo_ir_inst){.op = FO_IR_STORE, .arg_count = 2, .args = args, .number = (int64_t)output});
}

fo_reg fo_sql_is_valid(fo_sql_lowering *sql, fo_sql_value value) {
    return value.valid ? value.valid : fo_ir_const(sql->ir, FO_BOOL, true);
}

fo_reg fo_sql_is(fo_sql_lowering *sql, fo_sql_value value, bool wanted) {
    return fo_sql_both(sql, value.valid, wanted ? value.value : fo_ir_not(sql->ir, value.value));
}

fo_reg fo_sql_both(fo_sql_lowering *sql, fo_reg a, fo_reg b) {
    if (!a || !b) return a ? a : b;
    return fo_ir_test(sql->ir, FO_IR_AND, a, b);
}

void fo_sql_defer_unless(fo_sql_lowering *sql, fo_reg condition) {
    fo_label end = fo_ir_label(sql->ir);
    fo_ir_jump_if(sql->ir, condition, end);
    fo_ir_end(sql->ir, FO_IR_DEFER);
    fo_ir_place(sql->ir, end);
}

fo_reg fo_sql_bits_of(fo_sql_lowering *sql, fo_sql_type type) {
    return fo_ir_const(sql->ir, FO_I32, 8LL * fo_rep_width(fo_sql_type_rep(type)));
}

fo_reg fo_sql_digits_of(fo_sql_lowering *sql, fo_sql_type type) {
    return fo_ir_const(sql->ir, FO_I32, FO_DECIMAL_TYPE(type.precision, type.scale));
}
