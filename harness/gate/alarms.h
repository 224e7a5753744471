#ifndef GFXBUDGET_GATE_ALARMS_H
#define GFXBUDGET_GATE_ALARMS_H

#include "gate/farm.h"

/* What a backtest finds: a failure, or the first value of a rise that other devices may confirm. */
struct alarm {
    const struct series_name *name;
    struct point point;
    struct gate_verdict verdict;
    const struct history_run *began; /* the first run of the rise */
    struct farm_odds odds;           /* for a first value */
};

struct alarms {
    struct alarm *items; /* on the heap */
    size_t count;
};

/*
 * Takes the alarms of all devices, and leaves one failure for each confirmed rise, in no order.
 * Devices are replayed one at a time to save memory, so only now can they confirm each other.
 */
void alarms_keep_failures(struct alarms *alarms);

#endif
