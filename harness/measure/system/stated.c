#include "measure/system/stated.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "measure/timeline.h"

/* For the statistics of all metrics together: 32 MB. */
enum { SAMPLE_LIMIT = 1 << 22 };

/* The values of one key in one window. */
struct stated_series {
    size_t window;
    struct metric_key key;
    const char *zero_column;
    bool is_rate_of_frames;
    size_t count;
    double sum; /* for a rate of frames, of its inverses */
    double least;
    double most;
    struct tally level;
    bool keeps_samples;
    struct timed_value *samples;
    size_t sample_count; /* under `count` once the limit is reached */
};

static bool is_named(const struct metric *metric, const char *name)
{
    return metric == metric_find(name, NULL);
}

static bool asks_for(const struct window *window, struct metric_key key)
{
    /* As from a trace, frame times give all statistics but the least unasked. */
    bool asked = is_named(key.metric, "frame_time") && key.statistic != STATISTIC_MIN;
    for (size_t i = 0; i < window->needs.key_count; i++)
        asked |= window->needs.keys[i].metric == key.metric &&
                 window->needs.keys[i].statistic == key.statistic;
    return asked;
}

static struct stated_series *find_series(struct stated_meter *meter, size_t window,
                                         struct metric_key key)
{
    /* A log gives one scene after another, so the newest series are the likeliest. */
    for (size_t i = meter->count; i-- > 0;) {
        struct stated_series *series = &meter->series[i];
        if (series->window == window && series->key.metric == key.metric &&
            series->key.statistic == key.statistic)
            return series;
    }
    struct stated_series *series = ARRAY_PUSH(meter->series, meter->count);
    *series = (struct stated_series){
        window, key, .least = INFINITY,
        .level = {.window = &meter->windows.items[window], .detail = DETAIL_TIMELINE}};
    for (enum statistic statistic = STATISTIC_MIN; statistic < STATISTIC_COUNT; statistic++)
        series->keeps_samples |=
            asks_for(series->level.window, (struct metric_key){key.metric, .statistic = statistic});
    return series;
}

static void add_value(struct stated_meter *meter, const struct stated_value *value)
{
    for (size_t i = 0; i < meter->windows.count; i++) {
        if (!window_touches(&meter->windows.items[i], value->span))
            continue;
        struct stated_series *series = find_series(meter, i, value->key);
        if (value->zero_column) {
            if (!series->zero_column)
                series->zero_column = arena_strdup(&meter->arena, value->zero_column);
            continue;
        }
        series->is_rate_of_frames = value->is_rate_of_frames;
        series->count++;
        series->sum += value->is_rate_of_frames ? 1 / value->value : value->value;
        series->least = fmin(series->least, value->value);
        series->most = fmax(series->most, value->value);
        if (span_length_ns(value->span) > 0)
            tally_add(&series->level, value->span,
                      value->value * (double)span_length_ns(value->span) / 1e9);
        if (series->keeps_samples && meter->kept_samples++ < SAMPLE_LIMIT)
            *ARRAY_PUSH(series->samples, series->sample_count) = (struct timed_value){
                window_seconds_before(series->level.window, value->span.start_ns), value->value};
    }
}

void stated_add(struct stated_meter *meter, const struct stated_value *value)
{
    const struct own_metrics *own = meter->windows.items[0].own;
    if (value->key.metric)
        add_value(meter, value);
    for (size_t i = 0; value->zero_column && own && i < own->count; i++)
        if (text_equal(own->items[i].counter, value->zero_column))
            add_value(meter, &(struct stated_value){{.metric = &own->items[i]},
                                                    value->span,
                                                    .zero_column = value->zero_column});
}

static void add_summary(struct stated_meter *meter, const struct summarized_group *group,
                        const struct metric *metric, enum summary overall, double scale)
{
    const struct sample_summary *of = &group->summary;
    const double by_summary[] = {
        [SUMMARY_MEAN] = of->mean, [SUMMARY_MEDIAN] = of->median, [SUMMARY_MAX] = of->max,
        [SUMMARY_MIN] = of->min,   [SUMMARY_LAST] = NAN,          [SUMMARY_SUM] = of->sum};
    const struct stated_value values[] = {
        {{metric, .statistic = STATISTIC_OVERALL},
         group->span,
         .value = by_summary[overall] * scale},
        {{metric, .statistic = STATISTIC_MIN}, group->span, .value = of->min * scale},
        {{metric, .statistic = STATISTIC_P50}, group->span, .value = of->median * scale},
        {{metric, .statistic = STATISTIC_MAX}, group->span, .value = of->max * scale},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(values); i++)
        if (!isnan(values[i].value))
            add_value(meter, &values[i]);
}

/* The mean of single frames' rates says nothing, and their median is the next best. */
void stated_add_summary(struct stated_meter *meter, const struct summarized_group *group)
{
    const struct own_metrics *own = meter->windows.items[0].own;
    if (group->metric)
        add_summary(meter, group, group->metric,
                    is_named(group->metric, "fps") ? SUMMARY_MEDIAN : SUMMARY_MEAN, group->scale);
    for (size_t i = 0; own && i < own->count; i++) {
        const struct metric *metric = &own->items[i];
        if (text_equal(metric->counter, group->name))
            add_summary(meter, group, metric, metric->summary,
                        metric->counter_scale != 0 ? metric->counter_scale : 1);
    }
}

static double mean_level(void *context, const struct cell *cells, double seconds)
{
    (void)context, (void)seconds;
    return cell_rate(cells[0]).value;
}

static double value_of(const struct stated_series *series)
{
    double count = (double)series->count;
    if (series->count == 1 || series->key.statistic == STATISTIC_MIN)
        return series->least;
    if (series->key.statistic == STATISTIC_MAX)
        return series->most;
    return series->is_rate_of_frames ? count / series->sum : series->sum / count;
}

/* They are over the log's samples. A lone value without a time is already a whole scene's. */
static void report_statistics(const struct stated_series *series, struct system_scene *scene)
{
    if (series->key.metric->overall_only ||
        (series->count == 1 && series->level.total.covered_ns == 0))
        return;
    double *values = xcalloc(series->sample_count + 1, sizeof *values);
    for (size_t i = 0; i < series->sample_count; i++)
        values[i] = series->samples[i].value;
    for (enum statistic statistic = STATISTIC_MIN; statistic < STATISTIC_COUNT; statistic++) {
        struct metric_key key = {series->key.metric, .statistic = statistic};
        if (!asks_for(scene->window, key))
            continue;
        struct figure *figure = measurement_slot(scene->measurement, key, scene->arena);
        timeline_take_statistic(figure, series->samples, series->sample_count, scene->arena);
        if (series->sample_count == series->count)
            figure_set_statistic(figure, values, series->count);
        else
            figure_set_gap(figure, GAP_FAULTY,
                           "the log has more samples than can be kept for a statistic; measure a "
                           "part of it with --from and --to");
    }
    free(values);
}

static void report_overall(const struct stated_series *series, struct system_scene *scene)
{
    const struct metric *metric = series->key.metric;
    const struct tally *level = &series->level;
    if (level->total.covered_ns > 0) {
        if (!scene_require_coverage(scene, NAMES(metric->name), level->total.covered_ns,
                                    "the log's values"))
            return;
        curve_report(&(struct curve){&level, 1, mean_level, NULL}, scene->window, metric,
                     scene->arena, scene->measurement);
    }
    measurement_set(scene->measurement, metric, value_of(series), scene->arena);
    report_statistics(series, scene);
}

/* A log that states the frame rate or the frame time gives the other's overall figure too. */
static void report_inverse(struct system_scene *scene, const char *stated, const char *other)
{
    struct optional value = measurement_value(scene->measurement, stated);
    if (value.value > 0 && !measurement_value(scene->measurement, other).present)
        measurement_set(scene->measurement, metric_find(other, NULL), 1e3 / value.value,
                        scene->arena);
}

void stated_report(const struct stated_meter *meter, struct system_scene *scene)
{
    const struct stated_series *end = meter->count ? meter->series + meter->count : meter->series;
    for (const struct stated_series *series = meter->series; series != end; series++) {
        if (series->window != scene->index || series->key.statistic != STATISTIC_OVERALL)
            continue;
        const struct metric *metric = series->key.metric;
        if (series->count > 0)
            report_overall(series, scene);
        else if (!measurement_value(scene->measurement, metric->name).present)
            measurement_set_gap(scene->measurement, metric, GAP_ABSENT,
                                arena_printf(scene->arena,
                                             "the log's '%s' is zero or missing throughout, so it "
                                             "was switched off or does not "
                                             "work on this device",
                                             series->zero_column),
                                scene->arena);
    }
    for (const struct stated_series *series = meter->series; series != end; series++)
        if (series->window == scene->index && series->key.statistic != STATISTIC_OVERALL &&
            series->count > 0)
            figure_set_statistic(measurement_slot(scene->measurement, series->key, scene->arena),
                                 &(double){value_of(series)}, 1);
    if (meter->count > 0) {
        report_inverse(scene, "fps", "frame_time");
        report_inverse(scene, "frame_time", "fps");
    }
}

void stated_release(struct stated_meter *meter)
{
    for (size_t i = 0; i < meter->count; i++) {
        tally_release(&meter->series[i].level);
        free(meter->series[i].samples);
    }
    free(meter->series);
    arena_release(&meter->arena);
}
