#ifndef GFXBUDGET_MEASURE_ENGINE_SERIES_H
#define GFXBUDGET_MEASURE_ENGINE_SERIES_H

#include "measure/source.h"

/* What is kept of the values that one of the engine's counters had in one scene. */

/* All the series of a capture share this much memory. docs/engine-counters.md states it. */
enum { ENGINE_KEPT_BYTES = 32 << 20 };

/* Enough of some values for every summary but the median. A zeroed struct holds none. */
struct engine_sum {
    size_t count;
    double total;
    double least;
    double most;
    double last;
    int64_t last_ns;
};

void engine_sum_add(struct engine_sum *sum, int64_t time_ns, double value);
/* In the metric's unit. The mean stands in for the median. NaN without a value. */
double engine_sum_summary(const struct engine_sum *sum, const struct metric *metric);

/* Set the first three members and leave the rest zero. */
struct engine_series {
    size_t *kept_bytes; /* by all series */
    bool keeps_values;  /* for a median or a statistic; cleared when there are too many */
    enum detail detail;

    bool zero_is_off; /* as its values say */
    struct engine_sum sum;
    double *values;
    /* Equal steps from the scene's start, each BUCKET_NS times two to the power `doublings`. */
    struct engine_sum *steps;
    size_t step_count;
    int doublings;
};

/* `elapsed_ns` counts from the scene's start, and is negative for a value without a time. */
void engine_series_add(struct engine_series *series, int64_t elapsed_ns, double value);
/* The metric's overall figure from a series that has values, or why it cannot be trusted. */
struct source engine_series_summary(struct engine_series *series, const struct metric *metric,
                                    struct arena *arena);
/* Takes the figure's statistic over the values. */
void engine_series_statistic(struct engine_series *series, struct figure *figure,
                             struct arena *arena);
/* Fills an empty tally, whose rate is then each step's summary. A sum is its amount instead. */
void engine_series_tally(const struct engine_series *series, const struct metric *metric,
                         struct tally *tally);
void engine_series_release(struct engine_series *series);

#endif
