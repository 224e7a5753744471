#include "history/sqlite_connection.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdlib.h>

#include "base/memory.h"
#include "history/migrations.h"

struct sqlite_store {
    sqlite3 *connection;
    struct id_map statements; /* by the address of their SQL */
    sqlite3_stmt *query;      /* NULL between queries */
    const struct sql_batch *batch;
    size_t tuple;
    double waiting_since;
};

static struct sqlite_store *store_of(const struct database *db)
{
    return db->store;
}

static bool succeeded(struct database *db, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE || database_failed(db))
        return !database_failed(db);
    const char *cause = sqlite3_errmsg(store_of(db)->connection);
    int system_error = sqlite3_system_errno(store_of(db)->connection);
    if (status == SQLITE_NOTADB)
        return store_refuse_foreign(db);
    if (status == SQLITE_CORRUPT || status == SQLITE_ERROR) {
        database_mark_damaged(db, cause);
        return false;
    }
    errno = system_error;
    if (errno && (status == SQLITE_IOERR || status == SQLITE_CANTOPEN))
        return error_errno(&db->failure, "cannot use the history '%s': %s", db->name, cause);
    return error_set(&db->failure, "cannot use the history '%s': %s", db->name, cause);
}

bool sqlite_execute(struct database *db, const char *script)
{
    return !database_failed(db) &&
           succeeded(db, sqlite3_exec(store_of(db)->connection, script, NULL, NULL, NULL));
}

static int bind_value(sqlite3_stmt *statement, int index, const struct sql_value *value)
{
    if (value->type == SQL_TYPE_TEXT)
        return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_STATIC);
    if (value->type == SQL_TYPE_INTEGER)
        return sqlite3_bind_int64(statement, index, value->integer);
    return value->is_null ? sqlite3_bind_null(statement, index)
                          : sqlite3_bind_double(statement, index, value->real);
}

static void bind_values(struct database *db, const struct sql_value *values)
{
    sqlite3_stmt *statement = store_of(db)->query;
    sqlite3_reset(statement);
    for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++)
        succeeded(db, bind_value(statement, i + 1, &values[i]));
}

static void prepare(struct database *db, const char *key, const char *sql)
{
    struct sqlite_store *store = store_of(db);
    store->query = id_map_find(&store->statements, (uintptr_t)key);
    if (!store->query &&
        succeeded(db, sqlite3_prepare_v2(store->connection, sql, -1, &store->query, NULL)))
        id_map_put(&store->statements, (uintptr_t)key, store->query);
}

static void query(struct database *db, const char *sql, const struct sql_value *values)
{
    prepare(db, sql, sql);
    bind_values(db, values);
}

static void begin_batch(struct database *db, const struct sql_batch *batch)
{
    store_of(db)->batch = batch;
    store_of(db)->tuple = 0;
    bind_values(db, batch->values);
}

static void query_each(struct database *db, const char *sql, const struct sql_batch *batch)
{
    prepare(db, sql, sql);
    begin_batch(db, batch);
}

static void end_query(struct database *db)
{
    struct sqlite_store *store = store_of(db);
    sqlite3_reset(store->query);
    store->query = NULL;
    store->batch = NULL;
}

static bool step(struct database *db)
{
    struct sqlite_store *store = store_of(db);
    while (store->query) {
        int status = sqlite3_step(store->query);
        if (status == SQLITE_ROW)
            return true;
        if (succeeded(db, status) && store->batch && ++store->tuple < store->batch->count)
            bind_values(db, sql_batch_tuple(store->batch, store->tuple));
        else
            end_query(db);
    }
    return false;
}

static void insert(struct database *db, const char *into, const struct sql_batch *batch)
{
    struct buffer sql = {0};
    buffer_printf(&sql, "INSERT INTO %s VALUES (", into);
    for (size_t i = 1; i <= batch->width; i++)
        buffer_add_text(&sql, i < batch->width ? "?," : "?)");
    prepare(db, into, sql.data);
    buffer_release(&sql);
    begin_batch(db, batch);
    database_step(db);
}

static size_t read_tag(struct database *db)
{
    return store_of(db)->batch->tags[store_of(db)->tuple];
}

static const char *read_text(struct database *db, int column)
{
    return (const char *)sqlite3_column_text(store_of(db)->query, column);
}

static int64_t read_integer(struct database *db, int column)
{
    return sqlite3_column_int64(store_of(db)->query, column);
}

static struct optional optional_from(sqlite3_value *value)
{
    return (struct optional){sqlite3_value_type(value) != SQLITE_NULL, sqlite3_value_double(value)};
}

static struct optional read_real(struct database *db, int column)
{
    sqlite3_stmt *row = store_of(db)->query;
    bool present = sqlite3_column_type(row, column) != SQLITE_NULL;
    return (struct optional){present, sqlite3_column_double(row, column)};
}

static void commit(struct database *db)
{
    sqlite_execute(db, "COMMIT");
}

static void release(struct database *db)
{
    struct sqlite_store *store = store_of(db);
    for (size_t i = 0; i < store->statements.capacity; i++)
        sqlite3_finalize(store->statements.slots[i].item);
    id_map_release(&store->statements);
    sqlite3_close(store->connection);
    free(store);
}

static const struct store_ops sqlite_ops = {
    .query = query,
    .query_each = query_each,
    .insert = insert,
    .step = step,
    .end_query = end_query,
    .tag = read_tag,
    .text = read_text,
    .integer = read_integer,
    .real = read_real,
    .commit = commit,
    .release = release,
};

static void call_limit_looks_auto(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    sqlite3_result_int(call, limit_looks_auto((const char *)sqlite3_value_text(values[0]),
                                              sqlite3_value_double(values[1]),
                                              optional_from(values[2]), optional_from(values[3])));
}

static int wait_for_lock(void *context, int tries)
{
    struct database *db = context;
    if (tries == 0)
        store_of(db)->waiting_since = 0;
    sqlite3_sleep(tries < CANCEL_POLL_MS ? tries + 1 : CANCEL_POLL_MS);
    return store_may_wait(db, &store_of(db)->waiting_since);
}

bool sqlite_connect(struct database *db, const char *file, bool may_create)
{
    if (db->ops)
        db->ops->release(db);
    struct sqlite_store *store = xcalloc(1, sizeof *store);
    db->store = store;
    db->ops = &sqlite_ops;
    /* Even a reader opens for writing where it may, to undo what a killed writer left. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (may_create ? SQLITE_OPEN_CREATE : 0);
    return succeeded(db, sqlite3_open_v2(file, &store->connection, flags, NULL)) &&
           succeeded(db, sqlite3_busy_handler(store->connection, wait_for_lock, db)) &&
           succeeded(db,
                     sqlite3_create_function(store->connection, "limit_looks_auto", 4, SQLITE_UTF8,
                                             NULL, call_limit_looks_auto, NULL, NULL));
}
