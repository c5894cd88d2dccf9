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

FO_INLINE fo_snappy_element fo_snappy_element_at(const uint8_t *at) {
    uint32_t tag = *at, kind = tag & 3, field = tag >> 2;
    uint32_t extra = kind == 0 ? FO_MAX(field, 59) - 59 : kind == 3 ? 4 : kind;
    uint32_t number = extra ? fo_load32(at + 1) & ~0U >> (32 - 8 * extra) : field;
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

/* The elements that start in one thread's share of a stream. */
typedef struct fo_snappy_share {
    uint32_t first, next; /* where the first starts, and where the last ends */
    uint32_t size;        /* of their output */
    uint32_t written;     /* by the shares before */
} fo_snappy_share;

FO_INLINE fo_snappy_share fo_snappy_walk(const uint8_t *in, uint32_t first, uint32_t end) {
    fo_snappy_share share = {first, first, 0, 0};
    while (share.next < end) {
        fo_snappy_element element = fo_snappy_element_at(in + share.next);
        share.next += element.length;
        share.size += element.size;
    }
    return share;
}

/* Guesses the first element from `start` on, by walking up to it from an arbitrary byte. */
FO_INLINE uint32_t fo_snappy_guess(const uint8_t *in, uint32_t origin, uint32_t start) {
    uint32_t at = start > origin + FO_SNAPPY_RUN_IN ? start - FO_SNAPPY_RUN_IN : origin;
    while (at < start) {
        uint32_t length = fo_snappy_element_at(in + at).length;
        at += length > FO_SNAPPY_RUN_IN ? 1 : length;
    }
    return at;
}

/* Chains the shares, walking again those that guessed wrong. True if they add up to the stream. */
FO_INLINE bool fo_snappy_join(const fo_snappy_stream *stream, fo_snappy_share *shares,
                              uint32_t span, uint32_t at) {
    uint32_t written = 0;
    for (uint32_t i = 0; i < FO_BLOCK; i++) {
        if (shares[i].first != at)
            shares[i] = fo_snappy_walk(stream->in, at, FO_MIN((i + 1) * span, stream->in_size));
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
FO_INLINE fo_snappy_shape fo_snappy_mark(const fo_snappy_stream *stream, fo_snappy_share share) {
    bool tangled = false, damaged = false;
    uint32_t marks = 0, written = share.written;
    for (uint32_t at = share.first, next; at < share.next; at = next) {
        fo_snappy_element element = fo_snappy_element_at(stream->in + at);
        uint32_t within = written % FO_SNAPPY_FRAGMENT;
        if (within == 0) stream->fragments[written / FO_SNAPPY_FRAGMENT].at = at;
        tangled |= within + element.size > FO_SNAPPY_FRAGMENT;
        tangled |= !element.is_literal && element.distance > within;
        damaged |= !element.is_literal && (element.distance == 0 || element.distance > written);
        written += element.size;
        next = at + element.length;
        marks |= 1U << at % 32;
        if (next / 32 != at / 32 || next == share.next) {
            stream->marks[at / 32] = marks;
            marks = 0;
        }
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
    FO_SHARED uint32_t shape;
    FO_EACH_BLOCK (i, args.count) {
        const fo_snappy_stream stream = args.streams[i];
        fo_cursor preamble = fo_cursor_of(stream.in, stream.in_size);
        bool sized = fo_cursor_varint(&preamble, 32) == stream.out_size && !preamble.failed;
        uint32_t origin = (uint32_t)(preamble.at - stream.in), me = (uint32_t)fo_block_thread();
        uint32_t span = (stream.in_size / FO_BLOCK / 32 + 1) * 32; /* whole words of marks */
        uint32_t start = FO_MIN(me * span, stream.in_size);
        shares[me] = fo_snappy_walk(stream.in, fo_snappy_guess(stream.in, origin, start),
                                    FO_MIN(start + span, stream.in_size));
        fo_block_sync();
        if (me == 0)
            shape = sized && fo_snappy_join(&stream, shares, span, origin) ? FO_SNAPPY_IN_FRAGMENTS
                                                                           : FO_SNAPPY_DAMAGED;
        fo_block_sync();
        bool joined = shape != FO_SNAPPY_DAMAGED;
        fo_block_sync();
        if (joined) fo_atomic_max32(&shape, fo_snappy_mark(&stream, shares[me]));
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

/* Writes `size` bytes, one to a lane. Byte i comes from `source + i` of the lane that holds its
 * element. If that is a byte that another lane is writing now, it takes that lane's source. */
FO_INLINE void fo_snappy_write(const fo_snappy_desk *desk, uint8_t *out, uint32_t size,
                               uint64_t source) {
    int before = -1;
    for (uint32_t first = 0; first < size; first += FO_WARP) {
        uint32_t starts = desk->starts[first / FO_WARP], i = first + (uint32_t)fo_lane();
        uint64_t from = fo_shuffle64(source, before + fo_popcount(starts << (31 - fo_lane()))) + i;
        before += fo_popcount(starts);
        for (;;) {
            uint64_t writer = from - (uintptr_t)(out + first);
            bool unwritten = writer < (uint64_t)fo_lane();
            if (!fo_ballot(unwritten)) break;
            from = fo_shuffle64(from, unwritten ? (int)writer : fo_lane());
        }
        if (i < size) out[i] = *(const uint8_t *)(uintptr_t)from;
        fo_warp_sync();
    }
}

/* Writes the fragment's next short elements, or one long literal, and moves it past them. */
FO_INLINE void fo_snappy_advance(fo_snappy_desk *desk, fo_snappy_fragment *rest) {
    bool listed = fo_lane() < fo_snappy_list(desk, rest->marks, rest->at);
    uint32_t at = listed ? desk->places[fo_lane()] : rest->at;
    fo_snappy_element element = fo_snappy_element_at(rest->in + at);
    uint32_t next = at + element.length;
    uint32_t end = (uint32_t)fo_warp_running_sum(element.size), start = end - element.size;
    uint32_t unfit = fo_ballot(!listed || element.size > FO_SNAPPY_SHORT || start >= rest->size);
    int taken = fo_trailing_zeros(unfit | 1ULL << FO_WARP), last = FO_MAX(taken - 1, 0);
    uint32_t size = fo_shuffle32(end, last);
    rest->at = fo_shuffle32(next, last);
    if (taken == 0) {
        fo_warp_copy(rest->out, rest->in + rest->at - size, (int32_t)size);
        fo_warp_sync();
    } else {
        if (fo_lane() < taken) fo_atomic_add32(&desk->starts[start / 32], 1U << start % 32);
        fo_warp_sync();
        fo_snappy_write(desk, rest->out, size,
                        element.is_literal ? (uintptr_t)rest->in + next - end
                                           : (uintptr_t)rest->out - element.distance);
    }
    rest->out += size;
    rest->size -= size;
}

typedef struct fo_snappy_expand_args {
    const fo_snappy_fragment *fragments;
    int64_t count;
} fo_snappy_expand_args;

/* Needs a warp of 32 lanes: a CPU has libsnappy. */
FO_KERNEL(fo_snappy_expand) {
    FO_SHARED fo_snappy_desk desks[FO_BLOCK / FO_WARP];
    FO_EACH_WARP (i, args.count) {
        fo_snappy_fragment rest = args.fragments[i];
        while (rest.size > 0) fo_snappy_advance(&desks[fo_block_thread() / FO_WARP], &rest);
    }
}

#endif
