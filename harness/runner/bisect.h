#ifndef GFXBUDGET_RUNNER_BISECT_H
#define GFXBUDGET_RUNNER_BISECT_H

#include "bisect/bisection.h"
#include "runner/run.h"

struct bisect_request {
    /* Of one scene on `plan.profile`, without a build. Its folder is the whole search's. */
    struct run_request run;
    const char *good;
    const char *bad;
    const char *metric;
    const char *pass; /* or NULL */
    const char *fetch_command;
    double fetch_timeout_s;
};

/*
 * `bisection` starts zeroed. Makes a run of one capture for each step of the search. It fails only
 * before it fetches a build: from then on, a lost phone or a cancel is the bisection's `stop`.
 */
bool bisect_execute(struct bisection *bisection, const struct bisect_request *request,
                    struct arena *arena, struct error *err);

#endif
