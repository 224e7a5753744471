#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/names.h"
#include "history/state.h"
#include "history/upkeep.h"

enum { CONFLICTS_NAMED = 10 };

/* The first series of each title, metric and unit. A plain number may be in any unit. */
static struct sql_batch list_units(const struct history_contents *contents)
{
    struct sql_batch units = {.width = 3};
    for (size_t i = 0; i < contents->series_count; i++) {
        const struct series_name *name = &contents->series[i].name;
        if (name->unit != UNIT_NUMBER)
            sql_batch_add_once(
                &units, i,
                SQL_VALUES(SQL_TEXT(name->title), SQL_TEXT(name->metric), SQL_INTEGER(name->unit)),
                units.width);
    }
    return units;
}

static bool units_clash(const struct series_name *a, const struct series_name *b)
{
    return a->unit != b->unit && text_equal(a->metric, b->metric) &&
           names_match(a->title, b->title);
}

static bool holds_unit(const struct history_contents *contents, const struct sql_batch *units,
                       const struct series_name *name)
{
    for (size_t i = 0; i < units->count; i++) {
        const struct series_name *held = &contents->series[units->tags[i]].name;
        if (held->unit == name->unit && text_equal(held->metric, name->metric) &&
            names_match(held->title, name->title))
            return true;
    }
    return false;
}

static bool check_units(struct history *history, struct history *other,
                        const struct history_contents *theirs, struct error *err)
{
    struct history_contents ours = history_contents(history);
    struct sql_batch our_units = list_units(&ours);
    struct sql_batch their_units = list_units(theirs);
    bool ok = true;
    for (size_t i = 0; ok && i < their_units.count; i++) {
        const struct series_name *added = &theirs->series[their_units.tags[i]].name;
        for (size_t j = 0; ok && j < our_units.count; j++) {
            const struct series_name *held = &ours.series[our_units.tags[j]].name;
            if (units_clash(added, held) && !holds_unit(&ours, &our_units, added))
                ok = error_usage(err,
                                 "'%s' is stored as %s in '%s', but as %s in '%s'; nothing was "
                                 "merged, so first give one another name with 'history rename'",
                                 added->metric, unit_word(added->unit), history_name(other),
                                 unit_word(held->unit), history_name(history));
        }
    }
    sql_batch_release(&our_units);
    sql_batch_release(&their_units);
    return ok;
}

/* Adding tells only of the first conflict, so the rows after it are offered again for the next. */
static void add_rows(struct history *history, const struct history_row *rows, size_t count,
                     struct merge_outcome *outcome, struct arena *arena)
{
    struct row_counts counts = history_add(history, rows, count);
    outcome->totals.added += counts.added;
    outcome->totals.known += counts.known;
    outcome->totals.conflicts += counts.conflicts;
    for (size_t at = 0; counts.conflicts && outcome->conflicts.count < CONFLICTS_NAMED;) {
        at += counts.first_conflict;
        const struct history_row *row = &rows[at++];
        text_list_addf(&outcome->conflicts, arena, "%s on %s: %s",
                       series_name_text(&row->series, arena), history_run_text(&row->run, arena),
                       quantity_format(row->value, row->series.unit).text);
        if (counts.conflicts == 1)
            break;
        counts = history_add(history, &rows[at], count - at);
    }
}

/* Runs and series are added in their order, which decides that of a date's runs and of passes. */
static void copy_runs(struct history *history, const struct history_contents *theirs)
{
    struct history_run *runs = xcalloc(theirs->run_count, sizeof *runs);
    for (size_t i = 0; i < theirs->run_count; i++)
        runs[i] = theirs->runs[i].run;
    history_add_runs(history, runs, theirs->run_count);
    free(runs);
}

static void copy_values(struct history *history, struct history *other,
                        const struct history_contents *theirs, struct merge_outcome *outcome,
                        struct arena *arena)
{
    struct database *db = &other->db;
    struct sql_batch ids = {.width = 1};
    struct history_row *rows = xcalloc(HISTORY_BATCH_ROWS, sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < theirs->series_count; i++)
        sql_batch_add(&ids, i, SQL_VALUES(SQL_INTEGER(theirs->series[i].id)));
    references_read_all(&other->references, db);
    database_query_each(
        db, "SELECT " POINT_COLUMNS " FROM points WHERE series=?1 ORDER BY date, run", &ids);
    while (!database_failed(&history->db) && database_step(db)) {
        struct point point = references_read_point(&other->references, db, 0);
        if (!references_are_whole(&other->references, db))
            break;
        rows[count++] = (struct history_row){.run = *point.run,
                                             .series = theirs->series[database_tag(db)].name,
                                             .conditions = *point.conditions,
                                             .value = point.value};
        if (count == HISTORY_BATCH_ROWS) {
            add_rows(history, rows, count, outcome, arena);
            count = 0;
        }
    }
    add_rows(history, rows, count, outcome, arena);
    free(rows);
    sql_batch_release(&ids);
}

bool history_merge(struct history *history, struct history *other, struct merge_outcome *outcome,
                   struct arena *arena, struct error *err)
{
    struct history_contents theirs = history_contents(other);
    *outcome = (struct merge_outcome){0};
    if (!check_units(history, other, &theirs, err))
        return false;
    history_keep_spellings(history);
    copy_runs(history, &theirs);
    copy_values(history, other, &theirs, outcome, arena);
    return history_ok(other, err) && history_ok(history, err);
}
