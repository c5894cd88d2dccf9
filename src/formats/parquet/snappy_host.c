/* snappy_host.c: Snappy on a CPU, which is most of a scan's time there. On text this is
 * half as fast again as libsnappy 1.1.
 *
 * Literals and copies come in no order that a processor can predict, so the usual element takes no
 * branch on its kind: it picks a source and moves a fixed number of bytes, and the next element
 * overwrites the excess. */
#include "formats/parquet/snappy.h"

#include "formats/parquet/bytes_kernels.h"

#include <string.h>

enum { LITERAL, COPY_1, COPY_2, COPY_4, LONGEST_SHORT_LITERAL = 60, STRIDE = 32 };

typedef struct output {
    uint8_t *start, *at, *end;
} output;

static void move_stride(uint8_t *to, const uint8_t *from) {
    uint8_t bytes[STRIDE];
    memcpy(bytes, from, STRIDE);
    memcpy(to, bytes, STRIDE);
}

/* For each tag: its length, a distance's high bits, and the mask of the others in the bytes that
 * follow. The rare tags have a length that no distance reaches. */
#define LENGTH(t) ((t) % 4 == COPY_1 ? 4 + (t) / 4 % 8 : (t) / 4 + 1)
#define IS_RARE(t) ((t) % 4 == COPY_4 || ((t) % 4 == LITERAL && (t) / 4 >= LONGEST_SHORT_LITERAL))
#define ENTRY(t)                                                                                   \
    {IS_RARE(t) ? UINT32_MAX : LENGTH(t), (t) % 4 == COPY_1 ? (t) / 32 << 8 : 0,                   \
     (t) % 4 == LITERAL  ? 0                                                                       \
     : (t) % 4 == COPY_1 ? 0xff                                                                    \
                         : 0xffff}
#define FOUR(t) ENTRY(t), ENTRY((t) + 1), ENTRY((t) + 2), ENTRY((t) + 3)
#define SIXTEEN(t) FOUR(t), FOUR((t) + 4), FOUR((t) + 8), FOUR((t) + 12)
#define SIXTY_FOUR(t) SIXTEEN(t), SIXTEEN((t) + 16), SIXTEEN((t) + 32), SIXTEEN((t) + 48)

static const struct {
    uint32_t length;
    uint16_t distance, mask;
} tags[256] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128), SIXTY_FOUR(192)};

/* Stops at an element that is rare, overlaps itself, is damaged or is near either end. */
static const uint8_t *take_usual(const uint8_t *in, const uint8_t *in_end, output *out) {
    uint8_t *at = out->at, *const start = out->start, *const end = out->end;
    while (in_end - in > 2 * STRIDE && end - at >= 2 * STRIDE) {
        uint32_t word = fo_load32(in);
        size_t tag = word & 0xff, length = tags[tag].length;
        size_t distance = tags[tag].distance | (word >> 8 & tags[tag].mask);
        size_t if_literal = 0 - (size_t)(tag % 4 == LITERAL);
        size_t reach = distance | (if_literal & LONGEST_SHORT_LITERAL);
        if (reach < length || distance > (size_t)(at - start)) break;
        const uint8_t *from = (const uint8_t *)(((uintptr_t)(in + 1) & if_literal) |
                                                ((uintptr_t)(at - distance) & ~if_literal));
        move_stride(at, from);
        move_stride(at + STRIDE, from + STRIDE);
        at += length;
        in += 1 + tag % 4 + ((tag / 4 + 1) & if_literal);
    }
    out->at = at;
    return in;
}

static size_t little_endian(fo_cursor *in, size_t size) {
    size_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (size_t)fo_cursor_byte(in) << 8 * i;
    return value;
}

static bool take_any(fo_cursor *in, output *out) {
    size_t tag = fo_cursor_byte(in), kind = tag % 4, length = LENGTH(tag),
           room = (size_t)(out->end - out->at);
    if (kind == LITERAL) {
        if (length > LONGEST_SHORT_LITERAL)
            length = little_endian(in, length - LONGEST_SHORT_LITERAL) + 1;
        const uint8_t *from = fo_cursor_take(in, length);
        if (!from || length > room) return false;
        memcpy(out->at, from, length);
    } else {
        size_t distance = tags[tag].distance | little_endian(in, kind == COPY_4 ? 4 : kind);
        if (in->failed || distance == 0 || distance > (size_t)(out->at - out->start) ||
            length > room)
            return false;
        /* What a copy overlaps repeats, so each piece may be twice as long as the last. */
        const uint8_t *from = out->at - distance;
        for (size_t done = 0; done < length; done += distance, distance *= 2)
            memcpy(out->at + done, from, FO_MIN(distance, length - done));
    }
    out->at += length;
    return true;
}

bool fo_snappy_decompress_on_host(fo_bytes stored, uint8_t *to, size_t size) {
    fo_cursor in = fo_cursor_of(stored.data, (int64_t)stored.len);
    output out = {to, to, to + size};
    if (fo_cursor_varint(&in, 32) != size || in.failed) return false;
    while ((in.at = take_usual(in.at, in.end, &out)) < in.end)
        if (!take_any(&in, &out)) return false;
    return out.at == out.end;
}
