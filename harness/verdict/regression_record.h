#ifndef GFXBUDGET_VERDICT_REGRESSION_RECORD_H
#define GFXBUDGET_VERDICT_REGRESSION_RECORD_H

#include "history/history.h"
#include "verdict/result.h"

/* A result as the history stores it. */

struct conditions scene_conditions(const struct scene_result *scene);
/* The date by which to know the scene's capture again. With --date, a run is a run of its own. */
struct optional scene_captured(const struct scene_result *scene, const struct result *result);
struct series_name series_name_in(const struct history_run *run, struct scene_key key,
                                  const char *name, const struct metric *metric);
/* Adds the result to the history in one transaction. A pull request's is left out. */
bool regressions_record(struct result *result, const struct budget *budget,
                        const char *history_path, const struct cancel *cancel, struct arena *arena,
                        struct error *err);

#endif
