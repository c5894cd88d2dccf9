/* snappy_kernels.h: Snappy decompression for a card, in two launches.
 *
 * A stream is a chain of elements, each a literal or a copy of earlier output. The first kernel
 * finds and checks them all, a block to a stream. Compressors work on 64 KiB fragments that do not
 * refer to each other, so the second kernel writes each fragment with a warp of its own, 32
 * elements at a time. A stream that is not made so is one long fragment. */
#ifndef FO_FORMATS_PARQUET_SNAPPY_KERNELS_H
#define FO_FORMATS_PARQUET_SNAPPY_KERNELS_H

#include "formats/parquet/bytes_kernels.h"

enum {
    FO_SNAPPY_MAX_SIZE = 1 << 30, /* of a stream, and of its output */
    FO_SNAPPY_FRAGMENT = 1 << 16,
    FO_SNAPPY_SHORT = 64,   /* no copy is longer */
    FO_SNAPPY_RUN_IN = 256, /* bytes in which a walk from anywhere all but surely joins the chain */
    FO_SNAPPY_WINDOW = 4,   /* words of marks in which a warp looks for its next elements */
    FO_SNAPPY_LENS = 32,    /* words of a stream that a thread loads at a time */
    FO_SNAPPY_ROWS = 4,     /* bytes that a lane loads before it stores any */
};

typedef struct fo_snappy_fragment {
    const uint8_t *in;
    const uint32_t *marks;
    uint8_t *out;
    uint32_t at, size; /* its first element in `in`, and the size of its output */
} fo_snappy_fragment;

typedef struct fo_snappy_stream {
    const uint8_t *in;
    uint8_t *out;
    uint32_t in_size, out_size;
    uint32_t *marks; /* zeroed; gets a bit for each byte of `in`, set where an element starts */
    fo_snappy_fragment *fragments;
} fo_snappy_stream;

FO_INLINE uint32_t fo_snappy_mark_words(uint32_t in_size) {
    return in_size / 32 + FO_SNAPPY_WINDOW;
}

FO_INLINE uint32_t fo_snappy_fragment_count(uint32_t out_size) {
    return (out_size + FO_SNAPPY_FRAGMENT - 1) / FO_SNAPPY_FRAGMENT;
}

typedef struct fo_snappy_element {
    uint32_t size, length; /* in the output, and in the stream */
    uint32_t distance;     /* back to what a copy repeats */
    bool is_literal;
} fo_snappy_element;

/* The element that starts `offset` bytes into `words`. Five bytes say all about it. */
FO_INLINE fo_snappy_element fo_snappy_element_in(const uint32_t *words, uint32_t offset) {
    uint64_t bytes = ((uint64_t)words[offset / 4 + 1] << 32 | words[offset / 4]) >> offset % 4 * 8;
    uint32_t tag = bytes & 255, kind = tag & 3, field = tag >> 2;
    uint32_t extra = kind == 0 ? FO_MAX(field, 59) - 59 : kind == 3 ? 4 : kind;
    uint32_t number = extra ? (uint32_t)(bytes >> 8) & ~0U >> (32 - 8 * extra) : field;
    fo_snappy_element element = {field + 1, extra + 1, number, kind == 0};
    if (kind == 0) {
        element.size = FO_MIN(number, (uint32_t)FO_SNAPPY_MAX_SIZE) + 1;
        element.length += element.size;
    } else if (kind == 1) {
        element.size = (field & 7) + 4;
        element.distance |= tag >> 5 << 8;
    }
    return element;
}

/* One thread's view of a stream, in shared memory. The lanes of a warp walk far apart, and one or
 * another would miss the cache at every element; so they load a stretch each, all at once. */
typedef struct fo_snappy_lens {
    const fo_snappy_stream *stream;
    uint32_t *words;
    uint32_t start;
} fo_snappy_lens;

/* Looks at the bytes from `at` on. Gives the first place that it does not show, or else `end`. */
FO_INLINE uint32_t fo_snappy_focus(fo_snappy_lens *lens, uint32_t at, uint32_t end) {
    const uint8_t *first = lens->stream->in + at;
    uint32_t skew = (uintptr_t)first % 16, last = (lens->stream->in_size - at + skew) / 16 + 1;
    for (uint32_t k = 0; k < FO_SNAPPY_LENS / 4; k++) {
        fo_u128 bytes = ((const fo_word16 *)(first - skew))[FO_MIN(k, last)];
        for (uint32_t w = 0; w < 4; w++) lens->words[4 * k + w] = (uint32_t)(bytes >> 32 * w);
    }
    lens->start = at - skew;
    return FO_MIN(lens->start + 4 * (FO_SNAPPY_LENS - 1), end);
}

/* Repeats its body, which moves `at` on, while `at` is before `end`. */
#define FO_SNAPPY_WALK(lens, at, end)                                                              \
    while ((at) < (end))                                                                           \
        for (uint32_t shown = fo_snappy_focus(lens, at, end); (at) < shown;)

FO_INLINE fo_snappy_element fo_snappy_see(const fo_snappy_lens *lens, uint32_t at) {
    return fo_snappy_element_in(lens->words, at - lens->start);
}

/* The elements that start in one thread's share of a stream. */
typedef struct fo_snappy_share {
    uint32_t first, next; /* where the first starts, and where the last ends */
    uint32_t size;        /* of their output */
    uint32_t written;     /* by the shares before */
} fo_snappy_share;

FO_INLINE fo_snappy_share fo_snappy_walk(fo_snappy_lens *lens, uint32_t first, uint32_t end) {
    fo_snappy_share share = {first, first, 0, 0};
    FO_SNAPPY_WALK(lens, share.next, end) {
        fo_snappy_element element = fo_snappy_see(lens, share.next);
        share.next += element.length;
        share.size += element.size;
    }
    return share;
}

/* Guesses the first element from `start` on, by walking up to it from an arbitrary byte. Rising
 * numbers can hold a walk on a false chain of literals, which a compressor would have joined. */
FO_INLINE uint32_t fo_snappy_guess(fo_snappy_lens *lens, uint32_t origin, uint32_t start) {
    uint32_t at = start > origin + FO_SNAPPY_RUN_IN ? start - FO_SNAPPY_RUN_IN : origin;
    bool follows_literal = false;
    FO_SNAPPY_WALK(lens, at, start) {
        fo_snappy_element element = fo_snappy_see(lens, at);
        bool is_false =
            element.length > FO_SNAPPY_RUN_IN || (element.is_literal && follows_literal);
        at += is_false ? 1 : element.length;
        follows_literal = element.is_literal && !is_false;
    }
    return at;
}

/* Chains the shares, walking again those that guessed wrong. True if they add up to the stream. */
FO_INLINE bool fo_snappy_join(fo_snappy_lens *lens, fo_snappy_share *shares, uint32_t span,
                              uint32_t at) {
    const fo_snappy_stream *stream = lens->stream;
    uint32_t written = 0;
    for (uint32_t i = 0; i < FO_BLOCK; i++) {
        if (shares[i].first != at)
            shares[i] = fo_snappy_walk(lens, at, FO_MIN((i + 1) * span, stream->in_size));
        shares[i].written = written;
        at = shares[i].next;
        written += shares[i].size;
        if (at > stream->in_size || written > stream->out_size) return false;
    }
    return at == stream->in_size && written == stream->out_size;
}

/* From best to worst. */
typedef enum fo_snappy_shape {
    FO_SNAPPY_IN_FRAGMENTS,
    FO_SNAPPY_IN_ONE,
    FO_SNAPPY_DAMAGED,
} fo_snappy_shape;

/* Marks a share's elements and the fragments that start in it, and checks its copies. */
FO_INLINE fo_snappy_shape fo_snappy_mark(fo_snappy_lens *lens, fo_snappy_share share) {
    const fo_snappy_stream *stream = lens->stream;
    bool tangled = false, damaged = false;
    uint32_t marks = 0, written = share.written, at = share.first;
    FO_SNAPPY_WALK(lens, at, share.next) {
        fo_snappy_element element = fo_snappy_see(lens, at);
        uint32_t within = written % FO_SNAPPY_FRAGMENT;
        if (within == 0) stream->fragments[written / FO_SNAPPY_FRAGMENT].at = at;
        tangled |= within + element.size > FO_SNAPPY_FRAGMENT;
        tangled |= !element.is_literal && element.distance > within;
        damaged |= !element.is_literal && (element.distance == 0 || element.distance > written);
        written += element.size;
        uint32_t next = at + element.length;
        marks |= 1U << at % 32;
        if (next / 32 != at / 32 || next == share.next) {
            stream->marks[at / 32] = marks;
            marks = 0;
        }
        at = next;
    }
    return damaged ? FO_SNAPPY_DAMAGED : tangled ? FO_SNAPPY_IN_ONE : FO_SNAPPY_IN_FRAGMENTS;
}

FO_INLINE void fo_snappy_cut(const fo_snappy_stream *stream, uint32_t shape) {
    FO_EACH_IN_BLOCK (i, (int32_t)fo_snappy_fragment_count(stream->out_size)) {
        fo_snappy_fragment *fragment = &stream->fragments[i];
        uint32_t start = (uint32_t)i * FO_SNAPPY_FRAGMENT, left = stream->out_size - start;
        fragment->in = stream->in;
        fragment->marks = stream->marks;
        fragment->out = stream->out + start;
        fragment->size = shape == FO_SNAPPY_IN_ONE && i == 0 ? left : 0;
        if (shape == FO_SNAPPY_IN_FRAGMENTS)
            fragment->size = FO_MIN(left, (uint32_t)FO_SNAPPY_FRAGMENT);
    }
}

typedef struct fo_snappy_survey_args {
    const fo_snappy_stream *streams;
    int64_t count;
    bool *damaged; /* set if any stream is, whose output is then left unwritten */
} fo_snappy_survey_args;

FO_KERNEL(fo_snappy_survey) {
    FO_SHARED fo_snappy_share shares[FO_BLOCK];
    FO_SHARED uint32_t lenses[FO_BLOCK][FO_SNAPPY_LENS + 1]; /* an odd length spreads the banks */
    FO_SHARED uint32_t shape;
    FO_EACH_BLOCK (i, args.count) {
        const fo_snappy_stream stream = args.streams[i];
        fo_cursor preamble = fo_cursor_of(stream.in, stream.in_size);
        bool sized = fo_cursor_varint(&preamble, 32) == stream.out_size && !preamble.failed;
        uint32_t origin = (uint32_t)(preamble.at - stream.in), me = (uint32_t)fo_block_thread();
        uint32_t span = (stream.in_size / FO_BLOCK / 32 + 1) * 32; /* whole words of marks */
        uint32_t start = FO_MIN(me * span, stream.in_size);
        fo_snappy_lens lens = {&stream, lenses[me], 0};
        shares[me] = fo_snappy_walk(&lens, fo_snappy_guess(&lens, origin, start),
                                    FO_MIN(start + span, stream.in_size));
        fo_block_sync();
        if (me == 0)
            shape = sized && fo_snappy_join(&lens, shares, span, origin) ? FO_SNAPPY_IN_FRAGMENTS
                                                                         : FO_SNAPPY_DAMAGED;
        fo_block_sync();
        bool joined = shape != FO_SNAPPY_DAMAGED;
        fo_block_sync();
        if (joined) fo_atomic_max32(&shape, fo_snappy_mark(&lens, shares[me]));
        fo_block_sync();
        fo_snappy_cut(&stream, shape);
        if (me == 0 && shape == FO_SNAPPY_DAMAGED) *args.damaged = true;
    }
}

/* A warp's shared memory. */
typedef struct fo_snappy_desk {
    uint32_t places[FO_WARP]; /* of its next elements in the stream */
    uint32_t
        starts[FO_SNAPPY_SHORT]; /* a bit for each byte of their output, set where one starts */
} fo_snappy_desk;

/* Lists the elements from `at` on, as many as the window and the warp hold. */
FO_INLINE int fo_snappy_list(fo_snappy_desk *desk, const uint32_t *marks, uint32_t at) {
    int count = 0;
    for (uint32_t k = 0; k < FO_SNAPPY_WINDOW; k++) {
        uint32_t word = marks[at / 32 + k] & ~0U << (k == 0 ? at % 32 : 0);
        int rank = count + fo_lanes_before(word);
        if ((word >> fo_lane() & 1) && rank < FO_WARP)
            desk->places[rank] = (at / 32 + k) * 32 + (uint32_t)fo_lane();
        count += fo_popcount(word);
    }
    FO_EACH_LANE (i, FO_SNAPPY_SHORT) desk->starts[i] = 0;
    fo_warp_sync();
    return count;
}

/* A byte's source is a place in the fragment's output or, with this bit, in the stream. */
#define FO_SNAPPY_LITERAL 0x80000000U

FO_INLINE uint8_t fo_snappy_fetch(const fo_snappy_fragment *fragment, uint32_t source) {
    return (source & FO_SNAPPY_LITERAL ? fragment->in : fragment->out)[source & ~FO_SNAPPY_LITERAL];
}

/* Writes a row of bytes from `first` on, one to a lane. A lane whose source is another lane's byte
 * takes that lane's source, until none is left waiting. */
FO_INLINE void fo_snappy_write_row(const fo_snappy_fragment *fragment, uint32_t first, uint32_t end,
                                   uint32_t source) {
    uint32_t lane = (uint32_t)fo_lane();
    while (fo_ballot(source - first < lane))
        source = fo_shuffle32(source, (int)FO_MIN(source - first, lane));
    if (first + lane < end) fragment->out[first + lane] = fo_snappy_fetch(fragment, source);
    fo_warp_sync();
}

/* Writes the output from `first` to `end`. Byte i has the source `origin + i`, with the origin of
 * the lane that holds its element. Rows go together unless one needs what another writes. */
FO_INLINE void fo_snappy_write(const fo_snappy_fragment *fragment, const uint32_t *starts,
                               uint32_t first, uint32_t end, uint32_t origin) {
    enum { STRIDE = FO_SNAPPY_ROWS * FO_WARP };
    for (int element = -1; first < end; first += STRIDE, starts += FO_SNAPPY_ROWS) {
        uint32_t sources[FO_SNAPPY_ROWS], mine = first + (uint32_t)fo_lane();
        bool entwined = false;
        for (uint32_t k = 0; k < FO_SNAPPY_ROWS; k++) {
            int holder = element + fo_popcount(starts[k] << (31 - fo_lane()));
            sources[k] = fo_shuffle32(origin, holder) + mine + k * FO_WARP;
            element += fo_popcount(starts[k]);
            entwined |= mine + k * FO_WARP < end && sources[k] - first < STRIDE;
        }
        if (fo_ballot(entwined)) {
            for (uint32_t k = 0; k < FO_SNAPPY_ROWS; k++)
                fo_snappy_write_row(fragment, first + k * FO_WARP, end, sources[k]);
            continue;
        }
        uint8_t bytes[FO_SNAPPY_ROWS], *to = fragment->out + mine;
        for (uint32_t k = 0; k < FO_SNAPPY_ROWS; k++)
            bytes[k] = mine + k * FO_WARP < end ? fo_snappy_fetch(fragment, sources[k]) : 0;
        for (uint64_t k = 0; k < FO_SNAPPY_ROWS; k++)
            if (mine + k * FO_WARP < end) to[k * FO_WARP] = bytes[k];
        fo_warp_sync();
    }
}

/* Writes the next short elements, or one long literal, from `written` on. Gives their size. */
FO_INLINE uint32_t fo_snappy_advance(fo_snappy_desk *desk, fo_snappy_fragment *fragment,
                                     uint32_t written) {
    bool listed = fo_lane() < fo_snappy_list(desk, fragment->marks, fragment->at);
    uint32_t at = listed ? desk->places[fo_lane()] : fragment->at;
    uint32_t skew = (uintptr_t)fragment->in % 4;
    fo_snappy_element element =
        fo_snappy_element_in((const fo_word4 *)(fragment->in - skew), at + skew);
    uint32_t next = at + element.length;
    uint32_t end = (uint32_t)fo_warp_running_sum(element.size), start = end - element.size;
    uint32_t unfit =
        fo_ballot(!listed || element.size > FO_SNAPPY_SHORT || written + start >= fragment->size);
    int taken = fo_trailing_zeros(unfit | 1ULL << FO_WARP), last = FO_MAX(taken - 1, 0);
    uint32_t size = fo_shuffle32(end, last);
    fragment->at = fo_shuffle32(next, last);
    if (taken == 0) {
        fo_warp_copy(fragment->out + written, fragment->in + fragment->at - size, (int32_t)size);
        fo_warp_sync();
        return size;
    }
    if (fo_lane() < taken) fo_atomic_add32(&desk->starts[start / 32], 1U << start % 32);
    fo_warp_sync();
    fo_snappy_write(fragment, desk->starts, written, written + size,
                    element.is_literal ? FO_SNAPPY_LITERAL + next - (written + end)
                                       : 0 - element.distance);
    return size;
}

typedef struct fo_snappy_expand_args {
    const fo_snappy_fragment *fragments;
    int64_t count;
} fo_snappy_expand_args;

FO_KERNEL(fo_snappy_expand) {
    if (FO_WARP == 1) return; /* this needs 32 lanes: a CPU has snappy_host.c */
    FO_SHARED fo_snappy_desk desks[FO_BLOCK / FO_WARP];
    FO_EACH_WARP (i, args.count) {
        fo_snappy_fragment fragment = args.fragments[i];
        for (uint32_t written = 0; written < fragment.size;)
            written += fo_snappy_advance(&desks[fo_block_thread() / FO_WARP], &fragment, written);
    }
}

#endif
