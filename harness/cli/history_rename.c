#include "base/terminal.h"
#include "cli/history_selection.h"
#include "history/upkeep.h"

static const struct flag old_names[] = {
    [SELECT_TITLE] = {"--title", "OLD", "the title to rename; beside another name, only this title",
                      false},
    [SELECT_DEVICE] = {"--device", "OLD", "the device to rename", false},
    [SELECT_SCENE] = {"--scene", "OLD", "the scene to rename", false},
    [SELECT_METRIC] = {"--metric", "OLD", "the metric to rename, with its statistics", false},
};
static const struct flag flag_new_name = {"--to", "NEW", "the new name", false};
static const struct flag flag_exact = {"--exact", NULL,
                                       "take only this spelling of the old title or device", false};

static bool read_request(const struct invocation *call, struct rename_request *request,
                         struct error *err)
{
    const char *title = flag_text(call, &old_names[SELECT_TITLE]);
    *request = (struct rename_request){SELECT_TITLE, title, .to = flag_text(call, &flag_new_name),
                                       .is_exact = flag_given(call, &flag_exact)};
    for (enum selector selector = SELECT_DEVICE; selector <= SELECT_METRIC; selector++) {
        if (!flag_given(call, &old_names[selector]))
            continue;
        if (request->selector != SELECT_TITLE)
            return error_usage(err, "%s and %s cannot be renamed at once",
                               old_names[request->selector].name, old_names[selector].name);
        request->selector = selector;
        request->from = flag_text(call, &old_names[selector]);
        request->only_title = title;
    }
    return request->from ||
           error_usage(err, "'history rename' needs --scene, --device, --metric or --title");
}

static bool report(const struct invocation *call, const struct rename_request *request,
                   const struct rename_plan *plan, struct error *err)
{
    bool dry_run = flag_given(call, &flag_dry_run);
    terminal_line(call->out, TONE_PLAIN, 0, "%s the %s '%s' to '%s' in %zu series%s",
                  dry_run ? "Would rename" : "Renamed", selector_names[request->selector],
                  request->from, request->to, plan->series, dry_run ? "; nothing was changed" : "");
    if (plan->joined)
        terminal_line(call->out, TONE_PLAIN, 0,
                      "Series joined with one of the new name: %zu. Values that both had: %zu",
                      plan->joined, plan->duplicates);
    print_shared_series(call, plan->shared_series);
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", 1);
    json_add_flag(json, "dry_run", dry_run);
    json_add_number(json, "renamed", (double)plan->series);
    json_add_number(json, "joined", (double)plan->joined);
    json_add_number(json, "known", (double)plan->duplicates);
    return invocation_emit_json(call, json, err);
}

static bool run(const struct invocation *call, enum exit_code *code, struct error *err)
{
    (void)code;
    struct rename_request request;
    struct rename_plan plan;
    if (!read_request(call, &request, err))
        return false;
    struct history *history = open_history_to_change(call, err);
    bool ok = history && history_plan_rename(history, &request, &plan, err);
    if (ok && !flag_given(call, &flag_dry_run)) {
        history_rename(history, &plan);
        ok = history_commit(history, err);
    }
    history_close(history);
    return ok && report(call, &request, &plan, err);
}

const struct command command_history_rename = {
    .name = "history rename",
    .summary = "give a scene, device, metric or title another name in a history",
    .description = "Where the new name has values already, the two series become one. If they have "
                   "different values for the same run, or different units, nothing is renamed.",
    .required = FLAGS(&flag_history, &flag_new_name),
    .flags = FLAGS(&old_names[SELECT_SCENE], &old_names[SELECT_DEVICE], &old_names[SELECT_METRIC],
                   &old_names[SELECT_TITLE], &flag_exact, &flag_dry_run),
    .examples = EXAMPLES("gfxbudget history rename --history history.db --scene forest --to woods"),
    .run = run,
};
