#include "gate/step.h"

#include <math.h>

/* How much worse than an earlier value a later one must be: the larger of the two. */
struct margin {
    double share; /* of the earlier value */
    double amount;
};

/* The earlier values that `later` does not exceed by the margin. */
static size_t count_exceptions(double later, const double *earlier, size_t count,
                               struct margin margin)
{
    size_t exceptions = 0;
    for (size_t i = 0; i < count; i++) {
        double least = margin.share * fabs(earlier[i]);
        exceptions += later <= earlier[i] + (least > margin.amount ? least : margin.amount);
    }
    return exceptions;
}

/* Its first two values and its last must hold by themselves: one is blamed, and one fails. */
static bool holds(const double *later, struct rank_step step, struct margin margin)
{
    size_t allowed = (step.before + RUNS_PER_SPIKE - 1) / RUNS_PER_SPIKE;
    size_t total = 0;
    for (size_t i = step.runs; i-- > 0;) {
        size_t exceptions = count_exceptions(later[i], later - step.before, step.before, margin);
        if (exceptions > allowed && (i + 1 < GATE_STEP_RUNS || i + 1 == step.runs))
            return false;
        total += exceptions;
    }
    return total * RUNS_PER_SPIKE <= step.runs * step.before;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

struct rank_step step_find(const double *values, size_t count, size_t most_runs, double min_change)
{
    struct margin margin = {.share = SAFETY_FACTOR * min_change};
    /* Most values of a history are too near all before them to end a step. */
    if (count_exceptions(values[count - 1], values, count - 1, margin) == count - 1)
        return (struct rank_step){0};
    most_runs = smaller(most_runs, RECENT_RUNS);
    for (size_t runs = GATE_STEP_RUNS; runs <= most_runs && runs + GATE_LEAST_RUNS <= count;
         runs++) {
        /* The shortest step looks back least, so that an old level does not hide it. */
        size_t before = smaller(runs * RECENT_RUNS / GATE_STEP_RUNS, BASELINE_RUNS);
        struct rank_step step = {runs, smaller(before, count - runs)};
        const double *later = values + count - runs;
        /* The noise is costly to work out, so it comes last. */
        if (!holds(later, step, margin))
            continue;
        double band = NOISE_SIGMAS * recent_noise(values, count - runs);
        if (holds(later, step, (struct margin){margin.share, band / (double)runs}))
            return step;
    }
    return (struct rank_step){0};
}
