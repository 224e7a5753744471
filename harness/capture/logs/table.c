/* The plain table of `scene,name,value`, which any script can write. */

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "capture/logs/logs.h"
#include "capture/logs/sample_groups.h"

enum { SCENE, NAME, VALUE, COLUMN_COUNT };

static const char *const names[COLUMN_COUNT] = {"scene", "name", "value"};

static bool recognizes(const uint8_t *head, size_t length)
{
    return log_has_columns(head, length, names, COLUMN_COUNT);
}

static bool find_decimal_mark(struct csv *csv, size_t column, struct error *err)
{
    for (bool found = true; found && csv->mark == DECIMAL_UNKNOWN;) {
        if (!csv_next(csv, &found, err))
            return false;
        if (found)
            csv_learn_mark(csv, column);
    }
    return csv_rewind(csv, err);
}

/* A built-in metric may be written as in a budget file: "2.5 GB/s". */
static bool read_value(struct csv *csv, size_t column, const struct metric *metric, double *value,
                       struct error *err)
{
    if (!csv_number(csv, column, value, err)) {
        const char *text = text_trim(csv_text(csv, column));
        if (!metric || !text[strspn(text, "0123456789.,+-' ")])
            return false;
        if (!quantity_parse(text, metric->unit, value, err))
            return error_prefix(err, "line %zu", csv->line);
    }
    return !metric || *value >= 0 || *value == LOG_NO_VALUE ||
           error_set(err, "line %zu: %s cannot be %g", csv->line, metric->name, *value);
}

/* A script writes 0 for a time or size that it did not get. A count or a share may well be 0. */
static bool is_never_zero(const struct metric *metric)
{
    return metric->worse == WORSE_HIGHER && metric->unit != UNIT_NUMBER &&
           metric->unit != UNIT_PER_SECOND && metric->unit != UNIT_PERCENT;
}

static bool read_row(struct capture *capture, struct csv *csv, const size_t *columns,
                     struct error *err)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (csv_is_blank(csv, columns[i]) && (i != VALUE || !csv->line_ended))
            return error_set(err, "line %zu: the row has no %s%s", csv->line, names[i],
                             csv->line_ended ? "" : "; the file is cut off");
    const char *name = text_trim(csv_text(csv, columns[NAME]));
    struct sample_group *group =
        sample_groups_find(capture, text_trim(csv_text(csv, columns[SCENE])), name, err);
    if (!group)
        return error_prefix(err, "line %zu", csv->line);
    if (csv_is_blank(csv, columns[VALUE]))
        return true;
    struct error ignored;
    struct metric_key key;
    if (group->count == 0 && metric_key_parse(name, NULL, &key, &ignored) &&
        scene_part_is_whole(key.part)) {
        group->column.key = key;
        group->column.zero_is_off = is_never_zero(key.metric);
    }
    double value = 0;
    return read_value(csv, columns[VALUE], group->column.key.metric, &value, err) &&
           sample_groups_add(capture, group, value, err);
}

static bool survey(struct capture *capture, struct error *err)
{
    struct csv csv;
    size_t columns[COLUMN_COUNT];
    bool ok = csv_open(&csv, &capture->stream, names, COLUMN_COUNT, err);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        columns[i] = csv_column(&csv, names[i]);
    ok = ok && find_decimal_mark(&csv, columns[VALUE], err);
    for (bool found = true; ok && found;)
        ok = csv_next(&csv, &found, err) && (!found || read_row(capture, &csv, columns, err));
    csv_release(&csv);
    return ok && (capture->outline.marker_count > 0 || error_set(err, "the table has no rows"));
}

const struct capture_format format_table = {"table of values",  sizeof(struct sample_groups),
                                            recognizes,         survey,
                                            sample_groups_read, sample_groups_release};
