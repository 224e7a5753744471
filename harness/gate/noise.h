#ifndef GFXBUDGET_GATE_NOISE_H
#define GFXBUDGET_GATE_NOISE_H

#include <stddef.h>

/* A month of working nights: enough to know the noise, and short enough to follow the game. */
enum { BASELINE_RUNS = 20 };
/* The half-width of a noise band, in standard deviations, as on a control chart. */
enum { NOISE_SIGMAS = 3 };
/* How far a value must exceed a limit that is only an estimate, to be clear of it. */
enum { SAFETY_FACTOR = 2 };

/* Each looks at the last BASELINE_RUNS values at most, and needs one. */

/* The median. */
double recent_level(const double *values, size_t count);
/* The standard deviation of the ordinary values, which spikes and steps leave as it is. */
double recent_noise(const double *values, size_t count);

/* The same for 1 to BASELINE_RUNS values in ascending order. */
double sorted_level(const double *sorted, size_t count);
double sorted_noise(const double *sorted, size_t count);
/* There must be room for one more than `count`. */
void sorted_insert(double *sorted, size_t count, double value);

/* In percent of `before`, or of `after` where `before` is 0. */
double percent_change(double before, double after);

#endif
