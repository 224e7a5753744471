#ifndef GFXBUDGET_HISTORY_CONTENTS_H
#define GFXBUDGET_HISTORY_CONTENTS_H

#include "history/history.h"

/* The runs and series of a history just as they are stored, in the order that they were added. */

/* A count of values, and the dates of the oldest and the newest. A zeroed struct is empty. */
struct extent {
    size_t values;
    int64_t first;
    int64_t last;
};

void extent_add(struct extent *extent, struct extent more);

/* The extents are empty until a selection counts its values there. */
struct stored_run {
    struct history_run run;
    struct extent extent;
};

struct stored_series {
    int64_t id;
    struct series_name name;
    struct extent extent;
};

struct history_contents {
    struct stored_run *runs;
    size_t run_count;
    struct stored_series *series;
    size_t series_count;
};

/* They live until the history is closed. */
struct history_contents history_contents(struct history *history);

/* "overdraw in forest on r15", for messages. */
const char *series_name_text(const struct series_name *name, struct arena *arena);
/* "2026-03-04T22:10:00Z (commit 4f2a91c)" */
const char *history_run_text(const struct history_run *run, struct arena *arena);

#endif
