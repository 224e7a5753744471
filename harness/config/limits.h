#ifndef GFXBUDGET_CONFIG_LIMITS_H
#define GFXBUDGET_CONFIG_LIMITS_H

#include "catalog/metric.h"
#include "config/keys.h"
#include "config/profile.h"
#include "config/scene.h"

/* One budget as it applies to a device and scene. With no bound at all it is a `watch`. */
struct limit {
    const char *name; /* "bandwidth.p95" */
    const char
        *entry; /* the name without the part that `from` and `to` add; layers override by it */
    struct metric_key key;
    const char *pass; /* a glob, for a limit under `passes`; else NULL */
    struct optional min;
    struct optional max;
    struct optional warn; /* lies on the side that `warn_below` gives */
    bool warn_below;
    bool is_auto;
    bool optional;
    bool off; /* among pass_limits, it exempts its passes from an earlier glob's limit */
    struct position position;
};

struct scene_budget {
    struct scene scene;
    bool off;             /* the file turns the scene off for this device, and it has no limits */
    struct limit *limits; /* in the order of the file */
    size_t limit_count;
    struct limit *pass_limits; /* likewise; of those for one pass and figure, the last counts */
    size_t pass_limit_count;
};

struct limit_list {
    struct limit *items;
    size_t count;
};

/* Checks a `budgets` map. Its field is a limit_list, which gains the entries that are not `off`. */
extern const struct key_type key_limits;
/* The same for one entry of `passes`. */
extern const struct key_type key_pass_limits;

/* Reads a value of the metric. The error is a usage error without a position. */
bool limit_value_parse(const char *text, const struct metric *metric, double *value,
                       struct error *err);

/* Why the limit gives the same verdict whatever is measured, or NULL. */
const char *limit_useless_reason(const struct limit *limit);

/* Lays a `budgets` map over the limits so far. The scene must be final, since `auto` reads it. */
bool limits_apply(const struct yaml_node *map, const struct profile *profile,
                  struct scene_budget *resolved, const struct key_reading *reading);
/* The same for a `passes` map, in which a name comes after the globs wherever it stands. */
bool pass_limits_apply(const struct yaml_node *map, const struct profile *profile,
                       struct scene_budget *resolved, const struct key_reading *reading);
/* After all layers: refuses a limit whose `from` or `to` lies beyond the scene's duration. */
bool limits_check_parts(const struct scene_budget *resolved, struct error *err);
/* Whether a render pass has a figure of this metric. */
bool metric_fits_pass(const struct metric *metric);

#endif
