#include "cli/history_selection.h"

#include "base/terminal.h"

const struct flag flag_dry_run = {"--dry-run", NULL, "say what would change, and change nothing",
                                  false};

const struct flag selection_flags[SELECTOR_COUNT] = {
    [SELECT_TITLE] = {"--title", "NAME", "this title; '*' is the values that have none", true},
    [SELECT_BRANCH] = {"--branch", "NAME", "this branch; '*' is the values that have none", true},
    [SELECT_DEVICE] = {"--device", "NAME", "this device", true},
    [SELECT_SCENE] = {"--scene", "NAME", "this scene, with its render passes", true},
    [SELECT_METRIC] = {"--metric", "NAME", "this metric, without its other statistics", true},
    [SELECT_COMMIT] = {"--commit", "ID", "the runs of this commit, which may be abbreviated", true},
    [SELECT_DATE] = {"--date", "DATE",
                     "the runs of this day in UTC or this time, or of a range FIRST..LAST", true},
};

struct selection selection_from_flags(const struct invocation *call)
{
    struct selection selection;
    for (enum selector selector = 0; selector < SELECTOR_COUNT; selector++)
        selection.texts[selector] = flag_texts(call, &selection_flags[selector]);
    return selection;
}

struct history *open_history_to_change(const struct invocation *call, struct error *err)
{
    unsigned access =
        flag_given(call, &flag_dry_run) ? HISTORY_READ : HISTORY_WRITE | HISTORY_EXISTING;
    return history_open(flag_text(call, &flag_history), access | HISTORY_VERIFY, err);
}

void print_shared_series(const struct invocation *call, size_t count)
{
    if (count)
        terminal_line(call->out, TONE_WARN, 0,
                      "This leaves out %zu series without a title or branch, whose values count "
                      "for every one; '*' selects them.",
                      count);
}
