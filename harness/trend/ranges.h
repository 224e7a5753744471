#ifndef GFXBUDGET_TREND_RANGES_H
#define GFXBUDGET_TREND_RANGES_H

#include "trend/trend.h"

/* Compares the changes of different series by the commits that could have made them. */

/* Sets the builds of every change, which the other two need. The runs must be sorted. */
void trend_place_changes(struct trend *trend);
/* Confirms the jumps that several devices made together. */
void trend_confirm_shared_jumps(struct trend *trend);
/* Groups the changes of every series. It needs their states too. */
void trend_find_ranges(struct trend *trend, struct arena *arena);

#endif
