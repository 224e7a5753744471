#ifndef GFXBUDGET_MEASURE_FIGURES_H
#define GFXBUDGET_MEASURE_FIGURES_H

#include "measure/counters/sources.h"
#include "measure/system/system.h"

/*
 * Works the formulas out over one window, on top of the observed figures that the measurement holds
 * already. It adds those with a value or a fault, and a reason for each requested one without.
 */
void figures_add(const struct counter_view *counters, struct system_meter *system,
                 struct measurement *measurement);

#endif
