#include "trend/analysis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/id_map.h"
#include "base/text.h"
#include "trend/ranges.h"
#include "trend/segmented_series.h"
#include "verdict/blame.h"
#include "verdict/regression_passes.h"

enum { BRANCHES_NAMED = 5 };

struct analysis {
    struct trend *trend;
    struct trend_request *request;
    struct arena *arena;
    struct id_map runs_seen;
};

static bool same_cell(const struct series_name *a, const struct series_name *b)
{
    return text_equal(a->key.scene, b->key.scene) && text_equal(a->key.device, b->key.device);
}

static bool is_on_host(const struct trend_series *series)
{
    return series->newest.conditions->mode == MODE_HOST;
}

static void set_limits(struct trend_series *series, const struct analysis *analysis,
                       const struct device_limits *limits)
{
    series->min = series->newest.conditions->min;
    series->max = series->newest.conditions->max;
    series->limit_is_auto = series->newest.conditions->limit_is_auto;
    /* A built-in profile is a guess, which a limit that the run itself recorded outweighs. */
    bool guessed =
        (series->min.present || series->max.present) &&
        text_list_contains(&analysis->request->profiles.assumed, series->name->key.device);
    if (limits->count && !guessed && device_limits_are_certain(limits, series->name)) {
        const struct limit *limit = device_limits_find(limits, series->name);
        series->min = limit ? limit->min : (struct optional){0};
        series->max = limit ? limit->max : (struct optional){0};
        series->limit_is_auto = limit && limit->is_auto;
    }
    double value = series->newest.value;
    double past_max = series->max.present ? percent_change(series->max.value, value) : -INFINITY;
    double past_min = series->min.present ? -percent_change(series->min.value, value) : -INFINITY;
    series->near_min = past_min > past_max || !series->max.present;
    if (series->min.present || series->max.present)
        series->used = optional_of(1 + fmax(past_max, past_min) / 100);
}

static void collect_runs(struct analysis *analysis, const struct series *series)
{
    struct trend *trend = analysis->trend;
    for (size_t i = 0; i < series->count; i++) {
        const struct history_run *run = series->points[i].run;
        if (!id_map_find(&analysis->runs_seen, (uint64_t)run->id)) {
            id_map_put(&analysis->runs_seen, (uint64_t)run->id, trend);
            *ARENA_PUSH(analysis->arena, trend->runs, trend->run_count) = run;
        }
    }
}

/* Compares the two runs around the change. Only the blame is kept, as passes take much room. */
static void blame_passes(struct analysis *analysis, struct trend_change *change)
{
    const struct series_name *name = change->series->name;
    struct history *history = analysis->trend->history;
    struct arena scratch = {0};
    struct metric_key key;
    struct error unknown;
    const struct measurement *before =
        stored_passes(history, change->last_before, name->key, &scratch);
    const struct measurement *after =
        stored_passes(history, change->first_after, name->key, &scratch);
    if (before && after && metric_key_parse(name->metric, NULL, &key, &unknown)) {
        struct aligned_passes passes = passes_align(before, "the run before", after, &scratch);
        struct blame blame = passes_blame(&passes, key, &scratch);
        for (size_t i = 0; i < blame.count; i++) {
            struct pass_share share = blame.items[i];
            share.pass = arena_strdup(analysis->arena, share.pass);
            share.text = arena_strdup(analysis->arena, share.text);
            *ARENA_PUSH(analysis->arena, change->blame.items, change->blame.count) = share;
        }
    }
    arena_release(&scratch);
}

/* A run records every metric that it measured, and few of them matter to the team. */
static bool is_watched(const struct analysis *analysis, const struct series *series,
                       const struct device_limits *limits)
{
    return (analysis->request->all_metrics && !series->name.key.pass) ||
           series->points->conditions->gated || device_limits_find(limits, &series->name);
}

static void add_series(struct analysis *analysis, const struct series *series,
                       const struct device_limits *limits)
{
    struct trend *trend = analysis->trend;
    trend->throttled += !series->count;
    if (!series->count)
        return;
    struct trend_series *summary = &trend->series[trend->series_count++];
    trend_series_init(summary, series, analysis->request->profiles.budget, analysis->arena);
    set_limits(summary, analysis, limits);
    collect_runs(analysis, series);
    if (is_on_host(summary) && !summary->name->key.pass)
        for (size_t i = 0; i + 1 < summary->level_count; i++)
            blame_passes(analysis, &summary->changes[i]);
}

/* Each series holds its newest point, throttled or not. Those that are shown move to the front. */
static bool add_batch(struct analysis *analysis, struct series *series, size_t count,
                      struct error *err)
{
    struct trend *trend = analysis->trend;
    const struct device_profiles *profiles = &analysis->request->profiles;
    struct arena scratch = {0};
    struct device_limits *limits = arena_calloc(&scratch, count, sizeof *limits);
    struct device_limits of_cell = {0};
    bool ok = true;
    size_t shown = 0;
    for (size_t i = 0; ok && i < count; i++) {
        if (profiles->budget && (i == 0 || !same_cell(&series[i].name, &series[i - 1].name)))
            ok = device_limits_resolve(&of_cell, profiles, series[i].name.key, &scratch, err);
        bool in_range = series[i].count && series[i].points->run->date >= trend->since;
        bool watched = ok && in_range && is_watched(analysis, &series[i], &of_cell);
        series_release(&series[i], 1);
        trend->unwatched += in_range && !watched && !series[i].name.key.pass;
        if (watched) {
            limits[shown] = of_cell;
            series[shown++] = series[i];
        }
    }
    trend_load(trend, series, shown);
    for (size_t i = 0; i < shown; i++)
        add_series(analysis, &series[i], &limits[i]);
    series_release(series, shown);
    arena_release(&scratch);
    return ok;
}

/* No series has more points than there are runs, which the device's first scene brings to light. */
static bool add_device(struct analysis *analysis, struct series *series, size_t count,
                       struct error *err)
{
    size_t size = 1;
    while (size < count && same_cell(&series[size].name, &series->name))
        size++;
    for (size_t first = 0; first < count; first += size) {
        if (first > 0)
            size = 1 + TREND_BATCH_POINTS / (1 + analysis->trend->run_count);
        size = size < count - first ? size : count - first;
        if (!add_batch(analysis, series + first, size, err))
            return false;
    }
    return true;
}

static bool add_all_series(struct analysis *analysis, struct series *list, size_t count,
                           struct error *err)
{
    struct trend *trend = analysis->trend;
    struct device_profiles *profiles = &analysis->request->profiles;
    trend->series = arena_calloc(analysis->arena, count, sizeof *trend->series);
    if (profiles->budget)
        device_profiles_complete(profiles, list, count, analysis->arena);
    history_load(trend->history, list, count, (struct series_filter){.newest = 1});
    bool ok = true;
    for (size_t first = 0, size = 0; ok && first < count; first += size) {
        size = series_count_of_device(list + first, count - first);
        ok = add_device(analysis, list + first, size, err);
    }
    series_release(list, count);
    return ok && history_ok(trend->history, err);
}

/* The whole title */

static enum trend_state state_after(const struct trend_change *change)
{
    if (!change->confirmed)
        return change->worse ? TREND_SUSPECT : TREND_STEADY;
    return change->worse ? TREND_WORSE : TREND_BETTER;
}

/* The host runs with every commit and the phones at night, so neither makes the other late. */
static int64_t newest_date(const struct trend *trend, bool on_host)
{
    int64_t date = INT64_MIN;
    for (const struct trend_series *series = trend->series;
         series < trend->series + trend->series_count; series++)
        if (is_on_host(series) == on_host && series->newest.run->date > date)
            date = series->newest.run->date;
    return date;
}

/* Half a period late is a run missed; the shards of one build lie closer together. */
static bool is_among_newest(const struct trend_series *series, const struct history_run *run,
                            int64_t newest)
{
    return newest - run->date <= series->longest_pause / 2;
}

/* The gate often needs a second run, so it may first fail a change that is not itself new. */
static bool began_to_fail(const struct trend_series *series)
{
    struct point previous = series->previous;
    if (!previous.run || series->is_missing)
        return false;
    bool was_over = (series->max.present && previous.value > series->max.value) ||
                    (series->min.present && previous.value < series->min.value);
    return (series->state == TREND_OVER && !was_over) ||
           (series->newest.conditions->regressed_from.present &&
            !previous.conditions->regressed_from.present);
}

static void set_state(const struct trend *trend, struct trend_series *series, int64_t newest)
{
    if (!trend_is_recent(trend, series->newest.run)) {
        series->state = TREND_RETIRED;
        return;
    }
    series->state = series->runs > GATE_LEAST_RUNS ? TREND_STEADY : TREND_NEW;
    if (series->drifts_since)
        series->state = TREND_DRIFTING;
    for (size_t i = series->level_count - 1; i-- > 0;) {
        struct trend_change *change = &series->changes[i];
        change->is_newest = is_among_newest(series, change->first_after, newest);
        if (!trend_is_recent(trend, change->first_after) || !trend_change_stands(change))
            continue;
        if (state_after(change) > series->state ||
            (state_after(change) == series->state && series->main_change &&
             trend_change_weight(change) > trend_change_weight(series->main_change))) {
            series->state = state_after(change);
            series->main_change = change;
        }
    }
    series->is_missing = !is_among_newest(series, series->newest.run, newest);
    if (series->used.present && series->used.value > 1)
        series->state = TREND_OVER;
    else if (series->newest.conditions->regressed_from.present)
        series->state = TREND_REGRESSED;
    else if (series->is_missing)
        series->state = TREND_MISSING;
    series->began_to_fail = began_to_fail(series);
}

static void add_to_cell(struct trend *trend, const struct trend_series *series, struct arena *arena)
{
    if (series == trend->series || !same_cell(series->name, series[-1].name))
        *ARENA_PUSH(arena, trend->cells, trend->cell_count) = (struct trend_cell){
            {.device = series->name->key.device, .scene = series->name->key.scene},
            series,
            .worst = series};
    struct trend_cell *cell = &trend->cells[trend->cell_count - 1];
    cell->count++;
    if (trend_series_is_more_urgent(series, cell->worst))
        cell->worst = series;
}

static int least_room_first(const void *left, const void *right)
{
    const struct trend_series *a = *(const struct trend_series *const *)left;
    const struct trend_series *b = *(const struct trend_series *const *)right;
    if (trend_series_closeness(a) != trend_series_closeness(b))
        return trend_series_closeness(a) > trend_series_closeness(b) ? -1 : 1;
    return (a > b) - (a < b);
}

static int furthest_drift_first(const void *left, const void *right)
{
    const struct trend_series *a = *(const struct trend_series *const *)left;
    const struct trend_series *b = *(const struct trend_series *const *)right;
    double first = fabs(percent_change(a->now.began_at, a->now.level));
    double second = fabs(percent_change(b->now.began_at, b->now.level));
    return first != second ? (first < second) - (first > second) : (a > b) - (a < b);
}

static int by_figure(const void *left, const void *right)
{
    const struct series_name *a = (*(const struct trend_series *const *)left)->name;
    const struct series_name *b = (*(const struct trend_series *const *)right)->name;
    int order = strcmp(a->key.scene, b->key.scene);
    order = order ? order : strcmp(a->metric, b->metric);
    if (order || !a->key.pass || !b->key.pass)
        return order ? order : !b->key.pass - !a->key.pass;
    return strcmp(a->key.pass, b->key.pass);
}

static int by_figure_and_device(const void *left, const void *right)
{
    const struct trend_series *a = *(const struct trend_series *const *)left;
    const struct trend_series *b = *(const struct trend_series *const *)right;
    int order = by_figure(left, right);
    return order ? order : (a > b) - (a < b);
}

static void find_peers(struct trend *trend, struct arena *arena)
{
    size_t count = trend->series_count;
    struct trend_series **all = arena_calloc(arena, count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = &trend->series[i];
    qsort(all, count, sizeof *all, by_figure_and_device);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_figure(&all[first], &all[end]) == 0)
            end++;
        for (size_t i = first; i < end; i++)
            all[i]->peers = (struct trend_peers){&all[first], end - first};
    }
}

static void summarize_title(struct trend *trend, struct arena *arena)
{
    trend_sort_runs(trend);
    find_peers(trend, arena);
    trend_place_changes(trend);
    trend_confirm_shared_jumps(trend);
    trend->closest = arena_calloc(arena, trend->series_count, sizeof *trend->closest);
    trend->drifting = arena_calloc(arena, trend->series_count, sizeof *trend->drifting);
    int64_t newest[] = {newest_date(trend, false), newest_date(trend, true)};
    for (size_t i = 0; i < trend->series_count; i++) {
        struct trend_series *series = &trend->series[i];
        set_state(trend, series, newest[is_on_host(series)]);
        trend->in_state[series->state]++;
        add_to_cell(trend, series, arena);
        text_list_add_once(&trend->devices, arena, series->name->key.device);
        if (series->used.present && series->state != TREND_RETIRED)
            trend->closest[trend->closest_count++] = series;
        if (series->drifts_since && series->state != TREND_RETIRED)
            trend->drifting[trend->drifting_count++] = series;
    }
    qsort(trend->drifting, trend->drifting_count, sizeof *trend->drifting, furthest_drift_first);
    qsort(trend->closest, trend->closest_count, sizeof *trend->closest, least_room_first);
    trend_find_ranges(trend, arena);
}

/* A mistyped title or branch must not look like a history in which nothing happened. */
static bool refuse_absent(const struct trend *trend, struct arena *arena, struct error *err)
{
    size_t count = 0;
    const struct history_branch *branches = history_branches(trend->history, &count);
    struct text_list names = {0};
    for (size_t i = 0; i < count && i < BRANCHES_NAMED; i++)
        text_list_addf(&names, arena, "'%s' on '%s'", branches[i].title, branches[i].name);
    return !count || error_set(err, "the history '%s' has no runs of '%s' on '%s'; it has %s",
                               history_name(trend->history), trend->title, trend->branch,
                               text_list_join(names, ", ", arena));
}

bool trends_make(struct trends *trends, struct history *history, struct trend_request *request,
                 struct arena *arena, struct error *err)
{
    struct text_list titles =
        request->title ? (struct text_list){&request->title, 1} : history_titles(history);
    /* Rows without a title count for every title, so they stand alone only where there is none. */
    if (!titles.count)
        text_list_add(&titles, arena, "");
    *trends = (struct trends){arena_calloc(arena, titles.count, sizeof *trends->items), 0};
    bool ok = true;
    size_t listed = 0;
    for (size_t i = 0; ok && i < titles.count; i++) {
        const char *title = titles.items[i];
        struct trend *trend = &trends->items[trends->count];
        *trend =
            (struct trend){history, title,
                           request->branch ? history_branch_named(history, title, request->branch)
                                           : history_main_branch(history, title),
                           .since = request->since, .budget = request->profiles.budget};
        struct analysis analysis = {.trend = trend, .request = request, .arena = arena};
        size_t count = 0;
        struct series *list = history_list(history, title, trend->branch, &count);
        ok = add_all_series(&analysis, list, count, err);
        listed += count;
        id_map_release(&analysis.runs_seen);
        if (ok && trend->series_count) {
            summarize_title(trend, arena);
            trends->count++;
        }
    }
    return ok && (listed > 0 || refuse_absent(trends->items, arena, err));
}
