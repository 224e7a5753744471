#ifndef GFXBUDGET_HISTORY_CSV_H
#define GFXBUDGET_HISTORY_CSV_H

#include <stdio.h>

#include "history/history.h"

/* A history as CSV. */

struct import_request {
    const char *csv_path;
    const char *history_path;
    const char *title; /* for the rows that name none; may be NULL */
    const char *branch;
    const struct own_metrics *own_metrics; /* may be NULL */
    bool newest_first;                     /* else the file's dates tell its order */
};

struct import_outcome {
    struct row_counts totals;
    bool order_assumed; /* runs of one date were taken as oldest first, for want of a sign */
    size_t doubts;      /* values of an export that were taken although their unit is in doubt */
    const char *first_doubt;
    /* Of a table with a column for each metric: the names that nothing knew, and columns of text.
     */
    struct text_list new_metrics;
    struct text_list left_out;
};

/* Adds every row or none. A fault in the file is a usage error that names the line. */
bool history_import(const struct import_request *request, struct import_outcome *outcome,
                    struct arena *arena, struct error *err);
/* A NULL title or branch takes all. The caller checks `out` for errors. */
bool history_export(const char *history_path, const char *title, const char *branch, FILE *out,
                    size_t *rows, struct error *err);

#endif
