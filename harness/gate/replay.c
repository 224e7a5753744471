#include "gate/replay.h"

#include <stdlib.h>

#include "base/memory.h"

struct replay_cursor {
    const struct series *series;
    size_t next;
    size_t passed_in_a_row; /* runs in a row that passed when they were recorded */
};

void series_use_budget_metric(struct series_name *name, const struct budget *budget)
{
    struct metric_key key;
    struct error unknown;
    if (metric_key_parse(name->metric, &budget->metrics, &key, &unknown)) {
        name->unit = key.metric->unit;
        name->worse = key.metric->worse;
    }
}

size_t devices_at(const struct device_dates *dates, int64_t date)
{
    size_t count = 0;
    for (size_t i = 0; i < dates->count; i++)
        count += dates->items[i] <= date;
    return count ? count : 1;
}

static const struct point *next_point(const struct replay_cursor *cursor)
{
    return cursor->next < cursor->series->count ? &cursor->series->points[cursor->next] : NULL;
}

/* The earliest run that is left, and how many series it holds. */
static const struct history_run *next_run(const struct replay_cursor *cursors, size_t count,
                                          size_t *series_count)
{
    const struct history_run *run = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct point *point = next_point(&cursors[i]);
        if (point && (!run || history_run_compare(point->run, run) < 0)) {
            run = point->run;
            *series_count = 0;
        }
        *series_count += point && point->run == run;
    }
    return run;
}

/* Only an import leaves the mode unknown. */
static bool passed_when_recorded(const struct point *point)
{
    return point->conditions->mode != MODE_UNKNOWN && !point->conditions->regressed_from.present;
}

static struct gate_verdict feed(struct gate *gate, struct replay_cursor *cursor, bool accept_all)
{
    const struct point *point = next_point(cursor);
    gate->run = point->run;
    struct gate_verdict verdict = gate_feed(gate, point->value, point->conditions->regressed_from);
    cursor->next++;
    gate->baseline.recorded_passes += passed_when_recorded(point);
    cursor->passed_in_a_row = passed_when_recorded(point) ? cursor->passed_in_a_row + 1 : 0;
    /* A level that has passed for a whole baseline no longer needs its `accept` entry. */
    size_t enough = BASELINE_RUNS - GATE_STEP_RUNS;
    bool has_passed = cursor->passed_in_a_row >= enough && verdict.streak >= enough;
    if (verdict.status == GATE_REGRESSED && (accept_all || has_passed))
        gate_accept(gate);
    return verdict;
}

static void add_alarms(struct alarms *alarms, const struct replay *replay,
                       const struct replay_cursor *cursors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct gate_verdict *verdict = &replay->verdicts[i];
        bool is_new =
            verdict->status == GATE_SUSPECT && verdict->streak == 1 && !replay->gates[i].on_host;
        if (!is_new && verdict->status != GATE_REGRESSED)
            continue;
        const struct point *points = cursors[i].series->points;
        size_t fed = cursors[i].next;
        struct alarm *alarm = ARRAY_PUSH(alarms->items, alarms->count);
        *alarm =
            (struct alarm){replay->gates[i].name, points[fed - 1], *verdict,
                           .began = points[verdict->streak < fed ? fed - verdict->streak : 0].run};
        if (is_new)
            alarm->odds = farm_odds_of(replay->gates, replay->verdicts, count, i);
    }
}

void replay_run(struct replay *replay, const struct series *series, size_t count,
                const struct device_dates *farm, const struct budget *budget,
                const struct lapses *lapses, struct alarms *alarms)
{
    struct replay_cursor *cursors = xcalloc(count, sizeof *cursors);
    *replay = (struct replay){.gates = xcalloc(count, sizeof *replay->gates),
                              .verdicts = xcalloc(count, sizeof *replay->verdicts)};
    for (size_t i = 0; i < count; i++) {
        cursors[i].series = &series[i];
        replay->gates[i] = (struct gate){&series[i].name, budget, &replay->spikes,
                                         .on_host = series_is_from_host(&series[i]),
                                         .lapses = lapses ? &lapses[i] : NULL};
    }
    size_t series_count = 0;
    for (const struct history_run *run; (run = next_run(cursors, count, &series_count));) {
        spikes_begin_run(&replay->spikes, series_count, devices_at(farm, run->date));
        for (size_t i = 0; i < count; i++) {
            const struct point *point = next_point(&cursors[i]);
            replay->verdicts[i] = point && point->run == run
                                      ? feed(&replay->gates[i], &cursors[i], alarms != NULL)
                                      : (struct gate_verdict){0};
        }
        if (alarms)
            add_alarms(alarms, replay, cursors, count);
    }
    free(cursors);
}

void replay_release(struct replay *replay)
{
    free(replay->gates);
    free(replay->verdicts);
    spikes_release(&replay->spikes);
    *replay = (struct replay){0};
}

struct device_spikes {
    struct spikes spikes;
    int64_t last_date;
};

void farm_spikes_add(struct farm_spikes *spikes, const struct series *series, size_t count,
                     const struct device_dates *farm, const struct budget *budget)
{
    struct replay replay;
    replay_run(&replay, series, count, farm, budget, NULL, NULL);
    spikes_begin_run(&replay.spikes, count, farm->count);
    struct device_spikes device = {replay.spikes, INT64_MIN};
    replay.spikes = (struct spikes){0};
    replay_release(&replay);
    for (const struct series *one = series; one < series + count; one++)
        if (one->count && one->points[one->count - 1].run->date > device.last_date)
            device.last_date = one->points[one->count - 1].run->date;
    *ARRAY_PUSH(spikes->devices, spikes->count) = device;
}

bool farm_spike_never_seen(const struct farm_spikes *spikes, const struct series *series,
                           double size)
{
    /* A retired device has no further runs to push its spikes out of the last runs. */
    size_t oldest = series->count > SPIKE_MEMORY_RUNS ? series->count - SPIKE_MEMORY_RUNS : 0;
    for (size_t i = 0; i < spikes->count; i++)
        if (spikes->devices[i].last_date >= series->points[oldest].run->date &&
            spikes_have_similar(&spikes->devices[i].spikes, size))
            return false;
    return true;
}

void farm_spikes_release(struct farm_spikes *spikes)
{
    for (size_t i = 0; i < spikes->count; i++)
        spikes_release(&spikes->devices[i].spikes);
    free(spikes->devices);
    *spikes = (struct farm_spikes){0};
}
