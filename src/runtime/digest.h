/* digest.h: MD5, SHA-1, SHA-2 and CRC-32. */
#ifndef FO_RUNTIME_DIGEST_H
#define FO_RUNTIME_DIGEST_H

#include "runtime/digest_tables.h"
#include "runtime/encodings.h"

/* An algorithm is known by how many 32-bit words its result has. */
enum { FO_MD5 = 4, FO_SHA1 = 5, FO_SHA224 = 7, FO_SHA256 = 8, FO_SHA384 = 12, FO_SHA512 = 16 };

/* A round's choices and indexes are constants once its loop is written out. */
#ifdef __CUDA_ARCH__
#define FO_WRITTEN_OUT _Pragma("unroll")
#else
#define FO_WRITTEN_OUT _Pragma("GCC unroll 80")
#endif

#define FO_CHOOSE(x, y, z) (((x) & (y)) | (~(x) & (z)))
#define FO_MAJORITY(x, y, z) FO_CHOOSE((x) ^ (y), z, y)
#define FO_ROTATE_RIGHT(x, n) ((x) >> (n) | (x) << (8 * sizeof(x) - (n)))

FO_INLINE uint32_t fo_rotate_left(uint32_t x, int32_t n) { return FO_ROTATE_RIGHT(x, 32 - n); }
FO_INLINE uint32_t fo_swap32(uint32_t x) { return (uint32_t)(fo_reverse_bytes(x) >> 32); }

/* Eight bytes from `at` on of the message, a set bit and zeros. */
FO_INLINE uint64_t fo_marked_word(fo_text message, int64_t at) {
    int64_t left = message.size - at;
    uint64_t word = left > 0 ? fo_word_at(message, at) : 0;
    return left >= 0 && left < 8 ? word | 0x80ULL << 8 * left : word;
}

/* The 16 words from `at` on. The last block ends with the message's length in bits. */
FO_INLINE void fo_read_block(uint32_t *w, fo_text message, int64_t at, bool is_big_endian) {
    FO_WRITTEN_OUT
    for (int32_t i = 0; i < 16; i += 2) {
        uint64_t pair = fo_marked_word(message, at + 4LL * i);
        if (is_big_endian) pair = fo_reverse_bytes(pair);
        if (i == 14 && at + 64 >= message.size + 9LL) pair = 8ULL * (uint32_t)message.size;
        w[i + is_big_endian] = (uint32_t)pair;
        w[i + !is_big_endian] = (uint32_t)(pair >> 32);
    }
}

FO_ROUTINE void fo_md5_block(uint32_t *state, fo_text message, int64_t at) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], w[16];
    fo_read_block(w, message, at, false);
    FO_WRITTEN_OUT
    for (int32_t i = 0; i < 64; i++) {
        uint32_t f = i < 16   ? FO_CHOOSE(b, c, d)
                     : i < 32 ? FO_CHOOSE(d, b, c)
                     : i < 48 ? b ^ c ^ d
                              : c ^ (b | ~d);
        int32_t word = i < 16 ? i : i < 32 ? 5 * i + 1 : i < 48 ? 3 * i + 5 : 7 * i;
        uint32_t shifts = i < 16   ? 0x16110c07
                          : i < 32 ? 0x140e0905
                          : i < 48 ? 0x17100b04
                                   : 0x150f0a06;
        f = b + fo_rotate_left(f + a + fo_sines[i] + w[word & 15],
                               (int32_t)(shifts >> 8 * (i & 3) & 31));
        a = d, d = c, c = b, b = f;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
}

FO_ROUTINE void fo_sha1_block(uint32_t *state, fo_text message, int64_t at) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], w[16];
    fo_read_block(w, message, at, true);
    FO_WRITTEN_OUT
    for (int32_t i = 0; i < 80; i++) {
        if (i >= 16)
            w[i & 15] =
                fo_rotate_left(w[(i - 3) & 15] ^ w[(i - 8) & 15] ^ w[(i - 14) & 15] ^ w[i & 15], 1);
        uint32_t f = i < 20 ? FO_CHOOSE(b, c, d) : i / 20 == 2 ? FO_MAJORITY(b, c, d) : b ^ c ^ d;
        f += fo_rotate_left(a, 5) + e + fo_sha1_rounds[i / 20] + w[i & 15];
        e = d, d = c, c = fo_rotate_left(b, 30), b = a, a = f;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

/* SHA-256 and SHA-512 differ in their `word`, and in the distances that these two mix by. */
#define FO_SPREAD(x, a, b, c) (FO_ROTATE_RIGHT(x, a) ^ FO_ROTATE_RIGHT(x, b) ^ (x) >> (c))
#define FO_STIR(x, a, b, c) (FO_ROTATE_RIGHT(x, a) ^ FO_ROTATE_RIGHT(x, b) ^ FO_ROTATE_RIGHT(x, c))

#define FO_SHA2_ROUNDS(word, rounds, spread_x, spread_y, stir_a, stir_e)                           \
    word a = state[0], b = state[1], c = state[2], d = state[3];                                   \
    word e = state[4], f = state[5], g = state[6], h = state[7];                                   \
    for (int32_t done = 0; done < (rounds); done += 16) {                                          \
        FO_WRITTEN_OUT                                                                             \
        for (int32_t i = 0; i < 16; i++) {                                                         \
            word x = w[(i + 1) & 15], y = w[(i + 14) & 15];                                        \
            if (done) w[i] += (spread_x) + w[(i + 9) & 15] + (spread_y);                           \
            word root = (word)(fo_cube_roots[done + i] >> (64 - 8 * sizeof a));                    \
            word first = h + FO_CHOOSE(e, f, g) + root + w[i] + (stir_e);                          \
            word second = FO_MAJORITY(a, b, c) + (stir_a);                                         \
            h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;           \
        }                                                                                          \
    }                                                                                              \
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;                                    \
    state[4] += e, state[5] += f, state[6] += g, state[7] += h

FO_ROUTINE void fo_sha256_block(uint32_t *state, fo_text message, int64_t at) {
    uint32_t w[16];
    fo_read_block(w, message, at, true);
    FO_SHA2_ROUNDS(uint32_t, 64, FO_SPREAD(x, 7, 18, 3), FO_SPREAD(y, 17, 19, 10),
                   FO_STIR(a, 2, 13, 22), FO_STIR(e, 6, 11, 25));
}

FO_ROUTINE void fo_sha512_block(uint64_t *state, fo_text message, int64_t at) {
    uint64_t w[16];
    for (int32_t i = 0; i < 16; i++) w[i] = fo_reverse_bytes(fo_marked_word(message, at + 8LL * i));
    if (at + 128 >= message.size + 17LL) w[15] = 8ULL * (uint32_t)message.size;
    FO_SHA2_ROUNDS(uint64_t, 80, FO_SPREAD(x, 1, 8, 7), FO_SPREAD(y, 19, 61, 6),
                   FO_STIR(a, 28, 34, 39), FO_STIR(e, 14, 18, 41));
}

FO_INLINE void fo_digest_wide(uint64_t *state, fo_text message, int32_t words) {
    for (int32_t i = 0; i < 8; i++) state[i] = fo_square_roots[words == FO_SHA384 ? 8 + i : i];
    for (int64_t at = 0; at < message.size + 17LL; at += 128) fo_sha512_block(state, message, at);
    for (int32_t i = 0; i < 8; i++) state[i] = fo_reverse_bytes(state[i]);
}

FO_INLINE void fo_digest_narrow(uint32_t *state, fo_text message, int32_t words) {
    int32_t count = words == FO_SHA224 ? FO_SHA256 : words;
    for (int32_t i = 0; i < count; i++)
        state[i] = words <= FO_SHA1 ? fo_counting_words[i]
                                    : (uint32_t)(words == FO_SHA224 ? fo_square_roots[8 + i]
                                                                    : fo_square_roots[i] >> 32);
    for (int64_t at = 0; at < message.size + 9LL; at += 64) {
        if (words == FO_MD5) fo_md5_block(state, message, at);
        if (words == FO_SHA1) fo_sha1_block(state, message, at);
        if (words > FO_SHA1) fo_sha256_block(state, message, at);
    }
    for (int32_t i = 0; words != FO_MD5 && i < count; i++) state[i] = fo_swap32(state[i]);
}

/* Inline, so that only the algorithm in use is compiled. */
FO_INLINE fo_text fo_digest(fo_row *row, fo_text message, int32_t words) {
    uint8_t *state = fo_row_alloc(row, words > FO_SHA256 ? 64 : 32);
    if (!state) return fo_no_text();
    if (words > FO_SHA256)
        fo_digest_wide((uint64_t *)state, message, words);
    else
        fo_digest_narrow((uint32_t *)state, message, words);
    return fo_text_of(state, 4 * words);
}

FO_INLINE fo_text fo_hex_digest(fo_row *row, fo_text message, int32_t words) {
    return fo_hex_of(row, fo_digest(row, message, words), 'a');
}

FO_ROUTINE uint32_t fo_crc32_after(fo_text bytes, uint32_t earlier) {
    uint32_t crc = ~earlier;
    for (int32_t at = 0; at < bytes.size; at++)
        crc = crc >> 8 ^ fo_crc_remainders[(crc ^ bytes.data[at]) & 0xff];
    return ~crc;
}

FO_INLINE int64_t fo_crc32(fo_text bytes) { return fo_crc32_after(bytes, 0); }

#endif
