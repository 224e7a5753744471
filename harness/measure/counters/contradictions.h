#ifndef GFXBUDGET_MEASURE_COUNTERS_CONTRADICTIONS_H
#define GFXBUDGET_MEASURE_COUNTERS_CONTRADICTIONS_H

#include "measure/counters/sources.h"

/* Holds one window's counters to the catalog's rules, over each stretch of their timelines. */

/*
 * Takes each step's source and its value over the window. Gives a gap for each step that cannot be
 * trusted, and no reason for the others.
 */
const struct source *contradictions_find(const struct counter_view *view,
                                         const struct source *sources, const struct value *values,
                                         struct arena *scratch);

#endif
