#include "base/terminal.h"
#include "cli/history_selection.h"
#include "history/upkeep.h"

/*
 * A dry run merges too, and does not commit. Opening for that would create a history that has no
 * tables yet, so one in memory stands in for it.
 */
static struct history *open_target(const struct invocation *call, struct error *err)
{
    const char *name = flag_text(call, &flag_history);
    if (flag_given(call, &flag_dry_run)) {
        size_t branches = 0;
        struct history *history = history_open(name, HISTORY_OR_EMPTY, err);
        if (history)
            history_branches(history, &branches);
        bool ok = history && history_ok(history, err);
        history_close(history);
        if (!ok || !branches)
            return ok ? history_open_scratch(name) : NULL;
    }
    return history_open(name, HISTORY_WRITE | HISTORY_VERIFY, err);
}

static bool report(const struct invocation *call, const struct merge_outcome *outcome,
                   struct error *err)
{
    bool dry_run = flag_given(call, &flag_dry_run);
    const char *name = flag_text(call, &flag_history);
    struct row_counts totals = outcome->totals;
    terminal_line(call->out, TONE_PLAIN, 0, "Values %s into %s: %zu new, %zu there already%s",
                  dry_run ? "that would be merged" : "merged", name, totals.added, totals.known,
                  dry_run ? "; nothing was changed" : "");
    if (totals.conflicts)
        terminal_line(call->out, TONE_WARN, 0,
                      "Conflicts: %zu. %s keeps its own value in place of these from %s%s:",
                      totals.conflicts, name, call->operands.items[0],
                      totals.conflicts > outcome->conflicts.count ? ", among others" : "");
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", 1);
    json_add_flag(json, "dry_run", dry_run);
    json_add_number(json, "merged", (double)totals.added);
    json_add_number(json, "known", (double)totals.known);
    json_add_number(json, "conflicts", (double)totals.conflicts);
    cJSON *first = json_add_array(json, "first_conflicts");
    for (size_t i = 0; i < outcome->conflicts.count; i++) {
        terminal_line(call->out, TONE_PLAIN, 2, "%s", outcome->conflicts.items[i]);
        json_add_text(first, NULL, outcome->conflicts.items[i]);
    }
    return invocation_emit_json(call, json, err);
}

static bool run(const struct invocation *call, enum exit_code *code, struct error *err)
{
    (void)code;
    struct merge_outcome outcome;
    struct history *other =
        history_open(call->operands.items[0], HISTORY_VERIFY | HISTORY_NOT_BLANK, err);
    struct history *history = other ? open_target(call, err) : NULL;
    bool ok = history && history_merge(history, other, &outcome, call->arena, err);
    /* A merge the other way round may be waiting to commit until this one has stopped reading. */
    history_close(other);
    ok = ok && (flag_given(call, &flag_dry_run) || history_commit(history, err));
    history_close(history);
    return ok && report(call, &outcome, err);
}

const struct command command_history_merge = {
    .name = "history merge",
    .operands = "OTHER",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "add all of another history to a history",
    .description =
        "Each of the two may be a file or a PostgreSQL URL, and a missing history is created, so "
        "this also copies a history or moves it to the other store. OTHER is only read. Where both "
        "have a different value for the same run and series, the history keeps its own and the "
        "conflict is reported. Merging again changes nothing.",
    .required = FLAGS(&flag_history),
    .flags = FLAGS(&flag_dry_run),
    .examples =
        EXAMPLES("gfxbudget history merge agent-2.db --history history.db --dry-run",
                 "gfxbudget history merge history.db --history postgresql://db.example.com/perf"),
    .run = run,
};
