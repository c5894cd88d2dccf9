/* record.h: writes the IR that reads the fields of a CSV or JSON record. docs/text.md has the
 * options. */
#ifndef FO_FRONT_SQL_RECORDS_RECORD_H
#define FO_FRONT_SQL_RECORDS_RECORD_H

#include "front/sql/items.h"

typedef struct fo_sql_reader {
    fo_sql_lowering *sql;
    const fo_node *options;
    fo_label drop;       /* where a row goes that gives nothing */
    fo_reg is_malformed; /* 0 unless such a record is dropped, or kept as corrupt */
} fo_sql_reader;

fo_sql_reader fo_sql_reader_start(fo_sql_lowering *sql, const fo_node *options, fo_label drop);

/* Calls a routine that takes the row. If it fails, the row goes to `failed`; if that is 0, it
 * defers. */
#define FO_SQL_TRY(sql, file, routine, result, failed, ...)                                        \
    fo_ir_call((sql)->ir, (fo_routine){file, #routine, FO_ALLOCATES}, result, failed,              \
               FO_REGS(__VA_ARGS__))

/* Where a malformed field goes: to `null`, where it is left null, unless the row defers. */
fo_label fo_sql_on_malformed(const fo_sql_reader *reader, fo_label null);
/* The record is malformed if something is `wanted` but not `found`. */
void fo_sql_note_malformed(const fo_sql_reader *reader, fo_reg wanted, fo_reg found);
/* After the last field. Drops a malformed record, or gives it as the column of corrupt records. */
fo_sql_value fo_sql_end_record(const fo_sql_reader *reader, fo_reg text);
/* Which of the record's own fields is the column of corrupt records; SIZE_MAX if none is. */
size_t fo_sql_corrupt_column(const fo_sql_reader *reader);
/* The compiled pattern of an option such as `(date "d/M/y")`. */
fo_reg fo_sql_time_format(fo_sql_lowering *sql, fo_sql_type type, const fo_node *format,
                          bool parsing);
/* An integer, boolean, decimal, date or timestamp, from its text. Other types are refused. */
fo_reg fo_sql_read_field(const fo_sql_reader *reader, fo_sql_type type, fo_reg text,
                         fo_label failed);

/* These store the members of the struct `type`, from a line of a file. */
void fo_sql_read_csv(const fo_sql_reader *reader, fo_sql_type type, fo_reg line);
void fo_sql_read_json(const fo_sql_reader *reader, fo_sql_type type, fo_reg line);
/* The array, map or struct that a whole document holds. */
fo_reg fo_sql_read_document(const fo_sql_reader *reader, fo_sql_type type, fo_reg text);

/* `(read csv|json STRUCT EXPR OPTION...)`, whose fields are a segment's outputs. Gives STRUCT. */
fo_sql_type fo_sql_lower_read(fo_sql_lowering *sql, const fo_node *read, fo_label drop);

#endif
