#include "history/contents.h"

#include "history/state.h"
#include "text/date.h"

void extent_add(struct extent *extent, struct extent more)
{
    if (!more.values)
        return;
    if (!extent->values || more.first < extent->first)
        extent->first = more.first;
    if (!extent->values || more.last > extent->last)
        extent->last = more.last;
    extent->values += more.values;
}

struct history_contents history_contents(struct history *history)
{
    enum { SERIES_ID_COLUMN = 8 };
    struct database *db = &history->db;
    struct history_contents contents = {0};
    database_query(db, SELECT_RUNS " ORDER BY id", NULL);
    while (database_step(db))
        ARENA_PUSH(&db->arena, contents.runs, contents.run_count)->run = history_run_read(db);
    database_query(db,
                   "SELECT title, branch, device, scene, pass, metric, unit, worse, id FROM series"
                   " ORDER BY id",
                   NULL);
    while (database_step(db))
        *ARENA_PUSH(&db->arena, contents.series, contents.series_count) = (struct stored_series){
            .id = column_integer(db, SERIES_ID_COLUMN), .name = series_name_read(db, &db->arena)};
    return contents;
}

const char *series_name_text(const struct series_name *name, struct arena *arena)
{
    return arena_printf(arena, "%s in %s", name->metric, scene_key_text(name->key, arena));
}

const char *history_run_text(const struct history_run *run, struct arena *arena)
{
    if (!*run->commit)
        return arena_strdup(arena, date_format(run->date).text);
    return arena_printf(arena, "%s (commit %s)", date_format(run->date).text, run->commit);
}
