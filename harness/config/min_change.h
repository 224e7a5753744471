#ifndef GFXBUDGET_CONFIG_MIN_CHANGE_H
#define GFXBUDGET_CONFIG_MIN_CHANGE_H

#include "config/keys.h"

#define DEFAULT_MIN_CHANGE_PERCENT 5

/* An entry of `regressions.metrics`. */
struct metric_min_change {
    const char *pattern; /* a metric, one of its statistics, or a glob */
    double percent;
    struct position position;
};

/* The smallest changes that can fail a build. */
struct min_changes {
    double percent;                    /* for the metrics that no entry names */
    struct metric_min_change *metrics; /* inherited ones first */
    size_t metric_count;
};

/* The keys `min_change` and `metrics`, which fill a struct min_changes. */
extern const struct key min_change_keys[];

bool metric_min_change_fits(const struct metric_min_change *entry, const char *metric);
/* The entry for "fps.min" is that name's, else that of "fps", else a glob's. NULL if none fits. */
const struct metric_min_change *min_changes_find(const struct min_changes *changes,
                                                 const char *metric);

#endif
