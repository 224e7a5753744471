#include "report/overrun.h"

#include <math.h>

#include "verdict/margin.h"

const struct timeline *finding_timeline(const struct finding *finding)
{
    const struct check *check = finding->check;
    const struct measurement *figures = finding_measurement(finding);
    if (!check->limit || !check->value.present || !figures)
        return NULL;
    const struct figure *figure = measurement_find(figures, check->limit->key);
    return figure && figure->timeline && figure->timeline->count > 1 ? figure->timeline : NULL;
}

/* Frames are counted from 1, and the end of a stretch is its last frame. */
static const char *time_text(const struct finding *finding, double at, bool end,
                             struct arena *arena)
{
    if (scene_is_on_host(finding->scene))
        return arena_printf(
            arena, "frame %.0f",
            fmin(round(at) + !end, (double)finding->scene->measurement.frame_count));
    return arena_printf(arena, "%.10g s", round(10 * at) / 10);
}

static double step_start(const struct timeline *timeline, size_t step)
{
    return timeline->start_s + (double)step * timeline->step_s;
}

/* The steps of a timeline that are past an edge. */
struct overrun {
    size_t known, past, stretches;
    size_t first, last, worst;
};

static struct overrun find_overrun(const struct timeline *timeline, struct edge edge)
{
    /* A point is a float, and one that equals the limit must not be past it. */
    edge.value = (float)edge.value;
    struct overrun overrun = {0};
    bool was_past = false;
    for (size_t i = 0; i < timeline->count; i++) {
        struct optional point = timeline_at(timeline, i);
        if (!point.present)
            continue;
        overrun.known++;
        bool is_past = edge_is_crossed(edge, point.value);
        overrun.stretches += is_past && !was_past;
        was_past = is_past;
        if (!is_past)
            continue;
        if (!overrun.past ||
            edge_harm(edge, timeline_at(timeline, overrun.worst).value, point.value) > 0)
            overrun.worst = i;
        overrun.first = overrun.past++ ? overrun.first : i;
        overrun.last = i;
    }
    return overrun;
}

static const char *describe(const struct finding *finding, struct edge edge, struct arena *arena)
{
    const struct timeline *timeline = finding_timeline(finding);
    struct overrun overrun = find_overrun(timeline, edge);
    if (!overrun.past)
        return NULL;
    struct optional peak = edge.is_floor ? timeline->lowest_s : timeline->highest_s;
    const char *worst = time_text(
        finding, peak.present ? peak.value : step_start(timeline, overrun.worst), false, arena);
    const char *side =
        arena_printf(arena, "%s the %s", edge.is_floor ? "under" : "over", edge.noun);
    const char *whole =
        scene_part_is_whole(finding->check->limit->key.part) ? "the scene" : "that part";
    const char *tail = peak.present ? arena_printf(arena, ", worst at %s", worst) : "";
    if (overrun.past == overrun.known)
        return arena_printf(arena, "%s throughout %s%s", side, whole, tail);
    if (overrun.past == 1 && peak.present)
        return arena_printf(arena, "%s briefly%s", side, tail);
    if (overrun.stretches == 1)
        return arena_printf(arena, "%s from %s to %s%s", side,
                            time_text(finding, step_start(timeline, overrun.first), false, arena),
                            time_text(finding, step_start(timeline, overrun.last + 1), true, arena),
                            tail);
    /* One frame puts its whole step past the limit, so a share of the steps would overstate it. */
    if (peak.present)
        return arena_printf(arena, "%s in %zu places%s", side, overrun.stretches, tail);
    return arena_printf(arena, "%s for %.2g%% of %s, worst at %s", side,
                        fmin(99, 100.0 * (double)overrun.past / (double)overrun.known), whole,
                        worst);
}

const char *overrun_text(const struct finding *finding, struct arena *arena)
{
    const struct check *check = finding->check;
    if (!finding_timeline(finding))
        return NULL;
    struct edge edge = {0};
    bool bounded = limit_nearest_edge(check->limit, check->value.value, &edge);
    edge.noun = "limit";
    const char *text = bounded ? describe(finding, edge, arena) : NULL;
    return !text && check_is_past_warning(check)
               ? describe(finding, limit_warning_edge(check->limit), arena)
               : text;
}
