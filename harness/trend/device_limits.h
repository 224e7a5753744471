#ifndef GFXBUDGET_TREND_DEVICE_LIMITS_H
#define GFXBUDGET_TREND_DEVICE_LIMITS_H

#include "config/budget.h"
#include "history/types.h"

/* A budget file's limits for the devices of a history, which keeps their names but no profiles. */

struct device_profiles {
    const struct budget *budget;
    struct profile
        *items; /* those given, then those that device_profiles_complete found built in */
    size_t count;
    struct text_list tiers;   /* the keys under `devices` that name no device of the history */
    struct text_list assumed; /* the devices that took a built-in profile */
};

/* One scene on one device: its limits in each tier that the device could be in. */
struct device_limits {
    struct scene_budget *tiers;
    size_t count;
    bool profiled;
};

/* Takes in the devices of all the series. Call it once, before any limits are resolved. */
void device_profiles_complete(struct device_profiles *profiles, const struct series *series,
                              size_t count, struct arena *arena);
bool device_limits_resolve(struct device_limits *limits, const struct device_profiles *profiles,
                           struct scene_key key, struct arena *arena, struct error *err);
/* The series' limit in the first tier that has one, or NULL. */
const struct limit *device_limits_find(const struct device_limits *limits,
                                       const struct series_name *name);
/* Whether the device's profile could change neither the series' entry nor its bounds. */
bool device_limits_are_certain(const struct device_limits *limits, const struct series_name *name);

bool position_equal(struct position a, struct position b);

#endif
