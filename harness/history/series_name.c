#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "history/state.h"

static const char *const unit_words[] = {
    [UNIT_NUMBER] = "number",
    [UNIT_PERCENT] = "percent",
    [UNIT_PER_SECOND] = "per_second",
    [UNIT_BYTES] = "bytes",
    [UNIT_BYTES_PER_SECOND] = "bytes_per_second",
    [UNIT_SECONDS] = "seconds",
    [UNIT_MILLISECONDS] = "milliseconds",
    [UNIT_HOURS] = "hours",
    [UNIT_HERTZ] = "hertz",
    [UNIT_WATTS] = "watts",
    [UNIT_JOULES] = "joules",
    [UNIT_CELSIUS] = "celsius",
};

const char *unit_word(enum unit unit)
{
    return unit_words[unit < ARRAY_LENGTH(unit_words) ? unit : UNIT_NUMBER];
}

bool unit_from_word(const char *word, enum unit *unit)
{
    for (size_t i = 0; i < ARRAY_LENGTH(unit_words); i++) {
        if (strcasecmp(word, unit_words[i]) == 0) {
            *unit = (enum unit)i;
            return true;
        }
    }
    return false;
}

const char *worse_word(enum worse worse)
{
    return worse == WORSE_LOWER ? "lower" : "higher";
}

bool worse_from_word(const char *word, enum worse *worse)
{
    *worse = strcasecmp(word, worse_word(WORSE_LOWER)) == 0 ? WORSE_LOWER : WORSE_HIGHER;
    return strcasecmp(word, worse_word(*worse)) == 0;
}

static const struct metric *catalog_metric(const struct series_name *name)
{
    char stem[64] = "";
    size_t length = metric_stem_length(name->metric);
    if (length < sizeof stem)
        memcpy(stem, name->metric, length);
    return metric_find(stem, NULL);
}

bool series_name_is_model(const struct series_name *name)
{
    const struct metric *metric = catalog_metric(name);
    return metric && metric->is_model;
}

void series_name_describe(struct series_name *name)
{
    const struct metric *metric = catalog_metric(name);
    /* A file of the first release may hold a team's own metric of this name, in any unit. */
    name->unit = metric && !metric->yields_its_name ? metric->unit : UNIT_NUMBER;
    name->worse = metric ? metric->worse : WORSE_HIGHER;
}

struct series_name series_name_read(struct database *db, struct arena *arena)
{
    struct series_name name = {
        .title = column_text(db, 0, arena),
        .branch = column_text(db, 1, arena),
        .key = {.device = column_text(db, 2, arena), .scene = column_text(db, 3, arena)},
        .metric = column_text(db, 5, arena)};
    if (*column_text(db, 4, NULL))
        name.key.pass = column_text(db, 4, arena);
    if (!unit_from_word(column_text(db, 6, NULL), &name.unit) ||
        !worse_from_word(column_text(db, 7, NULL), &name.worse))
        series_name_describe(&name);
    return name;
}

int series_name_compare(const struct series_name *a, const struct series_name *b)
{
    const char *parts[][2] = {{a->title, b->title},
                              {a->branch, b->branch},
                              {a->key.device, b->key.device},
                              {a->key.scene, b->key.scene},
                              {a->key.pass ? a->key.pass : "", b->key.pass ? b->key.pass : ""},
                              {a->metric, b->metric}};
    int order = 0;
    for (size_t i = 0; !order && i < ARRAY_LENGTH(parts); i++)
        order = strcmp(parts[i][0], parts[i][1]);
    return order;
}
