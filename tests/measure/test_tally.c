#include "support/test.h"

#include "measure/curve.h"

static const int64_t SECOND = 1000 * 1000 * 1000;

static double rate_of(void *context, const struct cell *cells, double seconds)
{
    (void)context;
    (void)seconds;
    return cell_rate(cells[0]).value;
}

/* Reports `power` and `power.p95` of a level that rises by 1 in each bucket, from 1. */
static struct measurement ramp(int buckets, size_t limit, struct arena *arena)
{
    const struct metric *power = metric_find("power", NULL);
    struct metric_key keys[] = {{power, STATISTIC_OVERALL}, {power, STATISTIC_P95}};
    struct span open = {SECOND, INT64_MAX};
    struct window window = {
        .spans = &open, .span_count = 1, .needs = {.keys = keys, .key_count = 2}};
    struct tally tally = {.window = &window, .detail = DETAIL_BUCKETS, .bucket_limit = limit};
    for (int64_t i = buckets; i > 0; i--)
        tally_add(&tally, (struct span){SECOND + (i - 1) * BUCKET_NS, SECOND + i * BUCKET_NS},
                  (double)i / 10);
    assert_true(tally.cell_count <= limit);
    struct measurement measurement = {0};
    measurement_set(&measurement, power, cell_rate(tally.total).value, arena);
    const struct tally *tallies[] = {&tally};
    curve_report(&(struct curve){tallies, 1, rate_of, NULL}, &window, power, arena, &measurement);
    tally_release(&tally);
    return measurement;
}

TEST(gives_the_mean_a_statistic_and_a_coarse_timeline)
{
    struct arena arena = {0};
    struct measurement scene = ramp(300, 300, &arena);
    assert_near(measurement_value(&scene, "power").value, 150.5, 1e-12);
    assert_near(measurement_value(&scene, "power.p95").value, 285, 1e-12);
    struct timeline timeline = *scene.figures[0].timeline;
    assert_int_equal(timeline.count, 150);
    assert_near(timeline.step_s, 0.2, 1e-12);
    assert_near(timeline.points[0], 1.5, 1e-12);
    assert_near(timeline.points[149], 299.5, 1e-12);
    arena_release(&arena);
}

TEST(past_the_bucket_limit_only_the_statistic_is_lost)
{
    struct arena arena = {0};
    struct measurement scene = ramp(301, 300, &arena);
    assert_near(measurement_value(&scene, "power").value, 151, 1e-12);
    assert_near(scene.figures[0].timeline->points[150], 301, 1e-12);
    assert_false(measurement_value(&scene, "power.p95").present);
    assert_contains(scene.figures[1].reason, "too long");
    arena_release(&arena);
}

TEST(needs_nine_tenths_of_the_scene)
{
    struct arena arena = {0};
    struct span open = {SECOND, INT64_MAX};
    struct window window = {.spans = &open, .span_count = 1, .expected_s = optional_of(1)};
    assert_null(window_shortfall(&window, "the battery", 0.9, &arena));
    assert_contains(window_shortfall(&window, "the battery", 0.899, &arena), "the battery");
    arena_release(&arena);
}

TEST(survives_a_span_over_all_of_time)
{
    struct span all = {INT64_MIN, INT64_MAX};
    struct window window = {.spans = &all, .span_count = 1};
    struct tally tally = {.window = &window, .detail = DETAIL_TIMELINE};
    tally_add(&tally, all, 1);
    tally_add(&tally, all, 1);
    assert_near(tally.total.amount, 2, 0);
    assert_true(tally.cell_count <= TIMELINE_POINTS);
    tally_release(&tally);
}

RUN_TESTS(CASE(gives_the_mean_a_statistic_and_a_coarse_timeline),
          CASE(past_the_bucket_limit_only_the_statistic_is_lost),
          CASE(needs_nine_tenths_of_the_scene), CASE(survives_a_span_over_all_of_time))
