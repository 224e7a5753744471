#ifndef GFXBUDGET_HISTORY_CSV_ROWS_H
#define GFXBUDGET_HISTORY_CSV_ROWS_H

#include "history/csv_layout.h"
#include "text/date.h"

/* Reads a table as rows of a history, one for each value. Set the first three members. */
struct csv_rows {
    const char *title; /* for the rows that name none; may be NULL */
    const char *branch;
    struct import_metrics metrics;
    struct csv csv;
    struct csv_layout layout;
    enum date_order order;
    size_t order_line; /* the line that settled it */
    size_t next_value; /* of the current line */
    size_t doubts;     /* the values of an export that any other table would be refused for */
    struct error first_doubt;
    struct arena row_arena; /* holds the rows' texts until the caller releases it */
};

/* Reads the whole table once, to learn its formats. Errors name the line but not the file. */
bool csv_rows_open(struct csv_rows *rows, struct stream *stream, struct error *err);
/* Call it before each pass over the rows. */
bool csv_rows_rewind(struct csv_rows *rows, struct error *err);
bool csv_rows_next(struct csv_rows *rows, struct history_row *row, bool *found, struct error *err);
void csv_rows_release(struct csv_rows *rows);

#endif
