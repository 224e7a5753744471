#ifndef GFXBUDGET_HISTORY_STATE_H
#define GFXBUDGET_HISTORY_STATE_H

#include "history/database.h"
#include "history/history.h"
#include "history/references.h"

/* An open history, for the files of this folder alone. */
struct history {
    struct database db;
    struct references references;
    /* The stored branches, or none where all have their plain names. */
    const struct history_branch *spellings;
    size_t spelling_count;
    bool spellings_read;
};

/* A row is in the scope of a title and branch, ?1 to ?4, if it has them or has none. */
#define IN_SCOPE "(?1=1 OR title IN (?2, '')) AND (?3=1 OR branch IN (?4, ''))"
/* NULL takes all. */
#define SCOPE(title, branch)                                                                       \
    SQL_VALUES(SQL_INTEGER(!(title)), SQL_TEXT(title), SQL_INTEGER(!(branch)), SQL_TEXT(branch))

/* From a row that starts with title, branch, device, scene, pass, metric, unit and worse. */
struct series_name series_name_read(struct database *db, struct arena *arena);

#endif
