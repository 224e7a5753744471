/* Seeded trials of the search, on generated histories whose guilty commit is known. */

#include <stdio.h>

#include "bisect/search.h"
#include "support/test.h"

enum { COMMITS = 200, TRIALS = 1000, FEW_TRIALS = 200, PASSING_COMMITS = 20 };

/* Sizes are fractions of the good level. The step is at a random commit in each trial. */
struct world {
    const char *name;
    double noise;
    double step;
    size_t ramp;        /* the step is spread evenly over so many commits */
    double second_step; /* at another random commit */
    double passing;     /* a change that is taken back after PASSING_COMMITS, apart from the step */
    double drift;       /* of the phone, with each capture */
    double spike_chance;
    double broken_share;
    double flaky_chance; /* that a capture of a sound build fails */
    size_t outage_from;  /* the try from which on all fail, or 0 */
    double resolution;   /* of a coarse counter */
    enum worse worse;
    bool exact;
};

struct trial {
    size_t guilty;
    size_t second;
    size_t passing_from;
    bool broken[COMMITS + 1];
    struct search search;
    struct search_step step;
    struct arena arena;
};

struct score {
    double right;   /* it named the guilty commit */
    double second;  /* it named that of the second step */
    double wrong;   /* it named another */
    double covered; /* it named none, and the guilty one is among the candidates */
    double captures;
    double states[SEARCH_STATE_COUNT];
};

static size_t random_commit(uint64_t *seed, size_t count)
{
    return 1 + (size_t)(test_random(seed) * (double)count);
}

static struct optional take_capture(const struct world *world, const struct trial *trial,
                                    size_t commit, uint64_t *seed)
{
    bool is_down = world->outage_from && trial->search.sample_count >= world->outage_from;
    if (is_down || trial->broken[commit] || test_random(seed) < world->flaky_chance)
        return (struct optional){0};
    double risen = commit < trial->guilty ? 0 : (double)(commit - trial->guilty + 1);
    bool is_passing =
        commit >= trial->passing_from && commit < trial->passing_from + PASSING_COMMITS;
    double change = (is_passing ? world->passing : 0) +
                    world->step * fmin(1, risen / fmax(1, (double)world->ramp)) +
                    (commit >= trial->second ? world->second_step : 0) +
                    world->drift * (double)trial->search.sample_count +
                    (test_random(seed) < world->spike_chance ? 0.1 + 0.3 * test_random(seed) : 0);
    double value = (1 + (world->worse == WORSE_LOWER ? -change : change)) *
                   (1 + world->noise * test_normal(seed));
    if (world->resolution > 0)
        value = world->resolution * round(value / world->resolution);
    return optional_of(730.1 * value);
}

static struct trial trial_start(const struct world *world, uint64_t *seed)
{
    struct trial trial = {.search = {.commit_count = COMMITS + 1,
                                     .worse = world->worse,
                                     .min_change = 0.05,
                                     .counts_exactly = world->exact}};
    trial.guilty = random_commit(seed, COMMITS - (world->ramp ? world->ramp - 1 : 0));
    do
        trial.second = random_commit(seed, COMMITS);
    while (trial.second == trial.guilty);
    while (world->passing != 0 &&
           (!trial.passing_from || (trial.guilty >= trial.passing_from &&
                                    trial.guilty <= trial.passing_from + PASSING_COMMITS)))
        trial.passing_from = random_commit(seed, COMMITS - PASSING_COMMITS);
    for (size_t i = 1; i < COMMITS; i++)
        trial.broken[i] = test_random(seed) < world->broken_share;
    return trial;
}

static void trial_run(struct trial *trial, const struct world *world, uint64_t *seed)
{
    struct search *search = &trial->search;
    while (!search_is_over((trial->step = search_next(search, &trial->arena)).state)) {
        assert_true(search->sample_count < 2 * COMMITS + 2 * SEARCH_MOST_CAPTURES);
        struct commit_sample sample = {trial->step.commit,
                                       take_capture(world, trial, trial->step.commit, seed),
                                       trial->step.state == SEARCH_CONFIRMING};
        *ARENA_PUSH(&trial->arena, search->samples, search->sample_count) = sample;
    }
}

static struct score score_of(struct world world, int trials)
{
    struct score score = {0};
    uint64_t seed = 16;
    double share = 1.0 / trials;
    for (int i = 0; i < trials; i++) {
        struct trial trial = trial_start(&world, &seed);
        trial_run(&trial, &world, &seed);
        struct commit_span span = trial.step.candidates;
        if (trial.step.state != SEARCH_FOUND)
            score.covered += share * (span.from < trial.guilty && trial.guilty <= span.to);
        else if (span.to == trial.guilty && world.step > 0 && !world.ramp)
            score.right += share;
        else if (span.to == trial.second && world.second_step > 0)
            score.second += share;
        else
            score.wrong += share;
        score.captures += share * (double)trial.search.sample_count;
        score.states[trial.step.state] += share;
        arena_release(&trial.arena);
    }
    printf("%-32s right %5.1f%%, wrong %3.1f%%, among candidates %5.1f%%, %4.1f tries\n",
           world.name, 100 * (score.right + score.second), 100 * score.wrong, 100 * score.covered,
           score.captures);
    return score;
}

static void assert_meets_the_target(struct world world)
{
    struct score score = score_of(world, TRIALS);
    assert_true(score.right >= 0.97);
    assert_true(score.wrong <= 0.01);
    assert_true(score.captures <= 30);
}

TEST(a_step_of_ten_percent_is_found_in_two_percent_of_noise)
{
    assert_meets_the_target((struct world){"10% step", .noise = 0.02, .step = 0.1});
    assert_meets_the_target(
        (struct world){"lower is worse", .noise = 0.02, .step = 0.1, .worse = WORSE_LOWER});
}

TEST(spikes_drift_and_chance_failures_do_not_mislead_it)
{
    const struct world worlds[] = {
        {"3% of captures spike", .noise = 0.02, .step = 0.1, .spike_chance = 0.03},
        {"drift of 0.1% a capture", .noise = 0.02, .step = 0.1, .drift = 0.001},
        {"5% of captures fail", .noise = 0.02, .step = 0.1, .flaky_chance = 0.05},
    };
    for (size_t i = 0; i < sizeof worlds / sizeof *worlds; i++) {
        struct score score = score_of(worlds[i], TRIALS);
        assert_true(score.right >= 0.95);
        assert_true(score.wrong <= 0.01);
    }
}

TEST(captures_follow_the_noise)
{
    struct score exact = score_of((struct world){"exact", .step = 0.01, .exact = true}, FEW_TRIALS);
    struct score quiet =
        score_of((struct world){"0.5% noise", .noise = 0.005, .step = 0.1}, TRIALS);
    struct score loud = score_of((struct world){"4% noise", .noise = 0.04, .step = 0.1}, TRIALS);
    assert_near(exact.right, 1, 1e-9);
    /* Two of each end, eight halvings, and the answer and its parent once more. */
    assert_true(exact.captures <= 4 + 8 + 2);
    assert_true(quiet.right >= 0.99 && quiet.captures <= 6 + 8 + 6 + 1);
    assert_true(loud.wrong <= 0.01 && loud.captures > 2 * quiet.captures);
}

TEST(broken_builds_are_stepped_around)
{
    struct score score = score_of(
        (struct world){"10% of builds broken", .noise = 0.02, .step = 0.1, .broken_share = 0.1},
        TRIALS);
    /* The guilty commit and its parent are both sound in 81% of the trials. */
    assert_true(score.right >= 0.77 && score.right + score.covered >= 0.99);
    assert_true(score.wrong <= 0.01 && score.captures <= 30);
}

TEST(the_candidates_are_the_broken_builds_around_the_step_and_the_next)
{
    const struct world world = {.step = 0.1, .broken_share = 0.6, .exact = true};
    uint64_t seed = 1;
    for (int i = 0; i < FEW_TRIALS; i++) {
        struct trial trial = trial_start(&world, &seed);
        trial_run(&trial, &world, &seed);
        size_t from = trial.guilty - 1;
        size_t to = trial.guilty;
        while (trial.broken[from])
            from--;
        while (trial.broken[to])
            to++;
        assert_int_equal(trial.step.state, to - from == 1 ? SEARCH_FOUND : SEARCH_BLOCKED);
        assert_int_equal(trial.step.candidates.from, from);
        assert_int_equal(trial.step.candidates.to, to);
        arena_release(&trial.arena);
    }
}

TEST(without_a_step_no_commit_is_named)
{
    struct score noisy = score_of((struct world){"no step", .noise = 0.02}, TRIALS);
    assert_true(noisy.wrong <= 0.002 && noisy.states[SEARCH_SAME_ENDS] >= 0.97);
    struct score coarse = score_of(
        (struct world){"no step, coarse counter", .noise = 0.02, .resolution = 0.08}, TRIALS);
    assert_true(coarse.wrong <= 0.002);
    struct score drifting =
        score_of((struct world){"no step, drift", .noise = 0.02, .drift = 0.003}, FEW_TRIALS);
    assert_true(drifting.wrong <= 0.01);
    struct score exact = score_of((struct world){"no step, exact", .exact = true}, 1);
    assert_true(exact.states[SEARCH_SAME_ENDS] == 1 && exact.captures == 4);
    struct score better = score_of((struct world){"better", .step = -0.1, .exact = true}, 1);
    assert_true(better.states[SEARCH_BETTER_END] == 1);
}

TEST(a_gradual_rise_has_no_guilty_commit)
{
    struct score noisy = score_of(
        (struct world){"10% over 20 commits", .noise = 0.02, .step = 0.1, .ramp = 20}, TRIALS);
    assert_true(noisy.wrong <= 0.01);
    struct score exact = score_of(
        (struct world){"the same, exact", .step = 0.1, .ramp = 20, .exact = true}, FEW_TRIALS);
    assert_near(exact.states[SEARCH_SPREAD], 1, 1e-9);
}

TEST(of_two_steps_one_is_named)
{
    struct score score = score_of(
        (struct world){"two steps of 10%", .noise = 0.02, .step = 0.1, .second_step = 0.1}, TRIALS);
    assert_true(score.right + score.second >= 0.95 && score.wrong <= 0.01);
}

TEST(the_larger_step_is_named_and_the_other_is_pointed_to)
{
    const struct world world = {.step = 0.1, .second_step = 0.04, .exact = true};
    uint64_t seed = 2;
    for (int i = 0; i < FEW_TRIALS; i++) {
        struct trial trial = trial_start(&world, &seed);
        trial_run(&trial, &world, &seed);
        assert_int_equal(trial.step.state, SEARCH_FOUND);
        assert_int_equal(trial.step.candidates.to, trial.guilty);
        assert_int_equal(trial.step.other_count, 1);
        assert_in_range(trial.second, trial.step.others[0].from + 1, trial.step.others[0].to);
        arena_release(&trial.arena);
    }
}

TEST(a_change_that_was_taken_back_is_not_blamed_and_nor_is_its_repair)
{
    assert_meets_the_target(
        (struct world){"20 commits 30% better", .noise = 0.02, .step = 0.1, .passing = -0.3});
    assert_meets_the_target(
        (struct world){"20 commits 30% worse", .noise = 0.02, .step = 0.1, .passing = 0.3});
}

TEST(a_step_is_found_beside_a_lasting_improvement)
{
    struct score score = score_of(
        (struct world){"a step, and one back", .noise = 0.02, .step = 0.2, .second_step = -0.1},
        FEW_TRIALS);
    /* Both edges of the improved builds are searched, which takes up to eight more halvings. */
    assert_true(score.right >= 0.97 && score.wrong <= 0.01 && score.captures <= 30 + 8);
}

TEST(a_broken_end_is_tried_twice)
{
    const struct world world = {.step = 0.1};
    for (size_t end = 0; end <= COMMITS; end += COMMITS) {
        uint64_t seed = 3;
        struct trial trial = trial_start(&world, &seed);
        trial.broken[end] = true;
        trial_run(&trial, &world, &seed);
        assert_int_equal(trial.step.state, SEARCH_BROKEN_END);
        assert_int_equal(trial.step.commit, end);
        assert_int_equal(trial.step.summary.commits[end].failures, 2);
        arena_release(&trial.arena);
    }
}

TEST(an_outage_ends_the_search_before_every_commit_is_tried)
{
    const struct world world = {.noise = 0.01, .step = 0.1, .outage_from = 8};
    uint64_t seed = 5;
    struct trial trial = trial_start(&world, &seed);
    trial_run(&trial, &world, &seed);
    assert_int_equal(trial.step.state, SEARCH_BROKEN_END);
    assert_true(trial.search.sample_count <= 25);
    arena_release(&trial.arena);
}

TEST(a_long_run_of_missing_builds_costs_few_captures)
{
    const struct world world = {.step = 0.1, .broken_share = 1, .exact = true};
    uint64_t seed = 6;
    struct trial trial = trial_start(&world, &seed);
    trial_run(&trial, &world, &seed);
    assert_int_equal(trial.step.state, SEARCH_BLOCKED);
    assert_true(trial.step.summary.captures <= 15);
    arena_release(&trial.arena);
}

TEST(a_range_of_one_commit_is_still_measured)
{
    const struct world world = {.noise = 0.001, .step = 0.1};
    uint64_t seed = 4;
    struct trial trial = {.guilty = 1, .search.commit_count = 2};
    trial_run(&trial, &world, &seed);
    assert_int_equal(trial.step.state, SEARCH_FOUND);
    assert_int_equal(trial.search.sample_count, 4 * 3);
    arena_release(&trial.arena);
}

RUN_TESTS(CASE(a_step_of_ten_percent_is_found_in_two_percent_of_noise),
          CASE(spikes_drift_and_chance_failures_do_not_mislead_it), CASE(captures_follow_the_noise),
          CASE(broken_builds_are_stepped_around),
          CASE(the_candidates_are_the_broken_builds_around_the_step_and_the_next),
          CASE(without_a_step_no_commit_is_named), CASE(a_gradual_rise_has_no_guilty_commit),
          CASE(of_two_steps_one_is_named),
          CASE(the_larger_step_is_named_and_the_other_is_pointed_to),
          CASE(a_change_that_was_taken_back_is_not_blamed_and_nor_is_its_repair),
          CASE(a_step_is_found_beside_a_lasting_improvement), CASE(a_broken_end_is_tried_twice),
          CASE(an_outage_ends_the_search_before_every_commit_is_tried),
          CASE(a_long_run_of_missing_builds_costs_few_captures),
          CASE(a_range_of_one_commit_is_still_measured))
