#ifndef GFXBUDGET_VERDICT_GATING_H
#define GFXBUDGET_VERDICT_GATING_H

#include "gate/replay.h"
#include "history/history.h"
#include "verdict/result.h"

/* One result that is being checked against a history. */
struct gating {
    struct result *result;
    const struct budget *budget;
    struct history *history;
    struct history_run run;
    const char *fallback; /* the branch that stands in while the run's own is young, or NULL */
    struct device_dates farm;
    /* Of the branch and of its fallback. Each is empty until a pull request needs it. */
    struct farm_spikes farm_spikes[2];
    struct series *listed; /* all of the branch, once a suspect needs the other devices */
    size_t listed_count;
    struct arena *arena;
    size_t checks;
    size_t unjudged; /* for too little history */
    struct text_list unjudged_scenes;
    size_t fallen_back; /* checks that rest on runs of the fallback */
};

/* A metric to be gated. Its scene's checks move as they grow, so it keeps what it needs. */
struct gated_metric {
    struct scene_result *scene;
    const char *pass; /* NULL for the whole scene */
    const struct limit *limit;
    double value;
};

/* Loads the earlier runs that are replayed. */
void gating_load_recent(struct gating *gating, struct series *series, size_t count);
/* The filter that it loads by. */
struct series_filter gating_recent_filter(const struct gating *gating);
/*
 * For series that were loaded by `filter`. One with too few runs for the gate gains those of the
 * fallback branch that came before its own first. So does any that was loaded whole.
 */
void gating_fall_back(struct gating *gating, struct series *series, size_t count,
                      struct series_filter filter);
bool series_has_fallen_back(const struct series *series);
/* A capture that was recorded before is no earlier run, or it would confirm its own suspect. */
void gating_drop_own_point(const struct gating *gating, const struct gated_metric *metric,
                           struct series *series);
/* Reads the marked series in one go, before gating_load_whole is called for each. */
void gating_read_ahead(struct gating *gating, const struct series *series, const bool *marked,
                       size_t count);
/* A copy with all of its earlier runs. */
struct series gating_load_whole(struct gating *gating, const struct series *series);
/* A fix may lie any time back, so this reads the whole series if an entry covers it. */
struct lapses gating_find_lapses(struct gating *gating, const struct series *series,
                                 const struct budget *budget);

#endif
