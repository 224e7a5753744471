#include "report/trend/highlights.h"

#include <math.h>

#include "base/text.h"
#include "text/date.h"

/* A range of three weeks ago must be twice as heavy as last night's to come before it. */
static double prominence(const struct trend *trend, const struct trend_range *range)
{
    double weeks =
        (double)(trend_newest_run(trend)->date - range->first_after->date) / (7 * SECONDS_PER_DAY);
    return (range->standing_weight + range->weight / 10) / sqrt(1 + weeks);
}

/* The first pick is the newest range, and half of the picks are kept for recent ones. */
static bool outranks(const struct trend *trend, const struct trend_range *range,
                     const struct trend_range *newer, size_t pick, size_t picks)
{
    if (pick == 0 || (2 * pick < picks && trend_is_recent(trend, newer->first_after) &&
                      !trend_is_recent(trend, range->first_after)))
        return false;
    return prominence(trend, range) > prominence(trend, newer);
}

const bool *trend_highlights(const struct trend *trend, bool worse, size_t most,
                             struct arena *arena)
{
    bool *chosen = arena_calloc(arena, trend->range_count, sizeof *chosen);
    for (size_t pick = 0; pick < most; pick++) {
        const struct trend_range *best = NULL;
        for (size_t i = 0; i < trend->range_count; i++) {
            const struct trend_range *range = &trend->ranges[i];
            if (!chosen[i] && range->worse == worse &&
                (!best || outranks(trend, range, best, pick, most)))
                best = range;
        }
        if (best)
            chosen[best - trend->ranges] = true;
    }
    return chosen;
}

const struct close_scene *trend_closest_scenes(const struct trend *trend, size_t most,
                                               size_t *count, struct arena *arena)
{
    struct close_scene *scenes = arena_calloc(arena, most, sizeof *scenes);
    *count = 0;
    for (size_t i = 0; i < trend->closest_count; i++) {
        const struct trend_series *series = trend->closest[i];
        size_t at = 0;
        while (at < *count &&
               !text_equal(scenes[at].closest->name->key.scene, series->name->key.scene))
            at++;
        if (at < *count)
            scenes[at].also_tight += trend_series_is_tight(series);
        else if (at < most)
            scenes[(*count)++].closest = series;
    }
    return scenes;
}

const char *also_tight_text(struct close_scene scene, struct arena *arena)
{
    if (!scene.also_tight)
        return "";
    return arena_printf(arena, "and %zu more of this scene with at most %d%% left",
                        scene.also_tight, TIGHT_PERCENT);
}
