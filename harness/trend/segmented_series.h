#ifndef GFXBUDGET_TREND_SEGMENTED_SERIES_H
#define GFXBUDGET_TREND_SEGMENTED_SERIES_H

#include "trend/trend.h"

/*
 * Sums up the points, of which it needs one: their levels, the changes between those, and the drift
 * and noise of the last. The budget may be NULL.
 */
void trend_series_init(struct trend_series *series, const struct series *loaded,
                       const struct budget *budget, struct arena *arena);
/* Takes the series' newest runs up to this change for a level, which may undo earlier changes. */
void trend_series_confirm(struct trend_series *series, const struct trend_change *change);

#endif
