#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "history/history.h"
#include "history/migrations.h"
#include "history/sqlite_connection.h"

enum {
    APPLICATION_ID = 0x67667862, /* "gfxb" */
    HEADER_BYTES = 100,
    APPLICATION_ID_OFFSET = 68,
    /* Verifying reads every page, which a gate can afford only for a small file. */
    ALWAYS_VERIFIED_BYTES = 4 << 20,
};

/* SQLite reads 9e999 as infinity. */
static const char stray_points_sql[] =
    "SELECT 1 FROM points WHERE NOT abs(value) < 9e999 OR run NOT IN (SELECT id FROM runs)"
    " OR series NOT IN (SELECT id FROM series) OR conditions NOT IN (SELECT id FROM conditions)";

bool history_is_file(const char *path)
{
    char header[HEADER_BYTES];
    return file_read_start(path, header, sizeof header) == sizeof header &&
           memcmp(header + APPLICATION_ID_OFFSET, "gfxb", 4) == 0;
}

/* SQLite may write to a file that it opens, to finish another program's journal, so look first. */
static bool check_header(struct database *db)
{
    FILE *file = fopen(db->name, "rbe");
    if (!file)
        return error_errno(&db->failure, "cannot read the history '%s'", db->name);
    bool empty = fgetc(file) == EOF && !folder_exists(db->name);
    fclose(file);
    return empty || history_is_file(db->name) || store_refuse_foreign(db);
}

static bool is_blank(struct database *db)
{
    return database_ask(db, "PRAGMA application_id", NULL) == 0 &&
           database_ask(db, "SELECT count(*) FROM sqlite_master", NULL) == 0;
}

/* Within the caller's transaction, so that a kill or a failure leaves the old format whole. */
static void migrate(struct database *db, int64_t format)
{
    for (; format < HISTORY_FORMAT; format++)
        sqlite_execute(db, migrations[format].upgrade);
    sqlite_execute(db, arena_printf(&db->arena, "PRAGMA application_id=%d; PRAGMA user_version=%d",
                                    APPLICATION_ID, HISTORY_FORMAT));
}

/* Another build may be creating the file too, so it is looked at under the lock. */
static bool create_tables(struct database *db)
{
    if (sqlite_execute(db, "BEGIN IMMEDIATE") && is_blank(db))
        migrate(db, 0);
    return sqlite_execute(db, "COMMIT");
}

static bool read_format(struct database *db, int64_t *format)
{
    bool is_ours = database_ask(db, "PRAGMA application_id", NULL) == APPLICATION_ID;
    *format = is_ours ? database_ask(db, "PRAGMA user_version", NULL) : 0;
    return store_check_format(db, *format);
}

static void verify(struct database *db, unsigned access)
{
    int64_t bytes =
        database_ask(db, "PRAGMA page_count", NULL) * database_ask(db, "PRAGMA page_size", NULL);
    if (!(access & HISTORY_VERIFY) && bytes > ALWAYS_VERIFIED_BYTES)
        return;
    database_query(db, "PRAGMA quick_check(1)", NULL);
    if (database_step(db) && strcmp(column_text(db, 0, NULL), "ok") != 0)
        database_mark_damaged(db, "SQLite's integrity check failed");
    db->ops->end_query(db);
    if (access & HISTORY_VERIFY)
        store_refuse_stray_points(db, stray_points_sql);
}

bool sqlite_open_empty(struct database *db)
{
    return sqlite_connect(db, ":memory:", false) && create_tables(db);
}

/* A blank file is a failed download, unless a first writer is at work or was killed. */
static bool connect_if_blank(struct database *db, unsigned access)
{
    if (!is_blank(db) || database_failed(db))
        return !database_failed(db);
    if (access & HISTORY_NOT_BLANK)
        return error_set(&db->failure,
                         "the history '%s' is an empty file, so nothing could be compared; restore "
                         "a copy, or fill it with --record on a branch",
                         db->name);
    return sqlite_open_empty(db);
}

static bool connect_to_file(struct database *db, unsigned access)
{
    /* Keeps SQLite from taking ":memory:" or "file:x" for anything but a file's name. */
    const char *name = arena_printf(&db->arena, "%s%s", *db->name == '/' ? "" : "./", db->name);
    bool exists = file_exists(name) || folder_exists(name);
    if (exists && !check_header(db))
        return false;
    if (access & HISTORY_WRITE && !(access & HISTORY_EXISTING))
        return (exists || folder_create(path_folder(&db->arena, name), &db->failure)) &&
               sqlite_connect(db, name, true) && create_tables(db);
    if (exists)
        return sqlite_connect(db, name, false) && connect_if_blank(db, access);
    if (access & HISTORY_OR_EMPTY)
        return sqlite_open_empty(db);
    return store_refuse_missing(db);
}

void sqlite_open(struct database *db, unsigned access)
{
    /* A plain BEGIN that goes on to write would fail at once instead of waiting for the lock. */
    const char *begin =
        access & HISTORY_WRITE ? "PRAGMA cache_size=-65536; BEGIN IMMEDIATE" : "BEGIN";
    int64_t format = 0;
    if (!connect_to_file(db, access) || !sqlite_execute(db, begin) || !read_format(db, &format))
        return;
    verify(db, access);
    if (format == HISTORY_FORMAT)
        return;
    if (access & HISTORY_WRITE)
        migrate(db, format);
    else
        sqlite_execute(db, migrations[format].views);
}
