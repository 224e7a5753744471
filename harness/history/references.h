#ifndef GFXBUDGET_HISTORY_REFERENCES_H
#define GFXBUDGET_HISTORY_REFERENCES_H

#include "history/database.h"

/* The runs and conditions that points refer to, each read once. A zeroed struct is empty. */
struct references {
    struct id_map runs;
    struct id_map conditions;
    struct sql_batch unread_runs;
    struct sql_batch unread_conditions;
};

#define SELECT_RUNS "SELECT id, title, branch, date, commit_id, url FROM runs"
/* From a row of SELECT_RUNS. */
struct history_run history_run_read(struct database *db);

#define POINT_COLUMNS "value, run, conditions, limit_is_auto"

/*
 * From the POINT_COLUMNS of the current row, which start at `first`. Its run and conditions may be
 * blank until references_resolve.
 */
struct point references_read_point(struct references *references, struct database *db, int first);
/* Fills in all that are blank. Gives false if the database has failed. */
bool references_resolve(struct references *references, struct database *db);
/* Reads every run and all conditions, for a query whose rows are too many to keep. */
void references_read_all(struct references *references, struct database *db);
/* After references_read_all: whether the points so far are whole. If not, that is damage. */
bool references_are_whole(const struct references *references, struct database *db);
void references_release(struct references *references);

#endif
