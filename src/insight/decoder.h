/* decoder.h: undoes a log file's compression as its bytes arrive, in bounded memory.
 *
 * The first bytes tell the codec, whatever the file is called: gzip, zstd, LZ4 frames, or the
 * streams that Spark writes for lz4, lzf and snappy. Anything else passes through. */
#ifndef FO_INSIGHT_DECODER_H
#define FO_INSIGHT_DECODER_H

#include "base/status.h"
#include "base/str.h"

typedef fo_status fo_sink(void *context, fo_bytes plain, fo_error *err);

/* Set `sink` and `context`, and leave the rest zero. */
typedef struct fo_decoder {
    fo_sink *sink;
    void *context;
    const struct fo_log_codec *codec;
    void *state;    /* of a library that streams */
    fo_buf waiting; /* the first bytes, or part of a block */
    fo_buf plain;
    bool is_midway; /* in a frame */
} fo_decoder;

/* FO_CORRUPT at damage, once all that came before it has gone to the sink. */
fo_status fo_decoder_feed(fo_decoder *decoder, fo_bytes bytes, fo_error *err);
/* FO_CORRUPT if the stream is cut short. */
fo_status fo_decoder_end(fo_decoder *decoder, fo_error *err);
void fo_decoder_release(fo_decoder *decoder); /* which leaves it ready for another file */

#endif
