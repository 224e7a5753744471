#ifndef GFXBUDGET_HISTORY_DATABASE_H
#define GFXBUDGET_HISTORY_DATABASE_H

#include "base/cancel.h"
#include "history/sql_value.h"
#include "history/types.h"

/*
 * One transaction on the tables of a history, in either store. It runs one query at a time, so a
 * new one ends the one before. After the first failure every query finds nothing.
 *
 * SQL is a constant that both SQLite and PostgreSQL understand. Its parameters are ?1, ?2 and so
 * on, and values beyond them are ignored. Flags are the integers 0 and 1. Text sorts by its bytes.
 */
struct database {
    const char *name; /* the path or URL, which holds no password */
    const struct cancel *cancel;
    double timeout_s; /* for each wait */
    const struct store_ops *ops;
    void *store;
    struct error failure;
    struct arena arena; /* also for what is read */
};

/* Takes back whatever was not committed. */
void database_release(struct database *db);
void database_commit(struct database *db);
bool database_failed(const struct database *db);
/* For what no release of ours would have written. */
void database_mark_damaged(struct database *db, const char *cause);
/* For the rare query that no one text lets both stores answer from an index. */
const char *database_choose_sql(const struct database *db, const char *sqlite,
                                const char *postgres);

/* Starts a query. The values' text must last until it ends. */
void database_query(struct database *db, const char *sql, const struct sql_value *values);
/* Starts a SELECT for each tuple in turn, all in one round trip. The batch must last as long. */
void database_query_each(struct database *db, const char *sql, const struct sql_batch *batch);
/*
 * Whether there is another row. A server's row of arrays of numbers, the first of them reals, reads
 * as a row for each element. That costs both sides far less than sending as many rows.
 */
bool database_step(struct database *db);
/* The tag of the tuple that found this row. */
size_t database_tag(struct database *db);
/* Runs a statement, and gives the first column of its first row, or else 0. */
int64_t database_ask(struct database *db, const char *sql, const struct sql_value *values);
/* Adds all the tuples in one round trip. `into` is a constant such as "runs (id, title)". */
void database_insert(struct database *db, const char *into, const struct sql_batch *batch);

/* Without an arena, the text lasts until the next step. NULL reads as "" or 0. */
const char *column_text(struct database *db, int column, struct arena *arena);
int64_t column_integer(struct database *db, int column);
struct optional column_real(struct database *db, int column);

#endif
