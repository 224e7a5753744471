#ifndef GFXBUDGET_HISTORY_STORE_H
#define GFXBUDGET_HISTORY_STORE_H

#include "history/database.h"

/* What a store does for database.h. Only `release` is called after a failure. */
struct store_ops {
    bool is_postgres;
    void (*query)(struct database *db, const char *sql, const struct sql_value *values);
    void (*query_each)(struct database *db, const char *sql, const struct sql_batch *batch);
    void (*insert)(struct database *db, const char *into, const struct sql_batch *batch);
    bool (*step)(struct database *db);
    void (*end_query)(struct database *db);
    size_t (*tag)(struct database *db);
    const char *(*text)(struct database *db, int column);
    int64_t (*integer)(struct database *db, int column);
    struct optional (*real)(struct database *db, int column);
    void (*commit)(struct database *db);
    void (*release)(struct database *db);
};

/* Each begins the one transaction, in which the tables are those of the newest format. */
void sqlite_open(struct database *db, unsigned access);
void postgres_open(struct database *db, unsigned access);
/* A history without runs, which is stored nowhere. */
bool sqlite_open_empty(struct database *db);

/*
 * Whether a wait for a lock or an answer may go on; if not, the database fails. `since` is 0 at the
 * wait's start.
 */
bool store_may_wait(struct database *db, double *since);

/* These fail the database, in the same words for both stores, and return false. */
bool store_refuse_foreign(struct database *db);
bool store_refuse_missing(struct database *db);
/* Refuses a format that is none, or is newer than ours. */
bool store_check_format(struct database *db, int64_t format);
/* Runs a query that finds the points which are not finite or refer to a missing row. */
void store_refuse_stray_points(struct database *db, const char *sql);

#endif
