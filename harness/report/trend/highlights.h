#ifndef GFXBUDGET_REPORT_TREND_HIGHLIGHTS_H
#define GFXBUDGET_REPORT_TREND_HIGHLIGHTS_H

#include "trend/trend.h"

/* What the front page and the terminal pick from the trend's long lists. */

/* Marks up to `most` of the ranges in one direction: the heavy, the recent and the very newest. */
const bool *trend_highlights(const struct trend *trend, bool worse, size_t most,
                             struct arena *arena);

struct close_scene {
    const struct trend_series *closest;
    size_t also_tight; /* among its other series */
};

/* Up to `most` scenes, the one with the least room first. */
const struct close_scene *trend_closest_scenes(const struct trend *trend, size_t most,
                                               size_t *count, struct arena *arena);
/* "and 11 more of this scene with at most 10% left", or "" */
const char *also_tight_text(struct close_scene scene, struct arena *arena);

#endif
