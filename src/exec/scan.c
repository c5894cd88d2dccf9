/* scan.c: the `parquet` operator, which reads some row groups of one file. See docs/parquet.md.
 *
 * It fails on anything that it is not sure of, and the JVM then gives the file to Spark. */
#include "exec/count_kernels.h"
#include "exec/operator.h"
#include "formats/parquet/group.h"
#include "formats/parquet/nest.h"
#include "formats/parquet/repeat.h"

enum { READ_BYTES = 8 << 20 };

typedef struct scan {
    fo_operator op;
    const fo_node *path, *checksums, *groups;
    bool rehearses;
    fo_field_tree tree;
    fo_local_file file;

    size_t groups_begun;
    int64_t group_rows; /* of the row group that is being fetched, or 0 */
    fo_chunk *chunks;   /* one for each leaf */
    size_t chunk_count, chunks_fetched;
    fo_arena page_lists;
    fo_group group;
    fo_batch *constants; /* the columns that are not read, which every batch shares */
} scan;

static fo_status scan_open(fo_operator *op, const fo_node *description, fo_error *err) {
    scan *self = (scan *)op;
    self->path = fo_node_value(description, "file");
    self->checksums = fo_node_value(description, "checksums");
    self->groups = fo_node_find(description, "groups");
    self->rehearses = fo_node_find(description, "rehearse") != NULL;
    FO_TRY(fo_field_tree_parse(fo_node_find(description, "columns"), &op->arena, &self->tree, err));
    self->chunks = FO_NEW(&op->arena, fo_chunk, self->tree.leaf_count);
    if (!self->chunks) return fo_fail(err, FO_NO_MEMORY, "no memory for a scan");
    self->chunk_count = self->tree.leaf_count;
    return FO_OK;
}

static void end_group(scan *self) {
    fo_group_close(&self->group);
    fo_arena_release(&self->page_lists);
    for (size_t i = 0; i < self->chunk_count; i++) fo_buf_release(&self->chunks[i].fetched);
}

static void scan_close(fo_operator *op) {
    scan *self = (scan *)op;
    end_group(self);
    fo_batch_release(self->constants);
    fo_local_file_close(&self->file);
}

static fo_status narrow_chunk(fo_chunk *chunk, const fo_node *part, fo_error *err) {
    int64_t numbers[5], end = chunk->position + chunk->size;
    for (size_t i = 0; i < FO_COUNT(numbers); i++)
        numbers[i] = fo_node_int(fo_node_at(part, i + 1), -1);
    int64_t data = numbers[0], from = numbers[1], to = numbers[2], skipped = numbers[3],
            rows = numbers[4];
    if (data < chunk->position || from < data || to <= from || to > end || skipped < 0 ||
        rows < chunk->rows || skipped > rows - chunk->rows)
        return fo_fail(err, FO_CORRUPT, "the offset index does not match its column");
    chunk->is_part = true;
    chunk->gap_start = data;
    chunk->gap_size = from - data;
    chunk->size = to - chunk->position - chunk->gap_size;
    chunk->skipped_rows = skipped;
    chunk->rows = rows;
    return FO_OK;
}

static fo_status begin_group(scan *self, const fo_node *group, fo_error *err) {
    self->group_rows = fo_node_int(fo_node_at(group, 1), 0);
    if (self->group_rows < 1 || fo_node_arity(group) <= self->chunk_count)
        return fo_fail(err, FO_INVALID, "a row group is wrongly described");
    for (size_t i = 0; i < self->chunk_count; i++) {
        const fo_node *node = fo_node_at(group, i + 2);
        fo_chunk *chunk = &self->chunks[i];
        *chunk = (fo_chunk){
            .field = self->tree.leaves[i],
            .position = fo_node_int(fo_node_at(node, 1), -1),
            .size = fo_node_int(fo_node_at(node, 2), 0),
            .entries = fo_node_int(fo_node_at(node, 3), self->group_rows),
            .rows = self->group_rows,
            .file = self->path ? &self->file : NULL,
        };
        FO_TRY(fo_codec_parse(fo_node_name(node), &chunk->codec, err));
        if (chunk->entries < self->group_rows)
            return fo_fail(err, FO_CORRUPT, "a column has too few values");
        if (chunk->position < 0 || chunk->size < 1 || chunk->size > INT64_MAX / 2 - chunk->position)
            return fo_fail(err, FO_CORRUPT, "a column lies outside the file");
        const fo_node *part = fo_node_find(node, "part");
        if (part) FO_TRY(narrow_chunk(chunk, part, err));
    }
    self->chunks_fetched = self->path ? self->chunk_count : 0;
    return FO_OK;
}

static int64_t next_read_size(const fo_chunk *chunk) {
    return FO_MIN(fo_chunk_range(chunk, (int64_t)chunk->fetched.len).size, READ_BYTES);
}

static fo_status take_read(scan *self, fo_bytes bytes, fo_error *err) {
    fo_chunk *chunk = &self->chunks[self->chunks_fetched];
    if (!self->op.has_input || (int64_t)bytes.len != next_read_size(chunk))
        return fo_fail(err, FO_CORRUPT, "the file ends too soon");
    fo_buf_append(&chunk->fetched, bytes.data, bytes.len);
    if (chunk->fetched.failed) return fo_fail(err, FO_NO_MEMORY, "no memory for a column's bytes");
    self->op.metrics[FO_METRIC_BYTES_READ] += (int64_t)bytes.len;
    if (next_read_size(chunk) == 0) self->chunks_fetched++;
    return FO_OK;
}

static fo_status ask_to_read(scan *self, fo_event *event) {
    const fo_chunk *chunk = &self->chunks[self->chunks_fetched];
    self->op.out.tag = fo_chunk_range(chunk, (int64_t)chunk->fetched.len).position;
    self->op.out.count = next_read_size(chunk);
    *event = FO_EVENT_READ;
    return FO_OK;
}

static fo_status open_group(scan *self, int64_t rows, fo_error *err) {
    fo_group_close(&self->group);
    return fo_group_open(&self->group, self->op.stream, self->chunks, self->chunk_count, rows, err);
}

static fo_column number_rows(const scan *self, const fo_batch *batch) {
    const fo_node *group = fo_node_at(self->groups, self->groups_begun);
    int64_t first = fo_node_int(fo_node_value(group, "first"), 0) + self->group.rows -
                    self->group.rows_left - batch->rows;
    fo_column numbers = fo_column_alloc(batch->region, FO_I64, batch->rows, false);
    FO_LAUNCH(self->op.stream, fo_count_up, batch->rows, (uint64_t)first, 1, batch->rows,
              numbers.values);
    return numbers;
}

static fo_status fill_columns(scan *self, fo_batch *batch, fo_error *err) {
    fo_fields_repeat(&self->tree, &self->constants, batch, batch->columns);
    for (size_t i = 0; i < self->tree.field_count; i++) {
        const fo_field *field = &self->tree.fields[i];
        if (field->kind == FO_FIELD_ROW_INDEX)
            batch->columns[i] = number_rows(self, batch);
        else if (fo_field_is_read(field))
            FO_TRY(fo_nest(self->op.stream, field, self->group.leaves, batch->rows, batch->region,
                           &batch->columns[i], err));
    }
    return fo_stream_check(self->op.stream, err);
}

static fo_status read_batch(scan *self, fo_batch **out, fo_error *err) {
    FO_TRY(fo_group_read(&self->group, self->tree.field_count, out, err));
    fo_status status = fill_columns(self, *out, err);
    if (status != FO_OK) fo_batch_release(*out);
    return status;
}

/* Rehearsing decodes all of a row group before any of it is given, which takes a second pass unless
 * it is one batch. So a damaged group gives no rows, and Spark decides which of them survive. */
static fo_status read_first_batch(scan *self, fo_batch **out, fo_error *err) {
    int64_t rows = self->group_rows;
    self->group_rows = 0;
    for (size_t i = 0; i < self->chunk_count; i++)
        FO_TRY(fo_chunk_list_pages(&self->chunks[i], &self->page_lists, err));
    FO_TRY(open_group(self, rows, err));
    FO_TRY(read_batch(self, out, err));
    if (!self->rehearses || self->group.rows_left == 0) return FO_OK;
    fo_batch_release(*out);
    while (self->group.rows_left > 0) {
        FO_TRY(read_batch(self, out, err));
        fo_batch_release(*out);
    }
    FO_TRY(open_group(self, rows, err));
    return read_batch(self, out, err);
}

static fo_status advance(fo_operator *op, fo_event *event, fo_error *err) {
    scan *self = (scan *)op;
    if (self->path && !self->file.is_open)
        FO_TRY(fo_local_file_open(&self->file, fo_node_name(self->path),
                                  self->checksums ? fo_node_name(self->checksums) : NULL, err));
    fo_batch *batch;
    if (self->group.rows_left > 0) {
        FO_TRY(read_batch(self, &batch, err));
    } else {
        fo_stream_leave(op->stream);
        if (self->group_rows > 0) {
            FO_TRY(take_read(self, op->in.bytes, err));
        } else {
            end_group(self);
            const fo_node *group = fo_node_at(self->groups, ++self->groups_begun);
            *event = FO_EVENT_DONE;
            if (!group) return FO_OK;
            FO_TRY(begin_group(self, group, err));
        }
        if (self->chunks_fetched < self->chunk_count) return ask_to_read(self, event);
        FO_TRY(read_first_batch(self, &batch, err));
    }
    if (self->path) op->metrics[FO_METRIC_BYTES_READ] = self->file.bytes_read;
    op->metrics[FO_METRIC_INPUT_ROWS] += batch->rows;
    return fo_operator_emit(op, batch, event, err);
}

/* Spark's reader loops for ever on a page whose levels run out, so it must not get that file. */
static fo_status scan_step(fo_operator *op, fo_event *event, fo_error *err) {
    fo_status status = advance(op, event, err);
    if (!((scan *)op)->group.state.levels_ran_out) return status;
    *event = FO_EVENT_RAISE;
    return FO_OK;
}

const fo_operator_kind fo_parquet_operator = {"parquet", sizeof(scan), scan_open, scan_step,
                                              scan_close};
