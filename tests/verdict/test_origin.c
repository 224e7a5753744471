/* Generated pull requests into a branch that is over its budget. */

#include <stdio.h>

#include "verdict/origin.h"
#include "verdict/scene.h"

enum { GOOD_NIGHTS = 20, MOST_NIGHTS = 100, TRIALS = 4000, DAY = 86400 };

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

/* The limit is 2.5. `again` is the confirming capture that `run` would make, or 0. */
static bool is_blamed(const struct branch *branch, double value, double again)
{
    struct arena arena = {0};
    struct limit limit = {.key.metric = metric_find("overdraw", NULL), .max = optional_of(2.5)};
    struct check check = {
        .name = "overdraw", .limit = &limit, .verdict = VERDICT_FAIL, .value = optional_of(value)};
    struct scene_result scene = {.confirmations =
                                     stated_measurement(&arena, FIGURES({"overdraw", again})),
                                 .confirmation_count = again > 0};
    struct origin_history history = {.series = &branch->series,
                                     .date = (int64_t)branch->series.count * DAY,
                                     .pull_request = true};
    origin_find(&check, &scene, &history, NULL, &arena);
    arena_release(&arena);
    return check.origin.kind == ORIGIN_NEW;
}

static double noisy(double level, uint64_t *seed)
{
    return level * (1 + 0.02 * test_normal(seed));
}

/* In percent, after 1 to 10 nights at 3. */
static double blamed_share(double factor, bool captures_again)
{
    uint64_t seed = 16;
    size_t blamed = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        struct branch branch = {0};
        for (size_t night = 0; night <= GOOD_NIGHTS + trial % 10; night++)
            add_night(&branch, noisy(night < GOOD_NIGHTS ? 2 : 3, &seed));
        double value = noisy(3 * factor, &seed);
        double again = noisy(3 * factor, &seed);
        blamed +=
            is_blamed(&branch, value, 0) && (!captures_again || is_blamed(&branch, value, again));
    }
    double share = 100.0 * (double)blamed / TRIALS;
    printf("%s, %+.0f%%: %.1f%% blamed\n", captures_again ? "run" : "check", 100 * (factor - 1),
           share);
    return share;
}

TEST(an_unchanged_build_is_seldom_blamed)
{
    assert_true(blamed_share(1, false) <= 2);
    assert_true(blamed_share(1, true) <= 1);
}

TEST(a_build_that_is_clearly_worse_is_blamed)
{
    assert_true(blamed_share(1.1, false) >= 75);
    assert_true(blamed_share(1.1, true) >= 75);
    assert_true(blamed_share(1.2, false) >= 95);
    assert_true(blamed_share(1.2, true) >= 95);
}

TEST(a_change_a_night_of_two_percent_stops_at_min_change)
{
    struct branch branch = {.conditions = {.mode = MODE_HOST, .max = optional_of(2.5)}};
    double level = 3;
    while (branch.series.count < MOST_NIGHTS) {
        add_night(&branch, level);
        assert_false(is_blamed(&branch, level, 0));
        if (branch.series.count >= GOOD_NIGHTS && !is_blamed(&branch, 1.02 * level, 0))
            level *= 1.02;
    }
    assert_near(level, 3 * 1.02 * 1.02, 1e-9);
}

RUN_TESTS(CASE(an_unchanged_build_is_seldom_blamed), CASE(a_build_that_is_clearly_worse_is_blamed),
          CASE(a_change_a_night_of_two_percent_stops_at_min_change))
