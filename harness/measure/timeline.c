#include "measure/timeline.h"

#include <stdlib.h>

#include "base/memory.h"

static void find_extremes(struct timeline *timeline, const struct timed_value *samples,
                          size_t count)
{
    const struct timed_value *lowest = samples;
    const struct timed_value *highest = samples;
    for (size_t i = 1; i < count; i++) {
        lowest = samples[i].value < lowest->value ? &samples[i] : lowest;
        highest = samples[i].value > highest->value ? &samples[i] : highest;
    }
    timeline->lowest_s = optional_of(timeline->start_s + lowest->at_s);
    timeline->highest_s = optional_of(timeline->start_s + highest->at_s);
}

void timeline_take_statistic(struct figure *figure, const struct timed_value *samples, size_t count,
                             struct arena *arena)
{
    if (!figure->timeline || count == 0)
        return;
    /* The figures of one metric share their timeline of means. */
    struct timeline *timeline = arena_copy(arena, figure->timeline, 1, sizeof *timeline);
    timeline->points = arena_copy(arena, timeline->points, timeline->count, sizeof(float));
    double *values = xcalloc(count, sizeof *values);
    for (size_t step = 0, next = 0; step < timeline->count; step++) {
        /* A sample on the border belongs to the later step, however its time was rounded. */
        double end_s = ((double)step + 1 - 1e-6) * timeline->step_s;
        size_t taken = 0;
        while (next < count && samples[next].at_s < end_s)
            values[taken++] = samples[next++].value;
        /* A step without a sample, as within a long frame, keeps its mean. */
        struct figure part = {.key = figure->key};
        figure_set_statistic(&part, values, taken);
        if (part.value.present)
            timeline->points[step] = (float)part.value.value;
    }
    free(values);
    find_extremes(timeline, samples, count);
    figure->timeline = timeline;
}
