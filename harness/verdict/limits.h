#ifndef GFXBUDGET_VERDICT_LIMITS_H
#define GFXBUDGET_VERDICT_LIMITS_H

#include "verdict/repeats.h"
#include "verdict/result.h"

/* One side of a limit. */
struct edge {
    double value;
    bool is_floor;
    const char *noun;
};

bool edge_is_crossed(struct edge edge, double value);
/* How far a change goes in the direction that crosses the edge; negative for the other way. */
double edge_harm(struct edge edge, double from, double to);
/* The bound that the value is past, or else the one it is nearest to. False without a bound. */
bool limit_nearest_edge(const struct limit *limit, double value, struct edge *edge);
struct edge limit_warning_edge(const struct limit *limit);

/*
 * Adds a CHECK_BUDGET for each limit of the scene and of each of its passes, and a CHECK_CAPTURE
 * when that leaves nothing checked.
 */
void limits_check(struct scene_result *scene, const struct repeats *repeats,
                  const struct own_metrics *own, struct arena *arena);
/* On a throttled phone, a missed frame rate says nothing about the build: makes it an error. */
void limits_blame_heat(struct scene_result *scene, struct arena *arena);

#endif
