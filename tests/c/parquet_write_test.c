/* What the writer encodes, the scan must read back: whole, and from the middle of its pages. */
#include "drive.h"
#include "formats/parquet/encode.h"
#include "formats/parquet/snappy.h"
#include "parquet_scan.h"
#include "parquet_writer.h"

#include <snappy-c.h>
#include <string.h>

enum { ROWS = 1500, BATCH_ROWS = 333 };

#define TYPES "bigint string boolean (decimal 30 2) timestamp double"
#define COLUMNS                                                                                    \
    "(columns (stored bigint int64) (stored string bytes optional) (stored boolean boolean "       \
    "optional) (stored (decimal 30 2) (fixed 13) optional) (stored timestamp int96) (stored "      \
    "double double))"

static void print_row(fo_buf *out, int row, uint64_t *seed) {
    int random = (int)(next_random(seed) % 1000);
    fo_buf_printf(out, "%d,", row / 20 % 3 ? row / 11 : -random);
    fo_buf_printf(out, row / 150 == 4 || random < 99 ? "null," : "'w%d',",
                  row < 900 ? random % 4 : row);
    fo_buf_printf(out, "%s,", random % 3 == 0 ? "null" : random % 2 ? "1" : "0");
    fo_buf_printf(out, "%d,%lld,%d.5;", random * 977 - 500000, (row - 700) * 9876543210987LL,
                  random % 9);
}

/* The pages as a file, and the description of its row groups. */
typedef struct written {
    fo_buf file, groups;
    int64_t entries, group_count, indexed_pages;
    size_t chunk_start;
} written;

static void add_page(written *out, fo_codec codec, fo_parcel page) {
    fo_page_record record;
    memcpy(&record, page.bytes.data, sizeof record);
    assert_int_equal(fo_page_record_size(&record), page.bytes.len);
    if (page.count)
        fo_buf_printf(&out->groups, "%s(group %d", out->group_count++ ? ")" : "", (int)page.count);
    fo_buf body = {0};
    fo_bytes stored = {page.bytes.data + page.bytes.len - record.stored_size,
                       (size_t)record.stored_size};
    fo_error err;
    ASSERT_OK(fo_codec_decompress(codec, stored, fo_buf_extend(&body, (size_t)record.size),
                                  (size_t)record.size, &err));
    bool is_data = record.kind != FO_RECORD_DICTIONARY,
         is_indexed = record.kind == FO_RECORD_INDICES;
    write_page(&out->file, FO_CODEC_NONE,
               (test_page){is_data ? FO_PAGE_V1 : FO_PAGE_DICTIONARY,
                           is_indexed ? FO_ENCODING_INDICES : FO_ENCODING_PLAIN, record.entries,
                           .values = fo_buf_bytes(&body)});
    fo_buf_release(&body);
    out->indexed_pages += is_indexed;
    if (is_data) out->entries += record.entries;
    if (out->entries < record.chunk_entries) return;
    fo_buf_printf(&out->groups, " (UNCOMPRESSED %zu %zu)", out->chunk_start,
                  out->file.len - out->chunk_start);
    out->chunk_start = out->file.len;
    out->entries = 0;
}

static written write_rows(fo_stream *stream, fo_codec codec, const char *limits, fo_buf *want) {
    written out = {0};
    fo_buf details = {0}, rows = {0};
    fo_buf_printf(&details, "(data 0 1 2 3 4 5) (keys) " COLUMNS " (codec %s 1) %s",
                  codec_names[codec], limits);
    fo_operator *op = open_operator(stream, "write-parquet", TYPES, details.data);
    uint64_t seed = 1;
    int row = 0;
    for (fo_event event; (event = step(op)) != FO_EVENT_DONE;) {
        if (event == FO_EVENT_OUTPUT && op->out.tag == 0) add_page(&out, codec, op->out);
        if (event != FO_EVENT_INPUT) continue;
        rows.len = 0;
        for (int end = FO_MIN(row + BATCH_ROWS, ROWS); row < end; row++)
            print_row(&rows, row, &seed);
        fo_buf_append(want, rows.data, rows.len);
        if (rows.len)
            give_rows(op, TYPES, rows.data);
        else
            fo_operator_end_input(op);
    }
    fo_operator_close(op);
    fo_buf_release(&details);
    fo_buf_release(&rows);
    return out;
}

static void pages_come_back(void **state) {
    static const struct {
        fo_codec codec;
        const char *limits;
        int64_t least_groups;
    } cases[] = {
        {FO_CODEC_SNAPPY, "", 1},
        {FO_CODEC_ZSTD, "(page-rows 70) (dictionary-bytes 900)", 1},
        {FO_CODEC_NONE, "(page-rows 700) (page-bytes 1000) (group-bytes 15000)", 3},
        {FO_CODEC_GZIP, "(group-rows 701)", 3},
    };
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        fo_buf want = {0}, description = {0};
        written out = write_rows(*state, cases[i].codec, cases[i].limits, &want);
        assert_in_range(out.group_count, cases[i].least_groups, 2 * cases[i].least_groups - 1);
        assert_true(out.indexed_pages > 0);
        fo_buf_printf(&description, "(parquet " COLUMNS " (groups %s)))", out.groups.data);
        outcome read = scan_file(*state, &description, &out.file);
        assert_int_equal(read.status, FO_OK);
        assert_string_equal(read.rows.data, want.data);
        fo_buf *used[] = {&want, &description, &out.file, &out.groups, &read.rows};
        for (size_t k = 0; k < FO_COUNT(used); k++) fo_buf_release(used[k]);
    }
}

/* Noise, long and short repeats, and text, so that every kind of element occurs. */
static void fill_mixture(fo_buf *out, size_t size, uint64_t *seed) {
    while (out->len < size) {
        uint64_t choice = next_random(seed), length = choice / 8 % (choice % 64 ? 30 : 700);
        for (uint64_t i = 0; choice % 8 < 2 && i < length; i++)
            fo_buf_append(out, &(char){(char)(choice % 8 ? next_random(seed) : 0)}, 1);
        fo_buf_printf(out, "GET /images/%d.png HTTP/1.1", (int)(choice % 500));
    }
    out->len = size;
}

static void libsnappy_reads_what_we_compress(void **state) {
    static const int32_t sizes[] = {0, 1, 4, 5, 61, 300, 65535, 65536, 65537, 140000};
    fo_stream *stream = *state;
    uint64_t seed = 7;
    for (size_t i = 0; i < FO_COUNT(sizes); i++) {
        fo_region *region = fo_region_new(stream);
        fo_buf text = {0}, stored = {0};
        size_t size = (size_t)sizes[i], count, room = snappy_max_compressed_length(size);
        fill_mixture(&text, size, &seed);
        fo_text input = fo_text_of(fo_region_upload(region, text.data, size), sizes[i]);
        const fo_text *pieces = fo_snappy_compress(region, &input, 1, &count);
        for (size_t p = 0; p < count; p++) {
            fo_text piece;
            fo_stream_download(stream, &piece, pieces + p, sizeof piece);
            fo_stream_download(stream, fo_buf_extend(&stored, (size_t)piece.size), piece.data,
                               (size_t)piece.size);
        }
        char *back = fo_region_host(region, room);
        assert_int_equal(snappy_uncompress(stored.data, stored.len, back, &size), SNAPPY_OK);
        assert_int_equal(size, text.len);
        assert_memory_equal(back, fo_buf_str(&text).data, size);
        snappy_compress(fo_buf_str(&text).data, size, back, &room);
        assert_in_range(stored.len, 1, room + room / 20 + 4);
        fo_buf_release(&text);
        fo_buf_release(&stored);
        fo_region_release(region);
    }
}

/* A dictionary and then pages of 10 rows, of which the scan is told to skip some. */
static void a_part_of_a_chunk(void **state) {
    static const struct {
        int first_page, pages, skipped, rows;
        const char *want;
    } cases[] = {
        {0, 1, 0, 2, "0;0;"},
        {1, 2, 8, 4, "1;1;2;2;"},
        {3, 1, 9, 1, "3;"},
        {1, 1, 9, 2, NULL},
    };
    fo_buf file = {0};
    size_t ends[5];
    write_page(&file, FO_CODEC_SNAPPY,
               (test_page){FO_PAGE_DICTIONARY, FO_ENCODING_PLAIN, 4,
                           .values = {(const uint8_t *)(int32_t[]){0, 1, 2, 3}, 16}});
    for (uint8_t page = 0; page < 5; page++) {
        ends[page] = file.len;
        write_page(&file, FO_CODEC_SNAPPY,
                   (test_page){FO_PAGE_V1, FO_ENCODING_INDICES, 10,
                               .values = {(uint8_t[]){2, 20, page}, 3}});
    }
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        fo_buf description = {0};
        fo_buf_printf(&description,
                      "(parquet (columns (stored int int32)) (groups (group %d (SNAPPY 0 %zu 50 "
                      "(part %zu %zu %zu %d %d)))))",
                      cases[i].rows, file.len, ends[0], ends[cases[i].first_page],
                      ends[cases[i].first_page + cases[i].pages], cases[i].skipped,
                      10 * cases[i].pages);
        outcome read = scan_file(*state, &description, &file);
        assert_int_equal(read.status, cases[i].want ? FO_OK : FO_CORRUPT);
        assert_string_equal(read.rows.data, cases[i].want ? cases[i].want : "");
        fo_buf_release(&description);
        fo_buf_release(&read.rows);
    }
    fo_buf_release(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(pages_come_back),
        ON_BOTH_DEVICES(libsnappy_reads_what_we_compress),
        ON_BOTH_DEVICES(a_part_of_a_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
