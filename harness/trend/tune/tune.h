#ifndef GFXBUDGET_TREND_TUNE_TUNE_H
#define GFXBUDGET_TREND_TUNE_TUNE_H

#include "trend/device_limits.h"
#include "trend/trend.h"

/* Limits proposed from a history, and what they mean for the entries of the budget file. */

/* For one metric of one scene or pass on one device. Every limit is the one in the bad direction.
 */
struct proposal {
    const struct trend_series *series;
    const struct limit *limit;
    bool certain;             /* `limit` holds whatever the device's profile says */
    struct optional current;  /* absent for `watch`, and where not certain */
    struct optional proposed; /* absent with too few runs */
    size_t recent_runs;
    size_t current_failures; /* among the recent runs */
    size_t proposed_failures;
    const struct tune_entry *entry; /* that holds its limit, or NULL where not certain */
};

struct tune_options {
    double headroom; /* a fraction */
    bool loosen;
    bool split; /* an entry for each scene and device, instead of those that they share */
};

struct tuning {
    const struct device_profiles *profiles;
    const struct trend *trend;
    struct tune_options options;
    struct proposal *proposals; /* by device, scene, pass and metric */
    size_t proposal_count;
    struct tune_entry **entries;
    size_t entry_count;
    size_t change_count;
};

/* Set the first three members and zero the rest. */
bool tuning_propose(struct tuning *tuning, struct arena *arena, struct error *err);

/* "max" or "min": the bound in the metric's bad direction. */
const char *limit_bound_name(const struct limit *limit);
struct optional limit_bound(const struct limit *limit);
/* Three significant digits, rounded the way that `sign` points. */
double tune_round(double value, double sign);
/* Whether the limit is at the end of the scale, such as a maximum of 100% or a minimum of 0. */
bool tune_cannot_fail(const struct metric *metric, double limit);

#endif
