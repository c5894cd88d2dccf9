#include "formats/parquet/zstd_frame.h"

#include "formats/parquet/bytes_kernels.h"

#include <string.h>

/* The kinds of blocks and of literals, and how a code is given. */
enum { RAW, REPEATED, COMPRESSED, TREELESS };
enum { PREDEFINED, ONE_SYMBOL, DESCRIBED, AS_BEFORE };

enum { NO_CODE = -1, SHORTEST_MATCH = 3, WEIGHT_LOG = 6, SMALLEST_AVERAGE_BLOCK = 1 << 10 };

static const struct {
    int32_t symbols, most_log;
    fo_zstd_code predefined;
} codes[FO_ZSTD_CODES] = {
    [FO_ZSTD_LITERAL_LENGTH] = {36,
                                9,
                                {{4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1,  1,  2,  2,
                                  2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1},
                                 6}},
    [FO_ZSTD_OFFSET] = {32,
                        8,
                        {{1, 1, 1, 1, 1, 1, 2, 2, 2, 1,  1,  1,  1,  1, 1,
                          1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1},
                         5}},
    [FO_ZSTD_MATCH_LENGTH] = {53,
                              9,
                              {{1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                                1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                                1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1},
                               6}},
};

static uint64_t read_number(fo_cursor *in, int size) {
    uint64_t number = 0;
    for (int i = 0; i < size; i++) number |= (uint64_t)fo_cursor_byte(in) << 8 * i;
    return number;
}

/* Reads forwards, taking no byte before it is needed. */
typedef struct bit_reader {
    fo_cursor *in;
    uint32_t waiting;
    int32_t count;
} bit_reader;

static int32_t read_bits(bit_reader *bits, int32_t count) {
    for (; bits->count < count; bits->count += 8)
        bits->waiting |= (uint32_t)fo_cursor_byte(bits->in) << bits->count;
    int32_t taken = (int32_t)(bits->waiting & ((1U << count) - 1));
    bits->waiting >>= count;
    bits->count -= count;
    return taken;
}

/* A number from 0 to `most`, of which the small ones take a bit less. */
static int32_t read_bounded(bit_reader *bits, int32_t most) {
    int32_t top = fo_top_bit((uint32_t)most), small = (2 << top) - 1 - most;
    int32_t low = read_bits(bits, top);
    return low >= small && read_bits(bits, 1) ? low + (1 << top) - small : low;
}

static bool read_shares(fo_cursor *in, int32_t symbols, int32_t most_log, fo_zstd_code *code) {
    bit_reader bits = {in, 0, 0};
    *code = (fo_zstd_code){.log = (int16_t)(read_bits(&bits, 4) + 5)};
    int32_t left = 1 << code->log;
    for (int32_t symbol = 0; code->log <= most_log && left > 0 && symbol < symbols; symbol++) {
        int32_t share = read_bounded(&bits, left + 1) - 1;
        code->shares[symbol] = (int16_t)share;
        left -= share < 0 ? 1 : share;
        for (int32_t zeros = share ? 0 : 3; zeros == 3 && symbol < symbols; symbol += zeros)
            zeros = read_bits(&bits, 2);
    }
    return left == 0 && !in->failed;
}

/* Two states take turns until the bits run out. Gives the number of weights, or 0. */
static size_t read_coded_weights(fo_cursor in, uint8_t *weights) {
    fo_zstd_code code;
    if (!read_shares(&in, FO_ZSTD_HUFFMAN_BITS + 1, WEIGHT_LOG, &code)) return 0;
    fo_zstd_state states[1 << WEIGHT_LOG] = {0};
    uint16_t scratch[FO_ZSTD_SYMBOLS];
    fo_zstd_build_states(&code, states, scratch);
    uint8_t padded[128 + sizeof(uint64_t)] = {0};
    memcpy(padded, in.at, (size_t)(in.end - in.at));
    int32_t left = fo_zstd_bit_count(padded, (int32_t)(in.end - in.at)) - 2 * code.log;
    if (left < 0) return 0;
    uint64_t at[2] = {fo_zstd_bits(padded, left + code.log, code.log),
                      fo_zstd_bits(padded, left, code.log)};
    for (size_t count = 0; count < 255; count++) {
        fo_zstd_state state = states[at[count % 2]];
        weights[count] = state.symbol;
        if (left < 0) return count + 1;
        left -= state.bits;
        at[count % 2] = state.base + fo_zstd_bits(padded, left, state.bits);
    }
    return 0;
}

/* The last weight is the one that completes the tree. */
static bool read_tree(fo_cursor *in, fo_zstd_block *block) {
    size_t header = fo_cursor_byte(in), count = header - 127;
    memset(block->weights, 0, sizeof block->weights);
    if (header < 128) count = read_coded_weights(fo_cursor_split(in, header), block->weights);
    for (size_t i = 0, pair = 0; header >= 128 && i < count; i++, pair <<= 4) {
        if (i % 2 == 0) pair = fo_cursor_byte(in);
        block->weights[i] = pair >> 4 & 15;
    }
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) total += 1U << block->weights[i] >> 1;
    if (total == 0) return false;
    block->huffman_bits = fo_top_bit(total) + 1;
    uint32_t rest = (1U << block->huffman_bits) - total;
    block->weights[count] = (uint8_t)(fo_top_bit(rest) + 1);
    return block->huffman_bits <= FO_ZSTD_HUFFMAN_BITS && (rest & (rest - 1)) == 0;
}

static void place_plain_literals(fo_cursor *in, const uint8_t *origin, bool repeats,
                                 fo_zstd_block *block) {
    block->literal_repeats = repeats;
    block->literals_at[0] = (int32_t)(in->at - origin);
    fo_cursor_take(in, repeats ? 1 : (uint64_t)block->literal_count);
}

static bool place_streams(fo_cursor in, const uint8_t *origin, fo_zstd_block *block) {
    int32_t last = block->huffman_streams - 1, *at = block->literals_at;
    fo_cursor sizes = fo_cursor_split(&in, 2 * (uint64_t)last);
    at[0] = (int32_t)(in.at - origin);
    for (int32_t i = 0; i < last; i++) at[i + 1] = at[i] + (int32_t)read_number(&sizes, 2);
    at[last + 1] = (int32_t)(in.end - origin);
    return !in.failed && at[last] < at[last + 1] && block->huffman_bits > 0 &&
           block->literal_count > (last ? 5 : 0);
}

static bool read_literals(fo_cursor *in, const uint8_t *origin, fo_zstd_block *block) {
    uint64_t header = fo_cursor_byte(in), kind = header & 3, format = header >> 2 & 3;
    if (kind < COMPRESSED) {
        if (format % 2) header |= read_number(in, format == 1 ? 1 : 2) << 8;
        block->literal_count = (int32_t)(header >> (3 + format % 2));
        place_plain_literals(in, origin, kind == REPEATED, block);
        return true;
    }
    int more = format < 2 ? 2 : (int)format + 1, bits = 4 * more + 2;
    header |= read_number(in, more) << 8;
    block->literal_count = (int32_t)(header >> 4 & ((1U << bits) - 1));
    block->huffman_streams = format ? 4 : 1;
    fo_cursor coded = fo_cursor_split(in, header >> (4 + bits));
    return (kind == TREELESS || read_tree(&coded, block)) && place_streams(coded, origin, block);
}

static bool read_code(fo_cursor *in, int which, int mode, fo_zstd_code *code) {
    if (mode == DESCRIBED)
        return read_shares(in, codes[which].symbols, codes[which].most_log, code);
    if (mode == PREDEFINED) *code = codes[which].predefined;
    if (mode == ONE_SYMBOL) {
        uint8_t symbol = fo_cursor_byte(in);
        if (symbol >= codes[which].symbols) return false;
        *code = (fo_zstd_code){0};
        code->shares[symbol] = 1;
    }
    return code->log != NO_CODE;
}

static bool read_sequences(fo_cursor *in, const uint8_t *origin, fo_zstd_block *block) {
    int32_t first = fo_cursor_byte(in);
    block->sequence_count = first < 128   ? first
                            : first < 255 ? (first - 128) << 8 | fo_cursor_byte(in)
                                          : (int32_t)read_number(in, 2) + 0x7f00;
    if (block->sequence_count == 0) return in->at == in->end;
    int modes = fo_cursor_byte(in);
    for (int i = 0; i < FO_ZSTD_CODES; i++)
        if (!read_code(in, i, modes >> (6 - 2 * i) & 3, &block->codes[i])) return false;
    block->sequences_at = (int32_t)(in->at - origin);
    block->end = (int32_t)(in->end - origin);
    return modes % 4 == 0;
}

/* `block` comes as the one before, whose tree and codes it may use again. */
static bool read_block(fo_cursor *in, uint64_t header, const uint8_t *origin,
                       fo_zstd_block *block) {
    uint64_t kind = header >> 1 & 3, size = header >> 3;
    block->literal_count = (int32_t)size;
    block->sequence_count = block->huffman_streams = 0;
    block->literal_repeats = false;
    if (kind > COMPRESSED || size > FO_ZSTD_BLOCK) return false;
    if (kind < COMPRESSED) {
        place_plain_literals(in, origin, kind == REPEATED, block);
        return !in->failed;
    }
    fo_cursor body = fo_cursor_split(in, size);
    return read_literals(&body, origin, block) && read_sequences(&body, origin, block) &&
           !body.failed && block->literal_count <= FO_ZSTD_BLOCK;
}

static bool read_frame_header(fo_cursor *in, int32_t size) {
    if (read_number(in, 4) != 0xfd2fb528) return false;
    int descriptor = fo_cursor_byte(in), is_one_segment = descriptor >> 5 & 1;
    int size_bytes = descriptor >> 6 ? 1 << (descriptor >> 6) : is_one_segment;
    if (!is_one_segment) fo_cursor_byte(in);
    uint64_t claimed = read_number(in, size_bytes) + (size_bytes == 2 ? 256 : 0);
    return descriptor % 16 == 0 && (size_bytes == 0 || claimed == (uint64_t)size);
}

bool fo_zstd_list_blocks(fo_bytes stored, int32_t size, int32_t stream, fo_buf *blocks) {
    fo_cursor in = fo_cursor_of(stored.data, (int64_t)stored.len);
    fo_zstd_block block = {.stream = stream};
    for (int i = 0; i < FO_ZSTD_CODES; i++) block.codes[i].log = NO_CODE;
    if (!read_frame_header(&in, size)) return false;
    /* These two bound the memory that a frame can ask for. */
    int64_t least_output = 0, blocks_left = size / SMALLEST_AVERAGE_BLOCK + 2;
    for (uint64_t header = 0; header % 2 == 0;) {
        header = read_number(&in, 3);
        if (!read_block(&in, header, stored.data, &block)) return false;
        least_output += block.literal_count + (int64_t)SHORTEST_MATCH * block.sequence_count;
        if (least_output > size || --blocks_left < 0) return false;
        fo_buf_append(blocks, &block, sizeof block);
    }
    return in.at == in.end && !blocks->failed;
}
