/* Feeds a column chunk to the `parquet` operator on the CPU. The first bytes choose the column, the
 * codec and the number of rows, and whether the rest is a whole chunk or only the inside of a page.
 */
#include "../c/parquet_writer.h"
#include "exec/operator.h"

#include <stdlib.h>
#include <string.h>

static const char *const columns[] = {
    "boolean boolean",
    "int int32",
    "tinyint int32",
    "double int32",
    "bigint int64",
    "timestamp int64 (times 1 3) (least 0)",
    "timestamp int96",
    "double float",
    "string bytes",
    "binary (fixed 3)",
    "(decimal 38 2) bytes (times 1 2)",
    "(decimal 9 0) (fixed 4)",
};

/* What goes before and after the column. */
static const char *const nestings[][2] = {
    {"", ")"},
    {"", " optional)"},
    {"(struct (columns (null int) ", " optional)) optional)"},
    {"(array (columns ", " optional)) optional)"},
    {"(array (columns (struct (columns (array (columns ", ")))) optional)))"},
};

enum { COLUMN, NESTING, CODEC, ROWS, SHAPE, ENCODING, SPLIT, CHOICES };
enum { WHOLE_CHUNK, ONE_PAGE, WITH_DICTIONARY, SHAPES };

/* Reads every byte of the batch, so that a sanitizer sees a bad pointer. */
static void touch(const fo_batch *batch) {
    fo_column column = batch->columns[0];
    volatile uint8_t sum = 0;
    for (int64_t row = 0; row < batch->rows; row++) {
        const uint8_t *value = fo_column_from(column, row).values;
        fo_text bytes = column.rep == FO_TEXT ? *(const fo_text *)value
                                              : fo_text_of(value, fo_rep_width(column.rep));
        for (int32_t i = 0; i < bytes.size; i++) sum += bytes.data[i];
        if (column.valid && column.valid[row] > 1) abort();
    }
}

static void scan(fo_stream *stream, fo_str description, fo_bytes chunk) {
    fo_operator *op;
    fo_error err;
    fo_event event;
    if (fo_operator_open(stream, description, &op, &err) != FO_OK) abort();
    while (fo_operator_step(op, &event, &err) == FO_OK && event != FO_EVENT_DONE &&
           event != FO_EVENT_RAISE) {
        if (event == FO_EVENT_READ)
            fo_operator_give(op, (fo_parcel){.bytes = chunk});
        else
            touch(op->out.batch);
    }
    fo_operator_close(op);
}

static void write_chunk(const uint8_t *choice, fo_codec codec, fo_bytes rest, fo_buf *chunk) {
    if (choice[SHAPE] % SHAPES == WHOLE_CHUNK) {
        fo_buf_append(chunk, rest.data, rest.len);
        return;
    }
    if (choice[SHAPE] % SHAPES == WITH_DICTIONARY) {
        fo_bytes entries = {rest.data, FO_MIN(choice[SPLIT], rest.len)};
        write_page(chunk, codec,
                   (test_page){FO_PAGE_DICTIONARY, FO_ENCODING_PLAIN, choice[SPLIT] % 5,
                               .values = entries});
        rest = (fo_bytes){rest.data + entries.len, rest.len - entries.len};
    }
    write_page(chunk, codec,
               (test_page){FO_PAGE_V1, choice[ENCODING] % 10, choice[ROWS] + 1, .values = rest});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_device *device;
    fo_stream stream;
    fo_error err;
    if (size <= CHOICES) return 0;
    if (fo_device_get("cpu", &device, &err) != FO_OK) abort();
    if (fo_stream_open(device, &stream, &err) != FO_OK) abort();
    fo_codec codec = (fo_codec)(data[CODEC] % FO_COUNT(codec_names));
    fo_buf chunk = {0}, description = {0};
    write_chunk(data, codec, (fo_bytes){data + CHOICES, size - CHOICES}, &chunk);
    const char *const *around = nestings[data[NESTING] % FO_COUNT(nestings)];
    int entries = data[ROWS] + 1, rows = strstr(around[0], "array") ? 1 + entries / 4 : entries;
    fo_buf_printf(&description,
                  "(parquet (columns %s(stored %s%s) (groups (group %d (%s 0 %zu %d))))", around[0],
                  columns[data[COLUMN] % FO_COUNT(columns)], around[1], rows, codec_names[codec],
                  chunk.len, entries);
    scan(&stream, fo_buf_str(&description), fo_buf_bytes(&chunk));
    fo_buf_release(&description);
    fo_buf_release(&chunk);
    fo_stream_close(&stream);
    if (device->memory_used != 0) abort();
    return 0;
}
