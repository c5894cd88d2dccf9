/* draw.c: the operator for a seeded sample. A random generator is sequential, so Spark's own draws
 * the numbers of the rows, and this gathers them from the latest batch. */
#include "column/gather.h"
#include "exec/operator.h"
#include "runtime/bits.h"

typedef struct draw {
    fo_operator op;
    fo_batch *batch;
} draw;

static bool are_rows_of(const fo_batch *batch, fo_bytes numbers) {
    if (!batch || numbers.len % sizeof(uint32_t)) return false;
    for (size_t at = 0; at < numbers.len; at += sizeof(uint32_t))
        if (fo_load32(numbers.data + at) >= batch->rows) return false;
    return true;
}

static fo_status step_draw(fo_operator *op, fo_event *event, fo_error *err) {
    draw *self = (draw *)op;
    if (op->in.batch) {
        fo_batch_release(self->batch);
        self->batch = fo_batch_retain(op->in.batch);
    }
    fo_bytes numbers = op->in.bytes;
    if (numbers.len == 0) {
        fo_stream_leave(op->stream);
        return fo_operator_await(op, event);
    }
    if (!are_rows_of(self->batch, numbers))
        return fo_fail(err, FO_INVALID, "a sample draws a row that its batch does not have");
    fo_region *scratch = fo_region_new(op->stream);
    fo_batch *drawn = fo_batch_gather(op->stream, self->batch,
                                      fo_region_upload(scratch, numbers.data, numbers.len),
                                      (int64_t)(numbers.len / sizeof(uint32_t)));
    fo_region_release(scratch);
    return fo_operator_emit(op, drawn, event, err);
}

static void close_draw(fo_operator *op) { fo_batch_release(((draw *)op)->batch); }

const fo_operator_kind fo_draw_operator = {"draw", sizeof(draw), NULL, step_draw, close_draw};
