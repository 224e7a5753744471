#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sorted.h"
#include "base/text.h"
#include "history/state.h"

static bool same_build(const struct history_run *a, const struct history_run *b)
{
    return a->date == b->date && strcmp(a->commit, b->commit) == 0;
}

/* What a series' points must agree in. The first point that has a part settles it. */
struct comparison {
    enum performance_mode mode;
    const char *driver;
    const char *other_driver;
};

static bool is_comparable(const struct conditions *conditions, struct comparison *with)
{
    if (conditions->throttled || conditions->quarantined)
        return false;
    if (!with->driver)
        with->driver = conditions->driver;
    bool on_host = conditions->mode == MODE_HOST || with->mode == MODE_HOST;
    if ((on_host && !text_equal(conditions->driver, with->driver)) ||
        (conditions->mode && with->mode && conditions->mode != with->mode)) {
        if (conditions->mode == MODE_HOST && !with->other_driver)
            with->other_driver = conditions->driver;
        return false;
    }
    if (!with->mode)
        with->mode = conditions->mode;
    return true;
}

static bool passes_filter(const struct point *point, const struct series_filter *filter,
                          struct comparison *with)
{
    const struct history_run *before = filter->before;
    if (before && (point->run->date > before->date || same_build(point->run, before) ||
                   (before->id && history_run_compare(point->run, before) > 0)))
        return false;
    return !filter->comparable || is_comparable(point->conditions, with);
}

static bool is_newer(const void *point, const void *run)
{
    return ((const struct point *)point)->run->date > ((const struct history_run *)run)->date;
}

/* A run that was recorded under the full name may have been imported without it too. */
static bool holds_build(const struct point *newest_first, size_t count,
                        const struct history_run *run)
{
    size_t i = sorted_count_before(newest_first, count, sizeof *newest_first, is_newer, run);
    for (; i < count && newest_first[i].run->date == run->date; i++)
        if (same_build(newest_first[i].run, run))
            return true;
    return false;
}

static int newest_first(const void *left, const void *right)
{
    return history_run_compare(((const struct point *)right)->run,
                               ((const struct point *)left)->run);
}

/* Gives whether the filter wants more points than the source gave. */
static bool add_points(struct series *series, const struct source *source,
                       const struct series_filter *filter, struct comparison *with)
{
    size_t known = series->count;
    size_t wanted = filter->newest ? filter->newest : SIZE_MAX;
    for (size_t i = 0; i < source->count && series->count - known < wanted; i++) {
        const struct point *point = &source->points[i];
        if (passes_filter(point, filter, with) && !holds_build(series->points, known, point->run))
            *ARRAY_PUSH(series->points, series->count) = *point;
    }
    if (known)
        qsort(series->points, series->count, sizeof *series->points, newest_first);
    return series->count - known < wanted;
}

/* Fills a series from its sources, or gives false where the limit cut one of them too short. */
static bool fill_series(struct series *series, const struct source *sources, size_t count,
                        const struct series_filter *filter, int64_t limit)
{
    struct comparison with = {.mode = series->mode, .driver = series->driver};
    for (size_t i = 0; i < count; i++) {
        if (add_points(series, &sources[i], filter, &with) && !sources[i].is_borrowed &&
            (int64_t)sources[i].count == limit) {
            series_release(series, 1);
            return false;
        }
    }
    series->other_driver = with.other_driver;
    if (filter->newest && series->count > filter->newest)
        series->count = filter->newest;
    for (size_t i = 0; i < series->count / 2; i++) {
        struct point newer = series->points[i];
        series->points[i] = series->points[series->count - 1 - i];
        series->points[series->count - 1 - i] = newer;
    }
    return true;
}

/* Gives whether any series is still pending. */
static bool fill_pending(struct series *series, const struct sources *sources,
                         const struct series_filter *filter, int64_t limit)
{
    bool any = false;
    struct source *items = sources->items;
    for (size_t first = 0, end = 0; first < sources->count; first = end) {
        while (end < sources->count && items[end].series == items[first].series)
            end++;
        bool is_pending =
            items[first].is_pending &&
            !fill_series(&series[items[first].series], &items[first], end - first, filter, limit);
        for (size_t i = first; i < end; i++) {
            items[i].is_pending = is_pending;
            source_drop_points(&items[i]);
        }
        any |= is_pending;
    }
    return any;
}

/*
 * How many points the filter drops shows only once they are read. So a few more are read than are
 * wanted, and a series for which that was too few is read again with a higher limit.
 */
void history_load(struct history *history, struct series *series, size_t count,
                  struct series_filter filter)
{
    enum { SPARE_DIVISOR = 16, GROWTH = 4 };
    struct sources sources = sources_find(history, series, count);
    int64_t until = filter.before ? filter.before->date : INT64_MAX;
    int64_t limit =
        filter.newest ? (int64_t)(filter.newest + filter.newest / SPARE_DIVISOR + 1) : INT64_MAX;
    while (sources_read(history, &sources, until, limit) &&
           fill_pending(series, &sources, &filter, limit))
        limit *= GROWTH;
    sources_release(&sources);
}

void series_release(struct series *series, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(series[i].points);
        series[i].points = NULL;
        series[i].count = 0;
    }
}

size_t series_count_of_device(const struct series *series, size_t count)
{
    size_t same = 0;
    while (same < count && strcmp(series[same].name.key.device, series->name.key.device) == 0 &&
           strcmp(series[same].name.title, series->name.title) == 0 &&
           strcmp(series[same].name.branch, series->name.branch) == 0)
        same++;
    return same;
}
