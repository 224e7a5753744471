/* Generated nights of a farm of 12 phones, 10 scenes and 6 metrics, with 2% noise and spikes. */

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "gate/farm.h"
#include "support/test.h"

enum { PHONES = 12, METRICS = 6, SERIES = 10 * METRICS, TRIALS = 4, NIGHTS = 100 };

struct weather {
    double spike_chance;
    size_t spike_width; /* how many series spike together */
};

struct trial {
    struct weather weather;
    uint64_t seed;
    struct series_name names[SERIES];
    struct spikes spikes[PHONES];
    struct gate gates[PHONES][SERIES];
    struct gate_verdict verdicts[PHONES][SERIES]; /* of the last night */
    double largest_jump; /* among the last night's suspects that are far out, in percent */
};

static struct trial *trial_start(struct weather weather, uint64_t seed)
{
    struct trial *trial = xcalloc(1, sizeof *trial);
    trial->weather = weather;
    trial->seed = seed;
    static const char *const scenes[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
    for (size_t i = 0; i < SERIES; i++)
        trial->names[i] =
            (struct series_name){.key.scene = scenes[i / METRICS], .worse = WORSE_HIGHER};
    for (size_t phone = 0; phone < PHONES; phone++)
        for (size_t i = 0; i < SERIES; i++)
            trial->gates[phone][i] =
                (struct gate){.name = &trial->names[i], .spikes = &trial->spikes[phone]};
    return trial;
}

static void trial_end(struct trial *trial)
{
    for (size_t phone = 0; phone < PHONES; phone++)
        spikes_release(&trial->spikes[phone]);
    free(trial);
}

/* Gives how many series fail. `step` multiplies the first scene's values on every phone. */
static size_t run_night(struct trial *trial, double step)
{
    size_t failures = 0;
    double spike = 1;
    trial->largest_jump = 0;
    for (size_t phone = 0; phone < PHONES; phone++) {
        spikes_begin_run(&trial->spikes[phone], SERIES, PHONES);
        for (size_t i = 0; i < SERIES; i++) {
            if ((phone * SERIES + i) % trial->weather.spike_width == 0)
                spike = test_random(&trial->seed) < trial->weather.spike_chance
                            ? 1.1 + 0.5 * test_random(&trial->seed)
                            : 1;
            double value = spike * (i < METRICS ? step : 1) * (100 + 2 * test_normal(&trial->seed));
            struct gate_verdict verdict =
                gate_feed(&trial->gates[phone][i], value, (struct optional){0});
            trial->verdicts[phone][i] = verdict;
            failures += verdict.status == GATE_REGRESSED;
            if (verdict.status == GATE_SUSPECT && verdict.far_out)
                trial->largest_jump =
                    fmax(trial->largest_jump, percent_change(verdict.level, value));
        }
    }
    return failures;
}

/* How many suspects of the last night the other devices confirm. */
static size_t fail_by_farm(const struct trial *trial)
{
    size_t failures = 0;
    for (size_t phone = 0; phone < PHONES; phone++) {
        for (size_t i = 0; i < SERIES; i++) {
            const struct gate_verdict *verdicts = trial->verdicts[phone];
            if (verdicts[i].status != GATE_SUSPECT)
                continue;
            size_t rising = 0;
            for (size_t other = 0; other < PHONES; other++)
                rising += farm_counts(&trial->verdicts[other][i], verdicts[i].streak);
            failures +=
                farm_confirms(farm_odds_of(trial->gates[phone], verdicts, SERIES, i), rising);
        }
    }
    return failures;
}

/* Whether the last night would also have failed by the rule for pull requests. */
static bool jump_never_seen(const struct trial *trial)
{
    bool never_seen = trial->largest_jump > 0 && trial->spikes[0].run > BASELINE_RUNS;
    for (size_t phone = 0; phone < PHONES; phone++)
        never_seen = never_seen && !spikes_have_similar(&trial->spikes[phone], trial->largest_jump);
    return never_seen;
}

TEST(at_most_three_percent_of_unchanged_nights_fail)
{
    static const struct weather weathers[] = {
        {0, 1},          {0.001, 1},     {0.01, 1},    {0.03, 1},
        {0.02, METRICS}, {0.02, SERIES}, {0.00003, 1}, {0.02, (size_t)PHONES * SERIES}};
    uint64_t seed = 100;
    for (size_t w = 0; w < ARRAY_LENGTH(weathers); w++) {
        double failed = 0;
        double failed_requests = 0;
        for (int i = 0; i < TRIALS; i++) {
            struct trial *trial = trial_start(weathers[w], seed++);
            for (int night = 0; night < GATE_LEAST_RUNS + NIGHTS; night++) {
                bool fails = run_night(trial, 1) + fail_by_farm(trial) > 0;
                failed += fails;
                failed_requests += fails || jump_never_seen(trial);
            }
            trial_end(trial);
        }
        double percent = 100 * failed / (TRIALS * NIGHTS);
        double of_requests = 100 * failed_requests / (TRIALS * NIGHTS);
        print_message("spikes in %g%% of values, %zu at a time: %g%% of nights fail, and %g%% of "
                      "pull requests\n",
                      100 * weathers[w].spike_chance, weathers[w].spike_width, percent,
                      of_requests);
        assert_true(percent <= 3 && of_requests <= 3);
    }
}

TEST(a_step_of_fifteen_percent_fails_by_the_third_night)
{
    struct trial *trial = trial_start((struct weather){0.01, 1}, 1);
    size_t failures = 0;
    for (int night = 0; night < 40; night++)
        run_night(trial, 1);
    for (int night = 0; night < 3; night++)
        failures = run_night(trial, 1.15);
    trial_end(trial);
    print_message("%zu of %d stepped series fail\n", failures, PHONES * METRICS);
    assert_in_range(failures, PHONES * METRICS * 95 / 100, PHONES * METRICS);
}

TEST(a_step_of_fifteen_percent_on_all_devices_fails_the_first_night)
{
    struct trial *trial = trial_start((struct weather){0.01, 1}, 1);
    for (int night = 0; night < 40; night++)
        run_night(trial, 1);
    assert_int_equal(run_night(trial, 1.15), 0);
    size_t failures = fail_by_farm(trial);
    trial_end(trial);
    print_message("%zu of %d stepped series fail by the farm\n", failures, PHONES * METRICS);
    assert_in_range(failures, PHONES * METRICS * 3 / 4, PHONES * METRICS);
}

TEST(a_step_of_ten_percent_that_failed_keeps_failing)
{
    struct trial *trial = trial_start((struct weather){0.01, 1}, 1);
    size_t early = 0;
    size_t late = 0;
    for (int night = 0; night < 40; night++)
        run_night(trial, 1);
    for (int night = 0; night < 10; night++)
        early = run_night(trial, 1.1);
    for (int night = 10; night < 60; night++)
        late = run_night(trial, 1.1);
    trial_end(trial);
    print_message("%zu of %d stepped series fail on the 10th night, and %zu on the 60th\n", early,
                  PHONES * METRICS, late);
    assert_true(early > PHONES * METRICS / 2 && late >= early * 95 / 100);
}

/* Gives how many series fail in 30 nights after 40, when their level is multiplied by `step`. */
static size_t fail_among_noisy_series(double noise, double step, size_t count)
{
    struct series_name name = {.worse = WORSE_HIGHER};
    struct spikes spikes = {0};
    struct gate *gates = xcalloc(count, sizeof *gates);
    bool *failed = xcalloc(count, sizeof *failed);
    uint64_t seed = 7;
    size_t failures = 0;
    for (size_t i = 0; i < count; i++)
        gates[i] = (struct gate){.name = &name, .spikes = &spikes};
    for (int night = 0; night < 70; night++) {
        spikes_begin_run(&spikes, count, PHONES);
        for (size_t i = 0; i < count; i++) {
            double value = (night < 40 ? 1 : step) * exp(noise * test_normal(&seed));
            if (gate_feed(&gates[i], value, (struct optional){0}).status != GATE_REGRESSED)
                continue;
            failures += night >= 40 && !failed[i];
            failed[i] |= night >= 40;
            gate_accept(&gates[i]);
        }
    }
    spikes_release(&spikes);
    free(gates);
    free(failed);
    return failures;
}

TEST(a_noisy_series_that_doubles_fails_and_one_that_does_not_seldom_does)
{
    static const struct {
        double noise;
        size_t least_caught; /* in percent */
    } rows[] = {{0.1, 100}, {0.2, 98}, {0.3, 85}, {0.4, 50}};
    for (size_t i = 0; i < ARRAY_LENGTH(rows); i++) {
        size_t caught = fail_among_noisy_series(rows[i].noise, 2, 200);
        size_t for_nothing = fail_among_noisy_series(rows[i].noise, 1, 200);
        print_message("of 200 series with %g%% noise, %zu fail if they double, and %zu if not\n",
                      100 * rows[i].noise, caught, for_nothing);
        assert_true(caught >= 2 * rows[i].least_caught && for_nothing <= 20);
    }
}

RUN_TESTS(CASE(a_noisy_series_that_doubles_fails_and_one_that_does_not_seldom_does),
          CASE(at_most_three_percent_of_unchanged_nights_fail),
          CASE(a_step_of_fifteen_percent_fails_by_the_third_night),
          CASE(a_step_of_fifteen_percent_on_all_devices_fails_the_first_night),
          CASE(a_step_of_ten_percent_that_failed_keeps_failing))
