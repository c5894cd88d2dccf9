/* clock.h: a steady clock, for metrics and time limits. */
#ifndef FO_BASE_CLOCK_H
#define FO_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t fo_clock_nanos(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* What this thread has spent so far in reading files, and in copying to and from a card. */
typedef struct fo_time_spent {
    int64_t read_nanos, copy_nanos;
} fo_time_spent;

extern _Thread_local fo_time_spent fo_thread_time;

#endif
