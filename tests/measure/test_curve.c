#include "measure/recording.h"

static void add_reads(struct recording *rec)
{
    add_counter(rec, "Output external read beats", false);
}

/* The beats that make a read_bandwidth over a time. */
static double beats(double bytes_per_second, double seconds)
{
    return bytes_per_second * seconds / 16;
}

RECORDING_TEST(statistics_are_nearest_ranks_of_the_buckets)
{
    add_reads(rec);
    /* Multiples of 37 modulo 100 give each of 1 to 100 once, out of order. */
    for (int i = 0; i < 100; i++)
        add_sample(rec, i * 0.1, (i + 1) * 0.1, beats(1 + i * 37 % 100, 0.1));
    ask_for(rec, "read_bandwidth.min");
    ask_for(rec, "read_bandwidth.p50");
    ask_for(rec, "read_bandwidth.p95");
    ask_for(rec, "read_bandwidth.p99");
    ask_for(rec, "read_bandwidth.max");
    measure(rec);
    assert_value(rec, "read_bandwidth", 50.5);
    assert_value(rec, "read_bandwidth.min", 1);
    assert_value(rec, "read_bandwidth.p50", 50);
    assert_value(rec, "read_bandwidth.p95", 95);
    assert_value(rec, "read_bandwidth.p99", 99);
    assert_value(rec, "read_bandwidth.max", 100);
}

RECORDING_TEST(a_sample_across_an_edge_is_shared_by_time)
{
    add_reads(rec);
    add_sample(rec, 0, 0.075, 0);
    add_sample(rec, 0.075, 0.175, 40);
    add_sample(rec, 0.175, 0.2, 0);
    ask_for(rec, "read_bandwidth.min");
    ask_for(rec, "read_bandwidth.max");
    measure(rec);
    assert_value(rec, "read_bandwidth.min", 10 * 16 / 0.1);
    assert_value(rec, "read_bandwidth.max", 30 * 16 / 0.1);
}

RECORDING_TEST(a_bucket_counts_when_all_but_a_thousandth_is_covered)
{
    ask_for(rec, "read_bandwidth.max");
    add_reads(rec);
    add_sample(rec, 0, 0.0998, beats(700, 0.0998));
    measure(rec);
    assert_value(rec, "read_bandwidth", 700);
    assert_gap(rec, "read_bandwidth.max", GAP_FAULTY, "one full 100 ms bucket");
    add_sample(rec, 0.0998, 0.0999, beats(700, 0.0001));
    measure(rec);
    assert_value(rec, "read_bandwidth.max", 700);
}

RECORDING_TEST(buckets_run_on_over_the_spans_of_a_recurring_marker)
{
    add_marker(rec, "forest", 0, 0.05);
    add_marker(rec, "forest", 1, 1.05);
    add_reads(rec);
    add_sample(rec, 0, 0.05, beats(100, 0.05));
    add_sample(rec, 0.05, 1, beats(9000, 0.95));
    add_sample(rec, 1, 1.05, beats(300, 0.05));
    ask_for(rec, "read_bandwidth.max");
    measure(rec);
    assert_value(rec, "read_bandwidth.max", 200);
}

RECORDING_TEST(a_timeline_doubles_its_step_past_240_points_and_keeps_holes)
{
    add_reads(rec);
    add_sample(rec, 0, 1, beats(100, 1));
    add_sample(rec, 2, 24, beats(300, 22));
    ask_for(rec, "read_bandwidth");
    measure(rec);
    struct timeline timeline = *figure_of(rec, "read_bandwidth").timeline;
    assert_int_equal(timeline.count, 240);
    assert_near(timeline.step_s, 0.1, 0);
    assert_near(timeline.points[9], 100, 1e-9);
    assert_false(timeline_at(&timeline, 10).present);
    assert_near(timeline.points[20], 300, 1e-9);

    add_sample(rec, 24, 24.1, beats(500, 0.1));
    measure(rec);
    timeline = *figure_of(rec, "read_bandwidth").timeline;
    assert_int_equal(timeline.count, 121);
    assert_near(timeline.step_s, 0.2, 0);
    assert_near(timeline.points[120], 500, 1e-9);
}

RECORDING_TEST(a_ratio_is_of_the_totals_and_its_statistics_skip_empty_buckets)
{
    add_mali_counters(rec);
    add_sample(rec, 0, 0.1, 1, 0, 0, 1, 1);
    add_sample(rec, 0.1, 0.2, 1, 1, 256, 1, 1);
    add_sample(rec, 0.2, 0.3, 1, 3, 3 * 5 * 256, 1, 1);
    ask_for(rec, "overdraw.min");
    ask_for(rec, "overdraw.max");
    measure(rec);
    assert_value(rec, "overdraw", (1 + 3 * 5) / 4.0);
    assert_value(rec, "overdraw.min", 1);
    assert_value(rec, "overdraw.max", 5);

    add_sample(rec, 0.3, 0.4, 1, 0, 256, 1, 1);
    measure(rec);
    assert_gap(rec, "overdraw.max", GAP_UNDEFINED, "nothing to divide by");
}

RUN_TESTS(RECORDING_CASE(statistics_are_nearest_ranks_of_the_buckets),
          RECORDING_CASE(a_sample_across_an_edge_is_shared_by_time),
          RECORDING_CASE(a_bucket_counts_when_all_but_a_thousandth_is_covered),
          RECORDING_CASE(buckets_run_on_over_the_spans_of_a_recurring_marker),
          RECORDING_CASE(a_timeline_doubles_its_step_past_240_points_and_keeps_holes),
          RECORDING_CASE(a_ratio_is_of_the_totals_and_its_statistics_skip_empty_buckets))
