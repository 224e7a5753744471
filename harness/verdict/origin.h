#ifndef GFXBUDGET_VERDICT_ORIGIN_H
#define GFXBUDGET_VERDICT_ORIGIN_H

#include "history/types.h"
#include "verdict/result.h"

/* Tells new, inherited and fixed problems apart. docs/pull-requests.md gives the rules. */

/* A branch may have been fixed since, unseen. Two weeks outlast a holiday. */
enum { EVIDENCE_DAYS = 14 };

/* What the history knows of a check's figure. */
struct origin_history {
    const struct series *series; /* NULL without a history */
    int64_t date;                /* of the run that is judged */
    bool pull_request;
    /* For a regression check: */
    const char *commit; /* of the run that is judged, or "" */
    bool failed_before;
    const struct point *rise; /* the earlier run with which the gate's rise began, or NULL */
    struct optional drifted_from;
};

/*
 * Sets check->origin from the scene's baseline build and the history. Gives the earlier run with
 * which an inherited problem began, or NULL.
 */
const struct history_run *origin_find(struct check *check, const struct scene_result *scene,
                                      const struct origin_history *history,
                                      const struct budget *budget, struct arena *arena);

#endif
