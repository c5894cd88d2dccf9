/* serial.h: a bag's entries as one run of bytes for each group, in the layouts that Spark has.
 *
 * *Entries* are a batch without nulls: each one's group, its value, and in a tally its weight. */
#ifndef FO_EXEC_TOTALS_SERIAL_H
#define FO_EXEC_TOTALS_SERIAL_H

#include "column/batch.h"
#include "runtime/bag.h"
#include "runtime/form.h"

enum { FO_ENTRY_GROUP, FO_ENTRY_VALUE, FO_ENTRY_WEIGHT };

typedef struct fo_serial {
    enum {
        FO_SERIAL_ARRAY,
        FO_SERIAL_LIST,   /* collect_list's buffer: a row that holds that array */
        FO_SERIAL_TALLY,  /* percentile's: rows of a value and a weight, each behind its size */
        FO_SERIAL_JOINED, /* strings with a separator between; null if there are none */
    } layout;
    const fo_form *item; /* on the host */
    fo_str separator;
} fo_serial;

/* The entries in lists or tallies, whose strings still point into `buffers`. `groups` may be NULL.
 * Raises `largest` of each group to the most entries that one of its buffers had. */
fo_batch *fo_serial_read(fo_serial serial, fo_stream *stream, fo_column buffers,
                         const uint32_t *groups, int64_t rows, fo_set_history *histories);

/* The entries are in the order of their groups. `starts` has each group's first, and the end. */
fo_column fo_serial_write(fo_serial serial, fo_region *region, const fo_batch *entries,
                          const int64_t *starts, int64_t group_count);

/* Field number `index`, of the type `field`, of structs with `count` fields and no nulls. */
fo_column fo_struct_column(fo_region *region, const fo_text *structs, int64_t rows, int32_t count,
                           int32_t index, const fo_form *field);

static inline fo_rep fo_form_rep(const fo_form *form) {
    return fo_form_nests(form) ? FO_TEXT : (fo_rep)form->kind;
}

#endif
