#include "trend/trend.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "text/date.h"

void trend_load(const struct trend *trend, struct series *series, size_t count)
{
    history_load(trend->history, series, count, (struct series_filter){.comparable = true});
    for (struct series *one = series; one < series + count; one++) {
        size_t kept = 0;
        for (size_t i = 0; i < one->count; i++)
            if (one->points[i].run->date >= trend->since)
                one->points[kept++] = one->points[i];
        one->count = kept;
    }
}

double *series_values(const struct series *series)
{
    double *values = xcalloc(series->count, sizeof *values);
    for (size_t i = 0; i < series->count; i++)
        values[i] = series->points[i].value;
    return values;
}

const struct history_run *trend_newest_run(const struct trend *trend)
{
    return trend->runs[trend->run_count - 1];
}

bool trend_is_recent(const struct trend *trend, const struct history_run *run)
{
    return run->date >= trend->recent_from;
}

bool trend_change_stands(const struct trend_change *change)
{
    return !change->undone && !change->acceptance && change->series->state != TREND_RETIRED;
}

double trend_change_percent(const struct trend_change *change)
{
    return percent_change(change->before, change->after);
}

double trend_change_weight(const struct trend_change *change)
{
    double ratio = change->before != 0 ? change->after / change->before : 0;
    return ratio > 0 && isfinite(ratio) ? fabs(log2(ratio)) : 1;
}

/* A game at its frame cap always has 5% left of an `auto` limit, and would crowd out the rest. */
double trend_series_closeness(const struct trend_series *series)
{
    struct metric_key key;
    struct error unknown;
    if (series->limit_is_auto && metric_key_parse(series->name->metric, NULL, &key, &unknown) &&
        metric_is_at_frame_cap(key.metric, true, series->used.value))
        return 0;
    return series->used.present ? series->used.value : -INFINITY;
}

bool trend_series_is_tight(const struct trend_series *series)
{
    return trend_series_closeness(series) >= 1 - TIGHT_PERCENT / 100.0;
}

bool trend_series_is_more_urgent(const struct trend_series *a, const struct trend_series *b)
{
    if (a->state != b->state)
        return a->state > b->state;
    double first = a->main_change ? trend_change_weight(a->main_change) : 0;
    double second = b->main_change ? trend_change_weight(b->main_change) : 0;
    if (a->state != TREND_OVER && first != second)
        return first > second;
    return trend_series_closeness(a) > trend_series_closeness(b);
}

int trend_most_urgent_first(const void *left, const void *right)
{
    const struct trend_series *a = *(const struct trend_series *const *)left;
    const struct trend_series *b = *(const struct trend_series *const *)right;
    int order = trend_series_is_more_urgent(b, a) - trend_series_is_more_urgent(a, b);
    return order ? order : (a > b) - (a < b);
}

static int oldest_first(const void *left, const void *right)
{
    return history_run_compare(*(const struct history_run *const *)left,
                               *(const struct history_run *const *)right);
}

/* Recent is a month, or as many days with runs as a baseline has where they are further apart. */
void trend_sort_runs(struct trend *trend)
{
    enum { RECENT_DAYS = 30 };
    qsort(trend->runs, trend->run_count, sizeof *trend->runs, oldest_first);
    size_t first = trend->run_count - 1;
    for (size_t days = 1; first > 0; first--) {
        days += trend->runs[first - 1]->date / SECONDS_PER_DAY !=
                trend->runs[first]->date / SECONDS_PER_DAY;
        if (days > BASELINE_RUNS)
            break;
    }
    int64_t month_ago = trend_newest_run(trend)->date - (int64_t)RECENT_DAYS * SECONDS_PER_DAY;
    while (first > 0 && trend->runs[first - 1]->date >= month_ago)
        first--;
    trend->recent_from = trend->runs[first]->date;
}

size_t trend_run_index(const struct trend *trend, const struct history_run *run)
{
    const struct history_run **found =
        bsearch(&run, trend->runs, trend->run_count, sizeof *trend->runs, oldest_first);
    return (size_t)(found - trend->runs);
}
