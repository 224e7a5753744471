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
    struct device_dates farm;
    struct farm_spikes farm_spikes; /* empty until a pull request needs it */
    struct arena *arena;
    size_t checks;
    size_t unjudged; /* for too little history */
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
/* A copy with all of its earlier runs. */
struct series gating_load_whole(struct gating *gating, const struct series *series);
/* A fix may lie any time back, so this reads the whole series if an entry covers it. */
struct lapses gating_find_lapses(struct gating *gating, const struct series *series,
                                 const struct budget *budget);

#endif
