#include "support/test.h"

#include "gate/sequential.h"

static struct sequential_result look(const double *candidate, const double *baseline, size_t pairs,
                                     double min_change)
{
    return sequential_test_run(&(struct sequential_test){.candidate = candidate,
                                                         .baseline = baseline,
                                                         .pairs = pairs,
                                                         .most_pairs = 6,
                                                         .figures = 10,
                                                         .min_change = min_change});
}

/* The standard error is sqrt(2/3), the tables give t = 2.132, and half the pairs remain. */
TEST(a_change_is_tolerated_once_the_remaining_pairs_are_unlikely_to_raise_it_enough)
{
    const double baseline[] = {99, 100, 101};
    const double candidate[] = {101, 102, 103};
    struct sequential_result result = look(candidate, baseline, 3, 0.0324);
    assert_near(result.most_shift, 2.132 * sqrt(2.0 / 3) * sqrt(0.5), 1e-3);
    assert_true(result.answer == ANSWER_TOLERATED && !result.wants_pair);
    result = look(candidate, baseline, 3, 0.0322);
    assert_true(result.answer == ANSWER_OPEN && result.wants_pair);
}

TEST(the_looks_that_can_fail_share_one_rate_of_false_alarms)
{
    const double baseline[] = {99, 100, 101, 99, 100, 101};
    const double candidate[] = {199, 200, 201, 199, 200, 201};
    double rate = 0;
    for (size_t pairs = 2; pairs <= 6; pairs++) {
        struct sequential_result result = look(candidate, baseline, pairs, 0.05);
        if (result.answer == ANSWER_WORSE)
            rate += (1 - result.difference.confidence) / 2;
    }
    assert_near(rate, 0.05 / 10, 1e-9);
}

/* Every way in which a jank that comes in half of all captures can fall in six pairs. */
TEST(a_figure_that_moves_in_steps_rarely_fails_by_chance)
{
    size_t failed = 0;
    for (unsigned falls = 0; falls < 1 << 12; falls++) {
        double janks[12];
        for (size_t i = 0; i < 12; i++)
            janks[i] = falls >> i & 1;
        struct sequential_result result = {.wants_pair = true};
        for (size_t pairs = 2; result.wants_pair; pairs++)
            result = look(janks, janks + 6, pairs, 0.05);
        failed += result.answer == ANSWER_WORSE;
    }
    print_message("%zu of 4096 failed\n", failed);
    assert_in_range(failed, 1, 4096 / 100);
}

RUN_TESTS(CASE(a_change_is_tolerated_once_the_remaining_pairs_are_unlikely_to_raise_it_enough),
          CASE(the_looks_that_can_fail_share_one_rate_of_false_alarms),
          CASE(a_figure_that_moves_in_steps_rarely_fails_by_chance))
