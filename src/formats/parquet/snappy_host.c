/* snappy_host.c: Snappy on a CPU, which is most of a scan's time there. On text this is
 * about twice as fast as libsnappy 1.1.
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

/* An element, as if it were of one kind or the other. */
typedef struct reading {
    const uint8_t *from, *next;
    size_t reach, next_tag;
} reading;

/* A compiler would branch. */
static reading choose(size_t kind, reading literal, reading copy) {
    __asm__("test %8, %8; cmovnz %4, %0; cmovnz %5, %1; cmovnz %6, %2; cmovnz %7, %3"
            : "+&r"(literal.next_tag), "+&r"(literal.next), "+&r"(literal.from),
              "+&r"(literal.reach)
            : "r"(copy.next_tag), "r"(copy.next), "r"(copy.from), "r"(copy.reach), "r"(kind)
            : "cc");
    return literal;
}

/* Stops at an element that is rare, overlaps itself, is damaged or is near either end. Each tag
 * leads to the next, so both places where that may be are loaded before the choice. */
static const uint8_t *take_usual(const uint8_t *in, const uint8_t *in_end, output *out) {
    uint8_t *at = out->at, *const start = out->start;
    if (in_end - in <= 3 * STRIDE || out->end - at <= 2 * STRIDE) return in;
    const uint8_t *const in_last = in_end - 3 * STRIDE, *const last = out->end - 2 * STRIDE;
    for (size_t tag = *in; in < in_last && at < last;) {
        size_t kind = tag % 4, length = tags[tag].length;
        size_t distance = tags[tag].distance | (fo_load32(in + 1) & tags[tag].mask);
        if (distance > (size_t)(at - start)) break;
        reading element = choose(
            kind, (reading){in + 1, in + 2 + tag / 4, LONGEST_SHORT_LITERAL, in[2 + tag / 4]},
            (reading){at - distance, in + 1 + kind, distance, in[1 + kind]});
        if (element.reach < length) break;
        move_stride(at, element.from);
        if (length > STRIDE) move_stride(at + STRIDE, element.from + STRIDE);
        at += length;
        in = element.next;
        tag = element.next_tag;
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
