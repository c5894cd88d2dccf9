#include "formats/text/lines.h"

#include "column/prefix.h"

#include <string.h>

static uint32_t mark_size(fo_stream *stream, const fo_piece *piece) {
    uint8_t head[3];
    if (piece->position > 0 || piece->size < (int64_t)sizeof head) return 0;
    fo_stream_download(stream, head, piece->bytes, sizeof head);
    return memcmp(head, "\xef\xbb\xbf", sizeof head) == 0 ? sizeof head : 0;
}

/* Leaves in `counts` how many marks come before each stretch. */
static void mark_ends(fo_stream *stream, fo_region *scratch, fo_mark_args args) {
    if (args.rule.quote) {
        fo_mark_args quotes = args;
        args.quotes_before = quotes.counts = FO_ALLOC(scratch, int64_t, args.stretches + 1);
        fo_stream_launch_builtin(stream, &fo_mark_quotes, args.stretches, &quotes);
        fo_prefix_sum(stream, quotes.counts, args.stretches);
    }
    fo_stream_launch_builtin(stream, &fo_mark_ends, args.stretches, &args);
    fo_prefix_sum(stream, args.counts, args.stretches);
}

static int64_t ends_before(fo_stream *stream, const fo_mark_args *marked, int64_t at) {
    int64_t count = 0, stretch = (at + FO_STRETCH - 1) / FO_STRETCH;
    uint64_t marks = 0;
    if (stream->error.status != FO_OK) return 0;
    fo_stream_download(stream, &count, marked->counts + stretch, sizeof count);
    if (at < marked->size && at % FO_STRETCH)
        fo_stream_download(stream, &marks, marked->marks + stretch - 1, sizeof marks);
    return count - fo_count_bits(marks >> at % FO_STRETCH);
}

fo_lines fo_lines_find(fo_stream *stream, const fo_piece *piece, const fo_line_rule *rule,
                       int64_t last_start) {
    fo_lines lines = {.is_last = piece->is_last};
    if (piece->size == 0) return lines;
    fo_region *scratch = fo_region_new(stream);
    int64_t stretches = (piece->size + FO_STRETCH - 1) / FO_STRETCH;
    fo_mark_args marked = {piece->bytes,
                           piece->size,
                           stretches,
                           piece->is_last,
                           *rule,
                           .marks = FO_ALLOC(scratch, uint64_t, stretches),
                           .counts = FO_ALLOC(scratch, int64_t, stretches + 1)};
    mark_ends(stream, scratch, marked);
    lines.count = ends_before(stream, &marked, piece->size);

    lines.region = fo_region_new(stream);
    uint32_t *starts = FO_ALLOC(lines.region, uint32_t, lines.count + 2);
    FO_LAUNCH(stream, fo_list_starts, stretches, marked.marks, marked.counts, stretches,
              mark_size(stream, piece), (uint32_t)piece->size + 1, starts);
    lines.starts = starts;
    if (piece->is_last && fo_lines_start(stream, &lines, lines.count) < piece->size) lines.count++;

    if (last_start - piece->position <= piece->size) {
        int64_t wanted = ends_before(stream, &marked, last_start - piece->position) + 1;
        lines.is_last |= lines.count >= wanted;
        lines.count = FO_MIN(lines.count, wanted);
    }
    fo_region_release(scratch);
    return lines;
}

int64_t fo_lines_start(fo_stream *stream, const fo_lines *lines, int64_t index) {
    uint32_t start = 0;
    if (lines->starts) fo_stream_download(stream, &start, lines->starts + index, sizeof start);
    return start;
}
