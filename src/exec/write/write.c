/* write.c: the `write-parquet` operator, which cuts a task's rows into files and gives their pages.
 * See docs/writing.md. */
#include "column/pile.h"
#include "column/prefix.h"
#include "column/rows.h"
#include "exec/schema.h"
#include "exec/write/row_group.h"
#include "exec/write/write_kernels.h"

enum { TAG_PAGE, TAG_FILE };

/* Rows wait until they fill a page, unless they are large. A few would keep whole batches alive. */
enum { MOST_WAITING_BYTES = 16 << 20, FEW_OF_A_PAGE = 16 };

typedef struct writer {
    fo_operator op;
    size_t *data, *keys, data_count, key_count;
    int64_t most_file_rows;

    fo_batch *input;
    int64_t position;
    uint32_t *changes; /* on the host: the rows from `position` on that start a key, and the end */
    fo_batch *last_keys;

    int64_t file_room; /* the rows that the current file may still take */
    fo_buf first_row;
    fo_pile waiting;
    int64_t waiting_bytes;
    fo_batch *ready;
    int64_t ready_position;
    fo_row_group group;
} writer;

static fo_status open_writer(fo_operator *op, const fo_node *description, fo_error *err) {
    writer *self = (writer *)op;
    const fo_node *data = fo_node_find(description, "data"),
                  *keys = fo_node_find(description, "keys");
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    FO_TRY(fo_schema_keys(&schema, data, &self->data, &self->data_count, err));
    FO_TRY(fo_schema_keys(&schema, keys, &self->keys, &self->key_count, err));
    self->most_file_rows = fo_node_int(fo_node_value(description, "file-rows"), INT64_MAX);
    FO_TRY(fo_row_group_open(&self->group, op->stream, description, &op->arena, err));
    const fo_field_tree *tree = &self->group.tree;
    if (tree->field_count != self->data_count || tree->leaf_count == 0 || self->most_file_rows < 1)
        return fo_fail(err, FO_INVALID, "a file to write is wrongly described");
    return FO_OK;
}

/* Spark tells keys apart by their bytes. */
static int64_t find_changes(writer *self, fo_region *region, const uint32_t **changes) {
    fo_stream *stream = self->op.stream;
    fo_batch *keys = fo_batch_pick(stream, self->input, self->keys, self->key_count);
    if (!keys) return 0;
    int64_t rows = keys->rows;
    uint8_t *marks = FO_ZEROS(region, uint8_t, rows);
    for (size_t k = 0; k < self->key_count; k++)
        FO_LAUNCH(stream, fo_mark_changes, rows, fo_column_as_bits(keys->columns[k]),
                  self->last_keys ? fo_column_as_bits(self->last_keys->columns[k]) : (fo_column){0},
                  rows, marks);
    int64_t count = fo_count_rows(stream, marks, rows, true);
    *changes = fo_select_rows(stream, region, marks, rows, true, count);

    fo_batch *last = fo_batch_slice(stream, keys, rows - 1, 1);
    fo_batch_release(self->last_keys);
    self->last_keys = fo_batch_clone(stream, last);
    fo_batch_release(last);
    fo_batch_release(keys);
    return count;
}

static void take_input(writer *self, const fo_batch *batch) {
    self->input = fo_batch_pick(self->op.stream, batch, NULL, batch->column_count);
    if (!self->input) return;
    fo_region *region = self->input->region;
    const uint32_t *changes = NULL;
    size_t count = self->key_count ? (size_t)find_changes(self, region, &changes) : 0;
    self->position = 0;
    self->changes = fo_region_host(region, (count + 1) * sizeof *changes);
    fo_stream_download(self->op.stream, self->changes, changes, count * sizeof *changes);
    if (self->changes) self->changes[count] = (uint32_t)batch->rows;
}

/* Spark names a file, and chooses its folder, by its first row. */
static fo_status start_file(writer *self, fo_event *event) {
    fo_stream *stream = self->op.stream;
    fo_batch *row = fo_batch_slice(stream, self->input, self->position, 1);
    fo_row_writer rows = {0};
    if (row) fo_row_writer_start(&rows, stream, row);
    fo_row_writer_next(&rows, stream, 0, &self->first_row);
    fo_row_writer_release(&rows);
    fo_batch_release(row);
    fo_stream_leave(stream);
    self->changes += *self->changes == self->position;
    self->file_room = self->most_file_rows;
    self->op.out = (fo_parcel){.bytes = fo_buf_bytes(&self->first_row), .tag = TAG_FILE};
    *event = FO_EVENT_OUTPUT;
    return FO_OK;
}

static void stop_waiting(writer *self) {
    self->ready = fo_pile_take(&self->waiting, self->op.stream);
    self->ready_position = self->waiting_bytes = 0;
}

/* Moves on rows of the current file: whole pages, if there are that many. */
static void pile_up(writer *self) {
    fo_stream *stream = self->op.stream;
    int64_t page_rows = self->group.page.rows, most = FO_MAX(stream->device->batch_rows, page_rows);
    int64_t rows = FO_MIN(FO_MIN(*self->changes - self->position, self->file_room), most);
    bool fills_page = self->waiting.rows + rows >= page_rows;
    if (fills_page) rows -= (self->waiting.rows + rows) % page_rows;

    fo_batch *all = fo_batch_slice(stream, self->input, self->position, rows);
    fo_batch *part = fo_batch_pick(stream, all, self->data, self->data_count);
    fo_batch_release(all);
    self->position += rows;
    self->file_room -= rows;
    bool ends_input = self->position == self->input->rows;
    if (part && ends_input && !fills_page) {
        self->waiting_bytes +=
            fo_columns_bytes(part->region, part->columns, self->data_count, rows);
        bool is_few = stream->device->is_gpu || rows < page_rows / FEW_OF_A_PAGE;
        if (is_few && self->waiting_bytes < MOST_WAITING_BYTES) {
            fo_batch *shared = part;
            part = fo_batch_clone(stream, shared);
            fo_batch_release(shared);
        }
    }
    fo_pile_add(&self->waiting, stream, part);
    if (fills_page || self->waiting_bytes >= MOST_WAITING_BYTES) stop_waiting(self);
    if (!ends_input) return;
    fo_batch_release(self->input);
    self->input = NULL;
}

static fo_status encode_ready(writer *self, fo_error *err) {
    FO_TRY(fo_row_group_add(&self->group, self->ready, &self->ready_position, err));
    if (self->ready_position < self->ready->rows) return FO_OK;
    fo_batch_release(self->ready);
    self->ready = NULL;
    return FO_OK;
}

static bool give_page(writer *self) {
    bool is_first = self->group.next_chunk == 0 && self->group.given_bytes == 0;
    self->op.out.count = is_first ? self->group.rows : 0;
    self->op.out.tag = TAG_PAGE;
    self->op.out.bytes = fo_row_group_next_page(&self->group);
    return self->op.out.bytes.len > 0;
}

static fo_status step_writer(fo_operator *op, fo_event *event, fo_error *err) {
    writer *self = (writer *)op;
    if (op->in.batch) take_input(self, op->in.batch);
    *event = FO_EVENT_OUTPUT;
    while (op->stream->error.status == FO_OK) {
        bool file_goes_on =
            self->input ? self->file_room > 0 && *self->changes > self->position : !op->input_ended;
        if (self->group.is_sealed) {
            if (give_page(self)) return FO_OK;
        } else if (self->ready) {
            FO_TRY(encode_ready(self, err));
        } else if (file_goes_on && self->input) {
            pile_up(self);
        } else if (!file_goes_on && self->waiting.rows > 0) {
            stop_waiting(self);
        } else if (!file_goes_on && self->group.rows > 0) {
            FO_TRY(fo_row_group_seal(&self->group, err));
        } else {
            return self->input ? start_file(self, event) : fo_operator_await(op, event);
        }
    }
    return fo_stream_check(op->stream, err);
}

static void close_writer(fo_operator *op) {
    writer *self = (writer *)op;
    fo_row_group_close(&self->group);
    fo_pile_release(&self->waiting);
    fo_buf_release(&self->first_row);
    fo_batch_release(self->ready);
    fo_batch_release(self->last_keys);
    fo_batch_release(self->input);
}

const fo_operator_kind fo_write_parquet_operator = {"write-parquet", sizeof(writer), open_writer,
                                                    step_writer, close_writer};
