/* digest.h: MD5, SHA-1, SHA-256 and CRC-32.
 *
 * DIGEST  word: an fo_py_digest; extra: how many 32-bit words its result has, which tells the
 *         algorithm. The message is kept whole, and hashed when its digest is asked for. */
#ifndef FO_RUNTIME_PYTHON_DIGEST_H
#define FO_RUNTIME_PYTHON_DIGEST_H

#include "runtime/python/str.h"

enum { FO_PY_MD5 = 4, FO_PY_SHA1 = 5, FO_PY_SHA256 = 8 };

typedef struct fo_py_digest {
    fo_object message;
    fo_object
        constants; /* the first state, and then those of the rounds; the lifter computes them */
} fo_py_digest;

FO_INLINE uint32_t fo_rotate_left(uint32_t x, int32_t n) { return x << n | x >> (32 - n); }
FO_INLINE uint32_t fo_rotate_right(uint32_t x, int32_t n) { return fo_rotate_left(x, 32 - n); }
FO_INLINE uint32_t fo_choose(uint32_t x, uint32_t y, uint32_t z) { return (x & y) | (~x & z); }
FO_INLINE uint32_t fo_majority(uint32_t x, uint32_t y, uint32_t z) {
    return fo_choose(x ^ y, z, y);
}
FO_INLINE uint32_t fo_swap32(uint32_t x) { return (uint32_t)(fo_reverse_bytes(x) >> 32); }

FO_ROUTINE void fo_md5_block(uint32_t *state, const uint32_t *w, const uint32_t *k) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    for (int32_t i = 0; i < 64; i++) {
        uint32_t f = i < 16   ? fo_choose(b, c, d)
                     : i < 32 ? fo_choose(d, b, c)
                     : i < 48 ? b ^ c ^ d
                              : c ^ (b | ~d);
        int32_t word = i < 16 ? i : i < 32 ? 5 * i + 1 : i < 48 ? 3 * i + 5 : 7 * i;
        uint32_t shifts = i < 16   ? 0x16110c07
                          : i < 32 ? 0x140e0905
                          : i < 48 ? 0x17100b04
                                   : 0x150f0a06;
        f = b + fo_rotate_left(f + a + k[i] + w[word & 15], (int32_t)(shifts >> 8 * (i & 3) & 31));
        a = d, d = c, c = b, b = f;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
}

FO_ROUTINE void fo_sha1_block(uint32_t *state, uint32_t *w, const uint32_t *k) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    for (int32_t i = 0; i < 80; i++) {
        if (i >= 16)
            w[i & 15] =
                fo_rotate_left(w[(i - 3) & 15] ^ w[(i - 8) & 15] ^ w[(i - 14) & 15] ^ w[i & 15], 1);
        uint32_t f = i < 20 ? fo_choose(b, c, d) : i / 20 == 2 ? fo_majority(b, c, d) : b ^ c ^ d;
        f += fo_rotate_left(a, 5) + e + k[i / 20] + w[i & 15];
        e = d, d = c, c = fo_rotate_left(b, 30), b = a, a = f;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

FO_ROUTINE void fo_sha256_block(uint32_t *state, uint32_t *w, const uint32_t *k) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (int32_t i = 0; i < 64; i++) {
        if (i >= 16) {
            uint32_t x = w[(i - 15) & 15], y = w[(i - 2) & 15];
            w[i & 15] += (fo_rotate_right(x, 7) ^ fo_rotate_right(x, 18) ^ x >> 3) +
                         w[(i - 7) & 15] +
                         (fo_rotate_right(y, 17) ^ fo_rotate_right(y, 19) ^ y >> 10);
        }
        uint32_t first = h + fo_choose(e, f, g) + k[i] + w[i & 15] +
                         (fo_rotate_right(e, 6) ^ fo_rotate_right(e, 11) ^ fo_rotate_right(e, 25));
        uint32_t second = fo_majority(a, b, c) +
                          (fo_rotate_right(a, 2) ^ fo_rotate_right(a, 13) ^ fo_rotate_right(a, 22));
        h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

/* The 16 words from `at` on of the message, a set bit, zeros, and the message's length in bits. */
FO_ROUTINE void fo_read_block(uint32_t *w, fo_text message, int64_t at, bool is_big_endian) {
    for (int32_t i = 0; i < 16; i++, at += 4) {
        int64_t left = message.size - at;
        uint32_t word = left > 0 ? (uint32_t)fo_word_at(message, at) : 0;
        if (left >= 0 && left < 4) word |= 0x80U << 8 * left;
        w[i] = is_big_endian ? fo_swap32(word) : word;
    }
    if (at < message.size + 9LL) return;
    w[14 + is_big_endian] = (uint32_t)message.size << 3;
    w[15 - is_big_endian] = (uint32_t)message.size >> 29;
}

FO_INLINE fo_object fo_py_new_digest(fo_row *row, fo_object words, fo_object constants,
                                     fo_object message) {
    fo_py_digest *digest = (fo_py_digest *)fo_py_alloc(row, 2);
    if (!digest) return fo_py_missing();
    digest->message = message, digest->constants = constants;
    return fo_py_pointer(FO_PY_DIGEST, digest, 0, (int32_t)words.word);
}

FO_INLINE fo_object fo_py_digest_update(fo_row *row, fo_object self, fo_object more) {
    fo_py_digest *digest = FO_PY_TARGET(fo_py_digest, self);
    digest->message = fo_py_str_add(row, digest->message, more);
    return fo_py_none();
}

/* Inline, so that only the algorithm in use is compiled. */
FO_INLINE fo_object fo_py_digest_digest(fo_row *row, fo_object self) {
    const fo_py_digest *digest = FO_PY_TARGET(fo_py_digest, self);
    const uint32_t *constants = FO_PY_TARGET(const uint32_t, digest->constants);
    uint32_t *state = (uint32_t *)fo_row_alloc(row, 4LL * self.extra), w[16];
    if (!state) return fo_py_missing();
    for (int32_t i = 0; i < self.extra; i++) state[i] = *constants++;
    for (int64_t at = 0; at < digest->message.size + 9LL; at += 64) {
        fo_read_block(w, fo_py_text(digest->message), at, self.extra != FO_PY_MD5);
        if (self.extra == FO_PY_MD5) fo_md5_block(state, w, constants);
        if (self.extra == FO_PY_SHA1) fo_sha1_block(state, w, constants);
        if (self.extra == FO_PY_SHA256) fo_sha256_block(state, w, constants);
    }
    for (int32_t i = 0; self.extra != FO_PY_MD5 && i < self.extra; i++)
        state[i] = fo_swap32(state[i]);
    return fo_py_pointer(FO_PY_BYTES, state, 4 * self.extra, 0);
}

FO_ROUTINE fo_object fo_py_crc32(fo_row *row, fo_object bytes, fo_object start) {
    uint32_t crc = start.tag == FO_PY_MISSING ? UINT32_MAX : ~(uint32_t)start.word;
    for (int32_t at = 0; at < bytes.size; at++) {
        crc ^= fo_py_data(bytes)[at];
        for (int32_t bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xedb88320U & (0 - (crc & 1)));
    }
    return fo_py_int(~crc);
}

#endif
