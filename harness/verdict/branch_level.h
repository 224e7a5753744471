#ifndef GFXBUDGET_VERDICT_BRANCH_LEVEL_H
#define GFXBUDGET_VERDICT_BRANCH_LEVEL_H

#include "history/types.h"
#include "verdict/limits.h"

/* Where a branch stands with a problem, by the last runs of one series. */

/* With more captures of a change, the noise of the branch's level is all that is left. */
enum { CAPTURES_TO_BLAME = 3 };

struct branch_question {
    const struct series *series; /* with at least one point */
    struct edge edge;            /* a value past it has the problem */
    bool is_limit;               /* so a run that met the limit of its own day did not have it */
    double min_change;
    double value; /* of the build that is judged */
};

struct branch_level {
    const struct point *newest; /* the last run that counts */
    const struct point *since;  /* the run with which the problem began, or NULL */
    /* The rest is set with `since`, from those of its runs that follow the last step. */
    double level;
    double first_level;
    size_t runs;               /* of which each level is the median */
    struct optional deviation; /* of one run */
};

struct branch_level branch_level_find(const struct branch_question *question);
/* How far from `level` the best of that many captures of an unchanged build can lie. */
double branch_level_noise(const struct branch_level *branch, size_t captures);

#endif
