#ifndef GFXBUDGET_TREND_CHANGES_H
#define GFXBUDGET_TREND_CHANGES_H

#include <stddef.h>

/* Finds the steps in a whole series. docs/trend.md gives the method. */

/* The fewest runs that make a level; fewer are a spike. */
enum { LEVEL_LEAST_RUNS = 3 };

/* A stretch of runs between two steps. */
struct level {
    size_t start;
    size_t end;   /* one past its last run */
    double first; /* the median of its first runs, and of its last: they differ under drift */
    double last;
};

/* Needs a value, and gives at least one level. The caller frees them. */
struct level *levels_find(const double *values, size_t count, size_t *level_count);

/* The runs around a step. Those between them, if any, could belong to either level. */
struct step_bounds {
    size_t last_old;
    size_t first_new;
};

/* Of the step into a level that follows another. */
struct step_bounds step_bounds_find(const double *values, const struct level *level);

#endif
