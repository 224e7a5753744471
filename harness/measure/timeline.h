#ifndef GFXBUDGET_MEASURE_TIMELINE_H
#define GFXBUDGET_MEASURE_TIMELINE_H

#include "measure/measurement.h"

/* A frame, a bucket or a value in a log. */
struct timed_value {
    double at_s; /* from the timeline's start; on the host target, frames */
    double value;
};

/*
 * Means hide the peak that a `.max` or `.p95` is about. So a statistic that has a timeline of means
 * gets one with the same steps, each of which is that statistic of its own samples.
 * They are in time order.
 */
void timeline_take_statistic(struct figure *figure, const struct timed_value *samples, size_t count,
                             struct arena *arena);

#endif
