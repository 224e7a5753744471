#include "measure/engine/series.h"
#include "measure/recording.h"

enum { GAME_PID = 4000, GAME_RENDER_PID = 4100, OTHER_PID = 5000 };

static void define(struct recording *rec, struct metric metric)
{
    metric.observed = metric.counter;
    *ARENA_PUSH(&rec->arena, rec->own.items, rec->own.count) = metric;
}

static void add_value(struct recording *rec, const char *name, struct engine_value value)
{
    add_event(rec, (struct recorded_event){ENGINE, .engine = {name, value}});
}

static void write_at(struct recording *rec, const char *name, int32_t pid, double time_s,
                     double value)
{
    add_value(rec, name, (struct engine_value){.pid = pid, .time_ns = at(time_s), .value = value});
}

static void add_processes(struct recording *rec)
{
    add_thread(rec, GAME_PID, GAME_PID, NULL, GAME);
    add_thread(rec, GAME_RENDER_PID, GAME_RENDER_PID, NULL, GAME ":render");
    add_thread(rec, OTHER_PID, OTHER_PID, NULL, GAME "s");
}

RECORDING_TEST(each_summary_takes_the_values_of_the_scene_in_any_order)
{
    static const char *const names[] = {SUMMARY_NAMES};
    static const double expected[] = {5, 3.5, 12, 1, 3, 20};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        define(rec, (struct metric){names[i], .counter = "n", .summary = (enum summary)i});
    add_marker(rec, "forest", 2, 8);
    write_at(rec, "n", 0, 1.999, 1000);
    write_at(rec, "n", 0, 2, 4);
    write_at(rec, "n", 0, 7, 3);
    write_at(rec, "n", 0, 3, 12);
    write_at(rec, "n", 0, 4, 1);
    write_at(rec, "n", 0, 8, 1000);
    ask_for(rec, "mean.max");
    ask_for(rec, "sum.p50");
    measure(rec);
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        assert_value(rec, names[i], expected[i]);
    assert_value(rec, "mean.max", 12);
    assert_value(rec, "sum.p50", 3);
    struct timeline timeline = *figure_of(rec, "mean.max").timeline;
    assert_int_equal(timeline.count, 51);
    assert_near(timeline.points[10], 12, 1e-9);
    assert_false(timeline_at(&timeline, 11).present);
}

RECORDING_TEST(only_the_games_processes_count)
{
    add_processes(rec);
    add_frames(rec, GAME_LAYER, 0, 10, 50);
    write_at(rec, "DrawCalls", OTHER_PID, 1, 9000);
    measure(rec);
    assert_gap(rec, "draw_calls", GAP_ABSENT, "written by " GAME "s, but not by the game");
    write_at(rec, "DrawCalls", GAME_PID, 2, 100);
    write_at(rec, "DrawCalls", GAME_RENDER_PID, 3, 200);
    write_at(rec, "DrawCalls", 6000, 4, 9000);
    measure(rec);
    assert_value(rec, "draw_calls", 150);
    rec->request.options.package = GAME;
    measure(rec);
    assert_value(rec, "draw_calls", 150);
}

RECORDING_TEST(without_frames_or_a_package_only_a_sole_writer_is_taken_for_the_game)
{
    add_processes(rec);
    write_at(rec, "draw_calls", GAME_PID, 2, 100);
    measure(rec);
    assert_value(rec, "draw_calls", 100);
    assert_contains(notes_of(rec), "those of " GAME ", which alone writes them");
    write_at(rec, "draw_calls", OTHER_PID, 1, 9000);
    measure(rec);
    assert_gap(rec, "draw_calls", GAP_FAULTY, "--package");
}

RECORDING_TEST(a_counter_that_was_never_written_names_the_nearest)
{
    define(rec, (struct metric){"batches", .counter = "Batchs"});
    define(rec, (struct metric){"twice", .formula = "2 * batches"});
    write_at(rec, "Batches", 0, 1, 5);
    ask_for(rec, "twice");
    ask_for(rec, "gpu_time.max");
    measure(rec);
    assert_gap(rec, "twice", GAP_ABSENT, "'Batchs' in the scene (did you mean 'Batches'?)");
    assert_gap(rec, "gpu_time.max", GAP_ABSENT, "gfxbudget counter gpu_time VALUE");
}

RECORDING_TEST(impossible_and_lost_values_give_no_figure)
{
    define(rec, (struct metric){"collections", .counter = "gpu_time"});
    write_at(rec, "gpu_time", 0, 1, 0);
    measure(rec);
    assert_value(rec, "collections", 0);
    assert_gap(rec, "gpu_time", GAP_ABSENT, "zero throughout");
    write_at(rec, "gpu_time", 0, 2, -1);
    measure(rec);
    assert_value(rec, "collections", -0.5);
    assert_gap(rec, "gpu_time", GAP_FAULTY, "negative");
    write_at(rec, "gpu_time", 0, 3, NAN);
    add_loss(rec, SOURCE_TRACK_EVENTS, 4, 5);
    measure(rec);
    assert_gap(rec, "collections", GAP_FAULTY, "not a number");
    add_loss(rec, SOURCE_KERNEL_EVENTS, 4, 5);
    measure(rec);
    assert_gap(rec, "collections", GAP_FAULTY, "may have been lost");
}

RECORDING_TEST(a_formula_follows_its_counters_over_time)
{
    define(rec, (struct metric){"batches", .counter = "b"});
    define(rec, (struct metric){"spawns", .counter = "s", .summary = SUMMARY_SUM});
    define(rec, (struct metric){"batch_rate", .formula = "batches * fps"});
    define(rec, (struct metric){"spawn_rate", .formula = "spawns / duration"});
    add_frames(rec, GAME_LAYER, 0, 10, 50);
    for (int i = 0; i < 500; i++) {
        write_at(rec, "b", 0, i / 50.0, i < 400 ? 10 : 60);
        write_at(rec, "s", 0, i / 50.0, i == 7 ? 30 : 0);
    }
    ask_for(rec, "batch_rate.max");
    ask_for(rec, "spawn_rate.max");
    measure(rec);
    assert_value(rec, "batch_rate", 20 * 50);
    assert_value(rec, "batch_rate.max", 60 * 50);
    assert_value(rec, "spawn_rate", 3);
    assert_value(rec, "spawn_rate.max", 300);
}

RECORDING_TEST(a_value_without_a_time_belongs_to_the_scene_that_it_names)
{
    define(rec, (struct metric){"heap", UNIT_BYTES, .counter = "MB", .counter_scale = 1e6});
    add_marker(rec, "forest", 0, 5);
    add_marker(rec, "menu", 5, 10);
    add_value(rec, "MB", (struct engine_value){0, 0, ENGINE_NO_TIME, 2, "menu"});
    add_value(rec, "MB", (struct engine_value){0, 0, ENGINE_NO_TIME, 4, NULL});
    ask_for(rec, "heap.min");
    measure(rec);
    assert_value(rec, "heap", 4e6);
    rec->scene++;
    assert_value(rec, "heap", 3e6);
    assert_value(rec, "heap.min", 2e6);
}

RECORDING_TEST(a_teams_metric_replaces_the_built_in_one_of_its_name)
{
    define(rec, (struct metric){"draw_calls", .formula = "2 * duration"});
    write_at(rec, "draw_calls", 0, 1, 640);
    measure(rec);
    assert_near(measurement_value(rec->scene, "draw_calls").value, 20, 1e-9);
}

RECORDING_TEST(past_the_limit_of_memory_only_the_median_and_the_statistics_are_lost)
{
    const struct metric mean = {"mean", .counter = "n"};
    const struct metric median = {"median", .counter = "n", .summary = SUMMARY_MEDIAN};
    size_t kept_bytes = ENGINE_KEPT_BYTES - 3 * sizeof(double);
    struct engine_series series = {&kept_bytes, .keeps_values = true};
    for (int i = 1; i <= 3; i++)
        engine_series_add(&series, i, i * i);
    assert_near(engine_series_summary(&series, &median, &rec->arena).number, 4, 1e-9);
    engine_series_add(&series, 4, 16);
    assert_contains(engine_series_summary(&series, &median, &rec->arena).reason, "too many values");
    assert_near(engine_series_summary(&series, &mean, &rec->arena).number, 7.5, 1e-9);
    engine_series_release(&series);

    series = (struct engine_series){&kept_bytes, .detail = DETAIL_BUCKETS};
    engine_series_add(&series, 0, 1);
    engine_series_add(&series, INT64_MAX, 3);
    assert_int_equal(series.step_count, 1);
    assert_near(engine_sum_summary(series.steps, &mean), 2, 1e-9);
    engine_series_release(&series);
}

RUN_TESTS(RECORDING_CASE(each_summary_takes_the_values_of_the_scene_in_any_order),
          RECORDING_CASE(only_the_games_processes_count),
          RECORDING_CASE(without_frames_or_a_package_only_a_sole_writer_is_taken_for_the_game),
          RECORDING_CASE(a_counter_that_was_never_written_names_the_nearest),
          RECORDING_CASE(impossible_and_lost_values_give_no_figure),
          RECORDING_CASE(a_formula_follows_its_counters_over_time),
          RECORDING_CASE(a_value_without_a_time_belongs_to_the_scene_that_it_names),
          RECORDING_CASE(a_teams_metric_replaces_the_built_in_one_of_its_name),
          RECORDING_CASE(past_the_limit_of_memory_only_the_median_and_the_statistics_are_lost))
