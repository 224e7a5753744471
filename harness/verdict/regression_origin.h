#ifndef GFXBUDGET_VERDICT_REGRESSION_ORIGIN_H
#define GFXBUDGET_VERDICT_REGRESSION_ORIGIN_H

#include "verdict/gating.h"
#include "verdict/regression_wording.h"

/*
 * For the regression check that was just added to the scene, and for its budget's check: finds
 * their origins, and with the scene's first failure, what else moved.
 */
void regression_find_origins(struct gating *gating, struct scene_result *scene,
                             const struct gate_finding *finding);

#endif
