#include "verdict/inputs.h"

#include "base/file.h"
#include "base/nearest.h"
#include "base/path_identity.h"
#include "base/text.h"
#include "verdict/merging.h"

struct loaded_folder {
    struct manifest manifest;
    uint64_t fingerprint;
};

struct collector {
    const struct judge_request *request;
    struct arena *arena;
    struct inputs *inputs;
    struct loaded_folder **folders;
    size_t folder_count;
};

static struct input *add_input(struct collector *collector, const char *source)
{
    struct inputs *inputs = collector->inputs;
    struct input *input = ARENA_PUSH_MOVING(collector->arena, inputs->items, inputs->count);
    input->source = source;
    return input;
}

static void load_run_folder(struct collector *collector, const char *path)
{
    struct loaded_folder *folder = arena_calloc(collector->arena, 1, sizeof *folder);
    struct error err = {0};
    if (manifest_load(&folder->manifest, path, &err)) {
        folder->fingerprint = plan_fingerprint(&folder->manifest.plan);
        *ARENA_PUSH(collector->arena, collector->folders, collector->folder_count) = folder;
    } else {
        text_list_add_once(&collector->inputs->errors, collector->arena, err.message);
    }
    arena_adopt(collector->arena, &folder->manifest.arena);
}

/* CI systems download each shard's artifact into a folder of its own under one parent. */
static bool load_run_folders_inside(struct collector *collector, const char *parent)
{
    struct text_list names = {0};
    struct error ignored = {0};
    bool found = false;
    folder_list(parent, collector->arena, &names, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(collector->arena, parent, names.items[i]);
        if (manifest_exists(path)) {
            load_run_folder(collector, path);
            found = true;
        }
    }
    return found;
}

static void note_repeated(struct collector *collector, const char *path, const char *counted)
{
    text_list_add_once(
        &collector->inputs->notes, collector->arena,
        arena_printf(collector->arena, "'%s' repeats '%s', which counts only once", path, counted));
}

/* Under another scene's name, the same file is no repeat. */
static void add_loose_capture(struct collector *collector, const char *path)
{
    const struct inputs *inputs = collector->inputs;
    struct input loose = {.source = path, .profile = collector->request->profile};
    struct arena scratch = {0};
    const char *scene = input_scene_name(&loose, collector->request, NULL, &scratch);
    const char *counted = NULL;
    for (size_t i = 0; !counted && i < inputs->count; i++) {
        const struct input *other = &inputs->items[i];
        if (text_equal(scene, input_scene_name(other, collector->request, NULL, &scratch)) &&
            paths_are_same(path, other->source))
            counted = other->source;
    }
    arena_release(&scratch);
    if (counted) {
        note_repeated(collector, path, counted);
        return;
    }
    file_list_add(&loose.files, collector->arena, ROLE_COUNTERS, path);
    *add_input(collector, path) = loose;
}

static bool add_source(struct collector *collector, const char *path, struct error *err)
{
    if (manifest_exists(path)) {
        load_run_folder(collector, path);
        return true;
    }
    if (load_run_folders_inside(collector, path))
        return true;
    if (collector->request->profile) {
        add_loose_capture(collector, path);
        return true;
    }
    if (file_exists(path) || file_exists(path_join(collector->arena, path, "captured.xml")))
        return error_usage(err, "the capture '%s' needs --device, to say which phone made it",
                           path);
    text_list_add_once(&collector->inputs->errors, collector->arena,
                       arena_printf(collector->arena,
                                    folder_exists(path)
                                        ? "'%s' has no manifest.json, so it is not a run folder"
                                        : "'%s' does not exist",
                                    path));
    return true;
}

static struct input *add_planned(struct collector *collector, const struct manifest *manifest,
                                 const struct job *job)
{
    /* --device replaces a stored profile of its name, so that one with a mistake can be mended. */
    const struct profile *given = collector->request->profile;
    struct input *input = add_input(collector, manifest->folder);
    input->profile = given && text_equal(given->name, job->profile->name) ? given : job->profile;
    input->plan = &manifest->plan;
    input->job = job;
    return input;
}

static void add_capture(struct collector *collector, const struct manifest *manifest,
                        const struct job *job, enum build build, int repeat)
{
    struct input *input = add_planned(collector, manifest, job);
    const struct attempt_record *record = manifest_find(manifest, job, build, repeat);
    input->build = build;
    input->confirms = repeat > job->scene.repeat;
    input->record = record;
    if (build == BUILD_BASELINE)
        input->partner = manifest_find(manifest, job, BUILD_CANDIDATE, repeat);
    if (!record) {
        input_fail(input, CAUSE_CAPTURE,
                   arena_printf(collector->arena,
                                "repeat %d was planned but never captured; finish the run with "
                                "'gfxbudget run --resume'",
                                repeat));
        return;
    }
    if (record->error)
        input_fail(input, record->cause, record->error);
    input->files = file_list_under(&record->files, manifest->folder, collector->arena);
}

static void add_job(struct collector *collector, const struct manifest *manifest,
                    const struct job *job)
{
    int due = manifest_repeats_due(manifest, job);
    for (int repeat = 1; repeat <= due; repeat++)
        add_capture(collector, manifest, job, BUILD_CANDIDATE, repeat);
    for (int repeat = job->scene.repeat + 1; manifest_find(manifest, job, BUILD_CANDIDATE, repeat);
         repeat++)
        add_capture(collector, manifest, job, BUILD_CANDIDATE, repeat);
    for (int repeat = 1; job_compares_builds(&manifest->plan, job) && repeat <= due; repeat++)
        add_capture(collector, manifest, job, BUILD_BASELINE, repeat);
}

static const struct loaded_folder *find_shard(const struct collector *collector,
                                              uint64_t fingerprint, int shard)
{
    for (size_t i = 0; i < collector->folder_count; i++) {
        const struct loaded_folder *folder = collector->folders[i];
        if (folder->fingerprint == fingerprint && folder->manifest.plan.shard == shard)
            return folder;
    }
    return NULL;
}

static const char *missing_shard(const struct collector *collector, const struct plan *plan,
                                 int shard)
{
    const char *hint = "give its folder too, or run it again";
    for (size_t i = 0; i < collector->folder_count; i++) {
        const struct plan *other = &collector->folders[i]->manifest.plan;
        if (other->shard == shard && other->shard_count == plan->shard_count)
            hint = arena_printf(collector->arena, "'%s' is from another build, budget or profile",
                                collector->folders[i]->manifest.folder);
    }
    return arena_printf(collector->arena, "shard %d/%d is missing: %s", shard, plan->shard_count,
                        hint);
}

static bool is_first_of_its_run(const struct collector *collector,
                                const struct loaded_folder *folder)
{
    for (size_t i = 0; collector->folders[i] != folder; i++)
        if (collector->folders[i]->fingerprint == folder->fingerprint)
            return false;
    return true;
}

static void add_jobs(struct collector *collector, const struct loaded_folder *folder)
{
    const struct judge_request *request = collector->request;
    const struct plan *plan = &folder->manifest.plan;
    bool answers_for_others = !request->own_shard_only && is_first_of_its_run(collector, folder);
    for (size_t i = 0; i < plan->job_count; i++) {
        const struct job *job = &plan->jobs[i];
        if (request->options.scene && !text_matches_glob(job->scene.name, request->options.scene))
            continue;
        if (job->shard == plan->shard)
            add_job(collector, &folder->manifest, job);
        else if (answers_for_others && !find_shard(collector, folder->fingerprint, job->shard))
            input_fail(add_planned(collector, &folder->manifest, job), CAUSE_CAPTURE,
                       missing_shard(collector, plan, job->shard));
    }
}

static bool holds_loose_capture(const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (!inputs->items[i].job)
            return true;
    return false;
}

/* A mistyped --scene would quietly lose the scene's own budgets. */
static bool refuse_mistyped_scene(const struct judge_request *request, const struct inputs *inputs,
                                  struct error *err)
{
    const struct budget *budget = request->budget;
    struct nearest nearest = {.typed = request->options.scene};
    if (!budget || !nearest.typed || text_list_contains(&budget->scene_names, nearest.typed))
        return true;
    for (size_t i = 0; i < budget->scene_names.count; i++) {
        const char *name = budget->scene_names.items[i];
        if (text_matches_glob(name, nearest.typed))
            return !holds_loose_capture(inputs) ||
                   error_usage(err,
                               "--scene '%s' is a pattern, which only run folders take; give "
                               "the capture's scene by name, such as '%s'",
                               nearest.typed, name);
        nearest_offer(&nearest, name);
    }
    return !nearest_is_typo(&nearest) || error_usage(err, "%s has no scene '%s'%s", budget->path,
                                                     nearest.typed, nearest_hint(&nearest, ""));
}

/* Of two copies of one run, the one that got further counts. */
static bool keep_folder(struct collector *collector, struct loaded_folder *folder,
                        struct error *err)
{
    const struct manifest *manifest = &folder->manifest;
    for (size_t i = 0; i < collector->folder_count; i++)
        if (!merging_check_pair(&collector->folders[i]->manifest, manifest, err))
            return false;
    for (size_t i = 0; i < collector->folder_count; i++) {
        const struct manifest *kept = &collector->folders[i]->manifest;
        if (!merging_is_same_run(kept, manifest))
            continue;
        bool is_further = manifest->record_count > kept->record_count;
        note_repeated(collector, (is_further ? kept : manifest)->folder,
                      (is_further ? manifest : kept)->folder);
        if (is_further)
            collector->folders[i] = folder;
        return true;
    }
    collector->folders[collector->folder_count++] = folder;
    return true;
}

static bool merge_folders(struct collector *collector, struct error *err)
{
    struct inputs *inputs = collector->inputs;
    size_t loaded = collector->folder_count;
    collector->folder_count = 0;
    for (size_t i = 0; i < loaded; i++)
        if (!keep_folder(collector, collector->folders[i], err))
            return false;
    for (size_t i = 0; i < collector->folder_count; i++) {
        const struct manifest *manifest = &collector->folders[i]->manifest;
        if (!merging_check_request(manifest, collector->request, inputs, collector->arena, err))
            return false;
        if (!inputs->commit)
            inputs->commit = manifest->plan.commit;
        add_jobs(collector, collector->folders[i]);
    }
    return merging_check_installed(inputs, collector->arena, err);
}

bool inputs_collect(struct inputs *inputs, const struct judge_request *request, struct arena *arena,
                    struct error *err)
{
    struct collector collector = {request, arena, inputs, NULL, 0};
    for (size_t i = 0; i < request->sources.count; i++)
        if (!add_source(&collector, request->sources.items[i], err))
            return false;
    return merge_folders(&collector, err) && refuse_mistyped_scene(request, inputs, err);
}

const char *input_scene_name(const struct input *input, const struct judge_request *request,
                             const char *marker, struct arena *arena)
{
    if (input->job)
        return input->job->scene.name;
    if (marker)
        return marker;
    return request->options.scene ? request->options.scene : path_stem(arena, input->source);
}
