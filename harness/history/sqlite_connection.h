#ifndef GFXBUDGET_HISTORY_SQLITE_CONNECTION_H
#define GFXBUDGET_HISTORY_SQLITE_CONNECTION_H

#include "history/store.h"

/* Makes SQLite the database's store, in place of any that it had. */
bool sqlite_connect(struct database *db, const char *file, bool may_create);
/* Runs statements that have no parameters. */
bool sqlite_execute(struct database *db, const char *script);

#endif
