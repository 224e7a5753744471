#ifndef GFXBUDGET_VERDICT_REGRESSION_CHECK_H
#define GFXBUDGET_VERDICT_REGRESSION_CHECK_H

#include "verdict/gating.h"
#include "verdict/regression_wording.h"

/* Turns what the gate found into a CHECK_REGRESSION of the metric's scene. */
void regression_add_check(struct gating *gating, const struct gated_metric *metric,
                          const struct gate_finding *finding);

#endif
