#include "base/terminal.h"
#include "cli/flags.h"
#include "config/budget.h"
#include "history/csv.h"

static const struct flag flag_row_title = {"--title", "NAME", "the title of rows that name none",
                                           false};
static const struct flag flag_row_branch = {"--branch", "NAME", "the branch of rows that name none",
                                            false};
static const struct flag flag_newest_first = {
    "--newest-first", NULL,
    "the file lists runs of one date newest first; by default its other dates tell", false};

static const struct flag flag_own_metrics = {
    "--budget", "FILE", "a budget file, for the units of the metrics that it defines", false};

static void print_remarks(const struct invocation *call, const struct import_outcome *outcome)
{
    if (outcome->order_assumed)
        terminal_line(
            stderr, TONE_WARN, 0,
            "warning: the dates do not show the order of the runs, so they were taken as oldest "
            "first; if that is wrong, import into a new history with --newest-first");
    if (outcome->doubts)
        terminal_line(stderr, TONE_WARN, 0,
                      "warning: %s: %s. The file has the form of an export, so such values (%zu) "
                      "were taken in their metric's own unit; if that is wrong, remove them with "
                      "'history delete'",
                      call->operands.items[0], outcome->first_doubt, outcome->doubts);
    if (outcome->new_metrics.count)
        terminal_line(call->out, TONE_PLAIN, 0,
                      "Columns taken as metrics of your own, worse when higher: '%s'",
                      text_list_join(outcome->new_metrics, "', '", call->arena));
    if (outcome->left_out.count)
        terminal_line(call->out, TONE_PLAIN, 0, "Columns left out, as they hold text: '%s'",
                      text_list_join(outcome->left_out, "', '", call->arena));
}

static bool run(const struct invocation *call, enum exit_code *code, struct error *err)
{
    const char *budget_path = flag_text(call, &flag_own_metrics);
    struct budget budget = {0};
    struct import_request request = {.csv_path = call->operands.items[0],
                                     .history_path = flag_text(call, &flag_history),
                                     .title = flag_text(call, &flag_row_title),
                                     .branch = flag_text(call, &flag_row_branch),
                                     .own_metrics = &budget.metrics,
                                     .newest_first = flag_given(call, &flag_newest_first)};
    struct import_outcome outcome;
    *code = EXIT_PASSED;
    if (budget_path && !budget_load(&budget, budget_path, call->arena, err))
        return false;
    if (!history_import(&request, &outcome, call->arena, err))
        return false;
    struct row_counts totals = outcome.totals;
    print_remarks(call, &outcome);
    terminal_line(call->out, TONE_PLAIN, 0, "Values imported into %s: %zu new, %zu there already",
                  request.history_path, totals.added, totals.known);
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", 1);
    json_add_number(json, "imported", (double)totals.added);
    json_add_number(json, "known", (double)totals.known);
    return invocation_emit_json(call, json, err);
}

const struct command command_history_import = {
    .name = "history import",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "add the rows of a CSV file to a history",
    .description =
        "The file needs the columns date, commit, device and scene, and then either a column for "
        "each metric, or the two columns metric and value. It may have title, branch and the "
        "others that 'history export' writes. A unit stands in the cell, in a column named unit, "
        "or in the header, as in 'bandwidth (GB/s)'. A value whose unit is in doubt is refused. A "
        "row without a title or branch counts for all of them. One bad row imports nothing, and "
        "importing a file again changes nothing. A missing history is created.",
    .required = FLAGS(&flag_history),
    .flags = FLAGS(&flag_row_title, &flag_row_branch, &flag_own_metrics, &flag_newest_first),
    .examples = EXAMPLES("gfxbudget history import nights.csv --history history.db"),
    .run = run,
};
