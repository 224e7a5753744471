#ifndef GFXBUDGET_CATALOG_METRIC_TABLE_H
#define GFXBUDGET_CATALOG_METRIC_TABLE_H

#include "base/nearest.h"
#include "text/quantity.h"

enum worse { WORSE_HIGHER, WORSE_LOWER };

/* How the values of an engine's counter make one figure. */
enum summary { SUMMARY_MEAN, SUMMARY_MEDIAN, SUMMARY_MAX, SUMMARY_MIN, SUMMARY_LAST, SUMMARY_SUM };
#define SUMMARY_NAMES "mean", "median", "max", "min", "last", "sum"

/* How much of a frame's cost follows a metric: `diff` ranks by importance times relative change. */
struct diff_weight {
    double importance;
    double scale; /* a smaller figure's change is relative to this, so near zero it weighs little */
    const char *queue; /* a percentage; where it is 0, the queue is idle and the weight is halved */
};

struct metric {
    const char *name;
    enum unit unit;
    enum worse worse;
    const char *group;   /* a heading of the metric reference */
    const char *meaning; /* one sentence */
    const char *advice;  /* how to improve it */
    const char *formula; /* for the GPUs that have no row in definition_table.c */
    bool overall_only;   /* it has no .p95 and the like */
    bool outside_scene;  /* it is of the build or the launch, and of no time in the scene */
    bool observed;       /* it has no formula: it comes from frames, CPU, power or heat events */
    const char *counter; /* the engine's counter that an observed metric summarizes, or NULL */
    const char *counter_alias; /* read where the game does not write `counter` */
    double counter_scale;      /* from the counter's unit to the metric's; 0 stands for 1 */
    enum summary summary;
    bool observed_on_host;   /* the host target has it too, though not as an exact count */
    const char *substitutes; /* names, nearest first, for the GPUs that cannot count it */
    const char *difference;  /* how its meaning differs between GPUs, or NULL */
    /* What `auto` stands for, as a formula over GPU_HZ, CORES, SCREEN_PIXELS and TARGET_FPS. */
    const char *auto_limit;
    bool worsened_by_heat;  /* so a miss on a throttled phone says nothing about the build */
    bool capped_by_display; /* a game with time to spare sits at its target */
    bool adds_over_passes;  /* the scene's figure is the sum of its render passes' */
    bool is_model;          /* worked out for an imagined GPU, which every report must say */
    bool yields_its_name; /* newer than the first release, so a team's metric may be called the same
                           */
    bool typed_as_rate;   /* it is shown as a plain number, but people write "30 fps" */
    struct diff_weight weight; /* by default that of a metric which only explains a cost */
};

/* The metrics that a budget file defines, on top of the built-in ones. May be NULL anywhere. */
struct own_metrics {
    struct metric *items;
    size_t count;
};

size_t metric_count(void);
const struct metric *metric_at(size_t index);
/* The built-in metrics, then the team's. */
size_t metric_count_with(const struct own_metrics *own);
const struct metric *metric_at_with(size_t index, const struct own_metrics *own);
bool metric_is_built_in(const struct metric *metric);
/* The reverse of metric_at_with(). */
size_t metric_index(const struct metric *metric, const struct own_metrics *own);
/* The team's own comes first. */
const struct metric *metric_find(const char *name, const struct own_metrics *own);
/* Whether a metric of the team's has taken this built-in one's name. */
bool metric_is_replaced(const struct metric *metric, const struct own_metrics *own);
/* For a metric whose `substitutes` the host target cannot count either; NULL for a team's own. */
const struct metric *metric_host_substitute(const struct metric *metric);
/* Whether it is of the game's memory, loading or size, which faster drawing does not improve. */
bool metric_is_footprint(const struct metric *metric);
void metric_offer_names(const struct own_metrics *own, struct nearest *nearest);
/* Real counters disagree a little, so a built-in percentage is clamped to 0..100, as Arm does. */
double metric_clamp(const struct metric *metric, double value);
/* Such a metric always has 5% left of an `auto` limit, which says nothing of the game's load. */
bool metric_is_at_frame_cap(const struct metric *metric, bool limit_is_auto, double used);

#endif
