#include "history/state.h"

#define SELECT_ROWS                                                                                \
    "SELECT title, branch, device, scene, pass, metric, unit, worse, " POINT_COLUMNS               \
    " FROM series JOIN points ON points.series=series.id"
enum { FIRST_POINT_COLUMN = 8 };

struct named_point {
    struct series_name name;
    struct point point;
};

static struct named_point read_row(struct history *history, struct arena *arena)
{
    return (struct named_point){
        series_name_read(&history->db, arena),
        references_read_point(&history->references, &history->db, FIRST_POINT_COLUMN)};
}

static struct history_row row_of(const struct named_point *read)
{
    return (struct history_row){.run = *read->point.run,
                                .series = read->name,
                                .conditions = *read->point.conditions,
                                .value = read->point.value};
}

void history_scan(struct history *history, const char *title, const char *branch,
                  bool (*visit)(const struct history_row *row, void *context), void *context)
{
    struct database *db = &history->db;
    references_read_all(&history->references, db);
    database_query(
        db, SELECT_ROWS " WHERE " IN_SCOPE " ORDER BY date, run, device, scene, pass, metric",
        SCOPE(history, title, branch));
    for (bool more = true; more && database_step(db);) {
        struct named_point read = read_row(history, NULL);
        struct history_row row = row_of(&read);
        more = references_are_whole(&history->references, db) && visit(&row, context);
    }
}

void history_scan_scene(struct history *history, const struct history_run *run,
                        struct scene_key scene,
                        bool (*visit)(const struct history_row *row, void *context), void *context)
{
    struct database *db = &history->db;
    struct arena arena = {0};
    struct named_point *rows = NULL;
    size_t count = 0;
    struct sql_batch places = {.width = 4};
    for (const struct spelling *device = device_spellings(history, scene.device); device;
         device = device->older)
        sql_batch_add(&places, 0,
                      SQL_VALUES(SQL_TEXT(device->text), SQL_TEXT(scene.scene),
                                 SQL_INTEGER(run->date), SQL_INTEGER(run->id)));
    /* The plus keeps SQLite from reading every series in order to spare the sorting. */
    database_query_each(
        db, SELECT_ROWS " WHERE device=?1 AND scene=?2 AND date=?3 AND run=?4 ORDER BY +id",
        &places);
    while (database_step(db))
        *ARENA_PUSH(&arena, rows, count) = read_row(history, &arena);
    sql_batch_release(&places);
    bool more = references_resolve(&history->references, db);
    for (size_t i = 0; more && i < count; i++) {
        struct history_row row = row_of(&rows[i]);
        more = visit(&row, context);
    }
    arena_release(&arena);
}
