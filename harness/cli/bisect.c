#include "runner/bisect.h"
#include "base/file.h"
#include "base/terminal.h"
#include "bisect/journal.h"
#include "cli/judging.h"
#include "config/names.h"
#include "report/bisect/reports.h"

enum { DEFAULT_FETCH_TIMEOUT_S = 3600 };

static const struct flag flag_good = {"--good", "COMMIT", "a commit from before the regression",
                                      false};
static const struct flag flag_bad = {"--bad", "COMMIT", "a later commit that has it", false};
static const struct flag flag_one_scene = {"--scene", "NAME", "the scene to capture", false};
static const struct flag flag_metric = {"--metric", "NAME",
                                        "the figure that got worse, as the budget names it", false};
static const struct flag flag_fetch = {
    "--fetch", "COMMAND", "puts $GFXBUDGET_COMMIT's build into $GFXBUDGET_BUILD_DIR", false};
static const struct flag flag_device_name = {
    "--device", "NAME", "the one to search on, if --devices holds several", false};
static const struct flag flag_pass = {"--pass", "NAME",
                                      "follow the metric of this render pass, on the host", false};
static const struct flag flag_fetch_timeout = {
    "--fetch-timeout", "SECONDS", "how long one --fetch may take; by default an hour", false};
static const struct flag flag_resume_search = {
    "--resume", NULL, "keep the captures in --out and go on from them", false};

static bool choose_profile(const struct invocation *call, const struct profile **chosen,
                           struct error *err)
{
    struct text_list sources = flag_texts(call, &flag_devices);
    struct profile *profiles = NULL;
    size_t count = 0;
    for (size_t i = 0; i < sources.count; i++)
        if (!profiles_load(&profiles, &count, sources.items[i], call->arena, err))
            return false;
    const char *wanted = flag_text(call, &flag_device_name);
    struct text_list names = {0};
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        text_list_add(&names, call->arena, profiles[i].name);
        if (!wanted || names_match(wanted, profiles[i].name)) {
            *chosen = &profiles[i];
            matches++;
        }
    }
    return matches == 1 ||
           error_usage(err, "a search runs on one device; give --device with one of: %s",
                       text_list_join(names, ", ", call->arena));
}

static bool read_request(const struct invocation *call, struct bisect_request *request,
                         struct error *err)
{
    struct optional timeout = {0};
    if (!flag_quantity(call, &flag_fetch_timeout, UNIT_SECONDS, &timeout, err))
        return false;
    if (timeout.present && timeout.value == 0)
        return error_usage(err, "--fetch-timeout must be more than 0");
    *request = (struct bisect_request){
        .run = {.plan = {.scene_patterns = flag_texts(call, &flag_one_scene),
                         .tools = {flag_text(call, &flag_gatord), flag_text(call, &flag_producer)},
                         .repeat = 1},
                .farm_path = flag_text(call, &flag_farm),
                .folder = flag_text(call, &flag_out),
                .resume = flag_given(call, &flag_resume_search),
                .progress = stderr,
                .cancel = call->cancel},
        .good = flag_text(call, &flag_good),
        .bad = flag_text(call, &flag_bad),
        .metric = flag_text(call, &flag_metric),
        .pass = flag_text(call, &flag_pass),
        .fetch_command = flag_text(call, &flag_fetch),
        .fetch_timeout_s = timeout.present ? timeout.value : DEFAULT_FETCH_TIMEOUT_S};
    struct run_request *run = &request->run;
    if (!choose_profile(call, &run->plan.profile, err) ||
        !judging_prepare(call, &run->judging, err))
        return false;
    run->plan.budget = run->judging.budget;
    return true;
}

static bool run_bisect(const struct invocation *call, enum exit_code *code, struct error *err)
{
    struct bisect_request request = {0};
    struct bisection bisection = {0};
    if (!read_request(call, &request, err) ||
        !bisect_execute(&bisection, &request, call->arena, err))
        return false;
    *code = bisection_first_bad(&bisection) ? EXIT_PASSED : EXIT_UNMEASURED;
    const char *folder = request.run.folder;
    bool written = bisection_write_reports(&bisection, folder, err);
    bisection_print(&bisection, call->out);
    if (!written)
        return false;
    fputc('\n', call->out);
    terminal_line(call->out, TONE_PLAIN, 0,
                  "Report: %s, with " BISECT_JSON " and " BISECT_SUMMARY " beside it",
                  path_join(call->arena, folder, BISECT_PAGE));
    return invocation_emit_json(call, bisection_json(&bisection), err);
}

const struct command command_bisect = {
    .name = "bisect",
    .summary = "find the commit that made a figure worse",
    .description =
        "Searches the commits between --good and --bad in the Git repository of the current "
        "folder, on one phone or on the host. It checks nothing out: --fetch is a shell command "
        "that fills the folder $GFXBUDGET_BUILD_DIR with the build of $GFXBUDGET_COMMIT, which is "
        "the APKs and expansion files for a phone, and the Linux build for the host. Builds that "
        "are missing or crash are stepped around. It exits with 0 when it has confirmed one commit "
        "against its parent, and otherwise lists the candidates and exits with 3.",
    .required = FLAGS(&flag_good, &flag_bad, &flag_budget, &flag_devices, &flag_one_scene,
                      &flag_metric, &flag_fetch, &flag_out),
    .flags = FLAGS(&flag_device_name, &flag_pass, &flag_farm, &flag_resume_search,
                   &flag_fetch_timeout, &flag_gatord, &flag_producer),
    .examples = EXAMPLES(
        "gfxbudget bisect --good v1.3 --bad main --budget skyforge.yaml --devices oppo-r15 "
        "--scene forest --metric overdraw --fetch ./fetch-build --out bisect"),
    .out_folder = &(const struct out_folder){journal_files, false, NULL},
    .own_reports = GLOBS(BISECT_JSON, BISECT_SUMMARY, BISECT_PAGE),
    .handles_signals = true,
    .run = run_bisect,
};
