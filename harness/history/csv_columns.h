#ifndef GFXBUDGET_HISTORY_CSV_COLUMNS_H
#define GFXBUDGET_HISTORY_CSV_COLUMNS_H

#include "history/types.h"

/* The columns that `export` writes and `import` reads. */

enum cell_kind {
    CELL_DATE,
    CELL_TEXT,
    CELL_SCOPE, /* a title or a branch */
    CELL_NAME,
    CELL_MODE,
    CELL_FLAG,
    /* Those from here on belong to one metric. */
    CELL_METRIC,
    CELL_UNIT,
    CELL_WORSE,
    CELL_VALUE,
    CELL_OPTIONAL,
};

struct history_column {
    const char *name;
    enum cell_kind kind;
    size_t offset; /* in struct history_row */
};

/* Places in history_columns, and the numbers of columns from the first on. */
enum {
    COLUMN_DATE = 0,
    COLUMN_METRIC = 4,
    COLUMN_VALUE = 5,
    COLUMN_TITLE = 6,
    COLUMN_BRANCH = 7,
    COLUMN_STORED_UNIT = 17,
    REQUIRED_COLUMNS = 4,
    PLAIN_COLUMNS = 8,
    COLUMNS_WITHOUT_PASS = 20,
    COLUMNS_WITH_PASS = 21,
    COLUMN_COUNT = 22,
};

extern const struct history_column history_columns[COLUMN_COUNT];

const char *mode_word(enum performance_mode mode);

/* The title or branch of a row that counts for all of them, and is stored as "". */
#define CELL_FOR_ALL "*"

/*
 * Whether a cell needs an apostrophe before it: a spreadsheet would run it as a formula, or the
 * import would trim it or take it for CELL_FOR_ALL. Text that looks guarded already is guarded
 * again, so that it comes back.
 */
bool cell_needs_guard(const char *text);

#endif
