#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/names.h"
#include "history/csv_columns.h"
#include "history/import_metrics.h"
#include "history/state.h"
#include "history/upkeep.h"

/* Those that end up with one name are joined into one of them, their target. */
struct renamed_series {
    const struct stored_series *old;
    struct series_name name;
    bool is_renamed; /* or else it has the new name already */
    struct renamed_series *target;
};

struct renamed_run {
    struct history_run run; /* with its new title */
    struct renamed_run *target;
};

static bool is_plain_metric(const char *name)
{
    return !name[metric_stem_length(name)];
}

/* What `stored` becomes if it stands for `typed`, or else NULL. A metric takes its statistics
 * along. */
static const char *new_text(const struct rename_request *request, const char *typed,
                            const char *stored, struct arena *arena)
{
    size_t stem = metric_stem_length(stored);
    if (request->selector == SELECT_METRIC && is_plain_metric(request->from) &&
        is_plain_metric(request->to) && stem == strlen(typed) && text_starts_with(stored, typed))
        return arena_printf(arena, "%s%s", request->to, stored + stem);
    if (!selector_fits(request->selector, typed, stored))
        return NULL;
    return request->selector == SELECT_TITLE && text_equal(request->to, CELL_FOR_ALL) ? ""
                                                                                      : request->to;
}

static const char **member_of(struct series_name *name, enum selector selector)
{
    const char **members[] = {&name->title, &name->branch, &name->key.device, &name->key.scene,
                              &name->metric};
    return members[selector];
}

/* Takes the series of the old name and those of the new one. Gives whether any has the old. */
static bool list_series(struct rename_plan *plan, const struct history_contents *all,
                        const struct rename_request *request, struct arena *arena)
{
    bool found = false;
    for (size_t i = 0; i < all->series_count; i++) {
        struct renamed_series change = {&all->series[i], .name = all->series[i].name};
        const char *stored = selector_text_of(request->selector, &change.name);
        const char *renamed = new_text(request, request->from, stored, arena);
        const char *text = renamed ? renamed : new_text(request, request->to, stored, arena);
        if (request->only_title &&
            !names_match(request->only_title, selector_text_of(SELECT_TITLE, &change.name))) {
            plan->shared_series += renamed && !*change.name.title;
        } else if (text) {
            const char **member = member_of(&change.name, request->selector);
            found |= renamed != NULL;
            change.is_renamed = !text_equal(*member, text);
            *member = text;
            plan->series += change.is_renamed;
            *ARENA_PUSH(arena, plan->changes, plan->change_count) = change;
        }
    }
    return found;
}

static int target_first(const void *left, const void *right)
{
    const struct renamed_series *a = left;
    const struct renamed_series *b = right;
    int order = series_name_compare(&a->name, &b->name);
    if (order || a->is_renamed != b->is_renamed)
        return order ? order : a->is_renamed - b->is_renamed;
    return (a->old->id > b->old->id) - (a->old->id < b->old->id);
}

static void join_series(struct rename_plan *plan)
{
    struct renamed_series *changes = plan->changes;
    qsort(changes, plan->change_count, sizeof *changes, target_first);
    for (size_t i = 0; i < plan->change_count; i++) {
        bool joins = i && series_name_compare(&changes[i - 1].name, &changes[i].name) == 0;
        changes[i].target = joins ? changes[i - 1].target : &changes[i];
        plan->joined += joins;
    }
}

/* A new title can make one run of two. The older id stays, which orders the runs of a date. */
static void list_runs(struct rename_plan *plan, const struct history_contents *all,
                      const struct rename_request *request, struct arena *arena)
{
    struct sql_batch distinct = {.width = 4};
    plan->runs = arena_calloc(arena, all->run_count, sizeof *plan->runs);
    plan->run_count = all->run_count;
    for (size_t i = 0; i < all->run_count; i++) {
        struct history_run run = all->runs[i].run;
        if (request->selector == SELECT_TITLE) {
            const char *stored = *run.title ? run.title : CELL_FOR_ALL;
            const char *title = new_text(request, request->from, stored, arena);
            title = title ? title : new_text(request, request->to, stored, arena);
            run.title = title ? title : run.title;
        }
        size_t key = sql_batch_add_once(&distinct, i,
                                        SQL_VALUES(SQL_TEXT(run.title), SQL_TEXT(run.branch),
                                                   SQL_INTEGER(run.date), SQL_TEXT(run.commit)),
                                        distinct.width);
        struct renamed_run *target = &plan->runs[distinct.tags[key]];
        plan->runs[i] = (struct renamed_run){run, target};
        if (!*target->run.url)
            target->run.url = run.url;
    }
    sql_batch_release(&distinct);
}

/* A plain number may be in any unit, and so takes that of the catalog or the other series. */
static bool settle_units(struct rename_plan *plan, bool renames_metric, struct arena *arena,
                         struct error *err)
{
    for (size_t i = 0; i < plan->change_count; i++) {
        struct renamed_series *change = &plan->changes[i];
        struct series_name *name = &change->target->name;
        const struct series_name *old = &change->old->name;
        const struct metric *built_in =
            metric_find(arena_strndup(arena, name->metric, metric_stem_length(name->metric)), NULL);
        if (renames_metric && change == change->target && built_in && !built_in->yields_its_name)
            series_name_describe(name);
        else if (name->unit == UNIT_NUMBER && !(built_in && !built_in->yields_its_name))
            name->unit = old->unit;
        if (old->unit != UNIT_NUMBER && old->unit != name->unit)
            return error_usage(err, "%s is stored as %s, but %s as %s; nothing was renamed",
                               series_name_text(old, arena), unit_word(old->unit),
                               series_name_text(name, arena), unit_word(name->unit));
    }
    return true;
}

static bool is_joined(const struct rename_plan *plan, size_t i)
{
    return plan->changes[i].target != &plan->changes[i] ||
           (i + 1 < plan->change_count && plan->changes[i + 1].target == &plan->changes[i]);
}

static bool gains_unit(const struct renamed_series *change)
{
    return change->old->name.unit != change->target->name.unit;
}

static bool check_unit(const struct renamed_series *change, double value, struct arena *arena,
                       struct error *err)
{
    const struct series_name *name = &change->target->name;
    struct import_metric metric = {.rule = {.name = name->metric, .unit = name->unit}};
    return !gains_unit(change) || import_metric_convert(&metric, NULL, &value, err) ||
           error_usage(err,
                       "%s has plain numbers such as %g, which may not be in the unit of %s (%s); "
                       "export them, and import them under the new name with their unit",
                       series_name_text(&change->old->name, arena), value, name->metric,
                       unit_word(name->unit));
}

/* The values that one target has so far, by the id of their run. */
struct target_values {
    const struct renamed_series *target;
    struct id_map by_run;
    struct arena arena;
};

static void target_values_clear(struct target_values *values)
{
    id_map_release(&values->by_run);
    arena_release(&values->arena);
    *values = (struct target_values){0};
}

/* Gives the value that was there before, or NULL. */
static const double *target_values_add(struct target_values *values,
                                       const struct renamed_series *target, int64_t run,
                                       double value)
{
    if (values->target != target)
        target_values_clear(values);
    values->target = target;
    const double *known = id_map_find(&values->by_run, (uint64_t)run);
    if (!known)
        id_map_put(&values->by_run, (uint64_t)run,
                   arena_copy(&values->arena, &value, 1, sizeof value));
    return known;
}

static bool check_values(struct history *history, struct rename_plan *plan, struct error *err)
{
    struct database *db = &history->db;
    struct sql_batch ids = {.width = 1};
    struct id_map runs = {0};
    struct target_values values = {0};
    for (size_t i = 0; i < plan->run_count; i++)
        id_map_put(&runs, (uint64_t)plan->runs[i].run.id, &plan->runs[i].target->run);
    for (size_t i = 0; i < plan->change_count; i++)
        if (is_joined(plan, i) || gains_unit(&plan->changes[i]))
            sql_batch_add(&ids, i, SQL_VALUES(SQL_INTEGER(plan->changes[i].old->id)));

    size_t conflicts = 0;
    const char *first_conflict = NULL;
    bool ok = true;
    database_query_each(db, "SELECT run, value FROM points WHERE series=?1 ORDER BY date, run",
                        &ids);
    while (database_step(db)) {
        const struct renamed_series *change = &plan->changes[database_tag(db)];
        const struct history_run *run = id_map_find(&runs, (uint64_t)column_integer(db, 0));
        double value = column_real(db, 1).value;
        const double *known =
            run ? target_values_add(&values, change->target, run->id, value) : NULL;
        ok = ok && check_unit(change, value, &db->arena, err);
        plan->duplicates += known && *known == value;
        if (known && *known != value && conflicts++ == 0)
            first_conflict = arena_printf(&db->arena, "%s is %g on %s, where the other is %g",
                                          series_name_text(&change->old->name, &db->arena), value,
                                          history_run_text(run, &db->arena), *known);
    }
    target_values_clear(&values);
    id_map_release(&runs);
    sql_batch_release(&ids);
    return history_ok(history, err) && ok &&
           (!conflicts ||
            error_usage(err,
                        "the two names have different values for the same run (%zu in all): %s. "
                        "Nothing was renamed; first remove those of one name with 'history delete'",
                        conflicts, first_conflict));
}

bool history_plan_rename(struct history *history, const struct rename_request *request,
                         struct rename_plan *plan, struct error *err)
{
    struct arena *arena = &history->db.arena;
    struct history_contents all = history_contents(history);
    *plan = (struct rename_plan){0};
    if (!history_ok(history, err))
        return false;
    if (!list_series(plan, &all, request, arena))
        return request->only_title
                   ? error_usage(err,
                                 "nothing matches: the history '%s' has no %s '%s' in the title "
                                 "'%s'; 'history list' shows what it has",
                                 history_name(history), selector_names[request->selector],
                                 request->from, request->only_title)
                   : selector_refuse_absent(history, &all, request->selector, request->from, err);
    join_series(plan);
    list_runs(plan, &all, request, arena);
    return settle_units(plan, request->selector == SELECT_METRIC, arena, err) &&
           check_values(history, plan, err);
}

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
