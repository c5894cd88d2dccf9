/* Nested columns, from pages that are cut anywhere, even inside a row. */
#include "parquet_scan.h"
#include "parquet_writer.h"

enum { ROWS = 60, MOST_ENTRIES = 1000, WORD = 8 };

/* map<int, string>. Every fifth is null, row n has n % 7 pairs, and every third value is null. */
#define MAP_COLUMN "(map (columns (stored int int32) (stored string bytes optional)) optional)"

typedef struct entry {
    uint8_t repeat, level; /* as the values have them; a key's level is at most 2 */
    int32_t key;
} entry;

static int32_t pairs_in(int32_t row) { return row == 31 ? 150 : row % 7; }
static bool has_value(int32_t key) { return key % 3 != 0; }

static size_t list_entries(entry *entries) {
    size_t count = 0;
    for (int32_t row = 0; row < ROWS; row++) {
        bool empty = row % 5 == 0 || pairs_in(row) == 0;
        if (empty) entries[count++] = (entry){0, row % 5 != 0, 0};
        for (int32_t i = 0; !empty && i < pairs_in(row); i++)
            entries[count++] = (entry){i > 0, has_value(row + i) ? 3 : 2, row + i};
    }
    return count;
}

static void put_word(fo_buf *out, uint64_t word) { fo_buf_append(out, &word, WORD); }

static void put_array_header(fo_buf *out, int32_t row, bool has_nulls) {
    put_word(out, (uint64_t)pairs_in(row));
    for (int32_t first = 0; first < pairs_in(row); first += 64) {
        uint64_t nulls = 0;
        for (int32_t i = first; i < FO_MIN(first + 64, pairs_in(row)); i++)
            nulls |= (uint64_t)(has_nulls && !has_value(row + i)) << (i - first);
        put_word(out, nulls);
    }
}

/* Spark's UnsafeMapData. A value is its key in three digits. */
static void put_map(fo_buf *out, int32_t row) {
    uint64_t count = (uint64_t)pairs_in(row), header = 1 + (count + 63) / 64, used = header + count;
    put_word(out, WORD * (header + (count + 1) / 2));
    put_array_header(out, row, false);
    for (int32_t i = 0; i < pairs_in(row); i++) fo_buf_append(out, &(int32_t){row + i}, 4);
    if (count % 2) fo_buf_append(out, &(int32_t){0}, 4);
    put_array_header(out, row, true);
    for (int32_t i = 0; i < pairs_in(row); i++)
        put_word(out, has_value(row + i) ? WORD * used++ << 32 | 3 : 0);
    for (int32_t i = 0; i < pairs_in(row); i++) {
        if (!has_value(row + i)) continue;
        fo_buf_printf(out, "%03d", row + i);
        fo_buf_append(out, &(uint64_t){0}, WORD - 3);
    }
}

static void write_leaf_page(fo_buf *file, const entry *entries, size_t count, bool keys) {
    fo_buf repeats = {0}, levels = {0}, values = {0};
    for (const entry *at = entries; at < entries + count; at++) {
        fo_buf_append(&repeats, (uint8_t[]){2, at->repeat}, 2);
        fo_buf_append(&levels, (uint8_t[]){2, keys ? FO_MIN(at->level, 2) : at->level}, 2);
        if (at->level < (keys ? 2 : 3)) continue;
        fo_buf_append(&values, &(int32_t){keys ? at->key : 3}, 4);
        if (!keys) fo_buf_printf(&values, "%03d", at->key);
    }
    write_page(file, FO_CODEC_NONE,
               (test_page){keys ? FO_PAGE_V2 : FO_PAGE_V1, FO_ENCODING_PLAIN, (int32_t)count,
                           fo_buf_bytes(&levels), fo_buf_bytes(&values), fo_buf_bytes(&repeats)});
    fo_buf_release(&repeats);
    fo_buf_release(&levels);
    fo_buf_release(&values);
}

static void write_maps(size_t page_entries, fo_buf *file, fo_buf *description) {
    entry entries[MOST_ENTRIES];
    size_t count = list_entries(entries);
    fo_buf_printf(description, "(parquet (columns %s) (groups (group %d", MAP_COLUMN, ROWS);
    for (int keys = 1; keys >= 0; keys--, page_entries += 5) {
        size_t start = file->len;
        for (size_t first = 0; first < count; first += page_entries)
            write_leaf_page(file, entries + first, FO_MIN(page_entries, count - first), keys);
        fo_buf_printf(description, " (UNCOMPRESSED %zu %zu %zu)", start, file->len - start, count);
    }
    fo_buf_printf(description, ")))");
}

static void maps_have_sparks_bytes(void **state) {
    static const struct {
        size_t page_entries;
        int64_t batch_rows, batch_bytes;
    } shapes[] = {{1000, 100, 99999}, {1000, 1, 99999}, {1, 9, 1}, {13, 9, 500}, {40, 100, 1}};
    fo_buf want = {0};
    for (int32_t row = 0; row < ROWS; row++) {
        fo_buf_printf(&want, row % 5 ? "'" : "null");
        if (row % 5) put_map(&want, row);
        fo_buf_printf(&want, row % 5 ? "';" : ";");
    }
    for (size_t i = 0; i < FO_COUNT(shapes); i++) {
        fo_buf file = {0}, description = {0};
        write_maps(shapes[i].page_entries, &file, &description);
        outcome got = scan_in_batches(*state, &description, &file, shapes[i].batch_rows,
                                      shapes[i].batch_bytes);
        if (got.status != FO_OK || !fo_str_equal(fo_buf_str(&got.rows), fo_buf_str(&want)))
            fail_msg("shape %zu: status %d", i, (int)got.status);
        assert_in_range(got.largest, 1, shapes[i].batch_rows);
        fo_buf_release(&got.rows);
        fo_buf_release(&file);
        fo_buf_release(&description);
    }
    fo_buf_release(&want);
}

/* The sanitizers check these. Most changes to a level make the leaves disagree. */
static void mutated_levels_are_survived(void **state) {
    fo_stream *stream = *state;
    uint64_t seed = 5;
    int refused = 0, rounds = stream->device->is_gpu ? 40 : 1000;
    for (int round = 0; round < rounds; round++) {
        fo_buf file = {0}, description = {0};
        write_maps(50, &file, &description);
        if (!file.data || file.len == 0) break; /* and the last check fails */
        ((uint8_t *)file.data)[next_random(&seed) % file.len] ^= 1U << round % 2;
        outcome got = scan_in_batches(stream, &description, &file, 25, 2000);
        refused += got.status == FO_CORRUPT;
        fo_buf_release(&got.rows);
        fo_buf_release(&file);
        fo_buf_release(&description);
    }
    assert_in_range(refused, rounds / 10, rounds - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(maps_have_sparks_bytes),
        ON_BOTH_DEVICES(mutated_levels_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
