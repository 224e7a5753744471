#ifndef GFXBUDGET_VERDICT_FAIL_ON_H
#define GFXBUDGET_VERDICT_FAIL_ON_H

#include "verdict/request.h"

/*
 * Once the verdicts are final: finds the origins that no history has, adds each to its message, and
 * under `fail_on: new` turns a pull request's inherited failures into warnings.
 */
void fail_on_apply(struct result *result, const struct judge_request *request, struct arena *arena);

#endif
