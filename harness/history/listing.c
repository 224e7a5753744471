#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "history/state.h"

struct listed {
    struct series_name name;
    size_t age; /* its place among the stored series */
};

static int by_name(const void *left, const void *right)
{
    const struct listed *a = left;
    const struct listed *b = right;
    int order = series_name_compare(&a->name, &b->name);
    return order ? order : (a->age > b->age) - (a->age < b->age);
}

/* Leaves out title and branch. */
static int by_key(const void *left, const void *right)
{
    struct series_name a = ((const struct listed *)left)->name;
    struct series_name b = ((const struct listed *)right)->name;
    a.title = a.branch = b.title = b.branch = "";
    return series_name_compare(&a, &b);
}

/* Whether a fuller name among those of the same key takes in the rows of this one. */
static bool is_taken_in(const struct series_name *name, const struct listed *same_key, size_t count)
{
    for (size_t i = 0; (!*name->title || !*name->branch) && i < count; i++) {
        const struct series_name *other = &same_key[i].name;
        if ((!*name->title || text_equal(name->title, other->title)) &&
            (!*name->branch || text_equal(name->branch, other->branch)) &&
            series_name_compare(name, other) != 0)
            return true;
    }
    return false;
}

/* Sorted by_key, and in the newest spellings. The caller frees them. */
static struct listed *read_in_scope(struct history *history, const char *title, const char *branch,
                                    size_t *count)
{
    struct database *db = &history->db;
    struct listed *stored = NULL;
    database_query(db,
                   "SELECT title, branch, device, scene, pass, metric, unit, worse FROM series"
                   " WHERE " IN_SCOPE " ORDER BY id",
                   SCOPE(history, title, branch));
    for (size_t age = 0; database_step(db); age++)
        *ARRAY_PUSH(stored, *count) = (struct listed){series_name_read(db, &db->arena), age};
    for (size_t i = 0; i < *count; i++) {
        struct series_name *name = &stored[i].name;
        name->title = title_spellings(history, name->title)->text;
        name->key.device = device_spellings(history, name->key.device)->text;
    }
    if (stored)
        qsort(stored, *count, sizeof *stored, by_key);
    return stored;
}

/*
 * A series without a title or branch is listed only if no fuller name takes its rows in. Where
 * several stand for one name, the oldest describes it.
 */
struct series *history_list(struct history *history, const char *title, const char *branch,
                            size_t *count)
{
    size_t stored_count = 0;
    size_t kept_count = 0;
    struct listed *stored = read_in_scope(history, title, branch, &stored_count);
    struct listed *kept = xcalloc(stored_count, sizeof *kept);
    struct arena *arena = &history->db.arena;
    title = arena_strdup(arena, title);
    branch = arena_strdup(arena, branch);
    for (size_t i = 0, first = 0, end = 0; i < stored_count; i++) {
        if (i == end)
            for (first = i; end < stored_count && by_key(&stored[first], &stored[end]) == 0;)
                end++;
        if (is_taken_in(&stored[i].name, &stored[first], end - first))
            continue;
        struct listed *listed = &kept[kept_count++];
        *listed = stored[i];
        listed->name.title = title ? title : listed->name.title;
        listed->name.branch = branch ? branch : listed->name.branch;
    }
    qsort(kept, kept_count, sizeof *kept, by_name);

    struct series *list = NULL;
    *count = 0;
    for (size_t i = 0; i < kept_count; i++)
        if (i == 0 || series_name_compare(&kept[i - 1].name, &kept[i].name) != 0)
            ARENA_PUSH(arena, list, *count)->name = kept[i].name;
    free(stored);
    free(kept);
    return list;
}

static struct text_list read_texts(struct database *db, const char *sql,
                                   const struct sql_value *values)
{
    struct text_list texts = {0};
    database_query(db, sql, values);
    while (database_step(db))
        text_list_add(&texts, &db->arena, column_text(db, 0, NULL));
    return texts;
}

struct text_list history_titles(struct history *history)
{
    struct text_list titles = {0};
    struct text_list stored = read_texts(
        &history->db, "SELECT DISTINCT title FROM runs WHERE title!='' ORDER BY title", NULL);
    for (size_t i = 0; i < stored.count; i++)
        if (text_equal(stored.items[i], title_spellings(history, stored.items[i])->text))
            text_list_add(&titles, &history->db.arena, stored.items[i]);
    return titles;
}

struct text_list history_host_drivers(struct history *history)
{
    return read_texts(&history->db,
                      "SELECT driver FROM conditions WHERE mode=?1 GROUP BY driver ORDER BY driver",
                      SQL_VALUES(SQL_INTEGER(MODE_HOST)));
}

bool history_has_passes(struct history *history)
{
    return database_ask(&history->db, "SELECT 1 FROM series WHERE pass!='' LIMIT 1", NULL);
}

bool history_has_quarantined(struct history *history)
{
    return database_ask(&history->db, "SELECT 1 FROM conditions WHERE quarantined!=0 LIMIT 1",
                        NULL);
}

bool history_has_details(struct history *history)
{
    struct database *db = &history->db;
    database_query(db, "SELECT DISTINCT metric, unit, worse FROM series", NULL);
    while (database_step(db)) {
        struct series_name name = {.metric = column_text(db, 0, NULL)};
        series_name_describe(&name);
        if (strcmp(unit_word(name.unit), column_text(db, 1, NULL)) != 0 ||
            strcmp(worse_word(name.worse), column_text(db, 2, NULL)) != 0)
            return true;
    }
    return database_ask(db,
                        "SELECT 1 FROM conditions WHERE serial || os_build || driver != ''"
                        " OR throttled!=0 OR mode!=0 OR gated=0"
                        " OR coalesce(min, max, regressed_from) IS NOT NULL"
                        " UNION ALL SELECT 1 FROM runs WHERE url != '' LIMIT 1",
                        NULL);
}

int64_t history_newest_date(struct history *history, const struct history_run *run, int64_t until)
{
    return database_ask(&history->db,
                        "SELECT coalesce(max(date), ?1) FROM runs"
                        " WHERE " OF_TITLE("?2") " AND branch IN (?3, '') AND date<=?4",
                        SQL_VALUES(SQL_INTEGER(INT64_MIN), SQL_FOLDED(history, run->title),
                                   SQL_TEXT(run->branch), SQL_INTEGER(until)));
}

/* A device is the host if the newest point of its oldest series says so. */
#define OF_BRANCH OF_TITLE("?1") " AND branch IN (?2, '')"
#define FIRST_DATE "(SELECT min(date) FROM points WHERE series=s.id)"
#define NEWEST_MODE                                                                                \
    "(SELECT (SELECT mode FROM conditions AS c WHERE c.id=p.conditions) FROM points AS p"          \
    " WHERE series=s.id ORDER BY date DESC, run DESC LIMIT 1)"
/* No series is older than the first run, so one that began then spares reading all the others. */
static const char device_dates_in_sqlite[] =
    "SELECT began, device FROM (SELECT device, min(coalesce("
    "  (SELECT date FROM points WHERE series=f.id"
    "   AND date=(SELECT min(date) FROM runs WHERE " OF_BRANCH ") LIMIT 1),"
    "  (SELECT min(" FIRST_DATE ") FROM series AS s WHERE device=f.device AND " OF_BRANCH ")"
    " )) AS began FROM (SELECT device, min(id) AS id FROM series WHERE " OF_BRANCH
    "  GROUP BY device) AS f GROUP BY device) AS d"
    " WHERE (SELECT " NEWEST_MODE " FROM series AS s WHERE device=d.device AND " OF_BRANCH
    "  AND " FIRST_DATE "=d.began ORDER BY scene, pass, metric, title, branch LIMIT 1)!=?3"
    " ORDER BY began, device";
static const char device_dates_in_postgres[] =
    "SELECT first_date, device FROM (SELECT DISTINCT ON (device) device, first_date, id FROM series"
    "  WHERE " OF_BRANCH " ORDER BY device, first_date, scene, pass, metric, title, branch) AS s"
    " WHERE " NEWEST_MODE "!=?3 ORDER BY first_date, device";

struct device_dates history_device_dates(struct history *history, const char *title,
                                         const char *branch)
{
    struct database *db = &history->db;
    struct device_dates dates = {0};
    const char *sql = database_choose_sql(db, device_dates_in_sqlite, device_dates_in_postgres);
    database_query(
        db, sql, SQL_VALUES(SQL_FOLDED(history, title), SQL_TEXT(branch), SQL_INTEGER(MODE_HOST)));
    struct text_list devices = {0};
    while (database_step(db)) {
        text_list_add_once(&devices, &db->arena, name_folded(column_text(db, 1, NULL), &db->arena));
        if (devices.count > dates.count)
            *ARENA_PUSH(&db->arena, dates.items, dates.count) = column_integer(db, 0);
    }
    return dates;
}
