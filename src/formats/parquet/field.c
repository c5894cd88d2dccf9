#include "formats/parquet/field.h"

#include "front/sql/type.h"

#include <string.h>

enum { MAX_EXPONENT = 38, MAX_FACTOR = 1000 };

#define BIT(rep) (1U << (rep))
#define INTEGERS (BIT(FO_I8) | BIT(FO_I16) | BIT(FO_I32) | BIT(FO_I64) | BIT(FO_I128))

static const struct {
    const char *name;
    int32_t width;
    fo_rep native;  /* has the same bits, if there is a width */
    unsigned gives; /* the representations that it converts to */
} stored_types[] = {
    [FO_STORED_BOOLEAN] = {"boolean", 0, FO_BOOL, BIT(FO_BOOL)},
    [FO_STORED_INT32] = {"int32", 4, FO_I32, INTEGERS | BIT(FO_F64)},
    [FO_STORED_INT64] = {"int64", 8, FO_I64, INTEGERS},
    [FO_STORED_INT96] = {"int96", 12, FO_TEXT, BIT(FO_I64)},
    [FO_STORED_FLOAT] = {"float", 4, FO_F32, BIT(FO_F32) | BIT(FO_F64)},
    [FO_STORED_DOUBLE] = {"double", 8, FO_F64, BIT(FO_F64)},
    [FO_STORED_BYTES] = {"bytes", 0, FO_TEXT, INTEGERS | BIT(FO_TEXT)},
    [FO_STORED_FIXED] = {"fixed", 0, FO_TEXT, INTEGERS | BIT(FO_TEXT)},
};

static fo_i128 power_of_ten(int64_t exponent) {
    fo_i128 power = 1;
    while (exponent-- > 0) power *= 10;
    return power;
}

static int64_t largest_integer(fo_rep rep) {
    return rep == FO_I8    ? INT8_MAX
           : rep == FO_I16 ? INT16_MAX
           : rep == FO_I32 ? INT32_MAX
                           : INT64_MAX;
}

static bool parse_stored_type(const fo_node *node, fo_conversion *how) {
    size_t i = 0;
    while (i < FO_COUNT(stored_types) && !fo_node_is(node, stored_types[i].name)) i++;
    if (i == FO_COUNT(stored_types) || !(stored_types[i].gives & BIT(how->rep))) return false;
    how->stored = (fo_stored)i;
    how->width = stored_types[i].width;
    if (how->stored != FO_STORED_FIXED) return true;
    int64_t width = fo_node_int(fo_node_at(node, 1), 0);
    how->width = (int32_t)width;
    return width > 0 && width <= INT32_MAX;
}

/* Bounds the stored numbers, so that the products fit the type. */
static bool parse_arithmetic(const fo_node *node, fo_sql_type type, fo_conversion *how) {
    const fo_node *times = fo_node_find(node, "times"), *least = fo_node_value(node, "least");
    int64_t factor = fo_node_int(fo_node_at(times, 1), 1);
    int64_t exponent = fo_node_int(fo_node_at(times, 2), 0);
    if (factor < 1 || factor > MAX_FACTOR || exponent < 0 || exponent > MAX_EXPONENT ||
        __builtin_mul_overflow(power_of_ten(exponent), factor, &how->factor))
        return false;
    bool decimal = type.kind == FO_SQL_DECIMAL;
    fo_i128 most = decimal ? power_of_ten(type.precision) - 1 : largest_integer(how->rep);
    how->most = most / how->factor;
    how->least = (least ? fo_node_int(least, 0) : decimal ? -most : -most - 1) / how->factor;
    how->same_bits = stored_types[how->stored].native == how->rep && how->rep != FO_TEXT &&
                     !decimal && !times && !least && !how->is_unsigned;
    return true;
}

fo_status fo_field_parse(const fo_node *node, fo_field *out, fo_error *err) {
    fo_sql_type type;
    FO_TRY(fo_sql_type_parse(fo_node_at(node, 1), &type, err));
    if (type.kind == FO_SQL_NESTED)
        return fo_fail(err, FO_UNSUPPORTED, "arrays, maps and structs are not read from Parquet");
    *out = (fo_field){.how.rep = fo_sql_type_rep(type), .is_stored = fo_node_is(node, "stored")};
    const fo_node *detail = fo_node_at(node, 2);
    bool sound = fo_node_is(node, "null");
    if (out->is_stored) {
        out->is_optional = fo_node_find(node, "optional") != NULL;
        out->how.is_unsigned = fo_node_find(node, "unsigned") != NULL;
        sound = parse_stored_type(detail, &out->how) && parse_arithmetic(node, type, &out->how);
    } else if (fo_node_is(node, "constant") && detail && detail->atom.data) {
        out->constant = detail;
        sound = out->how.rep == FO_TEXT || detail->atom.len >= (size_t)fo_rep_width(out->how.rep);
    }
    return sound ? FO_OK : fo_fail(err, FO_INVALID, "a Parquet column is wrongly described");
}

fo_column fo_field_repeat(const fo_field *field, fo_stream *stream, fo_region *region,
                          int64_t rows) {
    fo_column column = fo_column_alloc(region, field->how.rep, rows, !field->constant);
    if (stream->error.status != FO_OK) return column;
    size_t width = (size_t)fo_rep_width(column.rep);
    if (!field->constant) {
        fo_stream_set(stream, column.values, 0, (size_t)rows * width);
        fo_stream_set(stream, column.valid, 0, (size_t)rows);
        return column;
    }
    fo_str bytes = field->constant->atom;
    fo_text text = {0};
    if (column.rep == FO_TEXT)
        text = fo_text_of(fo_region_upload(region, bytes.data, bytes.len), (int32_t)bytes.len);
    fo_stream_upload(stream, column.values, column.rep == FO_TEXT ? (void *)&text : bytes.data,
                     width);
    for (int64_t done = 1; done < rows; done *= 2)
        fo_column_copy(stream, fo_column_from(column, done), column, FO_MIN(done, rows - done));
    return column;
}
