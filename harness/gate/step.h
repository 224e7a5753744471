#ifndef GFXBUDGET_GATE_STEP_H
#define GFXBUDGET_GATE_STEP_H

#include "gate/window.h"

/*
 * Finds a step by ranks, as the Mann-Whitney test does. That needs no band, so it also works where
 * the band is too wide for the step, or lies around a level that the series has left.
 */

enum {
    GATE_LEAST_RUNS = 5, /* the fewest whose median ignores two spikes */
    GATE_STEP_RUNS = 3,  /* fewer high values in a row are too often spikes */
    /* One run in ten may be a spike. A series that has more of them has a habit. */
    RUNS_PER_SPIKE = 10,
};

/* The last `runs` values are worse than the `before` that precede them. */
struct rank_step {
    size_t runs; /* 0 if there is no step */
    size_t before;
};

/*
 * The shortest step that ends the values, of which there must be one. Higher is worse, and
 * `min_change` is a fraction.
 */
struct rank_step step_find(const double *values, size_t count, size_t most_runs, double min_change);

#endif
