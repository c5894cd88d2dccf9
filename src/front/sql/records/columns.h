/* columns.h: writes the IR that reads a record's fields into a segment's outputs.
 *
 * A few fields each get code of their own. The time to compile grows with the square of a kernel's
 * length, so many share a loop, which has code for each of their types. */
#ifndef FO_FRONT_SQL_RECORDS_COLUMNS_H
#define FO_FRONT_SQL_RECORDS_COLUMNS_H

#include "front/sql/records/record.h"

typedef struct fo_sql_column_reader {
    void *context;
    /* Called for each member in turn: a number that tells `read` where it is, or -1 to leave it. */
    int32_t (*locate)(void *context, size_t index, fo_sql_type type);
    /* `place` holds that number, and so does `known` if the type is nested. */
    fo_sql_value (*read)(void *context, fo_sql_type type, fo_reg place, int32_t known);
} fo_sql_column_reader;

/* Members that are not nested are read in their order. */
void fo_sql_store_columns(fo_sql_lowering *sql, fo_sql_type record, fo_sql_column_reader reader);

#endif
