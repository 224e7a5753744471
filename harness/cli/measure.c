#include "cli/judging.h"
#include "report/print.h"

static const struct flag flag_counters = {
    "--counters", NULL, "also print every raw counter, under the capture's own name", false};

static bool run_measure(const struct invocation *call, enum exit_code *code, struct error *err)
{
    struct judge_request request;
    struct result result;
    if (!judging_prepare(call, &request, err))
        return false;
    request.options.counters = flag_given(call, &flag_counters);
    if (!judging_run(call, &request, &result, err))
        return false;
    *code = judging_exit_code(&result);
    report_print_metrics(&result, call->out);
    return invocation_emit_result(call, &result, err);
}

const struct command command_measure = {
    .name = "measure",
    .operands = "CAPTURE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "print every metric that a capture holds",
    .description = "Prints every metric that a capture or run folder holds, and what limits each "
                   "scene, with no budget. A capture needs --device.",
    .flags = FLAGS(&flag_device, &flag_counters, WINDOW_FLAGS, &flag_jobs),
    .examples = EXAMPLES("gfxbudget measure forest.csv --device galaxy-s10 --fps 60",
                         "gfxbudget measure boss.pftrace --device phone.yaml --counters --json -"),
    .run = run_measure,
};
