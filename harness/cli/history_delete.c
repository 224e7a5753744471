#include "base/terminal.h"
#include "base/text.h"
#include "cli/history_selection.h"
#include "history/upkeep.h"
#include "report/history_contents.h"

static bool report(const struct invocation *call, const struct history *history,
                   const struct selected *selected, struct error *err)
{
    bool dry_run = flag_given(call, &flag_dry_run);
    struct buffer name = {0};
    text_add_shell_quoted(&name, history_name(history));
    selected_print(call->out,
                   arena_printf(call->arena, "%s from %s", dry_run ? "Would delete" : "Deleted",
                                history_name(history)),
                   selected);
    fputc('\n', call->out);
    print_shared_series(call, selected->shared_series);
    terminal_line(call->out, TONE_PLAIN, 0, "%s",
                  dry_run ? "Nothing was changed. Deleting cannot be undone, so keep a copy first:"
                          : "Only merging in an earlier copy brings these back. To keep a copy "
                            "before the next deletion:");
    terminal_line(call->out, TONE_PLAIN, 2, "gfxbudget history merge %s --history copy.db",
                  arena_take_text(call->arena, &name));
    cJSON *json = selected_to_json(selected);
    json_add_flag(json, "dry_run", dry_run);
    return invocation_emit_json(call, json, err);
}

static bool run(const struct invocation *call, enum exit_code *code, struct error *err)
{
    (void)code;
    struct selection selection = selection_from_flags(call);
    if (selection_is_empty(&selection))
        return error_usage(err, "'history delete' needs a selection: --commit, --date, --device, "
                                "--scene, --metric, --branch or --title. To keep a copy, first run "
                                "'gfxbudget history merge HISTORY --history copy.db'");
    struct selected selected;
    struct history *history = open_history_to_change(call, err);
    bool ok = history && history_select(history, &selection, &selected, err);
    if (ok && !flag_given(call, &flag_dry_run)) {
        history_delete(history, &selected);
        ok = history_commit(history, err);
    }
    ok = ok && report(call, history, &selected, err);
    history_close(history);
    return ok;
}

const struct command command_history_delete = {
    .name = "history delete",
    .summary = "remove the selected values from a history",
    .description =
        "A value is removed if it fits every kind of flag that is given, and a flag may be "
        "repeated "
        "to name several. There must be a selection, and it must match something. Deleting cannot "
        "be undone, so look with --dry-run, and keep a copy with 'history merge' or 'history "
        "export'.",
    .required = FLAGS(&flag_history),
    .flags = FLAGS(SELECTION_FLAGS, &flag_dry_run),
    .examples = EXAMPLES(
        "gfxbudget history delete --history history.db --date 2026-03-04 --device r15 --dry-run",
        "gfxbudget history delete --history history.db --commit 4f2a91c"),
    .run = run,
};
