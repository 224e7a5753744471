#ifndef GFXBUDGET_CATALOG_LINK_H
#define GFXBUDGET_CATALOG_LINK_H

#include "catalog/program.h"

/* Adds formulas to a program as steps, with their names resolved for its GPU. */

/* `step` is NO_STEP if the GPU cannot count it. Only a team's own metric can fail. */
bool program_link(struct program *program, const struct metric *metric, size_t *step,
                  struct error *err);
/* The step of a formula over built-in metrics, quantities, constants and counters, or NO_STEP. */
size_t program_link_text(struct program *program, const char *formula);
/* The same for a name that the linked formulas use. It adds no step. */
size_t program_find_name(const struct program *program, const char *name);
/* Refuses bad syntax, unknown names and cycles, and says which of the metrics is at fault. */
bool own_metrics_check(const struct own_metrics *own, size_t *faulty, struct error *err);

#endif
