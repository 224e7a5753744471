#ifndef GFXBUDGET_HISTORY_MIGRATIONS_H
#define GFXBUDGET_HISTORY_MIGRATIONS_H

#include "base/optional.h"

enum { HISTORY_FORMAT = 2 };

/* The SQL for a file of an older format. */
struct migration {
    const char *upgrade; /* to the next format, for a writer */
    const char *views;   /* temporary ones that show the file as HISTORY_FORMAT, for a reader */
};

/* By the file's format, which is 0 for a blank one. */
extern const struct migration migrations[HISTORY_FORMAT];
/* Makes the same tables in PostgreSQL, in the newest format. */
extern const char postgres_tables[];

/*
 * Format 1 and the CSV hold only a limit's number. It counts as `auto` if the bound nearer to the
 * value is what `auto` gives a frame rate or time for a whole target_fps. SQL can call this too.
 */
bool limit_looks_auto(const char *metric, double value, struct optional min, struct optional max);

#endif
