#include "measure/recording.h"

static void add_memory(struct recording *rec, enum memory_kind kind, int32_t pid, double from_s,
                       double to_s, double bytes)
{
    add_event(rec,
              (struct recorded_event){MEMORY, .memory = {kind, pid, during(from_s, to_s), bytes}});
}

RECORDING_TEST(each_scene_has_its_own_peak)
{
    add_marker(rec, "menu", 0, 4);
    add_marker(rec, "battle", 4, 10);
    add_memory(rec, MEMORY_PSS, 0, 0, 4, 3e8);
    add_memory(rec, MEMORY_PSS, 0, 4, 4.01, 9e8);
    add_memory(rec, MEMORY_PSS, 0, 4.01, 10, 5e8);
    ask_for(rec, "memory_pss");
    measure(rec);
    assert_value(rec, "memory_pss", 3e8);
    assert_near(figure_of(rec, "memory_pss").timeline->points[0], 3e8, 1e-9);
    assert_gap(rec, "memory_rss", GAP_ABSENT, "no such reading");
    rec->scene++;
    assert_value(rec, "memory_pss", 9e8);
}

RECORDING_TEST(the_largest_of_the_games_processes_counts)
{
    add_thread(rec, 7, 7, NULL, GAME);
    add_thread(rec, 8, 8, NULL, GAME ":render");
    add_thread(rec, 9, 9, NULL, GAME "two");
    for (int pid = 7; pid <= 9; pid++)
        add_memory(rec, MEMORY_RSS, pid, 0, 10, pid * 1e8);
    measure(rec);
    assert_gap(rec, "memory_rss", GAP_ABSENT, "--package");
    add_frames(rec, GAME_LAYER, 0, 10, 50);
    measure(rec);
    assert_value(rec, "memory_rss", 8e8);
    rec->request.options.package = GAME "two";
    measure(rec);
    assert_value(rec, "memory_rss", 9e8);
}

RECORDING_TEST(readings_that_stop_or_are_zero_give_no_peak)
{
    rec->needs.duration_s = optional_of(10);
    rec->request.options.package = GAME;
    add_memory(rec, MEMORY_RSS, 0, 0, 5, 3e8);
    add_memory(rec, MEMORY_GPU, 0, 0, 10, 0);
    add_memory(rec, MEMORY_PSS, 0, 9, 9, 2e8);
    measure(rec);
    assert_gap(rec, "memory_rss", GAP_FAULTY, "only 5 s of the scene's 10 s");
    assert_gap(rec, "gpu_memory", GAP_ABSENT, "no such reading");
    assert_value(rec, "memory_pss", 2e8);
}

RECORDING_TEST(a_teams_metric_keeps_its_name)
{
    struct metric own = {.name = "memory_pss", .formula = "duration * 2"};
    rec->own = (struct own_metrics){&own, 1};
    add_memory(rec, MEMORY_PSS, 0, 0, 10, 3e8);
    measure(rec);
    assert_near(measurement_value(rec->scene, "memory_pss").value, 20, 1e-9);
    assert_null(measurement_find(rec->scene,
                                 (struct metric_key){.metric = metric_find("memory_pss", NULL)}));
}

RUN_TESTS(RECORDING_CASE(each_scene_has_its_own_peak),
          RECORDING_CASE(the_largest_of_the_games_processes_counts),
          RECORDING_CASE(readings_that_stop_or_are_zero_give_no_peak),
          RECORDING_CASE(a_teams_metric_keeps_its_name))
