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
    size_t tentative; /* the last levels, which are too short to tell from a spike */
};

/* How far the noise and the spikes of some runs take them from their level, upwards for a sign
 * of 1. */
static double usual_reach(const double *values, size_t count, double sign, double least)
{
    double sorted[BASELINE_RUNS];
    size_t kept = count < BASELINE_RUNS ? count : BASELINE_RUNS;
    double level = recent_level(values, count);
    for (size_t i = 0; i < kept; i++)
        sorted[i] = sign * (values[count - kept + i] - level);
    statistics_sort(sorted, kept);
    return fmax(sorted[kept - 2] + least, NOISE_SIGMAS * recent_noise(values, count));
}

/* Whether the values from `start` on all lie well beyond the noise and the spikes before them. */
static bool jumps_at(const struct segmented_series *segmented, size_t start, double min_change)
{
    const double *values = segmented->values;
    size_t index = segmented->level_count - 1;
    struct level own = {.start = segmented->levels[index].start, .end = start};
    double level = recent_level(values + own.start, start - own.start);
    double sign = values[start] > level ? 1 : -1;
    /* Coming back from a single run makes a spike of that run, and no level. */
    if (index && start - own.start == 1 && sign * (level - segmented->levels[index - 1].last) < 0)
        return false;

    /* The median of a level that has only just begun is unsure, and its noise is the last one's. */
    if (start - own.start < GATE_LEAST_RUNS)
        level = sign * fmax(sign * level, sign * values[start - 1]);
    struct level usual = own;
    while (index && usual.end - usual.start < GATE_LEAST_RUNS)
        usual = segmented->levels[--index];
    if (usual.end - usual.start < GATE_LEAST_RUNS)
        return false;
    double reach =
        usual_reach(values + usual.start, usual.end - usual.start, sign, min_change * fabs(level));
    for (size_t i = start; i < segmented->series->count; i++)
        if (sign * (values[i] - level) <= reach)
            return false;
    return true;
}

/* Where the newest runs left the last level, or 0. */
static size_t find_jump(const struct segmented_series *segmented, double min_change)
{
    size_t earliest = segmented->levels[segmented->level_count - 1].start + 1;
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
    if (start - old->start <= BASELINE_RUNS)
        old->first = old->last;
}

static void find_levels(struct segmented_series *segmented, double min_change)
{
    segmented->levels =
        levels_find(segmented->values, segmented->series->count, &segmented->level_count);
    size_t start = find_failed_rise(segmented);
    if (start)
        split_last_level(segmented, start);
    for (; (start = find_jump(segmented, min_change)) > 0; segmented->tentative++)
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
    struct step_bounds bounds = step_bounds_find(segmented->values, level);
    const struct point *last = &segmented->series->points[bounds.last_old];
    const struct point *first = &segmented->series->points[bounds.first_new];
    struct trend_change change = {.last_before = last->run,
                                  .first_after = first->run,
                                  .before = level[-1].last,
                                  .after = level->first,
                                  .confirmed =
                                      index + segmented->tentative < segmented->level_count,
                                  .cause = find_cause(last->conditions, first->conditions, arena)};
    change.worse = (change.after > change.before ? 1 : -1) == worse_sign(name->worse);
    struct acceptance_scope scope = {budget, name, &segmented->lapses, first->run};
    if (change.worse)
        change.acceptance = acceptance_find(&scope, change.before, change.after);
    return change;
}

static void mark_undone(struct trend_series *series)
{
    size_t confirmed = series->level_count - 1;
    while (confirmed && !series->changes[confirmed - 1].confirmed)
        confirmed--;
    for (size_t i = 0; i < confirmed; i++) {
        struct trend_change *change = &series->changes[i];
        double sign = change->after > change->before ? 1 : -1;
        double halfway = sign * (change->before / 2 + change->after / 2);
        change->undone = false;
        for (size_t j = i + 2; j <= confirmed; j++) {
            const struct level *later = &series->levels[j];
            bool lasts = j == confirmed || later->end - later->start >= LASTING_RUNS;
            change->undone |= lasts && sign * later->first < halfway;
        }
    }
}

void trend_series_confirm(struct trend_series *series, const struct trend_change *change)
{
    for (struct trend_change *earlier = series->changes; earlier <= change; earlier++)
        earlier->confirmed = true;
    series->now.level = series->now.began_at = change->after;
    series->drifts_since = NULL;
    mark_undone(series);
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
        .previous = loaded->count > 1 ? loaded->points[loaded->count - 2] : (struct point){0},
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
    mark_undone(series);
    free(segmented.lapses.items);
    free(segmented.values);
    free(segmented.levels);
}
