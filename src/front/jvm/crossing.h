/* crossing.h: a value of Spark's as a reference of runtime/jvm/objects.h, and the reverse.
 *
 * A string is a String and a decimal a BigDecimal. A binary or nested value is an array of its
 * bytes, which must not be written. Any other is boxed as it lies in a column. */
#ifndef FO_FRONT_JVM_CROSSING_H
#define FO_FRONT_JVM_CROSSING_H

#include "front/sql/lower.h"

fo_reg fo_jvm_from_sql(fo_ir *ir, fo_sql_value value, int64_t tag);
fo_sql_value fo_jvm_to_sql(fo_ir *ir, fo_sql_type type, fo_reg reference);

#endif
