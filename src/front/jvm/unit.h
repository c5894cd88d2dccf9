/* unit.h: lowers a JVM function, in the form that docs/neutral-form.md describes, to IR.
 *
 * The lifter has inlined every call and settled every type, since only the JVM can load a class or
 * read a captured object. What is left is to pick routines, compile patterns, and cross between
 * Spark's values and the JVM's. As in the SQL front end, a failure is remembered. */
#ifndef FO_FRONT_JVM_UNIT_H
#define FO_FRONT_JVM_UNIT_H

#include "front/sql/lower.h"

fo_sql_value fo_jvm_lower(fo_sql_lowering *sql, const fo_node *unit, size_t count,
                          const fo_sql_value *arguments, fo_sql_type result);

#endif
