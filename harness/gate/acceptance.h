#ifndef GFXBUDGET_GATE_ACCEPTANCE_H
#define GFXBUDGET_GATE_ACCEPTANCE_H

#include "config/budget.h"
#include "history/types.h"

/* Which `accept` entries hold for a series at a given run. */

/* An entry whose regression was fixed. It accepts nothing in that series after this run. */
struct lapse {
    const struct acceptance *entry;
    const struct history_run *run;
};

/* A rise that stands only by an entry with `until`. */
struct temporary_step {
    const struct acceptance *entry; /* NULL if there is none */
    const struct history_run *run;
    double from; /* the level before it */
};

struct lapses {
    struct lapse *items; /* on the heap */
    size_t count;
    struct temporary_step standing; /* at the series' end; it may be older than a replay sees */
};

/* The latest relative entries that accepted a step of a series, oldest first. */
struct accepted_steps {
    struct accepted_step {
        const struct acceptance *entry;
        double from;
    } items[8];
    size_t count;
};

/* A series at one run. */
struct acceptance_scope {
    const struct budget *budget; /* NULL accepts nothing */
    const struct series_name *name;
    const struct lapses *lapses;   /* may be NULL */
    const struct history_run *run; /* NULL: later than any date */
};

/* Whether the run is after the entry's `until`. */
bool acceptance_has_ended(const struct acceptance *entry, const struct acceptance_scope *scope);
/* Whether the entry is in force, and allows the step. */
bool acceptance_applies(const struct acceptance *entry, const struct acceptance_scope *scope,
                        double from, double to);
/* The first such entry, or NULL. */
const struct acceptance *acceptance_find(const struct acceptance_scope *scope, double from,
                                         double to);
/*
 * The same for a series that has taken `steps`. A relative entry counts from where it first
 * applied, or it would allow step after step, so `from` becomes the level that the entry counts
 * from.
 */
const struct acceptance *acceptance_find_after(const struct acceptance_scope *scope,
                                               const struct accepted_steps *steps, double *from,
                                               double to);
void accepted_steps_add(struct accepted_steps *steps, const struct acceptance *entry, double from);
/* The lapse of an entry that would otherwise allow the step, or NULL. */
const struct lapse *acceptance_find_lapsed(const struct acceptance_scope *scope, double from,
                                           double to);

#endif
