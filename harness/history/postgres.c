#include "history/migrations.h"
#include "history/postgres_connection.h"

/*
 * Statistics lag behind an import, and compiling a query takes longer than running it, so the
 * planner is kept to the indexes. The probes free the lock of a writer whose machine has vanished.
 */
#define SETTINGS                                                                                   \
    "SET LOCAL jit=off; SET LOCAL enable_bitmapscan=off; SET LOCAL work_mem='64MB';"               \
    "SET LOCAL tcp_keepalives_idle=60; SET LOCAL tcp_keepalives_interval=10;"                      \
    "SET LOCAL tcp_keepalives_count=6;"

/* A reader sees one moment, and waits for nobody. */
static const char begin_reading[] = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;" SETTINGS;
/*
 * Writers take turns, as in SQLite, and each must see what the one before it committed. The lock
 * needs no table, so it also settles who creates them. Its number is "gfxb".
 */
static const char begin_writing[] =
    "BEGIN ISOLATION LEVEL READ COMMITTED;" SETTINGS "SELECT pg_advisory_xact_lock(1734768738)";

/* The table `gfxbudget` marks a history. The others are taken from its schema alone. */
static const char find_history_sql[] =
    "SELECT set_config('search_path', relnamespace::regnamespace::text, true) IS NOT NULL"
    " FROM pg_class AS c WHERE relname='gfxbudget' AND pg_table_is_visible(oid) AND EXISTS ("
    "  SELECT 1 FROM pg_attribute WHERE attrelid=c.oid AND attname='history_format')";
/* Tables and views, but not those of an extension, which a host may put into every database. */
static const char find_other_tables_sql[] =
    "SELECT 1 FROM pg_class AS c JOIN pg_namespace AS n ON n.oid=relnamespace"
    " WHERE nspname=current_schema() AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT EXISTS ("
    "  SELECT 1 FROM pg_depend WHERE classid='pg_class'::regclass AND objid=c.oid AND deptype='e')"
    " LIMIT 1";

static const char stray_points_sql[] =
    "SELECT 1 FROM points AS p LEFT JOIN runs AS r ON r.id=run LEFT JOIN series AS s ON s.id=series"
    " LEFT JOIN conditions AS c ON c.id=conditions"
    " WHERE NOT abs(value) < 'infinity' OR r.id IS NULL OR s.id IS NULL OR c.id IS NULL LIMIT 1";

/* A database without tables is what a missing file is to SQLite. */
static void open_blank(struct database *db, unsigned access)
{
    if (access & HISTORY_WRITE && !(access & HISTORY_EXISTING))
        postgres_execute(db, postgres_tables);
    else if (access & HISTORY_OR_EMPTY)
        sqlite_open_empty(db);
    else
        store_refuse_missing(db);
}

static void check_history(struct database *db, unsigned access)
{
    int64_t format = database_ask(db, "SELECT max(history_format) FROM gfxbudget", NULL);
    /* No release kept an older format in PostgreSQL. */
    if (store_check_format(db, format < HISTORY_FORMAT ? 0 : format) && access & HISTORY_VERIFY)
        store_refuse_stray_points(db, stray_points_sql);
}

void postgres_open(struct database *db, unsigned access)
{
    if (!postgres_connect(db) ||
        !postgres_execute(db, access & HISTORY_WRITE ? begin_writing : begin_reading))
        return;
    if (database_ask(db, find_history_sql, NULL))
        check_history(db, access);
    else if (database_ask(db, find_other_tables_sql, NULL))
        store_refuse_foreign(db);
    else if (!database_failed(db))
        open_blank(db, access);
}
