#ifndef GFXBUDGET_HISTORY_CSV_LAYOUT_H
#define GFXBUDGET_HISTORY_CSV_LAYOUT_H

#include "history/csv_columns.h"
#include "history/import_metrics.h"
#include "text/csv.h"

struct value_column {
    size_t place;
    struct metric_label label; /* without a metric where each line names its own */
};

/* What a table's columns hold. A wide table has one for each metric, and a long one 'metric' and
 * 'value'. */
struct csv_layout {
    size_t places[COLUMN_COUNT]; /* of history_columns in the file */
    size_t unit_place;
    bool is_wide;
    bool is_plain_export; /* the header is that of an export, to the letter */
    struct value_column *values;
    size_t value_count;        /* at least 1 */
    struct text_list left_out; /* the names of a wide table's columns that hold text */
};

/* Opens `csv`, whose arena holds the layout. It may read all rows. */
bool csv_layout_read(struct csv_layout *layout, struct csv *csv, struct stream *stream,
                     struct import_metrics *metrics, struct error *err);
/* Whether it has the columns of an export, in the short or the long form. */
bool csv_layout_is_export(const struct csv_layout *layout);

/* Shortens "2,8 GB/s" to its number and gives "GB/s". NULL where no unit follows a number. */
const char *cell_cut_symbol(struct csv_cell *cell, struct arena *arena);
/* Whether a trimmed cell of a wide table is empty, or says that there is no value. */
bool cell_is_unmeasured(const char *text);

#endif
