#include "history/sources.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "history/state.h"

#define OF_FIRST_TITLE OF_TITLE("?1")
static const char sources_sql[] =
    "SELECT id, CASE title WHEN '' THEN 0 ELSE 2 END + CASE branch WHEN '' THEN 0 ELSE 1 END"
    " FROM series WHERE " OF_FIRST_TITLE " AND branch IN (?2, '')"
    " AND device=?3 AND scene=?4 AND pass=?5 AND metric=?6";

#define NEWEST_POINTS                                                                              \
    "SELECT " POINT_COLUMNS " FROM points WHERE series=?1 AND date<=?2"                            \
    " ORDER BY date DESC, run DESC LIMIT ?3"
static const char newest_points_as_arrays[] =
    "SELECT array_agg(value), array_agg(run), array_agg(conditions), array_agg(limit_is_auto)"
    " FROM (" NEWEST_POINTS ") AS newest HAVING count(*)>0";

struct kept_series {
    struct series_name name;
    struct sources sources;
};

static uint64_t name_hash(const struct series_name *name)
{
    const char *parts[] = {name->title,     name->branch,   name->key.device,
                           name->key.scene, name->key.pass, name->metric};
    uint64_t hash = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(parts); i++)
        hash = hash * 31 + (parts[i] ? text_hash(parts[i], strlen(parts[i])) : 0);
    return hash;
}

static bool borrow_sources(const struct read_ahead *ahead, const struct series_name *name,
                           size_t index, struct sources *sources)
{
    const struct kept_series *kept =
        ahead->names.count ? id_map_find(&ahead->names, name_hash(name)) : NULL;
    if (!kept || series_name_compare(&kept->name, name) != 0)
        return false;
    for (size_t i = 0; i < kept->sources.count; i++) {
        struct source *source = ARRAY_PUSH(sources->items, sources->count);
        *source = kept->sources.items[i];
        source->series = index;
    }
    return true;
}

/* Of two spellings, the one that was begun later comes first. */
static int fullest_first(const void *left, const void *right)
{
    const struct source *a = left;
    const struct source *b = right;
    if (a->series != b->series)
        return a->series < b->series ? -1 : 1;
    if (a->fullness != b->fullness)
        return a->fullness > b->fullness ? -1 : 1;
    return (a->id < b->id) - (a->id > b->id);
}

struct sources sources_find(struct history *history, const struct series *series, size_t count)
{
    struct database *db = &history->db;
    struct sql_batch names = {.width = 6};
    struct arena arena = {0};
    struct sources sources = {0};
    for (size_t i = 0; i < count; i++) {
        const struct series_name *name = &series[i].name;
        if (borrow_sources(&history->ahead, name, i, &sources))
            continue;
        const char *title = name_folded(name->title, &arena);
        for (const struct spelling *device = device_spellings(history, name->key.device); device;
             device = device->older)
            sql_batch_add(&names, i,
                          SQL_VALUES(SQL_TEXT(title), SQL_TEXT(name->branch),
                                     SQL_TEXT(device->text), SQL_TEXT(name->key.scene),
                                     SQL_TEXT(name->key.pass), SQL_TEXT(name->metric)));
    }
    database_query_each(db, sources_sql, &names);
    while (database_step(db))
        *ARRAY_PUSH(sources.items, sources.count) =
            (struct source){.series = database_tag(db),
                            .id = column_integer(db, 0),
                            .fullness = column_integer(db, 1),
                            .is_pending = true};
    sql_batch_release(&names);
    arena_release(&arena);
    if (sources.count)
        qsort(sources.items, sources.count, sizeof *sources.items, fullest_first);
    return sources;
}

bool sources_read(struct history *history, const struct sources *sources, int64_t until,
                  int64_t limit)
{
    struct database *db = &history->db;
    struct sql_batch ranges = {.width = 3};
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i].is_pending && !sources->items[i].is_borrowed)
            sql_batch_add(&ranges, i,
                          SQL_VALUES(SQL_INTEGER(sources->items[i].id), SQL_INTEGER(until),
                                     SQL_INTEGER(limit)));
    database_query_each(db, database_choose_sql(db, NEWEST_POINTS, newest_points_as_arrays),
                        &ranges);
    while (sources->count && database_step(db)) {
        struct source *source = &sources->items[database_tag(db)];
        *ARRAY_PUSH(source->points, source->count) =
            references_read_point(&history->references, db, 0);
    }
    sql_batch_release(&ranges);
    return references_resolve(&history->references, db);
}

void source_drop_points(struct source *source)
{
    if (source->is_borrowed)
        return;
    free(source->points);
    source->points = NULL;
    source->count = 0;
}

void sources_release(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        source_drop_points(&sources->items[i]);
    free(sources->items);
}

static struct kept_series *keep_name(struct read_ahead *ahead, const struct series_name *name)
{
    struct arena *arena = &ahead->arena;
    struct kept_series *kept = arena_calloc(arena, 1, sizeof *kept);
    kept->name = (struct series_name){.title = arena_strdup(arena, name->title),
                                      .branch = arena_strdup(arena, name->branch),
                                      .key = {.device = arena_strdup(arena, name->key.device),
                                              .scene = arena_strdup(arena, name->key.scene),
                                              .pass = arena_strdup(arena, name->key.pass)},
                                      .metric = arena_strdup(arena, name->metric)};
    id_map_put(&ahead->names, name_hash(name), kept);
    return kept;
}

static void keep_source(struct read_ahead *ahead, struct kept_series *kept, struct source source)
{
    source.points = arena_copy(&ahead->arena, source.points, source.count, sizeof *source.points);
    source.is_borrowed = true;
    *ARENA_PUSH(&ahead->arena, kept->sources.items, kept->sources.count) = source;
}

void history_read_ahead(struct history *history, const struct series *series, size_t count)
{
    struct read_ahead *ahead = &history->ahead;
    read_ahead_release(ahead);
    struct sources sources = sources_find(history, series, count);
    bool ok = sources_read(history, &sources, INT64_MAX, INT64_MAX);
    for (size_t i = 0, next = 0; ok && i < count; i++) {
        struct kept_series *kept = keep_name(ahead, &series[i].name);
        for (; next < sources.count && sources.items[next].series == i; next++) {
            keep_source(ahead, kept, sources.items[next]);
            source_drop_points(&sources.items[next]);
        }
    }
    sources_release(&sources);
}

void read_ahead_release(struct read_ahead *ahead)
{
    id_map_release(&ahead->names);
    arena_release(&ahead->arena);
    *ahead = (struct read_ahead){0};
}
