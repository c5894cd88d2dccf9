/* concat_kernels.h: many small copies in one launch, a warp to each. */
#ifndef FO_COLUMN_CONCAT_KERNELS_H
#define FO_COLUMN_CONCAT_KERNELS_H

#include "runtime/warp_copy.h"

typedef struct fo_copy_job {
    uint8_t *to;
    const uint8_t *from; /* NULL for bytes that are all 1 */
    int32_t size;
} fo_copy_job;

typedef struct fo_copy_many_args {
    const fo_copy_job *jobs;
    int64_t count;
} fo_copy_many_args;

FO_KERNEL(fo_copy_many) {
    FO_EACH_WARP (i, args.count) {
        const fo_copy_job job = args.jobs[i];
        if (job.from)
            fo_warp_copy(job.to, job.from, job.size);
        else
            FO_EACH_LANE (at, job.size) job.to[at] = 1;
    }
}

#endif
