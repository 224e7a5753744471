#include "history/references.h"

#include <math.h>

#define SELECT_CONDITIONS                                                                          \
    "SELECT id, serial, os_build, driver, throttled, mode, gated, min, max, regressed_from,"       \
    " quarantined FROM conditions"

/* A row that is new to the map is blank, and is noted in `unread` if that is given. */
static void *find_or_add(struct id_map *map, int64_t id, size_t size, struct sql_batch *unread,
                         struct arena *arena)
{
    void *item = id_map_find(map, (uint64_t)id);
    if (item)
        return item;
    item = arena_calloc(arena, 1, size);
    id_map_put(map, (uint64_t)id, item);
    if (unread) {
        unread->width = 1;
        sql_batch_add(unread, 0, SQL_VALUES(SQL_INTEGER(id)));
    }
    return item;
}

/* A row of conditions is kept twice, by limit_is_auto, which belongs to the point. */
typedef struct conditions conditions_pair[2];

struct point references_read_point(struct references *references, struct database *db, int first)
{
    double value = column_real(db, first).value;
    const struct history_run *run = find_or_add(&references->runs, column_integer(db, first + 1),
                                                sizeof *run, &references->unread_runs, &db->arena);
    const struct conditions *pair =
        find_or_add(&references->conditions, column_integer(db, first + 2), sizeof(conditions_pair),
                    &references->unread_conditions, &db->arena);
    if (!isfinite(value))
        database_mark_damaged(db, "a value is not finite");
    return (struct point){value, run, &pair[column_integer(db, first + 3) != 0]};
}

struct history_run history_run_read(struct database *db)
{
    return (struct history_run){.id = column_integer(db, 0),
                                .title = column_text(db, 1, &db->arena),
                                .branch = column_text(db, 2, &db->arena),
                                .date = column_integer(db, 3),
                                .commit = column_text(db, 4, &db->arena),
                                .url = column_text(db, 5, &db->arena)};
}

/* Each of these reads the rows of a started query, and counts them. */
static size_t read_runs(struct references *references, struct database *db)
{
    size_t count = 0;
    for (; database_step(db); count++) {
        int64_t id = column_integer(db, 0);
        struct history_run *run = find_or_add(&references->runs, id, sizeof *run, NULL, &db->arena);
        *run = history_run_read(db);
    }
    return count;
}

static size_t read_conditions(struct references *references, struct database *db)
{
    size_t count = 0;
    for (; database_step(db); count++) {
        struct conditions *pair = find_or_add(&references->conditions, column_integer(db, 0),
                                              sizeof(conditions_pair), NULL, &db->arena);
        int64_t mode = column_integer(db, 5);
        pair[false] = (struct conditions){.serial = column_text(db, 1, &db->arena),
                                          .os_build = column_text(db, 2, &db->arena),
                                          .driver = column_text(db, 3, &db->arena),
                                          .throttled = column_integer(db, 4),
                                          .mode = mode >= MODE_NORMAL && mode <= MODE_HOST
                                                      ? (enum performance_mode)mode
                                                      : MODE_UNKNOWN,
                                          .gated = column_integer(db, 6),
                                          .min = column_real(db, 7),
                                          .max = column_real(db, 8),
                                          .regressed_from = column_real(db, 9),
                                          .quarantined = column_integer(db, 10)};
        pair[true] = pair[false];
        pair[true].limit_is_auto = true;
    }
    return count;
}

static bool check_found(const struct references *references, struct database *db, size_t found)
{
    if (found != references->unread_runs.count + references->unread_conditions.count)
        database_mark_damaged(db, "a value refers to a row that is missing");
    return !database_failed(db);
}

bool references_resolve(struct references *references, struct database *db)
{
    database_query_each(db, SELECT_RUNS " WHERE id=?1", &references->unread_runs);
    size_t found = read_runs(references, db);
    database_query_each(db, SELECT_CONDITIONS " WHERE id=?1", &references->unread_conditions);
    found += read_conditions(references, db);
    bool ok = check_found(references, db, found);
    sql_batch_release(&references->unread_runs);
    sql_batch_release(&references->unread_conditions);
    return ok;
}

void references_read_all(struct references *references, struct database *db)
{
    database_query(db, SELECT_RUNS, NULL);
    read_runs(references, db);
    database_query(db, SELECT_CONDITIONS, NULL);
    read_conditions(references, db);
}

bool references_are_whole(const struct references *references, struct database *db)
{
    return check_found(references, db, 0);
}

void references_release(struct references *references)
{
    id_map_release(&references->runs);
    id_map_release(&references->conditions);
    sql_batch_release(&references->unread_runs);
    sql_batch_release(&references->unread_conditions);
}
