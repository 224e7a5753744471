#ifndef GFXBUDGET_RUNNER_PLAN_H
#define GFXBUDGET_RUNNER_PLAN_H

#include "capture/folder/manifest.h"
#include "config/budget.h"

struct plan_request {
    const struct budget *budget;
    struct text_list device_sources;
    const struct profile *profile;   /* one that is loaded already, or NULL */
    struct text_list scene_patterns; /* none: every scene */
    struct file_list builds[BUILD_COUNT];
    struct phone_tools tools;
    const char *shard; /* "2/4", or NULL */
    int repeat;        /* captures of each scene; 0 leaves it to the scene */
    int pairs;         /* of a comparison; 0 leaves it to the scene and the default */
};

/* Every error is a usage error. The plan borrows from the request. */
bool plan_build(struct plan *plan, const struct plan_request *request, struct arena *arena,
                struct error *err);

#endif
