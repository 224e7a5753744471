#include "capture/folder/manifest.h"

#include <stdlib.h>
#include <time.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/version.h"
#include "capture/folder/manifest_json.h"
#include "capture/folder/stored.h"
#include "text/date.h"

enum { MANIFEST_FORMAT = 2 };

/* docs/captures.md states these limits. */
enum { LARGEST_MANIFEST = 64 << 20, MOST_VALUES = 3000000 };

static char *path_in(const char *folder)
{
    return xasprintf("%s%smanifest.json", folder, text_ends_with(folder, "/") ? "" : "/");
}

bool manifest_exists(const char *folder)
{
    char *path = path_in(folder);
    bool exists = file_exists(path);
    free(path);
    return exists;
}

static cJSON *manifest_to_json(const struct manifest *manifest)
{
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", MANIFEST_FORMAT);
    json_add_text(json, "written_by", "gfxbudget " GFXBUDGET_VERSION);
    json_add_text(json, "date", date_format(manifest->date).text);
    cJSON_AddItemToObject(json, "plan", plan_to_json(&manifest->plan));
    cJSON *captures = json_add_array(json, "captures");
    for (size_t i = 0; i < manifest->record_count; i++)
        cJSON_AddItemToArray(captures, attempt_record_to_json(&manifest->records[i]));
    return json;
}

static bool manifest_from_json(struct manifest *manifest, const cJSON *json, struct error *err)
{
    int format = json_int(json, "format", 0);
    if (format < 1)
        return error_set(err, "this is not a gfxbudget manifest");
    if (format > MANIFEST_FORMAT)
        return error_set(err, "format %d is newer than this program reads (%d); upgrade gfxbudget",
                         format, MANIFEST_FORMAT);
    struct arena *arena = &manifest->arena;
    if (!date_from_json(json, &manifest->date, err) ||
        !plan_from_json(&manifest->plan, json_member(json, "plan"), arena, err))
        return false;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(json, "captures")) {
        if (!attempt_record_from_json(ARENA_PUSH(arena, manifest->records, manifest->record_count),
                                      item, arena, err))
            return error_prefix(err, "capture %zu", manifest->record_count);
    }
    return true;
}

bool manifest_save(const struct manifest *manifest, struct error *err)
{
    char *path = path_in(manifest->folder);
    cJSON *json = manifest_to_json(manifest);
    bool ok = json_save(json, path, err);
    cJSON_Delete(json);
    free(path);
    return ok;
}

static void begin(struct manifest *manifest, const char *folder)
{
    *manifest = (struct manifest){.lock = PTHREAD_MUTEX_INITIALIZER};
    manifest->folder = arena_strdup(&manifest->arena, folder);
}

bool manifest_create(struct manifest *manifest, const char *folder, const struct plan *plan,
                     struct error *err)
{
    begin(manifest, folder);
    manifest->date = time(NULL);
    manifest->plan = *plan;
    return folder_create(folder, err) && manifest_save(manifest, err);
}

/* A value can be two bytes in the file, and is a hundred once parsed, so they are counted first. */
static cJSON *load_json(const char *path, struct error *err)
{
    struct buffer text = {0};
    bool ok = file_read(path, LARGEST_MANIFEST, &text, err);
    size_t values = 0;
    for (size_t i = 0; ok && i < text.length; i++)
        values += text.data[i] == ',' || text.data[i] == '[' || text.data[i] == '{';
    if (values > MOST_VALUES)
        ok = error_set(err, "%s: more than the limit of %d values", path, MOST_VALUES);
    cJSON *json = ok ? json_parse(text.data, text.length, path, err) : NULL;
    buffer_release(&text);
    return json;
}

bool manifest_load(struct manifest *manifest, const char *folder, struct error *err)
{
    begin(manifest, folder);
    char *path = path_in(folder);
    cJSON *json = load_json(path, err);
    bool ok = json && (manifest_from_json(manifest, json, err) || error_prefix(err, "%s", path));
    /* A damaged run folder is a bad capture, whichever parser found the fault. */
    if (!ok)
        err->kind = ERROR_UNMEASURED;
    cJSON_Delete(json);
    free(path);
    return ok;
}

bool manifest_add(struct manifest *manifest, const struct attempt_record *record, struct error *err)
{
    /* Going through its stored form copies the record, and proves that it can be read again. */
    cJSON *json = attempt_record_to_json(record);
    struct attempt_record copy = {0};
    pthread_mutex_lock(&manifest->lock);
    bool ok = attempt_record_from_json(&copy, json, &manifest->arena, err);
    if (ok)
        *ARENA_PUSH(&manifest->arena, manifest->records, manifest->record_count) = copy;
    ok = ok && manifest_save(manifest, err);
    pthread_mutex_unlock(&manifest->lock);
    cJSON_Delete(json);
    return ok;
}

static bool is_attempt_at(const struct attempt_record *record, const struct job *job,
                          enum build build, int repeat)
{
    return record->repeat == repeat && record->build == build &&
           scene_key_equal(record->key, job_key(job));
}

struct attempt_record manifest_begin_attempt(struct manifest *manifest,
                                             const struct capture_task *task)
{
    int last = 0;
    pthread_mutex_lock(&manifest->lock);
    for (size_t i = 0; i < manifest->record_count; i++) {
        const struct attempt_record *record = &manifest->records[i];
        if (record->attempt > last && is_attempt_at(record, task->job, task->build, task->repeat))
            last = record->attempt;
    }
    pthread_mutex_unlock(&manifest->lock);
    return (struct attempt_record){.key = job_key(task->job),
                                   .build = task->build,
                                   .repeat = task->repeat,
                                   .attempt = last + 1,
                                   .date = time(NULL)};
}

bool manifest_add_unmade(struct manifest *manifest, const struct capture_task *task,
                         const char *reason, enum cause cause, struct error *err)
{
    struct attempt_record record = manifest_begin_attempt(manifest, task);
    record.error = reason;
    record.cause = cause;
    return manifest_add(manifest, &record, err);
}

const struct attempt_record *manifest_find(const struct manifest *manifest, const struct job *job,
                                           enum build build, int repeat)
{
    const struct attempt_record *found = NULL;
    for (size_t i = 0; i < manifest->record_count; i++) {
        const struct attempt_record *record = &manifest->records[i];
        if (is_attempt_at(record, job, build, repeat) && (!found || found->error || !record->error))
            found = record;
    }
    return found;
}

int manifest_repeats_due(const struct manifest *manifest, const struct job *job)
{
    int due = job->fewest_pairs ? job->fewest_pairs : job->scene.repeat;
    for (size_t i = 0; due < job->scene.repeat && i < manifest->record_count; i++) {
        const struct attempt_record *record = &manifest->records[i];
        if (record->repeat > due && record->repeat <= job->scene.repeat &&
            scene_key_equal(record->key, job_key(job)))
            due = record->repeat;
    }
    return due;
}

/* Paths on the host differ between the CI jobs of one run, so they are left out. */
static void add_portable(struct buffer *text, cJSON *json)
{
    cJSON_DeleteItemFromObjectCaseSensitive(json, "push");
    char *printed = cJSON_PrintUnformatted(json);
    buffer_add_text(text, printed ? printed : "");
    cJSON_free(printed);
    cJSON_Delete(json);
}

uint64_t plan_fingerprint(const struct plan *plan)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s\n%s\n%zu %zu %d\n", plan->title,
                  plan->build_digest ? plan->build_digest : "", plan->builds[BUILD_CANDIDATE].count,
                  plan->builds[BUILD_BASELINE].count, plan->shard_count);
    for (size_t i = 0; i < plan->setup_count; i++)
        add_portable(&text, setup_step_to_json(&plan->setup[i]));
    for (size_t i = 0; i < plan->profile_count; i++)
        add_portable(&text, profile_to_json(&plan->profiles[i]));
    for (size_t i = 0; i < plan->job_count; i++) {
        buffer_printf(&text, "%s\n%d", plan->jobs[i].profile->name, plan->jobs[i].shard);
        add_portable(&text, scene_to_json(&plan->jobs[i].scene));
    }
    uint64_t fingerprint = text_hash(text.data, text.length);
    buffer_release(&text);
    return fingerprint;
}

void manifest_release(struct manifest *manifest)
{
    arena_release(&manifest->arena);
    *manifest = (struct manifest){0};
}
