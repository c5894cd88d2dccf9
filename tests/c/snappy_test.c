/* Both Snappy decompressors must agree with libsnappy on every stream, sound or not. */
#include "formats/parquet/snappy.h"
#include "support.h"

#include <snappy-c.h>
#include <string.h>

enum { MAX_STREAMS = 64 };

typedef struct sample {
    fo_buf stored;
    size_t size;
} sample;

static void put_number(fo_buf *out, uint64_t number, size_t bytes) {
    fo_buf_append(out, &number, bytes);
}

/* Whether the card found the streams sound. If so, each gave what libsnappy gives, as it does on
 * the host. */
static bool card_accepts(fo_stream *stream, const sample *samples, size_t count) {
    fo_region *region = fo_region_new(stream);
    fo_inflation jobs[MAX_STREAMS];
    for (size_t i = 0; i < count; i++) {
        size_t skew = i % 7;
        uint8_t *in = fo_region_alloc(region, skew + samples[i].stored.len);
        uint8_t *out = fo_region_alloc(region, i % 5 + samples[i].size);
        fo_stream_upload(stream, in + skew, samples[i].stored.data, samples[i].stored.len);
        jobs[i] = (fo_inflation){in + skew, out + i % 5, (int32_t)samples[i].stored.len,
                                 (int32_t)samples[i].size};
    }
    bool *flag = FO_ZEROS(region, bool, 1), damaged;
    fo_snappy_decompress(stream, jobs, count, flag);
    fo_stream_download(stream, &damaged, flag, sizeof damaged);
    bool all_sound = true;
    for (size_t i = 0; i < count; i++) {
        size_t size = samples[i].size;
        char *want = fo_region_host(region, size), *got = fo_region_host(region, size);
        bool sound = snappy_uncompress(samples[i].stored.data, samples[i].stored.len, want,
                                       &size) == SNAPPY_OK &&
                     size == samples[i].size;
        all_sound &= sound;
        fo_stream_download(stream, got, jobs[i].out, samples[i].size);
        if (sound && memcmp(want, got, size) != 0) fail_msg("stream %zu came out wrong", i);
        uint8_t *on_host = fo_region_host(region, samples[i].size);
        assert_int_equal(fo_snappy_decompress_on_host(fo_buf_bytes(&samples[i].stored), on_host,
                                                      samples[i].size),
                         sound);
        if (sound && memcmp(want, on_host, size) != 0)
            fail_msg("stream %zu came out wrong on the host", i);
    }
    fo_error err;
    ASSERT_OK(fo_stream_check(stream, &err));
    assert_int_equal(damaged, !all_sound);
    fo_region_release(region);
    return all_sound;
}

static size_t put_literal(fo_buf *out, size_t size, uint64_t *seed) {
    size_t least = size <= 60 ? 0 : size <= 256 ? 1 : size <= 65536 ? 2 : 3;
    size_t extra = next_random(seed) % 8 ? least : 4;
    put_number(out, (extra ? 59 + extra : size - 1) << 2, 1);
    put_number(out, size - 1, extra);
    for (size_t i = 0; i < size; i++) put_number(out, next_random(seed), 1);
    return size;
}

static size_t put_copy(fo_buf *out, size_t size, size_t distance, uint64_t *seed) {
    if (size >= 4 && size < 12 && distance < 2048 && next_random(seed) % 4)
        put_number(out, 1 | (size - 4) << 2 | distance >> 8 << 5 | (distance & 255) << 8, 2);
    else if (distance < 65536 && next_random(seed) % 8)
        put_number(out, 2 | (size - 1) << 2 | distance << 8, 3);
    else
        put_number(out, 3 | (size - 1) << 2 | distance << 8, 5);
    return size;
}

/* Any valid stream, not only those that a compressor makes. */
static sample random_stream(size_t size, size_t longest_literal, size_t farthest, uint64_t *seed) {
    sample made = {.size = size};
    for (size_t rest = size; rest; rest >>= 7)
        put_number(&made.stored, (rest & 127) | (rest > 127 ? 128 : 0), 1);
    for (size_t done = 0; done < size;) {
        size_t literal = 1 + next_random(seed) % longest_literal;
        size_t copy = 1 + next_random(seed) % 64, distance = 1 + next_random(seed) % farthest;
        if (done == 0 || next_random(seed) % 3 == 0)
            done += put_literal(&made.stored, FO_MIN(literal, size - done), seed);
        else
            done += put_copy(&made.stored, FO_MIN(copy, size - done), FO_MIN(distance, done), seed);
    }
    return made;
}

/* Words from a small vocabulary, with stretches of noise and of one byte. */
static sample compressed_text(size_t size, uint64_t *seed) {
    fo_buf text = {0};
    while (text.len < size) {
        uint64_t choice = next_random(seed) % 2000;
        for (int i = 0; choice < 2 && i < 3000; i++)
            put_number(&text, choice * next_random(seed), 1);
        fo_buf_printf(&text, "/word-%d %d", (int)(choice % 90), (int)choice);
    }
    sample made = {.size = size};
    size_t room = snappy_max_compressed_length(size);
    assert_int_equal(snappy_compress(text.data, size, fo_buf_extend(&made.stored, room), &room),
                     SNAPPY_OK);
    made.stored.len = room;
    fo_buf_release(&text);
    return made;
}

static void compressor_output_comes_back(void **state) {
    static const size_t sizes[] = {1, 31, 33, 4000, 65535, 65536, 65537, 150000};
    sample samples[FO_COUNT(sizes)];
    uint64_t seed = 1;
    for (size_t i = 0; i < FO_COUNT(sizes); i++) samples[i] = compressed_text(sizes[i], &seed);
    assert_true(card_accepts(*state, samples, FO_COUNT(samples)));
    for (size_t i = 0; i < FO_COUNT(sizes); i++) fo_buf_release(&samples[i].stored);
}

static void any_valid_stream_comes_back(void **state) {
    static const struct {
        size_t size, longest_literal, farthest;
    } shapes[] = {
        {5000, 1, 1},       {5000, 3, 3},       {9000, 10, 40},      {9000, 70, 300},
        {30000, 300, 3000}, {80000, 20, 80000}, {300000, 100000, 9}, {140000, 5000, 140000},
    };
    sample samples[FO_COUNT(shapes)];
    uint64_t seed = 2;
    for (size_t i = 0; i < FO_COUNT(shapes); i++)
        samples[i] =
            random_stream(shapes[i].size, shapes[i].longest_literal, shapes[i].farthest, &seed);
    assert_true(card_accepts(*state, samples, FO_COUNT(samples)));
    for (size_t i = 0; i < FO_COUNT(shapes); i++) fo_buf_release(&samples[i].stored);
}

static void damage_is_found(void **state) {
#define CASE(why, size, bytes) {why, size, bytes, sizeof(bytes) - 1}
    static const struct {
        const char *why;
        size_t size;
        const char *bytes;
        size_t length;
    } cases[] = {
        CASE("another size", 2, "\x01\x00z"),
        CASE("too little", 2, "\x02\x00z"),
        CASE("too much", 1, "\x01\x04yz"),
        CASE("a literal cut short", 2, "\x02\x04z"),
        CASE("a copy cut short", 5, "\x05\x00z\x01"),
        CASE("a copy from nowhere", 5, "\x05\x00z\x01\x00"),
        CASE("a copy from before the start", 5, "\x05\x00z\x01\x02"),
        CASE("a huge literal", 1, "\x01\xfc\xfe\xff\xff\xffz"),
        CASE("an endless size", 1, "\x81\x80\x80\x80\x80\x80\x00z"),
    };
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        sample damaged = {.size = cases[i].size};
        fo_buf_append(&damaged.stored, cases[i].bytes, cases[i].length);
        if (card_accepts(*state, &damaged, 1)) fail_msg("%s was accepted", cases[i].why);
        fo_buf_release(&damaged.stored);
    }
}

static void mutated_streams_agree(void **state) {
    uint64_t seed = 3;
    int accepted = 0, rounds = 60;
    for (int round = 0; round < rounds; round++) {
        sample mutant =
            round % 2 ? compressed_text(3000, &seed) : random_stream(2000, 9, 99, &seed);
        size_t place = next_random(&seed) % mutant.stored.len;
        mutant.stored.data[place] = (char)next_random(&seed);
        accepted += card_accepts(*state, &mutant, 1);
        fo_buf_release(&mutant.stored);
    }
    assert_in_range(accepted, 1, rounds - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_THE_GPU(compressor_output_comes_back),
        ON_THE_GPU(any_valid_stream_comes_back),
        ON_THE_GPU(damage_is_found),
        ON_THE_GPU(mutated_streams_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
