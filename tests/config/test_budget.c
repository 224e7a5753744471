#include "support/fixture_config.h"

#define HEAD "title: T\nbudgets: {overdraw: 2}\n"

static struct scene_budget resolve(struct fixture *fixture, const char *text, const char *scene)
{
    struct budget budget = fixture_budget(fixture, text);
    return fixture_resolve(fixture, &budget, scene);
}

FIXTURE_TEST(auto_follows_the_profile_and_the_target)
{
    struct scene_budget got = resolve(fixture,
                                      "title: T\nbudgets: {cycles_per_screen_pixel: auto, "
                                      "cycles_per_pixel: auto, cycles_per_frame: auto, "
                                      "frame_time.p95: auto, bandwidth: {max: auto}, "
                                      "bytes_per_frame: auto, fps: auto}",
                                      "any");
    static const double expected[] = {17.26, 5.753, 14.17e6, 17.5, 5e9, 83.33e6};
    for (size_t i = 0; i < ARRAY_LENGTH(expected); i++) {
        assert_true(got.limits[i].is_auto && !got.limits[i].min.present);
        assert_near(got.limits[i].max.value, expected[i], 3e-4);
    }
    assert_near(got.limits[6].min.value, 57.14, 1e-4);
    assert_false(got.limits[6].max.present);
}

FIXTURE_TEST(auto_sees_overrides_more_specific_than_itself)
{
    struct scene_budget got = resolve(fixture,
                                      "title: T\nbudgets: {cycles_per_screen_pixel: auto}\n"
                                      "devices: {low: {target_fps: 30}}\n"
                                      "scenes: {s: {resolution: 1600×720}}",
                                      "s");
    assert_near(got.limits[0].max.value, 73.785, 1e-5);
}

FIXTURE_TEST(a_bare_value_and_a_warning_lie_on_the_right_side)
{
    struct limit *got = resolve(fixture,
                                "title: T\nbudgets:\n  bandwidth.p95: 6 GB/s\n  fps: 30 fps\n"
                                "  overdraw: {max: 2.5, warn: 2.0}\n"
                                "  gpu_load: {min: 10%, warn: 20%}\n  fps.min: {warn: 20}\n"
                                "  bytes_per_frame: watch\n  power: {max: 4 W, optional: true}\n",
                                "any")
                            .limits;
    assert_string_equal(got[0].name, "bandwidth.p95");
    assert_int_equal(got[0].key.statistic, STATISTIC_P95);
    assert_true(got[0].max.value == 6e9 && !got[0].min.present && !got[0].is_auto);
    assert_true(got[1].min.value == 30 && !got[1].max.present);
    assert_true(got[2].warn.value == 2 && !got[2].warn_below && !got[2].optional);
    assert_true(got[3].warn_below && got[4].warn_below);
    assert_true(!got[5].min.present && !got[5].max.present && !got[5].warn.present);
    assert_true(got[6].optional);
    assert_int_equal(got[2].position.line, 5);
    assert_int_equal(got[2].position.column, 3);
}

/* Every subset of the six levels, each written before the less specific ones. */
FIXTURE_TEST(the_most_specific_level_wins)
{
    for (unsigned levels = 1; levels < 64; levels++) {
        const char *set[6];
        int winner = 0;
        for (int i = 0; i < 6; i++) {
            bool given = levels >> i & 1;
            winner = given ? i + 1 : winner;
            set[i] = given ? arena_printf(&fixture->arena, "repeat: %d, budgets: {overdraw: %d}",
                                          i + 1, i + 1)
                           : "warmup: 1 s";
        }
        const char *text = arena_printf(
            &fixture->arena,
            "{title: T, scenes: {other: {repeat: 9}, s: {devices: {phone: {%s}, low: {%s}, high: "
            "{repeat: 9}}, %s}}, devices: {phone: {%s}, low: {%s}}, %s}",
            set[5], set[4], set[3], set[2], set[1], set[0]);
        struct scene_budget got = resolve(fixture, text, "s");
        assert_int_equal(got.scene.repeat, winner);
        assert_int_equal(got.limit_count, 1);
        assert_true(got.limits[0].max.value == winner);
    }
}

FIXTURE_TEST(an_override_replaces_a_limit_whole_and_off_removes_it)
{
    struct budget budget = fixture_budget(
        fixture, "title: T\nbudgets: {fps: 30, overdraw: {max: 2.5, warn: 2}, gpu_load: 80%}\n"
                 "scenes: {s: {budgets: {overdraw: 3, fps: off, power: off}}}");
    struct scene_budget got = fixture_resolve(fixture, &budget, "s");
    assert_int_equal(got.limit_count, 2);
    assert_true(got.limits[0].max.value == 3 && !got.limits[0].warn.present);
    assert_string_equal(got.limits[1].name, "gpu_load");
    assert_int_equal(fixture_resolve(fixture, &budget, "unlisted").limit_count, 3);
}

FIXTURE_TEST(defaults_apply_and_are_told_from_given_values)
{
    struct budget budget = fixture_budget(fixture, HEAD "scenes: {s: {duration: 20 s}}");
    struct scene plain = fixture_resolve(fixture, &budget, "other").scene;
    assert_true(plain.target_fps == 60 && plain.warmup_s == 5 && plain.duration_s == 20);
    assert_true(plain.width == 2280 && plain.height == 1080 && plain.repeat == 1);
    assert_true(plain.launch.kind == LAUNCH_LAUNCHER && !plain.ready_logcat && !plain.package);
    assert_true(!plain.duration_given && !plain.call_stacks);
    struct scene given = fixture_resolve(fixture, &budget, "s").scene;
    assert_true(given.duration_given);
    assert_near(budget_min_change(&budget, "fps"), 0.05, 1e-12);
}

FIXTURE_TEST(every_launch_form_is_read_and_replaces_the_inherited_one)
{
    struct budget budget = fixture_budget(
        fixture,
        HEAD "launch: {activity: .Main, extras: {a: 1}}\nscenes:\n"
             "  loop: {launch: {scenario: 2, activity: .Loop}}\n"
             "  link: {launch: {link: 'sky://a?b=1'}}\n"
             "  command: {launch: {command: monkey 1}}\n  launcher: {launch: launcher}\n"
             "  extras: {launch: {extras: {a: -3, b: 1.5, c: True, d: '7', e: 007, f: ''}}}");
    struct launch loop = fixture_resolve(fixture, &budget, "loop").scene.launch;
    assert_true(loop.kind == LAUNCH_GAME_LOOP && loop.scenario == 2 && loop.extra_count == 0);
    assert_string_equal(loop.activity, ".Loop");
    assert_int_equal(fixture_resolve(fixture, &budget, "link").scene.launch.kind, LAUNCH_LINK);
    assert_int_equal(fixture_resolve(fixture, &budget, "command").scene.launch.kind,
                     LAUNCH_COMMAND);
    assert_int_equal(fixture_resolve(fixture, &budget, "launcher").scene.launch.kind,
                     LAUNCH_LAUNCHER);
    assert_int_equal(fixture_resolve(fixture, &budget, "other").scene.launch.kind, LAUNCH_ACTIVITY);

    static const struct launch_extra expected[] = {
        {"a", "-3", EXTRA_INTEGER}, {"b", "1.5", EXTRA_FLOAT}, {"c", "true", EXTRA_BOOLEAN},
        {"d", "7", EXTRA_TEXT},     {"e", "007", EXTRA_TEXT},  {"f", "", EXTRA_TEXT}};
    struct launch launch = fixture_resolve(fixture, &budget, "extras").scene.launch;
    assert_int_equal(launch.extra_count, ARRAY_LENGTH(expected));
    for (size_t i = 0; i < ARRAY_LENGTH(expected); i++) {
        assert_string_equal(launch.extras[i].key, expected[i].key);
        assert_string_equal(launch.extras[i].value, expected[i].value);
        assert_int_equal(launch.extras[i].type, expected[i].type);
    }
}

FIXTURE_TEST(ready_is_inherited_key_by_key)
{
    struct budget budget = fixture_budget(fixture, HEAD "ready: loaded\nscenes:\n"
                                                        "  slow: {ready: {timeout: 5 min}}\n"
                                                        "  menu: {ready: off}\n");
    struct scene slow = fixture_resolve(fixture, &budget, "slow").scene;
    assert_string_equal(slow.ready_logcat, "loaded");
    assert_true(slow.ready_timeout_s == 300);
    assert_null(fixture_resolve(fixture, &budget, "menu").scene.ready_logcat);
}

FIXTURE_TEST(extends_merges_by_specificity_and_keeps_each_files_places)
{
    assert_true(
        folder_create(path_join(&fixture->arena, fixture->folder, "studio"), &fixture->err));
    fixture_file(fixture, "studio/root.yaml", "setup: [first, {push: a.obb, to: /sdcard/a}]\n");
    fixture_file(fixture, "studio/base.yaml",
                 "extends: root.yaml\npackage: com.studio\nbudgets:\n  overdraw: 9\n  mine: 5 ms\n"
                 "devices: {low: {target_fps: 30}}\nscenes: {menu: {repeat: 2}, intro: }\n"
                 "metrics: {mine: fps}\n");
    struct budget budget = fixture_budget(
        fixture,
        "title: T\nextends: [studio/base.yaml, studio/root.yaml]\ntarget_fps: 120\n"
        "budgets: {overdraw: 2}\nsetup: last\nscenes: {intro: off, menu: {warmup: 1}, s: }\n"
        "metrics: {mine: {formula: 1000 / fps, unit: ms, worse: lower}}\n");
    assert_string_equal(fixture_resolve(fixture, &budget, "other").scene.package, "com.studio");
    assert_int_equal(budget.scene_names.count, 2);
    assert_false(text_list_contains(&budget.scene_names, "intro"));
    assert_int_equal(budget.setup_count, 3);
    assert_string_equal(budget.setup[1].push,
                        path_join(&fixture->arena, fixture->folder, "studio/a.obb"));
    assert_string_equal(budget.setup[2].command, "last");
    assert_int_equal(budget.metrics.count, 1);

    struct scene_budget got = fixture_resolve(fixture, &budget, "menu");
    assert_true(got.scene.target_fps == 30 && got.scene.repeat == 2 && got.scene.warmup_s == 1);
    assert_true(got.limits[0].max.value == 2 && got.limits[1].min.value == 5);
    assert_contains(got.limits[0].position.file, "/b.yaml");
    assert_contains(got.limits[1].position.file, "/studio/base.yaml");
    assert_int_equal(got.limits[1].position.line, 5);
}

FIXTURE_TEST(a_scene_that_was_turned_off_starts_afresh)
{
    fixture_file(fixture, "studio.yaml", "scenes: {intro: {repeat: 5}}");
    fixture_file(fixture, "series.yaml", "extends: studio.yaml\nscenes: {intro: off}");
    struct scene got =
        resolve(fixture, HEAD "extends: series.yaml\nscenes: {intro: {warmup: 1 s}}", "intro")
            .scene;
    assert_true(got.repeat == 1 && got.warmup_s == 1);
}

FIXTURE_TEST(the_closest_entry_gives_a_metrics_min_change)
{
    fixture_file(fixture, "studio.yaml",
                 "regressions:\n  min_change: 7%\n  metrics: {fps: {min_change: 1%}, "
                 "fps.min: {min_change: 9%}, '*bandwidth*': {min_change: 10%}}\n");
    struct budget budget = fixture_budget(
        fixture, HEAD "extends: studio.yaml\nregressions:\n  metrics: {fps: {min_change: 2%}, "
                      "bandwidth: {min_change: 3%}, '*width': {min_change: 4%}}\n");
    static const struct {
        const char *metric;
        double expected;
    } cases[] = {
        {"fps", .02},       {"fps.p50", .02},           {"fps@25min-end", .02},
        {"fps.min", .09},   {"fps.min@25min-end", .09}, {"fps_of_menus", .07},
        {"bandwidth", .03}, {"read_bandwidth", .04},    {"read_bandwidth.p95", .10},
        {"overdraw", .07},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        assert_near(budget_min_change(&budget, cases[i].metric), cases[i].expected, 1e-12);
    assert_near(budget_min_change(NULL, "fps"), 0.05, 1e-12);
}

FIXTURE_TEST(the_settings_for_pull_requests_are_inherited_and_overridden)
{
    struct budget plain = fixture_budget(fixture, HEAD);
    assert_true(!plain.fail_on_new && !plain.fallback_branch && !plain.repo_url);

    fixture_file(fixture, "studio.yaml",
                 "repo_url: https://git.example.com/sky/\npull_requests: {fail_on: new}\n"
                 "regressions: {fallback_branch: develop}\n");
    struct budget heir =
        fixture_budget(fixture, HEAD "extends: studio.yaml\nregressions: {min_change: 2%}\n");
    assert_true(heir.fail_on_new);
    assert_string_equal(heir.fallback_branch, "develop");
    assert_string_equal(heir.repo_url, "https://git.example.com/sky");
    assert_false(
        fixture_budget(fixture, HEAD "extends: studio.yaml\npull_requests: {fail_on: all}\n")
            .fail_on_new);
}

RUN_TESTS(FIXTURE_CASE(the_closest_entry_gives_a_metrics_min_change),
          FIXTURE_CASE(the_settings_for_pull_requests_are_inherited_and_overridden),
          FIXTURE_CASE(a_scene_that_was_turned_off_starts_afresh),
          FIXTURE_CASE(auto_follows_the_profile_and_the_target),
          FIXTURE_CASE(auto_sees_overrides_more_specific_than_itself),
          FIXTURE_CASE(a_bare_value_and_a_warning_lie_on_the_right_side),
          FIXTURE_CASE(the_most_specific_level_wins),
          FIXTURE_CASE(an_override_replaces_a_limit_whole_and_off_removes_it),
          FIXTURE_CASE(defaults_apply_and_are_told_from_given_values),
          FIXTURE_CASE(every_launch_form_is_read_and_replaces_the_inherited_one),
          FIXTURE_CASE(ready_is_inherited_key_by_key),
          FIXTURE_CASE(extends_merges_by_specificity_and_keeps_each_files_places))
