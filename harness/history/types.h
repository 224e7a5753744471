#ifndef GFXBUDGET_HISTORY_TYPES_H
#define GFXBUDGET_HISTORY_TYPES_H

#include <stdint.h>

#include "catalog/metric.h"
#include "config/scene_key.h"

/* The plain values that a history takes and gives. Unknown text is "", and no pass is NULL. */

enum history_access {
    HISTORY_READ = 0,
    HISTORY_WRITE = 1,     /* creates a missing history, and begins the one transaction */
    HISTORY_OR_EMPTY = 2,  /* a missing history reads as empty, and is not created */
    HISTORY_VERIFY = 4,    /* looks for damage in all of the file, however large it is */
    HISTORY_NOT_BLANK = 8, /* refuses a file of 0 bytes, which otherwise reads as empty */
    HISTORY_EXISTING = 16, /* with HISTORY_WRITE: refuses a missing history */
};

/* Title, branch, date and commit identify a run, so the shards of one build may share it. */
struct history_run {
    int64_t id; /* orders the runs of one date */
    const char *title;
    const char *branch;
    int64_t date;
    const char *commit;
    const char *url;
};

struct series_name {
    const char *title;
    const char *branch;
    struct scene_key key;
    const char *metric;
    enum unit unit;
    enum worse worse;
};

/*
 * Values compare only within one mode, and those of the host target only where their driver is the
 * same too. These numbers are stored.
 */
enum performance_mode { MODE_UNKNOWN = 0, MODE_NORMAL = 1, MODE_FIXED = 2, MODE_HOST = 3 };

/* How a value was measured and judged. */
struct conditions {
    const char *serial;
    const char *os_build;
    const char *driver; /* on the host, what counted the value */
    bool throttled;
    bool quarantined; /* its scene, device or phone was */
    enum performance_mode mode;
    bool gated; /* budgeted, watched or imported */
    struct optional min;
    struct optional max;
    bool limit_is_auto;
    struct optional regressed_from; /* the baseline, where the gate failed the value */
};

struct point {
    double value;
    const struct history_run *run;
    const struct conditions *conditions;
};

/*
 * One metric of one scene or pass on one device over time. Rows without a title count for every
 * title, and rows without a branch for every branch.
 */
struct series {
    struct series_name name;
    enum performance_mode mode; /* of its comparable points; MODE_UNKNOWN: that of the newest */
    const char *driver;         /* likewise, where NULL stands for that of the newest */
    struct point *points;       /* oldest first */
    size_t count;
    const char *other_driver; /* of the newest value from the host that was not comparable */
};

static inline bool series_is_from_host(const struct series *series)
{
    return series->mode == MODE_HOST ||
           (series->count && series->points[series->count - 1].conditions->mode == MODE_HOST);
}

/* The date of each device's first run. The host is not among them. */
struct device_dates {
    int64_t *items;
    size_t count;
};

/* Negative when `a` is the earlier run. */
static inline int history_run_compare(const struct history_run *a, const struct history_run *b)
{
    if (a->date != b->date)
        return a->date < b->date ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

#endif
