#include "cli/judging.h"
#include "report/json.h"
#include "report/print_diff.h"

static bool measure_side(const struct invocation *call, struct judge_request request, size_t side,
                         struct result *result, struct error *err)
{
    request.sources = (struct text_list){.items = &call->operands.items[side], .count = 1};
    return judging_run(call, &request, result, err);
}

static bool measure_sides(const struct invocation *call, struct judge_request request,
                          struct result *before, struct result *after, struct error *err)
{
    if (call->operands.count == 2)
        return measure_side(call, request, 0, before, err) &&
               measure_side(call, request, 1, after, err);
    if (!measure_side(call, request, 0, after, err))
        return false;
    /* A folder that cannot be read has its own error to tell. */
    if (diff_baseline_half(after, call->arena, before) || after->errors.count)
        return true;
    return error_usage(err,
                       "'%s' holds no baseline build; give OLD and NEW, or the folder of a run "
                       "with --baseline-apk or --baseline-build",
                       call->operands.items[0]);
}

static bool run_diff(const struct invocation *call, enum exit_code *code, struct error *err)
{
    struct judge_request request;
    struct result before;
    struct result after;
    if (!judging_prepare(call, &request, err) ||
        !measure_sides(call, request, &before, &after, err))
        return false;
    struct diff diff;
    diff_results(&before, &after, call->arena, &diff);
    *code = diff.errors.count > 0 ? EXIT_UNMEASURED : EXIT_PASSED;
    report_print_diff(&diff, call->out);
    return invocation_emit_json(call, report_diff_json(&diff), err);
}

const struct command command_diff = {
    .name = "diff",
    .operands = "[OLD] NEW",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "say what changed most between two captures or run folders",
    .description = "Compares two captures or run folders, or the baseline build and the candidate "
                   "in the folder of one comparison. Changes are ranked by what they mean "
                   "for the frame's cost, not by percent, and are followed by the functions that "
                   "grew. On the host, each change names the render passes behind it. Captures "
                   "need --device. A change does not fail the command.",
    .flags = FLAGS(&flag_device, WINDOW_FLAGS, &flag_jobs),
    .examples = EXAMPLES("gfxbudget diff before.csv after.csv --device galaxy-s10",
                         "gfxbudget diff last-night tonight --scene forest",
                         "gfxbudget diff pull-request-run"),
    .run = run_diff,
};
