#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sorted.h"
#include "base/text.h"
#include "history/state.h"

static bool same_build(const struct history_run *a, const struct history_run *b)
{
    return a->date == b->date && strcmp(a->commit, b->commit) == 0;
}

/* What a series' points must agree in. The first point that has a part settles it. */
struct comparison {
    enum performance_mode mode;
    const char *driver;
    const char *other_driver;
};

static bool is_comparable(const struct conditions *conditions, struct comparison *with)
{
    if (conditions->throttled || conditions->quarantined)
        return false;
    if (!with->driver)
        with->driver = conditions->driver;
    bool on_host = conditions->mode == MODE_HOST || with->mode == MODE_HOST;
    if ((on_host && !text_equal(conditions->driver, with->driver)) ||
        (conditions->mode && with->mode && conditions->mode != with->mode)) {
        if (conditions->mode == MODE_HOST && !with->other_driver)
            with->other_driver = conditions->driver;
        return false;
    }
    if (!with->mode)
        with->mode = conditions->mode;
    return true;
}

static bool passes_filter(const struct point *point, const struct series_filter *filter,
                          struct comparison *with)
{
    const struct history_run *before = filter->before;
    if (before && (same_build(point->run, before) ||
                   (before->id && history_run_compare(point->run, before) > 0)))
        return false;
    return !filter->comparable || is_comparable(point->conditions, with);
}

static bool is_newer(const void *point, const void *run)
{
    return ((const struct point *)point)->run->date > ((const struct history_run *)run)->date;
}

/* A run that was recorded under the full name may have been imported without it too. */
static bool holds_build(const struct point *newest_first, size_t count,
                        const struct history_run *run)
{
    size_t i = sorted_count_before(newest_first, count, sizeof *newest_first, is_newer, run);
    for (; i < count && newest_first[i].run->date == run->date; i++)
        if (same_build(newest_first[i].run, run))
            return true;
    return false;
}

static int newest_first(const void *left, const void *right)
{
    return history_run_compare(((const struct point *)right)->run,
                               ((const struct point *)left)->run);
}

/* A stored series that holds points of a wanted one. */
struct source {
    struct series *series;
    int64_t id;
    int64_t fullness; /* of its name: a title counts for more than a branch */
    bool is_pending;
    struct point *points; /* as read, newest first */
    size_t count;
};

struct sources {
    struct source *items; /* those of one series stand together, with the fullest name first */
    size_t count;
};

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

static struct sources find_sources(struct history *history, struct series *series, size_t count)
{
    struct database *db = &history->db;
    struct sql_batch names = {.width = 6};
    struct arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        const struct series_name *name = &series[i].name;
        const char *title = name_folded(name->title, &arena);
        for (const struct spelling *device = device_spellings(history, name->key.device); device;
             device = device->older)
            sql_batch_add(&names, i,
                          SQL_VALUES(SQL_TEXT(title), SQL_TEXT(name->branch),
                                     SQL_TEXT(device->text), SQL_TEXT(name->key.scene),
                                     SQL_TEXT(name->key.pass), SQL_TEXT(name->metric)));
    }
    database_query_each(
        db,
        "SELECT id, CASE title WHEN '' THEN 0 ELSE 2 END + CASE branch WHEN '' THEN 0 ELSE 1 END"
        " FROM series WHERE " OF_TITLE(
            "?1") " AND branch IN (?2, '')"
                  " AND device=?3 AND scene=?4 AND pass=?5 AND metric=?6",
        &names);
    struct sources sources = {0};
    while (database_step(db))
        *ARRAY_PUSH(sources.items, sources.count) =
            (struct source){.series = &series[database_tag(db)],
                            .id = column_integer(db, 0),
                            .fullness = column_integer(db, 1),
                            .is_pending = true};
    sql_batch_release(&names);
    arena_release(&arena);
    if (sources.count)
        qsort(sources.items, sources.count, sizeof *sources.items, fullest_first);
    return sources;
}

/* Reads the newest points of each pending source, up to the limit. */
static bool read_sources(struct history *history, const struct sources *sources, int64_t until,
                         int64_t limit)
{
    struct database *db = &history->db;
    struct sql_batch ranges = {.width = 3};
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i].is_pending)
            sql_batch_add(&ranges, i,
                          SQL_VALUES(SQL_INTEGER(sources->items[i].id), SQL_INTEGER(until),
                                     SQL_INTEGER(limit)));
    database_query_each(db,
                        "SELECT " POINT_COLUMNS " FROM points WHERE series=?1 AND date<=?2"
                        " ORDER BY date DESC, run DESC LIMIT ?3",
                        &ranges);
    while (database_step(db)) {
        struct source *source = &sources->items[database_tag(db)];
        *ARRAY_PUSH(source->points, source->count) =
            references_read_point(&history->references, db, 0);
    }
    sql_batch_release(&ranges);
    return references_resolve(&history->references, db);
}

/* Gives whether the filter wants more points than the source gave. */
static bool add_points(const struct source *source, const struct series_filter *filter,
                       struct comparison *with)
{
    struct series *series = source->series;
    size_t known = series->count;
    size_t wanted = filter->newest ? filter->newest : SIZE_MAX;
    for (size_t i = 0; i < source->count && series->count - known < wanted; i++) {
        const struct point *point = &source->points[i];
        if (passes_filter(point, filter, with) && !holds_build(series->points, known, point->run))
            *ARRAY_PUSH(series->points, series->count) = *point;
    }
    if (known)
        qsort(series->points, series->count, sizeof *series->points, newest_first);
    return series->count - known < wanted;
}

/* Fills a series from its sources, or gives false where the limit cut one of them too short. */
static bool fill_series(const struct source *sources, size_t count,
                        const struct series_filter *filter, int64_t limit)
{
    struct series *series = sources->series;
    struct comparison with = {.mode = series->mode, .driver = series->driver};
    for (size_t i = 0; i < count; i++) {
        if (add_points(&sources[i], filter, &with) && (int64_t)sources[i].count == limit) {
            series_release(series, 1);
            return false;
        }
    }
    series->other_driver = with.other_driver;
    if (filter->newest && series->count > filter->newest)
        series->count = filter->newest;
    for (size_t i = 0; i < series->count / 2; i++) {
        struct point newer = series->points[i];
        series->points[i] = series->points[series->count - 1 - i];
        series->points[series->count - 1 - i] = newer;
    }
    return true;
}

static void drop_points(struct source *source)
{
    free(source->points);
    source->points = NULL;
    source->count = 0;
}

/* Gives whether any series is still pending. */
static bool fill_pending(const struct sources *sources, const struct series_filter *filter,
                         int64_t limit)
{
    bool any = false;
    struct source *items = sources->items;
    for (size_t first = 0, end = 0; first < sources->count; first = end) {
        while (end < sources->count && items[end].series == items[first].series)
            end++;
        bool is_pending =
            items[first].is_pending && !fill_series(&items[first], end - first, filter, limit);
        for (size_t i = first; i < end; i++) {
            items[i].is_pending = is_pending;
            drop_points(&items[i]);
        }
        any |= is_pending;
    }
    return any;
}

/*
 * How many points the filter drops shows only once they are read. So a few more are read than are
 * wanted, and a series for which that was too few is read again with a higher limit.
 */
void history_load(struct history *history, struct series *series, size_t count,
                  struct series_filter filter)
{
    enum { SPARE_DIVISOR = 16, GROWTH = 4 };
    struct sources sources = find_sources(history, series, count);
    int64_t until = filter.before ? filter.before->date : INT64_MAX;
    int64_t limit =
        filter.newest ? (int64_t)(filter.newest + filter.newest / SPARE_DIVISOR + 1) : INT64_MAX;
    while (read_sources(history, &sources, until, limit) && fill_pending(&sources, &filter, limit))
        limit *= GROWTH;
    for (size_t i = 0; i < sources.count; i++)
        drop_points(&sources.items[i]);
    free(sources.items);
}

void series_release(struct series *series, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(series[i].points);
        series[i].points = NULL;
        series[i].count = 0;
    }
}

size_t series_count_of_device(const struct series *series, size_t count)
{
    size_t same = 0;
    while (same < count && strcmp(series[same].name.key.device, series->name.key.device) == 0 &&
           strcmp(series[same].name.title, series->name.title) == 0 &&
           strcmp(series[same].name.branch, series->name.branch) == 0)
        same++;
    return same;
}
