/* Which captures a bisection trusts. */

#include "bisect/bisection.h"
#include "support/test.h"

enum { GOOD, MIDDLE, BAD };

struct rig {
    struct arena arena;
    struct limit limit;
    struct bisection bisection;
    struct profile profile;
    struct scene_result scene; /* in which the metric is 7 */
    const char *failure;
};

static void rig_start(struct rig *rig, const char *metric)
{
    *rig = (struct rig){.limit = {.name = metric, .key.metric = metric_find(metric, NULL)},
                        .bisection = {.limit = &rig->limit, .commits.count = BAD + 1},
                        .scene.profile = &rig->profile};
    measurement_set(&rig->scene.measurement, rig->limit.key.metric, 7, &rig->arena);
}

static struct optional read_at(struct rig *rig, size_t commit)
{
    return bisection_read_figure(&rig->bisection, commit, &rig->scene, &rig->failure, &rig->arena);
}

static void add_capture(struct rig *rig, size_t commit)
{
    struct build_try try = {.scene = arena_copy(&rig->arena, &rig->scene, 1, sizeof rig->scene)};
    bisection_add(&rig->bisection,
                  (struct commit_sample){.commit = commit, .value = optional_of(7)}, try,
                  &rig->arena);
}

TEST(heat_spoils_only_a_figure_that_depends_on_it)
{
    struct rig rig;
    rig_start(&rig, "fps");
    rig.scene.throttled = true;
    assert_false(read_at(&rig, MIDDLE).present);
    assert_contains(rig.failure, "throttled");
    rig.scene.measurement.soak = true;
    assert_near(read_at(&rig, MIDDLE).value, 7, 0);
    arena_release(&rig.arena);

    rig_start(&rig, "overdraw");
    rig.scene.throttled = true;
    assert_near(read_at(&rig, MIDDLE).value, 7, 0);
    arena_release(&rig.arena);
}

TEST(a_blank_screen_is_a_broken_build_unless_an_end_has_one_too)
{
    struct rig rig;
    rig_start(&rig, "overdraw");
    add_capture(&rig, GOOD);
    rig.scene.screenshot_warning = "the screenshot is one flat colour";
    assert_false(read_at(&rig, MIDDLE).present);
    assert_contains(rig.failure, "flat colour");
    assert_true(read_at(&rig, BAD).present);
    add_capture(&rig, BAD);
    assert_true(read_at(&rig, MIDDLE).present);
    arena_release(&rig.arena);
}

TEST(counts_from_another_driver_do_not_compare)
{
    struct rig rig;
    rig_start(&rig, "overdraw");
    rig.scene.measurement.counted_by = "llvmpipe 22";
    add_capture(&rig, GOOD);
    assert_true(read_at(&rig, MIDDLE).present);
    rig.scene.measurement.counted_by = "llvmpipe 26";
    assert_false(read_at(&rig, MIDDLE).present);
    assert_contains(rig.failure, "llvmpipe 26");
    arena_release(&rig.arena);
}

TEST(what_was_not_measured_is_no_zero)
{
    struct rig rig;
    rig_start(&rig, "overdraw");
    measurement_set_gap(&rig.scene.measurement, rig.limit.key.metric, GAP_FAULTY, "a counter stuck",
                        &rig.arena);
    assert_false(read_at(&rig, MIDDLE).present);
    assert_contains(rig.failure, "a counter stuck");
    rig.bisection.key.pass = "shadows";
    assert_false(read_at(&rig, MIDDLE).present);
    assert_contains(rig.failure, "no pass 'shadows'");
    arena_release(&rig.arena);
}

RUN_TESTS(CASE(heat_spoils_only_a_figure_that_depends_on_it),
          CASE(a_blank_screen_is_a_broken_build_unless_an_end_has_one_too),
          CASE(counts_from_another_driver_do_not_compare), CASE(what_was_not_measured_is_no_zero))
