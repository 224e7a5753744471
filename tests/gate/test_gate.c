#include "base/file.h"
#include "gate/gate.h"
#include "history/history.h"
#include "support/test.h"

/* One series on the only device of a farm. */
struct rig {
    struct series_name name;
    struct spikes spikes;
    struct gate gate;
    size_t devices;
    struct gate_verdict last;
    struct budget budget;
    struct arena arena;
};

static void start(struct rig *rig, const char *metric)
{
    *rig = (struct rig){.name = {"Skyforge", "main", {"r15", "forest"}, metric}, .devices = 1};
    series_name_describe(&rig->name);
    rig->gate = (struct gate){.name = &rig->name, .spikes = &rig->spikes};
}

static void use_budget(struct rig *rig, const char *more)
{
    struct error err = {0};
    const char *folder = test_folder(&rig->arena);
    const char *text =
        arena_printf(&rig->arena, "title: Skyforge\nbudgets: {overdraw: watch}\n%s\n", more);
    const char *path = test_file(&rig->arena, folder, "budget.yaml", text);
    assert_succeeds(budget_load(&rig->budget, path, &rig->arena, &err), err);
    assert_succeeds(path_remove(folder, &err), err);
    rig->gate.budget = &rig->budget;
    rig->gate.min_change.present = false;
}

static void finish(struct rig *rig)
{
    spikes_release(&rig->spikes);
    arena_release(&rig->arena);
}

static enum gate_status feed(struct rig *rig, double value)
{
    spikes_begin_run(&rig->spikes, 1, rig->devices);
    rig->last = gate_feed(&rig->gate, value, (struct optional){0});
    return rig->last.status;
}

/* Runs that go evenly from `spread` below the level to as much above it. */
static enum gate_status feed_around(struct rig *rig, double level, double spread, int runs)
{
    static const double offsets[] = {0, -1, 0.5, -0.5, 1};
    for (int i = 0; i < runs; i++)
        feed(rig, level + spread * offsets[i % 5]);
    return rig->last.status;
}

static void start_quiet(struct rig *rig, const char *metric, size_t devices)
{
    start(rig, metric);
    rig->devices = devices;
    assert_int_equal(feed_around(rig, 100, 0.5, 30), GATE_STEADY);
}

TEST(five_runs_are_needed)
{
    struct rig rig;
    start(&rig, "overdraw");
    feed_around(&rig, 100, 0.5, 4);
    assert_int_equal(feed(&rig, 500), GATE_LEARNING);
    assert_int_equal(rig.last.runs, 4);
    assert_int_equal(feed(&rig, 100), GATE_STEADY);
    assert_near(rig.last.level, 100, 0.001);
    finish(&rig);
}

TEST(a_change_must_pass_both_min_change_and_the_noise)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 1);
    assert_int_equal(feed(&rig, 104.9), GATE_STEADY);
    assert_int_equal(feed(&rig, 105.2), GATE_SUSPECT);
    finish(&rig);

    start_quiet(&rig, "overdraw", 1);
    use_budget(&rig, "regressions: {min_change: 20%}");
    assert_int_equal(feed_around(&rig, 118, 0.5, 4), GATE_STEADY);
    assert_int_equal(feed(&rig, 122), GATE_SUSPECT);
    finish(&rig);

    start(&rig, "overdraw");
    feed_around(&rig, 100, 10, 30);
    assert_int_equal(feed(&rig, 115), GATE_STEADY);
    assert_int_equal(feed(&rig, 145), GATE_SUSPECT);
    finish(&rig);
}

TEST(each_metric_has_its_own_bad_direction)
{
    struct rig rig;
    start_quiet(&rig, "fps", 1);
    assert_int_equal(feed(&rig, 120), GATE_IMPROVED);
    assert_int_equal(feed(&rig, 80), GATE_REGRESSED);
    assert_near(rig.last.level, 100, 0.001);
    finish(&rig);

    start_quiet(&rig, "not_in_the_catalog", 1);
    assert_int_equal(feed(&rig, 80), GATE_IMPROVED);
    assert_int_equal(feed(&rig, 120), GATE_REGRESSED);
    finish(&rig);
}

TEST(a_larger_farm_asks_for_a_second_run)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 2);
    assert_int_equal(feed(&rig, 120), GATE_SUSPECT);
    finish(&rig);

    start_quiet(&rig, "overdraw", 2);
    feed_around(&rig, 100, 0.5, 10);
    assert_int_equal(feed(&rig, 120), GATE_REGRESSED);
    finish(&rig);

    start_quiet(&rig, "overdraw", 12);
    feed_around(&rig, 100, 0.5, 300);
    assert_int_equal(feed(&rig, 120), GATE_SUSPECT);
    assert_int_equal(feed(&rig, 120), GATE_REGRESSED);
    finish(&rig);
}

TEST(a_rise_near_the_band_takes_three_runs)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 1);
    feed_around(&rig, 100, 0.5, 30);
    assert_int_equal(feed(&rig, 108), GATE_SUSPECT);
    assert_int_equal(feed(&rig, 108), GATE_SUSPECT);
    assert_int_equal(feed(&rig, 108), GATE_REGRESSED);
    assert_int_equal(rig.last.streak, 3);
    finish(&rig);
}

TEST(past_spikes_call_for_confirmation_but_not_of_a_far_larger_jump)
{
    for (int large = 0; large < 2; large++) {
        struct rig rig;
        start(&rig, "overdraw");
        feed_around(&rig, 100, 0.5, 10);
        assert_int_equal(feed(&rig, 130), GATE_SUSPECT);
        assert_int_equal(feed_around(&rig, 100, 0.5, 20), GATE_STEADY);
        assert_int_equal(feed(&rig, large ? 170 : 150), large ? GATE_REGRESSED : GATE_SUSPECT);
        finish(&rig);
    }
}

TEST(a_habit_of_spikes_passes_and_a_step_above_it_fails)
{
    struct rig rig;
    start(&rig, "overdraw");
    for (int i = 0; i < 8; i++) {
        feed_around(&rig, 100, 0.5, 5);
        assert_int_not_equal(feed(&rig, 130), GATE_REGRESSED);
    }
    assert_int_equal(rig.last.status, GATE_SPIKY);
    feed(&rig, 100);
    feed(&rig, 150);
    assert_int_equal(feed(&rig, 150), GATE_SUSPECT);
    assert_int_equal(feed(&rig, 150), GATE_REGRESSED);
    finish(&rig);
}

TEST(a_regression_fails_until_it_is_fixed)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 12);
    feed_around(&rig, 120, 0.5, 2);
    for (int i = 0; i < 300; i++)
        assert_int_equal(feed(&rig, 120), GATE_REGRESSED);
    assert_near(rig.last.level, 100, 0.001);
    assert_int_equal(feed(&rig, 104), GATE_STEADY);
    assert_int_equal(feed(&rig, 106), GATE_REGRESSED);
    assert_int_equal(feed_around(&rig, 100, 0.5, 2), GATE_STEADY);
    assert_int_equal(feed(&rig, 106), GATE_SUSPECT);
    finish(&rig);
}

TEST(a_dip_into_the_band_does_not_end_a_small_regression)
{
    struct rig rig;
    start(&rig, "overdraw");
    feed_around(&rig, 100, 2, 30);
    assert_int_equal(feed(&rig, 106), GATE_STEADY);
    feed_around(&rig, 100, 2, 20);
    assert_int_equal(feed_around(&rig, 110, 0.5, 5), GATE_REGRESSED);
    assert_int_equal(feed_around(&rig, 106, 0, 2), GATE_REGRESSED);
    assert_int_equal(feed(&rig, 104), GATE_STEADY);
    finish(&rig);
}

TEST(a_spike_that_failed_is_remembered)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 1);
    assert_int_equal(feed(&rig, 130), GATE_REGRESSED);
    feed(&rig, 100);
    assert_int_equal(feed(&rig, 130), GATE_SUSPECT);
    feed_around(&rig, 100, 0.5, SPIKE_MEMORY_RUNS + 1);
    assert_int_equal(feed(&rig, 130), GATE_REGRESSED);
    finish(&rig);
}

TEST(an_entry_accepts_up_to_its_value_and_restarts_the_baseline)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 1);
    use_budget(&rig, "accept: [{metric: overdraw, up_to: 125}, {scene: cave, up_to: +90%}]");
    assert_int_equal(feed(&rig, 126), GATE_REGRESSED);
    assert_int_equal(feed(&rig, 120), GATE_ACCEPTED);
    assert_int_equal(feed_around(&rig, 120, 0.5, 10), GATE_STEADY);
    assert_near(rig.last.level, 120, 0.005);
    assert_int_equal(feed_around(&rig, 140, 0.5, 3), GATE_REGRESSED);
    finish(&rig);
}

TEST(a_relative_entry_allows_one_step_and_not_a_stair)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 1);
    use_budget(&rig, "accept: [{up_to: +15%}]");
    assert_int_equal(feed(&rig, 112), GATE_ACCEPTED);
    feed_around(&rig, 112, 0.5, 25);
    assert_int_equal(feed_around(&rig, 125, 0.5, 3), GATE_REGRESSED);
    finish(&rig);
}

TEST(an_accepted_spike_gives_the_old_baseline_back)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 1);
    use_budget(&rig, "accept: [{up_to: +60%}]");
    assert_int_equal(feed(&rig, 155), GATE_ACCEPTED);
    assert_int_equal(feed(&rig, 100), GATE_STEADY);
    assert_int_equal(rig.last.runs, BASELINE_RUNS);
    finish(&rig);
}

TEST(a_slow_drift_warns_and_does_not_fail)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 1);
    for (int i = 1; i <= 60; i++) {
        enum gate_status status = feed(&rig, 100 + 0.2 * i);
        if (i < 25 || i > 35)
            assert_int_equal(status, i < 25 ? GATE_STEADY : GATE_DRIFTING);
    }
    assert_near(rig.last.drifted_from, 100, 0.005);
    finish(&rig);
}

TEST(an_implausible_improvement_warns_and_does_not_become_the_baseline_at_once)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 1);
    assert_int_equal(feed(&rig, 71), GATE_IMPROVED);
    assert_int_equal(feed(&rig, 69), GATE_IMPLAUSIBLE);
    assert_int_equal(feed(&rig, 100), GATE_STEADY);
    finish(&rig);
}

TEST(losing_a_lasting_improvement_is_a_regression)
{
    struct rig rig;
    start_quiet(&rig, "overdraw", 1);
    assert_int_equal(feed_around(&rig, 80, 0.5, 8), GATE_STEADY);
    assert_int_equal(feed_around(&rig, 100, 0.5, 3), GATE_REGRESSED);
    finish(&rig);
}

/* The runs before the fix vary so much that the band hides both the fix and its loss. */
TEST(a_cost_that_was_fixed_and_comes_back_fails_until_it_is_fixed_again)
{
    struct rig rig;
    start(&rig, "overdraw");
    feed_around(&rig, 140, 25, 30);
    assert_int_equal(feed_around(&rig, 100, 2, 10), GATE_STEADY);
    assert_int_equal(feed_around(&rig, 130, 0, 2), GATE_STEADY);
    assert_int_equal(feed(&rig, 130), GATE_REGRESSED);
    assert_int_equal(rig.last.streak, 3);
    for (int i = 0; i < 40; i++)
        assert_int_equal(feed(&rig, 130), GATE_REGRESSED);
    assert_near(rig.last.level, 100, 0.001);
    assert_int_equal(feed_around(&rig, 100, 2, 2), GATE_STEADY);
    finish(&rig);
}

/* Other series of the device have had long spikes, so only the ranks can confirm a rise. */
TEST(a_regression_that_comes_back_soon_after_its_fix_fails_again)
{
    for (int fixed_runs = 2; fixed_runs <= 12; fixed_runs++) {
        struct rig rig;
        bool is_fps = fixed_runs % 2;
        double worse = is_fps ? 70 : 130;
        start_quiet(&rig, is_fps ? "fps" : "overdraw", 12);
        spikes_add(&rig.spikes, &fixed_runs, 30, GATE_STEP_RUNS);
        assert_int_equal(feed_around(&rig, worse, 0.5, 8), GATE_REGRESSED);
        assert_int_equal(feed_around(&rig, 100, 0.5, fixed_runs), GATE_STEADY);
        assert_int_equal(feed_around(&rig, worse, 0.5, 2), GATE_SUSPECT);
        for (int i = 0; i < 30; i++)
            assert_int_equal(feed(&rig, worse), GATE_REGRESSED);
        assert_int_equal(rig.last.streak, 32);
        assert_near(rig.last.level, 100, 0.005);
        finish(&rig);
    }
}

TEST(a_failure_that_noise_has_ended_is_found_again)
{
    struct rig rig;
    start(&rig, "overdraw");
    feed_around(&rig, 100, 20, 30);
    assert_int_equal(feed_around(&rig, 150, 0, 10), GATE_REGRESSED);
    assert_int_equal(feed_around(&rig, 120, 0, 2), GATE_STEADY);
    assert_int_equal(feed_around(&rig, 150, 0, 3), GATE_REGRESSED);
    assert_int_equal(feed_around(&rig, 150, 0, 40), GATE_REGRESSED);
    finish(&rig);
}

TEST(a_step_that_was_accepted_is_not_found_again)
{
    struct rig rig;
    start(&rig, "overdraw");
    feed_around(&rig, 100, 20, 30);
    assert_int_equal(feed_around(&rig, 150, 0, 3), GATE_REGRESSED);
    gate_accept(&rig.gate);
    for (int i = 0; i < 30; i++)
        assert_int_equal(feed(&rig, 150), GATE_STEADY);
    finish(&rig);
}

TEST(a_rise_must_outlast_the_similar_spikes_of_its_device)
{
    for (int length = 1; length <= 2; length++) {
        struct rig rig;
        start_quiet(&rig, "overdraw", 12);
        spikes_add(&rig.spikes, &length, 30, (size_t)length);
        feed_around(&rig, 100, 0.5, 50);
        /* The device's other series make a spike rare. */
        rig.spikes.values[rig.spikes.run % SPIKE_MEMORY_RUNS] += 1000;
        assert_int_equal(feed_around(&rig, 130, 0, 2), length == 1 ? GATE_REGRESSED : GATE_SUSPECT);
        assert_int_equal(feed(&rig, 130), GATE_REGRESSED);
        finish(&rig);
    }
}

TEST(a_metric_has_its_own_min_change)
{
    for (int own = 0; own < 2; own++) {
        struct rig rig;
        start(&rig, own ? "fps" : "overdraw");
        use_budget(&rig, "regressions: {metrics: {fps: {min_change: 2%}}}");
        feed_around(&rig, 100, 0.1, 30);
        assert_int_equal(feed_around(&rig, own ? 97 : 103, 0, 3),
                         own ? GATE_REGRESSED : GATE_STEADY);
        finish(&rig);
    }
}

TEST(a_series_of_zeros_can_regress)
{
    struct rig rig;
    start(&rig, "janks_per_minute");
    assert_int_equal(feed_around(&rig, 0, 0, 15), GATE_STEADY);
    assert_int_equal(feed(&rig, 4), GATE_SUSPECT);
    assert_int_equal(feed_around(&rig, 4, 0, 2), GATE_REGRESSED);
    finish(&rig);
}

static void start_on_host(struct rig *rig, const double *values, size_t count)
{
    start(rig, "overdraw");
    rig->gate.on_host = true;
    for (size_t i = 0; i < count; i++)
        feed(rig, values[i]);
}

TEST(an_exact_series_fails_each_step_at_once)
{
    struct rig rig;
    start_on_host(&rig, (double[]){99, 99, 100, 100, 100}, 5);
    assert_int_equal(feed(&rig, 104.9), GATE_STEADY);
    for (int reverts = 0; reverts < 3; reverts++) {
        assert_int_equal(feed(&rig, 130), GATE_REGRESSED);
        assert_true(rig.last.exact);
        assert_int_equal(rig.last.streak, 1);
        assert_int_equal(feed(&rig, 100), GATE_STEADY);
    }
    assert_int_equal(feed(&rig, 105.1), GATE_REGRESSED);
    gate_accept(&rig.gate);
    assert_int_equal(feed(&rig, 111), GATE_REGRESSED);
    finish(&rig);
}

TEST(a_host_series_that_varies_or_has_jumped_needs_confirming)
{
    static const double histories[][5] = {{100, 101, 99, 101, 100}, {100, 100, 100, 130, 100}};
    for (size_t i = 0; i < 2; i++) {
        struct rig rig;
        start_on_host(&rig, histories[i], 5);
        assert_int_equal(feed(&rig, 130), GATE_SUSPECT);
        finish(&rig);
    }
}

TEST(a_constant_series_of_a_phone_needs_confirming)
{
    struct rig rig;
    start(&rig, "overdraw");
    feed_around(&rig, 100, 0, 5);
    assert_int_equal(feed(&rig, 130), GATE_SUSPECT);
    finish(&rig);
}

RUN_TESTS(CASE(five_runs_are_needed), CASE(a_change_must_pass_both_min_change_and_the_noise),
          CASE(each_metric_has_its_own_bad_direction), CASE(a_larger_farm_asks_for_a_second_run),
          CASE(a_rise_near_the_band_takes_three_runs),
          CASE(past_spikes_call_for_confirmation_but_not_of_a_far_larger_jump),
          CASE(a_habit_of_spikes_passes_and_a_step_above_it_fails),
          CASE(a_regression_fails_until_it_is_fixed),
          CASE(a_dip_into_the_band_does_not_end_a_small_regression),
          CASE(a_spike_that_failed_is_remembered),
          CASE(an_entry_accepts_up_to_its_value_and_restarts_the_baseline),
          CASE(a_relative_entry_allows_one_step_and_not_a_stair),
          CASE(an_accepted_spike_gives_the_old_baseline_back),
          CASE(a_slow_drift_warns_and_does_not_fail),
          CASE(an_implausible_improvement_warns_and_does_not_become_the_baseline_at_once),
          CASE(losing_a_lasting_improvement_is_a_regression), CASE(a_series_of_zeros_can_regress),
          CASE(a_cost_that_was_fixed_and_comes_back_fails_until_it_is_fixed_again),
          CASE(a_regression_that_comes_back_soon_after_its_fix_fails_again),
          CASE(a_failure_that_noise_has_ended_is_found_again),
          CASE(a_step_that_was_accepted_is_not_found_again),
          CASE(a_rise_must_outlast_the_similar_spikes_of_its_device),
          CASE(a_metric_has_its_own_min_change), CASE(an_exact_series_fails_each_step_at_once),
          CASE(a_host_series_that_varies_or_has_jumped_needs_confirming),
          CASE(a_constant_series_of_a_phone_needs_confirming))
