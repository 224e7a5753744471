#ifndef GFXBUDGET_CLI_HISTORY_SELECTION_H
#define GFXBUDGET_CLI_HISTORY_SELECTION_H

#include "cli/flags.h"
#include "history/selection.h"

/* What the commands that look after a history share. */

extern const struct flag flag_dry_run;
extern const struct flag selection_flags[SELECTOR_COUNT];
#define SELECTION_FLAGS                                                                            \
    &selection_flags[SELECT_COMMIT], &selection_flags[SELECT_DATE],                                \
        &selection_flags[SELECT_DEVICE], &selection_flags[SELECT_SCENE],                           \
        &selection_flags[SELECT_METRIC], &selection_flags[SELECT_BRANCH],                          \
        &selection_flags[SELECT_TITLE]

struct selection selection_from_flags(const struct invocation *call);
/* An existing history, which under --dry-run is only read. */
struct history *open_history_to_change(const struct invocation *call, struct error *err);
/* Says that so many series were left alone as they have no title or branch, if any were. */
void print_shared_series(const struct invocation *call, size_t count);

#endif
