/* Generated pull requests into a branch that is over its budget. */

#include <stdio.h>

#include "base/memory.h"
#include "verdict/branch_level.h"
#include "verdict/origin.h"
#include "verdict/scene.h"

enum { GOOD_NIGHTS = 20, MOST_NIGHTS = 100, TRIALS = 4000, DAY = 86400 };
enum { CHECK = 1, RUN = CAPTURES_TO_BLAME }; /* the most captures that each judges by */

struct branch {
    struct history_run runs[MOST_NIGHTS];
    struct point points[MOST_NIGHTS];
    struct series series;
    struct conditions conditions;
};

static void add_night(struct branch *branch, double value)
{
    size_t night = branch->series.count++;
    branch->runs[night] =
        (struct history_run){.branch = "main", .commit = "", .date = (int64_t)night * DAY};
    branch->points[night] = (struct point){value, &branch->runs[night], &branch->conditions};
    branch->series.points = branch->points;
}

/* The limit is 2.5. After the first value come those that `run` would capture while in doubt. */
static bool is_blamed(const struct branch *branch, const double *values, size_t count)
{
    if (values[0] <= 2.5)
        return false;
    struct arena arena = {0};
    struct limit limit = {.key.metric = metric_find("overdraw", NULL), .max = optional_of(2.5)};
    struct check check = {.name = "overdraw",
                          .limit = &limit,
                          .verdict = VERDICT_FAIL,
                          .value = optional_of(values[0])};
    struct scene_result scene = {0};
    struct origin_history history = {.series = &branch->series,
                                     .date = (int64_t)branch->series.count * DAY,
                                     .pull_request = true};
    origin_find(&check, &scene, &history, NULL, &arena);
    for (size_t i = 1; i < count && check.origin.is_in_doubt; i++) {
        *ARENA_PUSH(&arena, scene.confirmations, scene.confirmation_count) =
            *stated_measurement(&arena, FIGURES({"overdraw", values[i]}));
        origin_find(&check, &scene, &history, NULL, &arena);
    }
    arena_release(&arena);
    return check.origin.kind == ORIGIN_NEW;
}

static double noisy(double level, uint64_t *seed)
{
    return level * (1 + 0.02 * test_normal(seed));
}

/* In percent, after 1 to 10 nights at `level`, of which at least one failed. */
static double blamed_share(double level, double factor, size_t captures)
{
    uint64_t seed = 16;
    size_t blamed = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        struct branch branch = {0};
        bool failed = false;
        for (size_t night = 0; night <= GOOD_NIGHTS + trial % 10 || !failed; night++) {
            add_night(&branch, noisy(night < GOOD_NIGHTS ? 2 : level, &seed));
            failed |= branch.points[night].value > 2.5;
        }
        double values[CAPTURES_TO_BLAME];
        for (size_t i = 0; i < CAPTURES_TO_BLAME; i++)
            values[i] = noisy(level * factor, &seed);
        blamed += is_blamed(&branch, values, captures);
    }
    double share = 100.0 * (double)blamed / TRIALS;
    printf("%s, at %g, %+.0f%%: %.1f%% blamed\n", captures == CHECK ? "check" : "run", level,
           100 * (factor - 1), share);
    return share;
}

TEST(an_unchanged_build_is_seldom_blamed)
{
    assert_true(blamed_share(3, 1, CHECK) <= 2);
    assert_true(blamed_share(3, 1, RUN) <= 0.5);
}

TEST(nor_is_it_where_noise_takes_the_branch_inside_its_limit_now_and_then)
{
    assert_true(blamed_share(2.55, 1, CHECK) <= 5);
    assert_true(blamed_share(2.55, 1, RUN) <= 5);
}

TEST(a_build_that_is_clearly_worse_is_blamed)
{
    static const double levels[] = {3, 2.55};
    for (size_t i = 0; i < ARRAY_LENGTH(levels); i++) {
        assert_true(blamed_share(levels[i], 1.1, CHECK) >= 75);
        assert_true(blamed_share(levels[i], 1.1, RUN) >= 90);
        assert_true(blamed_share(levels[i], 1.2, CHECK) >= 95);
        assert_true(blamed_share(levels[i], 1.2, RUN) >= 95);
    }
}

TEST(a_change_a_night_of_two_percent_stops_at_min_change)
{
    struct branch branch = {.conditions = {.mode = MODE_HOST, .max = optional_of(2.5)}};
    double level = 3;
    while (branch.series.count < MOST_NIGHTS) {
        add_night(&branch, level);
        assert_false(is_blamed(&branch, &level, 1));
        if (branch.series.count >= GOOD_NIGHTS && !is_blamed(&branch, &(double){1.02 * level}, 1))
            level *= 1.02;
    }
    assert_near(level, 3 * 1.02 * 1.02, 1e-9);
}

RUN_TESTS(CASE(an_unchanged_build_is_seldom_blamed),
          CASE(nor_is_it_where_noise_takes_the_branch_inside_its_limit_now_and_then),
          CASE(a_build_that_is_clearly_worse_is_blamed),
          CASE(a_change_a_night_of_two_percent_stops_at_min_change))
