#include "verdict/scene.h"

static struct check judged(struct fixture *fixture, const char *budgets, const char *metric,
                           double value)
{
    return fixture_judge(fixture, budgets,
                         stated_measurement(&fixture->arena, FIGURES({metric, value})))
        .checks[0];
}

FIXTURE_TEST(each_bound_holds_up_to_its_value_and_no_further)
{
    static const struct {
        const char *budgets;
        const char *metric;
        double value;
        enum verdict verdict;
    } cases[] = {
        {"overdraw: 2.5", "overdraw", 2.5, VERDICT_PASS},
        {"overdraw: 2.5", "overdraw", 2.500001, VERDICT_FAIL},
        {"overdraw: 0.3", "overdraw", 0.1 + 0.2, VERDICT_PASS},
        {"fps: 55", "fps", 55, VERDICT_PASS},
        {"fps: 55", "fps", 54.999, VERDICT_FAIL},
        {"overdraw: {max: 2.5, warn: 2}", "overdraw", 2, VERDICT_PASS},
        {"overdraw: {max: 2.5, warn: 2}", "overdraw", 2.01, VERDICT_WARN},
        {"overdraw: {max: 2.5, warn: 2}", "overdraw", 2.51, VERDICT_FAIL},
        {"fps: {min: 50, warn: 58}", "fps", 57, VERDICT_WARN},
        {"visible_rate: {min: 40%, max: 60%}", "visible_rate", 39, VERDICT_FAIL},
        {"visible_rate: {min: 40%, max: 60%}", "visible_rate", 50, VERDICT_PASS},
        {"visible_rate: {min: 40%, max: 60%}", "visible_rate", 61, VERDICT_FAIL},
        {"janks_per_minute: 0", "janks_per_minute", 0, VERDICT_PASS},
        {"janks_per_minute: 0", "janks_per_minute", 0.1, VERDICT_FAIL},
        {"overdraw: watch", "overdraw", 99, VERDICT_PASS},
        {"overdraw: watch", "fps", 60, VERDICT_ERROR},
        {"overdraw: 2.5", "overdraw", NAN, VERDICT_ERROR},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        if (judged(fixture, cases[i].budgets, cases[i].metric, cases[i].value).verdict !=
            cases[i].verdict)
            fail_msg("%g under '%s' is not a %s", cases[i].value, cases[i].budgets,
                     verdict_name(cases[i].verdict));
}

FIXTURE_TEST(a_failure_says_the_value_the_limit_the_excess_and_the_line)
{
    struct check check = judged(fixture, "bandwidth: 5 GB/s", "bandwidth", 6e9);
    assert_contains(check.message, "bandwidth is 6 GB/s: 1 GB/s (20%) over the limit of 5 GB/s");
    assert_contains(check.message, "b.yaml:2)");
    assert_near(check.used.value, 1.2, 1e-12);

    check = judged(fixture, "visible_rate: 40%", "visible_rate", 30);
    assert_contains(check.message, "30%: 10 points (25%) under the minimum of 40%");
    assert_near(check.used.value, 1.25, 1e-12);

    assert_contains(judged(fixture, "overdraw: 2.5", "overdraw", 2.5001).message, "is 2.5001:");
    assert_contains(judged(fixture, "overdraw: 1", "overdraw", 2.46).message, "(146%) over");
}

static struct scene_result with_gap(struct fixture *fixture, const char *budgets, enum gap gap)
{
    struct measurement *measurement = stated_measurement(&fixture->arena, FIGURES({"overdraw", 1}));
    measurement_set_gap(measurement, metric_find("power", NULL), gap, "on USB", &fixture->arena);
    return fixture_judge(fixture, budgets, measurement);
}

FIXTURE_TEST(optional_excuses_a_missing_source_but_not_a_faulty_one)
{
    const char *optional = "power: {max: 4 W, optional: true}, overdraw: 2";
    struct check check = with_gap(fixture, "power: 4 W", GAP_ABSENT).checks[0];
    assert_int_equal(check.verdict, VERDICT_ERROR);
    assert_contains(check.message, "on USB");
    assert_int_equal(with_gap(fixture, optional, GAP_ABSENT).checks[0].verdict, VERDICT_SKIPPED);
    assert_int_equal(with_gap(fixture, optional, GAP_FAULTY).checks[0].verdict, VERDICT_ERROR);
}

FIXTURE_TEST(a_scene_whose_checks_were_all_skipped_is_an_error)
{
    struct scene_result scene = with_gap(fixture, "power: {max: 4 W, optional: true}", GAP_ABSENT);
    struct result result = {.scenes = &scene, .scene_count = 1};
    result_settle(&result);
    assert_int_equal(result.verdict, VERDICT_ERROR);
    assert_contains(scene_worst_check(&scene)->message, "every budget was skipped");
}

FIXTURE_TEST(heat_excuses_the_frame_rate_and_nothing_else)
{
    const struct stated *figures = FIGURES({"fps", 40}, {"frame_time", 25}, {"overdraw", 3},
                                           {"bytes_per_frame", 9e7}, {"throttled_share", 80});
    struct scene_result scene = fixture_judge(
        fixture,
        "fps: 55, frame_time: auto, overdraw: 2, bytes_per_frame: auto, throttled_share: 5%",
        stated_measurement(&fixture->arena, figures));
    limits_blame_heat(&scene, &fixture->arena);
    assert_int_equal(scene.checks[0].verdict, VERDICT_FAIL);

    scene.throttled = true;
    limits_blame_heat(&scene, &fixture->arena);
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(scene.checks[i].verdict, i < 2 ? VERDICT_ERROR : VERDICT_FAIL);
    assert_contains(scene.checks[0].message, "throttled by heat");
}

FIXTURE_TEST(a_failure_outranks_an_error_and_quarantine_mutes_both)
{
    struct scene_result scenes[] = {with_gap(fixture, "power: 4 W", GAP_ABSENT),
                                    with_gap(fixture, "overdraw: 0.5", GAP_ABSENT)};
    struct result result = {.scenes = scenes, .scene_count = 2};
    result_settle(&result);
    assert_int_equal(result.verdict, VERDICT_FAIL);

    struct quarantine entry = {0};
    scenes[1].quarantine = &entry;
    result_settle(&result);
    assert_int_equal(result.verdict, VERDICT_ERROR);
    scenes[0].quarantine = &entry;
    result_settle(&result);
    assert_int_equal(result.verdict, VERDICT_WARN);
    assert_int_equal(scenes[1].verdict, VERDICT_FAIL);
}

RUN_TESTS(FIXTURE_CASE(each_bound_holds_up_to_its_value_and_no_further),
          FIXTURE_CASE(a_failure_says_the_value_the_limit_the_excess_and_the_line),
          FIXTURE_CASE(optional_excuses_a_missing_source_but_not_a_faulty_one),
          FIXTURE_CASE(a_scene_whose_checks_were_all_skipped_is_an_error),
          FIXTURE_CASE(heat_excuses_the_frame_rate_and_nothing_else),
          FIXTURE_CASE(a_failure_outranks_an_error_and_quarantine_mutes_both))
