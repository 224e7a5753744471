#ifndef GFXBUDGET_VERDICT_REGRESSION_WORDING_H
#define GFXBUDGET_VERDICT_REGRESSION_WORDING_H

#include "gate/gate.h"
#include "verdict/result.h"

/* What the gate found for one metric of a new run. */
struct gate_finding {
    const struct series *series; /* the earlier runs */
    struct conditions conditions;
    double value;
    struct gate_verdict verdict;
    bool pull_request;
    bool failed_before;   /* the regression stood before this run */
    const char *fallback; /* the branch whose runs came first in the series, or NULL */
    size_t captures_again;
    size_t devices;             /* on which the rise began together, if that confirmed it */
    const struct lapse *lapse;  /* of an entry that would have accepted the value */
    struct optional cleared_by; /* a further capture's value, back within the band */
};

/* The earlier run with which a rise began; NULL if it began now, or before all that were replayed.
 */
const struct point *finding_first_risen(const struct gate_finding *finding);
/* "the run of 2026-03-04 at commit 4f2a91c07be3" */
const char *baseline_run_text(const struct history_run *run, struct arena *arena);
/* "accepted up to 2.9 (New foliage) at skyforge.yaml:12" */
const char *acceptance_text(const struct acceptance *entry, struct arena *arena);
/* From the value on: "2.9, up 16% from the baseline" and so on. */
const char *regression_describe(const struct gate_finding *finding, struct arena *arena);
/* Such as "an OS update (A to B)", or NULL when the two are alike or unknown. */
const char *conditions_update_text(const struct conditions *before, const struct conditions *after,
                                   struct arena *arena);

#endif
