#ifndef GFXBUDGET_VERDICT_FARM_STEP_H
#define GFXBUDGET_VERDICT_FARM_STEP_H

#include "verdict/gating.h"

struct farm_suspect {
    const struct series_name *name; /* NULL for a series that is none */
    const struct gate_verdict *verdict;
    struct farm_odds odds;
    size_t devices; /* on which its rise began in the same run; 0 if too few to confirm it */
};

/*
 * Sets each suspect's `devices`, reading the history for all of them at once. Another device has
 * its value from the result, or from a shard of this run that was recorded.
 */
void farm_steps_find(struct gating *gating, struct farm_suspect *suspects, size_t count);

#endif
