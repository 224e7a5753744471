#ifndef GFXBUDGET_GATE_FARM_H
#define GFXBUDGET_GATE_FARM_H

#include "gate/gate.h"

/*
 * Devices spike one by one, and a commit reaches all of them. So a rise that begins in the same
 * run, scene and metric on many devices is a step, and needs no further run.
 */

/* What is known on one device of how easily others could rise with it by chance. */
struct farm_odds {
    size_t devices;      /* in the farm */
    size_t series_count; /* of the device, any of which could have been the one */
    double rate;         /* of such a rise, in one series and run */
};

/*
 * For the series at `index`, from the gates of a device and their verdicts of one run. A series
 * that had no value has a zeroed verdict.
 */
struct farm_odds farm_odds_of(const struct gate *gates, const struct gate_verdict *verdicts,
                              size_t count, size_t index);
/* Whether a device's verdict counts for a rise that began `streak` runs ago. */
bool farm_counts(const struct gate_verdict *verdict, size_t streak);
/* Whether that many devices that count are too many for chance. */
bool farm_confirms(struct farm_odds odds, size_t rising_devices);

#endif
