#include "history/database.h"

#include "history/migrations.h"
#include "history/store.h"

void database_release(struct database *db)
{
    if (db->ops)
        db->ops->release(db);
    arena_release(&db->arena);
}

bool database_failed(const struct database *db)
{
    return db->failure.kind != ERROR_NONE;
}

/* Gives whether the next statement may start. */
static bool end_query(struct database *db)
{
    if (!database_failed(db))
        db->ops->end_query(db);
    return !database_failed(db);
}

void database_commit(struct database *db)
{
    if (end_query(db))
        db->ops->commit(db);
}

const char *database_choose_sql(const struct database *db, const char *sqlite, const char *postgres)
{
    return db->ops->is_postgres ? postgres : sqlite;
}

void database_query(struct database *db, const char *sql, const struct sql_value *values)
{
    if (end_query(db))
        db->ops->query(db, sql, values);
}

void database_query_each(struct database *db, const char *sql, const struct sql_batch *batch)
{
    if (end_query(db) && batch->count)
        db->ops->query_each(db, sql, batch);
}

bool database_step(struct database *db)
{
    return !database_failed(db) && db->ops->step(db);
}

size_t database_tag(struct database *db)
{
    return db->ops->tag(db);
}

int64_t database_ask(struct database *db, const char *sql, const struct sql_value *values)
{
    database_query(db, sql, values);
    int64_t answer = database_step(db) ? column_integer(db, 0) : 0;
    return end_query(db) ? answer : 0;
}

void database_insert(struct database *db, const char *into, const struct sql_batch *batch)
{
    if (end_query(db) && batch->count)
        db->ops->insert(db, into, batch);
    end_query(db);
}

const char *column_text(struct database *db, int column, struct arena *arena)
{
    const char *text = db->ops->text(db, column);
    return !text ? "" : arena ? arena_strdup(arena, text) : text;
}

int64_t column_integer(struct database *db, int column)
{
    return db->ops->integer(db, column);
}

struct optional column_real(struct database *db, int column)
{
    return db->ops->real(db, column);
}

bool store_may_wait(struct database *db, double *since)
{
    if (*since == 0)
        *since = monotonic_seconds();
    if (cancel_requested(db->cancel))
        return error_set(&db->failure, "interrupted while waiting for the history '%s'", db->name);
    return monotonic_seconds() - *since < db->timeout_s ||
           error_set(&db->failure,
                     "the history '%s' was locked or did not answer for %g s; "
                     "GFXBUDGET_HISTORY_TIMEOUT sets how long to wait",
                     db->name, db->timeout_s);
}

/* Refusals */

void database_mark_damaged(struct database *db, const char *cause)
{
    if (!database_failed(db))
        error_set(&db->failure,
                  "the history '%s' is damaged (%s); it was left untouched, so restore a copy",
                  db->name, cause);
}

bool store_refuse_foreign(struct database *db)
{
    return error_set(&db->failure, "'%s' is not a gfxbudget history; it was left untouched",
                     db->name);
}

bool store_refuse_missing(struct database *db)
{
    return error_set(&db->failure,
                     "the history '%s' does not exist; --record or 'history import' creates it",
                     db->name);
}

bool store_check_format(struct database *db, int64_t format)
{
    if (database_failed(db))
        return false;
    if (format < 1)
        return store_refuse_foreign(db);
    return format <= HISTORY_FORMAT ||
           error_set(&db->failure,
                     "the history '%s' has the newer format %lld, and this gfxbudget reads format "
                     "%d; it was left untouched, so upgrade gfxbudget",
                     db->name, (long long)format, HISTORY_FORMAT);
}

void store_refuse_stray_points(struct database *db, const char *sql)
{
    if (database_ask(db, sql, NULL))
        database_mark_damaged(db, "a value is not finite, or refers to a row that is missing");
}
