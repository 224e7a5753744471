#include "trend/backtest.h"

#include <stdlib.h>

#include "base/id_map.h"
#include "base/memory.h"
#include "base/text.h"
#include "gate/lapse.h"

struct backtester {
    struct backtest *backtest;
    struct history *history;
    const struct budget *budget;
    struct device_dates farm;
    struct text_list host_drivers;
    struct id_map runs; /* the ids of those that were replayed */
};

/* Loads what the gate would have seen in that mode. Gives whether any point is of the mode. */
static bool load_mode(struct history *history, struct series *series, size_t count,
                      enum performance_mode mode, const char *driver)
{
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        series[i].mode = mode;
        series[i].driver = driver;
    }
    history_load(history, series, count, (struct series_filter){.comparable = true});
    for (struct series *one = series; one < series + count; one++) {
        bool gated = false;
        bool in_mode = false;
        for (size_t i = 0; i < one->count; i++) {
            gated |= one->points[i].conditions->gated;
            in_mode |= one->points[i].conditions->mode == mode;
        }
        if (!gated)
            series_release(one, 1);
        any |= gated && in_mode;
    }
    return any;
}

/* A point of unknown mode is replayed with each mode, and its alarm counts in the normal one. */
static bool counts_in(const struct point *point, enum performance_mode mode)
{
    return mode == (point->conditions->mode ? point->conditions->mode : MODE_NORMAL);
}

static void replay_mode(struct backtester *backtester, const struct series *series, size_t count,
                        enum performance_mode mode)
{
    struct backtest *backtest = backtester->backtest;
    struct replay replay;
    struct alarms alarms = {0};
    struct lapses *lapses = xcalloc(count, sizeof *lapses);
    for (size_t i = 0; i < count; i++)
        lapses[i] = lapses_find(&series[i], backtester->budget);
    replay_run(&replay, series, count, &backtester->farm, backtester->budget, lapses, &alarms);
    for (size_t i = 0; i < alarms.count; i++)
        if (counts_in(&alarms.items[i].point, mode) && alarms.items[i].point.conditions->gated)
            *ARRAY_PUSH(backtest->alarms.items, backtest->alarms.count) = alarms.items[i];
    free(alarms.items);
    replay_release(&replay);
    lapses_release(lapses, count);
}

static void backtest_mode(struct backtester *backtester, struct series *series, size_t count,
                          enum performance_mode mode, const char *driver, bool *replayed)
{
    if (load_mode(backtester->history, series, count, mode, driver) || mode == MODE_NORMAL)
        replay_mode(backtester, series, count, mode);
    for (size_t i = 0; i < count; i++) {
        backtester->backtest->series_count += series[i].count && !replayed[i];
        replayed[i] |= series[i].count > 0;
        for (size_t j = 0; j < series[i].count; j++)
            id_map_put(&backtester->runs, (uint64_t)series[i].points[j].run->id, backtester);
    }
    series_release(series, count);
}

static void backtest_device(struct backtester *backtester, struct series *series, size_t count)
{
    bool *replayed = xcalloc(count, sizeof *replayed);
    backtest_mode(backtester, series, count, MODE_NORMAL, NULL, replayed);
    backtest_mode(backtester, series, count, MODE_FIXED, NULL, replayed);
    bool on_host = false;
    for (size_t i = 0; i < count; i++)
        on_host |= series[i].other_driver != NULL;
    for (size_t i = 0; on_host && i < backtester->host_drivers.count; i++)
        backtest_mode(backtester, series, count, MODE_HOST, backtester->host_drivers.items[i],
                      replayed);
    free(replayed);
}

/* The names lie in one sorted list, so their addresses order them. */
static int by_run(const void *left, const void *right)
{
    const struct alarm *a = left;
    const struct alarm *b = right;
    int order = history_run_compare(a->point.run, b->point.run);
    return order ? order : (a->name > b->name) - (a->name < b->name);
}

void backtest_history(struct backtest *backtest, struct history *history, const char *title,
                      const char *branch, const struct budget *budget)
{
    struct backtester backtester = {.backtest = backtest,
                                    .history = history,
                                    .budget = budget,
                                    .host_drivers = history_host_drivers(history)};
    size_t count = 0;
    struct series *series = history_list(history, title, branch, &count);
    *backtest = (struct backtest){0};
    for (size_t i = 0; budget && i < count; i++)
        series_use_budget_metric(&series[i].name, budget);
    for (size_t first = 0, same = 0; first < count; first += same) {
        const struct series_name *name = &series[first].name;
        const struct series_name *last = first ? &series[first - 1].name : NULL;
        if (!last || !text_equal(name->title, last->title) ||
            !text_equal(name->branch, last->branch))
            backtester.farm = history_device_dates(history, name->title, name->branch);
        same = series_count_of_device(series + first, count - first);
        backtest_device(&backtester, series + first, same);
    }
    struct alarms *alarms = &backtest->alarms;
    alarms_keep_failures(alarms);
    if (alarms->count)
        qsort(alarms->items, alarms->count, sizeof *alarms->items, by_run);
    for (size_t i = 0; i < alarms->count; i++)
        backtest->failed_runs +=
            i == 0 || alarms->items[i].point.run != alarms->items[i - 1].point.run;
    backtest->runs = backtester.runs.count;
    id_map_release(&backtester.runs);
}
