/* record.h: writes the IR that reads the fields of a CSV or JSON record. docs/text.md has the
 * options. */
#ifndef FO_FRONT_SQL_RECORDS_RECORD_H
#define FO_FRONT_SQL_RECORDS_RECORD_H

#include "front/sql/items.h"

typedef struct fo_sql_reader {
    fo_sql_lowering *sql;
    const fo_node *options;
    fo_label drop;       /* where a row goes that gives nothing */
    fo_reg is_malformed; /* 0 unless the column of corrupt records is to be filled */
} fo_sql_reader;

fo_sql_reader fo_sql_reader_start(fo_sql_lowering *sql, const fo_node *options, fo_label drop);

/* Calls a routine that takes the row. If it fails, the row goes to `failed`; if that is 0, it
 * defers. */
#define FO_SQL_TRY(sql, file, routine, result, failed, ...)                                        \
    fo_ir_call((sql)->ir, (fo_routine){file, #routine, FO_ALLOCATES}, result, failed,              \
               FO_REGS(__VA_ARGS__))

/* Where a malformed field goes, by the reader's mode. At `null` it would be left null. */
fo_label fo_sql_on_malformed(const fo_sql_reader *reader, fo_label null);
/* The record is malformed if something is `wanted` but not `found`. */
void fo_sql_note_malformed(const fo_sql_reader *reader, fo_reg wanted, fo_reg found);
/* Which of the record's own fields is the column of corrupt records; SIZE_MAX if none is. */
size_t fo_sql_corrupt_column(const fo_sql_reader *reader);
fo_reg fo_sql_bits_of(fo_sql_lowering *sql, fo_sql_type type);
/* The compiled pattern of an option such as `(date "d/M/y")`. */
fo_reg fo_sql_time_format(fo_sql_lowering *sql, fo_sql_type type, const fo_node *format,
                          bool parsing);
/* An integer, boolean, decimal, date or timestamp, from its text. Other types are refused. */
fo_reg fo_sql_read_field(const fo_sql_reader *reader, fo_sql_type type, fo_reg text,
                         fo_label failed);

/* These fill `fields` with the members of the struct `type`, from a line of a file. */
void fo_sql_read_csv(const fo_sql_reader *reader, fo_sql_type type, fo_reg line,
                     fo_sql_value *fields);
void fo_sql_read_json(const fo_sql_reader *reader, fo_sql_type type, fo_reg line,
                      fo_sql_value *fields);
/* The array, map or struct that a whole document holds. */
fo_reg fo_sql_read_document(const fo_sql_reader *reader, fo_sql_type type, fo_reg text);

/* A segment's step `(read csv|json STRUCT EXPR OPTION...)`, which adds a column for each field. */
void fo_sql_lower_read(fo_sql_lowering *sql, const fo_node *step, fo_label drop);

#endif
