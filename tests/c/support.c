#include "support.h"

#include "device/annex.h"
#include "device/module.h"
#include "device/settings.h"
#include "front/sql/type.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int open_stream(const char *name, void **state) {
    static fo_stream stream;
    fo_device *device;
    fo_error err;
    if (fo_device_get(name, &device, &err) != FO_OK ||
        fo_stream_open(device, &stream, &err) != FO_OK) {
        print_error("%s\n", err.message);
        return -1;
    }
    *state = &stream;
    return 0;
}

int open_cpu_stream(void **state) { return open_stream("cpu", state); }
int open_gpu_stream(void **state) { return open_stream("gpu", state); }

int close_stream(void **state) {
    fo_stream *stream = *state;
    fo_stream_close(stream);
    fo_module_settle();
    int64_t leaked = stream->device->memory_used + stream->device->memory_overflowed;
    if (stream->device->is_gpu) leaked += fo_annex_trim(stream->device);
    stream->device->annex_limit = 0;
    stream->device->memory_used = stream->device->memory_overflowed = 0;
    if (leaked) print_error("%lld bytes of device memory were not freed\n", (long long)leaked);
    if (stream->device->memory_claimed) print_error("a claim was not released\n");
    return leaked || stream->device->memory_claimed ? -1 : 0;
}

void spill_beyond(fo_device *device, int64_t bytes) {
    static fo_claim all;
    fo_error err;
    ASSERT_OK(fo_settings_set("spillDirs", bytes ? P_tmpdir : "", &err));
    fo_claim_set(&all, device, bytes ? device->memory_limit : 0);
    device->task_slots = bytes ? device->memory_limit / 8 / bytes : 1;
}

void annex_up_to(fo_device *device, int64_t bytes) {
    if (device->is_gpu) device->annex_limit = bytes;
}

static int compare_rows(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void sort_printed(fo_buf *rows) {
    fo_buf starts = {0}, sorted = {0};
    for (char *rest = rows->data; rest && *rest;) {
        char *row = strsep(&rest, ";");
        fo_buf_append(&starts, (const void *)&row, sizeof row);
    }
    char **each = (char **)starts.data;
    size_t count = starts.len / sizeof *each;
    if (count) qsort((void *)each, count, sizeof *each, compare_rows);
    for (size_t r = 0; r < count; r++) fo_buf_printf(&sorted, "%s;", each[r]);
    fo_buf_release(&starts);
    fo_buf_release(rows);
    *rows = sorted;
}

uint64_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    uint64_t mixed = (*seed ^ *seed >> 32) * 0xd6e8feb86659fd93ULL;
    return mixed ^ mixed >> 32;
}

static void print_integer(fo_i128 value, fo_buf *out) {
    char digits[48], *at = digits + sizeof digits;
    fo_u128 rest = value < 0 ? -(fo_u128)value : (fo_u128)value;
    do *--at = (char)('0' + (int)(rest % 10));
    while (rest /= 10);
    if (value < 0) *--at = '-';
    fo_buf_append(out, at, (size_t)(digits + sizeof digits - at));
}

static void print_value(fo_stream *stream, fo_column column, int64_t row, fo_buf *out) {
    if (!fo_is_valid(&column, row)) {
        static const uint8_t zeros[16];
        size_t width = column.rep == FO_TEXT ? 12 : (size_t)fo_rep_width(column.rep);
        assert_memory_equal(fo_column_from(column, row).values, zeros, width);
        fo_buf_printf(out, "null");
        return;
    }
    switch (column.rep) {
    case FO_BOOL: print_integer(FO_VALUES(uint8_t, column)[row], out); break;
    case FO_I8: print_integer(FO_VALUES(int8_t, column)[row], out); break;
    case FO_I16: print_integer(FO_VALUES(int16_t, column)[row], out); break;
    case FO_I32: print_integer(FO_VALUES(int32_t, column)[row], out); break;
    case FO_I64: print_integer(FO_VALUES(int64_t, column)[row], out); break;
    case FO_I128: print_integer(FO_VALUES(fo_i128, column)[row], out); break;
    case FO_F32: fo_buf_printf(out, "%.9g", FO_VALUES(float, column)[row]); break;
    case FO_F64: fo_buf_printf(out, "%.17g", FO_VALUES(double, column)[row]); break;
    default: {
        fo_text text = FO_VALUES(fo_text, column)[row];
        fo_buf_printf(out, "'");
        fo_stream_download(stream, fo_buf_extend(out, (size_t)text.size), text.data,
                           (size_t)text.size);
        fo_buf_printf(out, "'");
    }
    }
}

void print_batch(fo_stream *stream, const fo_batch *batch, fo_buf *out) {
    fo_error err;
    ASSERT_OK(fo_stream_check(stream, &err));
    fo_arena arena = {0};
    size_t rows = (size_t)batch->rows;
    fo_column *columns =
        fo_arena_copy(&arena, batch->columns, batch->column_count * sizeof *columns);
    for (size_t c = 0; c < batch->column_count; c++) {
        size_t size = rows * (size_t)fo_rep_width(columns[c].rep);
        columns[c].values = fo_arena_alloc(&arena, size);
        fo_stream_download(stream, columns[c].values, batch->columns[c].values, size);
        if (columns[c].valid) columns[c].valid = fo_arena_alloc(&arena, rows);
        fo_stream_download(stream, columns[c].valid, batch->columns[c].valid, rows);
    }
    for (int64_t row = 0; row < batch->rows; row++) {
        for (size_t c = 0; c < batch->column_count; c++) {
            if (c) fo_buf_printf(out, ",");
            print_value(stream, columns[c], row, out);
        }
        fo_buf_printf(out, ";");
    }
    fo_arena_release(&arena);
    ASSERT_OK(fo_stream_check(stream, &err));
}

static void parse_value(fo_str text, const uint8_t *on_device, fo_column to) {
    *to.valid = !fo_str_is(text, "null");
    if (!*to.valid) return;
    if (to.rep == FO_TEXT) {
        *FO_VALUES(fo_text, to) = fo_text_of(on_device + 1, (int32_t)text.len - 2);
    } else if (to.rep == FO_F32) {
        *FO_VALUES(float, to) = strtof(text.data, NULL);
    } else if (to.rep == FO_F64) {
        *FO_VALUES(double, to) = strtod(text.data, NULL);
    } else {
        bool negative = *text.data == '-';
        fo_i128 value = 0;
        for (size_t i = negative; i < text.len; i++) value = value * 10 + (text.data[i] - '0');
        if (negative) value = -value;
        memcpy(to.values, &value, (size_t)fo_rep_width(to.rep));
    }
}

static size_t value_length(const char *at) {
    return *at == '\'' ? strcspn(at + 1, "'") + 2 : strcspn(at, ",;");
}

fo_batch *parse_batch(fo_stream *stream, const char *types, const char *rows) {
    fo_arena arena = {0};
    fo_buf list = {0};
    fo_error err;
    const fo_node *node;
    fo_rep *reps;
    fo_buf_printf(&list, "(types %s)", types);
    ASSERT_OK(fo_node_parse(fo_buf_str(&list), &arena, &node, &err));
    ASSERT_OK(fo_sql_reps_parse(node, &arena, &reps, &err));
    size_t count = 0, width = fo_node_arity(node);
    for (const char *at = rows; *at; at++) count += *(at += value_length(at)) == ';';

    fo_batch *batch = fo_batch_new(stream, width, (int64_t)count);
    const uint8_t *bytes = fo_region_upload(batch->region, rows, strlen(rows));
    fo_column *host = FO_NEW(&arena, fo_column, width);
    for (size_t c = 0; c < width; c++)
        host[c] =
            (fo_column){reps[c], FO_NEW(&arena, fo_text, count), FO_NEW(&arena, uint8_t, count)};
    const char *at = rows;
    for (size_t i = 0; i < count * width; i++) {
        fo_str text = {at, value_length(at)};
        parse_value(text, bytes + (at - rows),
                    fo_column_from(host[i % width], (int64_t)(i / width)));
        at += text.len + 1;
    }
    for (size_t c = 0; c < width; c++) {
        bool has_null = memchr(host[c].valid, 0, count) != NULL;
        fo_column column = fo_column_alloc(batch->region, reps[c], batch->rows, has_null);
        fo_stream_upload(stream, column.values, host[c].values,
                         count * (size_t)fo_rep_width(reps[c]));
        if (has_null) fo_stream_upload(stream, column.valid, host[c].valid, count);
        batch->columns[c] = column;
    }
    fo_buf_release(&list);
    fo_arena_release(&arena);
    return batch;
}
