#include "trend/changes.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/statistics.h"
#include "gate/noise.h"

/* Nobody looks for the commit behind a smaller step. */
static const double least_step = 0.02;

enum {
    CLIP_SIGMAS = 2,                       /* leaves 95% of normal noise as it is */
    NEIGHBOURS = 2 * LEVEL_LEAST_RUNS - 1, /* their median ignores a spike and follows a level */
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The upper quartile of the steps nearby, which unlike their median is not 0 for coarse values. */
static double noise_near(const double *values, size_t count, size_t index)
{
    static const double quartile_to_sigma = 1 / 1.627;
    double steps[2 * BASELINE_RUNS];
    size_t first = index - smaller(index, BASELINE_RUNS);
    size_t length = smaller(count - 1, index + BASELINE_RUNS) - first;
    for (size_t i = 0; i < length; i++)
        steps[i] = fabs(values[first + i + 1] - values[first + i]);
    statistics_sort(steps, length);
    return steps[length * 3 / 4] * quartile_to_sigma;
}

/* Pulls each spike in to the edge of the noise, and scales so that squares cannot overflow. */
static double *clip_spikes(const double *values, size_t count)
{
    double *clipped = xcalloc(count, sizeof *clipped);
    double largest = DBL_MIN;
    double distance = 0;
    for (size_t i = 0; i < count; i++) {
        if (i % NEIGHBOURS == 0)
            distance = CLIP_SIGMAS * noise_near(values, count, i);
        size_t first = smaller(i - smaller(i, NEIGHBOURS / 2), count - NEIGHBOURS);
        double middle = recent_level(values + first, NEIGHBOURS);
        clipped[i] = fmin(fmax(values[i], middle - distance), middle + distance);
        largest = fmax(largest, fabs(clipped[i]));
    }
    for (size_t i = 0; i < count; i++)
        clipped[i] /= largest;
    return clipped;
}

/* Finding cuts */

/* A cut must gain this many times ln(count); the Schwarz criterion asks 3 of independent noise. */
static const double penalty_factor = 4;

/* Keeps a long, flat series from taking square time. */
enum { MOST_STARTS = 512 };

/* What a cut among so many values must gain, in twice the log-likelihood. */
static double cut_penalty(size_t count)
{
    return penalty_factor * log((double)count);
}

struct prefix {
    double sum;
    double squares;
    double cost;  /* of the best partition up to here */
    size_t start; /* of that partition's last part */
};

struct start {
    size_t index;
    double cost;
};

/* Each part has its own mean and variance, as a device's noise can change a hundredfold. */
static double part_cost(const struct prefix *prefixes, size_t start, size_t end)
{
    double count = (double)(end - start);
    double mean = (prefixes[end].sum - prefixes[start].sum) / count;
    double variance = (prefixes[end].squares - prefixes[start].squares) / count - mean * mean;
    /* Without a floor, a few equal values in a row would be worth any penalty. */
    double floor = mean * (least_step / 4);
    return count * log(variance + floor * floor + 1e-12);
}

/* Drops the starts that can never win again, and the worst if there are still too many. */
static size_t prune_starts(struct start *starts, size_t count, double bound)
{
    size_t kept = 0;
    size_t worst = 0;
    for (size_t i = 0; i < count; i++) {
        if (starts[i].cost > bound)
            continue;
        starts[kept] = starts[i];
        if (starts[kept].cost > starts[worst].cost)
            worst = kept;
        kept++;
    }
    if (kept == MOST_STARTS)
        starts[worst] = starts[--kept];
    return kept;
}

/*
 * Cuts values within ±1 into the parts that fit them best, by optimal partitioning with Killick's
 * pruning (PELT). Gives the bounds, 0 and `count` included, which the caller frees.
 */
static size_t *partition(const double *values, size_t count, size_t *bound_count)
{
    struct prefix *prefixes = xcalloc(count + 1, sizeof *prefixes);
    struct start starts[MOST_STARTS];
    size_t start_count = 0;
    double penalty = cut_penalty(count);
    for (size_t end = 1; end <= count; end++) {
        double value = values[end - 1];
        struct prefix *here = &prefixes[end];
        *here = (struct prefix){here[-1].sum + value, here[-1].squares + value * value, DBL_MAX, 0};
        if (end >= LEVEL_LEAST_RUNS && prefixes[end - LEVEL_LEAST_RUNS].cost < DBL_MAX)
            starts[start_count++].index = end - LEVEL_LEAST_RUNS;
        for (struct start *start = starts; start < starts + start_count; start++) {
            start->cost = prefixes[start->index].cost + part_cost(prefixes, start->index, end);
            if (start->cost + penalty < here->cost) {
                here->cost = start->cost + penalty;
                here->start = start->index;
            }
        }
        start_count = prune_starts(starts, start_count, here->cost);
    }
    *bound_count = 1;
    for (size_t end = count; end > 0; end = prefixes[end].start)
        ++*bound_count;
    size_t *bounds = xcalloc(*bound_count, sizeof *bounds);
    for (size_t end = count, i = *bound_count; end > 0; end = prefixes[end].start)
        bounds[--i] = end;
    free(prefixes);
    return bounds;
}

/* Testing them */

/* The runs on both sides of a cut, up to a baseline's length or the next cut. */
struct sides {
    const double *values;
    size_t before;
    size_t count;
};

static struct sides sides_of(const double *values, const size_t *bound)
{
    size_t before = smaller(bound[0] - bound[-1], BASELINE_RUNS);
    return (struct sides){values + bound[0] - before, before,
                          before + smaller(bound[1] - bound[0], BASELINE_RUNS)};
}

static double step_size(struct sides sides)
{
    return statistics_mean(sides.values + sides.before, sides.count - sides.before) -
           statistics_mean(sides.values, sides.before);
}

/* How much of the sum of squares a step at the cut explains. */
static double step_gain(struct sides sides)
{
    double size = step_size(sides);
    return size * size * (double)(sides.before * (sides.count - sides.before)) /
           (double)sides.count;
}

/* The partition also cuts where the variance changes, so move the cut to where the level does. */
static void centre_cut(const double *values, size_t *bound)
{
    struct sides sides = sides_of(values, bound);
    double best = step_gain(sides);
    for (sides.before = LEVEL_LEAST_RUNS; sides.before + LEVEL_LEAST_RUNS <= sides.count;
         sides.before++) {
        if (step_gain(sides) > best) {
            best = step_gain(sides);
            *bound = (size_t)(sides.values - values) + sides.before;
        }
    }
}

/* Sums of products about the means, with the run's index as x. */
struct moments {
    double xx;
    double xy;
    double yy;
};

static void add_moments(struct moments *sum, const double *values, size_t count)
{
    double mean = statistics_mean(values, count);
    for (size_t i = 0; i < count; i++) {
        double x = (double)i - (double)(count - 1) / 2;
        double y = values[i] - mean;
        sum->xx += x * x;
        sum->xy += x * y;
        sum->yy += y * y;
    }
}

/* The sum of squares that one common slope leaves. */
static double slope_residue(struct moments sum)
{
    return sum.yy - sum.xy * sum.xy / sum.xx + DBL_EPSILON;
}

/* At least 1 where lowering the squares of `count` values is worth a cut among `searched`. */
static double cut_score(double before, double after, size_t count, size_t searched)
{
    return (double)count * log(before / after) / cut_penalty(searched);
}

/* At least 1 where two levels fit better than one straight line, or the line needs a step. */
static double step_over_slope(struct sides sides)
{
    struct moments whole = {0};
    struct moments parts = {0};
    add_moments(&whole, sides.values, sides.count);
    add_moments(&parts, sides.values, sides.before);
    add_moments(&parts, sides.values + sides.before, sides.count - sides.before);
    double line = slope_residue(whole);
    return fmax(line / (parts.yy + DBL_EPSILON),
                cut_score(line, slope_residue(parts), sides.count, sides.count));
}

/* The sum of squares that the step leaves, and how much each residual follows the one before. */
static double step_residue(struct sides sides, double *correlation)
{
    double before = statistics_mean(sides.values, sides.before);
    double after = before + step_size(sides);
    double squares = DBL_EPSILON;
    double products = 0;
    double previous = 0;
    for (size_t i = 0; i < sides.count; i++) {
        double residual = sides.values[i] - (i < sides.before ? before : after);
        squares += residual * residual;
        products += residual * previous;
        previous = residual;
    }
    *correlation = fmax(products / squares, 0);
    return squares;
}

/* At least 1 for a step that is large enough, stands out of the noise, and is no mere slope. */
static double strength(const double *values, const size_t *bound)
{
    struct sides sides = sides_of(values, bound);
    struct sides levels = {values + bound[-1], bound[0] - bound[-1], bound[1] - bound[-1]};
    double correlation = 0;
    double residue = step_residue(sides, &correlation);
    /* Noise that wanders holds fewer independent values than it has runs. */
    double independent = (double)(sides.count - 2) * (1 - correlation) / (1 + correlation);
    double sigmas = sqrt(step_gain(sides) / residue * independent);
    double size =
        percent_change(recent_level(sides.values, sides.before),
                       recent_level(sides.values + sides.before, sides.count - sides.before));
    /* The partition cuts a slow drift into small steps, each of which is faint among nearby runs.
     */
    double sharp = cut_score(residue + step_gain(sides), residue, sides.count, levels.count);
    double no_drift = fmin(step_over_slope(sides), fmax(sharp, step_over_slope(levels)));
    return fmin(fmin(fabs(size) / 100 / least_step, sigmas / NOISE_SIGMAS), no_drift);
}

/* Weakest first, since removing a cut gives its neighbours more runs to be tested on. */
static size_t drop_weak_cuts(const double *values, size_t *bounds, size_t count)
{
    for (;;) {
        size_t weakest = 0;
        double least = 1;
        for (size_t i = 1; i + 1 < count; i++) {
            double own = strength(values, &bounds[i]);
            if (own < least) {
                least = own;
                weakest = i;
            }
        }
        if (!weakest)
            return count;
        memmove(&bounds[weakest], &bounds[weakest + 1], (--count - weakest) * sizeof *bounds);
    }
}

static struct level level_between(const double *values, size_t start, size_t end)
{
    return (struct level){start, end,
                          recent_level(values + start, smaller(end - start, BASELINE_RUNS)),
                          recent_level(values + start, end - start)};
}

struct level *levels_find(const double *values, size_t count, size_t *level_count)
{
    if (count < 2 * (size_t)LEVEL_LEAST_RUNS) {
        struct level *only = xcalloc(*level_count = 1, sizeof *only);
        *only = level_between(values, 0, count);
        return only;
    }
    double *clipped = clip_spikes(values, count);
    size_t bound_count = 0;
    size_t *bounds = partition(clipped, count, &bound_count);
    for (size_t i = 1; i + 1 < bound_count; i++)
        centre_cut(clipped, &bounds[i]);
    *level_count = drop_weak_cuts(clipped, bounds, bound_count) - 1;
    struct level *levels = xcalloc(*level_count, sizeof *levels);
    for (size_t i = 0; i < *level_count; i++)
        levels[i] = level_between(values, bounds[i], bounds[i + 1]);
    free(bounds);
    free(clipped);
    return levels;
}

/* Placing a step */

/* One side of a step, with its runs nearest to it. */
struct side {
    double level;
    double noise;
    const double *values;
    size_t count;
};

static struct side side_of(double level, const double *values, size_t count)
{
    return (struct side){level, recent_noise(values, count), values, count};
}

/* It is over halfway, and either ordinary for its own side or like no run of the other. */
static bool is_surely_of(struct side own, double value, struct side other)
{
    double distance = fabs(value - own.level);
    bool like_other = false;
    for (size_t i = 0; i < other.count; i++)
        like_other |= fabs(value - other.values[i]) < distance;
    return distance < fabs(value - other.level) &&
           (distance <= CLIP_SIGMAS * own.noise || !like_other);
}

struct step_bounds step_bounds_find(const double *values, const struct level *level)
{
    const struct level *old = level - 1;
    size_t count = smaller(old->end - old->start, BASELINE_RUNS);
    struct side before = side_of(old->last, values + old->end - count, count);
    size_t first = level->start;
    struct side after =
        side_of(level->first, values + first, smaller(level->end - first, BASELINE_RUNS));
    while (first + 1 < level->end && !is_surely_of(after, values[first], before))
        first++;
    after = side_of(level->first, values + first, smaller(level->end - first, BASELINE_RUNS));
    size_t last = first - 1;
    while (last > old->start && !is_surely_of(before, values[last], after))
        last--;
    return (struct step_bounds){last, first};
}
