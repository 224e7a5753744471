#ifndef GFXBUDGET_VERDICT_ACCEPT_JUDGED_H
#define GFXBUDGET_VERDICT_ACCEPT_JUDGED_H

#include "config/budget.h"

/* What a run's result.json says of the figures that it compared with a baseline. */

enum figure_state {
    FIGURE_UNCHANGED, /* or not to be accepted */
    FIGURE_SUSPECTED, /* worse, but noise could explain it */
    FIGURE_WARNED,    /* a drift, or a regression that the target branch has too */
    FIGURE_REGRESSED,
};

/* One check against the history or the baseline build. */
struct judged_figure {
    struct scene_key key;
    const char *name; /* "bandwidth.p95" */
    const struct metric *metric;
    enum figure_state state;
    double baseline;
    double value;
    bool against_history;
    bool drifted;    /* from a level that the result does not give */
    bool needs_date; /* an earlier regression that was fixed would make an undated entry lapse */
    struct optional last_good; /* the date of the last run before the regression */
};

struct judged_scene {
    struct scene_key key;
    bool measured;
};

struct judged_run {
    struct judged_figure *figures;
    size_t figure_count;
    struct judged_scene *scenes;
    size_t scene_count;
    int64_t date;                    /* the earliest of its shards' */
    struct text_list other_problems; /* failed limits and errors, which no entry excuses */
};

/* Adds a result file, the folder that holds one, or a folder of shards. Errors are usage errors. */
bool judged_run_add(struct judged_run *run, const char *source, const struct budget *budget,
                    struct arena *arena, struct error *err);

#endif
