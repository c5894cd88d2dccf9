#include "insight/writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_gen.h>

static void print(void *out, const char *text, size_t len) { fo_buf_append(out, text, len); }

fo_writer *fo_writer_open(fo_buf *out) {
    yajl_gen writer = yajl_gen_alloc(NULL);
    out->failed |= !writer;
    if (!writer) return NULL;
    yajl_gen_config(writer, yajl_gen_print_callback, print, out);
    yajl_gen_map_open(writer);
    return writer;
}

void fo_writer_close(fo_writer *writer) {
    yajl_gen_map_close(writer);
    yajl_gen_free(writer);
}

static yajl_gen after_key(fo_writer *writer, const char *key) {
    if (key) yajl_gen_string(writer, (const unsigned char *)key, strlen(key));
    return writer;
}

void fo_put_object(fo_writer *writer, const char *key) {
    yajl_gen_map_open(after_key(writer, key));
}

void fo_put_object_end(fo_writer *writer) { yajl_gen_map_close(writer); }

void fo_put_array(fo_writer *writer, const char *key) {
    yajl_gen_array_open(after_key(writer, key));
}

void fo_put_array_end(fo_writer *writer) { yajl_gen_array_close(writer); }

void fo_put_text(fo_writer *writer, const char *key, fo_str text) {
    yajl_gen_string(after_key(writer, key), (const unsigned char *)(text.len ? text.data : ""),
                    text.len);
}

void fo_put_word(fo_writer *writer, const char *key, const char *text) {
    if (text)
        fo_put_text(writer, key, fo_str_of(text));
    else
        yajl_gen_null(after_key(writer, key));
}

void fo_put_truth(fo_writer *writer, const char *key, bool truth) {
    yajl_gen_bool(after_key(writer, key), truth);
}

void fo_put_number(fo_writer *writer, const char *key, double number) {
    char digits[64];
    int len = snprintf(digits, sizeof digits, "%.*f", number == floor(number) ? 0 : 3, number);
    if (isfinite(number) && len < (int)sizeof digits)
        yajl_gen_number(after_key(writer, key), digits, (size_t)len);
    else
        yajl_gen_null(after_key(writer, key));
}
