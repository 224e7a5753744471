#include "history/csv_columns.h"

#include <string.h>

#include "history/history.h"

#define FIELD(member) offsetof(struct history_row, member)

const struct history_column history_columns[COLUMN_COUNT] = {
    [COLUMN_DATE] = {"date", CELL_DATE, FIELD(run.date)},
    {"commit", CELL_TEXT, FIELD(run.commit)},
    {"device", CELL_NAME, FIELD(series.key.device)},
    {"scene", CELL_NAME, FIELD(series.key.scene)},
    [COLUMN_METRIC] = {"metric", CELL_METRIC, FIELD(series.metric)},
    [COLUMN_VALUE] = {"value", CELL_VALUE, FIELD(value)},
    [COLUMN_TITLE] = {"title", CELL_SCOPE, FIELD(run.title)},
    [COLUMN_BRANCH] = {"branch", CELL_SCOPE, FIELD(run.branch)},
    {"serial", CELL_TEXT, FIELD(conditions.serial)},
    {"os_build", CELL_TEXT, FIELD(conditions.os_build)},
    {"driver", CELL_TEXT, FIELD(conditions.driver)},
    {"throttled", CELL_FLAG, FIELD(conditions.throttled)},
    {"fixed_performance", CELL_MODE, FIELD(conditions.mode)},
    {"gated", CELL_FLAG, FIELD(conditions.gated)},
    {"budget_min", CELL_OPTIONAL, FIELD(conditions.min)},
    {"budget_max", CELL_OPTIONAL, FIELD(conditions.max)},
    {"regressed_from", CELL_OPTIONAL, FIELD(conditions.regressed_from)},
    [COLUMN_STORED_UNIT] = {"stored_unit", CELL_UNIT, FIELD(series.unit)},
    {"worse", CELL_WORSE, FIELD(series.worse)},
    {"url", CELL_TEXT, FIELD(run.url)},
    {"pass", CELL_TEXT, FIELD(series.key.pass)},
    {"quarantined", CELL_FLAG, FIELD(conditions.quarantined)},
};

const char *mode_word(enum performance_mode mode)
{
    static const char *const words[] = {
        [MODE_UNKNOWN] = "", [MODE_NORMAL] = "0", [MODE_FIXED] = "1", [MODE_HOST] = "host"};
    return words[mode];
}

bool cell_needs_guard(const char *text)
{
    text += strspn(text, "'");
    if (strcmp(text, CELL_FOR_ALL) == 0)
        return true;
    return *text &&
           (strchr("=+-@ \t\r\n\v\f", *text) || strchr(" \t\r\n\v\f", text[strlen(text) - 1]));
}
