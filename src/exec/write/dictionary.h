/* dictionary.h: the dictionary of a column chunk that is being written.
 *
 * As in Spark's writer, a chunk has none unless its first page gains by it, and its pages are plain
 * from the one on which the dictionary outgrows its limit. */
#ifndef FO_EXEC_WRITE_DICTIONARY_H
#define FO_EXEC_WRITE_DICTIONARY_H

#include "exec/groups.h"
#include "formats/parquet/draft.h"

/* Zero is an empty dictionary. */
typedef struct fo_dictionary {
    fo_groups groups;
    int64_t count, bytes; /* of the first keys, which are those that pages refer to */
    bool is_closed;
} fo_dictionary;

/* Gives indices, in `region`, to the first of the pages that fo_draft_pages has made. */
void fo_dictionary_index(fo_dictionary *dictionary, fo_region *region, fo_draft *pages,
                         size_t count, int64_t most_bytes);
void fo_dictionary_release(fo_dictionary *dictionary);

#endif
