#ifndef GFXBUDGET_VERDICT_REGRESSION_GATE_H
#define GFXBUDGET_VERDICT_REGRESSION_GATE_H

#include "verdict/gating.h"

/* Gates every budgeted figure of one device. */
void regression_gate_device(struct gating *gating, const char *name, struct error *err);

#endif
