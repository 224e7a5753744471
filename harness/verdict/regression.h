#ifndef GFXBUDGET_VERDICT_REGRESSION_H
#define GFXBUDGET_VERDICT_REGRESSION_H

#include "base/cancel.h"
#include "config/budget.h"
#include "verdict/result.h"

/* How often `run` captures a scene again while one of its checks is a suspect. */
enum { REGRESSION_CONFIRMATIONS = 2 };

/*
 * Adds a CHECK_REGRESSION for each CHECK_BUDGET that has a value. With `will_record` a missing
 * database counts as empty; without, it is an error.
 */
bool regressions_check(struct result *result, const struct budget *budget, const char *history_path,
                       bool will_record, const struct cancel *cancel, struct arena *arena,
                       struct error *err);

#endif
