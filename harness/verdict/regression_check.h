#ifndef GFXBUDGET_VERDICT_REGRESSION_CHECK_H
#define GFXBUDGET_VERDICT_REGRESSION_CHECK_H

#include "verdict/gating.h"
#include "verdict/regression_wording.h"

/* Turns what the gate found into a CHECK_REGRESSION of the metric's scene. */
void regression_add_check(struct gating *gating, const struct gated_metric *metric,
                          const struct gate_finding *finding);
/* Shares the check's change since `run` out among the passes, and shows the scene's against it. */
void regression_blame_passes(struct gating *gating, struct scene_result *scene, struct check *check,
                             const struct history_run *run);

#endif
