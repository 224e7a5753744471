#ifndef GFXBUDGET_VERDICT_FARM_STEP_H
#define GFXBUDGET_VERDICT_FARM_STEP_H

#include "verdict/gating.h"

/*
 * On how many devices a suspect's rise began in the same run, or 0 if they are too few to confirm
 * it. Another device has its value from the result, or from a shard of this run that was recorded.
 */
size_t farm_step_devices(struct gating *gating, const struct series_name *name,
                         const struct gate_verdict *verdict, struct farm_odds odds);

#endif
