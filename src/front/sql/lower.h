/* lower.h: turns Catalyst expressions, as docs/operators.md describes them, into IR.
 *
 * The code may evaluate more of an expression than Spark does, but never less: on a row where Spark
 * would raise an error it must defer, and Spark then decides. Like the IR, a lowering remembers its
 * first failure and goes on with harmless values, so the code that uses it checks nothing. */
#ifndef FO_FRONT_SQL_LOWER_H
#define FO_FRONT_SQL_LOWER_H

#include "front/sql/type.h"
#include "ir/ir.h"

typedef struct fo_sql_value {
    fo_sql_type type;
    fo_reg value; /* when null, any value that is safe to read */
    fo_reg valid; /* a boolean; 0 if the value is never null */
} fo_sql_value;

typedef struct fo_sql_lowering {
    fo_ir *ir;
    fo_sql_value *columns; /* the inputs, whose registers are 0, and then each `let` */
    size_t column_count;
    struct fo_sql_known *known; /* what every path to this point has computed, the latest first */
} fo_sql_lowering;

__attribute__((format(printf, 2, 3))) void fo_sql_refuse(fo_sql_lowering *sql, const char *format,
                                                         ...);

fo_sql_type fo_sql_type_of(fo_sql_lowering *sql, const fo_node *expression);
/* The VALUE of a literal; NULL for a null and for any other expression. */
const fo_node *fo_sql_literal(const fo_node *expression);
/* The integer, or a decimal's unscaled value, that such a VALUE spells. */
fo_i128 fo_sql_integer(const fo_node *value);

/* Code that every path onwards passes through; an equal expression later reuses its value. */
fo_sql_value fo_sql_lower(fo_sql_lowering *sql, const fo_node *expression);
/* Code that some paths skip. */
fo_sql_value fo_sql_lower_in_branch(fo_sql_lowering *sql, const fo_node *expression);

/* Gives an expression, such as a lambda's variable, this value until `known` is set back. */
void fo_sql_bind(fo_sql_lowering *sql, const fo_node *expression, fo_sql_value value);
bool fo_sql_is_known(const fo_sql_lowering *sql, const fo_node *expression);

/* A null that branches may assign to. */
fo_sql_value fo_sql_variable(fo_sql_lowering *sql, fo_sql_type type);
void fo_sql_assign(fo_sql_lowering *sql, fo_sql_value variable, fo_sql_value value);

/* Writes one of the row's outputs. */
void fo_sql_store(fo_sql_lowering *sql, size_t output, fo_sql_value value);

/* `valid` as a register, even for a value that is never null. */
fo_reg fo_sql_is_valid(fo_sql_lowering *sql, fo_sql_value value);
/* Whether a boolean is `wanted`, and so not null. */
fo_reg fo_sql_is(fo_sql_lowering *sql, fo_sql_value value, bool wanted);
/* Two `valid`s joined, where 0 stands for true. */
fo_reg fo_sql_both(fo_sql_lowering *sql, fo_reg a, fo_reg b);

void fo_sql_defer_unless(fo_sql_lowering *sql, fo_reg condition);

/* Constants for a routine: a type's width in bits, and a decimal's fo_decimal_type. */
fo_reg fo_sql_bits_of(fo_sql_lowering *sql, fo_sql_type type);
fo_reg fo_sql_digits_of(fo_sql_lowering *sql, fo_sql_type type);

#endif
