#include "base/memory.h"
#include "history/state.h"
#include "history/upkeep.h"

void history_delete(struct history *history, const struct selected *selected)
{
    static const char *const statements[] = {
        "DELETE FROM points WHERE series IN (SELECT id FROM chosen_series)"
        " AND run IN (SELECT id FROM chosen_runs)",
        "DELETE FROM series WHERE NOT EXISTS (SELECT 1 FROM points WHERE points.series=series.id)",
        "DELETE FROM runs WHERE id IN (SELECT id FROM chosen_runs EXCEPT SELECT run FROM points)",
        "DELETE FROM conditions"
        " WHERE id IN (SELECT id FROM conditions EXCEPT SELECT conditions FROM points)",
    };
    const struct history_contents *chosen = &selected->contents;
    struct database *db = &history->db;
    struct sql_batch series = {.width = 1};
    struct sql_batch runs = {.width = 1};
    for (size_t i = 0; i < chosen->series_count; i++)
        sql_batch_add(&series, 0, SQL_VALUES(SQL_INTEGER(chosen->series[i].id)));
    for (size_t i = 0; i < chosen->run_count; i++)
        sql_batch_add(&runs, 0, SQL_VALUES(SQL_INTEGER(chosen->runs[i].run.id)));
    database_ask(db, "CREATE TEMP TABLE chosen_series (id BIGINT PRIMARY KEY)", NULL);
    database_ask(db, "CREATE TEMP TABLE chosen_runs (id BIGINT PRIMARY KEY)", NULL);
    database_insert(db, "chosen_series (id)", &series);
    database_insert(db, "chosen_runs (id)", &runs);
    for (size_t i = 0; i < ARRAY_LENGTH(statements); i++)
        database_ask(db, statements[i], NULL);
    sql_batch_release(&series);
    sql_batch_release(&runs);
}
