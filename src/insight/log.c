#include "insight/log.h"

#include "insight/text.h"

#include <inttypes.h>

/* A log that has lost its head shows an event well before this many bytes or lines. */
enum { MOST_BYTES_BEFORE_EVENT = 16 << 20, MOST_LINES_BEFORE_EVENT = 1000 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

static fo_status refuse(const fo_log *log, fo_error *err) {
    const struct fo_log_file *file = &log->file;
    const char *why = file->damage.status != FO_OK ? file->damage.message
                      : file->is_utf16             ? "it is UTF-16 text, and Spark writes UTF-8"
                      : file->bytes == 0           ? "it is empty"
                                                   : "none of its first lines is an event in JSON";
    return fo_fail(err, FO_UNSUPPORTED, "not a Spark event log: %.200s", why);
}

/* True unless the line should have been an event, and is not. */
static bool take_line(fo_log *log) {
    fo_buf *line = &log->line;
    if (log->file.lines++ == 0)
        log->file.is_utf16 = fo_starts_with(fo_buf_str(line), "\xff\xfe") ||
                             fo_starts_with(fo_buf_str(line), "\xfe\xff");
    if (fo_starts_with(fo_buf_str(line), byte_order_mark))
        memset(line->data, ' ', strlen(byte_order_mark));
    bool is_blank = line->len == 0 || strspn(line->data, " \t\r") == line->len;
    bool is_sound =
        !log->file.is_line_too_long &&
        (is_blank || fo_history_take(&log->history, fo_value_parse(&log->parser, line)));
    line->len = 0;
    log->file.is_line_too_long = false;
    return is_sound;
}

static fo_status check_memory(const fo_log *log, fo_error *err) {
    return log->line.failed || log->warnings.failed || log->history.is_out_of_memory
               ? fo_fail(err, FO_NO_MEMORY, "no memory to read the log")
               : FO_OK;
}

static fo_status take_plain(void *context, fo_bytes plain, fo_error *err) {
    fo_log *log = context;
    struct fo_log_file *file = &log->file;
    file->bytes += (int64_t)plain.len;
    while (plain.len > 0) {
        const uint8_t *end = memchr(plain.data, '\n', plain.len);
        size_t len = end ? (size_t)(end - plain.data) : plain.len;
        file->is_line_too_long |= log->line.len + len > FO_LONGEST_EVENT;
        if (!file->is_line_too_long) fo_buf_append(&log->line, plain.data, len);
        if (!end) break;
        if (!take_line(log) && file->bad_lines++ == 0) file->first_bad_line = file->lines;
        plain = (fo_bytes){end + 1, plain.len - len - 1};
    }
    bool is_hopeless =
        file->bytes > MOST_BYTES_BEFORE_EVENT || file->bad_lines > MOST_LINES_BEFORE_EVENT;
    return log->history.events == 0 && is_hopeless ? refuse(log, err) : check_memory(log, err);
}

/* Damage ends the file, and not the log. */
static fo_status survive(fo_log *log, fo_status status, const fo_error *err) {
    if (status != FO_CORRUPT) return status;
    log->file.damage = *err;
    return FO_OK;
}

fo_status fo_log_take(fo_log *log, fo_bytes bytes, fo_error *err) {
    if (log->file.damage.status != FO_OK) return FO_OK;
    log->decoder.sink = take_plain;
    log->decoder.context = log;
    return survive(log, fo_decoder_feed(&log->decoder, bytes, err), err);
}

fo_status fo_log_take_end(fo_log *log, const char *name, fo_error *err) {
    const struct fo_log_file *file = &log->file;
    FO_TRY(fo_log_take(log, (fo_bytes){(const uint8_t *)"", 0}, err));
    if (file->damage.status == FO_OK) FO_TRY(survive(log, fo_decoder_end(&log->decoder, err), err));
    bool ends_well = take_line(log);
    if (log->history.events == 0) return refuse(log, err);
    if (file->bad_lines)
        fo_buf_printf(&log->warnings,
                      "%s: skipped %" PRId64
                      " damaged or oversized line(s), the first at line %" PRId64 "\n",
                      name, file->bad_lines, file->first_bad_line);
    if (file->damage.status != FO_OK)
        fo_buf_printf(&log->warnings, "%s: %s, so only %" PRId64 " lines were read\n", name,
                      file->damage.message, file->lines - 1);
    else if (!ends_well)
        fo_buf_printf(&log->warnings, "%s: it is cut short in line %" PRId64 "\n", name,
                      file->lines);
    fo_decoder_release(&log->decoder);
    log->file = (struct fo_log_file){0};
    return check_memory(log, err);
}

void fo_log_release(fo_log *log) {
    fo_history_release(&log->history);
    fo_buf_release(&log->warnings);
    fo_decoder_release(&log->decoder);
    fo_value_parser_release(&log->parser);
    fo_buf_release(&log->line);
}
