/* writer.h: writes JSON into a buffer, with yajl. A NULL key is for an item of an array. */
#ifndef FO_INSIGHT_WRITER_H
#define FO_INSIGHT_WRITER_H

#include "base/str.h"

typedef struct yajl_gen_t fo_writer;

/* Starts an object. NULL, with the buffer marked as failed, if memory runs out. */
fo_writer *fo_writer_open(fo_buf *out);
void fo_writer_close(fo_writer *writer);

void fo_put_object(fo_writer *writer, const char *key);
void fo_put_object_end(fo_writer *writer);
void fo_put_array(fo_writer *writer, const char *key);
void fo_put_array_end(fo_writer *writer);
void fo_put_text(fo_writer *writer, const char *key, fo_str text);
void fo_put_word(fo_writer *writer, const char *key, const char *text); /* NULL is null */
void fo_put_truth(fo_writer *writer, const char *key, bool truth);
/* To three places, and a whole number with none. NaN is null. */
void fo_put_number(fo_writer *writer, const char *key, double number);

#endif
