#include "history/csv_layout.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

/* Digits, signs, marks and the spaces and apostrophes that group digits. */
static bool is_of_number(uint32_t code_point)
{
    static const uint32_t others[] = {0xA0, 0x2009, 0x2019, 0x202F, 0x2212};
    for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
        if (code_point == others[i])
            return true;
    return code_point && code_point < 0x80 && strchr("0123456789+-.,' \t", (int)code_point);
}

const char *cell_cut_symbol(struct csv_cell *cell, struct arena *arena)
{
    bool has_digit = false;
    cell->text[cell->length] = '\0';
    for (const char *next = cell->text; *next;) {
        const char *at = next;
        has_digit |= isdigit((unsigned char)*at) != 0;
        bool is_exponent = (*at == 'e' || *at == 'E') && at[1] && strchr("0123456789+-", at[1]);
        if (is_of_number(text_next_code_point(&next)) || is_exponent)
            continue;
        if (!has_digit)
            return NULL;
        cell->length = (size_t)(at - cell->text);
        return text_trim(arena_strdup(arena, at));
    }
    return NULL;
}

bool cell_is_unmeasured(const char *text)
{
    static const char *const words[] = {"", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null"};
    for (size_t i = 0; i < ARRAY_LENGTH(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

static bool is_taken(const struct csv_layout *layout, size_t place)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (layout->places[i] == place)
            return true;
    return false;
}

/* How many more cells of a column hold a quantity than something else. */
struct tally {
    int64_t lead;
    bool has_any;
};

static void tally_cell(struct tally *tally, struct csv *csv, size_t place, struct arena *arena)
{
    if (cell_is_unmeasured(text_trim(arena_strdup(arena, csv_text(csv, place)))))
        return;
    struct csv_cell *cell = &csv->cells[place];
    const char *symbol = cell_cut_symbol(cell, arena);
    struct error ignored;
    double number = 0;
    bool is_quantity = (!symbol || symbol_is_unit(symbol)) &&
                       (number_parse(cell->text, cell->length, DECIMAL_POINT, &number, &ignored) ||
                        number_parse(cell->text, cell->length, DECIMAL_COMMA, &number, &ignored));
    tally->lead += is_quantity ? 1 : -1;
    tally->has_any = true;
}

static bool tally_columns(struct tally *tallies, const struct csv_layout *layout, struct csv *csv,
                          struct error *err)
{
    struct arena arena = {0};
    bool found = true;
    while (csv_next(csv, &found, err) && found) {
        for (size_t place = 0; place < csv->column_count; place++)
            if (!is_taken(layout, place))
                tally_cell(&tallies[place], csv, place, &arena);
        arena_release(&arena);
    }
    return err->kind == ERROR_NONE;
}

static bool add_metric_column(struct csv_layout *layout, struct csv *csv,
                              struct value_column column, struct error *err)
{
    for (size_t i = 0; i < layout->value_count; i++)
        if (layout->values[i].label.metric == column.label.metric)
            return error_usage(err, "line %zu: columns %zu and %zu both hold '%s'; rename one",
                               csv->header_line, layout->values[i].place + 1, column.place + 1,
                               column.label.metric->name);
    *ARENA_PUSH(&csv->arena, layout->values, layout->value_count) = column;
    return true;
}

/* A column is a metric if its name says so, or if no more than half of its cells hold text. */
static bool find_metric_columns(struct csv_layout *layout, struct csv *csv,
                                struct import_metrics *metrics, struct error *err)
{
    struct tally *tallies = arena_calloc(&csv->arena, csv->column_count, sizeof *tallies);
    if (!tally_columns(tallies, layout, csv, err))
        return false;
    for (size_t place = 0; place < csv->column_count; place++) {
        if (is_taken(layout, place) || !*csv->names[place])
            continue;
        struct metric_label label = import_metrics_label(metrics, csv->names[place], LABEL_HEADER);
        if (label.metric->is_known || label.symbol ||
            (tallies[place].has_any && tallies[place].lead >= 0)) {
            if (!add_metric_column(layout, csv, (struct value_column){place, label}, err))
                return false;
        } else if (tallies[place].has_any) {
            text_list_add(&layout->left_out, &csv->arena, csv->names[place]);
        }
    }
    return layout->value_count ||
           error_usage(err,
                       "line %zu: no column holds values; give one for each metric, or the "
                       "columns 'metric' and 'value'",
                       csv->header_line);
}

static bool refuse_in_wide_table(const struct csv *csv, size_t place, struct error *err)
{
    return error_usage(err,
                       "line %zu, column %zu: '%s' is about one metric, but there is no header row "
                       "with both 'metric' and 'value'; add what is missing, or remove this column",
                       csv->header_line, place + 1, csv->names[place]);
}

/* Its name may carry a unit, as "value (ms)" does. */
static struct value_column find_value_column(struct csv *csv)
{
    struct value_column column = {.place = csv_column(csv, "value")};
    for (size_t place = 0; column.place == CSV_NO_COLUMN && place < csv->column_count; place++) {
        char *name = arena_strdup(&csv->arena, csv->names[place]);
        const char *symbol = label_cut_symbol(name);
        if (text_spellings_agree(name, "value"))
            column = (struct value_column){place, {.symbol = symbol}};
    }
    return column;
}

bool csv_layout_read(struct csv_layout *layout, struct csv *csv, struct stream *stream,
                     struct import_metrics *metrics, struct error *err)
{
    const char *required[REQUIRED_COLUMNS];
    for (size_t i = 0; i < REQUIRED_COLUMNS; i++)
        required[i] = history_columns[i].name;
    if (!csv_open(csv, stream, required, REQUIRED_COLUMNS, err))
        return false;
    *layout = (struct csv_layout){.unit_place = csv_column(csv, "unit"),
                                  .is_plain_export = csv->column_count == PLAIN_COLUMNS};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        layout->places[i] = csv_column(csv, history_columns[i].name);
    for (size_t i = 0; layout->is_plain_export && i < PLAIN_COLUMNS; i++)
        layout->is_plain_export = text_equal(csv->names[i], history_columns[i].name);

    struct value_column value = find_value_column(csv);
    layout->places[COLUMN_VALUE] = value.place;
    layout->is_wide =
        value.place == CSV_NO_COLUMN || layout->places[COLUMN_METRIC] == CSV_NO_COLUMN;
    if (!layout->is_wide) {
        *ARENA_PUSH(&csv->arena, layout->values, layout->value_count) = value;
        return true;
    }
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (history_columns[i].kind >= CELL_METRIC && layout->places[i] != CSV_NO_COLUMN)
            return refuse_in_wide_table(csv, layout->places[i], err);
    if (layout->unit_place != CSV_NO_COLUMN)
        return refuse_in_wide_table(csv, layout->unit_place, err);
    return find_metric_columns(layout, csv, metrics, err);
}

bool csv_layout_is_export(const struct csv_layout *layout)
{
    return layout->is_plain_export || layout->places[COLUMN_STORED_UNIT] != CSV_NO_COLUMN;
}
