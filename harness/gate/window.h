#ifndef GFXBUDGET_GATE_WINDOW_H
#define GFXBUDGET_GATE_WINDOW_H

#include <stdbool.h>

#include "gate/noise.h"

/* Half a baseline: as many values as can move its median. */
enum { RECENT_RUNS = BASELINE_RUNS / 2 };

/*
 * The last values of a series. It gives what recent_level and recent_noise give for them, without
 * sorting anew for each value that is added. A zeroed struct is empty.
 */
struct window {
    double values[BASELINE_RUNS + RECENT_RUNS]; /* oldest first */
    size_t count;
    double sorted[BASELINE_RUNS]; /* the newest of them */
    double noise;
    bool knows_noise;
};

struct window window_of(const double *values, size_t count);
void window_add(struct window *window, double value);
/* How many values the level and the noise come from. Both need one. */
size_t window_runs(const struct window *window);
double window_level(const struct window *window);
double window_noise(struct window *window);
const double *window_last(const struct window *window, size_t count);

#endif
