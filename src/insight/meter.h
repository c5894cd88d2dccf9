/* meter.h: the energy that this machine's processors, memory and first visible card have drawn.
 *
 * A part without a meter is modelled, and says so. Meters cover the whole machine, whoever else
 * uses it. One thread uses a meter at a time. */
#ifndef FO_INSIGHT_METER_H
#define FO_INSIGHT_METER_H

#include "base/str.h"

typedef struct fo_meter fo_meter;

/* The model of processors that have no meter. */
double fo_modelled_joules(double core_seconds, double busy_core_seconds);

/* `powercap` is the folder of Linux's RAPL counters. NULL if memory runs out. */
fo_meter *fo_meter_start(const char *powercap);
/* Appends the totals since the start, as JSON. Counters wrap, so call it every second or so. */
void fo_meter_take(fo_meter *meter, fo_buf *out);
void fo_meter_stop(fo_meter *meter); /* accepts NULL */

#endif
