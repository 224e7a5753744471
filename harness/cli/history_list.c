#include "cli/history_selection.h"
#include "report/history_contents.h"

static bool run(const struct invocation *call, enum exit_code *code, struct error *err)
{
    (void)code;
    struct selection selection = selection_from_flags(call);
    struct selected selected;
    struct history *history = history_open(flag_text(call, &flag_history), HISTORY_VERIFY, err);
    bool ok = history && history_select(history, &selection, &selected, err);
    if (ok) {
        selected_print(call->out, arena_printf(call->arena, "In %s", history_name(history)),
                       &selected);
        print_shared_series(call, selected.shared_series);
        ok = invocation_emit_json(call, selected_to_json(&selected), err);
    }
    history_close(history);
    return ok;
}

const struct command command_history_list = {
    .name = "history list",
    .summary = "show the titles, branches, devices, scenes, metrics and runs of a history",
    .description = "The flags narrow the list as they select for 'history delete'. The text shows "
                   "the newest runs, and the JSON has every run and series.",
    .required = FLAGS(&flag_history),
    .flags = FLAGS(SELECTION_FLAGS),
    .examples = EXAMPLES("gfxbudget history list --history history.db",
                         "gfxbudget history list --history history.db --date 2026-03-04"),
    .run = run,
};
