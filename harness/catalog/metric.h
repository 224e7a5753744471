#ifndef GFXBUDGET_CATALOG_METRIC_H
#define GFXBUDGET_CATALOG_METRIC_H

#include "catalog/link.h"
#include "catalog/metric_table.h"

enum statistic {
    STATISTIC_OVERALL, /* over the whole window */
    STATISTIC_MIN,
    STATISTIC_P50,
    STATISTIC_P90,
    STATISTIC_P95,
    STATISTIC_P99,
    STATISTIC_MAX,
    STATISTIC_COUNT,
};

/* Counted from the scene's start. Zeros stand for its start and its end. */
struct scene_part {
    int from_ms;
    int to_ms;
};

enum { SCENE_PART_MOST_S = 24 * 3600 };

static inline bool scene_part_is_whole(struct scene_part part)
{
    return part.from_ms == 0 && part.to_ms == 0;
}

static inline bool scene_parts_equal(struct scene_part a, struct scene_part b)
{
    return a.from_ms == b.from_ms && a.to_ms == b.to_ms;
}

/* A metric, a statistic and a part of the scene, as "bandwidth.p95@25min-end" names them. */
struct metric_key {
    const struct metric *metric;
    enum statistic statistic;
    struct scene_part part;
};

/* Whether it is the metric's plain figure, with no statistic and of the whole scene. */
static inline bool metric_key_is_plain(struct metric_key key)
{
    return key.statistic == STATISTIC_OVERALL && scene_part_is_whole(key.part);
}

/* The length of the metric's own name in the name of a key. */
size_t metric_stem_length(const char *name);
/* A usage error if the key's part is empty, or its metric has no parts. */
bool metric_key_check_part(struct metric_key key, struct error *err);

/* The error is a usage error that suggests the nearest name. */
bool metric_key_parse(const char *text, const struct own_metrics *own, struct metric_key *key,
                      struct error *err);
const char *metric_key_name(struct metric_key key, struct arena *arena);
/* ".p95", or "" for the overall value. */
const char *statistic_suffix(enum statistic statistic);

/* For a metric with a counter: "the mean of the engine's counter 'DrawCalls'". */
const char *metric_describe_counter(const struct metric *metric, struct arena *arena);

/* Whether some capture from this GPU could give the metric. */
bool metric_is_countable(const struct metric *metric, const struct own_metrics *own,
                         const struct gpu *gpu);
/* Why the phone's GPU gives no such metric: "the Adreno 660 cannot count it". */
const char *metric_uncountable_reason(const struct gpu *gpu, struct arena *arena);
/* The nearest metric that the GPU can count instead, or NULL. */
const struct metric *metric_substitute(const struct metric *metric, const struct gpu *gpu);
/* The bound that `auto` stands for, given the values of the constants. */
double metric_auto_limit(const struct metric *metric, const double values[CONSTANT_COUNT]);

#endif
