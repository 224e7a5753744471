#include "support/fixture_config.h"

#define KEY(device, scene) ((struct scene_key){device, scene})

#define HEAD "title: T\nbudgets: {overdraw: 2}\n"

/* 2027-02-01T00:00:00Z */
static const int64_t february = 1801440000;

FIXTURE_TEST(a_value_is_accepted_up_to_its_bound_in_the_bad_direction)
{
    struct budget budget =
        fixture_budget(fixture, HEAD "accept:\n  - {scene: forest, metric: overdraw, up_to: 2.9}\n"
                                     "  - {metric: fps, up_to: 50}\n"
                                     "  - {metric: '*bandwidth*', up_to: 6 GB/s}\n"
                                     "  - {metric: visible_rate, up_to: 30%}\n"
                                     "  - {metric: render_gpu, up_to: 12}\n");
    assert_int_equal(
        budget_accepts(&budget, KEY("d", "forest"), "overdraw", 2, 2.9, 0)->position.line, 4);
    assert_null(budget_accepts(&budget, KEY("d", "forest"), "overdraw", 2, 2.901, 0));
    assert_null(budget_accepts(&budget, KEY("d", "cave"), "overdraw", 2, 2.5, 0));
    assert_null(budget_accepts(&budget, KEY("d", "forest"), "overdraw.p95", 2, 2.5, 0));
    assert_non_null(budget_accepts(&budget, KEY("d", "s"), "fps", 60, 50, 0));
    assert_null(budget_accepts(&budget, KEY("d", "s"), "fps", 60, 49.9, 0));
    assert_non_null(budget_accepts(&budget, KEY("d", "s"), "read_bandwidth.p95", 1, 6e9, 0));
    assert_null(budget_accepts(&budget, KEY("d", "s"), "bandwidth_share", 1, 2, 0));
    assert_non_null(budget_accepts(&budget, KEY("d", "s"), "visible_rate", 50, 30, 0));
    assert_null(budget_accepts(&budget, KEY("d", "s"), "visible_rate", 40, 29, 0));
    assert_non_null(budget_accepts(&budget, KEY("d", "s"), "render_gpu", 1, 12, 0));
    assert_null(budget_accepts(&budget, KEY("d", "s"), "render_gpu", 1, 12.1, 0));
    assert_null(budget_accepts(&budget, KEY("d", "s"), "render_gpu", 1, NAN, 0));
}

FIXTURE_TEST(a_change_is_counted_from_the_baseline_in_the_bad_direction)
{
    struct budget budget =
        fixture_budget(fixture, HEAD "accept:\n  - {device: [pixel-*, r15], up_to: +15%}\n"
                                     "  - {device: s10, up_to: -10 %}\n");
    assert_non_null(budget_accepts(&budget, KEY("pixel-6", "s"), "overdraw", 2, 2.3, 0));
    assert_null(budget_accepts(&budget, KEY("pixel-6", "s"), "overdraw", 2, 2.31, 0));
    assert_non_null(budget_accepts(&budget, KEY("r15", "s"), "fps", 60, 51, 0));
    assert_null(budget_accepts(&budget, KEY("r15", "s"), "fps", 60, 50.9, 0));
    assert_non_null(budget_accepts(&budget, KEY("s10", "s"), "fps", 60, 54, 0));
    assert_null(budget_accepts(&budget, KEY("s10", "s"), "fps", 60, 53, 0));
    assert_null(budget_accepts(&budget, KEY("other", "s"), "overdraw", 2, 2.1, 0));
}

FIXTURE_TEST(the_entry_to_paste_accepts_its_value_with_noise_and_no_more)
{
    static const char scene[] = "boss [hard], \"night\": 森林\n#2";
    for (size_t i = 0; i < metric_count(); i++) {
        const struct metric *metric = metric_at(i);
        double value = i % 2 ? 0.0123456 : 1234.56;
        double worse = metric->worse == WORSE_HIGHER ? value : -value;
        const char *entry =
            acceptance_entry(KEY("r15", scene), metric->name, metric, value, NULL, &fixture->arena);
        struct budget budget =
            fixture_budget(fixture, arena_printf(&fixture->arena, HEAD "accept:\n  %s\n", entry));
        assert_non_null(
            budget_accepts(&budget, KEY("r15", scene), metric->name, 0, value + .04 * worse, 0));
        assert_null(
            budget_accepts(&budget, KEY("r15", scene), metric->name, 0, value + .06 * worse, 0));
        assert_null(budget_accepts(&budget, KEY("s10", scene), metric->name, 0, value, 0));
    }
}

FIXTURE_TEST(a_quarantine_holds_through_its_last_day)
{
    struct budget budget =
        fixture_budget(fixture, HEAD "quarantine:\n  - {device: galaxy-*, until: 2027-02-01}\n"
                                     "  - {device: r15, scene: cave}\n");
    assert_non_null(budget_quarantines_scene(&budget, KEY("galaxy-s10", "s"), february + 86399));
    assert_null(budget_quarantines_scene(&budget, KEY("galaxy-s10", "s"), february + 86400));
    assert_non_null(budget_quarantines_scene(&budget, KEY("r15", "cave"), 2 * february));
    assert_null(budget_quarantines_scene(&budget, KEY("r15", "forest"), february));
    assert_null(budget_quarantines_phone(&budget, "any", february));
}

FIXTURE_TEST(a_quarantined_serial_excuses_no_result)
{
    struct budget budget = fixture_budget(
        fixture, HEAD "quarantine: [{device: r15, serial: 0123, until: 2027-02-01}]\n");
    assert_non_null(budget_quarantines_phone(&budget, "0123", february));
    assert_null(budget_quarantines_phone(&budget, "0123", february + 86400));
    assert_null(budget_quarantines_phone(&budget, "123", february));
    assert_null(budget_quarantines_scene(&budget, KEY("r15", "s"), february));
}

FIXTURE_TEST(a_metric_of_an_imported_history_takes_only_a_plain_number)
{
    struct error err;
    struct budget budget;
    const char *path =
        test_file(&fixture->arena, fixture->folder, "b.yaml",
                  "title: T\nbudgets: {fps: 30}\naccept: {metric: render_gpu, up_to: 5 GB/s}");
    assert_false(budget_load(&budget, path, &fixture->arena, &err));
    assert_contains(err.message, "a plain number is needed");
}

RUN_TESTS(FIXTURE_CASE(a_value_is_accepted_up_to_its_bound_in_the_bad_direction),
          FIXTURE_CASE(a_change_is_counted_from_the_baseline_in_the_bad_direction),
          FIXTURE_CASE(the_entry_to_paste_accepts_its_value_with_noise_and_no_more),
          FIXTURE_CASE(a_quarantine_holds_through_its_last_day),
          FIXTURE_CASE(a_quarantined_serial_excuses_no_result),
          FIXTURE_CASE(a_metric_of_an_imported_history_takes_only_a_plain_number))
