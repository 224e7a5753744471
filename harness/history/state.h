#ifndef GFXBUDGET_HISTORY_STATE_H
#define GFXBUDGET_HISTORY_STATE_H

#include "config/names.h"
#include "history/database.h"
#include "history/history.h"
#include "history/references.h"
#include "history/sources.h"
#include "history/spellings.h"

/* An open history, for the files of this folder alone. */
struct history {
    struct database db;
    struct references references;
    struct read_ahead ahead;
    struct spellings titles;
    struct spellings devices;
    /* The stored branches, or none where all have their plain names. */
    const struct history_branch *spellings;
    size_t spelling_count;
    bool spellings_read;
};

/* A row counts for a title, whose parameter is SQL_FOLDED, if it has that title or none. */
#define OF_TITLE(parameter) FOLDED("title") " IN (" parameter ", '')"
#define SQL_FOLDED(history, name) SQL_TEXT(name_folded(name, &(history)->db.arena))

/* A row is in the scope of a title and branch, ?1 to ?4, if it has them or has none. */
#define IN_SCOPE "(?1=1 OR " OF_TITLE("?2") ") AND (?3=1 OR branch IN (?4, ''))"
/* NULL takes all. */
#define SCOPE(history, title, branch)                                                              \
    SQL_VALUES(SQL_INTEGER(!(title)), SQL_FOLDED(history, title), SQL_INTEGER(!(branch)),          \
               SQL_TEXT(branch))

/* From a row that starts with title, branch, device, scene, pass, metric, unit and worse. */
struct series_name series_name_read(struct database *db, struct arena *arena);
/* By title, branch, device, scene, pass and metric, each by its bytes. */
int series_name_compare(const struct series_name *a, const struct series_name *b);

#endif
