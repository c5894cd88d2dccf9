#include "split_lines.h"

#include "drive.h"

#include <string.h>

static void describe(const line_split *split, fo_buf *out) {
    fo_buf_printf(out, "(split %zu %zu) (first-piece %d) (gives line place)", split->start,
                  split->end, split->first_piece);
    if (split->is_quoted) fo_buf_printf(out, " (quotes %d %d)", '"', '\\');
    if (!*split->line_end) return;
    fo_buf_printf(out, " (end \"");
    for (const char *c = split->line_end; *c; c++) fo_buf_printf(out, "\\%02x", *c);
    fo_buf_printf(out, "\")");
}

static void append_lines(fo_stream *stream, const fo_batch *batch, fo_buf *out) {
    for (int64_t row = 0; row < batch->rows; row++) {
        fo_text line;
        fo_stream_download(stream, &line, FO_VALUES(fo_text, batch->columns[0]) + row, sizeof line);
        fo_buf_printf(out, "%d:", line.size);
        fo_stream_download(stream, fo_buf_extend(out, line.size), line.data, line.size);
    }
}

void read_split(fo_stream *stream, const line_split *split, fo_buf *out) {
    fo_buf details = {0};
    describe(split, &details);
    fo_operator *op = open_operator(stream, "lines", "", details.data);
    for (fo_event event; (event = step(op)) != FO_EVENT_DONE;) {
        if (event == FO_EVENT_OUTPUT) append_lines(stream, op->out.batch, out);
        if (event != FO_EVENT_READ) continue;
        size_t size = FO_MIN((size_t)op->out.count, split->file.len - (size_t)op->out.tag);
        fo_operator_give(op, (fo_parcel){.bytes = {split->file.data + op->out.tag, size}});
    }
    fo_operator_close(op);
    fo_buf_release(&details);
}

static bool has_at(fo_bytes file, size_t at, const char *text) {
    return strlen(text) <= file.len - at && memcmp(file.data + at, text, strlen(text)) == 0;
}

static size_t end_size(const line_split *split, size_t at) {
    if (*split->line_end)
        return has_at(split->file, at, split->line_end) ? strlen(split->line_end) : 0;
    if (has_at(split->file, at, "\r\n")) return 2;
    return has_at(split->file, at, "\r") || has_at(split->file, at, "\n");
}

void expect_split(const line_split *split, fo_buf *out) {
    fo_bytes file = split->file;
    size_t at = split->start + (split->start == 0 && has_at(file, 0, "\xef\xbb\xbf") ? 3 : 0);
    for (bool is_ours = split->start == 0; at < file.len; is_ours = true) {
        size_t start = at;
        for (bool inside = false, escaped = false; at < file.len; at++) {
            if (!inside && end_size(split, at)) break;
            inside ^= split->is_quoted && file.data[at] == '"' && !escaped;
            escaped = file.data[at] == '\\' && !escaped;
        }
        if (is_ours) fo_buf_printf(out, "%zu:", at - start);
        if (is_ours) fo_buf_append(out, file.data + start, at - start);
        size_t size = end_size(split, at);
        if (at + (!*split->line_end && size == 2) >= split->end) break;
        at += size;
    }
}
