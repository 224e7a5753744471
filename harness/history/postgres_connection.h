#ifndef GFXBUDGET_HISTORY_POSTGRES_CONNECTION_H
#define GFXBUDGET_HISTORY_POSTGRES_CONNECTION_H

#include "history/store.h"

/* Makes the server that the database's name gives its store. */
bool postgres_connect(struct database *db);
/* Runs statements that have no parameters, in one round trip. */
bool postgres_execute(struct database *db, const char *script);

#endif
