#include "verdict/branch_level.h"

#include <math.h>

#include "gate/gate.h"

/* The fewest runs whose median ignores a spike. */
enum { LEVEL_RUNS = 3 };

/* From the changes between neighbours, which neither a step nor a slow drift widens. */
static struct optional find_deviation(const struct point *points, size_t count)
{
    if (count < GATE_LEAST_RUNS)
        return (struct optional){0};
    double changes[BASELINE_RUNS];
    size_t taken = 0;
    for (size_t i = count - 1; i > 0 && taken < BASELINE_RUNS; i--)
        changes[taken++] = points[i].value - points[i - 1].value;
    return optional_of(recent_noise(changes, taken) / M_SQRT2);
}

/* Only an import leaves the mode unknown, and it need not say what the limit was. */
static bool met_its_own_limit(const struct point *point, struct edge edge)
{
    const struct conditions *then = point->conditions;
    struct optional own = edge.is_floor ? then->min : then->max;
    if (!own.present)
        return then->mode != MODE_UNKNOWN;
    edge.value = own.value;
    return !edge_is_crossed(edge, point->value);
}

static bool has_problem(const struct branch_question *question, const struct point *point)
{
    return edge_is_crossed(question->edge, point->value) &&
           !(question->is_limit && met_its_own_limit(point, question->edge));
}

static double step_size(const struct branch_question *question, struct optional deviation,
                        double from)
{
    return fmax(question->min_change * fabs(from), NOISE_SIGMAS * M_SQRT2 * deviation.value);
}

static double median_of(const struct point *points, size_t count)
{
    double values[LEVEL_RUNS] = {0};
    for (size_t i = 0; i < count; i++)
        values[i] = points[i].value;
    return recent_level(values, count);
}

/* A jump that nothing has confirmed may be a spike, which must not make room for a real rise. */
static bool ends_in_spike(const struct branch_question *question, struct optional deviation)
{
    const struct series *series = question->series;
    if (series->count < 2 || series_is_from_host(series))
        return false;
    const struct point *last = &series->points[series->count - 1];
    const struct point *before = last - 1;
    if (last->conditions->regressed_from.present && !before->conditions->regressed_from.present)
        return false;
    double step = step_size(question, deviation, before->value);
    return edge_is_crossed(question->edge, question->value) &&
           edge_harm(question->edge, before->value, last->value) > step &&
           edge_harm(question->edge, question->value, last->value) > step;
}

/*
 * The index of the run before `end` that last had the problem, or `end` if it is not there any
 * more. Noise takes a phone's figure inside a near edge for a run or two, which fixes nothing.
 */
static size_t last_with_problem(const struct branch_question *question, struct optional deviation,
                                size_t end)
{
    const struct point *points = question->series->points;
    double best = points[end - 1].value;
    for (size_t i = end; i-- > 0 && end - i <= LEVEL_RUNS;) {
        double value = points[i].value;
        if (edge_is_crossed(question->edge, value)) {
            double noise = series_is_from_host(question->series)
                               ? 0
                               : NOISE_SIGMAS * M_SQRT2 * deviation.value;
            bool fell = fabs(value - best) > fmin(noise, question->min_change * fabs(value));
            return !fell && has_problem(question, &points[i]) ? i : end;
        }
        if (edge_harm(question->edge, best, value) < 0)
            best = value;
    }
    return end;
}

struct branch_level branch_level_find(const struct branch_question *question)
{
    const struct point *points = question->series->points;
    const struct point *last = &points[question->series->count - 1];
    if (!edge_is_crossed(question->edge, last->value) &&
        !edge_is_crossed(question->edge, question->value))
        return (struct branch_level){.newest = last};
    struct optional deviation = find_deviation(points, question->series->count);
    size_t end = question->series->count - ends_in_spike(question, deviation);
    size_t since = end;
    for (size_t earlier = 0; since > 0; since = earlier) {
        earlier = last_with_problem(question, deviation, since);
        if (earlier == since)
            break;
    }
    if (since == end)
        return (struct branch_level){.newest = &points[end - 1]};

    size_t first = end - 1;
    while (first > since && fabs(points[first].value - points[first - 1].value) <=
                                step_size(question, deviation, points[first - 1].value))
        first--;
    size_t runs = end - first < LEVEL_RUNS ? end - first : LEVEL_RUNS;
    if (series_is_from_host(question->series) && deviation.value == 0)
        runs = 1;
    return (struct branch_level){.newest = &points[end - 1],
                                 .since = &points[since],
                                 .level = median_of(&points[end - runs], runs),
                                 .first_level = median_of(&points[first], runs),
                                 .runs = runs,
                                 .deviation = deviation};
}

/* The captures' share falls to nothing, which tests/verdict/test_origin.c shows to be safe. */
double branch_level_noise(const struct branch_level *branch, size_t captures)
{
    double own = fmax(0, CAPTURES_TO_BLAME - (double)captures) / (CAPTURES_TO_BLAME - 1);
    return branch->since
               ? NOISE_SIGMAS * branch->deviation.value * sqrt(own + 1 / (double)branch->runs)
               : 0;
}
