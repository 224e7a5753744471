#include "trend/segmented_series.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/statistics.h"
#include "base/text.h"
#include "gate/lapse.h"
#include "text/date.h"
#include "verdict/regression_wording.h"

/* levels_find has found any clear step that is older than this. */
enum { LONGEST_JUMP = 2 * LEVEL_LEAST_RUNS };
/* A dip of under a week has not fixed a regression. */
enum { LASTING_RUNS = 7 };

struct segmented_series {
    const struct series *series;
    double *values; /* of its points */
    struct level *levels;
    size_t level_count;
    struct lapses lapses;
    bool tentative; /* the last level is too short to tell from a spike */
};

/* Whether the values from `start` on all lie well beyond the noise and the spikes before them. */
static bool jumps_at(const struct segmented_series *segmented, size_t start, double min_change)
{
    size_t from = segmented->levels[segmented->level_count - 1].start;
    size_t count = start - from < BASELINE_RUNS ? start - from : BASELINE_RUNS;
    const double *before = segmented->values + start - count;
    double level = recent_level(before, count);
    double sign = segmented->values[start] > level ? 1 : -1;

    double sorted[BASELINE_RUNS];
    for (size_t i = 0; i < count; i++)
        sorted[i] = sign * before[i];
    statistics_sort(sorted, count);
    double edge = fmax(sorted[count - 2] + min_change * fabs(level),
                       sign * level + NOISE_SIGMAS * recent_noise(before, count));
    for (size_t i = start; i < segmented->series->count; i++)
        if (sign * segmented->values[i] <= edge)
            return false;
    return true;
}

/* Where the newest runs left the last level, or 0. */
static size_t find_jump(const struct segmented_series *segmented, double min_change)
{
    size_t earliest = segmented->levels[segmented->level_count - 1].start + GATE_LEAST_RUNS;
    for (size_t start = earliest; start < segmented->series->count; start++)
        if (segmented->series->count - start <= LONGEST_JUMP &&
            jumps_at(segmented, start, min_change))
            return start;
    return 0;
}

/* The same for a regression that the gate fails, where the last level does not hold it yet. */
static size_t find_failed_rise(const struct segmented_series *segmented)
{
    size_t start = segmented->series->count - 1;
    struct optional baseline = segmented->series->points[start].conditions->regressed_from;
    const struct level *last = &segmented->levels[segmented->level_count - 1];
    double sign = worse_sign(segmented->series->name.worse);
    double halfway = sign * (baseline.value / 2 + segmented->values[start] / 2);
    if (!baseline.present || sign * last->last > halfway)
        return 0;
    while (start > last->start && sign * segmented->values[start - 1] > halfway)
        start--;
    return start > last->start ? start : 0;
}

static void split_last_level(struct segmented_series *segmented, size_t start)
{
    segmented->levels =
        xreallocarray(segmented->levels, segmented->level_count + 1, sizeof *segmented->levels);
    struct level *old = &segmented->levels[segmented->level_count++ - 1];
    double now = recent_level(segmented->values + start, old->end - start);
    old[1] = (struct level){start, old->end, now, now};
    old->end = start;
    old->last = recent_level(segmented->values + old->start, start - old->start);
}

static void find_levels(struct segmented_series *segmented, double min_change)
{
    segmented->levels =
        levels_find(segmented->values, segmented->series->count, &segmented->level_count);
    size_t start = find_failed_rise(segmented);
    if (!start) {
        start = find_jump(segmented, min_change);
        segmented->tentative = start > 0;
    }
    if (start)
        split_last_level(segmented, start);
}

/* Of the last level that is not tentative. */
static void set_spread_and_drift(struct trend_series *series,
                                 const struct segmented_series *segmented, double min_change)
{
    const struct level *level =
        &segmented->levels[segmented->level_count - 1 - segmented->tentative];
    const struct level *noisy = level;
    if (level->end - level->start < GATE_LEAST_RUNS && level > segmented->levels)
        noisy--;
    double noise = recent_noise(segmented->values + noisy->start, noisy->end - noisy->start);
    double drift = worse_sign(series->name->worse) * (level->last - level->first);
    series->now = (struct spread){level->last, noise, level->first};
    if (drift > fmax(min_change * fabs(level->first), NOISE_SIGMAS * noise))
        series->drifts_since = segmented->series->points[level->start].run;
}

static int64_t longest_pause(const struct series *series)
{
    double *pauses = xcalloc(series->count, sizeof *pauses);
    size_t count = 0;
    for (size_t i = 1; i < series->count; i++)
        pauses[count++] = (double)(series->points[i].run->date - series->points[i - 1].run->date);
    statistics_sort(pauses, count);
    /* The lower quartile is the schedule even when most nights are missed. */
    double usual = fmax(count > 1 ? statistics_percentile(pauses, count, 25) : 0, SECONDS_PER_DAY);
    free(pauses);
    return (int64_t)(1.5 * usual);
}

static const char *find_cause(const struct conditions *before, const struct conditions *after,
                              struct arena *arena)
{
    if (*before->serial && *after->serial && !text_equal(before->serial, after->serial))
        return arena_printf(arena, "a change of phone (%s to %s)", before->serial, after->serial);
    return conditions_update_text(before, after, arena);
}

static struct trend_change change_into(const struct segmented_series *segmented, size_t index,
                                       const struct budget *budget, struct arena *arena)
{
    const struct series_name *name = &segmented->series->name;
    const struct level *level = &segmented->levels[index];
    const struct point *first = &segmented->series->points[level->start];
    size_t confirmed_levels = segmented->level_count - segmented->tentative;
    struct trend_change change = {.last_before = first[-1].run,
                                  .first_after = first->run,
                                  .before = level[-1].last,
                                  .after = level->first,
                                  .confirmed = index < confirmed_levels,
                                  .cause =
                                      find_cause(first[-1].conditions, first->conditions, arena)};
    double sign = change.after > change.before ? 1 : -1;
    change.worse = sign == worse_sign(name->worse);
    double halfway = sign * (change.before / 2 + change.after / 2);
    for (size_t i = index + 1; i < confirmed_levels; i++) {
        const struct level *later = &segmented->levels[i];
        bool lasts = i + 1 == confirmed_levels || later->end - later->start >= LASTING_RUNS;
        change.undone |= lasts && sign * later->first < halfway;
    }
    struct acceptance_scope scope = {budget, name, &segmented->lapses, first->run};
    if (change.worse)
        change.acceptance = acceptance_find(&scope, change.before, change.after);
    return change;
}

void trend_series_init(struct trend_series *series, const struct series *loaded,
                       const struct budget *budget, struct arena *arena)
{
    struct segmented_series segmented = {loaded, .values = series_values(loaded),
                                         .lapses = lapses_find(loaded, budget)};
    double min_change = budget_min_change(budget, loaded->name.metric);
    find_levels(&segmented, min_change);
    size_t count = segmented.level_count;
    *series = (struct trend_series){
        .name = &loaded->name,
        .runs = loaded->count,
        .newest = loaded->points[loaded->count - 1],
        .other_driver = loaded->other_driver,
        .longest_pause = longest_pause(loaded),
        .levels = arena_copy(arena, segmented.levels, count, sizeof *series->levels),
        .level_count = count,
        .changes = arena_calloc(arena, count - 1, sizeof *series->changes)};
    set_spread_and_drift(series, &segmented, min_change);
    for (size_t i = 1; i < count; i++) {
        series->changes[i - 1] = change_into(&segmented, i, budget, arena);
        series->changes[i - 1].series = series;
    }
    free(segmented.lapses.items);
    free(segmented.values);
    free(segmented.levels);
}
