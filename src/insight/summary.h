/* summary.h: all that a log shows, as the JSON of one application in docs/qualify.md. */
#ifndef FO_INSIGHT_SUMMARY_H
#define FO_INSIGHT_SUMMARY_H

#include "insight/log.h"

/* With `as_run` it says where operators ran, and otherwise where they would and to what gain.
 * `udfs` has the fo_place of each UDF whose code has been seen, by its fo_index_key. */
fo_status fo_summarize(const fo_log *log, bool as_run, const fo_index *udfs, fo_buf *out,
                       fo_error *err);

#endif
