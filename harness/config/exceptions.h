#ifndef GFXBUDGET_CONFIG_EXCEPTIONS_H
#define GFXBUDGET_CONFIG_EXCEPTIONS_H

#include "catalog/metric.h"
#include "config/keys.h"
#include "config/scene_key.h"

/* A budget file's exceptions to its verdicts: the entries of `accept` and `quarantine`. */

/* Room above a measured value, so that the next run's noise is accepted too. */
enum { ACCEPTED_NOISE_PERCENT = 5 };

/* The reason in a line to paste, which is there to be replaced. */
#define PLACEHOLDER_REASON "say why"

/* An intended regression. Each list holds globs, and an empty list matches everything. */
struct acceptance {
    struct text_list devices;
    struct text_list scenes;
    struct text_list passes; /* without any, the entry is for the figures of whole scenes */
    struct text_list metrics;
    bool relative; /* up_to was written as "+15%" or "-15%" */
    bool mixed;    /* up_to is one value for metrics that differ in unit or direction */
    const char *up_to;
    struct optional since; /* a date; the gate does not apply the entry to earlier runs */
    struct optional until; /* a date; the entry holds through that day */
    const char *reason;
    struct position position;
};

struct quarantine {
    struct text_list devices;
    struct text_list scenes;
    struct text_list serials;
    struct optional until; /* a date; the entry holds through that day */
    const char *reason;
    struct position position;
};

/* Each fills one item of its list. */
extern const struct key acceptance_key, quarantine_key;

/* For a metric's name or a glob. An unknown name may be imported, so only a typo is refused. */
bool metric_pattern_check(const struct yaml_node *node, const struct key_reading *reading);

/* Whether it holds no words, or is one that messages print for the user to replace. */
bool reason_is_placeholder(const char *reason);

/* For a comparison, whose profiles may differ in nothing but the spelling of their names. */
bool acceptance_names_device(const struct acceptance *entry, const char *device);
/* The device may have any spelling, as in a history. */
bool acceptance_covers(const struct acceptance *entry, struct scene_key key,
                       const char *metric_name);
/* Whether the entry covers the metric, and allows it to go from `baseline` to `value`. */
bool acceptance_allows(const struct acceptance *entry, struct scene_key key,
                       const char *metric_name, const struct own_metrics *own, double baseline,
                       double value);
/* The `up_to` that allows `value`, and noise around it. */
const char *acceptance_up_to(const struct metric *metric, double value, struct arena *arena);
/* The line to paste under `accept:` with that `up_to`. `since` may be NULL. */
const char *acceptance_entry(struct scene_key key, const char *metric_name,
                             const struct metric *metric, double value, const char *since,
                             struct arena *arena);

/* For the `until` of either kind of entry. Days are those of UTC. */
bool exception_holds_on(struct optional until, int64_t date);

#endif
