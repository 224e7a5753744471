#include "history/csv_rows.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "history/migrations.h"

static const char *cell_at(struct csv_rows *rows, size_t place)
{
    if (place == CSV_NO_COLUMN)
        return "";
    char *text = arena_strdup(&rows->row_arena, csv_text(&rows->csv, place));
    return *text == '\'' && cell_needs_guard(text + 1) ? text + 1 : text_trim(text);
}

static const char *cell(struct csv_rows *rows, size_t column)
{
    return cell_at(rows, rows->layout.places[column]);
}

static bool refuse_cell(struct csv_rows *rows, size_t column, const char *expected,
                        struct error *err)
{
    return error_usage(err, "line %zu: '%s' is '%s', but must be %s", rows->csv.line,
                       history_columns[column].name, cell(rows, column), expected);
}

static bool read_flag(struct csv_rows *rows, size_t column, bool *flag, struct error *err)
{
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes"};
    const char *text = cell(rows, column);
    for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *flag = i % 2;
            return true;
        }
    }
    return refuse_cell(rows, column, "0 or 1", err);
}

static bool read_mode(struct csv_rows *rows, size_t column, enum performance_mode *mode,
                      struct error *err)
{
    bool fixed = false;
    *mode = MODE_HOST;
    if (strcasecmp(cell(rows, column), mode_word(MODE_HOST)) == 0)
        return true;
    if (!read_flag(rows, column, &fixed, err))
        return false;
    *mode = fixed ? MODE_FIXED : MODE_NORMAL;
    return true;
}

/* What a number without a unit means. */
enum bare_number {
    BARE_CHECKED,  /* what it does in a budget file, and it is refused where that is in doubt */
    BARE_EXPORTED, /* the same, but a doubtful value that may be true is only counted */
    BARE_STORED,   /* the unit in the column stored_unit */
};

/* One value of a line, with what the line and the header say of its metric and unit. */
struct value_cell {
    size_t place;
    struct import_metric *metric; /* NULL where the line names none */
    const char *symbol;           /* for a number that has none of its own; may be NULL */
    enum bare_number bare;
};

/* An export with only the plain columns names no units, so it is known by its exact form. */
static bool is_plain_export(struct csv_rows *rows)
{
    if (!rows->layout.is_plain_export)
        return false;
    const char *date = cell(rows, COLUMN_DATE);
    return strlen(date) == strlen(date_format(0).text) && text_ends_with(date, "Z") &&
           *cell(rows, COLUMN_TITLE) && *cell(rows, COLUMN_BRANCH);
}

static struct value_cell value_cell(struct csv_rows *rows, const struct value_column *column)
{
    struct value_cell value = {column->place, column->label.metric, column->label.symbol,
                               BARE_CHECKED};
    const char *name = cell(rows, COLUMN_METRIC);
    if (!*name)
        return value;
    if (*cell(rows, COLUMN_STORED_UNIT))
        value.bare = BARE_STORED;
    else if (is_plain_export(rows))
        value.bare = BARE_EXPORTED;
    struct metric_label label = import_metrics_label(
        &rows->metrics, name, value.bare == BARE_CHECKED ? LABEL_CELL : LABEL_EXPORTED);
    const char *unit = cell_at(rows, rows->layout.unit_place);
    value.metric = label.metric;
    if (*unit && import_metric_takes_symbol(label.metric, unit))
        value.symbol = unit;
    else if (label.symbol)
        value.symbol = label.symbol;
    return value;
}

static bool is_unmeasured(struct csv_rows *rows, size_t place)
{
    return rows->layout.is_wide && cell_is_unmeasured(cell_at(rows, place));
}

static bool locate(const struct csv_rows *rows, size_t place, struct error *err)
{
    return error_prefix(err, "line %zu, column %zu (%s)", rows->csv.line, place + 1,
                        rows->csv.names[place]);
}

static bool read_number(struct csv_rows *rows, size_t place, const struct value_cell *value,
                        const struct series_name *series, double *number, struct error *err)
{
    const char *symbol = cell_cut_symbol(&rows->csv.cells[place], &rows->row_arena);
    symbol = symbol ? symbol : value->symbol;
    if (!csv_number(&rows->csv, place, number, err))
        return false;
    if (value->bare == BARE_STORED) {
        struct import_metric stored = {.rule = {.name = series->metric, .unit = series->unit}};
        return !symbol || import_metric_convert(&stored, symbol, number, err) ||
               locate(rows, place, err);
    }
    if (import_metric_convert(value->metric, symbol, number, err))
        return true;
    if (symbol)
        return locate(rows, place, err);
    if (value->bare == BARE_EXPORTED && import_doubt_may_be_true(&value->metric->rule)) {
        locate(rows, place, err);
        if (rows->doubts++ == 0)
            rows->first_doubt = *err;
        *err = (struct error){0};
        return true;
    }
    error_usage(err, "%s, %s%s", err->message,
                rows->layout.is_wide ? "in the cell or in brackets after the column's name"
                                     : "in the cell or in a column 'unit'",
                import_metric_own_hint(value->metric));
    return locate(rows, place, err);
}

static bool read_cell(struct csv_rows *rows, size_t column, const struct value_cell *value,
                      struct history_row *row, struct error *err)
{
    enum cell_kind kind = history_columns[column].kind;
    size_t place = kind == CELL_VALUE ? value->place : rows->layout.places[column];
    const char *text = cell_at(rows, place);
    void *field = (char *)row + history_columns[column].offset;
    if (kind == CELL_METRIC ? !value->metric : kind == CELL_NAME && !*text)
        return error_usage(err, "line %zu: '%s' is empty", rows->csv.line,
                           history_columns[column].name);
    if (!*text && column > COLUMN_VALUE)
        return true;
    switch (kind) {
    case CELL_DATE:
        return date_parse_ordered(text, rows->order, field, err) ||
               error_prefix(err, "line %zu", rows->csv.line);
    case CELL_METRIC:
        row->series.metric = value->metric->name;
        row->series.unit = value->metric->unit;
        row->series.worse = value->metric->rule.worse;
        return true;
    case CELL_UNIT:
        return unit_from_word(text, field) ||
               refuse_cell(rows, column, "a unit such as 'number' or 'milliseconds'", err);
    case CELL_WORSE:
        return worse_from_word(text, field) ||
               refuse_cell(rows, column, "'higher' or 'lower'", err);
    case CELL_VALUE:
        return read_number(rows, place, value, &row->series, field, err);
    case CELL_MODE:
        return read_mode(rows, column, field, err);
    case CELL_FLAG:
        return read_flag(rows, column, field, err);
    case CELL_OPTIONAL:
        ((struct optional *)field)->present = true;
        return read_number(rows, place, value, &row->series, &((struct optional *)field)->value,
                           err);
    default:
        if (kind == CELL_SCOPE && text_equal(text, CELL_FOR_ALL) &&
            *csv_text(&rows->csv, place) != '\'')
            text = "";
        *(const char **)field = text;
        return true;
    }
}

/* The kinds go in order, as the metric and its stored unit decide how the numbers are read. */
static bool read_row(struct csv_rows *rows, const struct value_column *column,
                     struct history_row *row, struct error *err)
{
    struct value_cell value = value_cell(rows, column);
    *row = (struct history_row){.run = {.title = rows->title, .branch = rows->branch},
                                .conditions.gated = true};
    for (enum cell_kind kind = CELL_DATE; kind <= CELL_OPTIONAL; kind++)
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            if (history_columns[i].kind == kind && !read_cell(rows, i, &value, row, err))
                return false;
    row->series.title = row->run.title;
    row->series.branch = row->run.branch;
    row->conditions.limit_is_auto =
        limit_looks_auto(row->series.metric, row->value, row->conditions.min, row->conditions.max);
    return true;
}

bool csv_rows_next(struct csv_rows *rows, struct history_row *row, bool *found, struct error *err)
{
    const struct csv_layout *layout = &rows->layout;
    for (*found = true;;) {
        if (rows->next_value == 0 && (!csv_next(&rows->csv, found, err) || !*found))
            return err->kind == ERROR_NONE;
        const struct value_column *column = &layout->values[rows->next_value];
        rows->next_value = (rows->next_value + 1) % layout->value_count;
        if (!is_unmeasured(rows, column->place))
            return read_row(rows, column, row, err);
    }
}

bool csv_rows_rewind(struct csv_rows *rows, struct error *err)
{
    rows->next_value = rows->doubts = 0;
    return csv_rewind(&rows->csv, err);
}

static bool learn_date_order(struct csv_rows *rows, struct error *err)
{
    const char *date = cell(rows, COLUMN_DATE);
    enum date_order shown = date_order_shown(date);
    if (shown && rows->order && shown != rows->order)
        return error_usage(err,
                           "line %zu: '%s' has day and month the other way round than line %zu",
                           rows->csv.line, date, rows->order_line);
    if (shown && !rows->order) {
        rows->order = shown;
        rows->order_line = rows->csv.line;
    }
    return true;
}

static void learn_number(struct csv_rows *rows, size_t place, const struct value_cell *value)
{
    const char *symbol = cell_cut_symbol(&rows->csv.cells[place], &rows->row_arena);
    csv_learn_mark(&rows->csv, place);
    if (value->metric && value->bare != BARE_STORED)
        import_metric_learn_symbol(value->metric, symbol ? symbol : value->symbol);
}

/* Any row may be the one that tells how the file writes its dates, numbers and units. */
static bool learn_formats(struct csv_rows *rows, struct error *err)
{
    const struct csv_layout *layout = &rows->layout;
    bool found = true;
    while (csv_next(&rows->csv, &found, err) && found) {
        for (size_t i = 0; i < layout->value_count; i++) {
            struct value_cell value = value_cell(rows, &layout->values[i]);
            learn_number(rows, value.place, &value);
            for (size_t j = 0; !layout->is_wide && j < COLUMN_COUNT; j++)
                if (layout->places[j] != CSV_NO_COLUMN && history_columns[j].kind == CELL_OPTIONAL)
                    learn_number(rows, layout->places[j], &value);
        }
        if (!learn_date_order(rows, err))
            return false;
        arena_release(&rows->row_arena);
    }
    return err->kind == ERROR_NONE;
}

bool csv_rows_open(struct csv_rows *rows, struct stream *stream, struct error *err)
{
    return csv_layout_read(&rows->layout, &rows->csv, stream, &rows->metrics, err) &&
           csv_rewind(&rows->csv, err) && learn_formats(rows, err);
}

void csv_rows_release(struct csv_rows *rows)
{
    import_metrics_release(&rows->metrics);
    arena_release(&rows->row_arena);
    csv_release(&rows->csv);
}
