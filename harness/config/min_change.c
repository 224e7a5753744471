#include "config/min_change.h"

#include <string.h>

#include "config/exceptions.h"
#include "config/values.h"

enum { MOST_METRIC_ENTRIES = 500, MOST_PERCENT = 1000 }; /* docs/budgets.md states the first */

static bool finish_entry(const struct yaml_node *node, void *target,
                         const struct key_reading *reading)
{
    struct metric_min_change *entry = target;
    entry->pattern = node->key->text;
    entry->position = node_place(node);
    return metric_pattern_check(node->key, reading);
}

static const struct key entry_keys[] = {
    {"min_change", "the smallest change of this metric that can fail a build", &key_quantity,
     .offset = offsetof(struct metric_min_change, percent), .required = true, .unit = UNIT_PERCENT,
     .most = MOST_PERCENT},
    {0},
};

static const struct key entry_key = {
    .type = &key_section, .members = entry_keys, .finish = finish_entry};

const struct key min_change_keys[] = {
    {"min_change", "the smallest change that can fail a build", &key_quantity,
     .offset = offsetof(struct min_changes, percent), .fallback = "5%", .unit = UNIT_PERCENT,
     .most = MOST_PERCENT},
    {"metrics", "settings for single metrics, by name or glob", &key_named,
     .offset = offsetof(struct min_changes, metrics), .item = &entry_key,
     .size = sizeof(struct metric_min_change),
     .count_offset = offsetof(struct min_changes, metric_count), .most = MOST_METRIC_ENTRIES},
    {0},
};

/* "fps" leads "fps.min", which leads "fps.min@25min-end". The longer the lead, the closer the fit.
 */
static size_t closeness(const char *pattern, const char *metric)
{
    size_t length = strlen(pattern);
    if (strncmp(pattern, metric, length) == 0 && strchr(".@", metric[length]))
        return 1 + length;
    return text_matches_glob(metric, pattern) ? 1 : 0;
}

bool metric_min_change_fits(const struct metric_min_change *entry, const char *metric)
{
    return closeness(entry->pattern, metric) > 0;
}

const struct metric_min_change *min_changes_find(const struct min_changes *changes,
                                                 const char *metric)
{
    const struct metric_min_change *best = NULL;
    size_t closest = 1;
    for (size_t i = 0; metric && i < changes->metric_count; i++) {
        size_t fit = closeness(changes->metrics[i].pattern, metric);
        if (fit >= closest) {
            closest = fit;
            best = &changes->metrics[i];
        }
    }
    return best;
}
