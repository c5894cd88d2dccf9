/* partition.c: the operator at the map side of a shuffle, which keeps its batches in the store, or
 * else cuts them into blocks. */
#include "column/block.h"
#include "column/gather.h"
#include "column/prefix.h"
#include "column/rows.h"
#include "exec/order.h"
#include "exec/partition_kernels.h"
#include "shuffle/store.h"

typedef struct partition {
    fo_operator op;
    int64_t count;
    size_t carried;
    size_t *hash_keys, hash_key_count;
    fo_bytes *forms; /* of those keys */
    bool is_given;   /* the one key is the partition's number, and is not hashed */
    fo_order order;
    fo_batch *bounds;

    int64_t store_limit; /* 0 once the store has been full, so that rows stay in their order */
    fo_stored *stored;
    int64_t unpadded; /* partitions */

    fo_region *host; /* has `writer`, while there are blocks left to give */
    const fo_block_writer *writer;
    int64_t *ends; /* the row at which each partition ends */
    int64_t current, next_row;
    fo_buf block;
} partition;

static fo_status open_range(partition *self, const fo_schema *schema, const fo_node *rule,
                            fo_error *err) {
    fo_operator *op = &self->op;
    FO_TRY(fo_order_parse(op, schema, fo_node_find(rule, "keys"), &self->order, err));
    if (!op->stream) return FO_OK;
    const fo_node *bounds = fo_node_find(rule, "bounds"), *rows = fo_node_at(bounds, 2);
    int64_t bound_count = fo_node_int(fo_node_at(bounds, 1), -1);
    if (!rows || bound_count < 0 || bound_count >= self->count)
        return fo_fail(err, FO_INVALID, "the bounds of a range do not match its partitions");
    fo_rep *reps = FO_NEW(&op->arena, fo_rep, self->order.count);
    if (!reps) return fo_fail(err, FO_NO_MEMORY, "no memory for the bounds of a range");
    for (size_t k = 0; k < self->order.count; k++) reps[k] = schema->reps[self->order.columns[k]];
    fo_bytes bytes = {(const uint8_t *)rows->atom.data, rows->atom.len};
    fo_status status =
        fo_rows_read(op->stream, reps, self->order.count, bytes, bound_count, &self->bounds, err);
    fo_stream_leave(op->stream);
    return status;
}

static fo_status open_hash(partition *self, const fo_schema *schema, const fo_node *rule,
                           fo_error *err) {
    FO_TRY(fo_schema_keys(schema, rule, &self->hash_keys, &self->hash_key_count, err));
    if (!self->hash_key_count) return fo_fail(err, FO_UNSUPPORTED, "a shuffle has no keys to hash");
    self->forms = FO_NEW(&self->op.arena, fo_bytes, self->hash_key_count);
    if (!self->forms) return fo_fail(err, FO_NO_MEMORY, "no memory for a shuffle's keys");
    for (size_t k = 0; k < self->hash_key_count; k++)
        FO_TRY(fo_schema_form(schema, self->hash_keys[k], &self->forms[k], err));
    return FO_OK;
}

static fo_status open_partition(fo_operator *op, const fo_node *description, fo_error *err) {
    partition *self = (partition *)op;
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    self->count = fo_node_int(fo_node_value(description, "partitions"), 0);
    self->carried = (size_t)fo_node_int(fo_node_value(description, "carry"), -1);
    if (self->count < 1 || self->count > INT32_MAX || self->carried > schema.count)
        return fo_fail(err, FO_INVALID, "a shuffle's partitions or columns are out of range");
    self->ends = FO_NEW(&op->arena, int64_t, (size_t)self->count);
    if (!self->ends) return fo_fail(err, FO_NO_MEMORY, "no memory for a shuffle's partitions");

    const fo_node *store = fo_node_find(description, "store");
    if (store && op->stream)
        self->store_limit = fo_node_int(fo_node_at(store, 1), op->stream->device->memory_limit / 4);

    const fo_node *given = fo_node_find(description, "given"),
                  *hash = given ? given : fo_node_find(description, "hash"),
                  *range = fo_node_find(description, "range");
    self->is_given = given != NULL;
    if (hash) return open_hash(self, &schema, hash, err);
    if (range) return open_range(self, &schema, range, err);
    self->count = 1;
    return FO_OK;
}

static const uint32_t *partitions_of(partition *self, fo_region *scratch, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    if (self->bounds)
        return fo_order_find_ranges(&self->order, stream, scratch, batch, self->bounds);
    uint32_t *partitions = FO_ALLOC(scratch, uint32_t, batch->rows);
    for (size_t k = 0; k < self->hash_key_count; k++) {
        fo_bytes form = self->forms[k];
        fo_hash_partitions_args args = {
            .key = batch->columns[self->hash_keys[k]],
            .form = form.len ? fo_region_upload(scratch, form.data, form.len) : NULL,
            .is_first = k == 0,
            .rows = batch->rows,
            .partitions = partitions,
        };
        fo_stream_launch_builtin(stream,
                                 self->is_given ? &fo_given_partitions : &fo_hash_partitions,
                                 batch->rows, &args);
    }
    FO_LAUNCH(stream, fo_wrap_partitions, batch->rows, .partition_count = (int32_t)self->count,
              .rows = batch->rows, .partitions = partitions);
    return partitions;
}

static void start_blocks(partition *self, const fo_batch *carried, const uint32_t *rows) {
    fo_stream *stream = self->op.stream;
    fo_batch *arranged = rows ? fo_batch_gather(stream, carried, rows, carried->rows) : NULL;
    self->host = fo_region_new(stream);
    self->writer = fo_block_writer_new(stream, self->host, rows ? arranged : carried);
    self->current = self->next_row = 0;
    if (self->stored && self->store_limit) self->unpadded = self->count;
    self->store_limit = 0;
    fo_batch_release(arranged);
    fo_stream_leave(stream);
}

static void take(partition *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    fo_batch *carried = fo_batch_pick(stream, batch, NULL, self->carried);
    if (!carried) return;
    self->ends[0] = batch->rows;
    const uint32_t *rows = NULL;
    if (self->count > 1)
        rows = fo_bucket_rows(stream, carried->region, partitions_of(self, carried->region, batch),
                              batch->rows, self->count, self->ends);
    fo_store_room room = fo_store_find_room(stream->device, self->store_limit);
    if (room == FO_STORE_FULL) {
        start_blocks(self, carried, rows);
    } else {
        if (!self->stored) self->stored = fo_stored_new(stream, self->count);
        if (self->stored) fo_stored_add(self->stored, room, carried, rows, self->ends);
    }
    fo_batch_release(carried);
}

/* Spark's reader takes an empty block for a lost one, if its partition is said to have a size. */
static fo_status pad_partition(partition *self, fo_event *event) {
    self->op.out.tag = --self->unpadded;
    *event = FO_EVENT_OUTPUT;
    return FO_OK;
}

static fo_status publish(partition *self, fo_event *event, fo_error *err) {
    fo_operator *op = &self->op;
    fo_stored *stored = self->stored;
    self->block.len = 0;
    fo_buf_append(&self->block, stored->sizes, (size_t)self->count * sizeof *stored->sizes);
    if (self->block.failed) return fo_fail(err, FO_NO_MEMORY, "no memory for a shuffle's sizes");
    self->stored = NULL;
    op->out = (fo_parcel){.bytes = fo_buf_bytes(&self->block), .count = stored->rows};
    op->out.tag = -fo_store_publish(stored);
    fo_stream_leave(op->stream);
    *event = FO_EVENT_OUTPUT;
    return FO_OK;
}

static fo_status step_partition(fo_operator *op, fo_event *event, fo_error *err) {
    partition *self = (partition *)op;
    if (op->has_input) take(self, op->in.batch);
    FO_TRY(fo_stream_check(op->stream, err));
    if (self->unpadded) return pad_partition(self, event);
    if (op->input_ended && self->stored) return publish(self, event, err);
    if (!self->host || self->next_row == self->ends[self->count - 1]) {
        fo_region_release(self->host);
        self->host = NULL;
        return fo_operator_await(op, event);
    }
    while (self->ends[self->current] == self->next_row) self->current++;
    op->out.count =
        fo_block_write(self->writer, self->next_row, self->ends[self->current], &self->block);
    if (self->block.failed) return fo_fail(err, FO_NO_MEMORY, "no memory for a shuffle block");
    op->out.bytes = fo_buf_bytes(&self->block);
    op->out.tag = self->current;
    self->next_row += op->out.count;
    *event = FO_EVENT_OUTPUT;
    return FO_OK;
}

static void close_partition(fo_operator *op) {
    partition *self = (partition *)op;
    fo_batch_release(self->bounds);
    fo_stored_discard(self->stored);
    fo_region_release(self->host);
    fo_buf_release(&self->block);
}

const fo_operator_kind fo_partition_operator = {"partition", sizeof(partition), open_partition,
                                                step_partition, close_partition};
