/* bag.h: what a total that keeps values knows of each group, besides the values. */
#ifndef FO_RUNTIME_BAG_H
#define FO_RUNTIME_BAG_H

#include "runtime/platform.h"

/* These decide the size of the group's hash set in Spark, and so its order. */
typedef struct fo_set_history {
    uint32_t largest;    /* of the sets that were merged into it */
    uint32_t last_row;   /* of this batch, plus one */
    uint32_t last_entry; /* the one that its last row added to */
} fo_set_history;

#endif
