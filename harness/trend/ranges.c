#include "trend/ranges.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "text/date.h"
#include "trend/segmented_series.h"

/* Over more builds than a week's, a shared cause would be a guess. */
enum { WIDEST_JOINING = 7 };

static int64_t day_of(const struct history_run *run)
{
    return run->date / SECONDS_PER_DAY;
}

static bool same_build(const struct history_run *a, const struct history_run *b)
{
    return text_equal(a->commit, b->commit) && (*a->commit || day_of(a) == day_of(b));
}

/* The runs of other commits, such as the host's, may come between the shards of a night. */
static size_t *number_builds(const struct trend *trend)
{
    const struct history_run *const *runs = trend->runs;
    size_t *builds = xcalloc(trend->run_count, sizeof *builds);
    for (size_t i = 1, newest = 0; i < trend->run_count; i++) {
        size_t other = i - 1;
        while (other && !same_build(runs[i], runs[other]) &&
               runs[i]->date - runs[other - 1]->date < SECONDS_PER_DAY / 2)
            other--;
        builds[i] = same_build(runs[i], runs[other]) ? builds[other] : ++newest;
    }
    return builds;
}

void trend_place_changes(struct trend *trend)
{
    size_t *builds = number_builds(trend);
    for (size_t i = 0; i < trend->series_count; i++) {
        for (size_t j = 0; j + 1 < trend->series[i].level_count; j++) {
            struct trend_change *change = &trend->series[i].changes[j];
            change->builds =
                (struct build_span){builds[trend_run_index(trend, change->last_before)],
                                    builds[trend_run_index(trend, change->first_after)]};
        }
    }
    free(builds);
}

/* The series' change in the same direction that one of the same builds could have made, or NULL. */
static const struct trend_change *find_alike(const struct trend_series *series,
                                             const struct trend_change *change)
{
    for (size_t i = series->level_count - 1; i-- > 0;) {
        const struct trend_change *other = &series->changes[i];
        if (other->worse == change->worse && other->builds.from < change->builds.to &&
            change->builds.from < other->builds.to)
            return other;
    }
    return NULL;
}

/*
 * Spikes come to one phone at a time, so the runs that make a level may as well be those of several
 * devices. In a large farm a few spikes do coincide, but not those of a third of it.
 */
static bool is_shared(const struct trend_change *change)
{
    struct trend_peers peers = change->series->peers;
    size_t measured = 0;
    size_t alike = 0;
    for (size_t i = 0; i < peers.count; i++) {
        measured += peers.items[i]->newest.run->date > change->last_before->date;
        alike += find_alike(peers.items[i], change) != NULL;
    }
    return alike >= LEVEL_LEAST_RUNS && 3 * alike >= measured;
}

void trend_confirm_shared_jumps(struct trend *trend)
{
    for (size_t i = 0; i < trend->series_count; i++) {
        struct trend_series *series = &trend->series[i];
        for (size_t j = 0; j + 1 < series->level_count; j++)
            if (!series->changes[j].confirmed && is_shared(&series->changes[j]))
                trend_series_confirm(series, &series->changes[j]);
    }
}

/* A change, and the builds of the range that it goes into. */
struct placed {
    struct trend_change *change;
    struct build_span builds;
};

/*
 * A device that missed a night brackets its change more widely than the others. Only the same
 * change on another device narrows that down: what other scenes did meanwhile proves nothing.
 */
static struct placed place(struct trend_change *change)
{
    struct trend_peers peers = change->series->peers;
    struct build_span own = change->builds;
    struct build_span best = own;
    bool may_join = own.to > own.from + 1 && own.to <= own.from + WIDEST_JOINING;
    for (size_t i = 0; may_join && i < peers.count; i++) {
        const struct trend_change *other = find_alike(peers.items[i], change);
        if (other && other->confirmed == change->confirmed && other->builds.from >= own.from &&
            other->builds.to <= own.to &&
            other->builds.to - other->builds.from < best.to - best.from)
            best = other->builds;
    }
    change->is_wider = best.from != own.from || best.to != own.to;
    return (struct placed){change, best};
}

/* Zero for two changes of one range. */
static int compare_ranges(const struct placed *a, const struct placed *b)
{
    if (a->builds.to != b->builds.to)
        return a->builds.to > b->builds.to ? -1 : 1;
    if (a->change->confirmed != b->change->confirmed)
        return a->change->confirmed ? -1 : 1;
    if (a->builds.from != b->builds.from)
        return a->builds.from > b->builds.from ? -1 : 1;
    int64_t days = day_of(b->change->first_after) - day_of(a->change->first_after);
    if (a->builds.from == a->builds.to && days)
        return days < 0 ? -1 : 1;
    return b->change->worse - a->change->worse;
}

static int reading_order(const void *left, const void *right)
{
    int order = compare_ranges(left, right);
    if (order)
        return order;
    const struct trend_change *a = ((const struct placed *)left)->change;
    const struct trend_change *b = ((const struct placed *)right)->change;
    if (trend_change_stands(a) != trend_change_stands(b))
        return trend_change_stands(a) ? -1 : 1;
    if (a->is_wider != b->is_wider)
        return a->is_wider ? 1 : -1;
    if (trend_change_weight(a) != trend_change_weight(b))
        return trend_change_weight(a) > trend_change_weight(b) ? -1 : 1;
    return (a->series > b->series) - (a->series < b->series);
}

static void add_to_range(struct trend_range *range, struct trend_change *change)
{
    if (!range->count || history_run_compare(change->last_before, range->last_before) > 0)
        range->last_before = change->last_before;
    if (!range->count || history_run_compare(change->first_after, range->first_after) < 0)
        range->first_after = change->first_after;
    range->changes[range->count++] = change;
    range->weight += trend_change_weight(change);
    if (trend_change_stands(change)) {
        range->standing++;
        range->standing_weight += trend_change_weight(change);
    }
    change->range = range;
}

static bool opens_range(const struct placed *placed, size_t index)
{
    return index == 0 || compare_ranges(&placed[index - 1], &placed[index]) != 0;
}

void trend_find_ranges(struct trend *trend, struct arena *arena)
{
    size_t count = 0;
    struct placed *placed = NULL;
    for (size_t i = 0; i < trend->series_count; i++)
        for (size_t j = 0; j + 1 < trend->series[i].level_count; j++)
            *ARRAY_PUSH(placed, count) = place(&trend->series[i].changes[j]);
    if (!placed)
        return;
    qsort(placed, count, sizeof *placed, reading_order);

    size_t range_count = 0;
    for (size_t i = 0; i < count; i++)
        range_count += opens_range(placed, i);
    trend->ranges = arena_calloc(arena, range_count, sizeof *trend->ranges);
    const struct trend_change **changes = arena_calloc(arena, count, sizeof *changes);
    for (size_t i = 0; i < count; i++) {
        struct trend_change *change = placed[i].change;
        if (opens_range(placed, i))
            trend->ranges[trend->range_count++] = (struct trend_range){
                .worse = change->worse, .confirmed = change->confirmed, .changes = changes + i};
        add_to_range(&trend->ranges[trend->range_count - 1], change);
    }
    free(placed);
}
