/* compare.h: writes the IR that compares two values of one type, as Spark orders them. */
#ifndef FO_FRONT_SQL_COMPARE_H
#define FO_FRONT_SQL_COMPARE_H

#include "front/sql/function.h"

/* `op` is EQUAL, LESS or AT_MOST. It does not branch, and gives either answer for a null. */
fo_reg fo_sql_compare(const fo_sql_call *call, fo_ir_op op, fo_sql_value a, fo_sql_value b);
/* Assigns `value` to the variable `best` if it is the more extreme, or the only one that is not
 * null. So the first of equal values wins, which tells -0.0 from 0.0. */
void fo_sql_keep_extreme(const fo_sql_call *call, bool greatest, fo_sql_value best,
                         fo_sql_value value);

#endif
