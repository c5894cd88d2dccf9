/* concat.h: what the functions that build a string from several share. */
#ifndef FO_FRONT_SQL_FUNCTIONS_CONCAT_H
#define FO_FRONT_SQL_FUNCTIONS_CONCAT_H

#include "front/sql/function.h"

/* The call's result: the texts end to end, or null unless `valid`. */
fo_sql_value fo_sql_join_texts(const fo_sql_call *call, const fo_reg *parts, size_t count,
                               fo_reg valid);

#endif
