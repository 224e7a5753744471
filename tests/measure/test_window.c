#include "measure/window.h"

#include "measure/recording.h"

static bool try_to_find(struct recording *rec, struct window_list *windows)
{
    return windows_find(&rec->request, &rec->capture.outline, &rec->arena, windows, &rec->err);
}

static struct window only_window(struct recording *rec)
{
    struct window_list windows;
    assert_succeeds(try_to_find(rec, &windows), rec->err);
    assert_int_equal(windows.count, 1);
    return windows.items[0];
}

#define assert_span(actual, from_s, to_s)                                                          \
    do {                                                                                           \
        struct span span_ = (actual);                                                              \
        assert_int_equal(span_.start_ns, at(from_s));                                              \
        assert_int_equal(span_.end_ns, at(to_s));                                                  \
    } while (0)

RECORDING_TEST(without_markers_the_window_is_open_from_the_first_sample)
{
    struct window window = only_window(rec);
    assert_null(window.marker);
    assert_null(window.fault);
    assert_int_equal(window.spans[0].start_ns, at(0));
    assert_false(window_length_s(&window).present);
    assert_false(window.expected_s.present);
}

RECORDING_TEST(each_name_is_a_scene_and_one_can_be_picked)
{
    add_marker(rec, "menu", 0, 1);
    add_marker(rec, "forest", 2, 5);
    struct window_list windows;
    assert_true(try_to_find(rec, &windows));
    assert_int_equal(windows.count, 2);
    assert_string_equal(windows.items[0].marker, "menu");

    rec->request.options.scene = "forest";
    assert_span(only_window(rec).spans[0], 2, 5);
    rec->request.options.scene = "cave";
    assert_false(try_to_find(rec, &windows));
    assert_contains(rec->err.message, "it marks 'menu', 'forest'");
}

RECORDING_TEST(a_recurring_marker_joins_spans_that_touch_and_skips_the_time_between)
{
    add_marker(rec, "forest", 7, 8);
    add_marker(rec, "forest", 1, 3);
    add_marker(rec, "forest", 1.5, 2);
    add_marker(rec, "forest", 3, 4);
    struct window window = only_window(rec);
    assert_int_equal(window.span_count, 2);
    assert_span(window.spans[0], 1, 4);
    assert_span(window.spans[1], 7, 8);
    assert_near(window_length_s(&window).value, 3 + 1, 0);
    assert_int_equal(window_elapsed_ns(&window, 1, at(7.5)), 3500000000);
    assert_int_equal(window_overlap_ns(&window, during(3, 7.25)), 1250000000);
}

RECORDING_TEST(a_window_holds_its_start_but_not_its_end)
{
    add_marker(rec, "forest", 1, 2);
    struct window window = only_window(rec);
    assert_false(window_touches(&window, (struct span){at(1) - 1, at(1) - 1}));
    assert_true(window_touches(&window, during(1, 1)));
    assert_true(window_touches(&window, (struct span){at(2) - 1, at(2) - 1}));
    assert_false(window_touches(&window, during(2, 2)));
    assert_false(window_touches(&window, during(0, 1)));
    assert_true(window_touches(&window, (struct span){at(0), at(1) + 1}));
}

RECORDING_TEST(from_and_to_count_from_the_first_sample)
{
    add_marker(rec, "forest", 2, 8);
    rec->request.options.from_s = optional_of(3);
    assert_span(only_window(rec).spans[0], 3, 8);
    rec->request.options.to_s = optional_of(4.5);
    assert_span(only_window(rec).spans[0], 3, 4.5);

    rec->request.options.from_s = optional_of(0);
    rec->request.options.to_s = optional_of(2);
    assert_contains(only_window(rec).fault, "nothing of the scene lies between --from and --to");
    rec->request.options.from_s = optional_of(2);
    struct window_list windows;
    assert_false(try_to_find(rec, &windows));
    assert_int_equal(rec->err.kind, ERROR_USAGE);
}

RECORDING_TEST(from_shortens_the_stated_duration_and_to_replaces_it)
{
    rec->needs.duration_s = optional_of(10);
    rec->request.options.from_s = optional_of(4);
    assert_near(only_window(rec).expected_s.value, 10 - 4, 0);
    rec->request.options.to_s = optional_of(5);
    assert_near(only_window(rec).expected_s.value, 5 - 4, 0);
}

RECORDING_TEST(markers_must_enclose_nine_tenths_of_the_stated_duration)
{
    add_marker(rec, "forest", 0, 9);
    rec->needs.duration_s = optional_of(10);
    assert_null(only_window(rec).fault);
    rec->needs.duration_s = optional_of(10.001);
    assert_contains(only_window(rec).fault, "enclose only 9 s");
}

RECORDING_TEST(a_scene_that_never_ends_needs_a_duration)
{
    add_marker(rec, "forest", 1, INFINITY);
    assert_contains(only_window(rec).fault, "begins but never ends");
    rec->needs.duration_s = optional_of(5);
    assert_null(only_window(rec).fault);
}

RECORDING_TEST(in_a_run_the_scene_may_have_begun_before_the_recording)
{
    rec->request.recorded_s = optional_of(10);
    rec->request.options.scene = "forest";
    outline_add_end(&rec->capture.outline, "forest", at(6), &rec->arena);
    assert_span(only_window(rec).spans[0], 0, 6);
    add_marker(rec, "forest", 8, INFINITY);
    assert_span(only_window(rec).spans[1], 8, 10);
}

RECORDING_TEST(in_a_run_another_scene_may_begin_only_in_the_last_tenth)
{
    rec->request.recorded_s = optional_of(10);
    rec->request.options.scene = "forest";
    add_marker(rec, "menu", 9, INFINITY);
    assert_span(only_window(rec).spans[0], 0, 9);
    rec->capture.outline.markers[0].span = during(8.99, 8.99);
    struct window_list windows;
    assert_false(try_to_find(rec, &windows));
    assert_contains(rec->err.message, "no scene 'forest'");
}

RECORDING_TEST(a_capture_may_mark_256_scenes)
{
    struct window_list windows;
    for (int i = 0; i < 256; i++)
        add_marker(rec, arena_printf(&rec->arena, "scene %d", i), i, i + 1);
    assert_true(try_to_find(rec, &windows));
    add_marker(rec, "one more", 256, 257);
    assert_false(try_to_find(rec, &windows));
    assert_contains(rec->err.message, "more than 256 scenes");
}

RECORDING_TEST(a_key_needs_detail_of_the_metrics_in_its_formula)
{
    ask_for(rec, "power");
    ask_for(rec, "bytes_per_frame.p95");
    struct window window = only_window(rec);
    const struct gpu *gpu = &rec->request.profile->gpu;
    window_plan_details(&window, gpu_formulas_link(gpu, NULL, &rec->arena, &rec->err), &rec->arena);
    assert_int_equal(window_detail(&window, NAMES("cpu_load")), DETAIL_TOTAL);
    assert_int_equal(window_detail(&window, NAMES("cpu_load", "power")), DETAIL_TIMELINE);
    assert_int_equal(window_detail(&window, NAMES("fps", "power")), DETAIL_BUCKETS);
}

RUN_TESTS(RECORDING_CASE(without_markers_the_window_is_open_from_the_first_sample),
          RECORDING_CASE(each_name_is_a_scene_and_one_can_be_picked),
          RECORDING_CASE(a_recurring_marker_joins_spans_that_touch_and_skips_the_time_between),
          RECORDING_CASE(a_window_holds_its_start_but_not_its_end),
          RECORDING_CASE(from_and_to_count_from_the_first_sample),
          RECORDING_CASE(from_shortens_the_stated_duration_and_to_replaces_it),
          RECORDING_CASE(markers_must_enclose_nine_tenths_of_the_stated_duration),
          RECORDING_CASE(a_scene_that_never_ends_needs_a_duration),
          RECORDING_CASE(in_a_run_the_scene_may_have_begun_before_the_recording),
          RECORDING_CASE(in_a_run_another_scene_may_begin_only_in_the_last_tenth),
          RECORDING_CASE(a_capture_may_mark_256_scenes),
          RECORDING_CASE(a_key_needs_detail_of_the_metrics_in_its_formula))
