#include "drive.h"

#include <stdlib.h>
#include <string.h>

#define KEYS "(keys (0 ascending nulls-first) (1 ascending nulls-first)) (partition-keys 1) "
#define OVER(frame, type, totals)                                                                  \
    KEYS "(functions (frame " frame " (totals (columns 2) (aggregate (types " type                 \
         ") (totals " totals ")))))"

static void frames_keep_what_differences_would_lose(void **state) {
    static const operator_case cases[] = {
        {"no rows", "int int", KEYS "(functions rank)", "", ""},
        {"partitions that end with their batches", "int int", KEYS "(functions row_number rank)",
         "null,1;|1,1;|1,1;|1,2;2,2;|3,2;", "null,1,1,1;1,1,1,1;1,1,2,1;1,2,3,3;2,2,1,1;3,2,1,1;"},
        {"a sum recovers from infinity", "int int double",
         OVER("(rows -1) (rows 0)", "double", "(sum 0)"), "1,1,inf;1,2,1;1,3,2;1,4,null;1,5,null;",
         "1,1,inf,inf;1,2,1,inf;1,3,2,3;1,4,null,2;1,5,null,null;"},
        {"a product lists its frames, which may be empty", "int int double",
         OVER("(rows -2) (rows -1)", "double", "(product 0)"), "1,1,2;1,2,3;|1,3,5;2,1,7;",
         "1,1,2,null;1,2,3,2;1,3,5,6;2,1,7,null;"},
        {"a sum of months is as narrow as they are", "int int int",
         OVER("(rows -1) (rows 0)", "year_month_interval", "(sum 0 year_month_interval)"),
         "1,1,1;1,2,2;1,3,-7;1,4,null;", "1,1,1,1,0;1,2,2,3,0;1,3,-7,-5,0;1,4,null,-7,0;"},
        {"a sum comes back within its type", "int int (decimal 38 0)",
         OVER("unbounded (rows 0)", "(decimal 38 0)", "(sum 0 (decimal 38 0))"),
         "1,1,-90000000000000000000000000000000000000;1,2,-90000000000000000000000000000000000000;"
         "1,3,90000000000000000000000000000000000001;",
         "1,1,-90000000000000000000000000000000000000,-90000000000000000000000000000000000000,0;"
         "1,2,-90000000000000000000000000000000000000,null,1;"
         "1,3,90000000000000000000000000000000000001,-89999999999999999999999999999999999999,0;"},
    };
    check_cases(*state, "window", cases, FO_COUNT(cases));
}

enum { ROWS = 3000, NO_VALUE = 0, FAR = 2 * ROWS };

typedef struct record {
    int partition, key, value, bound, place;
} record;

static void assert_gives(fo_stream *stream, const char *name, const char *types, fo_buf *details,
                         const fo_buf *input, fo_buf *want) {
    fo_buf got = {0};
    run_operator(stream, name, types, details->data, input->data, &got);
    size_t at = 0;
    while (at < want->len && at < got.len && got.data[at] == want->data[at]) at++;
    if (at != want->len || at != got.len)
        fail_msg("%s: want %.60s, got %.60s", details->data, want->data + at, got.data + at);
    fo_buf_release(&got);
    fo_buf_release(want);
    fo_buf_release(details);
}

static void print_value(int value, bool valid, fo_buf *out) {
    if (valid)
        fo_buf_printf(out, ",%d", value);
    else
        fo_buf_printf(out, ",null");
}

static void print_row(record r, fo_buf *out) {
    fo_buf_printf(out, "%d,%d", r.partition, r.key);
    print_value(r.value, r.value != NO_VALUE, out);
    print_value(r.value, r.value != NO_VALUE, out);
    fo_buf_printf(out, ",%d", r.bound);
}

#define TOTALS                                                                                     \
    "(nth 2 -2) (totals (columns 2 3) (aggregate (types bigint double) "                           \
    "(totals (count 0) (sum 0) (sum 1) (max 1) (xor 0))))"

static void print_totals(const record *first, const record *end, fo_buf *out) {
    int count = 0, sum = 0, greatest = INT32_MIN, last = 0, before_last = 0, bits = 0;
    for (const record *r = first; r < end; r++) {
        if (r->value == NO_VALUE) continue;
        count++;
        bits ^= r->value;
        sum += r->value;
        greatest = FO_MAX(greatest, r->value);
        before_last = last;
        last = r->value;
    }
    print_value(before_last, count > 1, out);
    fo_buf_printf(out, ",%d,%d", count > 1, count);
    print_value(sum, count, out);
    fo_buf_printf(out, ",0");
    print_value(sum, count, out);
    print_value(greatest, count, out);
    print_value(bits, count, out);
    fo_buf_printf(out, ";");
}

typedef struct frame {
    const char *edges;
    int lower, upper; /* in rows */
    bool to_bound;    /* instead, it ends at the highest bound so far */
} frame;

static void print_frames(const record *records, frame f, fo_buf *out) {
    for (int row = 0, start = 0, stop = 0, reached = 0; row < ROWS; row++) {
        if (row == stop) start = reached = row;
        while (stop < ROWS && records[stop].partition == records[row].partition) stop++;
        while (reached < stop && records[reached].key <= records[row].bound) reached++;
        int end = f.to_bound ? reached : FO_MIN(row + f.upper + 1, stop);
        print_row(records[row], out);
        print_totals(records + FO_MIN(FO_MAX(row + f.lower, start), ROWS), records + FO_MAX(end, 0),
                     out);
    }
}

/* One long partition, which spans batches, between many short ones. */
static void long_frames_match_a_plain_loop(void **state) {
    static record records[ROWS];
    fo_buf input = {0};
    uint64_t seed = 1;
    for (int i = 0, partition = 0, key = 0; i < ROWS; i++) {
        partition += (i < 300 || i > 2600) && next_random(&seed) % 3 == 0;
        key += (int)(next_random(&seed) % 3);
        int value = next_random(&seed) % 4 ? (int)(next_random(&seed) % 2001) - 1000 : NO_VALUE;
        records[i] =
            (record){partition, key, value, key + (int)(next_random(&seed) % 300) - 100, i};
        print_row(records[i], &input);
        fo_buf_printf(&input, i % 700 ? ";" : ";|");
    }
    static const frame frames[] = {
        {"unbounded unbounded", -FAR, FAR, false}, {"unbounded (rows 0)", -FAR, 0, false},
        {"(rows 2) unbounded", 2, FAR, false},     {"(rows -100) (rows 27)", -100, 27, false},
        {"(rows -9) (rows -7)", -9, -7, false},    {"unbounded (range 4)", -FAR, 0, true},
    };
    for (const frame *f = frames; f < frames + FO_COUNT(frames); f++) {
        fo_buf details = {0}, want = {0};
        fo_buf_printf(&details, KEYS "(functions (frame %s " TOTALS "))", f->edges);
        print_frames(records, *f, &want);
        assert_gives(*state, "window", "int int bigint double int", &details, &input, &want);
    }
    fo_buf_release(&input);
}

static int by_partition_and_key(const void *x, const void *y) {
    const record *a = x, *b = y;
    if (a->partition != b->partition) return a->partition - b->partition;
    return a->key != b->key ? a->key - b->key : a->place - b->place;
}

static void print_contender(record r, fo_buf *out) {
    fo_buf_printf(out, "'group %03d',%d,%d;", r.partition, r.key, r.place);
}

/* Enough rows for several cuts. Some partitions never fill, and some come late. */
static void a_group_limit_keeps_the_first_ranks(void **state) {
    enum { MANY = 30000, LIMIT = 5 };
    static record records[MANY];
    fo_buf input = {0};
    uint64_t seed = 2;
    for (int i = 0; i < MANY; i++) {
        int partitions = i % 50 ? 10 + i / 2000 : 400;
        records[i] = (record){(int)(next_random(&seed) % partitions),
                              (int)(next_random(&seed) % 600), .place = i};
        print_contender(records[i], &input);
        if (i % 11000 == 0) fo_buf_printf(&input, "|");
    }
    qsort(records, MANY, sizeof *records, by_partition_and_key);
    static const char *const rankings[] = {"row_number", "rank", "dense_rank"};
    for (size_t by = 0; by < FO_COUNT(rankings); by++) {
        fo_buf details = {0}, want = {0};
        int ranks[3] = {0};
        for (const record *r = records; r < records + MANY; r++) {
            if (r > records && r[-1].partition != r->partition) memset(ranks, 0, sizeof ranks);
            if (++ranks[0] == 1 || r[-1].key != r->key) {
                ranks[1] = ranks[0];
                ranks[2]++;
            }
            if (ranks[by] <= LIMIT) print_contender(*r, &want);
        }
        fo_buf_printf(&details, KEYS "(by %s) (limit %d)", rankings[by], LIMIT);
        assert_gives(*state, "group-limit", "string int int", &details, &input, &want);
    }
    fo_buf_release(&input);
}

static void a_group_limit_holds_few_wide_rows(void **state) {
    enum { BATCH_BYTES = 16 << 10, WIDTH = 4000 };
    fo_stream *stream = *state;
    fo_device *device = stream->device;
    int64_t usual_bytes = device->batch_bytes, most_used = 0;
    device->batch_bytes = BATCH_BYTES;
    fo_buf row = {0};
    fo_buf_printf(&row, "1,1,'%0*d';", WIDTH, 0);
    fo_operator *op =
        open_operator(stream, "group-limit", "int int string", KEYS "(by row_number) (limit 1)");
    for (int i = 0; i < 100; i++) {
        give_rows(op, "int int string", row.data);
        assert_int_equal(step(op), FO_EVENT_INPUT);
        most_used = FO_MAX(most_used, device->memory_used);
    }
    fo_operator_close(op);
    fo_buf_release(&row);
    device->batch_bytes = usual_bytes;
    assert_in_range(most_used, WIDTH, 4 * BATCH_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(frames_keep_what_differences_would_lose),
        ON_BOTH_DEVICES(long_frames_match_a_plain_loop),
        ON_BOTH_DEVICES(a_group_limit_keeps_the_first_ranks),
        ON_BOTH_DEVICES(a_group_limit_holds_few_wide_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
