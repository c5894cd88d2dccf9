#include "formats/spark_cache.h"

#include "front/sql/type.h"
#include "runtime/big_integer.h"

#include <string.h>

enum { PLAIN, RUN_LENGTH, DICTIONARY, BIT_SET, INT_DELTA, LONG_DELTA }; /* as Spark numbers them */
enum { WHOLE_VALUE = INT8_MIN };                                        /* in place of a delta */

/* Once `damaged`, it gives nothing but empty values. */
typedef struct cursor {
    fo_bytes rest;
    bool damaged;
    uint32_t scheme;
    size_t width; /* 0 if each value is behind its size */
    fo_bytes run;
    uint32_t run_left;
    fo_buf entries; /* of fo_bytes */
    uint64_t number, position;
} cursor;

static fo_bytes take(cursor *from, size_t size) {
    from->damaged |= size > from->rest.len;
    if (from->damaged) return (fo_bytes){0};
    from->rest = (fo_bytes){from->rest.data + size, from->rest.len - size};
    return (fo_bytes){from->rest.data - size, size};
}

static uint64_t take_number(cursor *from, size_t size) {
    uint64_t number = 0;
    fo_bytes bytes = take(from, size);
    if (bytes.len) memcpy(&number, bytes.data, size);
    return number;
}

static fo_bytes take_plain(cursor *from) {
    return take(from, from->width ? from->width : take_number(from, sizeof(uint32_t)));
}

static void start_scheme(cursor *from) {
    from->scheme = (uint32_t)take_number(from, sizeof(uint32_t));
    from->damaged |= from->scheme > LONG_DELTA || (from->scheme >= BIT_SET && !from->width);
    if (from->scheme == BIT_SET) take(from, sizeof(uint32_t));
    if (from->scheme != DICTIONARY) return;
    for (uint64_t left = take_number(from, sizeof(uint32_t)); left > 0 && !from->damaged; left--) {
        fo_bytes entry = take_plain(from);
        fo_buf_append(&from->entries, &entry, sizeof entry);
    }
}

static fo_bytes next_of_run(cursor *from) {
    if (from->run_left == 0) {
        from->run = take_plain(from);
        from->run_left = (uint32_t)take_number(from, sizeof(uint32_t));
    }
    from->run_left--;
    return from->run;
}

static fo_bytes next_entry(cursor *from) {
    size_t index = take_number(from, sizeof(uint16_t));
    from->damaged |= index >= from->entries.len / sizeof(fo_bytes);
    return from->damaged ? (fo_bytes){0} : ((const fo_bytes *)from->entries.data)[index];
}

static fo_bytes next_bit(cursor *from) {
    static const uint8_t truths[sizeof(uint64_t) + 1] = {[1] = true};
    from->number = from->position++ % 8 ? from->number >> 1 : take_number(from, 1);
    return (fo_bytes){truths + (from->number & 1), from->width};
}

static fo_bytes next_sum(cursor *from) {
    int8_t delta = (int8_t)take_number(from, 1);
    from->number =
        delta == WHOLE_VALUE ? take_number(from, from->width) : from->number + (uint64_t)delta;
    return (fo_bytes){(const uint8_t *)&from->number, from->width};
}

static fo_bytes next_value(cursor *from) {
    switch (from->scheme) {
    case PLAIN: return take_plain(from);
    case RUN_LENGTH: return next_of_run(from);
    case DICTIONARY: return next_entry(from);
    case BIT_SET: return next_bit(from);
    default: return next_sum(from);
    }
}

/* Gives where in `out` the validity bytes start, or 0 if there are none. */
static size_t write_validity(cursor *from, size_t rows, fo_buf *out) {
    uint64_t nulls = take_number(from, sizeof(uint32_t));
    fo_buf_append(out, &(uint8_t){nulls > 0}, 1);
    uint8_t *valid = nulls ? fo_buf_extend(out, rows) : NULL;
    if (!valid) return 0;
    memset(valid, 1, rows);
    for (; nulls > 0 && !from->damaged; nulls--) {
        uint64_t row = take_number(from, sizeof(uint32_t));
        from->damaged |= row >= rows;
        if (!from->damaged) valid[row] = 0;
    }
    return out->len - rows;
}

static void write_value(fo_rep rep, fo_bytes value, size_t slot, fo_buf *out) {
    char *to = out->data + slot;
    if (rep == FO_TEXT) {
        memcpy(to, &(uint32_t){(uint32_t)value.len}, sizeof(uint32_t));
        fo_buf_append(out, value.data, value.len);
    } else if (rep == FO_I128) {
        memcpy(to, &(fo_i128){fo_big_integer_read(value.data, (int32_t)value.len)},
               sizeof(fo_i128));
    } else {
        memcpy(to, value.data, value.len);
    }
}

static void write_column(cursor *from, fo_sql_type type, size_t rows, fo_buf *out) {
    fo_rep rep = fo_sql_type_rep(type);
    size_t slot = rep == FO_TEXT ? sizeof(uint32_t) : (size_t)fo_rep_width(rep);
    from->width = rep == FO_TEXT || rep == FO_I128 ? 0 : slot;
    size_t valid = write_validity(from, rows, out);
    if (from->width ? type.kind != FO_SQL_VOID : type.kind == FO_SQL_STRING) start_scheme(from);
    if (from->scheme == PLAIN && from->width && !valid) {
        fo_bytes all = take(from, rows * slot);
        fo_buf_append(out, all.data, all.len);
        return;
    }
    size_t slots = out->len;
    if (fo_buf_extend(out, rows * slot)) memset(out->data + slots, 0, rows * slot);
    for (size_t row = 0; row < rows && !from->damaged && !out->failed; row++) {
        fo_bytes value = valid && !out->data[valid + row] ? (fo_bytes){0} : next_value(from);
        if (value.len) write_value(rep, value, slots + row * slot, out);
    }
}

fo_status fo_spark_cache_to_block(const fo_node *types, fo_bytes columns, int64_t rows, fo_buf *out,
                                  fo_error *err) {
    cursor batch = {.rest = columns, .damaged = rows < 0 || rows > INT32_MAX};
    out->len = 0;
    fo_buf_append(out, &rows, sizeof rows);
    FO_EACH_NODE (name, types) {
        fo_sql_type type;
        FO_TRY(fo_sql_type_parse(name, &type, err));
        cursor column = {.rest = take_plain(&batch)};
        if (!batch.damaged) write_column(&column, type, (size_t)rows, out);
        batch.damaged |= column.damaged;
        out->failed |= column.entries.failed;
        fo_buf_release(&column.entries);
    }
    if (out->failed) return fo_fail(err, FO_NO_MEMORY, "no memory for a cached batch");
    return batch.damaged ? fo_fail(err, FO_CORRUPT, "a cached batch is damaged") : FO_OK;
}
