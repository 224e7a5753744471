#include "config/exceptions.h"

#include <math.h>
#include <string.h>

#include "config/limits.h"
#include "config/names.h"
#include "config/values.h"
#include "text/date.h"

#define AT(member) .offset = offsetof(struct acceptance, member)

/* A value that is further from a metric's baseline than this factor was meant for another metric.
 */
static const double mixed_reach = 2;

/* What is assumed of a metric that only an imported history knows. */
static const struct metric imported_metric = {
    .name = "", .unit = UNIT_NUMBER, .worse = WORSE_HIGHER};

static const struct metric *metric_named(const char *name, const struct own_metrics *own)
{
    struct metric_key key;
    struct error err;
    return metric_key_parse(name, own, &key, &err) ? key.metric : &imported_metric;
}

bool metric_pattern_check(const struct yaml_node *node, const struct key_reading *reading)
{
    if (strpbrk(node->text, "*?[") || metric_named(node->text, reading->own) != &imported_metric)
        return true;
    const char *name = arena_strndup(reading->arena, node->text, metric_stem_length(node->text));
    struct nearest nearest = {.typed = name};
    metric_offer_names(reading->own, &nearest);
    if (!nearest_is_typo(&nearest))
        return true;
    nearest.advice = arena_printf(reading->arena,
                                  " For a name from imported history, write \"%s*\"", node->text);
    return error_at(reading->err, node->position, "unknown metric '%s'%s", node->text,
                    nearest_hint(&nearest, ""));
}

static bool finish_metrics(const struct yaml_node *node, void *target,
                           const struct key_reading *reading)
{
    (void)target;
    for (size_t i = 0; i < node->count; i++)
        if (!metric_pattern_check(&node->items[i], reading))
            return false;
    return node->kind == NODE_LIST || metric_pattern_check(node, reading);
}

/* A value must suit a metric that is named outright, and at least one of those a glob covers. */
static bool check_value(const char *up_to, const char *pattern, const struct key_reading *reading)
{
    double value = 0;
    struct error *err = reading->err;
    const struct metric *metric = metric_named(pattern, reading->own);
    if (metric != &imported_metric)
        return limit_value_parse(up_to, metric, &value, err) || error_prefix(err, "%s", pattern);

    const char *stem = arena_strndup(reading->arena, pattern, metric_stem_length(pattern));
    const struct metric *covered = NULL;
    for (size_t i = 0; i < metric_count_with(reading->own); i++) {
        metric = metric_at_with(i, reading->own);
        if (!text_matches_glob(metric->name, stem))
            continue;
        if (limit_value_parse(up_to, metric, &value, err))
            return true;
        covered = metric;
    }
    return covered ? error_prefix(err, "%s", covered->name)
                   : limit_value_parse(up_to, &imported_metric, &value, err);
}

static bool mixes_metrics(const struct acceptance *entry, const struct key_reading *reading)
{
    struct text_list stems = {0};
    for (size_t i = 0; i < entry->metrics.count; i++) {
        const char *pattern = entry->metrics.items[i];
        text_list_add(&stems, reading->arena,
                      arena_strndup(reading->arena, pattern, metric_stem_length(pattern)));
    }
    const struct metric *first = NULL;
    for (size_t i = 0; i < metric_count_with(reading->own); i++) {
        const struct metric *metric = metric_at_with(i, reading->own);
        struct error unfit;
        double value = 0;
        if (!globs_allow(&stems, metric->name) ||
            !limit_value_parse(entry->up_to, metric, &value, &unfit))
            continue;
        first = first ? first : metric;
        if (metric->unit != first->unit || metric->worse != first->worse)
            return true;
    }
    return false;
}

static bool finish_acceptance(const struct yaml_node *node, void *target,
                              const struct key_reading *reading)
{
    struct acceptance *entry = target;
    struct error *err = reading->err;
    const struct yaml_node *up_to = yaml_member(node, "up_to");
    double percent = 0;
    entry->position = node_place(node);
    if (entry->since.present && !exception_holds_on(entry->until, (int64_t)entry->since.value))
        return node_refuse(yaml_member(node, "until"), err,
                           "this is before 'since', so the entry would never hold");
    entry->relative = strchr("+-", *entry->up_to) && text_ends_with(entry->up_to, "%");
    if (entry->relative)
        return quantity_parse(entry->up_to, UNIT_PERCENT, &percent, err) ||
               node_refuse(up_to, err, "%s", err->message);
    if (entry->metrics.count == 0)
        return node_refuse(up_to, err, "a value needs a 'metric'; a change is written as +15%%");
    for (size_t i = 0; i < entry->metrics.count; i++)
        if (!check_value(entry->up_to, entry->metrics.items[i], reading))
            return node_refuse(up_to, err, "%s; a change is written as +15%%", err->message);
    entry->mixed = mixes_metrics(entry, reading);
    return true;
}

static const struct key acceptance_keys[] = {
    {"device", "the devices; lists and globs are allowed, and the default is all", &key_texts,
     AT(devices)},
    {"scene", "the scenes, likewise", &key_texts, AT(scenes)},
    {"pass", "the render passes; without any, the entry is for whole scenes", &key_texts,
     AT(passes)},
    {"metric", "the metrics, likewise", &key_texts, AT(metrics), .finish = finish_metrics},
    {"up_to", "the worst value to accept, or a change such as +15%", &key_text, AT(up_to),
     .required = true},
    {"since", "the regression is newer than this date, so older ones do not make the entry lapse",
     &key_date, AT(since)},
    {"until", "the last day on which this holds, in UTC", &key_date, AT(until)},
    {"reason", "why, for the reports", &key_text, AT(reason)},
    {0},
};

const struct key acceptance_key = {.type = &key_section,
                                   .members = acceptance_keys,
                                   .definition = "acceptance",
                                   .finish = finish_acceptance};

/* A history may hold a device under another spelling of its name. */
static bool covers_device(const struct text_list *globs, const char *device)
{
    bool covers = globs_allow(globs, device);
    struct arena scratch = {0};
    for (size_t i = 0; !covers && device && i < globs->count; i++)
        covers = text_matches_glob(name_folded(device, &scratch),
                                   name_folded(globs->items[i], &scratch));
    arena_release(&scratch);
    return covers;
}

bool acceptance_covers(const struct acceptance *entry, struct scene_key key,
                       const char *metric_name)
{
    /* A value that suits a whole scene would let any one of its passes grow unseen. */
    bool covers_pass = entry->passes.count ? globs_allow(&entry->passes, key.pass) : !key.pass;
    return covers_pass && globs_allow(&entry->scenes, key.scene) &&
           globs_allow(&entry->metrics, metric_name) && covers_device(&entry->devices, key.device);
}

bool acceptance_allows(const struct acceptance *entry, struct scene_key key,
                       const char *metric_name, const struct own_metrics *own, double baseline,
                       double value)
{
    if (!acceptance_covers(entry, key, metric_name))
        return false;
    const struct metric *metric = metric_named(metric_name, own);
    struct error err;
    double worst = 0;
    double direction = metric->worse == WORSE_HIGHER ? 1 : -1;
    if (entry->relative ? !quantity_parse(entry->up_to, UNIT_PERCENT, &worst, &err)
                        : !limit_value_parse(entry->up_to, metric, &worst, &err))
        return false;
    if (entry->relative)
        worst = baseline + direction * fabs(baseline * worst) / 100;
    if (entry->mixed &&
        (fabs(worst) > mixed_reach * fabs(baseline) || fabs(baseline) > mixed_reach * fabs(worst)))
        return false;
    /* The bound itself is accepted, whichever way its last bit was rounded. */
    return direction * (value - worst) <= fabs(worst) * 1e-12;
}

bool acceptance_names_device(const struct acceptance *entry, const char *device)
{
    return globs_allow(&entry->devices, device);
}

static void add_member(struct buffer *line, const char *key, const char *value)
{
    if (!value)
        return;
    buffer_printf(line, "%s: ", key);
    yaml_add_scalar(line, value);
    buffer_add_text(line, ", ");
}

const char *acceptance_up_to(const struct metric *metric, double value, struct arena *arena)
{
    metric = metric ? metric : &imported_metric;
    double room =
        fabs(value) * (metric->worse == WORSE_HIGHER ? 1 : -1) * ACCEPTED_NOISE_PERCENT / 100;
    /* "-5%" would read as a change, and not as a value. */
    if (value < 0 && metric->unit == UNIT_PERCENT)
        return arena_printf(arena, "%.3g percent", value + room);
    return arena_strdup(arena, quantity_format_digits(value + room, metric->unit, 3).text);
}

const char *acceptance_entry(struct scene_key key, const char *metric_name,
                             const struct metric *metric, double value, const char *since,
                             struct arena *arena)
{
    struct buffer line = {0};
    buffer_add_text(&line, "- {");
    add_member(&line, "device", key.device);
    add_member(&line, "scene", key.scene);
    add_member(&line, "pass", key.pass);
    add_member(&line, "metric", metric_name);
    buffer_printf(&line, "up_to: %s, ", acceptance_up_to(metric, value, arena));
    add_member(&line, "since", since);
    buffer_add_text(&line, "reason: " PLACEHOLDER_REASON "}");
    return arena_take_text(arena, &line);
}

#define AT_QUARANTINE(member) .offset = offsetof(struct quarantine, member)

static bool finish_quarantine(const struct yaml_node *node, void *target,
                              const struct key_reading *reading)
{
    struct quarantine *entry = target;
    entry->position = node_place(node);
    if (entry->serials.count > 0 && entry->scenes.count > 0)
        return node_refuse(node, reading->err,
                           "a phone named by 'serial' is never leased, so 'scene' cannot apply");
    return entry->devices.count + entry->scenes.count + entry->serials.count > 0 ||
           node_refuse(node, reading->err, "a quarantine needs a 'device', 'scene' or 'serial'");
}

static const struct key quarantine_keys[] = {
    {"device", "the devices; lists and globs are allowed, and the default is all", &key_texts,
     AT_QUARANTINE(devices)},
    {"scene", "the scenes, likewise", &key_texts, AT_QUARANTINE(scenes)},
    {"serial", "phones that are never leased, while others of their model still count", &key_texts,
     AT_QUARANTINE(serials)},
    {"until", "the last day on which this holds, in UTC", &key_date, AT_QUARANTINE(until)},
    {"reason", "why, for the reports", &key_text, AT_QUARANTINE(reason)},
    {0},
};

const struct key quarantine_key = {.type = &key_section,
                                   .members = quarantine_keys,
                                   .definition = "quarantine",
                                   .finish = finish_quarantine};

bool exception_holds_on(struct optional until, int64_t date)
{
    return !until.present ||
           floor((double)date / SECONDS_PER_DAY) <= floor(until.value / SECONDS_PER_DAY);
}

bool reason_is_placeholder(const char *reason)
{
    for (const char *const *word = CHOICES("", PLACEHOLDER_REASON, "TEXT", "TODO"); *word; word++)
        if (text_spellings_agree(reason, *word))
            return true;
    return false;
}
