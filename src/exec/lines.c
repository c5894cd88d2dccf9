/* lines.c: the operator that reads one split of a text file, a piece at a time, and gives the lines
 * that Hadoop's reader would. See docs/text.md. */
#include "formats/text/lines.h"

#include "exec/operator.h"
#include "formats/parquet/local_file.h"

#include <string.h>

enum {
    FIRST_PIECE = 1 << 20, /* pieces then grow, so that a LIMIT reads little */
    LARGEST_PIECE = 32 << 20,
    OVERRUN = 16 << 10, /* read beyond the split, for the rest of its last line */
    LONGEST_LINE = 64 << 20,
    READ_BYTES = 1 << 20,
};

typedef struct reader {
    fo_operator op;
    const fo_node *path, *checksums;
    fo_local_file file;
    fo_line_rule rule;
    int64_t last_start, piece_size;
    bool gives_lines, gives_places;
    bool in_earlier_line; /* the split starts in a line of the one before */
    bool in_heading;      /* each line goes to the JVM, until it has seen enough */

    fo_piece piece;
    int64_t unread; /* of the piece */
    fo_lines lines;
    int64_t next_line, lines_given;
    fo_buf heading;
} reader;

static bool can_overlap(fo_str end) {
    for (size_t shared = 1; shared < end.len; shared++)
        if (memcmp(end.data, end.data + end.len - shared, shared) == 0) return true;
    return false;
}

static fo_status parse_rule(const fo_node *description, fo_line_rule *rule, fo_error *err) {
    const fo_node *end = fo_node_value(description, "end"),
                  *quotes = fo_node_find(description, "quotes");
    rule->quote = (uint8_t)fo_node_int(fo_node_at(quotes, 1), 0);
    rule->escape = (uint8_t)fo_node_int(fo_node_at(quotes, 2), 0);
    if (!end) return FO_OK;
    if (end->atom.len > sizeof rule->end || can_overlap(end->atom))
        return fo_fail(err, FO_UNSUPPORTED, "its lineSep is too long, or ends as it begins");
    memcpy(rule->end, end->atom.data, end->atom.len);
    rule->end_size = (int32_t)end->atom.len;
    return FO_OK;
}

static fo_status open_lines(fo_operator *op, const fo_node *description, fo_error *err) {
    reader *self = (reader *)op;
    FO_TRY(parse_rule(description, &self->rule, err));
    self->path = fo_node_value(description, "file");
    self->checksums = fo_node_value(description, "checksums");
    const fo_node *split = fo_node_find(description, "split"),
                  *gives = fo_node_find(description, "gives");
    self->piece.position = fo_node_int(fo_node_at(split, 1), 0);
    /* The next split sees only the line ends that lie wholly within it. */
    self->last_start =
        fo_node_int(fo_node_at(split, 2), INT64_MAX / 2) + FO_MAX(self->rule.end_size - 1, 0);
    self->in_earlier_line = self->piece.position > 0;
    self->in_heading = fo_node_find(description, "heading") != NULL;
    self->gives_lines = fo_node_find(gives, "line") != NULL;
    self->gives_places = fo_node_find(gives, "place") != NULL;
    self->piece_size = fo_node_int(fo_node_value(description, "first-piece"), FIRST_PIECE);
    return FO_OK;
}

static void close_lines(fo_operator *op) {
    reader *self = (reader *)op;
    fo_region_release(self->lines.region);
    fo_region_release(self->piece.region);
    fo_buf_release(&self->heading);
    fo_local_file_close(&self->file);
}

static int64_t read_position(const reader *self) { return self->piece.position + self->piece.size; }

/* At least doubles a line that is still open, so that scanning it again stays linear. */
static int64_t next_read_size(reader *self, int64_t carried) {
    int64_t largest = FO_MIN(self->op.stream->device->batch_bytes, LARGEST_PIECE);
    int64_t rest = FO_MAX(self->last_start - read_position(self), 0) + OVERRUN;
    int64_t size = FO_MAX(FO_MIN(self->piece_size, rest), carried);
    self->piece_size = FO_MIN(4 * self->piece_size, largest);
    return self->path ? FO_MAX(FO_MIN(size, self->file.size - read_position(self)), 0) : size;
}

/* Starts with the line that the last piece left open. */
static fo_status begin_piece(reader *self, fo_error *err) {
    fo_stream *stream = self->op.stream;
    fo_piece old = self->piece;
    int64_t used = self->lines.count ? fo_lines_start(stream, &self->lines, self->lines.count) : 0;
    int64_t carried = old.size - used;
    if (carried > LONGEST_LINE)
        return fo_fail(err, FO_UNSUPPORTED, "a line is longer than %d MB", LONGEST_LINE >> 20);
    fo_region_release(self->lines.region);
    self->lines = (fo_lines){0};
    self->next_line = 0;

    self->unread = next_read_size(self, carried);
    fo_region *region = fo_region_new(stream);
    self->piece = (fo_piece){region, FO_ALLOC(region, uint8_t, carried + self->unread),
                             old.position + used, carried, false};
    if (carried) fo_stream_copy(stream, self->piece.bytes, old.bytes + used, (size_t)carried);
    fo_region_release(old.region);
    fo_stream_leave(stream);
    return fo_stream_check(stream, err);
}

static fo_status fill_from_file(void *context, void *to, size_t offset, size_t size,
                                fo_error *err) {
    reader *self = context;
    return fo_local_file_read(&self->file, read_position(self) + (int64_t)offset, to, size, err);
}

static void count_read(reader *self, int64_t size, bool is_last) {
    self->piece.size += size;
    self->piece.is_last = is_last;
    self->unread = is_last ? 0 : self->unread - size;
    self->op.metrics[FO_METRIC_BYTES_READ] += size;
}

static fo_status read_file(reader *self, fo_error *err) {
    FO_TRY(fo_stream_fill(self->op.stream, self->piece.bytes + self->piece.size,
                          (size_t)self->unread, fill_from_file, self, err));
    count_read(self, self->unread, read_position(self) + self->unread >= self->file.size);
    return FO_OK;
}

/* A short answer is the end of the file. */
static fo_status take_read(reader *self, fo_bytes bytes, fo_error *err) {
    int64_t asked = FO_MIN(self->unread, READ_BYTES), size = (int64_t)bytes.len;
    if (size > asked) return fo_fail(err, FO_INVALID, "a read has too many bytes");
    fo_stream_upload(self->op.stream, self->piece.bytes + self->piece.size, bytes.data, bytes.len);
    count_read(self, size, size < asked);
    return FO_OK;
}

static void find_lines(reader *self) {
    self->lines = fo_lines_find(self->op.stream, &self->piece, &self->rule, self->last_start);
    self->next_line = self->in_earlier_line && self->lines.count > 0;
    self->in_earlier_line &= self->lines.count == 0;
}

/* The step's `tag` is the place of the line that follows them. */
static fo_batch *take_lines(reader *self, int64_t count, bool with_lines, bool with_places) {
    fo_stream *stream = self->op.stream;
    bool by_bytes = self->rule.quote;
    fo_batch *batch = fo_batch_new(stream, (size_t)with_lines + with_places, count);
    if (batch && with_lines) {
        fo_region_hold(batch->region, self->piece.region);
        batch->columns[0] = fo_column_alloc(batch->region, FO_TEXT, count, false);
        if (with_places) batch->columns[1] = fo_column_alloc(batch->region, FO_I64, count, false);
        FO_LAUNCH(stream, fo_view_lines, count, self->piece.bytes, self->piece.size,
                  self->rule.end_size, self->lines.starts + self->next_line, count,
                  batch->columns[0].values, with_places ? batch->columns[1].values : NULL,
                  by_bytes ? self->piece.position : self->lines_given, by_bytes);
    }
    self->next_line += count;
    self->lines_given += count;
    self->op.out.tag = self->lines_given;
    if (by_bytes)
        self->op.out.tag =
            self->piece.position +
            FO_MIN(fo_lines_start(stream, &self->lines, self->next_line), self->piece.size);
    return batch;
}

static fo_status show_heading(reader *self, fo_event *event) {
    fo_stream *stream = self->op.stream;
    fo_batch *batch = take_lines(self, 1, true, false);
    fo_text line = {0};
    if (batch) fo_stream_download(stream, &line, batch->columns[0].values, sizeof line);
    self->heading.len = 0;
    fo_stream_download(stream, fo_buf_extend(&self->heading, (size_t)line.size), line.data,
                       (size_t)line.size);
    if (self->heading.failed) fo_stream_out_of_host_memory(stream);
    fo_batch_release(batch);
    fo_stream_leave(stream);
    self->op.out.bytes = fo_buf_bytes(&self->heading);
    *event = FO_EVENT_REPLAY;
    return FO_OK;
}

static fo_status give_lines(reader *self, fo_event *event, fo_error *err) {
    fo_operator *op = &self->op;
    int64_t count = FO_MIN(self->lines.count - self->next_line, op->stream->device->batch_rows);
    op->metrics[FO_METRIC_INPUT_ROWS] += count;
    fo_batch *batch =
        take_lines(self, count, self->gives_lines, self->gives_lines && self->gives_places);
    return fo_operator_emit(op, batch, event, err);
}

static fo_status step_lines(fo_operator *op, fo_event *event, fo_error *err) {
    reader *self = (reader *)op;
    if (self->path && !self->file.is_open)
        FO_TRY(fo_local_file_open(&self->file, fo_node_name(self->path),
                                  self->checksums ? fo_node_name(self->checksums) : NULL, err));
    if (op->last_event == FO_EVENT_REPLAY) self->in_heading = op->in.count > 0;
    if (op->last_event == FO_EVENT_READ) {
        FO_TRY(take_read(self, op->in.bytes, err));
        if (self->unread == 0) find_lines(self);
    }
    while (self->unread == 0) {
        FO_TRY(fo_stream_check(op->stream, err));
        if (self->next_line < self->lines.count)
            return self->in_heading ? show_heading(self, event) : give_lines(self, event, err);
        *event = FO_EVENT_DONE;
        if (self->lines.is_last) return FO_OK;
        FO_TRY(begin_piece(self, err));
        if (!self->path) break;
        FO_TRY(read_file(self, err));
        find_lines(self);
    }
    op->out.tag = read_position(self);
    op->out.count = FO_MIN(self->unread, READ_BYTES);
    *event = FO_EVENT_READ;
    return FO_OK;
}

const fo_operator_kind fo_lines_operator = {"lines", sizeof(reader), open_lines, step_lines,
                                            close_lines};
