#include <math.h>

#include "gate/step.h"
#include "support/test.h"

enum { VALUES = BASELINE_RUNS + RECENT_RUNS };

/* The rule as docs/regression-gate.md words it, with nothing left out for speed. */
static bool is_step_by_definition(const double *values, size_t count, size_t runs, double least)
{
    size_t start = count - runs;
    double before = fmin(fmin(floor(10.0 * (double)runs / 3), 20), (double)start);
    double band = 3 * recent_noise(values, start);
    double exceptions = 0;
    for (size_t i = start; i < count; i++) {
        double own = 0;
        for (size_t j = start - (size_t)before; j < start; j++)
            own += values[i] <= values[j] + fmax(2 * least * fabs(values[j]), band / (double)runs);
        if ((i <= start + 1 || i == count - 1) && own > ceil(before / 10))
            return false;
        exceptions += own;
    }
    return exceptions <= (double)runs * before / 10;
}

TEST(the_search_finds_what_the_definition_gives)
{
    uint64_t seed = 1;
    size_t found[RECENT_RUNS + 1] = {0};
    for (size_t trial = 0; trial < 4000; trial++) {
        double values[VALUES];
        size_t count = 1 + trial % VALUES;
        double level = trial % 7 ? 100 : -100;
        double noise = 30 * test_random(&seed);
        double rise = 100 * test_random(&seed);
        double length = 12 * test_random(&seed);
        for (size_t i = 0; i < count; i++)
            values[i] = level + noise * test_normal(&seed) + rise * ((double)(count - i) <= length);
        size_t expected = 0;
        for (size_t runs = 10; runs >= 3; runs--)
            if (runs + 5 <= count && is_step_by_definition(values, count, runs, 0.05))
                expected = runs;
        assert_int_equal(step_find(values, count, count, 0.05).runs, expected);
        found[expected]++;
    }
    for (size_t runs = GATE_STEP_RUNS; runs <= RECENT_RUNS; runs++)
        assert_true(found[runs] > 0);
}

static size_t runs_found(const double values[13])
{
    return step_find(values, 13, 13, 0.05).runs;
}

TEST(three_runs_must_each_exceed_all_but_one_of_ten_by_twice_min_change)
{
    assert_int_equal(runs_found((double[]){8, 8, 8, 30, 8, 8, 8, 8, 8, 8, 8.9, 8.9, 8.9}), 3);
    assert_int_equal(runs_found((double[]){8, 8, 8, 30, 8, 8, 8, 8, 8, 8, 8.9, 8.7, 8.9}), 0);
    assert_int_equal(runs_found((double[]){8, 8, 8, 30, 8, 30, 8, 8, 8, 8, 8.9, 8.9, 8.9}), 0);
    assert_int_equal(runs_found((double[]){8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 30, 30}), 0);
}

TEST(a_step_that_is_longer_than_allowed_is_not_found)
{
    double values[] = {8, 8, 8, 8, 8, 8, 8, 8, 10, 10, 10, 10, 10};
    assert_int_equal(step_find(values, 13, 5, 0.05).runs, 5);
    assert_int_equal(step_find(values, 13, 4, 0.05).runs, 0);
}

RUN_TESTS(CASE(the_search_finds_what_the_definition_gives),
          CASE(three_runs_must_each_exceed_all_but_one_of_ten_by_twice_min_change),
          CASE(a_step_that_is_longer_than_allowed_is_not_found))
