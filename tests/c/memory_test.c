/* Operators with each of their allocations, and then each launch, failing in turn. They must say
 * so, and leak nothing. */
#include "drive.h"

#define TYPES "(types string int)"
#define ROWS "'fig',2;'pear',3;'pear',null;null,1;"
#define OTHER_ROWS "'fig',2;'plum',4;"
#define SIDE TYPES " (keys 0) (tested) (given 1)"

static const fo_device_ops *real_ops;
static int calls_left;

static fo_status failing_alloc(fo_queue *queue, size_t size, void **out, fo_error *err) {
    if (calls_left-- == 0) return fo_fail(err, FO_NO_MEMORY, "refused");
    return real_ops->alloc(queue, size, out, err);
}

static fo_status no_overflow(fo_queue *queue, size_t size, void **out, fo_error *err) {
    return fo_fail(err, FO_NO_MEMORY, "refused");
}

static fo_status failing_launch(fo_queue *queue, void *kernel, int64_t threads, const void *args,
                                fo_error *err) {
    if (calls_left-- == 0) return fo_fail(err, FO_DEVICE, "refused");
    return real_ops->launch(queue, kernel, threads, args, err);
}

/* Each input of the operator gets both batches. */
static fo_status drive(fo_stream *stream, const char *description, fo_batch *const inputs[2],
                       fo_error *err) {
    fo_operator *op = NULL;
    fo_status status = fo_operator_open(stream, fo_str_of(description), &op, err);
    fo_event event = FO_EVENT_OUTPUT;
    for (int asked = 0; status == FO_OK && event != FO_EVENT_DONE;) {
        if (event == FO_EVENT_INPUT && asked % 3 == 2) fo_operator_end_input(op);
        if (event == FO_EVENT_INPUT && asked % 3 < 2)
            fo_operator_give(op, (fo_parcel){.batch = inputs[asked % 3]});
        asked += event == FO_EVENT_INPUT;
        status = fo_operator_step(op, &event, err);
    }
    fo_operator_close(op);
    return status;
}

static void fail_each_call(fo_stream *stream, const fo_device_ops *failing, fo_status failure,
                           const char *description) {
    fo_batch *inputs[] = {parse_batch(stream, "string int", ROWS),
                          parse_batch(stream, "string int", OTHER_ROWS)};
    int64_t baseline = stream->device->memory_used;
    stream->device->ops = failing;
    int allowed = 0;
    do {
        fo_error err;
        stream->error.status = FO_OK;
        calls_left = allowed;
        fo_status status = drive(stream, description, inputs, &err);
        if (status != (calls_left < 0 ? failure : FO_OK) || stream->device->memory_used != baseline)
            fail_msg("%s, call %d: status %d", description, allowed, (int)status);
        /* The host's code is the same for both devices, and an emulated launch is slow. */
        allowed += stream->device->is_gpu ? 1 + allowed / 4 : 1;
    } while (calls_left < 0);
    assert_true(allowed > 1);
    stream->device->ops = real_ops;
    fo_batch_release(inputs[0]);
    fo_batch_release(inputs[1]);
}

static void each_allocation_or_launch_may_fail(void **state) {
    static const struct {
        const char *description;
        bool spills;
    } cases[] = {
        {"(to-rows " TYPES ")", false},
        {"(segment " TYPES " (keep (call IsNotNull boolean (with) (column 1))) (output "
         "(call Concat string (with) (column 0) (literal string s))))",
         false},
        {"(aggregate " TYPES " (keys 0) (totals (count) (sum 1) (max 0)))", true},
        {"(sort " TYPES " (keys (0 ascending nulls-last)) (limit 3))", true},
        {"(join (probe outer " SIDE ") (build outer " SIDE ") (may-reorder))", true},
        {"(window " TYPES " (keys (0 ascending nulls-last)) (partition-keys 1) (functions rank))",
         false},
        {"(sample " TYPES " (rows 1))", false},
        {"(partition " TYPES " (partitions 3) (carry 2) (hash 0))", false},
    };
    fo_stream *stream = *state;
    annex_up_to(stream->device, 1 << 20);
    real_ops = stream->device->ops;
    fo_device_ops no_memory = *real_ops, no_launch = *real_ops;
    no_memory.alloc = failing_alloc;
    no_memory.overflow = no_overflow;
    no_launch.launch = failing_launch;
    for (size_t c = 0; c < FO_COUNT(cases); c++) {
        for (int spills = 0; spills <= cases[c].spills; spills++) {
            spill_beyond(stream->device, spills);
            fail_each_call(stream, &no_memory, FO_NO_MEMORY, cases[c].description);
            fail_each_call(stream, &no_launch, FO_DEVICE, cases[c].description);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {ON_BOTH_DEVICES(each_allocation_or_launch_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
