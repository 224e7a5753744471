#include "verdict/gating.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "gate/lapse.h"
#include "verdict/regression_record.h"

struct series_filter gating_recent_filter(const struct gating *gating)
{
    return (struct series_filter){&gating->run, .newest = REPLAYED_RUNS, .comparable = true};
}

void gating_load_recent(struct gating *gating, struct series *series, size_t count)
{
    history_load(gating->history, series, count, gating_recent_filter(gating));
}

/* A run without a branch counts for all, so it is among the fallback's too. */
static size_t first_own_point(const struct series *series)
{
    size_t first = 0;
    while (first < series->count && !*series->points[first].run->branch)
        first++;
    return first;
}

/* The run before which the fallback's count, or NULL for a series that does not need them. */
static const struct history_run *fallback_end(const struct series *series,
                                              const struct series_filter *filter)
{
    if (filter->newest && series->count >= GATE_LEAST_RUNS)
        return NULL;
    size_t first = first_own_point(series);
    return first < series->count ? series->points[first].run : filter->before;
}

static void put_before(struct series *series, const struct series *earlier, size_t most)
{
    struct series joined = *series;
    joined.points = NULL;
    joined.count = 0;
    size_t first = first_own_point(series);
    size_t total = earlier->count + series->count - first;
    for (size_t i = most && total > most ? total - most : 0; i < total; i++)
        *ARRAY_PUSH(joined.points, joined.count) =
            i < earlier->count ? earlier->points[i] : series->points[first + i - earlier->count];
    if (!joined.other_driver)
        joined.other_driver = earlier->other_driver;
    series_release(series, 1);
    *series = joined;
}

/* Series that began in the same run, as nearly all do, are loaded together. */
void gating_fall_back(struct gating *gating, struct series *series, size_t count,
                      struct series_filter filter)
{
    if (!gating->fallback)
        return;
    const struct history_run **ends = xcalloc(count, sizeof *ends);
    struct series *earlier = xcalloc(count, sizeof *earlier);
    for (size_t i = 0; i < count; i++)
        ends[i] = fallback_end(&series[i], &filter);
    for (size_t first = 0; first < count; first++) {
        filter.before = ends[first];
        if (!filter.before)
            continue;
        size_t wanted = 0;
        for (size_t i = first; i < count; i++) {
            if (ends[i] != filter.before)
                continue;
            earlier[wanted] = (struct series){
                .name = series[i].name, .mode = series[i].mode, .driver = series[i].driver};
            earlier[wanted++].name.branch = gating->fallback;
        }
        history_load(gating->history, earlier, wanted, filter);
        for (size_t i = first, next = 0; i < count; i++) {
            if (ends[i] == filter.before) {
                put_before(&series[i], &earlier[next++], filter.newest);
                ends[i] = NULL;
            }
        }
        series_release(earlier, wanted);
    }
    free(earlier);
    free((void *)ends);
}

bool series_has_fallen_back(const struct series *series)
{
    size_t first = first_own_point(series);
    return first < series->count &&
           !text_equal(series->points[first].run->branch, series->name.branch);
}

void gating_drop_own_point(const struct gating *gating, const struct gated_metric *metric,
                           struct series *series)
{
    struct optional captured = scene_captured(metric->scene, gating->result);
    for (size_t i = series->count; captured.present && i-- > 0;) {
        struct point *point = &series->points[i];
        if (point_is_of_capture(point, (int64_t)captured.value, gating->run.commit,
                                metric->value)) {
            memmove(point, point + 1, (--series->count - i) * sizeof *point);
            return;
        }
    }
}

void gating_read_ahead(struct gating *gating, const struct series *series, const bool *marked,
                       size_t count)
{
    struct series *wanted = NULL;
    size_t wanted_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!marked[i])
            continue;
        struct series_name name = series[i].name;
        ARRAY_PUSH(wanted, wanted_count)->name = name;
        name.branch = gating->fallback;
        if (name.branch)
            ARRAY_PUSH(wanted, wanted_count)->name = name;
    }
    history_read_ahead(gating->history, wanted, wanted_count);
    free(wanted);
}

struct series gating_load_whole(struct gating *gating, const struct series *series)
{
    struct series all = {.name = series->name, .mode = series->mode, .driver = series->driver};
    struct series_filter filter = {.before = &gating->run, .comparable = true};
    history_load(gating->history, &all, 1, filter);
    gating_fall_back(gating, &all, 1, filter);
    return all;
}

struct lapses gating_find_lapses(struct gating *gating, const struct series *series,
                                 const struct budget *budget)
{
    if (!lapses_are_possible(&series->name, budget))
        return (struct lapses){0};
    struct series all = gating_load_whole(gating, series);
    struct lapses lapses = lapses_find(&all, budget);
    series_release(&all, 1);
    return lapses;
}
