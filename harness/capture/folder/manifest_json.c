#include "capture/folder/manifest_json.h"

#include <string.h>

#include "base/text.h"
#include "capture/folder/fields.h"
#include "capture/folder/plan_limits.h"
#include "capture/folder/stored.h"
#include "text/date.h"

enum { MOST_SHARDS = 100000, MOST_ATTEMPTS = 1000000 };

#define RECORD(member) .offset = offsetof(struct attempt_record, member)
#define PLAN(member) .offset = offsetof(struct plan, member)

static const char *const build_names[] = {"candidate", "baseline", NULL};

static const struct field phone_fields[] = {
    {"serial", FIELD_TEXT, .offset = offsetof(struct phone_identity, serial)},
    {"model", FIELD_TEXT, .offset = offsetof(struct phone_identity, model)},
    {"os_build", FIELD_TEXT, .offset = offsetof(struct phone_identity, os_build)},
    {"driver", FIELD_TEXT, .offset = offsetof(struct phone_identity, driver)},
    {"gpu", FIELD_TEXT, .offset = offsetof(struct phone_identity, gpu)},
    {0},
};

static const struct field record_fields[] = {
    {"device", FIELD_TEXT, RECORD(key.device), .required = true},
    {"scene", FIELD_TEXT, RECORD(key.scene), .required = true},
    {"note", FIELD_TEXT, RECORD(note)},
    {"error", FIELD_TEXT, RECORD(error)},
    {"cause", FIELD_CHOICE, RECORD(cause), .choices = cause_names},
    {"phone", FIELD_OBJECT, RECORD(phone), .members = phone_fields},
    {"installed_version", FIELD_TEXT, RECORD(installed.version)},
    {"installed_md5", FIELD_TEXT, RECORD(installed.checksum)},
    {"files", FIELD_FILES, RECORD(files)},
    {"build", FIELD_CHOICE, RECORD(build), .required = true, .choices = build_names},
    {"repeat", FIELD_COUNT, RECORD(repeat), .required = true},
    {"attempt", FIELD_COUNT, RECORD(attempt), .required = true},
    {"startup_s", FIELD_AMOUNT, RECORD(figures.startup_s)},
    {"load_s", FIELD_AMOUNT, RECORD(figures.load_s)},
    {"apk_bytes", FIELD_AMOUNT, RECORD(figures.apk_bytes)},
    {"host_rss_bytes", FIELD_AMOUNT, RECORD(figures.host_rss_bytes)},
    {"throttled", FIELD_FLAG, RECORD(throttled)},
    {"fixed_performance", FIELD_FLAG, RECORD(fixed_performance)},
    {0},
};

static const struct field plan_fields[] = {
    {"title", FIELD_TEXT, PLAN(title)},
    {"shard", FIELD_COUNT, PLAN(shard)},
    {"shard_count", FIELD_COUNT, PLAN(shard_count)},
    {"narrowed", FIELD_FLAG, PLAN(narrowed)},
    {"gatord", FIELD_TEXT, PLAN(tools.gatord)},
    {"producer", FIELD_TEXT, PLAN(tools.producer)},
    {"raw_counters", FIELD_FLAG, PLAN(raw_counters)},
    {"apk_digest", FIELD_TEXT, PLAN(build_digest)},
    {"pushed_digest", FIELD_TEXT, PLAN(pushed_digest)},
    {"commit", FIELD_TEXT, PLAN(commit)},
    {0},
};

cJSON *attempt_record_to_json(const struct attempt_record *record)
{
    cJSON *json = fields_to_json(record_fields, record);
    if (!record->error)
        cJSON_DeleteItemFromObjectCaseSensitive(json, "cause");
    json_add_text(json, "date", date_format(record->date).text);
    return json;
}

cJSON *plan_to_json(const struct plan *plan)
{
    cJSON *json = fields_to_json(plan_fields, plan);
    for (enum file_role role = 0; role < ROLE_COUNT; role++) {
        cJSON *builds =
            file_roles[role].in_build ? json_add_object(json, file_roles[role].name) : NULL;
        for (size_t build = 0; builds && build < BUILD_COUNT; build++)
            files_to_json(builds, build_names[build], &plan->builds[build], role);
    }
    cJSON *setup = json_add_array(json, "setup");
    for (size_t i = 0; i < plan->setup_count; i++)
        cJSON_AddItemToArray(setup, setup_step_to_json(&plan->setup[i]));
    cJSON *profiles = json_add_array(json, "profiles");
    for (size_t i = 0; i < plan->profile_count; i++)
        cJSON_AddItemToArray(profiles, profile_to_json(&plan->profiles[i]));
    cJSON *jobs = json_add_array(json, "jobs");
    for (size_t i = 0; i < plan->job_count; i++) {
        cJSON *job = json_add_object(jobs, NULL);
        json_add_text(job, "device", plan->jobs[i].profile->name);
        json_add_number(job, "shard", plan->jobs[i].shard);
        if (plan->jobs[i].fewest_pairs)
            json_add_number(job, "fewest_pairs", plan->jobs[i].fewest_pairs);
        cJSON_AddItemToObject(job, "scene", scene_to_json(&plan->jobs[i].scene));
    }
    return json;
}

bool date_from_json(const cJSON *json, int64_t *date, struct error *err)
{
    const char *text = json_text(json, "date");
    return text ? date_parse(text, date, err) : error_set(err, "'date' is missing");
}

/* A folder may come from a farm's host, and must not point at files outside itself. */
static bool stays_inside(const char *path)
{
    return path[0] != '/' && strcmp(path, "..") != 0 && !text_starts_with(path, "../") &&
           !strstr(path, "/../") && !text_ends_with(path, "/..");
}

bool attempt_record_from_json(struct attempt_record *record, const cJSON *json, struct arena *arena,
                              struct error *err)
{
    if (!fields_from_json(record_fields, json, record, arena, err))
        return false;
    for (size_t i = 0; i < record->files.count; i++)
        if (!stays_inside(record->files.items[i].path))
            return error_set(err, "the file '%s' is outside the run folder",
                             record->files.items[i].path);
    if (record->repeat > MOST_ATTEMPTS || record->attempt > MOST_ATTEMPTS)
        return error_set(err, "its 'repeat' or 'attempt' is over the limit of %d", MOST_ATTEMPTS);
    if (!record->error && !file_list_find(&record->files, ROLE_COUNTERS))
        return error_set(err, "it has neither a file nor an error");
    return date_from_json(json, &record->date, err);
}

static bool read_job(struct job *job, const struct plan *plan, const cJSON *json,
                     struct arena *arena, struct error *err)
{
    for (size_t i = 0; i < plan->profile_count; i++)
        if (text_equal(plan->profiles[i].name, json_text(json, "device")))
            job->profile = &plan->profiles[i];
    if (!job->profile)
        return error_set(err, "its device has no profile");
    job->shard = json_int(json, "shard", 0);
    if (job->shard < 1 || job->shard > plan->shard_count)
        return error_set(err, "its shard is not between 1 and %d", plan->shard_count);
    job->fewest_pairs = json_int(json, "fewest_pairs", 0);
    return scene_from_json(&job->scene, json_member(json, "scene"), arena, err) &&
           (job->fewest_pairs == 0 ||
            (job->fewest_pairs >= 2 && job->fewest_pairs < job->scene.repeat) ||
            error_set(err, "its 'fewest_pairs' is not at least 2 and under its scene's 'repeat'"));
}

static bool read_plan_lists(struct plan *plan, const cJSON *json, struct arena *arena,
                            struct error *err)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(json, "setup")) {
        if (!setup_step_from_json(ARENA_PUSH(arena, plan->setup, plan->setup_count), item, arena,
                                  err))
            return error_prefix(err, "setup step %zu", plan->setup_count);
    }
    cJSON_ArrayForEach(item, json_member(json, "profiles")) {
        if (!profile_from_json(ARENA_PUSH(arena, plan->profiles, plan->profile_count), item, arena,
                               err))
            return error_prefix(err, "profile %zu", plan->profile_count);
    }
    cJSON_ArrayForEach(item, json_member(json, "jobs")) {
        if (!read_job(ARENA_PUSH(arena, plan->jobs, plan->job_count), plan, item, arena, err))
            return error_prefix(err, "job %zu", plan->job_count);
    }
    return plan->job_count > 0 || error_set(err, "the plan has no jobs");
}

bool plan_from_json(struct plan *plan, const cJSON *json, struct arena *arena, struct error *err)
{
    if (!fields_from_json(plan_fields, json, plan, arena, err))
        return false;
    if (!plan->title || plan->shard < 1 || plan->shard > plan->shard_count ||
        plan->shard_count > MOST_SHARDS)
        return error_set(err, "the plan needs a title and a shard within its shard count");
    for (enum file_role role = 0; role < ROLE_COUNT; role++) {
        const cJSON *builds = json_member(json, file_roles[role].name);
        for (size_t build = 0; build < BUILD_COUNT; build++)
            if (!files_from_json(json_member(builds, build_names[build]), &plan->builds[build],
                                 role, arena))
                return error_set(err, "a path in '%s' is not text", file_roles[role].name);
    }
    return read_plan_lists(plan, json, arena, err) && plan_check_limits(plan, err);
}
