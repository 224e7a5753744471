#include "measure/engine/series.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/statistics.h"
#include "measure/timeline.h"

static const char too_many_values[] =
    "the counters have too many values for a median or a statistic; measure a part of the scene "
    "with --from and --to, or use the summary 'mean', 'min' or 'max'";

static void merge(struct engine_sum *sum, const struct engine_sum *part)
{
    if (sum->count == 0) {
        *sum = *part;
    } else if (part->count > 0) {
        sum->count += part->count;
        sum->total += part->total;
        sum->least = part->least < sum->least ? part->least : sum->least;
        sum->most = part->most > sum->most ? part->most : sum->most;
        if (part->last_ns >= sum->last_ns) {
            sum->last = part->last;
            sum->last_ns = part->last_ns;
        }
    }
}

void engine_sum_add(struct engine_sum *sum, int64_t time_ns, double value)
{
    merge(sum, &(struct engine_sum){1, value, value, value, value, time_ns});
}

static double in_unit(const struct metric *metric, double value)
{
    return metric->counter_scale > 0 ? value * metric->counter_scale : value;
}

double engine_sum_summary(const struct engine_sum *sum, const struct metric *metric)
{
    if (sum->count == 0)
        return NAN;
    double mean = sum->total / (double)sum->count;
    const double summaries[] = {
        [SUMMARY_MEAN] = mean,      [SUMMARY_MEDIAN] = mean,    [SUMMARY_MAX] = sum->most,
        [SUMMARY_MIN] = sum->least, [SUMMARY_LAST] = sum->last, [SUMMARY_SUM] = sum->total};
    return in_unit(metric, summaries[metric->summary]);
}

static bool take_room(struct engine_series *series, size_t bytes)
{
    bool fits = bytes <= ENGINE_KEPT_BYTES - *series->kept_bytes;
    *series->kept_bytes += fits ? bytes : 0;
    return fits;
}

static void keep_value(struct engine_series *series, double value)
{
    size_t count = series->sum.count;
    if (take_room(series, sizeof value)) {
        *ARRAY_PUSH(series->values, count) = value;
        return;
    }
    *series->kept_bytes -= count * sizeof value;
    free(series->values);
    series->values = NULL;
    series->keeps_values = false;
}

static void double_steps(struct engine_series *series)
{
    for (size_t i = 1; i < series->step_count; i++) {
        struct engine_sum step = series->steps[i];
        series->steps[i] = (struct engine_sum){0};
        merge(&series->steps[i / 2], &step);
    }
    series->doublings++;
}

/* The steps get longer where more of them are not needed, or would take too much memory. */
static struct engine_sum *step_at(struct engine_series *series, int64_t elapsed_ns)
{
    for (;; double_steps(series)) {
        size_t index = (size_t)(elapsed_ns / BUCKET_NS) >> series->doublings;
        if (index < series->step_count)
            return &series->steps[index];
        bool keeps_buckets = series->detail == DETAIL_BUCKETS && series->doublings == 0;
        size_t added_bytes = (index + 1 - series->step_count) * sizeof *series->steps;
        if (index == 0 ||
            ((keeps_buckets || index < TIMELINE_POINTS) && take_room(series, added_bytes))) {
            while (series->step_count <= index)
                *ARRAY_PUSH(series->steps, series->step_count) = (struct engine_sum){0};
            return &series->steps[index];
        }
    }
}

void engine_series_add(struct engine_series *series, int64_t elapsed_ns, double value)
{
    if (series->keeps_values)
        keep_value(series, value);
    engine_sum_add(&series->sum, elapsed_ns, value);
    if (series->detail != DETAIL_TOTAL && elapsed_ns >= 0)
        engine_sum_add(step_at(series, elapsed_ns), elapsed_ns, value);
}

struct source engine_series_summary(struct engine_series *series, const struct metric *metric,
                                    struct arena *arena)
{
    const struct engine_sum *sum = &series->sum;
    /* A team's counter may well be zero or less, but no frame is drawn without draws or time. */
    bool is_built_in = metric_find(metric->name, NULL) == metric;
    if (!isfinite(sum->total) || (is_built_in && sum->least < 0))
        return SOURCE_GAP(arena, GAP_FAULTY,
                          "the game wrote a value of the counter '%s' that is %s; write none "
                          "where there is none",
                          metric->counter, isfinite(sum->total) ? "negative" : "not a number");
    if ((is_built_in || series->zero_is_off) && sum->least == 0 && sum->most == 0)
        return SOURCE_GAP(arena, GAP_ABSENT,
                          "the counter '%s' is zero throughout, so the engine does not count it; "
                          "turn its statistics on in this build",
                          metric->counter);
    if (metric->summary != SUMMARY_MEDIAN)
        return source_steady(engine_sum_summary(sum, metric));
    if (!series->keeps_values)
        return source_gap(GAP_FAULTY, too_many_values);
    return source_steady(in_unit(metric, statistics_median(series->values, sum->count)));
}

/* The values keep no times, so each step's least, mean and most stand for them. */
static void take_timeline(const struct engine_series *series, struct figure *figure,
                          struct arena *arena)
{
    struct timed_value *samples = NULL;
    size_t count = 0;
    for (size_t i = 0; i < series->step_count; i++) {
        const struct engine_sum *step = &series->steps[i];
        if (step->count == 0)
            continue;
        const double values[] = {step->least, step->total / (double)step->count, step->most};
        for (size_t j = 0; j < ARRAY_LENGTH(values); j++)
            *ARRAY_PUSH(samples, count) =
                (struct timed_value){ldexp((double)i * BUCKET_NS / 1e9, series->doublings),
                                     in_unit(figure->key.metric, values[j])};
    }
    timeline_take_statistic(figure, samples, count, arena);
    free(samples);
}

void engine_series_statistic(struct engine_series *series, struct figure *figure,
                             struct arena *arena)
{
    take_timeline(series, figure, arena);
    if (!series->keeps_values) {
        figure_set_gap(figure, GAP_FAULTY, too_many_values);
        return;
    }
    figure_set_statistic(figure, series->values, series->sum.count);
    figure->value.value = in_unit(figure->key.metric, figure->value.value);
}

void engine_series_tally(const struct engine_series *series, const struct metric *metric,
                         struct tally *tally)
{
    int64_t step_ns = (int64_t)BUCKET_NS << series->doublings;
    size_t count = series->step_count;
    while (count > 0 && series->steps[count - 1].count == 0)
        count--;
    tally->doublings = series->doublings;
    tally->cell_count = count;
    tally->cells = xcalloc(count + 1, sizeof *tally->cells);
    for (size_t i = 0; i < count; i++) {
        bool has_values = series->steps[i].count > 0;
        double summary = has_values ? engine_sum_summary(&series->steps[i], metric) : 0;
        if (metric->summary == SUMMARY_SUM)
            tally->cells[i] = (struct cell){summary, step_ns};
        else if (has_values)
            tally->cells[i] = (struct cell){summary * ((double)step_ns / 1e9), step_ns};
    }
}

void engine_series_release(struct engine_series *series)
{
    free(series->values);
    free(series->steps);
}
