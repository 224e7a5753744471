#include "measure/curve.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "measure/timeline.h"

static size_t curve_length(const struct curve *curve, int doublings)
{
    size_t longest = 0;
    for (size_t i = 0; i < curve->tally_count; i++) {
        size_t length = tally_length(curve->tallies[i], doublings);
        longest = length > longest ? length : longest;
    }
    return longest;
}

/* Absent unless every tally covers some of the step, or with `whole` all of the bucket. */
static struct optional value_at(const struct curve *curve, int doublings, size_t index, bool whole,
                                struct cell *cells)
{
    int64_t longest_ns = 0;
    for (size_t i = 0; i < curve->tally_count; i++) {
        cells[i] = tally_cell(curve->tallies[i], doublings, index);
        if (whole ? !cell_is_full(cells[i]) : cells[i].covered_ns <= 0)
            return (struct optional){0};
        longest_ns = cells[i].covered_ns > longest_ns ? cells[i].covered_ns : longest_ns;
    }
    return optional_of(curve->evaluate(curve->context, cells, (double)longest_ns / 1e9));
}

static struct timeline *make_timeline(const struct curve *curve, const struct metric *metric,
                                      struct cell *cells, struct arena *arena)
{
    int doublings = 0;
    for (size_t i = 0; i < curve->tally_count; i++) {
        int needed = tally_timeline_doublings(curve->tallies[i]);
        doublings = needed > doublings ? needed : doublings;
    }
    struct timeline timeline = {.count = curve_length(curve, doublings),
                                .step_s = ldexp(BUCKET_NS / 1e9, doublings)};
    timeline.points = arena_calloc(arena, timeline.count, sizeof *timeline.points);
    for (size_t i = 0; i < timeline.count; i++) {
        struct optional point = value_at(curve, doublings, i, false, cells);
        timeline.points[i] = point.present ? (float)metric_clamp(metric, point.value) : NAN;
    }
    return arena_copy(arena, &timeline, 1, sizeof timeline);
}

static bool kept_buckets(const struct curve *curve)
{
    for (size_t i = 0; i < curve->tally_count; i++) {
        if (curve->tallies[i]->doublings > 0)
            return false;
    }
    return true;
}

static void take_statistic(const struct curve *curve, struct cell *cells, struct figure *figure,
                           struct arena *arena)
{
    if (!kept_buckets(curve)) {
        figure_set_gap(figure, GAP_FAULTY,
                       "the scene is too long to keep its 100 ms buckets; measure a part of it "
                       "with --from and --to");
        return;
    }
    size_t length = curve_length(curve, 0);
    double *values = xcalloc(length + 1, sizeof *values);
    struct timed_value *samples = xcalloc(length + 1, sizeof *samples);
    size_t count = 0;
    bool any_full = false;
    for (size_t i = 0; i < length; i++) {
        struct optional bucket = value_at(curve, 0, i, true, cells);
        any_full = any_full || bucket.present;
        if (!bucket.present || isnan(bucket.value))
            continue;
        samples[count] = (struct timed_value){(double)i * BUCKET_NS / 1e9, bucket.value};
        values[count++] = bucket.value;
    }
    timeline_take_statistic(figure, samples, count, arena);
    free(samples);
    figure_set_statistic(figure, values, count);
    if (any_full && !figure->value.present)
        figure_set_gap(figure, GAP_UNDEFINED,
                       "the statistic falls on 100 ms buckets in which the ratio has nothing to "
                       "divide by; limit the overall figure, or another statistic");
    free(values);
}

void curve_report(const struct curve *curve, const struct window *window,
                  const struct metric *metric, struct arena *arena, struct measurement *measurement)
{
    struct cell *cells = xcalloc(curve->tally_count + 1, sizeof *cells);
    struct timeline *timeline = NULL;
    for (size_t i = 0; i < window->needs.key_count; i++) {
        struct metric_key key = window->needs.keys[i];
        if (key.metric != metric)
            continue;
        if (!timeline)
            timeline = make_timeline(curve, metric, cells, arena);
        struct figure *figure = measurement_slot(measurement, key, arena);
        figure->timeline = timeline;
        timeline->start_s = window->start_s;
        if (key.statistic != STATISTIC_OVERALL)
            take_statistic(curve, cells, figure, arena);
        /* A gap drops it, but the caller may yet take the statistic over samples of its own. */
        if (!figure->timeline)
            figure->timeline = timeline;
    }
    free(cells);
}
