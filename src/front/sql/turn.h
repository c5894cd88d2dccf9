/* turn.h: lets the code of any expression stand in a loop. */
#ifndef FO_FRONT_SQL_TURN_H
#define FO_FRONT_SQL_TURN_H

#include "front/sql/nested.h"

/* Ends the loop as fo_sql_loop_end does. An expression's code relies on its registers' being zero
 * at first, so they are made zero again for the next turn. */
void fo_sql_turn_end(fo_sql_lowering *sql, fo_sql_loop loop);

#endif
