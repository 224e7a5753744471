#include <stdlib.h>

#include "base/memory.h"
#include "history/csv.h"
#include "history/csv_rows.h"
#include "history/run_order.h"

struct importer {
    const struct import_request *request;
    struct csv_rows table;
    struct history_row *rows; /* one batch */
    size_t *lines;
    size_t count;
    struct run_order runs;
    bool history_has_values;
};

static bool name_file_in_error(const struct import_request *request, struct error *err)
{
    return error_usage(err, "%s: %s; nothing was imported", request->csv_path, err->message);
}

/* Stops at a full batch, at the file's end, or at a faulty row, which it leaves out. */
static bool read_batch(struct importer *importer, struct error *err)
{
    struct csv_rows *table = &importer->table;
    bool found = true;
    arena_release(&table->row_arena);
    for (importer->count = 0; importer->count < HISTORY_BATCH_ROWS; importer->count++) {
        if (!csv_rows_next(table, &importer->rows[importer->count], &found, err) || !found)
            break;
        importer->lines[importer->count] = table->csv.line;
    }
    return err->kind == ERROR_NONE;
}

static bool add_batch(const struct importer *importer, struct history *history,
                      struct row_counts *totals, struct error *err)
{
    struct row_counts counts = history_add(history, importer->rows, importer->count);
    totals->added += counts.added;
    totals->known += counts.known;
    return !counts.conflicts ||
           error_usage(err,
                       "line %zu: an earlier line or the history has another value for this date, "
                       "commit, device, scene and metric; give each run its own time or commit",
                       importer->lines[counts.first_conflict]);
}

/* Without a history it checks the rows and lists their runs. The first fault is reported. */
static bool add_rows(struct importer *importer, struct history *history, struct row_counts *totals,
                     struct error *err)
{
    bool ok = csv_rows_rewind(&importer->table, err);
    for (importer->count = HISTORY_BATCH_ROWS; ok && importer->count == HISTORY_BATCH_ROWS;) {
        ok = read_batch(importer, err);
        for (size_t i = 0; !history && i < importer->count; i++)
            run_order_add(&importer->runs, &importer->rows[i].run);
        if (history && !add_batch(importer, history, totals, err))
            ok = false;
        else if (history && !history_ok(history, err))
            return false;
    }
    return ok || name_file_in_error(importer->request, err);
}

static bool store(struct importer *importer, struct row_counts *totals, struct error *err)
{
    const struct import_request *request = importer->request;
    /*
     * A faulty file must not leave a new, empty history behind. With one that has values, the
     * second pass finds the fault again, or a conflict before it.
     */
    if (!add_rows(importer, NULL, totals, err) && !importer->history_has_values)
        return false;
    *err = (struct error){0};
    struct history *history =
        history_open(request->history_path, HISTORY_WRITE | HISTORY_VERIFY, err);
    if (history && csv_layout_is_export(&importer->table.layout))
        history_keep_spellings(history);
    if (history)
        run_order_store(&importer->runs, history, request->newest_first);
    bool ok = history && add_rows(importer, history, totals, err) && history_commit(history, err);
    history_close(history);
    return ok;
}

static bool learn_stored_units(struct importer *importer, struct error *err)
{
    struct history *history = history_open(importer->request->history_path, HISTORY_OR_EMPTY, err);
    importer->history_has_values =
        history && import_metrics_learn_history(&importer->table.metrics, history) > 0;
    bool ok = history && history_ok(history, err);
    history_close(history);
    return ok;
}

static void add_remarks(struct import_outcome *outcome, const struct importer *importer,
                        struct arena *arena)
{
    const struct csv_layout *layout = &importer->table.layout;
    outcome->order_assumed =
        !importer->request->newest_first && run_order_is_unknown(&importer->runs);
    outcome->doubts = importer->table.doubts;
    outcome->first_doubt = arena_strdup(arena, importer->table.first_doubt.message);
    for (size_t i = 0; layout->is_wide && i < layout->value_count; i++)
        if (!layout->values[i].label.metric->is_known)
            text_list_add(&outcome->new_metrics, arena, layout->values[i].label.metric->name);
    for (size_t i = 0; i < layout->left_out.count; i++)
        text_list_add(&outcome->left_out, arena, layout->left_out.items[i]);
}

bool history_import(const struct import_request *request, struct import_outcome *outcome,
                    struct arena *arena, struct error *err)
{
    struct importer importer = {.request = request,
                                .rows = xcalloc(HISTORY_BATCH_ROWS, sizeof *importer.rows),
                                .lines = xcalloc(HISTORY_BATCH_ROWS, sizeof *importer.lines),
                                .table = {.title = request->title,
                                          .branch = request->branch,
                                          .metrics.own = request->own_metrics}};
    struct stream stream = {0};
    *outcome = (struct import_outcome){0};
    *err = (struct error){0};
    bool ok = learn_stored_units(&importer, err) &&
              ((stream_open_file(&stream, request->csv_path, err) &&
                csv_rows_open(&importer.table, &stream, err)) ||
               name_file_in_error(request, err)) &&
              store(&importer, &outcome->totals, err);
    if (ok)
        add_remarks(outcome, &importer, arena);
    free(importer.rows);
    free(importer.lines);
    run_order_release(&importer.runs);
    csv_rows_release(&importer.table);
    stream_release(&stream);
    return ok;
}
