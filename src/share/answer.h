/* answer.h: a column that a columnar function has made, on its way back into a task. */
#ifndef FO_SHARE_ANSWER_H
#define FO_SHARE_ANSWER_H

#include "column/batch.h"
#include "share/shared.h"

/* Copies an array of `rows` values into memory of the same device that the task can map, and
 * appends its ticket. `bits` is the width of a value, or 0 for text with 32-bit offsets. */
fo_status fo_answer_offer(const fo_arrow_device_array *given, int bits, int64_t rows, int64_t owner,
                          fo_buf *ticket, fo_error *err);
/* The same for a tensor, which must have these numbers. */
fo_status fo_answer_offer_tensor(const fo_tensor *given, int type_code, int bits, int64_t rows,
                                 int64_t owner, fo_buf *ticket, fo_error *err);

/* Fills `to` from the first of `tickets`, and moves past it. Text lives in `region`. Where `to`
 * cannot be null, a null is true. */
fo_status fo_answer_take(fo_bytes *tickets, fo_region *region, fo_column to, int64_t rows,
                         fo_error *err);

#endif
