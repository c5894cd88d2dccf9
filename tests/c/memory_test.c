/* Every operator, with each of its allocations failing in turn: it must say so, and leak nothing.
 */
#include "drive.h"

#define TYPES "string int"
#define ROWS "'pear',3;'fig',null;null,1;'fig',2;"

static const fo_device_ops *real_ops;
static int allocations_left;

static fo_status fail_in_time(fo_queue *queue, size_t size, void **out, fo_error *err) {
    if (allocations_left-- == 0) return fo_fail(err, FO_NO_MEMORY, "refused");
    return real_ops->alloc(queue, size, out, err);
}

static fo_status drive(fo_stream *stream, const char *description, fo_batch *input, fo_error *err) {
    fo_operator *op = NULL;
    fo_status status = fo_operator_open(stream, fo_str_of(description), &op, err);
    fo_event event = FO_EVENT_OUTPUT;
    for (int batches = 2; status == FO_OK && event != FO_EVENT_DONE;) {
        if (event == FO_EVENT_INPUT && batches-- > 0)
            fo_operator_give(op, (fo_parcel){.batch = input});
        if (batches < 0) fo_operator_end_input(op);
        status = fo_operator_step(op, &event, err);
    }
    fo_operator_close(op);
    return status;
}

static void each_allocation_may_fail(void **state) {
    static const char *const descriptions[] = {
        "(to-rows (types " TYPES "))",
        "(segment (types " TYPES ") (keep (call IsNotNull boolean (with) (column 1))) (output "
        "(call Concat string (with) (column 0) (literal string s))))",
        "(aggregate (types " TYPES ") (keys 0) (totals (count) (sum 1) (max 0)))",
        "(sort (types " TYPES ") (keys (0 ascending nulls-last)) (limit 3))",
        "(sample (types " TYPES ") (rows 1))",
        "(partition (types " TYPES ") (partitions 3) (carry 2) (hash 0))",
    };
    fo_stream *stream = *state;
    fo_batch *input = parse_batch(stream, TYPES, ROWS);
    int64_t baseline = stream->device->memory_used;
    real_ops = stream->device->ops;
    fo_device_ops failing = *real_ops;
    failing.alloc = fail_in_time;
    stream->device->ops = &failing;
    for (size_t i = 0; i < FO_COUNT(descriptions); i++) {
        fo_error err;
        int allowed = 0;
        do {
            stream->error.status = FO_OK;
            allocations_left = allowed++;
            fo_status status = drive(stream, descriptions[i], input, &err);
            if (status != (allocations_left < 0 ? FO_NO_MEMORY : FO_OK) ||
                stream->device->memory_used != baseline)
                fail_msg("%s, allocation %d: status %d", descriptions[i], allowed, (int)status);
        } while (allocations_left < 0);
        assert_true(allowed > 2);
    }
    stream->device->ops = real_ops;
    fo_batch_release(input);
}

int main(void) {
    const struct CMUnitTest tests[] = {ON_BOTH_DEVICES(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
