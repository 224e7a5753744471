#ifndef GFXBUDGET_HISTORY_UPKEEP_H
#define GFXBUDGET_HISTORY_UPKEEP_H

#include "history/selection.h"

/*
 * Changes to what a history holds, which the caller commits. Deleting and renaming are planned
 * first, and that only reads. What these give lives until the history is closed.
 */

/* Also removes the series, runs and conditions that are left without values. */
void history_delete(struct history *history, const struct selected *selected);

struct rename_request {
    enum selector selector; /* the title, device, scene or metric */
    const char *from;
    const char *to;
    const char *only_title; /* NULL takes all */
    bool is_exact;          /* leaves the other spellings of `from` alone */
};

struct rename_plan {
    size_t series;        /* that get another name */
    size_t joined;        /* series that become part of another */
    size_t duplicates;    /* values that the other has too */
    size_t shared_series; /* left out by `only_title` because they have no title */
    struct renamed_series *changes;
    size_t change_count;
    struct renamed_run *runs;
    size_t run_count;
};

/* Refuses to join series that have different units, or different values for one run. */
bool history_plan_rename(struct history *history, const struct rename_request *request,
                         struct rename_plan *plan, struct error *err);
void history_rename(struct history *history, const struct rename_plan *plan);

struct merge_outcome {
    struct row_counts totals;
    struct text_list conflicts; /* describes the first few */
};

/* Adds all that `other` holds. Where both have a value, that of `history` stays. */
bool history_merge(struct history *history, struct history *other, struct merge_outcome *outcome,
                   struct arena *arena, struct error *err);

#endif
