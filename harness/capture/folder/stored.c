#include "capture/folder/stored.h"

#include "capture/folder/fields.h"
#include "config/keys.h"

#define PROFILE(member) .offset = offsetof(struct profile, member)
#define SCENE(member) .offset = offsetof(struct scene, member)

static const struct field profile_fields[] = {
    {"name", FIELD_TEXT, PROFILE(name), .required = true},
    {"model", FIELD_TEXT, PROFILE(model)},
    {"tier", FIELD_TEXT, PROFILE(tier)},
    {"match_models", FIELD_TEXTS, PROFILE(match_models)},
    {"match_serials", FIELD_TEXTS, PROFILE(match_serials)},
    {"gpu_cores", FIELD_COUNT, PROFILE(gpu_cores)},
    {"gpu_hertz", FIELD_NUMBER, PROFILE(gpu_hertz)},
    {"bus_bits", FIELD_COUNT, PROFILE(bus_bits), .required = true},
    {"bus_bits_assumed", FIELD_FLAG, PROFILE(bus_bits_assumed)},
    {"l2_slices", FIELD_COUNT, PROFILE(l2_slices)},
    {"pixels_per_task", FIELD_COUNT, PROFILE(pixels_per_task)},
    {"width", FIELD_COUNT, PROFILE(width), .required = true},
    {"height", FIELD_COUNT, PROFILE(height), .required = true},
    {"peak_bandwidth", FIELD_NUMBER, PROFILE(peak_bandwidth)},
    {"battery_mah", FIELD_NUMBER, PROFILE(battery.mah)},
    {"battery_volts", FIELD_NUMBER, PROFILE(battery.volts)},
    {"amperes_per_reading", FIELD_NUMBER, PROFILE(battery.amperes_per_reading)},
    {"suspend_charging", FIELD_TEXT, PROFILE(battery.suspend_charging)},
    {"resume_charging", FIELD_TEXT, PROFILE(battery.resume_charging)},
    {"recorder", FIELD_CHOICE, PROFILE(recorder), .choices = recorder_names},
    {"fixed_performance", FIELD_FLAG, PROFILE(fixed_performance)},
    {"brightness", FIELD_COUNT, PROFILE(brightness)},
    {"cool_celsius", FIELD_NUMBER, PROFILE(cool_celsius)},
    {"cool_wait_s", FIELD_NUMBER, PROFILE(cool_wait_s)},
    {"battery_percent", FIELD_NUMBER, PROFILE(battery_percent)},
    {0},
};

static const struct field cluster_fields[] = {
    {"name", FIELD_TEXT, .offset = offsetof(struct cpu_cluster, name)},
    {"cores", FIELD_COUNT, offsetof(struct cpu_cluster, cores), .required = true},
    {"hertz", FIELD_NUMBER, offsetof(struct cpu_cluster, hertz), .required = true},
    {0},
};

static const struct field scene_fields[] = {
    {"name", FIELD_TEXT, SCENE(name), .required = true},
    {"package", FIELD_TEXT, SCENE(package)},
    {"layer", FIELD_TEXT, SCENE(layer)},
    {"target_fps", FIELD_NUMBER, SCENE(target_fps), .required = true},
    {"hitch_ms", FIELD_NUMBER, SCENE(hitch_ms)},
    {"width", FIELD_COUNT, SCENE(width), .required = true},
    {"height", FIELD_COUNT, SCENE(height), .required = true},
    {"launch", FIELD_CHOICE, SCENE(launch.kind),
     .choices = CHOICES("launcher", "game_loop", "activity", "link", "command")},
    {"scenario", FIELD_COUNT, SCENE(launch.scenario)},
    {"activity", FIELD_TEXT, SCENE(launch.activity)},
    {"link", FIELD_TEXT, SCENE(launch.link)},
    {"command", FIELD_TEXT, SCENE(launch.command)},
    {"ready_logcat", FIELD_TEXT, SCENE(ready_logcat)},
    {"ready_timeout_s", FIELD_NUMBER, SCENE(ready_timeout_s)},
    {"warmup_s", FIELD_NUMBER, SCENE(warmup_s)},
    {"duration_s", FIELD_NUMBER, SCENE(duration_s), .required = true},
    {"duration_given", FIELD_FLAG, SCENE(duration_given)},
    {"repeat", FIELD_COUNT, SCENE(repeat), .required = true},
    {"call_stacks", FIELD_FLAG, SCENE(call_stacks)},
    {"soak", FIELD_FLAG, SCENE(soak)},
    {"pull", FIELD_TEXTS, SCENE(pull)},
    {0},
};

static const struct field extra_fields[] = {
    {"key", FIELD_TEXT, offsetof(struct launch_extra, key), .required = true},
    {"value", FIELD_TEXT, offsetof(struct launch_extra, value), .required = true},
    {"type", FIELD_CHOICE, offsetof(struct launch_extra, type),
     .choices = CHOICES("text", "integer", "float", "boolean")},
    {0},
};

static const struct field host_fields[] = {
    {"run", FIELD_TEXTS, offsetof(struct host_launch, run), .required = true},
    {"skip", FIELD_COUNT, .offset = offsetof(struct host_launch, skip)},
    {"frames", FIELD_COUNT, offsetof(struct host_launch, frames), .required = true},
    {"clock", FIELD_CHOICE, offsetof(struct host_launch, clock), .choices = host_clock_names},
    {0},
};

static const struct field variable_fields[] = {
    {"name", FIELD_TEXT, offsetof(struct host_variable, name), .required = true},
    {"value", FIELD_TEXT, offsetof(struct host_variable, value), .required = true},
    {0},
};

static const struct field step_fields[] = {
    {"command", FIELD_TEXT, .offset = offsetof(struct setup_step, command)},
    {"push", FIELD_TEXT, .offset = offsetof(struct setup_step, push)},
    {"to", FIELD_TEXT, .offset = offsetof(struct setup_step, to)},
    {0},
};

cJSON *profile_to_json(const struct profile *profile)
{
    cJSON *json = fields_to_json(profile_fields, profile);
    json_add_text(json, "gpu", profile->gpu.name);
    cJSON *clusters = json_add_array(json, "clusters");
    for (size_t i = 0; i < profile->cluster_count; i++)
        cJSON_AddItemToArray(clusters, fields_to_json(cluster_fields, &profile->clusters[i]));
    return json;
}

bool profile_from_json(struct profile *profile, const cJSON *json, struct arena *arena,
                       struct error *err)
{
    *profile = (struct profile){0};
    const char *gpu = json_text(json, "gpu");
    bool ok = fields_from_json(profile_fields, json, profile, arena, err) &&
              gpu_find(gpu ? gpu : "", &profile->gpu, err);
    profile->target = target_of_gpu(&profile->gpu);
    if (ok && profile->gpu.set & (SETS_MALI | SET_ADRENO) &&
        (profile->gpu_cores < 1 || profile->gpu_hertz <= 0))
        ok = error_set(err, "'gpu_cores' or 'gpu_hertz' is missing or damaged");
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(json, "clusters")) {
        struct cpu_cluster *cluster = ARENA_PUSH(arena, profile->clusters, profile->cluster_count);
        ok = ok && fields_from_json(cluster_fields, item, cluster, arena, err);
    }
    return ok || error_set(err, "a stored profile: %s", err->message);
}

static cJSON *host_to_json(const struct host_launch *host)
{
    cJSON *json = fields_to_json(host_fields, host);
    cJSON *env = json_add_array(json, "env");
    for (size_t i = 0; i < host->env_count; i++)
        cJSON_AddItemToArray(env, fields_to_json(variable_fields, &host->env[i]));
    return json;
}

static bool host_from_json(struct host_launch *host, const cJSON *json, struct arena *arena,
                           struct error *err)
{
    bool ok = !json || fields_from_json(host_fields, json, host, arena, err);
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(json, "env")) {
        struct host_variable *variable = ARENA_PUSH(arena, host->env, host->env_count);
        ok = ok && fields_from_json(variable_fields, item, variable, arena, err);
    }
    return ok;
}

cJSON *scene_to_json(const struct scene *scene)
{
    cJSON *json = fields_to_json(scene_fields, scene);
    cJSON *extras = json_add_array(json, "extras");
    for (size_t i = 0; i < scene->launch.extra_count; i++)
        cJSON_AddItemToArray(extras, fields_to_json(extra_fields, &scene->launch.extras[i]));
    if (scene->host.run.count > 0)
        cJSON_AddItemToObject(json, "host", host_to_json(&scene->host));
    return json;
}

bool scene_from_json(struct scene *scene, const cJSON *json, struct arena *arena, struct error *err)
{
    *scene = (struct scene){0};
    struct launch *launch = &scene->launch;
    bool ok = fields_from_json(scene_fields, json, scene, arena, err) &&
              host_from_json(&scene->host, json_member(json, "host"), arena, err);
    /* Format 1 lacks it, and a plan that is resumed must match the stored one. */
    if (scene->hitch_ms == 0)
        scene->hitch_ms = DEFAULT_HITCH_MS;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(json, "extras")) {
        struct launch_extra *extra = ARENA_PUSH(arena, launch->extras, launch->extra_count);
        ok = ok && fields_from_json(extra_fields, item, extra, arena, err);
    }
    if (ok && launch->kind != launch_kind_of(launch))
        ok = error_set(err, "'launch' does not agree with the members that go with it");
    return ok || error_prefix(err, "a stored scene");
}

cJSON *setup_step_to_json(const struct setup_step *step)
{
    return fields_to_json(step_fields, step);
}

bool setup_step_from_json(struct setup_step *step, const cJSON *json, struct arena *arena,
                          struct error *err)
{
    *step = (struct setup_step){0};
    return (fields_from_json(step_fields, json, step, arena, err) && setup_step_is_whole(step)) ||
           error_set(err, "a stored setup step needs 'command', or 'push' and 'to'");
}
