/* csv.c: the IR that reads a CSV record, from left to right. */
#include "front/sql/records/columns.h"

#include "runtime/csv.h"

#define FILE_NAME "runtime/csv.h"
#define CALL(routine, result, ...) FO_SQL_CALL(sql, FILE_NAME, routine, result, __VA_ARGS__)
#define TRY(routine, result, ...) FO_SQL_TRY(sql, FILE_NAME, routine, result, 0, __VA_ARGS__)

typedef struct csv {
    const fo_sql_reader *reader;
    fo_reg line, dialect;
    fo_reg for_null, for_empty, for_nan, for_least, for_most;
    fo_reg start;   /* of the next field */
    int64_t passed; /* its position */
} csv;

static int64_t number(const fo_node *options, const char *name) {
    return fo_node_int(fo_node_value(options, name), 0);
}

static fo_str text_of(const fo_node *options, const char *name) {
    const fo_node *value = fo_node_value(options, name);
    return value ? value->atom : (fo_str){0};
}

static fo_reg text_param(const fo_sql_reader *reader, const char *name) {
    fo_str text = text_of(reader->options, name);
    return fo_ir_text_param(reader->sql->ir, (fo_bytes){(const uint8_t *)text.data, text.len});
}

static fo_csv_dialect dialect_of(const fo_sql_reader *reader) {
    static const char *const flags[] = {
        "trims-leading", "trims-trailing", "multi-line", "has-feeds", "crlf", "latin1", "ascii"};
    const fo_node *options = reader->options;
    fo_str separator = text_of(options, "separator");
    uint8_t parts[sizeof(fo_csv_dialect)] = {
        [FO_CSV_SEPARATOR_SIZE] = (uint8_t)separator.len,
        [FO_CSV_QUOTE] = (uint8_t)number(options, "quote"),
        [FO_CSV_ESCAPE] = (uint8_t)number(options, "escape"),
        [FO_CSV_COMMENT] = (uint8_t)number(options, "comment"),
    };
    if (separator.len < 1 || separator.len > FO_CSV_SEPARATOR_SIZE)
        fo_sql_refuse(reader->sql, "its separator is longer than %d bytes", FO_CSV_SEPARATOR_SIZE);
    else
        fo_copy(parts, (const uint8_t *)separator.data, (int64_t)separator.len);
    for (size_t i = 0; i < FO_COUNT(flags); i++)
        if (fo_node_find(options, flags[i])) parts[FO_CSV_FLAGS] |= 1U << i;
    return (fo_csv_dialect)fo_load64(parts);
}

static void skip(const csv *self, fo_reg count) {
    fo_sql_lowering *sql = self->reader->sql;
    fo_reg is_pruned =
        fo_ir_const(sql->ir, FO_BOOL, !fo_node_find(self->reader->options, "expects"));
    fo_ir_move(sql->ir, self->start,
               TRY(fo_csv_skip, FO_I32, self->line, self->start, count, is_pruned, self->dialect));
}

/* How many lie between this one and the last that was read. */
static int32_t fields_before(void *context, size_t index, fo_sql_type type) {
    csv *self = context;
    if (index == fo_sql_corrupt_column(self->reader)) return -1;
    const fo_node *positions = fo_node_find(self->reader->options, "positions");
    int64_t count = fo_node_int(fo_node_at(positions, index + 1), -1) - self->passed;
    if (count < 0) fo_sql_refuse(self->reader->sql, "its columns are not in the file's order");
    self->passed += count + 1;
    return (int32_t)count;
}

static fo_reg convert(const csv *self, fo_sql_type type, fo_reg text, fo_label failed) {
    fo_sql_lowering *sql = self->reader->sql;
    if (type.kind == FO_SQL_STRING) return TRY(fo_csv_string, FO_TEXT, text, self->dialect);
    if (!(1U << type.kind & T_REAL)) return fo_sql_read_field(self->reader, type, text, failed);
    return FO_SQL_TRY(sql, FILE_NAME, fo_csv_real, fo_sql_type_rep(type), failed, text,
                      fo_sql_bits_of(sql, type), self->for_nan, self->for_least, self->for_most);
}

static fo_sql_value read_field(void *context, fo_sql_type type, fo_reg skipped, int32_t known) {
    const csv *self = context;
    fo_sql_lowering *sql = self->reader->sql;
    skip(self, skipped);
    fo_reg end = TRY(fo_csv_end, FO_I32, self->line, self->start, self->dialect);
    fo_routine take = {FILE_NAME, "fo_csv_text", FO_ALLOCATES | FO_LENGTHY};
    fo_reg text = fo_ir_call(
        sql->ir, take, FO_TEXT, 0,
        FO_REGS(self->line, self->start, end, self->for_null, self->for_empty, self->dialect));
    fo_ir_move(sql->ir, self->start, CALL(fo_csv_after, FO_I32, end, self->dialect));
    fo_reg has_text = CALL(fo_csv_has_text, FO_BOOL, text);
    /* Zeroed here, as this may stand in a loop. */
    fo_sql_value field = {type, fo_ir_const(sql->ir, fo_sql_type_rep(type), 0),
                          fo_ir_const(sql->ir, FO_BOOL, false)};
    fo_label null = fo_ir_label(sql->ir);
    fo_ir_jump_unless(sql->ir, has_text, null);
    fo_reg value = convert(self, type, text, fo_sql_on_malformed(self->reader, null));
    fo_sql_assign(sql, field, (fo_sql_value){type, value, 0});
    fo_ir_place(sql->ir, null);
    fo_sql_note_malformed(self->reader, has_text, field.valid);
    return field;
}

static void check_rest(const csv *self) {
    fo_sql_lowering *sql = self->reader->sql;
    const fo_node *options = self->reader->options;
    bool defers = fo_node_is(fo_node_value(options, "malformed"), "defer");
    if (fo_node_find(options, "expects") && (defers || self->reader->is_malformed)) {
        skip(self, fo_ir_const(sql->ir, FO_I32, number(options, "expects") - self->passed));
        fo_reg is_whole = CALL(fo_csv_is_over, FO_BOOL, self->line, self->start, self->dialect);
        if (defers) fo_sql_defer_unless(sql, is_whole);
        fo_sql_note_malformed(self->reader, 0, is_whole);
    }
    if (fo_node_find(options, "cuts-all")) skip(self, fo_ir_const(sql->ir, FO_I32, INT32_MAX));
}

void fo_sql_read_csv(const fo_sql_reader *reader, fo_sql_type type, fo_reg line) {
    fo_sql_lowering *sql = reader->sql;
    csv self = {reader,
                line,
                fo_ir_const(sql->ir, FO_I64, dialect_of(reader)),
                text_param(reader, "nullValue"),
                text_param(reader, "emptyValue"),
                text_param(reader, "nanValue"),
                text_param(reader, "negativeInf"),
                text_param(reader, "positiveInf"),
                fo_ir_const(sql->ir, FO_I32, 0),
                0};
    fo_ir_jump_unless(sql->ir, TRY(fo_csv_is_record, FO_BOOL, line, self.dialect), reader->drop);
    const fo_node *most = fo_node_find(reader->options, "most");
    TRY(fo_csv_fits, FO_BOOL, line,
        fo_ir_const(sql->ir, FO_I32, fo_node_int(fo_node_at(most, 1), INT32_MAX)),
        fo_ir_const(sql->ir, FO_I32, fo_node_int(fo_node_at(most, 2), INT32_MAX)), self.dialect);

    fo_sql_store_columns(sql, type, (fo_sql_column_reader){&self, fields_before, read_field});
    check_rest(&self);
    fo_sql_value corrupt = fo_sql_end_record(reader, line);
    if (fo_sql_corrupt_column(reader) == SIZE_MAX) return;
    corrupt.value = TRY(fo_csv_corrupt, FO_TEXT, corrupt.value, self.dialect);
    fo_sql_store(sql, fo_sql_corrupt_column(reader), corrupt);
}
