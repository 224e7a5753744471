#include "capture/logs/unity_result.h"

#include <math.h>

#include "base/memory.h"

/* The package's enum SampleUnit starts with nano-, micro-, milli- and whole seconds. */
static const double milliseconds_per_unit[] = {1e-6, 1e-3, 1, 1e3};

/* The package's own names, those of Unity's profiler counters, and those of its XR tests. */
static const struct log_meaning meanings[] = {
    {"FrameTime", "frame_time", 1},
    {"FPS", "fps", 1},
    {"GPU Frame Time", "gpu_time", 1},
    {"GPU Time", "gpu_time", 1},
    {"App GPU Time", "gpu_time", 1},
    {"Draw Calls Count", "draw_calls", 1},
    {"Triangles Count", "primitives_per_frame", 1},
    {0},
};

/* Older releases keep the name and the unit in a `Definition`. */
static const cJSON *definition_of(const cJSON *json)
{
    const cJSON *definition = json_member(json, "Definition");
    return definition ? definition : json;
}

/* A time whose unit is none stays a counter. */
static void give_meaning(struct sample_group *group, const cJSON *definition)
{
    const struct log_meaning *meaning = log_meaning_find(meanings, group->column.name);
    const struct metric *metric = meaning ? metric_find(meaning->metric, NULL) : NULL;
    size_t unit = (size_t)json_int(definition, "SampleUnit", json_int(definition, "Unit", -1));
    bool is_time = metric && metric->unit == UNIT_MILLISECONDS;
    if (!metric || (is_time && unit >= ARRAY_LENGTH(milliseconds_per_unit)))
        return;
    group->column.key.metric = metric;
    group->column.scale = is_time ? milliseconds_per_unit[unit] : 1;
    group->column.is_rate_of_frames = metric->typed_as_rate;
    group->column.zero_is_off = true;
}

/* Some tools keep one sample of a thousand, beside the statistics of them all. */
static bool read_summary(struct capture *capture, struct sample_group *group, const cJSON *json,
                         struct error *err)
{
    struct sample_summary summary;
    const struct {
        const char *key;
        double *value;
    } members[] = {{"Average", &summary.mean},
                   {"Median", &summary.median},
                   {"Min", &summary.min},
                   {"Max", &summary.max},
                   {"Sum", &summary.sum}};
    for (size_t i = 0; i < ARRAY_LENGTH(members); i++) {
        struct optional number = json_number(json, members[i].key);
        if (!number.present)
            return error_set(err, "it has fewer samples than its SampleCount, and no '%s'",
                             members[i].key);
        *members[i].value = number.value;
    }
    group->summary = arena_copy(&capture->arena, &summary, 1, sizeof summary);
    return true;
}

static bool read_samples(struct capture *capture, struct sample_group *group, const cJSON *json,
                         struct error *err)
{
    const cJSON *samples = json_member(json, "Samples");
    bool is_abridged = json_int(json, "SampleCount", 0) > cJSON_GetArraySize(samples);
    if (group->summary || (is_abridged && group->count > 0))
        return error_set(err, "it occurs twice without all its samples, so the two cannot be "
                              "joined; give each run a file of its own");
    if (is_abridged)
        return read_summary(capture, group, json, err);
    const cJSON *sample = NULL;
    cJSON_ArrayForEach(sample, samples) {
        if (!cJSON_IsNumber(sample) || !isfinite(sample->valuedouble))
            return error_set(err, "a sample is not a finite number");
        if (!sample_groups_add(capture, group, sample->valuedouble, err))
            return false;
    }
    return true;
}

static bool is_named(struct capture *capture, const char *name)
{
    if (!name || !*name)
        text_list_add_once(&capture->outline.notes, &capture->arena,
                           "the file has results or sample groups without a name, which are left "
                           "out");
    return name && *name;
}

const char *unity_result_name(const cJSON *result, const char *fallback)
{
    const char *name = json_text(result, "TestName");
    name = name ? name : json_text(result, "Name");
    return name && *name ? name : fallback;
}

bool unity_add_result(struct capture *capture, const cJSON *result, const char *name,
                      struct error *err)
{
    if (!is_named(capture, name))
        return true;
    if (!sample_groups_scene(capture, name, err))
        return false;
    const cJSON *json = NULL;
    cJSON_ArrayForEach(json, json_member(result, "SampleGroups")) {
        const char *group_name = json_text(definition_of(json), "Name");
        if (!is_named(capture, group_name))
            continue;
        struct sample_group *group = sample_groups_find(capture, name, group_name, err);
        if (!group)
            return false;
        give_meaning(group, definition_of(json));
        if (!read_samples(capture, group, json, err))
            return error_prefix(err, "the group '%s' of the test '%s'", group_name, name);
    }
    return true;
}

bool unity_require_results(const struct capture *capture, struct error *err)
{
    return capture->outline.marker_count > 0 ||
           error_set(err, "the file holds no named result of Unity's Performance Testing package; "
                          "check that tests with the [Performance] attribute ran");
}
