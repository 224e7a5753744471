#ifndef GFXBUDGET_VERDICT_LIMITS_H
#define GFXBUDGET_VERDICT_LIMITS_H

#include "verdict/margin.h"
#include "verdict/repeats.h"
#include "verdict/result.h"

/*
 * Adds a CHECK_BUDGET for each limit of the scene and of each of its passes, and a CHECK_CAPTURE
 * when that leaves nothing checked.
 */
void limits_check(struct scene_result *scene, const struct repeats *repeats,
                  const struct own_metrics *own, struct arena *arena);
/* On a throttled phone, a missed frame rate says nothing about the build: makes it an error. */
void limits_blame_heat(struct scene_result *scene, struct arena *arena);

#endif
