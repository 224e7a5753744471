#include <stdlib.h>
#include <string.h>

#include "history/csv.h"
#include "history/csv_columns.h"
#include "history/import_metrics.h"
#include "history/state.h"
#include "text/date.h"

/* Semicolons, tabs and bars are quoted too, as a spreadsheet may take them for separators. */
static void write_text(FILE *out, const char *text)
{
    bool guarded = cell_needs_guard(text);
    if (!guarded && !strpbrk(text, ",;|\t\"\r\n")) {
        fputs(text, out);
        return;
    }
    fputs(guarded ? "\"'" : "\"", out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fputc('"', out);
}

/* 15 digits give back what a person typed, and 17 any other value. */
static void write_number(FILE *out, struct optional number)
{
    char text[32];
    if (number.present && snprintf(text, sizeof text, "%.15g", number.value) > 0)
        fprintf(out, "%.*g", strtod(text, NULL) == number.value ? 15 : 17, number.value);
}

static void write_cell(FILE *out, const struct history_column *column,
                       const struct history_row *row)
{
    const void *field = (const char *)row + column->offset;
    enum cell_kind kind = column->kind;
    if (kind == CELL_DATE)
        fputs(date_format(row->run.date).text, out);
    else if (kind == CELL_UNIT)
        fputs(unit_word(row->series.unit), out);
    else if (kind == CELL_WORSE)
        fputs(worse_word(row->series.worse), out);
    else if (kind == CELL_MODE)
        fputs(mode_word(row->conditions.mode), out);
    else if (kind == CELL_FLAG)
        fputc(*(const bool *)field ? '1' : '0', out);
    else if (kind == CELL_VALUE || kind == CELL_OPTIONAL)
        write_number(out, kind == CELL_VALUE ? optional_of(row->value)
                                             : *(const struct optional *)field);
    else if (kind == CELL_SCOPE && !**(const char *const *)field)
        fputs(CELL_FOR_ALL, out);
    else if (*(const char *const *)field)
        write_text(out, *(const char *const *)field);
}

struct exporter {
    FILE *out;
    int columns;
    size_t rows;
};

static bool write_row(const struct history_row *row, void *context)
{
    struct exporter *exporter = context;
    for (int i = 0; i < exporter->columns; i++) {
        write_cell(exporter->out, &history_columns[i], row);
        fputc(i + 1 < exporter->columns ? ',' : '\n', exporter->out);
    }
    exporter->rows++;
    return !ferror(exporter->out);
}

/* Whether import would refuse a value without the column that names its unit. */
static bool has_unlikely_value(struct history *history)
{
    struct database *db = &history->db;
    database_query(
        db,
        "SELECT unit, min(value), max(value) FROM series"
        " JOIN points ON points.series=series.id WHERE unit!=?1 AND value!=0 GROUP BY unit",
        SQL_VALUES(SQL_TEXT(unit_word(UNIT_NUMBER))));
    while (database_step(db)) {
        struct import_metric metric = {.rule.name = ""};
        if (!unit_from_word(column_text(db, 0, NULL), &metric.rule.unit) ||
            import_doubt_may_be_true(&metric.rule))
            continue;
        for (int column = 1; column <= 2; column++) {
            double value = column_real(db, column).value;
            struct error doubt;
            if (!import_metric_convert(&metric, NULL, &value, &doubt))
                return true;
        }
    }
    return false;
}

static int count_columns(struct history *history)
{
    if (history_has_quarantined(history))
        return COLUMN_COUNT;
    if (history_has_passes(history))
        return COLUMNS_WITH_PASS;
    return history_has_details(history) || has_unlikely_value(history) ? COLUMNS_WITHOUT_PASS
                                                                       : PLAIN_COLUMNS;
}

bool history_export(const char *history_path, const char *title, const char *branch, FILE *out,
                    size_t *rows, struct error *err)
{
    struct history *history = history_open(history_path, HISTORY_VERIFY, err);
    if (!history)
        return false;
    struct exporter exporter = {out, .columns = count_columns(history)};
    for (int i = 0; i < exporter.columns; i++)
        fprintf(out, "%s%c", history_columns[i].name, i + 1 < exporter.columns ? ',' : '\n');
    history_scan(history, title, history_branch_named(history, title, branch), write_row,
                 &exporter);
    *rows = exporter.rows;
    bool ok = history_ok(history, err);
    history_close(history);
    return ok;
}
