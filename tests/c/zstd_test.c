/* The card's zstd decompressor must give what libzstd gives, and accept nothing that it rejects.
 * The kernels also run on a CPU, which is quick enough for many streams. */
#include "formats/parquet/zstd_card.h"
#include "parquet_scan.h"
#include "parquet_writer.h"

#include <string.h>
#include <zstd.h>

enum { TEXT, COUNTERS, SKEWED, NOISE, ZEROS, MIXED, SHAPES };

static fo_buf sample(int shape, size_t size, uint64_t *seed) {
    fo_buf out = {0};
    for (uint64_t i = 0; out.len < size; i++) {
        uint64_t random = next_random(seed);
        switch (shape == MIXED ? (int)(i / 300 % MIXED) : shape) {
        case TEXT:
            fo_buf_printf(&out, "10.0.%d GET /%.*s HTTP/1.1\n", (int)(random % 99),
                          (int)(random % 23), "images/projects/downloads");
            break;
        case COUNTERS: fo_buf_append(&out, &(uint64_t){i * 3 + random % 2}, 8); break;
        case SKEWED:
            fo_buf_append(
                &out, &(char){(char)(random & random >> 8 & random >> 16 & (size % 2 ? 255 : 7))},
                1);
            break;
        case NOISE: fo_buf_append(&out, &random, 8); break;
        default: fo_buf_append(&out, &(uint64_t){0}, 8);
        }
    }
    out.len = size;
    return out;
}

/* In pieces, as Spark's writer does, if `piece` is less than the whole. */
static fo_buf compressed(fo_str text, int level, size_t piece) {
    fo_buf out = {0};
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    ZSTD_outBuffer to = {fo_buf_extend(&out, 2 * text.len + 99), 2 * text.len + 99, 0};
    for (size_t at = 0; at < text.len; at += piece) {
        ZSTD_inBuffer from = {text.data + at, FO_MIN(piece, text.len - at), 0};
        ZSTD_compressStream2(context, &to, &from,
                             at + piece < text.len ? ZSTD_e_flush : ZSTD_e_end);
    }
    ZSTD_freeCCtx(context);
    out.len = to.pos;
    return out;
}

/* Whether the kernels took the stream, and if so they must have given libzstd's bytes. */
static bool accepts(fo_stream *stream, fo_bytes stored, size_t size) {
    fo_region *region = fo_region_new(stream);
    fo_buf blocks = {0};
    bool damaged = !fo_zstd_list_blocks(stored, (int32_t)size, 0, &blocks);
    fo_inflation job = {fo_region_upload(region, stored.data, stored.len),
                        fo_region_alloc(region, size), (int32_t)stored.len, (int32_t)size};
    if (!damaged) {
        bool *flag = FO_ZEROS(region, bool, 1);
        fo_zstd_decompress(stream, &job, 1, &blocks, flag);
        fo_stream_download(stream, &damaged, flag, sizeof damaged);
    }
    if (!damaged) {
        char *want = fo_region_host(region, size), *got = fo_region_host(region, size);
        fo_stream_download(stream, got, job.out, size);
        assert_int_equal(ZSTD_decompress(want, size, stored.data, stored.len), size);
        assert_true(memcmp(want, got, size) == 0);
    }
    fo_error err;
    ASSERT_OK(fo_stream_check(stream, &err));
    fo_buf_release(&blocks);
    fo_region_release(region);
    return !damaged;
}

static void compressor_output_comes_back(void **state) {
    static const struct {
        size_t size, piece;
        int level;
    } cases[] = {{1, 9, 3},
                 {70, 99, 3},
                 {901, 9999, 19},
                 {20000, 1500, 9},
                 {140001, 1 << 20, 1},
                 {300000, 70000, 3},
                 {280001, 1 << 20, 13},
                 {270000, 1 << 20, -3}};
    fo_stream *stream = *state;
    uint64_t seed = 1;
    for (size_t i = 0; i < (stream->device->is_gpu ? 5 : FO_COUNT(cases)); i++) {
        for (int shape = 0; shape < SHAPES; shape++) {
            fo_buf text = sample(shape, cases[i].size, &seed);
            fo_buf stored = compressed(fo_buf_str(&text), cases[i].level, cases[i].piece);
            if (!accepts(stream, fo_buf_bytes(&stored), text.len))
                fail_msg("case %zu of shape %d was refused", i, shape);
            if (text.len < 1000) assert_false(accepts(stream, fo_buf_bytes(&stored), text.len + 1));
            fo_buf_release(&text);
            fo_buf_release(&stored);
        }
    }
}

static void mutated_streams_agree(void **state) {
    fo_stream *stream = *state;
    uint64_t seed = 2;
    int rounds = stream->device->is_gpu ? 60 : 3000, accepted = 0;
    for (int round = 0; round < rounds; round++) {
        fo_buf text = sample(round % SHAPES, 200 + next_random(&seed) % 4000, &seed);
        fo_buf stored = compressed(fo_buf_str(&text), 1 + round % 5, 2000);
        size_t place = next_random(&seed) % FO_MAX(stored.len, 1);
        stored.data[place] ^= (char)(1 << next_random(&seed) % 7);
        accepted += accepts(stream, fo_buf_bytes(&stored), text.len);
        fo_buf_release(&text);
        fo_buf_release(&stored);
    }
    assert_in_range(accepted, 1, rounds - 1);
}

static void a_scan_of_many_pages(void **state) {
    enum { PAGES = 30, ROWS = 100 };
    fo_buf file = {0}, description = {0}, want = {0};
    for (int32_t page = 0; page < PAGES; page++) {
        int32_t values[ROWS];
        for (int32_t i = 0; i < ROWS; i++) fo_buf_printf(&want, "%d;", values[i] = page * (i % 9));
        write_page(&file, FO_CODEC_ZSTD,
                   (test_page){FO_PAGE_V1, FO_ENCODING_PLAIN, ROWS,
                               .values = {(uint8_t *)values, sizeof values}});
    }
    fo_buf_printf(&description,
                  "(parquet (columns (stored int int32)) (groups (group %d (ZSTD 0 %zu))))",
                  PAGES * ROWS, file.len);
    outcome read = scan_in_batches(*state, &description, &file, PAGES * ROWS, 20000);
    assert_int_equal(read.status, FO_OK);
    assert_string_equal(read.rows.data, want.data);
    fo_buf *used[] = {&file, &description, &want, &read.rows};
    for (size_t i = 0; i < FO_COUNT(used); i++) fo_buf_release(used[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(compressor_output_comes_back),
        ON_BOTH_DEVICES(mutated_streams_agree),
        ON_BOTH_DEVICES(a_scan_of_many_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
