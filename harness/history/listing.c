#include <string.h>

#include "base/text.h"
#include "history/state.h"

/*
 * A series without a title or branch is listed only if no fuller name takes its rows in. Where one
 * without a title and one without a branch both stand for a name, the older describes it.
 */
static const char list_sql[] =
    "SELECT CASE WHEN ?1=1 THEN title ELSE ?2 END, CASE WHEN ?3=1 THEN branch ELSE ?4 END,"
    " device, scene, pass, metric, unit, worse FROM series AS s WHERE " IN_SCOPE
    " AND (title!='' AND branch!='' OR NOT EXISTS ("
    "  SELECT 1 FROM series WHERE device=s.device AND scene=s.scene AND pass=s.pass"
    "  AND metric=s.metric AND id!=s.id AND s.title IN (title, '') AND s.branch IN (branch, '')"
    "  AND " IN_SCOPE ")) ORDER BY 1, 2, 3, 4, 5, 6, id";

static bool same_name(const struct series_name *a, const struct series_name *b)
{
    return text_equal(a->metric, b->metric) && text_equal(a->key.pass, b->key.pass) &&
           text_equal(a->key.scene, b->key.scene) && text_equal(a->key.device, b->key.device) &&
           text_equal(a->branch, b->branch) && text_equal(a->title, b->title);
}

struct series *history_list(struct history *history, const char *title, const char *branch,
                            size_t *count)
{
    struct database *db = &history->db;
    struct series *list = NULL;
    *count = 0;
    database_query(db, list_sql, SCOPE(title, branch));
    while (database_step(db)) {
        struct series_name name = series_name_read(db, &db->arena);
        if (!list || !same_name(&name, &list[*count - 1].name))
            ARENA_PUSH(&db->arena, list, *count)->name = name;
    }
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
    return read_texts(&history->db,
                      "SELECT DISTINCT title FROM runs WHERE title!='' ORDER BY title", NULL);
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
                        " WHERE title IN (?2, '') AND branch IN (?3, '') AND date<=?4",
                        SQL_VALUES(SQL_INTEGER(INT64_MIN), SQL_TEXT(run->title),
                                   SQL_TEXT(run->branch), SQL_INTEGER(until)));
}

/* A device is the host if the newest point of its oldest series says so. */
static const char device_dates_sql[] =
    "SELECT began FROM (SELECT device, min((SELECT min(date) FROM points WHERE series=s.id))"
    "  AS began FROM series AS s WHERE title IN (?1, '') AND branch IN (?2, '') GROUP BY device)"
    " AS d WHERE (SELECT (SELECT (SELECT mode FROM conditions AS c WHERE c.id=p.conditions)"
    "   FROM points AS p WHERE series=s.id ORDER BY date DESC, run DESC LIMIT 1)"
    "  FROM series AS s WHERE device=d.device AND title IN (?1, '') AND branch IN (?2, '')"
    "  AND (SELECT min(date) FROM points WHERE series=s.id)=d.began"
    "  ORDER BY scene, pass, metric, title, branch LIMIT 1)!=?3 ORDER BY device";

struct device_dates history_device_dates(struct history *history, const char *title,
                                         const char *branch)
{
    struct database *db = &history->db;
    struct device_dates dates = {0};
    database_query(db, device_dates_sql,
                   SQL_VALUES(SQL_TEXT(title), SQL_TEXT(branch), SQL_INTEGER(MODE_HOST)));
    while (database_step(db))
        *ARENA_PUSH(&db->arena, dates.items, dates.count) = column_integer(db, 0);
    return dates;
}
