#ifndef GFXBUDGET_HISTORY_SELECTION_H
#define GFXBUDGET_HISTORY_SELECTION_H

#include "history/contents.h"

/* Chooses values of a history by their names, commits and dates. */

enum selector {
    SELECT_TITLE,
    SELECT_BRANCH,
    SELECT_DEVICE,
    SELECT_SCENE,
    SELECT_METRIC,
    SELECT_COMMIT,
    SELECT_DATE,
    SELECTOR_COUNT,
};

/* "title", "branch" and so on. */
extern const char *const selector_names[SELECTOR_COUNT];

/*
 * A value is chosen if it fits one text of each list that has any. Titles and devices match as in
 * budget files, a branch may be any of its refs, and "*" is the title or branch of the rows that
 * have none. A commit may be abbreviated. A date is a day, a time, or a range "FIRST..LAST".
 */
struct selection {
    struct text_list texts[SELECTOR_COUNT];
};

bool selection_is_empty(const struct selection *selection);

struct selected {
    struct history_contents contents; /* only the runs and series that have chosen values */
    struct extent extent;
    size_t shared_series; /* not chosen only because they have no title or no branch */
};

/* A text that fits nothing is a usage error, which names the nearest that would. */
bool history_select(struct history *history, const struct selection *selection,
                    struct selected *selected, struct error *err);

/* For the selectors up to SELECT_METRIC. A missing title or branch gives "*". */
const char *selector_text_of(enum selector selector, const struct series_name *name);
bool selector_fits(enum selector selector, const char *typed, const char *stored);
/* Says that no series has this name, and gives false. */
bool selector_refuse_absent(struct history *history, const struct history_contents *contents,
                            enum selector selector, const char *typed, struct error *err);

#endif
