#ifndef GFXBUDGET_CAPTURE_LOGS_COLUMNS_H
#define GFXBUDGET_CAPTURE_LOGS_COLUMNS_H

#include "capture/format.h"
#include "text/csv.h"

/* What the readers of logs share: a named series of values, and the metric that it may give. */

#define MEBIBYTE 1048576.0
/* What engines and scripts write where they have no value. */
#define LOG_NO_VALUE (-1.0)

/* A row of a format's table of names with a built-in meaning. The last row is zeroed. */
struct log_meaning {
    const char *name;
    const char *metric;
    double scale; /* to the metric's unit */
};

struct log_column {
    const char *name;
    struct metric_key key; /* the metric is NULL where it is only a counter */
    double scale;
    const char *scene; /* set for values without times */
    bool is_rate_of_frames;
    bool zero_is_off; /* the column is not measured where it is zero throughout */

    /* Set by log_column_connect. */
    bool is_listed;               /* the sink wants every column */
    int counter;                  /* the sink's number for the name */
    int metric_counter;           /* and for the metric's counter, if it has one */
    enum memory_kind memory_kind; /* MEMORY_KIND_COUNT for other metrics */
};

const struct log_meaning *log_meaning_find(const struct log_meaning *table, const char *name);
/* Finds the events by which the sink takes the column. */
void log_column_connect(struct log_column *column, const struct system_sink *sink);
/* A connected column, which borrows the name. */
struct log_column log_column_of(const char *name, const struct log_meaning *table,
                                const struct system_sink *sink);

static inline bool log_column_is_wanted(const struct log_column *column)
{
    return column->key.metric || column->is_listed || column->counter != ENGINE_UNWANTED;
}

/* Leaves out LOG_NO_VALUE. No built-in metric is negative, so others reach only the counter. */
void log_column_emit(const struct log_column *column, struct span span, double value,
                     const struct system_sink *sink);
/* Says why the column gives no value. */
void log_column_emit_off(const struct log_column *column, struct span span,
                         const struct system_sink *sink);

/* Whether a file starts with a table that has these columns. */
bool log_has_columns(const uint8_t *head, size_t length, const char *const *names, size_t count);
/* A file's first bytes as UTF-8, from the first that is no white space up to any NUL. */
const char *log_head_text(const uint8_t *head, size_t length, struct arena *arena);

#endif
