#include "verdict/scenes.h"

#include "base/file.h"
#include "base/text.h"
#include "verdict/diagnosis.h"
#include "verdict/game_log.h"

static struct scene_group *find_group(const struct scene_groups *groups, struct scene_key key)
{
    for (size_t i = groups->count; i-- > 0;)
        if (scene_key_equal(groups->items[i].result.key, key))
            return &groups->items[i];
    return NULL;
}

static struct scene_group *add_group(struct scene_groups *groups, const struct profile *profile,
                                     const char *scene)
{
    struct scene_group *group = ARENA_PUSH_MOVING(&groups->arena, groups->items, groups->count);
    group->result =
        (struct scene_result){.key = {.device = profile->name, .scene = scene}, .profile = profile};
    return group;
}

static bool was_throttled(const struct input *input, const struct measurement *measurement)
{
    struct optional share = measurement_value(measurement, "throttled_share");
    return (input->record && input->record->throttled) ||
           (share.present && share.value >= THROTTLED_PERCENT);
}

/* A confirmation that failed or ran hot proves nothing, so the suspect stays a suspect. */
static void add_confirmation(struct scene_group *group, const struct input *input,
                             const struct measurement *measurement, const char *error,
                             struct arena *arena)
{
    struct scene_result *result = &group->result;
    if (input->error.cause == CAUSE_GAME) {
        if (!group->confirming_error && !result->error)
            result->log = game_log_of(input, arena);
        if (!group->confirming_error)
            group->confirming_error = arena_printf(arena, "in a confirming capture, %s", error);
        return;
    }
    if (!error && measurement && !measurement->soak && was_throttled(input, measurement))
        error = "the phone was throttled";
    const struct repeats *planned = &group->comparison.builds[BUILD_CANDIDATE];
    if (!error && measurement && planned->count > 0)
        error = counting_conflict(planned->items[0], measurement, arena);
    /* A game that hides its window from screenshots has only flat ones. */
    if (!error && measurement && measurement->flat_screenshot && !group->shows_flat_screenshot)
        error = arena_printf(arena, "its %s", measurement->flat_screenshot);
    if (error || !measurement)
        text_list_add_once(&group->notes, arena,
                           arena_printf(arena, "a confirming capture was not used: %s", error));
    else
        *ARENA_PUSH(arena, result->confirmations, result->confirmation_count) = *measurement;
}

static void add_record(struct scene_group *group, const struct input *input, struct arena *arena)
{
    struct scene_result *result = &group->result;
    const struct attempt_record *record = input->record;
    if (record->note)
        text_list_add_once(&group->notes, arena, record->note);
    if (input->build == BUILD_BASELINE) {
        const struct attempt_record *partner = input->partner;
        if (!result->baseline.screenshot)
            result->baseline.screenshot = file_list_find(&input->files, ROLE_SCREENSHOT);
        if (partner && !partner->error && !record->error &&
            !text_equal(partner->phone.serial, record->phone.serial))
            group->comparison.baseline_error = "the two builds were captured on different phones";
        return;
    }
    if (!result->phone.serial)
        result->phone = record->phone;
    else if (record->phone.serial && !text_equal(record->phone.serial, result->phone.serial))
        text_list_add_once(&group->notes, arena,
                           arena_printf(arena, "some repeats were captured on the phone %s",
                                        record->phone.serial));
    if (!result->screenshot)
        result->screenshot = file_list_find(&input->files, ROLE_SCREENSHOT);
    if (!result->log.path)
        result->log.path = file_list_find(&input->files, ROLE_LOG);
    result->fixed_performance = result->fixed_performance || record->fixed_performance;
}

/* The report shows the candidate's first flat screenshot, since that is the one to look at. */
static void add_flat_screenshot(struct scene_group *group, const struct input *input,
                                const char *finding, struct arena *arena)
{
    struct scene_result *result = &group->result;
    bool is_baseline = input->build == BUILD_BASELINE;
    if (group->shows_flat_screenshot)
        return;
    result->screenshot_warning =
        arena_printf(arena, "the %s%s", is_baseline ? "baseline build's " : "", finding);
    *(is_baseline ? &result->baseline.screenshot : &result->screenshot) =
        file_list_find(&input->files, ROLE_SCREENSHOT);
    group->shows_flat_screenshot = !is_baseline;
}

/* Unlike a capture that was tried and failed, which a quarantine may excuse. */
static bool is_missing(const struct input *input)
{
    if (input->record && input->record->error)
        return false;
    const char *path = file_list_find(&input->files, ROLE_COUNTERS);
    return !path || (!file_exists(path) && !folder_exists(path));
}

/* Of each build's errors, the first with the weightiest cause is told, so no crash is hidden. */
static void add_error(struct scene_group *group, const struct input *input, const char *error,
                      struct arena *arena)
{
    struct scene_result *result = &group->result;
    bool is_baseline = input->build == BUILD_BASELINE;
    const char **told = is_baseline ? &group->comparison.baseline_error : &result->error;
    enum cause *cause = is_baseline ? &group->comparison.baseline_cause : &result->error_cause;
    if (*told && input->error.cause <= *cause)
        return;
    *told = error;
    *cause = input->error.cause;
    if (is_baseline && result->error)
        return;
    result->log = game_log_of(input, arena);
    const char *screenshot = file_list_find(&input->files, ROLE_SCREENSHOT);
    if (screenshot && !is_baseline)
        result->screenshot = screenshot;
}

/* `measurement` is NULL when the whole input failed. */
static void add_repeat(struct scene_group *group, const struct input *input,
                       const struct measurement *measurement, struct arena *arena)
{
    const char *error =
        measurement ? measurement->error : arena_strdup(arena, input->error.message);
    if (input->confirms) {
        add_confirmation(group, input, measurement, error, arena);
        return;
    }
    if (input->record)
        add_record(group, input, arena);
    if (measurement && measurement->flat_screenshot)
        add_flat_screenshot(group, input, measurement->flat_screenshot, arena);
    if (!measurement && !group->missing && is_missing(input))
        group->missing = error;
    if (error || !measurement) {
        add_error(group, input, error, arena);
        return;
    }
    if (input->build == BUILD_BASELINE) {
        const char *serial = input->record ? input->record->phone.serial : NULL;
        text_list_add(&group->comparison.serials, arena, serial ? serial : "");
    }
    struct repeats *repeats = &group->comparison.builds[input->build];
    *ARENA_PUSH(arena, repeats->items, repeats->count) = measurement;
    if (input->build == BUILD_CANDIDATE)
        group->result.throttled |= was_throttled(input, measurement);
    else if (!measurement->soak)
        group->comparison.baseline_throttled |= was_throttled(input, measurement);
}

static bool add_scene(struct scene_groups *groups, const struct input *input, const char *name,
                      const struct measurement *measurement, struct arena *arena, struct error *err)
{
    struct scene_group *group =
        find_group(groups, (struct scene_key){.device = input->profile->name, .scene = name});
    if (!group) {
        group = add_group(groups, input->profile, name);
        group->result.source = input->source;
        group->plan = input->plan;
        group->job = input->job;
    }
    bool both_measured = measurement && group->comparison.builds[BUILD_CANDIDATE].count > 0;
    if (both_measured && group->plan && input->plan &&
        !text_equal(group->plan->build_digest, input->plan->build_digest))
        return error_usage(err,
                           "'%s' and '%s' hold the scene '%s' from different builds; check "
                           "them one at a time, or compare them with 'gfxbudget diff'",
                           group->result.source, input->source, name);
    add_repeat(group, input, measurement, arena);
    return true;
}

static const char *first_conflict(const struct repeats *repeats, const struct measurement *first,
                                  struct arena *arena)
{
    const char *conflict = NULL;
    for (size_t i = 0; !conflict && i < repeats->count; i++)
        conflict = counting_conflict(first, repeats->items[i], arena);
    return conflict;
}

static void merge_baseline(struct scene_group *group, struct arena *arena)
{
    const struct comparison *comparison = &group->comparison;
    const struct repeats *repeats = &comparison->builds[BUILD_BASELINE];
    struct baseline_build *baseline = &group->result.baseline;
    baseline->is_planned = group->job && job_compares_builds(group->plan, group->job);
    baseline->repeats = *repeats;
    baseline->error = comparison->baseline_error;
    baseline->throttled = comparison->baseline_throttled;
    if (baseline->error || repeats->count == 0)
        return;
    struct measurement merged = repeats_merge(repeats, arena);
    baseline->measurement = arena_copy(arena, &merged, 1, sizeof merged);
}

static void merge(struct scene_group *group, struct arena *arena)
{
    struct scene_result *result = &group->result;
    const struct repeats *repeats = &group->comparison.builds[BUILD_CANDIDATE];
    if (!result->error && repeats->count == 0)
        result->error = "the capture holds nothing of this scene";
    if (!result->error)
        result->error = first_conflict(repeats, repeats->items[0], arena);
    if (!result->error) {
        struct comparison *comparison = &group->comparison;
        result->measurement = repeats_merge(repeats, arena);
        result->repeat_count = repeats->count;
        if (result->measurement.counted_by)
            result->phone.driver = result->measurement.counted_by;
        if (!comparison->baseline_error)
            comparison->baseline_error =
                first_conflict(&comparison->builds[BUILD_BASELINE], repeats->items[0], arena);
    }
    merge_baseline(group, arena);
    for (size_t i = 0; i < group->notes.count; i++)
        text_list_add_once(&result->measurement.notes, arena, group->notes.items[i]);
}

bool scene_groups_build(struct scene_groups *groups, const struct inputs *inputs,
                        const struct judge_request *request, struct arena *arena, struct error *err)
{
    for (size_t index = 0; index < inputs->count; index++) {
        const struct input *input = &inputs->items[index];
        if (input->error.kind != ERROR_NONE &&
            !add_scene(groups, input, input_scene_name(input, request, NULL, arena), NULL, arena,
                       err))
            return false;
        for (size_t i = 0; i < input->scenes.count; i++) {
            const struct measurement *scene = &input->scenes.items[i];
            if (!add_scene(groups, input, input_scene_name(input, request, scene->scene, arena),
                           scene, arena, err))
                return false;
        }
    }
    for (size_t i = 0; i < groups->count; i++)
        merge(&groups->items[i], arena);
    return true;
}

struct judged_devices {
    struct judged_device {
        const struct profile *profile;
        const struct plan *plan; /* NULL for a device of loose captures */
    } * items;
    size_t count;
    struct text_list names;
};

static void add_device(struct judged_devices *devices, const struct profile *profile,
                       const struct plan *plan, struct arena *arena)
{
    if (text_list_contains(&devices->names, profile->name))
        return;
    text_list_add(&devices->names, arena, profile->name);
    *ARENA_PUSH(arena, devices->items, devices->count) = (struct judged_device){profile, plan};
}

static bool has_job(const struct plan *plan, const struct profile *profile)
{
    for (size_t i = 0; i < plan->job_count; i++)
        if (plan->jobs[i].profile == profile)
            return true;
    return false;
}

/* Those with a scene, and those that a run was given and left without any. */
static struct judged_devices list_devices(const struct scene_groups *groups, struct arena *arena)
{
    struct judged_devices devices = {0};
    for (size_t i = 0; i < groups->count; i++)
        add_device(&devices, groups->items[i].result.profile, groups->items[i].plan, arena);
    for (size_t i = 0; i < groups->count; i++) {
        const struct plan *plan = groups->items[i].plan;
        if (!plan || (i > 0 && plan == groups->items[i - 1].plan))
            continue;
        for (size_t j = 0; j < plan->profile_count; j++)
            if (!has_job(plan, &plan->profiles[j]))
                add_device(&devices, &plan->profiles[j], plan, arena);
    }
    return devices;
}

/* A fault of the file counts as planned, and is reported when the scene is resolved again. */
static bool lacks_command(const struct budget *budget, const struct profile *profile,
                          const char *scene)
{
    struct arena scratch = {0};
    struct scene_budget resolved;
    struct error ignored;
    bool lacks = profile->target == TARGET_HOST &&
                 budget_resolve(budget, profile, scene, &scratch, &resolved, &ignored) &&
                 !resolved.off && resolved.scene.host.run.count == 0;
    arena_release(&scratch);
    return lacks;
}

static void note_unplanned(const struct scene_groups *groups, const struct profile *profile,
                           const struct judge_request *request, struct text_list *notes,
                           struct arena *arena)
{
    const struct budget *budget = request->budget;
    struct text_list names = {0};
    for (size_t i = 0; i < budget->scene_names.count; i++) {
        const char *scene = budget->scene_names.items[i];
        if ((!request->options.scene || text_matches_glob(scene, request->options.scene)) &&
            lacks_command(budget, profile, scene) &&
            !find_group(groups, (struct scene_key){.device = profile->name, .scene = scene}))
            text_list_addf(&names, arena, "'%s'", scene);
    }
    if (names.count > 0)
        text_list_addf(notes, arena, "not planned on %s, for lack of 'host.run' in %s: %s",
                       profile->name, budget->path, text_list_join(names, ", ", arena));
}

/* Those of the budget file, and those captured that it does not list. */
static void list_off_scenes(const struct scene_groups *groups, const struct profile *profile,
                            const struct judge_request *request, struct off_scenes *off,
                            struct arena *arena)
{
    const struct budget *budget = request->budget;
    struct text_list names = {0};
    for (size_t i = 0; i < budget->scene_names.count; i++)
        if (!request->options.scene ||
            text_matches_glob(budget->scene_names.items[i], request->options.scene))
            text_list_add(&names, arena, budget->scene_names.items[i]);
    bool unlisted_are_off = budget_scene_is_off(budget, profile, NULL);
    for (size_t i = 0; unlisted_are_off && i < groups->count; i++)
        text_list_add_once(&names, arena, groups->items[i].result.key.scene);
    for (size_t i = 0; i < names.count; i++)
        if (budget_scene_is_off(budget, profile, names.items[i]))
            off_scenes_add(
                off, (struct scene_key){.device = profile->name, .scene = names.items[i]}, arena);
}

void scene_groups_note_unplanned(const struct scene_groups *groups,
                                 const struct judge_request *request, struct text_list *notes,
                                 struct arena *arena)
{
    struct judged_devices devices = list_devices(groups, arena);
    struct off_scenes off = {0};
    for (size_t i = 0; i < devices.count; i++) {
        list_off_scenes(groups, devices.items[i].profile, request, &off, arena);
        note_unplanned(groups, devices.items[i].profile, request, notes, arena);
    }
    off_scenes_describe(&off, notes, arena);
}

void scene_groups_add_uncovered(struct scene_groups *groups, const struct budget *budget,
                                struct arena *arena)
{
    struct judged_devices devices = list_devices(groups, arena);
    for (size_t i = 0; i < devices.count; i++) {
        const struct profile *profile = devices.items[i].profile;
        const struct plan *plan = devices.items[i].plan;
        const char *advice = !plan ? "name a capture's file after it, mark it in the capture, or "
                                     "judge a single scene with --scene"
                             : plan->narrowed
                                 ? "the run was narrowed with --scene; give check the same"
                                 : "run again with this budget file";
        for (size_t j = 0; j < budget->scene_names.count; j++) {
            const char *scene = budget->scene_names.items[j];
            if (find_group(groups, (struct scene_key){.device = profile->name, .scene = scene}) ||
                budget_scene_is_off(budget, profile, scene) ||
                lacks_command(budget, profile, scene))
                continue;
            struct scene_group *group = add_group(groups, profile, scene);
            group->missing = group->result.error = arena_printf(
                arena, "no capture covers the scene '%s' of %s: %s", scene, budget->path, advice);
        }
    }
}
