/* An operator that spills gives what it gives in memory, or a clear error. */
#include "drive.h"

#include "column/spill.h"
#include "device/annex.h"
#include "device/cuda.h"
#include "device/settings.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define TYPES "string int int"

/* The last column numbers the rows. */
static void random_rows(uint64_t seed, int batches, int keys, fo_buf *out) {
    for (int row = 0; row < 150 * batches; row++) {
        int key = (int)(next_random(&seed) % (uint64_t)keys);
        if (row && row % 150 == 0) fo_buf_printf(out, "|");
        fo_buf_printf(out, key % 7 == 3 ? "null," : "'key %d',", key / 3);
        fo_buf_printf(out, key % 5 == 1 ? "null," : "%d,", key % 11);
        fo_buf_printf(out, "%d;", row);
    }
}

static void spilling_changes_no_answer(void **state) {
    static const struct {
        const char *name, *details;
        int keys;
    } cases[] = {
        {"sort", "(keys (0 ascending nulls-last) (1 descending nulls-first))", 5000},
        {"sort", "(keys (1 ascending nulls-first))", 3},
        {"sort", "(keys (1 ascending nulls-first))", 1},
        {"sort", "(keys (2 descending nulls-last))", 9},
        {"sort", "(keys (0 descending nulls-last)) (limit 700) (offset 333)", 90},
        {"aggregate", "(keys 0 1) (totals (count) (sum 2) (max 0) (first 2) (last 2))", 700},
        {"aggregate", "(keys 2) (totals (min 0))", 700},
    };
    fo_stream *stream = *state;
    fo_device *device = stream->device;
    int64_t batch_rows = device->batch_rows;
    device->batch_rows = device->is_gpu ? 200 : 7;
    for (size_t c = 0; c < FO_COUNT(cases); c++) {
        fo_buf input = {0}, want = {0}, got = {0};
        random_rows(c, device->is_gpu ? 6 : 40, cases[c].keys, &input);
        run_operator(stream, cases[c].name, TYPES, cases[c].details, input.data, &want);
        spill_beyond(device, strcmp(cases[c].name, "sort") == 0 ? 30000 : 1000);
        int64_t spilled =
            run_operator(stream, cases[c].name, TYPES, cases[c].details, input.data, &got);
        spill_beyond(device, 0);
        if (strcmp(cases[c].name, "sort") != 0) {
            sort_printed(&want);
            sort_printed(&got);
        }
        if (!spilled || !fo_str_equal(fo_buf_str(&want), fo_buf_str(&got)))
            fail_msg("%s: spilled %lld, want %.200s, got %.200s", cases[c].details,
                     (long long)spilled, want.data, got.data);
        fo_buf_release(&input);
        fo_buf_release(&want);
        fo_buf_release(&got);
    }
    device->batch_rows = batch_rows;
}

static void nor_does_the_annex(void **state) {
    annex_up_to(((fo_stream *)*state)->device, 1 << 20);
    spilling_changes_no_answer(state);
}

static void nor_does_an_annex_that_fills_up(void **state) {
    annex_up_to(((fo_stream *)*state)->device, 12000);
    spilling_changes_no_answer(state);
}

static void the_disk_comes_after_the_annex(void **state) {
    fo_stream *stream = *state;
    spill_beyond(stream->device, 1);
    fo_spill spill = {.reader = {.reps = (fo_rep[]){FO_TEXT}, .column_count = 1}};
    fo_buf extents = {0}, got = {0};
    const char *batches[] = {"'a';null;", "'b';'';", "'c';'d';"};
    for (size_t b = 0; b < FO_COUNT(batches); b++) {
        annex_up_to(stream->device, b == 1 ? 0 : 1 << 20);
        fo_batch *batch = parse_batch(stream, "string", batches[b]);
        fo_outgoing rows = fo_spill_prepare(&spill, batch->region, batch);
        fo_spill_write(&spill, stream, rows, 0, 2, &extents);
        fo_batch_release(batch);
        assert_int_equal(spill.is_open, b > 0);
    }
    for (size_t b = 0; b < FO_COUNT(batches); b++)
        fo_spill_read(&spill, stream, ((const fo_extent *)extents.data)[b]);
    fo_batch *all = fo_spill_take(&spill, stream);
    fo_spill_close(&spill);
    assert_int_equal(fo_annex_trim(stream->device), 0);
    print_batch(stream, all, &got);
    assert_string_equal(fo_buf_str(&got).data, "'a';null;'b';'';'c';'d';");
    fo_batch_release(all);
    fo_buf_release(&got);
    fo_buf_release(&extents);
    spill_beyond(stream->device, 0);
}

static void the_annex_reuses_its_slabs(void **state) {
    fo_stream *stream = *state;
    annex_up_to(stream->device, 1 << 20);
    fo_allocation small = fo_annex_alloc(stream, 1000), beside = fo_annex_alloc(stream, 1000);
    assert_ptr_equal(small.slab, beside.slab);
    fo_allocation large = fo_annex_alloc(stream, 700000);
    assert_true(fo_annex_has_room(stream->device));
    fo_allocation last = fo_annex_alloc(stream, 200000);
    assert_false(fo_annex_has_room(stream->device));
    fo_annex_free(stream, large);
    assert_true(fo_annex_has_room(stream->device));
    fo_allocation again = fo_annex_alloc(stream, 600000);
    assert_ptr_equal(again.memory, large.memory);
    fo_allocation all[] = {again, last, small, beside};
    for (size_t i = 0; i < FO_COUNT(all); i++) fo_annex_free(stream, all[i]);
}

static int refuse_to_pin(void **out, size_t size, unsigned flags) {
    return FO_CU_ERROR_OUT_OF_MEMORY;
}

static void nor_does_a_system_that_pins_nothing(void **state) {
    fo_cuda *cuda = (fo_cuda *)((fo_stream *)*state)->device;
    fo_cu_driver real = cuda->cu;
    cuda->cu.cuMemHostAlloc = refuse_to_pin;
    nor_does_the_annex(state);
    cuda->cu = real;
    assert_false(fo_annex_has_room(&cuda->device));
}

static void sort_fails_with(fo_stream *stream, const char *cause) {
    fo_operator *op = open_operator(stream, "sort", "int", "(keys (0 ascending nulls-last))");
    give_rows(op, "int", "3;1;2;");
    fo_event event;
    fo_error err;
    assert_int_equal(fo_operator_step(op, &event, &err), FO_IO);
    if (!strstr(err.message, cause)) fail_msg("%s", err.message);
    fo_operator_close(op);
    stream->error.status = FO_OK;
}

static void a_bad_disk_is_named(void **state) {
    fo_stream *stream = *state;
    spill_beyond(stream->device, 1);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    sort_fails_with(stream, "cannot spill to Spark's local folders: File too large");
    setrlimit(RLIMIT_FSIZE, &usual);

    fo_error err;
    ASSERT_OK(fo_settings_set("spillDirs", "/no/such/folder", &err));
    sort_fails_with(stream, "cannot spill to /no/such/folder: No such file");
    spill_beyond(stream->device, 0);
}

static void damage_is_found(void **state) {
    fo_stream *stream = *state;
    spill_beyond(stream->device, 1);
    fo_batch *batch = parse_batch(stream, "int", "1;2;3;");
    fo_spill spill = {.reader = {.reps = (fo_rep[]){FO_I32}, .column_count = 1}};
    fo_buf extents = {0};
    fo_spill_write(&spill, stream, fo_spill_prepare(&spill, batch->region, batch), 0, 3, &extents);
    assert_int_equal(pwrite(spill.file, "x", 1, spill.size - 1), 1);

    fo_spill_read(&spill, stream, *(const fo_extent *)extents.data);
    assert_int_equal(stream->error.status, FO_CORRUPT);
    assert_null(fo_spill_take(&spill, stream));
    fo_buf_release(&extents);
    fo_spill_close(&spill);
    fo_batch_release(batch);
    spill_beyond(stream->device, 0);
}

typedef struct holder {
    fo_stream stream;
    fo_region *region;
} holder;

static void *free_once_another_waits(void *argument) {
    holder *self = argument;
    while (self->stream.device->waiting_streams == 0) usleep(100);
    fo_region_release(self->region);
    return NULL;
}

static void a_task_waits_for_memory(void **state) {
    fo_stream *stream = *state;
    fo_device *device = stream->device;
    int64_t limit = device->memory_limit;
    device->memory_limit = 1 << 20;
    holder other;
    fo_error err;
    ASSERT_OK(fo_stream_open(device, &other.stream, &err));
    other.region = fo_region_new(&other.stream);
    assert_non_null(fo_region_alloc(other.region, 700000));

    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, free_once_another_waits, &other), 0);
    fo_region *region = fo_region_new(stream);
    assert_non_null(fo_region_alloc(region, 700000));
    pthread_join(thread, NULL);
    fo_stream_close(&other.stream);

    assert_null(fo_region_alloc(region, 700000)); /* with nobody to wait for */
    assert_non_null(strstr(stream->error.message, "more than its 1 MiB"));
    fo_region_release(region);
    device->memory_limit = limit;
}

static void a_window_partition_overflows_the_pool(void **state) {
    fo_stream *stream = *state;
    int64_t limit = stream->device->memory_limit;
    fo_error err;
    ASSERT_OK(fo_settings_set("hostMemory", "100000000", &err));
    spill_beyond(stream->device, 1);
    stream->device->memory_limit = 300;
    fo_buf got = {0};
    int64_t spilled =
        run_operator(stream, "window", "string",
                     "(keys (0 ascending nulls-last)) (partition-keys 0) (functions rank)",
                     "'a';'a';|'b';'c';|'c';", &got);
    assert_string_equal(fo_buf_str(&got).data, "'a',1;'a',1;'b',3;'c',4;'c',4;");
    assert_true(spilled > 0);
    fo_buf_release(&got);
    stream->device->memory_limit = limit;
    spill_beyond(stream->device, 0);
    ASSERT_OK(fo_settings_set("hostMemory", "", &err));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(a_window_partition_overflows_the_pool),
        ON_BOTH_DEVICES(spilling_changes_no_answer),
        ON_THE_GPU(nor_does_the_annex),
        ON_THE_GPU(nor_does_an_annex_that_fills_up),
        ON_THE_GPU(nor_does_a_system_that_pins_nothing),
        ON_THE_GPU(the_disk_comes_after_the_annex),
        ON_THE_GPU(the_annex_reuses_its_slabs),
        {"a bad disk is named", a_bad_disk_is_named, open_cpu_stream, close_stream, NULL},
        ON_BOTH_DEVICES(damage_is_found),
        ON_BOTH_DEVICES(a_task_waits_for_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
