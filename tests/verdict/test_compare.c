#include "verdict/compare.h"
#include "verdict/scene.h"

enum { SCENES = 10, METRICS = 6, PAIRS = COMPARISON_DEFAULT_PAIRS, TRIALS = 1000 };

static const struct stated levels[METRICS] = {
    {"overdraw", 2}, {"bandwidth", 3e9},   {"cycles_per_pixel", 4},
    {"fps", 50},     {"visible_rate", 45}, {"gpu_load", 60},
};
#define WATCH_ALL                                                                                  \
    "title: T\nbudgets: {overdraw: watch, bandwidth: watch, cycles_per_pixel: watch, fps: watch, " \
    "visible_rate: watch, gpu_load: watch}\n"

struct trial {
    struct budget budget;
    struct scene_result scene;
    uint64_t seed;
    double noise;
    size_t pairs;
};

static struct trial trial_of(struct fixture *fixture, const char *budget, double noise)
{
    struct trial trial = {
        .budget = fixture_budget(fixture, budget), .seed = 1, .noise = noise, .pairs = PAIRS};
    trial.scene = fixture_scene(fixture, &trial.budget);
    return trial;
}

static struct measurement *capture(struct trial *trial, size_t changed, double harm,
                                   struct arena *arena)
{
    struct measurement *measurement = arena_calloc(arena, 1, sizeof *measurement);
    for (size_t i = 0; i < METRICS; i++) {
        const struct metric *metric = trial->scene.budget.limits[i].key.metric;
        double radius = sqrt(-2 * log(1 - test_random(&trial->seed)));
        double factor = 1 + trial->noise * radius * cos(2 * M_PI * test_random(&trial->seed));
        if (i == changed)
            factor *= metric->worse == WORSE_HIGHER ? 1 + harm : 1 - harm;
        measurement_set(measurement, metric, levels[i].value * factor, arena);
    }
    return measurement;
}

/* Captures up to the trial's pairs. The metric at `changed` is worse by `harm`. */
static struct scene_result judge_pairs(struct trial *trial, struct comparison *comparison,
                                       size_t changed, double harm, struct arena *arena)
{
    comparison->figures = (size_t)SCENES * METRICS;
    for (size_t build = 0; build < BUILD_COUNT; build++) {
        struct repeats *repeats = &comparison->builds[build];
        for (size_t pair = repeats->count; pair < trial->pairs; pair++)
            *ARENA_PUSH(arena, repeats->items, repeats->count) =
                capture(trial, changed, build == BUILD_CANDIDATE ? harm : 0, arena);
    }
    struct scene_result scene = trial->scene;
    for (size_t i = 0; i < METRICS; i++)
        *ARENA_PUSH(arena, scene.checks, scene.check_count) =
            (struct check){.name = levels[i].metric,
                           .limit = &scene.budget.limits[i],
                           .value = optional_of(levels[i].value)};
    comparison_check(&scene, comparison, &trial->budget, arena);
    assert_int_equal(scene.check_count, 2 * METRICS);
    return scene;
}

/* The worst check of one scene. */
static struct check compare_scene(struct trial *trial, size_t changed, double harm,
                                  struct arena *arena)
{
    struct scene_result scene = judge_pairs(trial, &(struct comparison){0}, changed, harm, arena);
    const struct check *worst = scene_worst_check(&scene);
    return worst->verdict > VERDICT_PASS ? *worst : scene.checks[METRICS + changed];
}

/* As a run does: two pairs of a scene, and another while any check is a suspect. */
static enum verdict compare_until_clear(struct trial *trial, size_t changed, double harm)
{
    struct arena arena = {0};
    struct comparison comparison = {.most_pairs = PAIRS};
    struct scene_result scene;
    trial->pairs = COMPARISON_FEWEST_PAIRS - 1;
    for (bool suspect = true; suspect;) {
        assert_true(++trial->pairs <= PAIRS);
        scene = judge_pairs(trial, &comparison, changed, harm, &arena);
        suspect = false;
        for (size_t i = 0; i < scene.check_count; i++)
            suspect |= scene.checks[i].suspect;
    }
    enum verdict verdict = scene_worst_check(&scene)->verdict;
    assert_int_not_equal(verdict, VERDICT_ERROR);
    arena_release(&arena);
    return verdict;
}

static enum verdict compare_in_full(struct trial *trial, size_t changed, double harm)
{
    struct arena arena = {0};
    trial->pairs = PAIRS;
    enum verdict verdict = compare_scene(trial, changed, harm, &arena).verdict;
    arena_release(&arena);
    return verdict;
}

struct outcome {
    double failing_percent;
    double mean_pairs;
};

/* Only the first scene changes, so a changed build needs no others to be counted as caught. */
static struct outcome try_builds(struct trial *trial, double harm,
                                 enum verdict (*compare)(struct trial *, size_t, double))
{
    size_t scenes = harm > 0 || trial->noise < 0.01 ? 1 : SCENES;
    size_t failed = 0;
    size_t pairs = 0;
    for (size_t build = 0; build < TRIALS; build++) {
        bool fails = false;
        for (size_t scene = 0; scene < scenes; scene++) {
            fails |= compare(trial, build % METRICS, harm) == VERDICT_FAIL;
            pairs += trial->pairs;
        }
        failed += fails;
    }
    struct outcome outcome = {100.0 * (double)failed / TRIALS,
                              (double)pairs / (double)(TRIALS * scenes)};
    print_message("noise %g%%, change %g%%: %.1f%% failed, after %.2f pairs\n", 100 * trial->noise,
                  100 * harm, outcome.failing_percent, outcome.mean_pairs);
    return outcome;
}

FIXTURE_TEST(noise_rarely_fails_a_build_and_ten_percent_nearly_always_does)
{
    struct trial trial = trial_of(fixture, WATCH_ALL, 0.02);
    assert_true(try_builds(&trial, 0, compare_in_full).failing_percent <= 1);
    assert_true(try_builds(&trial, 0.1, compare_in_full).failing_percent >= 95);
}

FIXTURE_TEST(stopping_early_keeps_those_rates_with_far_fewer_pairs)
{
    struct trial trial = trial_of(fixture, WATCH_ALL, 0.02);
    struct outcome unchanged = try_builds(&trial, 0, compare_until_clear);
    assert_true(unchanged.failing_percent <= 1);
    assert_true(unchanged.mean_pairs <= 0.6 * PAIRS);
    assert_true(try_builds(&trial, 0.1, compare_until_clear).failing_percent >= 95);
}

/* Near min_change is where stopping too soon would show. */
FIXTURE_TEST(a_small_regression_is_found_about_as_often_as_with_every_pair)
{
    struct trial trial = trial_of(fixture, WATCH_ALL, 0.02);
    double in_full = try_builds(&trial, 0.07, compare_in_full).failing_percent;
    assert_true(try_builds(&trial, 0.07, compare_until_clear).failing_percent >= in_full - 5);
}

FIXTURE_TEST(a_quiet_figure_passes_after_two_pairs_and_fails_after_four)
{
    struct trial trial = trial_of(fixture, WATCH_ALL, 0.002);
    struct outcome unchanged = try_builds(&trial, 0, compare_until_clear);
    assert_true(unchanged.failing_percent == 0 && unchanged.mean_pairs < 2.1);
    struct outcome worse = try_builds(&trial, 0.1, compare_until_clear);
    assert_true(worse.failing_percent == 100 && worse.mean_pairs == 4);
}

FIXTURE_TEST(only_on_the_host_do_two_pairs_that_agree_prove_a_regression)
{
    struct trial trial = trial_of(fixture, WATCH_ALL, 0);
    assert_int_equal(compare_until_clear(&trial, 0, 0.051), VERDICT_FAIL);
    assert_int_equal(trial.pairs, 4);
    trial.scene.measurement.counted_by = "a generated driver";
    assert_int_equal(compare_until_clear(&trial, 0, 0.051), VERDICT_FAIL);
    assert_int_equal(trial.pairs, 2);
}

FIXTURE_TEST(an_open_answer_is_an_error_unless_an_entry_accepts_it)
{
    const char *accepting =
        WATCH_ALL "accept: [{metric: overdraw, up_to: 2.5, reason: New foliage}]\n";
    struct trial trials[] = {trial_of(fixture, WATCH_ALL, 0.001),
                             trial_of(fixture, accepting, 0.001)};
    struct check checks[2];
    for (size_t i = 0; i < 2; i++) {
        trials[i].pairs = 2;
        struct comparison comparison = {.most_pairs = PAIRS};
        checks[i] = judge_pairs(&trials[i], &comparison, 0, 0.2, &fixture->arena).checks[METRICS];
    }
    assert_true(checks[0].verdict == VERDICT_ERROR && checks[0].suspect);
    assert_contains(checks[0].message, "not clear after 2 of 6 pairs");
    assert_true(checks[1].verdict == VERDICT_PASS && !checks[1].suspect);
}

FIXTURE_TEST(a_metric_has_its_own_min_change)
{
    struct trial trial =
        trial_of(fixture, WATCH_ALL "regressions: {metrics: {fps: {min_change: 2%}}}\n", 0.0001);
    assert_int_equal(compare_until_clear(&trial, 0, 0.03), VERDICT_PASS);
    assert_int_equal(compare_until_clear(&trial, 3, 0.03), VERDICT_FAIL);
    assert_contains(compare_scene(&trial, 3, 0.03, &fixture->arena).message, "over the 2% that");
}

FIXTURE_TEST(a_change_must_be_both_significant_and_large)
{
    struct trial quiet = trial_of(fixture, WATCH_ALL, 0.0001);
    assert_int_equal(compare_scene(&quiet, 0, 0.049, &fixture->arena).verdict, VERDICT_PASS);
    struct check check = compare_scene(&quiet, 0, 0.051, &fixture->arena);
    assert_int_equal(check.verdict, VERDICT_FAIL);
    assert_contains(check.message, "+5.1% (99.83% interval +5.1% to +5.1%)");
    assert_contains(check.accept_entry, "metric: overdraw");
    assert_contains(compare_scene(&quiet, 3, -0.2, &fixture->arena).message, "an improvement");

    struct trial noisy = trial_of(fixture, WATCH_ALL "regressions: {min_change: 0.1%}\n", 0.1);
    assert_int_equal(compare_scene(&noisy, 0, 0, &fixture->arena).verdict, VERDICT_WARN);
}

FIXTURE_TEST(the_printed_entry_accepts_the_change_but_not_a_larger_one)
{
    struct trial first = trial_of(fixture, WATCH_ALL, 0.001);
    const char *entry = compare_scene(&first, 0, 0.2, &fixture->arena).accept_entry;
    struct trial again =
        trial_of(fixture, arena_printf(&fixture->arena, WATCH_ALL "accept:\n  %s\n", entry), 0.001);
    struct check check = compare_scene(&again, 0, 0.2, &fixture->arena);
    assert_int_equal(check.verdict, VERDICT_PASS);
    assert_contains(check.message, "accepted at");
    assert_int_equal(compare_scene(&again, 0, 0.5, &fixture->arena).verdict, VERDICT_FAIL);
    assert_int_equal(compare_scene(&again, 1, 0.2, &fixture->arena).verdict, VERDICT_FAIL);
}

FIXTURE_TEST(a_baseline_that_was_not_measured_is_an_error)
{
    struct budget budget = fixture_budget(fixture, WATCH_ALL);
    struct scene_result scene =
        fixture_judge(fixture, "overdraw: {max: 3, optional: true}",
                      stated_measurement(&fixture->arena, FIGURES(levels[0])));
    comparison_check(&scene, &(struct comparison){.baseline_error = "the app crashed"}, &budget,
                     &fixture->arena);
    assert_int_equal(scene.checks[1].verdict, VERDICT_ERROR);
    assert_contains(scene.checks[1].message, "the app crashed");
}

RUN_TESTS(FIXTURE_CASE(noise_rarely_fails_a_build_and_ten_percent_nearly_always_does),
          FIXTURE_CASE(stopping_early_keeps_those_rates_with_far_fewer_pairs),
          FIXTURE_CASE(a_small_regression_is_found_about_as_often_as_with_every_pair),
          FIXTURE_CASE(a_quiet_figure_passes_after_two_pairs_and_fails_after_four),
          FIXTURE_CASE(only_on_the_host_do_two_pairs_that_agree_prove_a_regression),
          FIXTURE_CASE(an_open_answer_is_an_error_unless_an_entry_accepts_it),
          FIXTURE_CASE(a_metric_has_its_own_min_change),
          FIXTURE_CASE(a_change_must_be_both_significant_and_large),
          FIXTURE_CASE(the_printed_entry_accepts_the_change_but_not_a_larger_one),
          FIXTURE_CASE(a_baseline_that_was_not_measured_is_an_error))
