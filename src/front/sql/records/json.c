/* json.c: one pass finds the fields of an object and of the structs within it. A map, and what lies
 * in an array, is then passed again. */
#include "front/sql/records/columns.h"

#include "runtime/json_record.h"

#include <string.h>

#define FILE_NAME "runtime/json_record.h"
#define CALL(routine, result, ...) FO_SQL_CALL(sql, FILE_NAME, routine, result, __VA_ARGS__)
#define TRY(routine, result, failed, ...)                                                          \
    FO_SQL_TRY(sql, FILE_NAME, routine, result, failed, __VA_ARGS__)

enum { SPARE_ENTRIES = 4, MOST_FIELDS = 4096 };

/* Slots are numbered in the order of the schema, a struct's own before those of its fields. */
typedef struct layout {
    const fo_sql_reader *reader;
    fo_json_field *table; /* NULL while the fields are counted */
    int32_t capacity, count, size;
} layout;

static fo_reg number(fo_sql_lowering *sql, int64_t value) {
    return fo_ir_const(sql->ir, FO_I32, value);
}

static int32_t enter(layout *to, fo_sql_member member, int32_t parent) {
    uint8_t *name = (uint8_t *)to->table + to->size;
    memcpy(name, member.name.data, member.name.len);
    fo_json_field field = fo_json_key(fo_text_of(name, (int32_t)member.name.len), parent);
    field.name_at = to->size;
    field.slot = (int16_t)to->count;
    fo_sql_shape shape = fo_sql_shape_of(member.type);
    field.bracket = shape == FO_STRUCT ? '{' : shape == FO_ARRAY ? '[' : 0;
    int32_t at = fo_json_hash(&field) & (to->capacity - 1);
    while (to->table[at].slot >= 0) at = (at + 1) & (to->capacity - 1);
    to->table[at] = field;
    return at;
}

static void lay_out(layout *to, fo_sql_type type, int32_t parent, bool is_record) {
    for (size_t i = 0; i < fo_sql_member_count(type); i++) {
        fo_sql_member member = fo_sql_member_of(to->reader->sql, type, i);
        bool is_read = !is_record || i != fo_sql_corrupt_column(to->reader);
        int32_t at = to->table && is_read ? enter(to, member, parent) : -1;
        to->count++;
        to->size += (int32_t)member.name.len;
        if (fo_sql_shape_of(member.type) == FO_STRUCT) lay_out(to, member.type, at, false);
    }
}

/* The draft of an object's spellings. */
static fo_reg spell(const fo_sql_reader *reader, fo_sql_type type, fo_reg text, bool is_record,
                    fo_label failed) {
    fo_sql_lowering *sql = reader->sql;
    layout counted = {.reader = reader}, laid = {.reader = reader, .capacity = 1};
    lay_out(&counted, type, -1, is_record);
    while (laid.capacity <= SPARE_ENTRIES * FO_MIN(counted.count, MOST_FIELDS)) laid.capacity *= 2;
    laid.size = laid.capacity * (int32_t)sizeof *laid.table;
    laid.table = fo_arena_alloc(sql->ir->arena, (size_t)laid.size + counted.size + FO_PADDING);
    if (!laid.table || counted.count > MOST_FIELDS) {
        fo_sql_refuse(sql, "its schema is too large to compile");
        return 0;
    }
    for (int32_t i = 0; i < laid.capacity; i++) laid.table[i].slot = -1;
    lay_out(&laid, type, -1, is_record);
    fo_bytes table = {(const uint8_t *)laid.table, (size_t)laid.size};
    return TRY(fo_json_spell, FO_TEXT, failed, text, fo_ir_text_param(sql->ir, table),
               number(sql, laid.capacity), number(sql, laid.count));
}

static fo_reg read_value(const fo_sql_reader *reader, fo_sql_type type, fo_reg spelling,
                         fo_label failed);
static fo_reg read_struct(const fo_sql_reader *reader, fo_sql_type type, fo_reg draft,
                          int32_t *slot);
static fo_reg read_items(const fo_sql_reader *reader, fo_sql_type item, fo_reg draft);

/* A field has a `slot`, which moves past its own fields. Spark goes on after a field that does not
 * fit its type, but loses its place after such an item. */
static fo_sql_value read_member(const fo_sql_reader *reader, fo_sql_type type, fo_reg draft,
                                fo_reg index, int32_t *slot) {
    fo_sql_lowering *sql = reader->sql;
    fo_sql_value member = {type, fo_ir_const(sql->ir, fo_sql_type_rep(type), 0),
                           fo_ir_const(sql->ir, FO_BOOL, false)};
    fo_label end = fo_ir_label(sql->ir), failed = fo_sql_on_malformed(reader, slot ? end : 0);
    fo_routine take = {FILE_NAME, "fo_spelling_at", FO_LENGTHY};
    fo_reg spelling = fo_ir_call(sql->ir, take, FO_TEXT, 0, FO_REGS(draft, index)), value;
    fo_reg is_spelled = CALL(fo_is_spelled, FO_BOOL, spelling);
    fo_ir_jump_unless(sql->ir, is_spelled, end);
    fo_sql_shape shape = fo_sql_shape_of(type);
    if (slot && (shape == FO_STRUCT || shape == FO_ARRAY)) {
        TRY(fo_json_require_fit, FO_BOOL, failed, spelling);
        value = shape == FO_STRUCT
                    ? read_struct(reader, type, draft, slot)
                    : read_items(reader, fo_sql_member_of(sql, type, 0).type, spelling);
    } else {
        value = read_value(reader, type, spelling, failed);
    }
    fo_sql_assign(sql, member, (fo_sql_value){type, value, 0});
    fo_ir_place(sql->ir, end);
    fo_sql_note_malformed(reader, is_spelled, member.valid);
    return member;
}

static fo_sql_value *read_fields(const fo_sql_reader *reader, fo_sql_type type, fo_reg draft,
                                 int32_t *slot) {
    size_t count = fo_sql_member_count(type);
    fo_sql_value *fields = FO_NEW(reader->sql->ir->arena, fo_sql_value, count + 1);
    if (!fields) fo_sql_refuse(reader->sql, "there is no memory to compile it");
    for (size_t i = 0; fields && i < count; i++) {
        fo_reg own = number(reader->sql, (*slot)++);
        fields[i] =
            read_member(reader, fo_sql_member_of(reader->sql, type, i).type, draft, own, slot);
    }
    return fields;
}

static fo_reg read_struct(const fo_sql_reader *reader, fo_sql_type type, fo_reg draft,
                          int32_t *slot) {
    fo_sql_value *fields = read_fields(reader, type, draft, slot);
    return fields ? fo_sql_struct_of(reader->sql, fo_sql_member_count(type), fields) : 0;
}

static fo_reg read_items(const fo_sql_reader *reader, fo_sql_type item, fo_reg draft) {
    fo_sql_lowering *sql = reader->sql;
    fo_sql_mapping each = fo_sql_mapping_start(sql, item, CALL(fo_text_size, FO_I32, draft));
    fo_sql_value value = read_member(reader, item, draft, each.loop.index, NULL);
    return fo_sql_mapping_end(sql, each, value).array;
}

static fo_reg read_nested(const fo_sql_reader *reader, fo_sql_type type, fo_reg spelling,
                          fo_label failed) {
    fo_sql_lowering *sql = reader->sql;
    if (fo_sql_shape_of(type) == FO_STRUCT)
        return read_struct(reader, type, spell(reader, type, spelling, false, failed),
                           &(int32_t){0});
    fo_sql_type first = fo_sql_member_of(sql, type, 0).type;
    bool is_array = fo_sql_shape_of(type) == FO_ARRAY;
    fo_reg draft = TRY(fo_json_list, FO_TEXT, failed, spelling,
                       number(sql, is_array ? FO_JSON_ITEMS : FO_JSON_VALUES));
    if (is_array) return read_items(reader, first, draft);
    if (first.kind != FO_SQL_STRING) fo_sql_refuse(sql, "the keys of a map are not strings");
    fo_reg values = read_items(reader, fo_sql_member_of(sql, type, 1).type, draft);
    fo_reg keys = TRY(fo_json_list, FO_TEXT, 0, spelling, number(sql, FO_JSON_KEYS));
    return TRY(fo_map_of, FO_TEXT, 0, TRY(fo_draft_finish, FO_TEXT, 0, keys), values);
}

/* A whole number is seconds. */
static fo_reg read_timestamp(const fo_sql_reader *reader, fo_sql_type type, fo_reg spelling,
                             fo_label failed) {
    fo_sql_lowering *sql = reader->sql;
    fo_label seconds = fo_ir_label(sql->ir), end = fo_ir_label(sql->ir);
    fo_reg time = fo_ir_const(sql->ir, FO_I64, 0);
    fo_ir_jump_unless(sql->ir, CALL(fo_json_is_string, FO_BOOL, spelling), seconds);
    fo_reg text = TRY(fo_json_decode, FO_TEXT, 0, spelling);
    fo_ir_move(sql->ir, time, fo_sql_read_field(reader, type, text, failed));
    fo_ir_jump(sql->ir, end);
    fo_ir_place(sql->ir, seconds);
    fo_ir_move(sql->ir, time, TRY(fo_json_seconds, FO_I64, failed, spelling));
    fo_ir_place(sql->ir, end);
    return time;
}

static fo_reg read_value(const fo_sql_reader *reader, fo_sql_type type, fo_reg spelling,
                         fo_label failed) {
    fo_sql_lowering *sql = reader->sql;
    fo_rep rep = fo_sql_type_rep(type);
    switch (type.kind) {
    case FO_SQL_NESTED: return read_nested(reader, type, spelling, failed);
    case FO_SQL_STRING:
        return fo_node_find(reader->options, "keeps-spelling")
                   ? TRY(fo_json_content, rep, 0, spelling)
                   : TRY(fo_json_rewritten, rep, 0, spelling);
    case FO_SQL_BOOLEAN: return TRY(fo_json_to_boolean, rep, failed, spelling);
    case FO_SQL_FLOAT:
    case FO_SQL_DOUBLE:
        return TRY(fo_json_to_real, rep, failed, spelling, fo_sql_bits_of(sql, type));
    case FO_SQL_TIMESTAMP: return read_timestamp(reader, type, spelling, failed);
    case FO_SQL_TINYINT: failed = 0; break; /* Jackson takes up to 255 */
    case FO_SQL_DECIMAL: spelling = TRY(fo_json_content, FO_TEXT, 0, spelling); break;
    case FO_SQL_DATE:
    case FO_SQL_TIMESTAMP_NTZ:
        spelling = TRY(fo_json_only_string, FO_TEXT, failed, spelling);
        break;
    default: break;
    }
    return fo_sql_read_field(reader, type, spelling, failed);
}

fo_reg fo_sql_read_document(const fo_sql_reader *reader, fo_sql_type type, fo_reg text) {
    if (fo_sql_shape_of(type) != FO_STRUCT) return read_nested(reader, type, text, 0);
    fo_sql_value *fields =
        read_fields(reader, type, spell(reader, type, text, true, 0), &(int32_t){0});
    size_t count = fo_sql_member_count(type), corrupt = fo_sql_corrupt_column(reader);
    if (fields && corrupt < count) fields[corrupt] = fo_sql_end_record(reader, text);
    return fields ? fo_sql_struct_of(reader->sql, count, fields) : 0;
}

typedef struct columns {
    layout passed;
    fo_reg draft;
} columns;

static int32_t slot_of(void *context, size_t index, fo_sql_type type) {
    layout *passed = &((columns *)context)->passed;
    int32_t slot = passed->count++;
    if (fo_sql_shape_of(type) == FO_STRUCT) lay_out(passed, type, -1, false);
    return index == fo_sql_corrupt_column(passed->reader) ? -1 : slot;
}

static fo_sql_value read_column(void *context, fo_sql_type type, fo_reg slot, int32_t known) {
    const columns *self = context;
    return read_member(self->passed.reader, type, self->draft, slot, &(int32_t){known + 1});
}

void fo_sql_read_json(const fo_sql_reader *reader, fo_sql_type type, fo_reg line) {
    fo_sql_lowering *sql = reader->sql;
    fo_ir_jump_if(sql->ir, CALL(fo_json_is_blank, FO_BOOL, line), reader->drop);
    if (fo_node_find(reader->options, "decodes-all")) line = TRY(fo_require_utf8, FO_TEXT, 0, line);
    columns self = {{.reader = reader}, spell(reader, type, line, true, 0)};
    fo_sql_store_columns(sql, type, (fo_sql_column_reader){&self, slot_of, read_column});
    fo_sql_value corrupt = fo_sql_end_record(reader, line);
    if (fo_sql_corrupt_column(reader) != SIZE_MAX)
        fo_sql_store(sql, fo_sql_corrupt_column(reader), corrupt);
}
