/* The two ways in which a batch leaves a device: as Spark's rows, and as shuffle blocks. */
#include "drive.h"
#include "shuffle/store.h"

#include "column/block.h"
#include "column/rows.h"

#include <string.h>

#define TYPES "boolean tinyint smallint int bigint float double (decimal 38 2) string"
#define ROWS                                                                                       \
    "1,-128,-32768,-1,-9223372036854775808,1.5,-0,-99999999999999999999999999999999999999,'';"     \
    "null,null,null,null,null,null,null,null,null;"                                                \
    "0,127,32767,2147483647,1,nan,inf,128,'nine char';"

static void assert_prints(fo_stream *stream, const fo_batch *batch, const char *want) {
    fo_buf got = {0};
    print_batch(stream, batch, &got);
    assert_string_equal(got.data, want);
    fo_buf_release(&got);
}

static void rows_come_back_unchanged(void **state) {
    fo_operator *out = open_operator(*state, "to-rows", TYPES, "");
    fo_operator *in = open_operator(*state, "from-rows", TYPES, "");
    give_rows(out, TYPES, ROWS);
    assert_int_equal(step(out), FO_EVENT_OUTPUT);
    fo_operator_give(in, out->out);
    assert_int_equal(step(in), FO_EVENT_OUTPUT);
    assert_prints(*state, in->out.batch, ROWS);
    assert_int_equal(step(out), FO_EVENT_INPUT);
    fo_operator_close(in);
    fo_operator_close(out);
}

static void rows_have_sparks_layout(void **state) {
    static const uint64_t want[] = {64,     2,      0xffffffff, 0, 40ULL << 32 | 2, 48ULL << 32 | 2,
                                    0x6968, 0x8000, 0};
    const char *types = "int string string (decimal 20 0)";
    fo_operator *op = open_operator(*state, "to-rows", types, "");
    give_rows(op, types, "-1,null,'hi',128;");
    assert_int_equal(step(op), FO_EVENT_OUTPUT);
    assert_int_equal(op->out.bytes.len, sizeof want);
    assert_memory_equal(op->out.bytes.data, want, sizeof want);
    fo_operator_close(op);
}

static void rows_that_do_not_add_up_are_refused(void **state) {
    static const struct {
        uint64_t words[3];
        int64_t count;
    } cases[] = {{{16}, 2}, {{8}, 1}, {{24}, 1}, {{UINT64_MAX - 7}, 1}, {{15}, 1}};
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        fo_bytes bytes = {(const uint8_t *)cases[i].words, sizeof cases[i].words};
        fo_batch *batch;
        fo_error err;
        assert_int_equal(
            fo_rows_read(*state, &(fo_rep){FO_I32}, 1, bytes, cases[i].count, &batch, &err),
            FO_INVALID);
    }
}

/* Prints each block as its partition, a colon and its rows. */
static void print_blocks(fo_operator *writer, const char *types, fo_buf *out) {
    while (step(writer) == FO_EVENT_OUTPUT) {
        fo_operator *reader = open_operator(writer->stream, "unpack", types, "");
        fo_operator_give(reader, writer->out);
        fo_operator_end_input(reader);
        fo_buf_printf(out, "%d:", (int)writer->out.tag);
        bool is_padding = writer->out.count == 0;
        assert_int_equal(step(reader) == FO_EVENT_OUTPUT, !is_padding);
        if (!is_padding) print_batch(writer->stream, reader->out.batch, out);
        fo_operator_close(reader);
    }
}

static void assert_shuffles(fo_stream *stream, const char *types, const char *carried,
                            const char *details, const char *rows, const char *want) {
    fo_operator *writer = open_operator(stream, "partition", types, details);
    fo_buf got = {0};
    give_rows(writer, types, rows);
    print_blocks(writer, carried, &got);
    assert_string_equal(got.data, want);
    fo_buf_release(&got);
    fo_operator_close(writer);
}

static void blocks_come_back_unchanged(void **state) {
    assert_shuffles(*state, TYPES, TYPES, "(partitions 1) (carry 9) (single)", ROWS, "0:" ROWS);
}

/* Spark gives -559580957 for hash(1), 42 for hash(null) and -1321691492 for
 * hash('Spark', 123, 2). */
static void hashes_are_sparks(void **state) {
    assert_shuffles(*state, "int", "int", "(partitions 1000) (carry 1) (hash 0)", "1;null;1;",
                    "42:null;43:1;1;");
    assert_shuffles(*state, "string int int", "string", "(partitions 1000) (carry 1) (hash 0 1 2)",
                    "'Spark',123,2;", "508:'Spark';");
}

#define INT_ROW(byte)                                                                              \
    "\\10\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\" byte                      \
    "\\00\\00\\00\\00\\00\\00\\00"

static void a_bound_belongs_to_the_range_that_it_ends(void **state) {
    assert_shuffles(
        *state, "int", "int",
        "(partitions 3) (carry 1) (range (keys (0 ascending nulls-first)) (bounds 2 \"" INT_ROW(
            "02") INT_ROW("05") "\"))",
        "6;2;3;null;5;1;", "0:2;null;1;1:3;5;2:6;");
}

static void many_rows_keep_their_order_in_each_partition(void **state) {
    fo_buf input = {0}, want = {0};
    for (int i = 0; i < 5000; i++) fo_buf_printf(&input, "%d,%s;", i, i % 3 ? "1" : "null");
    for (int ones = 0; ones < 2; ones++) {
        fo_buf_printf(&want, "%d:", 42 + ones);
        for (int i = 0; i < 5000; i++)
            if ((i % 3 != 0) == ones) fo_buf_printf(&want, "%d;", i);
    }
    assert_shuffles(*state, "int int", "int", "(partitions 1000) (carry 1) (hash 1)", input.data,
                    want.data);
    fo_buf_release(&input);
    fo_buf_release(&want);
}

static void a_block_that_is_cut_short_is_damaged(void **state) {
    fo_operator *writer =
        open_operator(*state, "partition", "int string", "(partitions 1) (carry 2) (single)");
    give_rows(writer, "int string", "null,'one';2,null;");
    assert_int_equal(step(writer), FO_EVENT_OUTPUT);
    for (size_t size = 0; size < writer->out.bytes.len; size++) {
        fo_block_reader reader = {.reps = (fo_rep[]){FO_I32, FO_TEXT}, .column_count = 2};
        fo_error err;
        assert_int_equal(
            fo_block_reader_add(&reader, (fo_bytes){writer->out.bytes.data, size}, &err),
            FO_CORRUPT);
        fo_block_reader_release(&reader);
    }
    fo_operator_close(writer);
}

#define STORED_TYPES "int string"

/* A card with an annex has room in its pool for the first batch only. */
static int64_t store(fo_stream *stream, const char *first, const char *second) {
    bool has_annex = stream->device->annex_limit > 0;
    fo_operator *op = open_operator(stream, "partition", STORED_TYPES,
                                    has_annex ? "(partitions 3) (carry 2) (given 0) (store 1)"
                                              : "(partitions 3) (carry 2) (given 0) (store)");
    const char *batches[] = {first, second};
    for (size_t b = 0; b < FO_COUNT(batches); b++) {
        give_rows(op, STORED_TYPES, batches[b]);
        assert_int_equal(step(op), FO_EVENT_INPUT);
    }
    fo_operator_end_input(op);
    assert_int_equal(step(op), FO_EVENT_OUTPUT);
    int64_t number = -op->out.tag;
    assert_int_equal(op->metrics[FO_METRIC_SPILLED_BYTES] > 0, has_annex);
    fo_operator_close(op);
    return number;
}

static void stored_outputs_reach_either_device(void **state) {
    fo_device *cpu;
    fo_stream on_cpu, reader;
    fo_error err;
    ASSERT_OK(fo_device_get("cpu", &cpu, &err));
    ASSERT_OK(fo_stream_open(cpu, &on_cpu, &err));
    int64_t numbers[] = {store(*state, "2,'a';0,'b';1,null;", "1,'c';2,'';"),
                         store(&on_cpu, "0,'d';", "2,'e';1,'f';")};
    fo_stream_close(&on_cpu);
    fo_stream_leave(*state);

    fo_buf details = {0};
    fo_buf_printf(&details, "(partitions 1 3) (outputs %lld %lld)", (long long)numbers[0],
                  (long long)numbers[1]);
    fo_device *devices[] = {cpu, ((fo_stream *)*state)->device};
    for (size_t d = 0; d < FO_COUNT(devices); d++) {
        ASSERT_OK(fo_stream_open(devices[d], &reader, &err));
        fo_operator *op = open_operator(&reader, "fetch", STORED_TYPES, fo_buf_str(&details).data);
        for (size_t n = 0; d == 1 && n < FO_COUNT(numbers); n++) fo_store_drop(numbers[n]);
        fo_buf got = {0};
        while (step(op) == FO_EVENT_OUTPUT) print_batch(&reader, op->out.batch, &got);
        assert_string_equal(fo_buf_str(&got).data, "1,null;1,'c';2,'a';2,'';1,'f';2,'e';");
        fo_buf_release(&got);
        fo_operator_close(op);
        fo_stream_close(&reader);
    }
    fo_buf_release(&details);
}

static void outputs_in_the_annex_do_too(void **state) {
    annex_up_to(((fo_stream *)*state)->device, 1 << 20);
    stored_outputs_reach_either_device(state);
}

static void blocks_come_after_a_full_annex(void **state) {
    fo_stream *stream = *state;
    annex_up_to(stream->device, 1);
    fo_operator *writer = open_operator(stream, "partition", STORED_TYPES,
                                        "(partitions 2) (carry 2) (given 0) (store 1)");
    const char *batches[] = {"0,'pool';", "1,'annex';", "1,'block';1,null;"};
    fo_buf got = {0}, details = {0};
    for (size_t b = 0; b < FO_COUNT(batches); b++) {
        give_rows(writer, STORED_TYPES, batches[b]);
        print_blocks(writer, STORED_TYPES, &got);
    }
    assert_string_equal(fo_buf_str(&got).data, "1:0:1:1,'block';1,null;");
    assert_true(writer->metrics[FO_METRIC_SPILLED_BYTES] > 0);
    fo_operator_end_input(writer);
    assert_int_equal(step(writer), FO_EVENT_OUTPUT);
    int64_t number = -writer->out.tag;
    fo_operator_close(writer);

    fo_buf_printf(&details, "(partitions 0 2) (outputs %lld)", (long long)number);
    fo_operator *reader = open_operator(stream, "fetch", STORED_TYPES, fo_buf_str(&details).data);
    got.len = 0;
    while (step(reader) == FO_EVENT_OUTPUT) print_batch(stream, reader->out.batch, &got);
    assert_string_equal(fo_buf_str(&got).data, "0,'pool';1,'annex';");
    fo_operator_close(reader);
    fo_store_drop(number);
    fo_buf_release(&details);
    fo_buf_release(&got);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(stored_outputs_reach_either_device),
        ON_THE_GPU(outputs_in_the_annex_do_too),
        ON_THE_GPU(blocks_come_after_a_full_annex),
        ON_BOTH_DEVICES(rows_come_back_unchanged),
        ON_BOTH_DEVICES(rows_have_sparks_layout),
        ON_BOTH_DEVICES(rows_that_do_not_add_up_are_refused),
        ON_BOTH_DEVICES(blocks_come_back_unchanged),
        ON_BOTH_DEVICES(hashes_are_sparks),
        ON_BOTH_DEVICES(a_bound_belongs_to_the_range_that_it_ends),
        ON_BOTH_DEVICES(many_rows_keep_their_order_in_each_partition),
        ON_BOTH_DEVICES(a_block_that_is_cut_short_is_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
