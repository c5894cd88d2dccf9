/* estimate.h: how long an account's work would take with Flashover, and what follows from that. */
#ifndef FO_INSIGHT_ESTIMATE_H
#define FO_INSIGHT_ESTIMATE_H

#include "insight/accounts.h"

typedef enum fo_target { FO_TARGET_CPU, FO_TARGET_GPU, FO_TARGET_COUNT } fo_target;

/* The speed-up counts half of the time in UDFs that may not compile; `low` none, and `high` all. */
typedef struct fo_estimate {
    double ms, speedup, low, high;
} fo_estimate;

fo_estimate fo_estimate_of(const fo_account *account, fo_target target);
/* Gives "gpu", "cpu" or "no change", and appends why. `accelerator` is one that the run used. */
const char *fo_recommend(const fo_account *account, const char *accelerator, fo_buf *reason);

#endif
