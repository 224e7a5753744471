#ifndef GFXBUDGET_VERDICT_ACCEPT_ENTRIES_H
#define GFXBUDGET_VERDICT_ACCEPT_ENTRIES_H

#include "verdict/accept/cover.h"

/* The `accept` entries for a run's regressions. */

struct accept_request {
    const struct budget *budget;
    const char *reason;
    struct optional until;
    struct text_list filters[AXIS_COUNT]; /* globs; none take everything */
    bool with_warnings;
    bool all_devices; /* leaves `device` out of every entry */
    enum form_preference form;
};

struct accept_plan {
    const struct judged_run *run;
    struct text_list entries; /* each a YAML map in braces */
    struct cover cover;       /* a group for each entry */
    size_t regression_count;  /* that the entries are for */
    size_t filtered_count;
    size_t warning_count;        /* left out for lack of `with_warnings` */
    struct text_list existing;   /* "file:line" of the entries that cover others already */
    bool repeats_in_comparisons; /* an entry allows its change from any later baseline build too */
};

/* Leaves only the figures that the entries are for FIGURE_REGRESSED. Errors are usage errors. */
bool accept_plan_make(struct accept_plan *plan, struct judged_run *run,
                      const struct accept_request *request, struct arena *arena, struct error *err);
/* Replaces the budget file only after reading the new text back to entries that cover the run. */
bool accept_plan_write(const struct accept_plan *plan, const struct budget *budget,
                       struct arena *arena, struct error *err);

#endif
