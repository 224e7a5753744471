#include "gate/noise.h"

#include <math.h>

static size_t sort_recent(double *sorted, const double *values, size_t count)
{
    size_t kept = count < BASELINE_RUNS ? count : BASELINE_RUNS;
    for (size_t i = 0; i < kept; i++)
        sorted_insert(sorted, i, values[count - kept + i]);
    return kept;
}

/* This runs for every value of a history, and over so few, insertion beats qsort. */
void sorted_insert(double *sorted, size_t count, double value)
{
    for (; count > 0 && sorted[count - 1] > value; count--)
        sorted[count] = sorted[count - 1];
    sorted[count] = value;
}

double sorted_level(const double *sorted, size_t count)
{
    return sorted[(count - 1) / 2] / 2 + sorted[count / 2] / 2;
}

/*
 * Rousseeuw and Croux's Qn: the lower quartile of the distances between all pairs. It is as robust
 * as the median absolute deviation, and far steadier over so few values.
 *
 * The distances from one value to those above it are in order already, so merging these lists
 * reaches the quartile without a look at most of the distances.
 */
double sorted_noise(const double *sorted, size_t count)
{
    static const double quartile_to_sigma = 2.219;
    double next[BASELINE_RUNS] = {0}; /* of each list, the first distance that is left */
    size_t partner[BASELINE_RUNS] = {0};
    for (size_t i = 0; i + 1 < count; i++) {
        partner[i] = i + 1;
        next[i] = sorted[i + 1] - sorted[i];
    }
    for (size_t left = count * (count - 1) / 2 / 4;; left--) {
        size_t nearest = 0;
        double distance = next[0];
        for (size_t i = 1; i + 1 < count; i++) {
            nearest = next[i] < distance ? i : nearest;
            distance = next[i] < distance ? next[i] : distance;
        }
        if (left == 0)
            return quartile_to_sigma * distance;
        size_t above = ++partner[nearest];
        next[nearest] = above < count ? sorted[above] - sorted[nearest] : INFINITY;
    }
}

double recent_level(const double *values, size_t count)
{
    double sorted[BASELINE_RUNS] = {0};
    return sorted_level(sorted, sort_recent(sorted, values, count));
}

double recent_noise(const double *values, size_t count)
{
    double sorted[BASELINE_RUNS] = {0};
    return sorted_noise(sorted, sort_recent(sorted, values, count));
}

double percent_change(double before, double after)
{
    return before == after ? 0 : 100 * (after - before) / fabs(before != 0 ? before : after);
}
