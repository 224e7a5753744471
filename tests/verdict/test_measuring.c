#include "support/fixture_config.h"

#include "verdict/measuring.h"

/* One second of a Mali GPU that is active for so many cycles. */
static void add_capture(struct fixture *fixture, struct manifest *manifest, int repeat, int cycles)
{
    const char *name = arena_printf(&fixture->arena, "%d.csv", repeat);
    fixture_file(fixture, name,
                 arena_printf(&fixture->arena,
                              "Index (s),Mali GPU Cycles:GPU active\n0,%d\n0.5,%d\n", cycles / 2,
                              cycles / 2));
    struct attempt_record record = manifest_begin_attempt(
        manifest, &(struct capture_task){manifest->plan.jobs, BUILD_CANDIDATE, repeat});
    file_list_add(&record.files, &fixture->arena, ROLE_COUNTERS, name);
    assert_succeeds(manifest_add(manifest, &record, &fixture->err), fixture->err);
}

static double gpu_load(const struct input *input)
{
    assert_succeeds(input->error.kind == ERROR_NONE, input->error);
    assert_null(input->scenes.items[0].error);
    return measurement_value(&input->scenes.items[0], "gpu_load").value;
}

FIXTURE_TEST(a_second_round_reads_only_the_new_capture)
{
    struct profile profile = fixture_profile(fixture, R15_YAML);
    struct budget budget =
        fixture_budget(fixture, "title: T\nduration: 1 s\nbudgets: {gpu_load: watch}\n");
    struct job job = {&profile, fixture_resolve(fixture, &budget, "forest").scene, 1};
    struct plan plan = {"T", &profile, 1, &job, 1, .shard = 1, .shard_count = 1};
    struct manifest manifest;
    assert_succeeds(manifest_create(&manifest, fixture->folder, &plan, &fixture->err),
                    fixture->err);
    struct judge_request request = {.sources = {&fixture->folder, 1}, .budget = &budget};
    struct inputs inputs = {0};
    add_capture(fixture, &manifest, 1, 85000000);
    assert_succeeds(inputs_measure(&inputs, &request, &fixture->arena, &fixture->err),
                    fixture->err);

    fixture_file(fixture, "1.csv", "no longer a capture");
    add_capture(fixture, &manifest, 2, 170000000);
    assert_succeeds(inputs_measure(&inputs, &request, &fixture->arena, &fixture->err),
                    fixture->err);
    assert_int_equal(inputs.count, 2);
    assert_near(gpu_load(&inputs.items[0]), 10, 1e-9);
    assert_near(gpu_load(&inputs.items[1]), 20, 1e-9);

    struct inputs afresh = {0};
    assert_succeeds(inputs_measure(&afresh, &request, &fixture->arena, &fixture->err),
                    fixture->err);
    assert_int_equal(afresh.items[0].error.kind, ERROR_UNMEASURED);
    manifest_release(&manifest);
}

FIXTURE_TEST(the_captures_of_a_run_share_their_texts)
{
    struct profile profile = fixture_profile(fixture, R15_YAML);
    struct budget budget = fixture_budget(fixture, "title: T\nbudgets: {overdraw: watch}\n");
    struct judge_request request = {.budget = &budget, .profile = &profile};
    const char *capture = "Index (s),Mali GPU Cycles:GPU active\n0,9\n0.5,9\n";
    text_list_add(&request.sources, &fixture->arena, fixture_file(fixture, "a.csv", capture));
    text_list_add(&request.sources, &fixture->arena, fixture_file(fixture, "b.csv", capture));
    struct inputs inputs = {0};
    assert_succeeds(inputs_measure(&inputs, &request, &fixture->arena, &fixture->err),
                    fixture->err);
    struct metric_key key = {.metric = metric_find("overdraw", NULL)};
    const char *reason = measurement_find(inputs.items[0].scenes.items, key)->reason;
    assert_non_null(reason);
    assert_ptr_equal(measurement_find(inputs.items[1].scenes.items, key)->reason, reason);
}

RUN_TESTS(FIXTURE_CASE(the_captures_of_a_run_share_their_texts),
          FIXTURE_CASE(a_second_round_reads_only_the_new_capture))
