#include "trend/tune/tune.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

const char *limit_bound_name(const struct limit *limit)
{
    return limit->key.metric->worse == WORSE_HIGHER ? "max" : "min";
}

struct optional limit_bound(const struct limit *limit)
{
    return limit->key.metric->worse == WORSE_HIGHER ? limit->max : limit->min;
}

double tune_round(double value, double sign)
{
    if (!isnormal(value))
        return value;
    double step = pow(10, floor(log10(fabs(value))) - 2);
    /* 2 × 1.1 is a hair over 2.2, and must not become 2.21. */
    double steps = sign * ceil(sign * value / step - 1e-9);
    /* Through text, to get the very number that a budget file would be read as. */
    char text[32];
    snprintf(text, sizeof text, "%.3g", steps * step);
    return strtod(text, NULL);
}

bool tune_cannot_fail(const struct metric *metric, double limit)
{
    double sign = worse_sign(metric->worse);
    return (sign < 0 && limit == 0) || sign * metric_clamp(metric, sign * DBL_MAX) <= sign * limit;
}

static struct optional propose(const struct trend_series *series, const struct metric *metric,
                               double headroom)
{
    double sign = worse_sign(metric->worse);
    double edge = series->now.level + sign * NOISE_SIGMAS * series->now.noise;
    double limit = edge + sign * headroom * fabs(edge);
    if (tune_cannot_fail(metric, limit))
        limit = metric_clamp(metric, edge) / 2 + metric_clamp(metric, limit) / 2;
    if (series->now.level >= 0)
        limit = fmax(limit, 0);
    limit = tune_round(limit, sign);
    return (struct optional){series->runs >= GATE_LEAST_RUNS && isfinite(limit), limit};
}

/* In one load, since each takes round trips to a server. */
static void count_failures(struct proposal *proposals, size_t count, struct history *history)
{
    struct series *recent = xcalloc(count, sizeof *recent);
    for (size_t i = 0; i < count; i++)
        recent[i].name = *proposals[i].series->name;
    history_load(history, recent, count,
                 (struct series_filter){.newest = BASELINE_RUNS, .comparable = true});
    for (size_t i = 0; i < count; i++) {
        struct proposal *proposal = &proposals[i];
        double sign = worse_sign(proposal->limit->key.metric->worse);
        proposal->recent_runs = recent[i].count;
        for (size_t j = 0; j < recent[i].count; j++) {
            double value = sign * recent[i].points[j].value;
            proposal->current_failures += value > sign * proposal->current.value;
            proposal->proposed_failures += value > sign * proposal->proposed.value;
        }
    }
    series_release(recent, count);
    free(recent);
}

static bool propose_for_cell(struct tuning *tuning, const struct trend_cell *cell,
                             struct arena *arena, struct error *err)
{
    struct device_limits limits;
    if (!device_limits_resolve(&limits, tuning->profiles, cell->key, arena, err))
        return false;
    for (const struct trend_series *series = cell->series; series < cell->series + cell->count;
         series++) {
        const struct limit *limit = device_limits_find(&limits, series->name);
        if (!limit || series->state == TREND_RETIRED)
            continue;
        bool certain = device_limits_are_certain(&limits, series->name);
        tuning->proposals[tuning->proposal_count++] = (struct proposal){
            .series = series,
            .limit = limit,
            .certain = certain,
            .current = certain ? limit_bound(limit) : (struct optional){0},
            .proposed = propose(series, limit->key.metric, tuning->options.headroom)};
    }
    return true;
}

bool tuning_propose(struct tuning *tuning, struct arena *arena, struct error *err)
{
    const struct trend *trend = tuning->trend;
    tuning->proposals = arena_calloc(arena, trend->series_count, sizeof *tuning->proposals);
    for (size_t i = 0; i < trend->cell_count; i++)
        if (!propose_for_cell(tuning, &trend->cells[i], arena, err))
            return false;
    count_failures(tuning->proposals, tuning->proposal_count, trend->history);
    return history_ok(trend->history, err);
}
