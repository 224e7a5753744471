#include "config/limits.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "config/values.h"

/* Automatic limits */

static struct optional auto_bound(const struct metric *metric, const struct profile *profile,
                                  const struct scene *scene)
{
    const double values[CONSTANT_COUNT] = {
        [CONSTANT_GPU_HZ] = profile->gpu_hertz,
        [CONSTANT_CORES] = profile->gpu_cores,
        [CONSTANT_SCREEN_PIXELS] = (double)scene->width * scene->height,
        [CONSTANT_TARGET_FPS] = scene->target_fps,
    };
    double bound = metric_auto_limit(metric, values);
    /* Such a GPU's profile may lack the clock or the cores, and then there is no limit to show. */
    return (struct optional){.present = bound > 0 || !(profile->gpu.set & SETS_RAW),
                             .value = bound};
}

static bool refuse_auto(const struct yaml_node *node, const struct metric *metric,
                        const struct key_reading *reading)
{
    struct text_list names = {0};
    for (size_t i = 0; i < metric_count(); i++)
        if (metric_at(i)->auto_limit)
            text_list_add(&names, reading->arena, metric_at(i)->name);
    return error_at(reading->err, node->position,
                    "'%s' has no automatic limit, so give a value (auto serves %s)", metric->name,
                    text_list_join(names, ", ", reading->arena));
}

/* One limit */

/* People repeat what a metric's name says, as in "80 MB/frame" for bytes_per_frame. */
static size_t length_without_divisor(const char *text, const struct metric *metric)
{
    static const struct {
        const char *ending; /* of the metric's name */
        const char *divisor;
    } divisors[] = {
        {"_per_frame", "/frame"}, {"frame_time", "/frame"},   {"_pixel", "/pixel"},
        {"_pixel", "/px"},        {"_per_minute", "/minute"}, {"_per_minute", "/min"},
    };
    const char *slash = strrchr(text, '/');
    for (size_t i = 0; slash && i < ARRAY_LENGTH(divisors); i++)
        if (text_ends_with(metric->name, divisors[i].ending) &&
            strcasecmp(slash, divisors[i].divisor) == 0)
            return (size_t)(slash - text);
    return strlen(text);
}

bool limit_value_parse(const char *text, const struct metric *metric, double *value,
                       struct error *err)
{
    enum unit unit = metric->typed_as_rate ? UNIT_PER_SECOND : metric->unit;
    struct buffer amount = {0};
    buffer_add(&amount, text, length_without_divisor(text, metric));
    bool ok = quantity_parse(buffer_text(&amount), unit, value, err);
    buffer_release(&amount);
    return ok;
}

static bool may_be_negative(const struct metric *metric)
{
    return metric->unit == UNIT_CELSIUS || metric_find(metric->name, NULL) != metric;
}

static bool can_be_crossed(const struct metric *metric, struct optional bound, bool is_floor)
{
    if (is_floor)
        return bound.present && (bound.value > 0 || may_be_negative(metric));
    return bound.present && metric_clamp(metric, DBL_MAX) > bound.value;
}

const char *limit_useless_reason(const struct limit *limit)
{
    const struct metric *metric = limit->key.metric;
    double top = metric_clamp(metric, DBL_MAX);
    if (limit->min.present && limit->min.value > top)
        return "can never pass, because it is held to 100% at most";
    if (limit->max.present && limit->max.value > top)
        return "can never go over its limit, because it is held to 100% at most";
    bool is_watched = !limit->min.present && !limit->max.present && !limit->warn.present;
    if (is_watched || limit->is_auto || can_be_crossed(metric, limit->min, true) ||
        can_be_crossed(metric, limit->max, false) ||
        can_be_crossed(metric, limit->warn, limit->warn_below))
        return NULL;
    return "can never fail or warn, because no value lies past its limit; to set none, write watch";
}

struct draft {
    struct limit limit;
    /* NULL while a file is only being checked, and then `auto` leaves its bound absent. */
    const struct profile *profile;
    const struct scene *scene;
    double from_s;
    double to_s;
};

static bool refuse_value(const struct yaml_node *node, const struct limit *limit, struct error *err)
{
    struct nearest nearest = {.typed = node->text};
    for (const char *const *word = CHOICES("auto", "watch", "off"); *word; word++)
        nearest_offer(&nearest, *word);
    if (nearest.best && nearest.distance > 0 && isalpha((unsigned char)*node->text))
        return error_at(err, node->position, "%s: unknown word '%s'%s", limit->name, node->text,
                        nearest_hint(&nearest, ""));
    return error_at(err, node->position, "%s: %s", limit->name, err->message);
}

static bool read_value(const struct yaml_node *node, struct draft *draft, struct optional *bound,
                       const struct key_reading *reading)
{
    const struct metric *metric = draft->limit.key.metric;
    struct error *err = reading->err;
    if (node_is_word(node, "auto")) {
        if (metric->auto_limit && draft->profile)
            *bound = auto_bound(metric, draft->profile, draft->scene);
        draft->limit.is_auto |= bound != &draft->limit.warn;
        return metric->auto_limit || refuse_auto(node, metric, reading);
    }
    if (!node_expect_scalar(node, err))
        return false;
    bound->present = true;
    if (!limit_value_parse(node->text, metric, &bound->value, err))
        return refuse_value(node, &draft->limit, err);
    return bound->value >= 0 || may_be_negative(metric) ||
           error_at(err, node->position, "%s cannot be negative", draft->limit.name);
}

static bool read_bound(const struct key *key, const struct yaml_node *node, void *target,
                       const struct key_reading *reading)
{
    return read_value(node, target, key_field(key, target), reading);
}

static void describe_bound(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)key, (void)definitions;
    cJSON *forms = json_add_array(schema, "anyOf");
    cJSON *value = json_add_object(forms, NULL);
    schema_add_types(value, CHOICES("number", "string"));
    json_add_text(value, "pattern", "^\\s*[-+]?[0-9.]");
    json_add_text(json_add_object(forms, NULL), "const", "auto");
}

static bool read_bare(const struct key *key, const struct yaml_node *node, void *target,
                      const struct key_reading *reading)
{
    (void)key;
    struct draft *draft = target;
    struct limit *limit = &draft->limit;
    limit->off = node_is_off(node);
    if (limit->off || node_is_word(node, "watch"))
        return true;
    return read_value(
        node, draft, limit->key.metric->worse == WORSE_HIGHER ? &limit->max : &limit->min, reading);
}

static void describe_bare(const struct key *key, cJSON *schema, cJSON *definitions)
{
    describe_bound(key, schema, definitions);
    cJSON *forms = cJSON_GetObjectItem(schema, "anyOf");
    json_add_text(json_add_object(forms, NULL), "const", "watch");
    schema_add_off(forms);
}

static bool is_above(struct optional a, struct optional b)
{
    return a.present && b.present && a.value > b.value;
}

static bool finish_limit(const struct yaml_node *node, void *target,
                         const struct key_reading *reading)
{
    struct draft *draft = target;
    struct limit *limit = &draft->limit;
    bool has_min = yaml_member(node, "min");
    bool has_max = yaml_member(node, "max");
    limit->warn_below = has_min != has_max ? has_min : limit->key.metric->worse == WORSE_LOWER;
    if (node->kind != NODE_SCALAR && node->count == 0)
        return node_refuse(node, reading->err,
                           "no value given: expected a limit, auto, watch or off");
    /* An automatic bound may pass a written one on some device, which is no fault of the file. */
    if (draft->profile)
        return true;
    if (is_above(limit->min, limit->max))
        return node_refuse(node, reading->err, "'min' is above 'max', so nothing could pass");
    if (is_above(limit->warn, limit->max) || is_above(limit->min, limit->warn))
        return node_refuse(yaml_member(node, "warn"), reading->err,
                           "this lies beyond the limit, so it could never warn");
    return true;
}

#define AT(member) .offset = offsetof(struct draft, limit.member)

static const struct key_type key_bound = {read_bound, describe_bound};
static const struct key_type key_bare = {read_bare, describe_bare};
static const struct key bare_key = {.type = &key_bare};

static const struct key limit_keys[] = {
    {"max", "fail above this", &key_bound, AT(max), .definition = "bound"},
    {"min", "fail below this", &key_bound, AT(min), .definition = "bound"},
    {"warn", "warn past this, on the way to the limit", &key_bound, AT(warn),
     .definition = "bound"},
    {"optional", "skip the check where the capture lacks the metric", &key_flag, AT(optional),
     .fallback = "false"},
    {"from", "judge only what follows this time into the scene", &key_quantity,
     .offset = offsetof(struct draft, from_s), .unit = UNIT_SECONDS, .most = SCENE_PART_MOST_S},
    {"to", "judge only what precedes this time into the scene", &key_quantity,
     .offset = offsetof(struct draft, to_s), .unit = UNIT_SECONDS, .least = 0.001,
     .most = SCENE_PART_MOST_S},
    {0},
};

static const struct key limit_key = {.type = &key_section,
                                     .members = limit_keys,
                                     .shorthand = &bare_key,
                                     .definition = "limit",
                                     .finish = finish_limit};

bool metric_fits_pass(const struct metric *metric)
{
    for (const char *const *name = CHOICES("overdraw", "visible_rate", "cull_rate"); *name; name++)
        if (metric == metric_find(*name, NULL))
            return true;
    return metric->adds_over_passes;
}

static bool refuse_for_pass(const struct limit *limit, const struct key_reading *reading)
{
    struct text_list names = {0};
    for (size_t i = 0; i < metric_count(); i++)
        if (metric_fits_pass(metric_at(i)))
            text_list_add(&names, reading->arena, metric_at(i)->name);
    return error_at(reading->err, limit->position,
                    "a render pass has no '%s', so put it under 'budgets' (a pass has %s)",
                    limit->key.metric->name, text_list_join(names, ", ", reading->arena));
}

static bool finish_part(const struct yaml_node *node, struct draft *draft,
                        const struct key_reading *reading)
{
    struct limit *limit = &draft->limit;
    struct scene_part part = {(int)lround(draft->from_s * 1e3), (int)lround(draft->to_s * 1e3)};
    if (scene_part_is_whole(limit->key.part))
        limit->key.part = part;
    else if (!scene_part_is_whole(part))
        return node_refuse(node, reading->err, "the name gives a part of the scene already");
    if (limit->pass && !scene_part_is_whole(limit->key.part))
        return node_refuse(node, reading->err,
                           "passes are counted in frames, so their limits take no 'from' or 'to'");
    limit->name = metric_key_name(limit->key, reading->arena);
    return metric_key_check_part(limit->key, reading->err) ||
           error_locate(reading->err, limit->position);
}

static bool read_entry(const struct yaml_node *node, struct draft *draft,
                       const struct key_reading *reading)
{
    struct limit *limit = &draft->limit;
    limit->position = node->key->position;
    if (!metric_key_parse(node->key->text, reading->own, &limit->key, reading->err))
        return error_locate(reading->err, limit->position);
    if (limit->pass && !metric_fits_pass(limit->key.metric))
        return refuse_for_pass(limit, reading);
    limit->name = limit->entry = metric_key_name(limit->key, reading->arena);
    return key_read(&limit_key, node, draft, reading) && finish_part(node, draft, reading);
}

/* A map of limits */

static bool read_map(const struct yaml_node *map, const char *pass, struct limit_list *written,
                     const struct key_reading *reading)
{
    if (map->kind == NODE_SCALAR || map->kind == NODE_LIST)
        return node_refuse(map, reading->err,
                           "expected 'metric: limit' entries, with a space after each colon and "
                           "no dashes");
    for (size_t i = 0; i < map->count; i++) {
        const struct yaml_node *node = &map->items[i];
        const char *hint = node_typo_hint(map, node);
        if (hint)
            return error_at(reading->err, node_place(node), "'%s' has no value (%s)",
                            node->key->text, hint);
        struct draft draft = {.limit.pass = pass};
        if (!read_entry(node, &draft, reading))
            return false;
        if (!draft.limit.off)
            *ARENA_PUSH(reading->arena, written->items, written->count) = draft.limit;
    }
    return true;
}

static bool read_limits(const struct key *key, const struct yaml_node *map, void *target,
                        const struct key_reading *reading)
{
    return read_map(map, NULL, key_field(key, target), reading);
}

static void describe_metric(const struct metric *metric, cJSON *properties, cJSON *definitions)
{
    struct key described = limit_key;
    described.help = metric->meaning;
    cJSON_AddItemToObject(properties, metric->name, key_schema(&described, definitions));
}

/* Any other name is allowed, because it may be one of the team's own metrics. */
static void describe_limits(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)key;
    schema_add_types(schema, CHOICES("object", "null"));
    cJSON_AddItemToObject(schema, "additionalProperties", key_schema(&limit_key, definitions));
    cJSON *properties = json_add_object(schema, "properties");
    for (size_t i = 0; i < metric_count(); i++)
        describe_metric(metric_at(i), properties, definitions);
}

const struct key_type key_limits = {read_limits, describe_limits};

/* A limit that replaces another keeps its place in the order. */
static void override_limit(struct scene_budget *resolved, const struct limit *limit,
                           struct arena *arena)
{
    bool is_due = !limit->off;
    size_t kept = 0;
    for (size_t i = 0; i < resolved->limit_count; i++) {
        const struct limit earlier = resolved->limits[i];
        if (!text_equal(earlier.entry, limit->entry) && !text_equal(earlier.name, limit->name)) {
            resolved->limits[kept++] = earlier;
        } else if (is_due) {
            resolved->limits[kept++] = *limit;
            is_due = false;
        }
    }
    resolved->limit_count = kept;
    if (is_due)
        *ARENA_PUSH_MOVING(arena, resolved->limits, resolved->limit_count) = *limit;
}

bool limits_apply(const struct yaml_node *map, const struct profile *profile,
                  struct scene_budget *resolved, const struct key_reading *reading)
{
    for (size_t i = 0; i < map->count; i++) {
        struct draft draft = {.profile = profile, .scene = &resolved->scene};
        if (!read_entry(&map->items[i], &draft, reading))
            return false;
        override_limit(resolved, &draft.limit, reading->arena);
    }
    return true;
}

bool limits_check_parts(const struct scene_budget *resolved, struct error *err)
{
    const struct scene *scene = &resolved->scene;
    long duration_ms = lround(scene->duration_s * 1e3);
    for (size_t i = 0; scene->duration_given && i < resolved->limit_count; i++) {
        const struct limit *limit = &resolved->limits[i];
        if (limit->key.part.from_ms >= duration_ms || limit->key.part.to_ms > duration_ms)
            return error_at(err, limit->position,
                            "%s does not lie within the %s of the scene '%s'; correct 'from' and "
                            "'to', or the scene's duration",
                            limit->name, quantity_format(scene->duration_s, UNIT_SECONDS).text,
                            scene->name);
    }
    return true;
}

/* The limits of render passes */

static bool read_pass_limits(const struct key *key, const struct yaml_node *map, void *target,
                             const struct key_reading *reading)
{
    if (map->kind != NODE_SCALAR && map->count == 0)
        return node_refuse(map, reading->err,
                           "no limit given: expected one such as {draw_calls: 200}, or off");
    return node_is_off(map) || read_map(map, map->key->text, key_field(key, target), reading);
}

static void describe_pass_limits(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)key;
    cJSON *forms = json_add_array(schema, "anyOf");
    cJSON *map = json_add_object(forms, NULL);
    schema_add_off(forms);
    schema_add_types(map, CHOICES("object"));
    json_add_flag(map, "additionalProperties", false);
    cJSON *properties = json_add_object(map, "properties");
    for (size_t i = 0; i < metric_count(); i++)
        if (metric_fits_pass(metric_at(i)))
            describe_metric(metric_at(i), properties, definitions);
    cJSON_AddItemToObject(json_add_object(map, "patternProperties"), "^\\w+\\.\\w+$",
                          key_schema(&limit_key, definitions));
}

const struct key_type key_pass_limits = {read_pass_limits, describe_pass_limits};

/* Whether `later` leaves nothing of `earlier`, not even the demand that its pass exist. */
static bool replaces(const struct limit *later, const struct limit *earlier)
{
    if (strcmp(later->name, earlier->name) != 0)
        return false;
    /* A '?' or a set would match the other glob's '*', and yet cover less. */
    bool may_cover = later->off && !(strpbrk(later->pass, "?[") && strpbrk(earlier->pass, "*?["));
    return may_cover ? text_matches_glob(earlier->pass, later->pass)
                     : strcmp(earlier->pass, later->pass) == 0;
}

static void add_pass_limit(struct scene_budget *resolved, struct limit limit, struct arena *arena)
{
    size_t kept = 0;
    bool overlaps = false;
    for (size_t i = 0; i < resolved->pass_limit_count; i++) {
        const struct limit earlier = resolved->pass_limits[i];
        if (replaces(&limit, &earlier))
            continue;
        overlaps = overlaps || (!earlier.off && strcmp(earlier.name, limit.name) == 0);
        resolved->pass_limits[kept++] = earlier;
    }
    resolved->pass_limit_count = kept;
    if (overlaps || !limit.off)
        *ARENA_PUSH(arena, resolved->pass_limits, resolved->pass_limit_count) = limit;
}

static void turn_pass_off(struct scene_budget *resolved, const char *pass, struct arena *arena)
{
    size_t count = resolved->pass_limit_count;
    const struct limit *earlier = arena_copy(arena, resolved->pass_limits, count, sizeof *earlier);
    for (size_t i = 0; i < count; i++) {
        struct limit limit = {
            .name = earlier[i].name, .key = earlier[i].key, .pass = pass, .off = true};
        add_pass_limit(resolved, limit, arena);
    }
}

static bool apply_pass(const struct yaml_node *map, const struct profile *profile,
                       struct scene_budget *resolved, const struct key_reading *reading)
{
    if (node_is_off(map))
        turn_pass_off(resolved, map->key->text, reading->arena);
    for (size_t i = 0; i < map->count; i++) {
        struct draft draft = {
            .limit.pass = map->key->text, .profile = profile, .scene = &resolved->scene};
        if (!read_entry(&map->items[i], &draft, reading))
            return false;
        add_pass_limit(resolved, draft.limit, reading->arena);
    }
    return true;
}

bool pass_limits_apply(const struct yaml_node *map, const struct profile *profile,
                       struct scene_budget *resolved, const struct key_reading *reading)
{
    for (int names = 0; names <= 1; names++)
        for (size_t i = 0; i < map->count; i++)
            if (names == !strpbrk(map->items[i].key->text, "*?") &&
                !apply_pass(&map->items[i], profile, resolved, reading))
                return false;
    return true;
}
