#ifndef GFXBUDGET_HISTORY_IMPORT_METRICS_H
#define GFXBUDGET_HISTORY_IMPORT_METRICS_H

#include "base/id_map.h"
#include "history/history.h"

/* The metrics that an imported table names, and the unit in which each one's values are stored. */

struct import_metric {
    const char *name;
    enum unit unit;     /* of its series */
    struct metric rule; /* by which its values are read, as the limits of a budget file are */
    bool is_known;      /* to the catalog, the budget file or the history */
    bool is_unitless;   /* nothing has told its unit so far, so the table's first unit does */
    bool is_stored;     /* the history has values of it */
    bool is_unclear;    /* the table's unit needs scaling, and the stored values have none */
};

/* Set `own`, which may be NULL. */
struct import_metrics {
    const struct own_metrics *own;
    struct id_map by_name;
    struct id_map labels;
    struct arena arena;
};

/* Where a metric's name stands. The later the place here, the more loosely it is read. */
enum label_place { LABEL_EXPORTED, LABEL_CELL, LABEL_HEADER };

struct metric_label {
    struct import_metric *metric;
    const char *symbol; /* the unit after its name, or NULL */
};

/* Takes the units of the team's own metrics from the stored series, and counts those. Call it
 * first. */
size_t import_metrics_learn_history(struct import_metrics *metrics, struct history *history);
/* Reads "bandwidth.p95", "FPS" or "Frame time (ms)". */
struct metric_label import_metrics_label(struct import_metrics *metrics, const char *text,
                                         enum label_place place);
void import_metrics_release(struct import_metrics *metrics);

/* Call it for each unit in the table before any value is converted. `symbol` may be NULL. */
void import_metric_learn_symbol(struct import_metric *metric, const char *symbol);
/* False for a word such as "count" beside a plain number, which is only a remark. */
bool import_metric_takes_symbol(const struct import_metric *metric, const char *symbol);
/* Into the metric's unit. Without a symbol it refuses a value whose unit is in doubt. */
bool import_metric_convert(const struct import_metric *metric, const char *symbol, double *value,
                           struct error *err);
/*
 * Whether a value whose unit is in doubt may still be right, as 0.4% or 0.8 ms may, or anything in
 * a team's own metric. No bandwidth is 2.8 B/s, and no phone draws 4,000 W.
 */
bool import_doubt_may_be_true(const struct metric *rule);
/* The end of a message, for a built-in name that a team's own metric may have; or "". */
const char *import_metric_own_hint(const struct import_metric *metric);

/* Shortens "bandwidth (GB/s)", "bandwidth [GB/s]" or "bandwidth GB/s", and gives the unit or NULL.
 */
char *label_cut_symbol(char *label);
bool symbol_is_unit(const char *symbol);

#endif
