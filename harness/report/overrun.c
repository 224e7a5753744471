#include "report/overrun.h"

#include <math.h>

const struct timeline *finding_timeline(const struct finding *finding)
{
    const struct check *check = finding->check;
    const struct measurement *figures = finding_measurement(finding);
    if (!check->limit || !check->value.present || !figures)
        return NULL;
    const struct figure *figure = measurement_find(figures, check->limit->key);
    return figure && figure->timeline && figure->timeline->count > 1 ? figure->timeline : NULL;
}

/* Positive past the limit. */
static double excess(const struct limit *limit, double value)
{
    return fmax(limit->max.present ? value - limit->max.value : 0,
                limit->min.present ? limit->min.value - value : 0);
}

/* Frames are counted from 1, and a step's end is its last frame. */
static const char *step_text(const struct finding *finding, size_t step, bool end,
                             struct arena *arena)
{
    const struct timeline *timeline = finding_timeline(finding);
    double at = timeline->start_s + (double)(step + end) * timeline->step_s;
    if (scene_is_on_host(finding->scene))
        return arena_printf(
            arena, "frame %.0f",
            fmin(round(at) + !end, (double)finding->scene->measurement.frame_count));
    return arena_printf(arena, "%.4g s", at);
}

const char *overrun_text(const struct finding *finding, struct arena *arena)
{
    const struct timeline *timeline = finding_timeline(finding);
    const struct limit *limit = finding->check->limit;
    size_t known = 0;
    size_t past = 0;
    size_t stretches = 0;
    size_t first = 0;
    size_t last = 0;
    size_t worst = 0;
    bool was_past = false;
    for (size_t i = 0; timeline && i < timeline->count; i++) {
        if (!timeline_at(timeline, i).present)
            continue;
        known++;
        double by = excess(limit, timeline_at(timeline, i).value);
        stretches += by > 0 && !was_past;
        was_past = by > 0;
        if (!was_past)
            continue;
        if (!past || by > excess(limit, timeline_at(timeline, worst).value))
            worst = i;
        first = past++ ? first : i;
        last = i;
    }
    if (!past)
        return NULL;

    bool over = limit->max.present && timeline_at(timeline, worst).value > limit->max.value;
    const char *side = over ? "over" : "under";
    const char *whole = scene_part_is_whole(limit->key.part) ? "the scene" : "that part";
    if (past == known)
        return arena_printf(arena, "%s the limit throughout %s", side, whole);
    if (stretches == 1)
        return arena_printf(arena, "%s the limit from %s to %s", side,
                            step_text(finding, first, false, arena),
                            step_text(finding, last, true, arena));
    return arena_printf(arena, "%s the limit for %.2g%% of %s, worst at %s", side,
                        fmin(99, 100.0 * (double)past / (double)known), whole,
                        step_text(finding, worst, false, arena));
}
