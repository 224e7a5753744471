#include "history/import_metrics.h"
#include "history/rename_plan.h"
#include "history/state.h"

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
        bool is_fixed = built_in && !built_in->yields_its_name;
        if (renames_metric && change == change->target && built_in &&
            (is_fixed || (change->is_renamed && name->unit == UNIT_NUMBER))) {
            name->unit = built_in->unit;
            name->worse = built_in->worse;
        } else if (name->unit == UNIT_NUMBER && !is_fixed) {
            name->unit = old->unit;
        }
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
            error_usage(
                err,
                "the two names have different values for the same run (%zu in all): %s. "
                "Nothing was renamed; first remove those runs' values with 'history delete'",
                conflicts, first_conflict));
}

bool rename_plan_check(struct history *history, struct rename_plan *plan, bool renames_metric,
                       struct error *err)
{
    return settle_units(plan, renames_metric, &history->db.arena, err) &&
           check_values(history, plan, err);
}
