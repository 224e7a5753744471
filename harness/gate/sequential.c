#include "gate/sequential.h"

#include <math.h>

/*
 * A figure that moves in steps, such as a count of janks, can agree with itself in a few pairs by
 * chance, which looks like no noise at all.
 */
enum { FEWEST_PAIRS_TO_FAIL = 4 };

/* Each look is another chance of a false alarm, so the looks share the rate that one would have. */
static const double early_looks_share = 0.2;
/* Of the prediction where the change ends up. Only one side of it can overturn an answer. */
static const double prediction_coverage = 0.9;

static double share_of_false_alarms(const struct sequential_test *test)
{
    if (test->most_pairs <= FEWEST_PAIRS_TO_FAIL)
        return 1;
    return test->pairs < test->most_pairs
               ? early_looks_share / (double)(test->most_pairs - FEWEST_PAIRS_TO_FAIL)
               : 1 - early_looks_share;
}

static struct difference estimate(const struct sequential_test *test)
{
    if (test->is_exact)
        return (struct difference){.baseline = test->baseline[0],
                                   .change = test->candidate[0] - test->baseline[0]};
    return difference_estimate(test->candidate, test->baseline, test->serials, test->pairs,
                               (double)test->figures / share_of_false_alarms(test));
}

static void answer_early(struct sequential_result *result, const struct sequential_test *test)
{
    struct difference *difference = &result->difference;
    double margin = student_quantile(prediction_coverage, difference->freedom) * difference->error;
    /* The final mean is these pairs' and the remaining ones', which keeps it nearer than the truth.
     */
    result->most_shift = margin * sqrt(1 - (double)test->pairs / (double)test->most_pairs);
    double least_harm = result->harm - result->most_shift;
    if (test->pairs >= FEWEST_PAIRS_TO_FAIL && least_harm > result->tolerated &&
        result->harm > difference->margin) {
        result->answer = ANSWER_WORSE;
        /* With room to spare, it still fails in a run of more figures, as of all shards together.
         */
        result->wants_pair = least_harm <= difference->margin;
        return;
    }
    result->wants_pair = result->harm + result->most_shift > result->tolerated;
    result->answer = result->wants_pair ? ANSWER_OPEN : ANSWER_TOLERATED;
    /* The interval that could fail a build played no part, and is too wide to tell anything. */
    difference->margin = margin;
    difference->confidence = prediction_coverage;
}

struct sequential_result sequential_test_run(const struct sequential_test *test)
{
    struct difference difference = estimate(test);
    struct sequential_result result = {
        .is_early = !test->is_exact && test->pairs < test->most_pairs,
        .difference = difference,
        .harm = test->lower_is_worse ? -difference.change : difference.change,
        .tolerated = test->min_change * fabs(difference.baseline),
    };
    if (result.is_early)
        answer_early(&result, test);
    else
        result.answer = result.harm <= result.tolerated    ? ANSWER_TOLERATED
                        : result.harm <= difference.margin ? ANSWER_NOISY
                                                           : ANSWER_WORSE;
    return result;
}
