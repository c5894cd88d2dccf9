/* unpack.c: the operator at the reduce side of a shuffle, which joins blocks into batches. It does
 * the same with the batches of Spark's cache. */
#include "column/block.h"
#include "exec/schema.h"
#include "formats/spark_cache.h"

typedef struct unpack {
    fo_operator op;
    fo_block_reader reader;
    const fo_node *cached_types; /* NULL if its input is blocks */
    fo_buf block;
} unpack;

static fo_status open_unpack(fo_operator *op, const fo_node *description, fo_error *err) {
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    ((unpack *)op)->reader = (fo_block_reader){.reps = schema.reps, .column_count = schema.count};
    if (fo_node_find(description, "cached")) ((unpack *)op)->cached_types = schema.types;
    return FO_OK;
}

static fo_status add_input(unpack *self, fo_parcel input, fo_error *err) {
    if (!self->cached_types) return fo_block_reader_add(&self->reader, input.bytes, err);
    FO_TRY(
        fo_spark_cache_to_block(self->cached_types, input.bytes, input.count, &self->block, err));
    return fo_block_reader_add(&self->reader, fo_buf_bytes(&self->block), err);
}

static fo_status step_unpack(fo_operator *op, fo_event *event, fo_error *err) {
    fo_block_reader *reader = &((unpack *)op)->reader;
    if (op->in.count) FO_TRY(add_input((unpack *)op, op->in, err));
    if (reader->rows > 0 && (op->input_ended || fo_block_reader_is_full(reader, op->stream))) {
        fo_stream_enter(op->stream);
        return fo_operator_emit(op, fo_block_reader_take(reader, op->stream), event, err);
    }
    fo_stream_leave(op->stream);
    return fo_operator_await(op, event);
}

static void close_unpack(fo_operator *op) {
    fo_block_reader_release(&((unpack *)op)->reader);
    fo_buf_release(&((unpack *)op)->block);
}

const fo_operator_kind fo_unpack_operator = {"unpack", sizeof(unpack), open_unpack, step_unpack,
                                             close_unpack};
