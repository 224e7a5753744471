#include "runner/run.h"
#include "base/memory.h"
#include "cli/judging.h"
#include "runner/preview.h"

enum { FEWEST_PAIRS = 2, MOST_PAIRS = 100 };

static const struct flag flag_apk = {"--apk", "FILE",
                                     "the build to install first; repeat it for split APKs", true};
static const struct flag flag_baseline_apk = {
    "--baseline-apk", "FILE", "compare --apk with this build, in turns on the same phone", true};
static const struct flag flag_obb = {
    "--obb", "FILE", "an expansion file of --apk; repeat it for a patch file", true};
static const struct flag flag_baseline_obb = {"--baseline-obb", "FILE",
                                              "an expansion file of --baseline-apk", true};
static const struct flag flag_build = {
    "--build", "DIR", "the folder of the Linux build, in which the host runs each scene", false};
static const struct flag flag_baseline_build = {
    "--baseline-build", "DIR", "compare --build with this build, on the host", false};
static const struct flag flag_pairs = {
    "--pairs", "N", "with a baseline, capture each build exactly this many times", false};
static const struct flag flag_scenes = {"--scene", "NAME",
                                        "only this scene, or those that match this glob", true};
static const struct flag flag_shard = {
    "--shard", "I/N", "do part I of N of the plan; 'check' merges the parts' folders", false};
static const struct flag flag_resume = {
    "--resume", NULL, "keep the finished captures in --out and make only the rest", false};
static const struct flag flag_dry_run = {
    "--dry-run", NULL, "print the plan and its phone-minutes, and touch no phone", false};

static bool read_pairs(const struct invocation *call, int *pairs, struct error *err)
{
    struct optional given = {0};
    if (!flag_quantity(call, &flag_pairs, UNIT_NUMBER, &given, err))
        return false;
    if (!given.present)
        return true;
    if (!flag_given(call, &flag_baseline_apk) && !flag_given(call, &flag_baseline_build))
        return error_usage(err, "--pairs needs --baseline-apk or --baseline-build");
    if (given.value < FEWEST_PAIRS || given.value > MOST_PAIRS || given.value != (int)given.value)
        return error_usage(err, "--pairs takes a whole number from %d to %d", FEWEST_PAIRS,
                           MOST_PAIRS);
    *pairs = (int)given.value;
    return true;
}

static bool read_builds(const struct invocation *call, struct file_list builds[BUILD_COUNT],
                        struct error *err)
{
    static const struct {
        enum file_role role;
        const struct flag *flags[BUILD_COUNT];
        const struct flag *needs[BUILD_COUNT];
        const char *needed_as;
    } rows[] = {
        {ROLE_APK,
         {&flag_apk, &flag_baseline_apk},
         {NULL, &flag_apk},
         "the build to compare with it"},
        {ROLE_OBB,
         {&flag_obb, &flag_baseline_obb},
         {&flag_apk, &flag_baseline_apk},
         "the build that it belongs to"},
        {ROLE_BUILD_FOLDER,
         {&flag_build, &flag_baseline_build},
         {NULL, &flag_build},
         "the build to compare with it"},
    };
    for (size_t row = 0; row < ARRAY_LENGTH(rows); row++) {
        const struct flag *const *flags = rows[row].flags;
        for (size_t build = 0; build < BUILD_COUNT; build++) {
            const struct flag *needed = rows[row].needs[build];
            if (needed && flag_given(call, flags[build]) && !flag_given(call, needed))
                return error_usage(err, "%s needs %s, %s", flags[build]->name, needed->name,
                                   rows[row].needed_as);
            struct text_list paths = flag_texts(call, flags[build]);
            for (size_t i = 0; i < paths.count; i++)
                file_list_add(&builds[build], call->arena, rows[row].role, paths.items[i]);
        }
    }
    return true;
}

static bool read_request(const struct invocation *call, const struct budget *budget,
                         struct run_request *request, struct error *err)
{
    request->plan = (struct plan_request){
        .budget = budget,
        .device_sources = flag_texts(call, &flag_devices),
        .scene_patterns = flag_texts(call, &flag_scenes),
        .tools = {flag_text(call, &flag_gatord), flag_text(call, &flag_producer)},
        .shard = flag_text(call, &flag_shard),
    };
    request->farm_path = flag_text(call, &flag_farm);
    return read_builds(call, request->plan.builds, err) &&
           read_pairs(call, &request->plan.pairs, err);
}

static bool dry_run(const struct invocation *call, struct run *run, struct error *err)
{
    struct budget budget = {0};
    struct run_request request = {0};
    if (!budget_load(&budget, flag_text(call, &flag_budget), call->arena, err) ||
        !read_request(call, &budget, &request, err) ||
        !run_prepare(run, &request, call->arena, err))
        return false;
    preview_print(&run->plan, &run->farms, call->out);
    return invocation_emit_json(call, preview_json(&run->plan, &run->farms), err);
}

static bool capture(const struct invocation *call, struct run *run, enum exit_code *code,
                    struct error *err)
{
    struct run_request request = {.folder = flag_text(call, &flag_out),
                                  .resume = flag_given(call, &flag_resume),
                                  .progress = stderr,
                                  .cancel = call->cancel};
    if (!request.folder)
        return error_usage(err, "'run' needs --out DIR, the folder for its captures and reports");
    struct result result = {0};
    if (!judging_prepare(call, &request.judging, err) ||
        !read_request(call, request.judging.budget, &request, err) ||
        !run_execute(run, &request, call->arena, &result, err))
        return false;
    /* The history takes the whole run, once it has been resumed. */
    if (cancel_requested(call->cancel))
        request.judging.will_record = false;
    return judging_conclude(call, &request.judging, &result, code, err);
}

static bool run_run(const struct invocation *call, enum exit_code *code, struct error *err)
{
    struct run run = {0};
    bool ok =
        flag_given(call, &flag_dry_run) ? dry_run(call, &run, err) : capture(call, &run, code, err);
    run_release(&run);
    return ok;
}

const struct command command_run = {
    .name = "run",
    .summary = "capture every scene on every device, then check",
    .description =
        "Finds the phones that match the profiles, on local adb or on the farms that --farm and "
        "the profiles name, and shares the scenes out among them. The device 'host' is this "
        "machine, which runs the Linux build on Mesa's software drivers. The captures go into "
        "--out, "
        "replacing an earlier run's, and are judged as 'check' would judge them. A suspected "
        "regression is captured again at once. On Ctrl-C or SIGTERM the phones are given back "
        "and the reports are still written.",
    .required = FLAGS(&flag_budget, &flag_devices),
    .flags = FLAGS(&flag_out, &flag_farm, &flag_apk, &flag_baseline_apk, &flag_obb,
                   &flag_baseline_obb, &flag_build, &flag_baseline_build, &flag_pairs, &flag_scenes,
                   &flag_shard, &flag_resume, &flag_dry_run, &flag_gatord, &flag_producer,
                   &flag_symbols, &flag_jobs, HISTORY_FLAGS),
    .examples = EXAMPLES(
        "gfxbudget run --budget skyforge.yaml --devices devices/ --apk game.apk --out run",
        "gfxbudget run --budget skyforge.yaml --devices devices/ --farm rack.yaml --apk game.apk "
        "--shard 2/4 --out run-2",
        "gfxbudget run --budget skyforge.yaml --devices oppo-r15 --apk pull-request.apk "
        "--baseline-apk main.apk --out run",
        "gfxbudget run --budget skyforge.yaml --devices host --build pull-request/ "
        "--baseline-build main/ --out run",
        "gfxbudget run --budget skyforge.yaml --devices devices/ --scene 'forest*' --dry-run"),
    .out_folder = &(const struct out_folder){run_folder_files, true, &flag_dry_run},
    .handles_signals = true,
    .run = run_run,
};
