/* form.h: writes a type as the fo_forms of runtime/form.h. */
#ifndef FO_FRONT_SQL_FORM_H
#define FO_FRONT_SQL_FORM_H

#include "front/sql/lower.h"

/* `out` lives in `arena`. FO_UNSUPPORTED for an unknown member, and past FO_FORM_DEPTH. */
fo_status fo_sql_form_of(fo_sql_type type, fo_arena *arena, fo_bytes *out, fo_error *err);
/* The same as a kernel's parameter. */
fo_reg fo_sql_form_param(fo_sql_lowering *sql, fo_sql_type type);

#endif
