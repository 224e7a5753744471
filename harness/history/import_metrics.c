#include "history/import_metrics.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "config/limits.h"

bool symbol_is_unit(const char *symbol)
{
    enum unit unit = UNIT_NUMBER;
    double scale = 0;
    return unit_find(symbol, &unit, &scale);
}

/* Chinese and Japanese keyboards type full-width brackets. */
static void narrow_brackets(char *label)
{
    char *out = label;
    for (const char *at = label; *at;) {
        bool opens = text_starts_with(at, "（");
        bool is_wide = opens || text_starts_with(at, "）");
        *out++ = (char)(!is_wide ? *at : opens ? '(' : ')');
        at += is_wide ? strlen("（") : 1;
    }
    *out = '\0';
}

char *label_cut_symbol(char *label)
{
    narrow_brackets(label);
    size_t length = strlen(label);
    bool in_brackets = length && strchr(")]", label[length - 1]);
    char *start = strrchr(label, !in_brackets ? ' ' : label[length - 1] == ')' ? '(' : '[');
    /* The last letter of "cascade c" is no unit. */
    if (!start || start == label ||
        (!in_brackets &&
         (!symbol_is_unit(start + 1) || (isalpha((unsigned char)start[1]) && !start[2]))))
        return NULL;
    label[length - in_brackets] = '\0';
    char *end = start;
    while (end > label + 1 && strchr(" ,", end[-1]))
        end--;
    *end = '\0';
    return text_trim(start + 1);
}

static bool is_same_letter(char typed, char known)
{
    return tolower((unsigned char)typed) == tolower((unsigned char)known) ||
           ((typed == ' ' || typed == '-') && known == '_') ||
           ((typed == ' ' || typed == '_') && known == '.');
}

static bool spells(const char *typed, const char *stem, const char *suffix)
{
    for (; *stem && is_same_letter(*typed, *stem); stem++)
        typed++;
    for (; !*stem && *suffix && is_same_letter(*typed, *suffix); suffix++)
        typed++;
    return !*typed && !*stem && !*suffix;
}

/*
 * "FPS" is the catalog's "fps", and would otherwise be taken as worse when higher. A cell that
 * could name a team's own metric, as "Draw_Calls" and "fps_min" could, keeps its spelling.
 */
static const char *known_spelling(struct import_metrics *metrics, const char *name,
                                  enum label_place place)
{
    bool is_loose = place == LABEL_HEADER || (place == LABEL_CELL && strpbrk(name, " -"));
    if (metric_find(name, metrics->own))
        return name;
    for (size_t i = 0; i < metric_count_with(metrics->own); i++) {
        const struct metric *metric = metric_at_with(i, metrics->own);
        for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
            const char *suffix = statistic_suffix(statistic);
            if (!spells(name, metric->name, suffix))
                continue;
            const char *known = arena_printf(&metrics->arena, "%s%s", metric->name, suffix);
            if (is_loose || (!metric->yields_its_name && strcasecmp(name, known) == 0))
                return known;
        }
    }
    return name;
}

static const struct metric *defined_metric(struct import_metrics *metrics, const char *name)
{
    return metric_find(arena_strndup(&metrics->arena, name, metric_stem_length(name)),
                       metrics->own);
}

static struct import_metric *metric_named(struct import_metrics *metrics, const char *name)
{
    uint64_t hash = text_hash(name, strlen(name));
    struct import_metric *metric = id_map_find(&metrics->by_name, hash);
    if (metric)
        return metric;
    const struct metric *defined = defined_metric(metrics, name);
    metric = arena_calloc(&metrics->arena, 1, sizeof *metric);
    metric->name = arena_strdup(&metrics->arena, name);
    metric->rule = defined ? *defined : (struct metric){.name = metric->name};
    metric->is_known = defined;
    metric->is_unitless = !defined || defined->yields_its_name;
    metric->unit = metric->is_unitless ? UNIT_NUMBER : defined->unit;
    id_map_put(&metrics->by_name, hash, metric);
    return metric;
}

size_t import_metrics_learn_history(struct import_metrics *metrics, struct history *history)
{
    size_t count = 0;
    const struct series *list = history_list(history, NULL, NULL, &count);
    for (size_t i = 0; i < count; i++) {
        const struct series_name *stored = &list[i].name;
        struct import_metric *metric = metric_named(metrics, stored->metric);
        metric->is_known = metric->is_stored = true;
        if (!metric->is_unitless || stored->unit == UNIT_NUMBER)
            continue;
        metric->is_unitless = false;
        metric->unit = stored->unit;
        metric->rule =
            (struct metric){.name = metric->name, .unit = stored->unit, .worse = stored->worse};
    }
    return count;
}

/* Shortens "frame_time_ms", but not "gpu_ms", which is the whole name of a team's metric. */
static const char *cut_last_word(struct import_metrics *metrics, char *name)
{
    const char *last = strrchr(name, '_');
    if (!last || metric_find(name, metrics->own) || !last[1] || !symbol_is_unit(last + 1))
        return NULL;
    size_t length = (size_t)(last - name);
    const char *stem = arena_strndup(&metrics->arena, name, length);
    if (!defined_metric(metrics, known_spelling(metrics, stem, LABEL_HEADER)))
        return NULL;
    name[length] = '\0';
    return last + 1;
}

static struct metric_label read_label(struct import_metrics *metrics, const char *text,
                                      enum label_place place)
{
    const struct import_metric *whole = metric_named(metrics, text);
    char *name = arena_strdup(&metrics->arena, text);
    const char *symbol = place == LABEL_EXPORTED ? NULL : label_cut_symbol(name);
    if (!symbol && place == LABEL_HEADER)
        symbol = cut_last_word(metrics, name);
    const char *spelling = known_spelling(metrics, text, place);
    /* "fps min" is a statistic, and what the history has under the whole label stays together. */
    if (symbol && spelling == text && !whole->is_stored) {
        const char *stem = known_spelling(metrics, name, place);
        if (defined_metric(metrics, stem) || (place == LABEL_HEADER && symbol_is_unit(symbol)))
            return (struct metric_label){metric_named(metrics, stem), *symbol ? symbol : NULL};
    }
    return (struct metric_label){.metric = metric_named(metrics, spelling)};
}

struct metric_label import_metrics_label(struct import_metrics *metrics, const char *text,
                                         enum label_place place)
{
    uint64_t hash = text_hash(text, strlen(text)) + place;
    struct metric_label *label = id_map_find(&metrics->labels, hash);
    if (!label) {
        label = arena_calloc(&metrics->arena, 1, sizeof *label);
        *label = read_label(metrics, text, place);
        id_map_put(&metrics->labels, hash, label);
    }
    return *label;
}

void import_metrics_release(struct import_metrics *metrics)
{
    id_map_release(&metrics->by_name);
    id_map_release(&metrics->labels);
    arena_release(&metrics->arena);
}

void import_metric_learn_symbol(struct import_metric *metric, const char *symbol)
{
    enum unit unit = UNIT_NUMBER;
    double scale = 1;
    if (!metric->is_unitless || !symbol || !unit_find(symbol, &unit, &scale) || unit == UNIT_NUMBER)
        return;
    if (!metric->rule.yields_its_name) {
        metric->rule.unit = unit;
        metric->is_unclear = metric->is_stored && scale != 1;
    }
    metric->unit = metric->rule.unit;
    metric->is_unitless = false;
}

bool import_metric_takes_symbol(const struct import_metric *metric, const char *symbol)
{
    return metric->rule.unit != UNIT_NUMBER || symbol_is_unit(symbol);
}

bool import_doubt_may_be_true(const struct metric *rule)
{
    return rule->unit == UNIT_PERCENT || rule->unit == UNIT_MILLISECONDS || rule->yields_its_name;
}

const char *import_metric_own_hint(const struct import_metric *metric)
{
    return metric->rule.yields_its_name ? "; if the metric is your own, give --budget" : "";
}

bool import_metric_convert(const struct import_metric *metric, const char *symbol, double *value,
                           struct error *err)
{
    if (!symbol && metric->rule.unit == UNIT_NUMBER)
        return true;
    if (metric->is_unclear)
        return error_usage(err,
                           "the history has '%s' as plain numbers, which may not be in %s; leave "
                           "the unit out, or give --budget with the metric's unit",
                           metric->name, unit_symbol(metric->unit));
    /* The table's decimal mark is known by now, so the number is written again with a point. */
    struct buffer text = {0};
    buffer_printf(&text, "%.15g", *value);
    if (strtod(text.data, NULL) != *value) {
        buffer_truncate(&text, 0);
        buffer_printf(&text, "%.17g", *value);
    }
    if (symbol)
        buffer_printf(&text, " %s", symbol);
    double converted = 0;
    bool ok = limit_value_parse(text.data, &metric->rule, &converted, err);
    buffer_release(&text);
    if (ok && symbol)
        *value = converted;
    return ok || (symbol && error_usage(err, "%s%s", err->message, import_metric_own_hint(metric)));
}
