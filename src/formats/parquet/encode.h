/* encode.h: turns drafts into compressed pages on the host, each with what its header will say.
 *
 * The pages of all leaves go together, so that a card gets a few large launches. It compresses
 * Snappy itself, and the host does the other codecs, outside the gate. */
#ifndef FO_FORMATS_PARQUET_ENCODE_H
#define FO_FORMATS_PARQUET_ENCODE_H

#include "formats/parquet/codec.h"
#include "formats/parquet/draft.h"

typedef enum fo_record_kind {
    FO_RECORD_PLAIN,
    FO_RECORD_INDICES,
    FO_RECORD_DICTIONARY
} fo_record_kind;

/* The least value, the greatest and the page's body follow it. The JVM reads this layout. */
typedef struct fo_page_record {
    int64_t chunk_entries; /* for the caller to set */
    int32_t kind, rows, entries, nulls;
    int32_t least_size, most_size; /* -1 without such values */
    int32_t size, stored_size;
} fo_page_record;

size_t fo_page_record_size(const fo_page_record *record);

/* Zero, with a codec, is ready for use. */
typedef struct fo_encoder {
    fo_compressor compressor;
    fo_buf bounds, bodies;
} fo_encoder;

/* Appends each page's record to `records[leaf]`, where it may not be aligned. */
fo_status fo_encode(fo_encoder *encoder, fo_stream *stream, const fo_draft *drafts, size_t count,
                    fo_buf *records, fo_error *err);
void fo_encoder_release(fo_encoder *encoder);

#endif
