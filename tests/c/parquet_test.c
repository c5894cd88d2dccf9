/* The `parquet` operator, on pages that are written here. tests/spark has whole files. */
#include "parquet_scan.h"
#include "parquet_writer.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define BYTES(text) {(const uint8_t *)(text), sizeof(text) - 1}
#define NONE {NULL, 0}

enum { PLAIN = 0, RLE = 3, DELTAS = 5, LENGTHS = 6, PREFIXED = 7, INDICES = 8, STREAM_SPLIT = 9 };

static outcome scan_chunk(fo_stream *stream, const char *column, fo_codec codec, int32_t rows,
                          const fo_buf *chunk) {
    fo_buf description = {0};
    fo_buf_printf(&description, "(parquet (columns (stored %s)) (groups (group %d (%s 0 %zu))))",
                  column, rows, codec_names[codec], chunk->len);
    outcome result = scan_file(stream, &description, chunk);
    fo_buf_release(&description);
    return result;
}

typedef struct page_case {
    const char *why, *column;
    int encoding;
    int32_t rows;
    fo_bytes levels, values;
    const char *want; /* NULL if the page is for Spark */
    int32_t entries;
    fo_bytes dictionary;
} page_case;

/* Deltas in blocks of 8: the count, the first value, the least delta, a width, and the rest. */
#define DELTA_BLOCK "\x08\x01"
#define ONES "\xff\xff\xff\xff"
#define ZEROS "\0\0\0\0"

/* clang-format off */
#define PAGE(why, column, encoding, rows, levels, values, want) \
    {why, column, encoding, rows, BYTES(levels), BYTES(values), want, 0, NONE}
#define INDEXED(why, column, entries, dictionary, rows, levels, values, want) \
    {why, column, INDICES, rows, BYTES(levels), BYTES(values), want, entries, BYTES(dictionary)}

static const page_case page_cases[] = {
    PAGE("ints", "int int32", PLAIN, 2, "", "\x07\0\0\0" ONES, "7;-1;"),
    PAGE("too few ints", "int int32", PLAIN, 2, "", "\x07\0\0\0\xff", NULL),
    PAGE("packed levels", "int int32 optional", PLAIN, 4, "\x03\x06", "\x07\0\0\0" ONES, "null;7;-1;null;"),
    PAGE("runs of levels", "int int32 optional", PLAIN, 3, "\x04\0\x02\x01", ONES, "null;null;-1;"),
    PAGE("only nulls", "string bytes optional", PLAIN, 2, "\x04\0", "", "null;null;"),
    PAGE("too few levels", "int int32 optional", PLAIN, 3, "\x04\0", "", "raise"),
    PAGE("levels cut short", "int int32 optional", PLAIN, 3, "\x04\0\x03", "", NULL),
    PAGE("a level of 2", "int int32 optional", PLAIN, 1, "\x02\x02", ONES, NULL),
    PAGE("an empty run", "int int32 optional", PLAIN, 1, "\0\0\x02\x01", ONES, "-1;"),
    PAGE("booleans", "boolean boolean", PLAIN, 9, "", "\x05\x01", "1;0;1;0;0;0;0;0;1;"),
    PAGE("runs of booleans", "boolean boolean", RLE, 4, "", "\x04\0\0\0\x04\x01\x03\x02", "1;1;0;1;"),
    PAGE("runs of ints", "int int32", RLE, 2, "", "\x02\0\0\0\x04\x01", NULL),
    PAGE("split streams", "float float", STREAM_SPLIT, 1, "", ZEROS, NULL),
    PAGE("tinyints", "tinyint int32", PLAIN, 2, "", "\x80\xff\xff\xff\x7f\0\0\0", "-128;127;"),
    PAGE("a tinyint too large", "tinyint int32", PLAIN, 1, "", "\x80\0\0\0", NULL),
    PAGE("an int as a double", "double int32", PLAIN, 1, "", ONES, "-1;"),
    PAGE("a float as a double", "double float", PLAIN, 1, "", "\0\0\xc0\x3f", "1.5;"),
    PAGE("unsigned 32", "bigint int32 unsigned", PLAIN, 1, "", ONES, "4294967295;"),
    PAGE("unsigned 64", "(decimal 20 0) int64 unsigned", PLAIN, 1, "", ONES ONES, "18446744073709551615;"),
    PAGE("milliseconds", "timestamp int64 (times 1 3)", PLAIN, 1, "", ONES ONES, "-1000;"),
    PAGE("too many milliseconds", "timestamp int64 (times 1 3)", PLAIN, 1, "", ONES "\0\0\0\x7f", NULL),
    PAGE("a date as a time", "timestamp_ntz int32 (times 864 8)", PLAIN, 1, "", ONES, "-86400000000;"),
    PAGE("a modern date", "date int32 (least -1)", PLAIN, 1, "", ONES, "-1;"),
    PAGE("an ancient date", "date int32 (least -1)", PLAIN, 1, "", "\xfe\xff\xff\xff", NULL),
    PAGE("INT96", "timestamp int96", PLAIN, 1, "", "\xd1\x07\0\0" ZEROS "\x8d\x3d\x25\0", "86400000002;"),
    PAGE("fixed decimals", "(decimal 5 2) (fixed 2)", PLAIN, 2, "", "\xff\x7f\x01\0", "-129;256;"),
    PAGE("a decimal rescaled", "(decimal 38 30) bytes (times 1 30)", PLAIN, 1, "", "\x01\0\0\0\xfe",
         "-2000000000000000000000000000000;"),
    PAGE("a decimal too large", "(decimal 2 0) int32", PLAIN, 1, "", "\x64\0\0\0", NULL),
    PAGE("an empty decimal", "(decimal 9 0) bytes", PLAIN, 1, "", ZEROS, NULL),
    PAGE("strings", "string bytes", PLAIN, 3, "", "\x02\0\0\0hi" ZEROS "\x01\0\0\0z", "'hi';'';'z';"),
    PAGE("a string cut short", "string bytes", PLAIN, 1, "", "\x03\0\0\0hi", NULL),
    PAGE("a negative length", "string bytes", PLAIN, 1, "", ONES "hi", NULL),
    PAGE("fixed bytes", "binary (fixed 2)", PLAIN, 2, "", "wxyz", "'wx';'yz';"),
    PAGE("deltas", "int int32", DELTAS, 4, "", DELTA_BLOCK "\x04\x14\x01\x02\x1c\0", "10;9;11;11;"),
    PAGE("deltas that wrap", "int int32", DELTAS, 2, "", DELTA_BLOCK "\x02\xfe\xff\xff\xff\x0f\x02\0",
         "2147483647;-2147483648;"),
    PAGE("one delta too few", "int int32", DELTAS, 2, "", DELTA_BLOCK "\x01\x14", NULL),
    PAGE("deltas too wide", "int int32", DELTAS, 2, "", DELTA_BLOCK "\x02\0\0\x41", NULL),
    PAGE("no miniblocks", "int int32", DELTAS, 1, "", "\x08\0\x01\0", NULL),
    PAGE("lengths", "string bytes optional", LENGTHS, 3, "\x03\x05", DELTA_BLOCK "\x02\x02\x02\0xyz",
         "'x';null;'yz';"),
    PAGE("lengths too long", "string bytes", LENGTHS, 2, "", DELTA_BLOCK "\x02\x02\x02\0xy", NULL),
    PAGE("prefixes", "string bytes optional", PREFIXED, 4, "\x03\x0e",
         DELTA_BLOCK "\x03\0\x02\0" DELTA_BLOCK "\x03\x02\0\0xyz", "null;'x';'xy';'xyz';"),
    PAGE("a prefix too long", "string bytes", PREFIXED, 2, "",
         DELTA_BLOCK "\x02\0\x04\0" DELTA_BLOCK "\x02\x02\0\0xy", NULL),
    PAGE("no dictionary", "int int32", INDICES, 1, "", "\0", NULL),
    INDEXED("a dictionary", "string bytes optional", 2, "\x01\0\0\0x\x02\0\0\0yz", 5, "\x03\x1b",
            "\x01\x04\x01\x03\x02", "'yz';'yz';null;'x';'yz';"),
    INDEXED("indices of no bits", "smallint int32", 1, ONES, 2, "", "\0", "-1;-1;"),
    INDEXED("an empty dictionary", "int int32 optional", 0, "", 2, "\x04\0", "", "null;null;"),
    INDEXED("an index too large", "int int32", 1, ONES, 2, "", "\x01\x03\x02", NULL),
    INDEXED("indices too wide", "int int32", 1, ONES, 1, "", "\x21\x02" ZEROS "\0", NULL),
};
/* clang-format on */

static fo_buf write_case(const page_case *test, fo_page_kind kind, fo_codec codec) {
    fo_buf chunk = {0};
    if (test->dictionary.data)
        write_page(
            &chunk, codec,
            (test_page){FO_PAGE_DICTIONARY, PLAIN, test->entries, NONE, test->dictionary, NONE});
    write_page(&chunk, codec,
               (test_page){kind, test->encoding, test->rows, test->levels, test->values, NONE});
    return chunk;
}

static void pages_decode_or_are_refused(void **state) {
    for (size_t i = 0; i < 2 * FO_COUNT(page_cases); i++) {
        const page_case *test = &page_cases[i / 2];
        fo_codec codec = (fo_codec)(i % 7 % FO_COUNT(codec_names));
        fo_buf chunk = write_case(test, i % 2 ? FO_PAGE_V2 : FO_PAGE_V1, codec);
        outcome got = scan_chunk(*state, test->column, codec, test->rows, &chunk);
        if ((got.status == FO_OK) != (test->want != NULL) ||
            strcmp(got.rows.data, test->want ? test->want : "") != 0)
            fail_msg("%s: status %d, rows %s", test->why, (int)got.status, got.rows.data);
        fo_buf_release(&got.rows);
        fo_buf_release(&chunk);
    }
}

static void lz4_distances_are_checked(void **state) {
    for (int distance = 0; distance < 2; distance++) {
        uint8_t out[18], block[] = "\x10z?\0\xd0thirteen more";
        block[2] = (uint8_t)distance;
        fo_error err;
        fo_status status = fo_codec_decompress(
            FO_CODEC_LZ4_RAW, (fo_bytes){block, sizeof block - 1}, out, sizeof out, &err);
        assert_int_equal(status, distance ? FO_OK : FO_CORRUPT);
    }
}

/* Neither device may crash, and they must agree. */
static void mutated_pages_agree(void **state) {
    fo_stream cpu;
    fo_device *device;
    fo_error err;
    ASSERT_OK(fo_device_get("cpu", &device, &err));
    ASSERT_OK(fo_stream_open(device, &cpu, &err));
    uint64_t seed = 4;
    int accepted = 0, rounds = 1500;
    for (int round = 0; round < rounds; round++) {
        const page_case *test = &page_cases[next_random(&seed) % FO_COUNT(page_cases)];
        fo_codec codec = round % 8 ? FO_CODEC_NONE : (fo_codec)(round / 8 % FO_COUNT(codec_names));
        fo_buf chunk = write_case(test, round % 3 ? FO_PAGE_V1 : FO_PAGE_V2, codec);
        size_t reach = round % 4 ? FO_MIN(chunk.len, test->values.len + 6) : chunk.len;
        ((uint8_t *)chunk.data)[chunk.len - 1 - next_random(&seed) % reach] ^= 1U << round % 7;
        outcome want = scan_chunk(&cpu, test->column, codec, test->rows, &chunk);
        outcome got = scan_chunk(*state, test->column, codec, test->rows, &chunk);
        if (got.status != want.status ||
            !fo_str_equal(fo_buf_str(&got.rows), fo_buf_str(&want.rows)))
            fail_msg("round %d, %s: %s and %s", round, test->why, want.rows.data, got.rows.data);
        accepted += got.status == FO_OK;
        fo_buf_release(&want.rows);
        fo_buf_release(&got.rows);
        fo_buf_release(&chunk);
    }
    assert_in_range(accepted, rounds / 10, rounds - rounds / 10);
    fo_stream_close(&cpu);
}

/* A table of strings with nulls and of longs, in pages that do not line up. */
enum { TABLE_ROWS = 3000 };

static bool has_text(int32_t row) { return row / 700 % 2 == 0 || row % 3; }

static void write_text_page(fo_buf *file, fo_codec codec, int32_t first, int32_t rows) {
    fo_buf levels = {0}, values = {0};
    for (int32_t row = first; row < first + rows; row++) {
        fo_buf_append(&levels, has_text(row) ? "\x02\x01" : "\x02\0", 2);
        if (!has_text(row)) continue;
        fo_buf_append(&values, &(int32_t){4 + row % 40}, 4);
        fo_buf_printf(&values, "%0*d", 4 + row % 40, row);
    }
    write_page(file, codec,
               (test_page){first % 2 ? FO_PAGE_V2 : FO_PAGE_V1, PLAIN, rows, fo_buf_bytes(&levels),
                           fo_buf_bytes(&values), NONE});
    fo_buf_release(&levels);
    fo_buf_release(&values);
}

static void write_long_page(fo_buf *file, fo_codec codec, int32_t first, int32_t rows) {
    fo_buf values = {0};
    for (int64_t row = first; row < first + rows; row++) fo_buf_append(&values, &row, sizeof row);
    write_page(file, codec,
               (test_page){FO_PAGE_V1, PLAIN, rows, NONE, fo_buf_bytes(&values), NONE});
    fo_buf_release(&values);
}

typedef struct table {
    fo_buf file, description, rows;
} table;

/* Two row groups of the same bytes. `options` go in the description. */
static table write_table(fo_codec codec, const char *options) {
    table made = {0};
    for (int32_t first = 0, rows = 1; first < TABLE_ROWS; first += rows, rows = rows * 7 % 601)
        write_text_page(&made.file, codec, first, FO_MIN(rows, TABLE_ROWS - first));
    size_t middle = made.file.len;
    for (int32_t first = 0; first < TABLE_ROWS; first += 500)
        write_long_page(&made.file, codec, first, 500);
    fo_buf_printf(&made.description,
                  "(parquet %s (columns (null int) (stored string bytes optional) "
                  "(constant string \"k\") (stored bigint int64) (constant smallint \"\\fe\\ff\")) "
                  "(groups",
                  options);
    for (int group = 0; group < 2; group++)
        fo_buf_printf(&made.description, " (group %d (%s 0 %zu) (%s %zu %zu))", TABLE_ROWS,
                      codec_names[codec], middle, codec_names[codec], middle,
                      made.file.len - middle);
    fo_buf_printf(&made.description, "))");
    for (int32_t i = 0; i < 2 * TABLE_ROWS; i++) {
        int32_t row = i % TABLE_ROWS;
        if (has_text(row))
            fo_buf_printf(&made.rows, "null,'%0*d','k',%d,-2;", 4 + row % 40, row, row);
        else
            fo_buf_printf(&made.rows, "null,null,'k',%d,-2;", row);
    }
    return made;
}

/* Scans in small batches, and releases the table. The outcome keeps only the length of its rows,
 * which must be the table's first. */
static outcome scan_table(fo_stream *stream, table *made) {
    outcome got = scan_in_batches(stream, &made->description, &made->file, 700, 20000);
    if (got.status == FO_OK) assert_int_equal(got.rows.len, made->rows.len);
    assert_true(got.rows.len <= made->rows.len);
    assert_memory_equal(got.rows.data, made->rows.data, got.rows.len);
    fo_buf_release(&got.rows);
    fo_buf_release(&made->file);
    fo_buf_release(&made->description);
    fo_buf_release(&made->rows);
    return got;
}

static void batches_are_bounded_where_pages_do_not_line_up(void **state) {
    for (fo_codec codec = FO_CODEC_NONE; codec <= FO_CODEC_ZSTD; codec++) {
        table made = write_table(codec, codec == FO_CODEC_GZIP ? "(rehearse)" : "");
        outcome got = scan_table(*state, &made);
        assert_int_equal(got.status, FO_OK);
        assert_in_range(got.largest, 200, 700);
        assert_in_range(got.batches, 10, 60);
    }
}

static void a_rehearsal_holds_back_a_damaged_group(void **state) {
    for (int rehearses = 0; rehearses < 2; rehearses++) {
        table made = write_table(FO_CODEC_GZIP, rehearses ? "(rehearse)" : "");
        made.file.data[made.file.len - 20] ^= 1;
        outcome got = scan_table(*state, &made);
        assert_int_equal(got.status, FO_CORRUPT);
        assert_int_equal(got.batches == 0, rehearses);
    }
}

/* Bigger than a piece of the card's pinned ring, so that pages lie across pieces. */
static void large_pages_arrive_in_pieces(void **state) {
    enum { PAGES = 3, PAGE_BYTES = 3000017 };
    fo_buf chunk = {0}, want = {0};
    for (int page = 0; page < PAGES; page++) {
        fo_buf values = {0};
        fo_buf_append(&values, &(int32_t){PAGE_BYTES}, 4);
        fo_buf_printf(&values, "%0*d", PAGE_BYTES, page);
        fo_buf_printf(&want, "'%s';", values.data + 4);
        write_page(&chunk, FO_CODEC_ZSTD,
                   (test_page){FO_PAGE_V1, PLAIN, 1, NONE, fo_buf_bytes(&values), NONE});
        fo_buf_release(&values);
    }
    outcome got = scan_chunk(*state, "string bytes", FO_CODEC_ZSTD, PAGES, &chunk);
    assert_true(fo_str_equal(fo_buf_str(&got.rows), fo_buf_str(&want)));
    fo_buf_release(&got.rows);
    fo_buf_release(&want);
    fo_buf_release(&chunk);
}

static void save(int descriptor, const fo_buf *bytes) {
    assert_int_equal(pwrite(descriptor, bytes->data, bytes->len, 0), bytes->len);
}

static fo_buf hadoop_checksums(const fo_buf *file) {
    fo_buf sums = {0};
    fo_buf_append(&sums, "crc\0\0\0\x02\0", 8);
    for (size_t at = 0; at < file->len; at += 512) {
        uLong sum = crc32(0, (uint8_t *)file->data + at, (uInt)FO_MIN(512, file->len - at));
        fo_buf_append(&sums, &(uint32_t){__builtin_bswap32((uint32_t)sum)}, 4);
    }
    return sums;
}

static void local_files_are_checked(void **state) {
    enum { SOUND, CHANGED, TRUNCATED, MISSING, HARMS };
    static const fo_status want[HARMS] = {FO_OK, FO_CORRUPT, FO_CORRUPT, FO_IO};
    for (int harm = SOUND; harm < HARMS; harm++) {
        char path[] = "/tmp/flashover-parquet-XXXXXX", sums_path[] = "/tmp/flashover-crc-XXXXXX";
        int data = mkstemp(path), checksums = mkstemp(sums_path);
        fo_buf options = {0};
        fo_buf_printf(&options, "(file \"%s\") (checksums \"%s\")", path, sums_path);
        table made = write_table(FO_CODEC_NONE, options.data);
        fo_buf sums = hadoop_checksums(&made.file);
        if (harm == CHANGED) made.file.data[made.file.len - 1] = 1;
        if (harm == TRUNCATED) made.file.len--;
        if (harm == MISSING) unlink(path);
        save(data, &made.file);
        save(checksums, &sums);
        assert_int_equal(scan_table(*state, &made).status, want[harm]);
        close(data);
        close(checksums);
        unlink(path);
        unlink(sums_path);
        fo_buf_release(&sums);
        fo_buf_release(&options);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(pages_decode_or_are_refused),
        cmocka_unit_test(lz4_distances_are_checked),
        ON_BOTH_DEVICES(batches_are_bounded_where_pages_do_not_line_up),
        ON_BOTH_DEVICES(a_rehearsal_holds_back_a_damaged_group),
        ON_BOTH_DEVICES(large_pages_arrive_in_pieces),
        ON_BOTH_DEVICES(local_files_are_checked),
        cmocka_unit_test_setup_teardown(mutated_pages_agree, open_gpu_stream, close_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
