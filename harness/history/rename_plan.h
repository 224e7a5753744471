#ifndef GFXBUDGET_HISTORY_RENAME_PLAN_H
#define GFXBUDGET_HISTORY_RENAME_PLAN_H

#include "history/upkeep.h"

/* The inside of a struct rename_plan. The series of one target stand together, after it. */

/* Those that end up with one name are joined into one of them, their target. */
struct renamed_series {
    const struct stored_series *old;
    struct series_name name;
    bool is_renamed; /* or else it has the new name already */
    struct renamed_series *target;
};

struct renamed_run {
    struct history_run run; /* with its new title */
    struct renamed_run *target;
};

/* Settles the units and counts the duplicates. Refuses a plan that would lose or misread a value.
 */
bool rename_plan_check(struct history *history, struct rename_plan *plan, bool renames_metric,
                       struct error *err);

#endif
