#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "history/state.h"

/* A table that points refer to. A row is known by the first `key_width` of its values. */
struct id_table {
    size_t width;
    size_t key_width;
    const char *find;
    const char *find_in_postgres; /* where it differs */
    const char *last_id;
    const char *into; /* the values, and then the id */
};

static const struct id_table runs_table = {
    .width = 5,
    .key_width = 4,
    .find = "SELECT id FROM runs WHERE title=?1 AND branch=?2 AND date=?3 AND commit_id=?4",
    .last_id = "SELECT max(id) FROM runs",
    .into = "runs (title, branch, date, commit_id, url, id)"};
static const struct id_table series_table = {
    .width = 8,
    .key_width = 6,
    .find = "SELECT id FROM series WHERE title=?1 AND branch=?2 AND device=?3 AND scene=?4"
            " AND pass=?5 AND metric=?6",
    .last_id = "SELECT max(id) FROM series",
    .into = "series (title, branch, device, scene, pass, metric, unit, worse, id)"};

#define FIND_CONDITIONS                                                                            \
    "SELECT id FROM conditions WHERE serial=?1 AND os_build=?2 AND driver=?3 AND throttled=?4"     \
    " AND mode=?5 AND gated=?6 AND quarantined=?10 AND "
static const struct id_table conditions_table = {
    .width = 10,
    .key_width = 10,
    .find = FIND_CONDITIONS "min IS ?7 AND max IS ?8 AND regressed_from IS ?9",
    .find_in_postgres = FIND_CONDITIONS "ARRAY[min, max, regressed_from]=ARRAY[?7, ?8, ?9]",
    .last_id = "SELECT max(id) FROM conditions",
    .into = "conditions (serial, os_build, driver, throttled, mode, gated, min, max,"
            " regressed_from, quarantined, id)"};

enum { WIDEST_TABLE = 10 };

#define RUN_VALUES(of)                                                                             \
    SQL_VALUES(SQL_TEXT((of).title), SQL_TEXT((of).branch), SQL_INTEGER((of).date),                \
               SQL_TEXT((of).commit), SQL_TEXT((of).url))
#define SERIES_VALUES(of)                                                                          \
    SQL_VALUES(SQL_TEXT((of).title), SQL_TEXT((of).branch), SQL_TEXT((of).key.device),             \
               SQL_TEXT((of).key.scene), SQL_TEXT((of).key.pass), SQL_TEXT((of).metric),           \
               SQL_TEXT(unit_word((of).unit)), SQL_TEXT(worse_word((of).worse)))
#define CONDITIONS_VALUES(of)                                                                      \
    SQL_VALUES(SQL_TEXT((of).serial), SQL_TEXT((of).os_build), SQL_TEXT((of).driver),              \
               SQL_INTEGER((of).throttled), SQL_INTEGER((of).mode), SQL_INTEGER((of).gated),       \
               SQL_REAL((of).min), SQL_REAL((of).max), SQL_REAL((of).regressed_from),              \
               SQL_INTEGER((of).quarantined))

/* Rows of one table whose ids are wanted. */
struct id_lookup {
    const struct id_table *table;
    struct sql_batch distinct;
    int64_t *ids; /* of each, after lookup_resolve */
};

static struct id_lookup lookup_in(const struct id_table *table)
{
    return (struct id_lookup){.table = table, .distinct.width = table->width};
}

/* Gives the index that its id will have. */
static size_t lookup_add(struct id_lookup *lookup, const struct sql_value *values)
{
    return sql_batch_add_once(&lookup->distinct, lookup->distinct.count, values,
                              lookup->table->key_width);
}

/* Inserts the rows that are missing. Ids rise in the order of lookup_add, in either store. */
static void lookup_resolve(struct id_lookup *lookup, struct database *db)
{
    const struct id_table *table = lookup->table;
    const char *find = table->find_in_postgres
                           ? database_choose_sql(db, table->find, table->find_in_postgres)
                           : table->find;
    lookup->ids = xcalloc(lookup->distinct.count, sizeof *lookup->ids);
    database_query_each(db, find, &lookup->distinct);
    while (database_step(db))
        lookup->ids[database_tag(db)] = column_integer(db, 0);

    struct sql_batch missing = {.width = table->width + 1};
    int64_t last_id = 0;
    for (size_t i = 0; i < lookup->distinct.count; i++) {
        if (lookup->ids[i])
            continue;
        if (!missing.count)
            last_id = database_ask(db, table->last_id, NULL);
        struct sql_value values[WIDEST_TABLE + 1];
        memcpy(values, sql_batch_tuple(&lookup->distinct, i), table->width * sizeof *values);
        lookup->ids[i] = ++last_id;
        values[table->width] = SQL_INTEGER(last_id);
        sql_batch_add(&missing, 0, values);
    }
    database_insert(db, table->into, &missing);
    sql_batch_release(&missing);
}

static void lookup_release(struct id_lookup *lookup)
{
    sql_batch_release(&lookup->distinct);
    free(lookup->ids);
}

/* The names under which the history keeps a run and a series. */

static struct history_run stored_run(struct history *history, struct history_run run)
{
    run.title = spelling_to_store(title_spellings(history, run.title), run.title);
    run.branch = history_branch_named(history, run.title, run.branch);
    return run;
}

static struct series_name stored_series(struct history *history, struct series_name name)
{
    name.title = spelling_to_store(title_spellings(history, name.title), name.title);
    name.key.device =
        spelling_to_store(device_spellings(history, name.key.device), name.key.device);
    name.branch = history_branch_named(history, name.title, name.branch);
    return name;
}

int64_t history_find_run(struct history *history, const struct history_run *run)
{
    struct history_run spelled = *run;
    int64_t id = 0;
    for (const struct spelling *title = title_spellings(history, run->title); title && !id;
         title = title->older) {
        spelled.title = title->text;
        id = database_ask(&history->db, runs_table.find, RUN_VALUES(spelled));
    }
    return id;
}

void history_add_runs(struct history *history, const struct history_run *runs, size_t count)
{
    struct id_lookup lookup = lookup_in(&runs_table);
    for (size_t i = 0; i < count; i++) {
        struct history_run run = stored_run(history, runs[i]);
        lookup_add(&lookup, RUN_VALUES(run));
    }
    lookup_resolve(&lookup, &history->db);
    lookup_release(&lookup);
}

bool point_is_of_capture(const struct point *point, int64_t captured, const char *commit,
                         double value)
{
    return point->run->date >= captured && point->value == value &&
           text_equal(point->run->commit, commit);
}

enum row_state { ROW_NEW, ROW_KNOWN, ROW_CONFLICTS };

/* A row on its way in. The numbers are indexes into the lookups. */
struct added_row {
    enum row_state state;
    size_t series;
    size_t run;
    size_t conditions;
    size_t first; /* the first row that has its series and run */
};

/* Each step takes all the rows at once, and leaves out those that a step before found stored. */
struct addition {
    struct history *history;
    const struct history_row *rows;
    struct added_row *added;
    size_t count;
    struct id_lookup series;
    struct id_lookup runs;
    struct id_lookup conditions;
};

static void find_series(struct addition *addition)
{
    for (size_t i = 0; i < addition->count; i++) {
        struct series_name name = stored_series(addition->history, addition->rows[i].series);
        addition->added[i].series = lookup_add(&addition->series, SERIES_VALUES(name));
        addition->added[i].first = i;
    }
    lookup_resolve(&addition->series, &addition->history->db);
}

static struct sql_value series_id(const struct addition *addition, size_t row)
{
    return SQL_INTEGER(addition->series.ids[addition->added[row].series]);
}

static void find_known_captures(struct addition *addition)
{
    struct database *db = &addition->history->db;
    struct sql_batch captures = {.width = 4};
    for (size_t i = 0; i < addition->count; i++) {
        const struct history_row *row = &addition->rows[i];
        if (row->captured.present)
            sql_batch_add(&captures, i,
                          SQL_VALUES(series_id(addition, i),
                                     SQL_INTEGER((int64_t)row->captured.value),
                                     SQL_REAL(optional_of(row->value)), SQL_TEXT(row->run.commit)));
    }
    database_query_each(db,
                        "SELECT 1 FROM points WHERE series=?1 AND date>=?2 AND value=?3"
                        " AND (SELECT commit_id FROM runs WHERE id=run)=?4 LIMIT 1",
                        &captures);
    while (database_step(db))
        addition->added[database_tag(db)].state = ROW_KNOWN;
    sql_batch_release(&captures);
}

static void find_runs(struct addition *addition)
{
    for (size_t i = 0; i < addition->count; i++) {
        struct history_run run = stored_run(addition->history, addition->rows[i].run);
        if (addition->added[i].state == ROW_NEW)
            addition->added[i].run = lookup_add(&addition->runs, RUN_VALUES(run));
    }
    lookup_resolve(&addition->runs, &addition->history->db);
}

#define POINT_KEY(addition, row)                                                                   \
    series_id(addition, row), SQL_INTEGER((addition)->rows[row].run.date),                         \
        SQL_INTEGER((addition)->runs.ids[(addition)->added[row].run])

/* A point's value is the stored one, or else that of the first row with its key. */
static void find_known_points(struct addition *addition)
{
    struct database *db = &addition->history->db;
    struct added_row *added = addition->added;
    struct sql_batch keys = {.width = 3};
    for (size_t i = 0; i < addition->count; i++) {
        if (added[i].state != ROW_NEW)
            continue;
        size_t key = sql_batch_add_once(&keys, i, SQL_VALUES(POINT_KEY(addition, i)), keys.width);
        added[i].first = keys.tags[key];
    }
    struct optional *values = xcalloc(addition->count, sizeof *values);
    database_query_each(db, "SELECT value FROM points WHERE series=?1 AND date=?2 AND run=?3",
                        &keys);
    while (database_step(db))
        values[database_tag(db)] = column_real(db, 0);
    for (size_t i = 0; i < addition->count; i++) {
        struct optional *value = &values[added[i].first];
        if (value->present)
            added[i].state = value->value == addition->rows[i].value ? ROW_KNOWN : ROW_CONFLICTS;
        else
            *value = optional_of(addition->rows[i].value);
    }
    free(values);
    sql_batch_release(&keys);
}

static void insert_points(struct addition *addition)
{
    struct database *db = &addition->history->db;
    struct added_row *added = addition->added;
    for (size_t i = 0; i < addition->count; i++)
        if (added[i].state == ROW_NEW)
            added[i].conditions =
                lookup_add(&addition->conditions, CONDITIONS_VALUES(addition->rows[i].conditions));
    lookup_resolve(&addition->conditions, db);

    struct sql_batch points = {.width = 6};
    for (size_t i = 0; i < addition->count; i++) {
        const struct history_row *row = &addition->rows[i];
        if (added[i].state == ROW_NEW)
            sql_batch_add(&points, 0,
                          SQL_VALUES(POINT_KEY(addition, i), SQL_REAL(optional_of(row->value)),
                                     SQL_INTEGER(addition->conditions.ids[added[i].conditions]),
                                     SQL_INTEGER(row->conditions.limit_is_auto)));
    }
    database_insert(db, "points (series, date, run, value, conditions, limit_is_auto)", &points);
    sql_batch_release(&points);
}

struct row_counts history_add(struct history *history, const struct history_row *rows, size_t count)
{
    struct addition addition = {.history = history,
                                .rows = rows,
                                .added = xcalloc(count, sizeof *addition.added),
                                .count = count,
                                .series = lookup_in(&series_table),
                                .runs = lookup_in(&runs_table),
                                .conditions = lookup_in(&conditions_table)};
    find_series(&addition);
    find_known_captures(&addition);
    find_runs(&addition);
    find_known_points(&addition);
    insert_points(&addition);

    struct row_counts counts = {0};
    for (size_t i = 0; i < count && !database_failed(&history->db); i++) {
        enum row_state state = addition.added[i].state;
        counts.added += state == ROW_NEW;
        counts.known += state == ROW_KNOWN;
        if (state == ROW_CONFLICTS && counts.conflicts++ == 0)
            counts.first_conflict = i;
    }
    lookup_release(&addition.series);
    lookup_release(&addition.runs);
    lookup_release(&addition.conditions);
    free(addition.added);
    return counts;
}
