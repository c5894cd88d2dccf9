#include "insight/calls.h"
#include "insight/redact.h"
#include "insight/summary.h"
#include "support.h"

#include <lz4.h>
#include <lz4frame.h>
#include <snappy-c.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { TASKS = 60, BLOCK = 500, ROOM = 2 * BLOCK };

static void write_log(fo_buf *log) {
    fo_buf_printf(log, "{\"Event\":\"SparkListenerApplicationStart\",\"App Name\":\"a\\ud800\"}\n");
    for (int task = 0; task < TASKS; task++)
        fo_buf_printf(log,
                      "{\"Event\":\"SparkListenerTaskEnd\",\"Stage ID\":%d,"
                      "\"Task Metrics\":{\"Executor Run Time\":%d}}\n",
                      task % 3, task);
}

/* Each of these appends one block or frame. */

static void pack_plain(fo_str in, fo_buf *out) { fo_buf_append(out, in.data, in.len); }

static void pack_zstd(fo_str in, fo_buf *out) {
    char packed[ROOM];
    fo_buf_append(out, packed, ZSTD_compress(packed, ROOM, in.data, in.len, 1));
}

static void pack_lz4_frame(fo_str in, fo_buf *out) {
    char packed[ROOM];
    fo_buf_append(out, packed, LZ4F_compressFrame(packed, ROOM, in.data, in.len, NULL));
}

static void pack_gzip(fo_str in, fo_buf *out) {
    Bytef packed[ROOM];
    z_stream z = {
        .next_in = (Bytef *)in.data, .avail_in = in.len, .next_out = packed, .avail_out = ROOM};
    deflateInit2(&z, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    deflate(&z, Z_FINISH);
    fo_buf_append(out, packed, z.total_out);
    deflateEnd(&z);
}

static void pack_lz4_block(fo_str in, fo_buf *out) {
    char packed[ROOM];
    int32_t sizes[3] = {LZ4_compress_default(in.data, packed, (int)in.len, ROOM), (int)in.len};
    fo_buf_printf(out, "LZ4Block%c", 0x25);
    fo_buf_append(out, sizes, sizeof sizes);
    fo_buf_append(out, packed, (size_t)sizes[0]);
}

static void pack_snappy(fo_str in, fo_buf *out) {
    char packed[ROOM];
    size_t size = ROOM;
    snappy_compress(in.data, in.len, packed, &size);
    uint32_t big_endian = __builtin_bswap32((uint32_t)size);
    fo_buf_append(out, "\x82SNAPPY\0\0\0\0\1\0\0\0\1", 16);
    fo_buf_append(out, &big_endian, sizeof big_endian);
    fo_buf_append(out, packed, size);
}

/* Single literals, and copies of one length. */
static void pack_lzf(fo_str in, fo_buf *out) {
    enum { COPY = 12, REACH = 200 };
    uint8_t packed[ROOM];
    size_t size = 0;
    for (size_t at = 0; at < in.len;) {
        size_t from = at - FO_MIN(at, REACH);
        const char *same =
            at + COPY <= in.len ? memmem(in.data + from, at - from, in.data + at, COPY) : NULL;
        packed[size++] = same ? 7 << 5 : 0;
        if (same) packed[size++] = COPY - 9;
        packed[size++] = (uint8_t)(same ? in.data + at - same - 1 : in.data[at]);
        at += same ? COPY : 1;
    }
    fo_buf_append(out, (uint8_t[]){'Z', 'V', 1, size >> 8, size & 255, in.len >> 8, in.len & 255},
                  7);
    fo_buf_append(out, packed, size);
}

static const struct {
    const char *name;
    void (*pack)(fo_str in, fo_buf *out);
} codecs[] = {{"plain", pack_plain}, {"zstd", pack_zstd},     {"lz4 frames", pack_lz4_frame},
              {"gzip", pack_gzip},   {"lz4", pack_lz4_block}, {"snappy", pack_snappy},
              {"lzf", pack_lzf}};

static fo_buf packed_log(size_t codec) {
    fo_buf plain = {0}, packed = {0};
    write_log(&plain);
    for (size_t at = 0; at < plain.len; at += BLOCK)
        codecs[codec].pack((fo_str){plain.data + at, FO_MIN(BLOCK, plain.len - at)}, &packed);
    fo_buf_release(&plain);
    return packed;
}

typedef struct outcome {
    fo_status status;
    double tasks, run_ms;
    bool has_warning;
} outcome;

static outcome read_log(fo_bytes file, size_t piece) {
    fo_log *log = calloc(1, sizeof *log);
    fo_error err;
    outcome got = {FO_OK, 0, 0, false};
    for (size_t at = 0; got.status == FO_OK && at < file.len; at += piece)
        got.status =
            fo_log_take(log, (fo_bytes){file.data + at, FO_MIN(piece, file.len - at)}, &err);
    if (got.status == FO_OK) got.status = fo_log_take_end(log, "file", &err);
    for (size_t s = 0; s < log->history.stage_count; s++) {
        got.tasks += log->history.stages[s].tasks;
        got.run_ms += log->history.stages[s].tallies[FO_TALLY_RUN];
    }
    got.has_warning = log->warnings.len > 0;
    fo_log_release(log);
    free(log);
    return got;
}

static void every_codec_is_read_in_pieces_of_any_size(void **state) {
    for (size_t codec = 0; codec < FO_COUNT(codecs); codec++) {
        fo_buf file = packed_log(codec);
        for (size_t piece = 1; piece < 2 * file.len; piece *= 3) {
            outcome got = read_log(fo_buf_bytes(&file), piece);
            if (got.status != FO_OK || got.has_warning || got.run_ms != TASKS * (TASKS - 1) / 2.0)
                fail_msg("%s in pieces of %zu: %.0f tasks", codecs[codec].name, piece, got.tasks);
        }
        fo_buf_release(&file);
    }
}

static void a_cut_log_keeps_what_came_before(void **state) {
    for (size_t codec = 0; codec < FO_COUNT(codecs); codec++) {
        fo_buf file = packed_log(codec);
        double tasks = 0;
        for (size_t len = 0; len < file.len; len += 23) {
            outcome got = read_log((fo_bytes){(uint8_t *)file.data, len}, BLOCK);
            bool is_at_seam = len > 0 && file.data[len - 1] == '\n';
            if (got.tasks < tasks || !(got.status == FO_UNSUPPORTED || got.has_warning ||
                                       is_at_seam || file.data[len] == '\n'))
                fail_msg("%s cut at %zu: %.0f tasks", codecs[codec].name, len, got.tasks);
            tasks = got.tasks;
        }
        assert_true(tasks > TASKS * 0.8);
        fo_buf_release(&file);
    }
}

static void damage_never_loses_the_blocks_before_it(void **state) {
    uint64_t seed = 1;
    for (size_t codec = 0; codec < FO_COUNT(codecs); codec++) {
        for (int trial = 0; trial < 100; trial++) {
            fo_buf file = packed_log(codec);
            size_t at = file.len - 1 - next_random(&seed) % (file.len / 2 + 1);
            if (file.data) file.data[at] = (char)next_random(&seed);
            outcome got = read_log(fo_buf_bytes(&file), BLOCK);
            if (got.status != FO_OK || got.tasks < TASKS / 4.0)
                fail_msg("%s, trial %d: %.0f tasks", codecs[codec].name, trial, got.tasks);
            fo_buf_release(&file);
        }
    }
}

static void a_line_nested_too_deeply_is_skipped(void **state) {
    fo_buf file = {0};
    write_log(&file);
    memset(fo_buf_extend(&file, 1 << 20), '[', 1 << 20);
    fo_buf_printf(&file, "\n");
    write_log(&file);
    outcome got = read_log(fo_buf_bytes(&file), file.len);
    assert_true(got.has_warning && got.tasks == 2 * TASKS);
    fo_buf_release(&file);
}

static void secrets_are_redacted(void **state) {
    static const struct {
        const char *name, *value, *want;
    } cases[] = {
        {"spark.hadoop.fs.s3a.access.key", "AKIA", "(redacted)"},
        {"spark.executorEnv.DB_PASSWORD", "a b", "(redacted)"},
        {"spark.executorEnv.OPENAI_KEY", "sk", "(redacted)"},
        {"fs.azure.account.key.x.dfs.core.windows.net", "k", "(redacted)"},
        {"spark.sql.shuffle.partitions", "200", "200"},
        {"url", "jdbc:x://me:p@ss@host:5432/db", "jdbc:x://me:(redacted)@host:5432/db"},
        {"url", "abfss://box@account.net:443/a", "abfss://box@account.net:443/a"},
        {"url", "jdbc:x://h?user=me&password=pw&ssl=1",
         "jdbc:x://h?user=me&password=(redacted)&ssl=1"},
        {"options", "-Xmx1g -Dapi.token=abc -Db=1", "-Xmx1g -Dapi.token=(redacted) -Db=1"},
        {"", "job.py --password pw --out x", "job.py --password (redacted) --out x"},
        {"", "Map(secret -> s3, path -> /a)", "Map(secret -> (redacted), path -> /a)"},
        {"", "OPTIONS (password = 'a b', x 1)", "OPTIONS (password = '(redacted)', x 1)"},
        {"", "Authorization: Bearer abc", "Authorization: (redacted)"},
        {"", "Filter (token#1 = a#2)", "Filter (token#1 = a#2)"},
    };
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        fo_buf got = {0};
        fo_redact_setting(fo_str_of(cases[i].name), fo_str_of(cases[i].value), &got);
        assert_string_equal(fo_buf_str(&got).data, cases[i].want);
        fo_buf_release(&got);
    }
}

static void list_call(void *list, const fo_found_call *call) {
    static const char *const kinds[] = {"syntax", "plain",    "pattern",
                                        "sparks", "stateful", "users"};
    fo_buf_printf(list, "%.*s:%s ", FO_STR_ARGS(call->name), kinds[call->callee]);
}

static void calls_are_told_from_names_and_constants(void **state) {
    static const struct {
        const char *text, *want;
    } cases[] = {
        {"[upper(a#1) AS foo(a)#2]", "upper:plain "},
        {"[regexp_extract(a#1, GET (x(\\S+)), 1)]", "regexp_extract:pattern "},
        {"(Contains(a#1, call(me)) AND (rand(7) < 0.5))", "Contains:plain rand:stateful "},
        {"functions=[partial_sum(geo(a#1)), merge_count(1)]", "geo:users sum:plain "},
        {"hashpartitioning(xpath(a#1, b), 200)", "xpath:sparks "},
        {"[HiveSimpleUDF#com.x.Mask(a#1), <lambda>(b#2)#3]",
         "HiveSimpleUDF#com.x.Mask:users <lambda>:users "},
        {"static_invoke(UrlCodec.encode(a#1)), ))) UDF(b#2", "UrlCodec.encode:plain UDF:users "},
    };
    fo_index callees = {0};
    assert_true(fo_callees_load(&callees));
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        fo_buf got = {0};
        fo_calls_visit(&callees, fo_str_of(cases[i].text), list_call, &got);
        assert_string_equal(fo_buf_str(&got).data, cases[i].want);
        fo_buf_release(&got);
    }
    fo_index_release(&callees);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_codec_is_read_in_pieces_of_any_size),
        cmocka_unit_test(a_cut_log_keeps_what_came_before),
        cmocka_unit_test(damage_never_loses_the_blocks_before_it),
        cmocka_unit_test(a_line_nested_too_deeply_is_skipped),
        cmocka_unit_test(secrets_are_redacted),
        cmocka_unit_test(calls_are_told_from_names_and_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
