#include <math.h>

#include "base/memory.h"
#include "support/test.h"
#include "verdict/accept/cover.h"

enum { DEVICES = 12, SCENES = 4, METRICS = 3, FIGURES = DEVICES * SCENES * METRICS };

static const char *const metric_names[METRICS] = {"overdraw", "bandwidth", "fps"};

static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) / 0x1p53;
}

/* A generated run in which nothing has changed, with a level of its own for each figure. */
static struct judged_run make_run(size_t devices, uint64_t *seed, struct arena *arena)
{
    struct judged_run run = {0};
    for (size_t i = 0; i < devices * SCENES; i++) {
        struct scene_key key = {.device = arena_printf(arena, "phone-%zu", i / SCENES),
                                .scene = arena_printf(arena, "scene-%zu", i % SCENES)};
        *ARENA_PUSH(arena, run.scenes, run.scene_count) = (struct judged_scene){key, true};
        for (size_t j = 0; j < METRICS; j++) {
            double level = 10 + 90 * uniform(seed);
            *ARENA_PUSH(arena, run.figures, run.figure_count) =
                (struct judged_figure){.key = key,
                                       .name = metric_names[j],
                                       .metric = metric_find(metric_names[j], NULL),
                                       .baseline = level,
                                       .value = level};
        }
    }
    return run;
}

static double sign_of(const struct judged_figure *figure)
{
    return figure->metric->worse == WORSE_HIGHER ? 1 : -1;
}

static void regress(struct judged_figure *figure, double share)
{
    figure->state = FIGURE_REGRESSED;
    figure->value = figure->baseline * (1 + sign_of(figure) * share);
}

static bool names(const struct cover_group *group, const struct judged_figure *figure)
{
    return text_list_contains(&group->names[AXIS_DEVICE], figure->key.device) &&
           text_list_contains(&group->names[AXIS_SCENE], figure->key.scene) &&
           text_list_contains(&group->names[AXIS_METRIC], figure->name);
}

/* How far beyond the figure's value the group's bound lies, as a share of that value. */
static double room_of(const struct cover_group *group, const struct judged_figure *figure)
{
    double sign = sign_of(figure);
    double bound = figure->baseline * (1 + sign * group->change);
    if (!group->relative) {
        bound = figure->value;
        for (size_t i = 0; i < group->figure_count; i++)
            bound = sign * fmax(sign * bound, sign * group->figures[i]->value * (1 + sign * 0.05));
    }
    return sign * (bound - figure->value) / figure->value;
}

TEST(every_regression_is_covered_closely_and_nothing_else_is)
{
    for (uint64_t trial = 1, seed = 1; trial <= 60; trial++) {
        struct arena arena = {0};
        struct judged_run run = make_run(DEVICES, &seed, &arena);
        double density = uniform(&seed);
        for (size_t i = 0; i < FIGURES; i++)
            if (uniform(&seed) < density)
                regress(&run.figures[i], 0.06 + 0.5 * uniform(&seed));
        struct cover cover = cover_find(&run, (enum form_preference)(trial % 3), &arena);
        for (const struct judged_figure *figure = run.figures; figure < run.figures + FIGURES;
             figure++) {
            bool covered = false;
            for (size_t i = 0; i < cover.count; i++) {
                if (!names(&cover.groups[i], figure))
                    continue;
                covered = true;
                assert_true(fabs(room_of(&cover.groups[i], figure) - 0.1) <= 0.05 + 1e-9);
            }
            assert_int_equal(covered, figure->state == FIGURE_REGRESSED);
        }
        arena_release(&arena);
    }
}

static unsigned choose_some(size_t count, uint64_t *seed)
{
    return 1 + (unsigned)(uniform(seed) * ((1U << count) - 1));
}

/* Each cause makes some metrics of some scenes worse on some phones, by a size of its own. */
TEST(a_run_takes_no_more_entries_than_it_has_causes)
{
    static const double sizes[] = {0.1, 0.2, 0.35};
    for (uint64_t trial = 1, seed = 1; trial <= 200; trial++) {
        struct arena arena = {0};
        struct judged_run run = make_run(DEVICES, &seed, &arena);
        size_t causes = 1 + trial % ARRAY_LENGTH(sizes);
        for (size_t cause = 0; cause < causes; cause++) {
            unsigned devices = choose_some(DEVICES, &seed);
            unsigned metrics = choose_some(METRICS, &seed);
            for (size_t i = 0; i < FIGURES; i++)
                if (devices >> (i / METRICS / SCENES) & 1 && metrics >> (i % METRICS) & 1 &&
                    i / METRICS % SCENES % causes == cause)
                    regress(&run.figures[i], sizes[cause] + 0.02 * uniform(&seed));
        }
        assert_in_range(cover_find(&run, PREFER_FEWEST, &arena).count, 1, causes);
        arena_release(&arena);
    }
}

TEST(a_scene_that_a_phone_did_not_measure_is_not_covered_there)
{
    struct arena arena = {0};
    uint64_t seed = 1;
    struct judged_run run = make_run(3, &seed, &arena);
    regress(&run.figures[0], 0.2);
    regress(&run.figures[SCENES * METRICS], 0.2);
    run.figure_count = (size_t)2 * SCENES * METRICS;
    /* A phone that cannot count the metric is no reason to name the others. */
    assert_true(cover_find(&run, PREFER_FEWEST, &arena).groups[0].has_every_device);
    run.scenes[(size_t)2 * SCENES].measured = false;
    assert_false(cover_find(&run, PREFER_FEWEST, &arena).groups[0].has_every_device);
    arena_release(&arena);
}

RUN_TESTS(CASE(every_regression_is_covered_closely_and_nothing_else_is),
          CASE(a_run_takes_no_more_entries_than_it_has_causes),
          CASE(a_scene_that_a_phone_did_not_measure_is_not_covered_there))
