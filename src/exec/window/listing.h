/* listing.h: any total over any frames, by making each frame a group of an aggregate. The time is
 * the sum of the frames' sizes, so it is for short frames, and for results that are as large as
 * theirs. The rows are done a few at a time, which bounds the memory. */
#ifndef FO_EXEC_WINDOW_LISTING_H
#define FO_EXEC_WINDOW_LISTING_H

#include "exec/totals.h"
#include "runtime/window.h"

/* Zero lists nothing. */
typedef struct fo_listing {
    fo_batch *inputs;
    fo_frames frames;
    int64_t *starts;
} fo_listing;

/* Takes over `inputs`, whose region must be its own and must keep the frames alive. */
void fo_listing_start(fo_listing *listing, fo_stream *stream, fo_batch *inputs, fo_frames frames);
/* How many of `rows`, from `first` on, should be done at once. */
int64_t fo_listing_fit(const fo_listing *listing, fo_stream *stream, int64_t first, int64_t rows);
/* Writes the total's columns of `result`, from `column` on, for the rows from `first` on. */
void fo_listing_total(const fo_listing *listing, fo_stream *stream, fo_total *total, int64_t first,
                      fo_batch *result, size_t column);
void fo_listing_release(fo_listing *listing);

#endif
