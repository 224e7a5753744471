#include "base/memory.h"
#include "history/rename_plan.h"
#include "history/state.h"

/* No point is moved onto one that moves too, and no name is taken before its holder has gone. */
static const char *const rename_statements[] = {
    "INSERT INTO points (series, date, run, value, conditions, limit_is_auto)"
    " SELECT s.target, p.date, r.target, p.value, p.conditions, p.limit_is_auto"
    " FROM new_series AS s CROSS JOIN points AS p JOIN new_runs AS r ON r.id=p.run"
    " WHERE p.series=s.id AND (s.id!=s.target OR r.id!=r.target)"
    " ORDER BY s.id, p.date, p.run ON CONFLICT DO NOTHING",
    "DELETE FROM points WHERE series IN (SELECT id FROM new_series WHERE id!=target)",
    "DELETE FROM points WHERE series IN (SELECT id FROM new_series)"
    " AND run IN (SELECT id FROM new_runs WHERE id!=target)",
    "DELETE FROM series WHERE id IN (SELECT id FROM new_series WHERE id!=target)",
    "DELETE FROM runs WHERE id IN (SELECT id FROM new_runs WHERE id!=target)",
    "UPDATE series SET title=n.title, device=n.device, scene=n.scene, metric=n.metric,"
    " unit=n.unit, worse=n.worse FROM new_series AS n WHERE n.id=series.id",
    "UPDATE runs SET title=n.title, url=n.url FROM new_runs AS n"
    " WHERE n.id=runs.id AND (n.title!=runs.title OR n.url!=runs.url)",
};

void history_rename(struct history *history, const struct rename_plan *plan)
{
    struct database *db = &history->db;
    struct sql_batch series = {.width = 8};
    struct sql_batch runs = {.width = 4};
    for (size_t i = 0; i < plan->change_count; i++) {
        const struct renamed_series *change = &plan->changes[i];
        const struct series_name *name = &change->name;
        sql_batch_add(&series, 0,
                      SQL_VALUES(SQL_INTEGER(change->old->id), SQL_INTEGER(change->target->old->id),
                                 SQL_TEXT(name->title), SQL_TEXT(name->key.device),
                                 SQL_TEXT(name->key.scene), SQL_TEXT(name->metric),
                                 SQL_TEXT(unit_word(name->unit)),
                                 SQL_TEXT(worse_word(name->worse))));
    }
    for (size_t i = 0; i < plan->run_count; i++) {
        const struct renamed_run *change = &plan->runs[i];
        sql_batch_add(&runs, 0,
                      SQL_VALUES(SQL_INTEGER(change->run.id), SQL_INTEGER(change->target->run.id),
                                 SQL_TEXT(change->run.title), SQL_TEXT(change->run.url)));
    }
    database_ask(db,
                 "CREATE TEMP TABLE new_series (id BIGINT PRIMARY KEY, target BIGINT, title TEXT,"
                 " device TEXT, scene TEXT, metric TEXT, unit TEXT, worse TEXT)",
                 NULL);
    database_ask(
        db,
        "CREATE TEMP TABLE new_runs (id BIGINT PRIMARY KEY, target BIGINT, title TEXT, url TEXT)",
        NULL);
    database_insert(db, "new_series (id, target, title, device, scene, metric, unit, worse)",
                    &series);
    database_insert(db, "new_runs (id, target, title, url)", &runs);
    for (size_t i = 0; i < ARRAY_LENGTH(rename_statements); i++)
        database_ask(db, rename_statements[i], NULL);
    sql_batch_release(&series);
    sql_batch_release(&runs);
}
