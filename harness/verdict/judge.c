#include "verdict/judge.h"

#include <time.h>

#include "text/date.h"
#include "verdict/bisect_command.h"
#include "verdict/blame.h"
#include "verdict/diagnosis.h"
#include "verdict/fail_on.h"
#include "verdict/limits.h"
#include "verdict/pass_wording.h"
#include "verdict/regression.h"
#include "verdict/regression_wording.h"
#include "verdict/scenes.h"

enum { MOST_NAMES_NOTED = 8, CLOCK_SKEW_S = 600 };

static bool lists_scene(const struct budget *budget, const char *name)
{
    return budget->scene_names.count == 0 || text_list_contains(&budget->scene_names, name);
}

static void set_dates(struct result *result, const struct inputs *inputs, struct arena *arena)
{
    struct optional given = result->identity.date;
    result->today = given.present ? (int64_t)given.value : time(NULL);
    for (size_t i = 0; !given.present && i < inputs->count; i++) {
        const struct input *input = &inputs->items[i];
        int64_t date = input->record         ? input->record->date
                       : input->scenes.count ? input->scenes.items[0].date
                                             : 0;
        if (date > result->date) {
            result->date = date;
            result->dated_by_capture = !input->record;
        }
    }
    /* Recorded with such a date, a run would be hidden from all runs until then. */
    bool in_future = result->date > result->today + CLOCK_SKEW_S;
    if (in_future)
        text_list_addf(&result->notes, arena,
                       "a capture is dated %s, in the future, so the run is dated now; check the "
                       "clock of the phone or machine that made it",
                       date_format(result->date).text);
    if (in_future || !result->date)
        result->date = result->today;
}

/* A shard allows for the figures of the others, so as not to fail what `check` would pass. */
static size_t count_compared_figures(const struct scene_groups *groups, bool own_shard_only)
{
    size_t count = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const struct scene_result *scene = &groups->items[i].result;
        count += scene->budget.limit_count;
        for (size_t j = 0; j < scene->check_count; j++)
            count += scene->checks[j].pass && scene->checks[j].value.present;
    }
    const struct plan *plan = own_shard_only && groups->count ? groups->items[0].plan : NULL;
    size_t own_jobs = 0;
    for (size_t i = 0; plan && i < plan->job_count; i++)
        own_jobs += plan->jobs[i].shard == plan->shard;
    return own_jobs ? count * plan->job_count / own_jobs : count;
}

/* Where the scene has an error, its checks all tell of that. */
static void add_warning(struct scene_result *scene, const char *name, const char *message,
                        struct arena *arena)
{
    if (message && !scene->error)
        *ARENA_PUSH(arena, scene->checks, scene->check_count) = (struct check){
            .kind = CHECK_CAPTURE, .name = name, .verdict = VERDICT_WARN, .message = message};
}

/* A scene that is left out gets no checks. */
static void check_limits(struct scene_group *group, const struct budget *budget,
                         struct result *result, struct arena *arena)
{
    struct scene_result *scene = &group->result;
    if (scene->budget.off)
        return;
    if (!lists_scene(budget, scene->key.scene) && !scene->error) {
        bool unbudgeted = scene->budget.limit_count + scene->budget.pass_limit_count == 0;
        text_list_add_once(
            &result->notes, arena,
            arena_printf(
                arena, "%s does not list the scene '%s', so %s", budget->path, scene->key.scene,
                unbudgeted ? "it was left out" : "only the budgets for all scenes apply to it"));
        if (unbudgeted)
            return;
    }
    scene->quarantine = budget_quarantines_scene(budget, scene->key, result->today);
    if (scene->quarantine && group->missing)
        result_add_error(result, arena,
                         arena_printf(arena, "a quarantine does not excuse a missing input: %s",
                                      group->missing));
    limits_check(scene, &group->comparison.builds[BUILD_CANDIDATE], &budget->metrics, arena);
    /* A check of its own, so that the planned captures are still judged. */
    if (group->confirming_error && !scene->error)
        *ARENA_PUSH(arena, scene->checks, scene->check_count) =
            (struct check){.kind = CHECK_CAPTURE,
                           .name = "confirmation",
                           .verdict = VERDICT_ERROR,
                           .cause = CAUSE_GAME,
                           .message = group->confirming_error};
    add_warning(scene, "screenshot", scene->screenshot_warning, arena);
    add_warning(scene, "gatord", scene->measurement.gatord_warning, arena);
}

/* The passes of a baseline build are shown in preference to the history's. */
static void check_history(const struct judge_request *request, struct result *result,
                          struct arena *arena)
{
    const struct scene_result *before =
        arena_copy(arena, result->scenes, result->scene_count, sizeof *before);
    struct error history = {0};
    if (!regressions_check(result, request->budget, request->history_path, request->will_record,
                           request->cancel, arena, &history))
        result_add_error(result, arena, history.message);
    for (size_t i = 0; i < result->scene_count; i++)
        if (before[i].passes.before_name)
            result->scenes[i].passes = before[i].passes;
}

static bool is_in_use(const struct device_mention *mention, const struct scene_groups *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        const struct plan *plan = groups->items[i].plan;
        if (device_mention_fits(mention, groups->items[i].result.profile))
            return true;
        for (size_t j = 0; plan && j < plan->profile_count; j++)
            if (device_mention_fits(mention, &plan->profiles[j]))
                return true;
    }
    return false;
}

/* Settings under 'mid', where the tier is 'middle', would otherwise be lost without a word. */
static void note_unused_settings(const struct budget *budget, const struct scene_groups *groups,
                                 struct result *result, struct arena *arena)
{
    struct text_list unused = {0};
    for (size_t i = 0; groups->count > 0 && i < budget->mention_count; i++) {
        const struct device_mention *mention = &budget->mentions[i];
        if (unused.count < MOST_NAMES_NOTED && !is_in_use(mention, groups) &&
            !device_mention_is_builtin(mention, arena))
            text_list_add_once(&unused, arena, arena_printf(arena, "'%s'", mention->name));
    }
    if (unused.count > 0)
        text_list_addf(&result->notes, arena,
                       "%s has settings for %s, which no device here has as its name or tier",
                       budget->path, text_list_join(unused, ", ", arena));
}

static void note_missed_tiers(const struct budget *budget, const struct scene_groups *groups,
                              struct result *result, struct arena *arena)
{
    struct text_list tiers = {0};
    struct text_list devices = {0};
    size_t missed = 0;
    for (size_t i = 0; i < groups->count; i++)
        if (groups->items[i].result.profile->tier)
            text_list_add_once(&tiers, arena, groups->items[i].result.profile->tier);
    for (size_t i = 0; i < groups->count; i++) {
        const struct profile *profile = groups->items[i].result.profile;
        if (text_list_contains(&devices, profile->name))
            continue;
        text_list_add(&devices, arena, profile->name);
        const char *note = budget_missed_tiers(budget, profile, &tiers, arena);
        if (note)
            text_list_add(&result->notes, arena, note);
        missed += note != NULL;
    }
    if (missed)
        text_list_addf(&result->caveats, arena, "no tier's limits applied to %zu device%s", missed,
                       missed == 1 ? "" : "s");
}

/* Whether the check would pass, had the entry not ended. */
static bool misses_entry(const struct scene_result *scene, const struct check *check,
                         const struct acceptance *entry, const struct budget *budget)
{
    return check->baseline.present && (check->accept_entry || check->suspect) &&
           acceptance_allows(entry, check_key(scene, check), check->name, &budget->metrics,
                             check->baseline.level, check->value.value);
}

/* Most reports leave out the message of a check that passes. */
static void note_acceptance(const struct acceptance *entry, const struct budget *budget,
                            struct result *result, struct arena *arena)
{
    bool ended =
        !exception_holds_on(entry->until, result->dated_by_capture ? result->today : result->date);
    struct text_list names = {0};
    size_t count = 0;
    for (size_t i = 0; i < result->scene_count; i++) {
        const struct scene_result *scene = &result->scenes[i];
        for (size_t j = 0; j < scene->check_count; j++) {
            const struct check *check = &scene->checks[j];
            bool concerned =
                ended ? misses_entry(scene, check, entry, budget) : check->acceptance == entry;
            if (concerned && count++ < MOST_NAMES_NOTED)
                text_list_add_once(&names, arena,
                                   arena_printf(arena, "%s in %s",
                                                figure_title(check->limit->key, arena),
                                                scene_key_text(check_key(scene, check), arena)));
        }
    }
    if (count > MOST_NAMES_NOTED)
        text_list_addf(&names, arena, "and %zu more", count - MOST_NAMES_NOTED);
    if (count)
        text_list_addf(&result->notes, arena, "%s%s: %s", ended ? "no longer " : "",
                       acceptance_text(entry, arena), text_list_join(names, ", ", arena));
}

/* The baseline build tells what a change did, and the history what an older failure came with. */
static void find_moved(struct scene_result *scene)
{
    enum origin worst = ORIGIN_NONE;
    for (size_t i = 0; i < scene->check_count; i++)
        if (check_is_failing(&scene->checks[i]) && scene->checks[i].origin.kind > worst)
            worst = scene->checks[i].origin.kind;
    const struct baseline_build *baseline = &scene->baseline;
    if (worst == ORIGIN_NONE)
        scene->moved = (struct moved_figures){0};
    else if (worst == ORIGIN_NEW && baseline->measurement && !baseline->throttled)
        scene->moved =
            moved_figures_of_repeats(&baseline->repeats, "the baseline build", &scene->measurement);
}

/* A shard must allow for the devices of the others. */
static bool devices_suit_history(const struct scene_groups *groups, struct arena *arena,
                                 struct error *err)
{
    struct text_list names = {0};
    for (size_t i = 0; i < groups->count; i++) {
        const struct plan *plan = groups->items[i].plan;
        text_list_add_once(&names, arena, groups->items[i].result.key.device);
        if (i > 0 && plan == groups->items[i - 1].plan)
            continue;
        for (size_t j = 0; plan && j < plan->profile_count; j++)
            text_list_add_once(&names, arena, plan->profiles[j].name);
    }
    return device_names_suit_history(&names, err);
}

static bool check_groups(struct scene_groups *groups, const struct judge_request *request,
                         struct arena *arena, struct result *result, struct error *err)
{
    const struct budget *budget = request->budget;
    if (request->history_path && !devices_suit_history(groups, arena, err))
        return false;
    scene_groups_note_unplanned(groups, request, &result->notes, arena);
    if (!request->options.scene && !request->own_shard_only)
        scene_groups_add_uncovered(groups, budget, arena);
    for (size_t i = 0; i < groups->count; i++) {
        struct scene_result *scene = &groups->items[i].result;
        if (!budget_resolve(budget, scene->profile, scene->key.scene, arena, &scene->budget, err))
            return false;
    }
    note_unused_settings(budget, groups, result, arena);
    note_missed_tiers(budget, groups, result, arena);
    for (size_t i = 0; i < groups->count; i++)
        check_limits(&groups->items[i], budget, result, arena);
    size_t figures = count_compared_figures(groups, request->own_shard_only);
    for (size_t i = 0; i < groups->count; i++) {
        struct scene_group *group = &groups->items[i];
        if (group->result.check_count == 0)
            continue;
        group->comparison.figures = figures;
        if (group->job && group->job->fewest_pairs)
            group->comparison.most_pairs = (size_t)group->job->scene.repeat;
        group->comparison.date = result->date;
        if (group->result.baseline.is_planned)
            comparison_check(&group->result, &group->comparison, budget, arena);
        *ARENA_PUSH_MOVING(arena, result->scenes, result->scene_count) = group->result;
    }

    if (request->history_path)
        check_history(request, result, arena);
    for (size_t i = 0; i < result->scene_count; i++)
        limits_blame_heat(&result->scenes[i], arena);
    fail_on_apply(result, request, arena);
    bisect_commands_add(result, request, arena);
    for (size_t i = 0; i < result->scene_count; i++)
        find_moved(&result->scenes[i]);
    for (size_t i = 0; i < budget->acceptance_count; i++)
        note_acceptance(&budget->acceptances[i], budget, result, arena);
    return true;
}

/* More shards than scenes leaves some with nothing to do, and `check` answers for the whole. */
static void explain_empty(const struct judge_request *request, struct arena *arena,
                          struct result *result)
{
    if (result->scene_count > 0 || result->errors.count > 0)
        return;
    if (request->own_shard_only) {
        text_list_add(&result->notes, arena, "this shard has no scenes");
        result->verdict = VERDICT_SKIPPED;
    } else if (request->options.scene) {
        result_add_error(result, arena,
                         arena_printf(arena, "the inputs hold no scene '%s' with a budget",
                                      request->options.scene));
    } else {
        result_add_error(result, arena, "the inputs hold no scene with a budget");
    }
}

/* With no budget to say which metrics matter, a faulty counter fails its scene. */
static void fail_faulty_scenes(struct result *result)
{
    for (size_t i = 0; i < result->scene_count; i++) {
        struct scene_result *scene = &result->scenes[i];
        for (size_t j = 0; j < scene->measurement.figure_count; j++)
            if (scene->measurement.figures[j].blames_counters)
                scene->verdict = result->verdict = VERDICT_ERROR;
    }
}

static bool add_scenes(struct scene_groups *groups, const struct inputs *inputs,
                       const struct judge_request *request, struct arena *arena,
                       struct result *result, struct error *err)
{
    if (!scene_groups_build(groups, inputs, request, arena, err))
        return false;
    set_dates(result, inputs, arena);
    if (request->budget)
        return check_groups(groups, request, arena, result, err);
    for (size_t i = 0; i < groups->count; i++) {
        struct scene_result *scene = &groups->items[i].result;
        if (scene->screenshot_warning)
            text_list_add(&scene->measurement.notes, arena, scene->screenshot_warning);
        *ARENA_PUSH_MOVING(arena, result->scenes, result->scene_count) = *scene;
    }
    return true;
}

bool judge(const struct inputs *inputs, const struct judge_request *request, struct arena *arena,
           struct result *result, struct error *err)
{
    *result = (struct result){.title = request->budget ? request->budget->title : NULL,
                              .identity = request->identity};
    for (size_t i = 0; i < inputs->errors.count; i++)
        result_add_error(result, arena, inputs->errors.items[i]);
    for (size_t i = 0; i < inputs->notes.count; i++)
        text_list_add(&result->notes, arena, inputs->notes.items[i]);
    for (size_t i = 0; i < inputs->caveats.count; i++)
        text_list_add(&result->caveats, arena, inputs->caveats.items[i]);
    if (inputs->commit && !request->commit_is_flag)
        result->identity.commit = inputs->commit;
    if (request->budget && request->budget->repo_url)
        result->identity.repo_url = request->budget->repo_url;
    struct scene_groups groups = {0};
    bool ok = add_scenes(&groups, inputs, request, arena, result, err);
    arena_release(&groups.arena);
    if (!ok)
        return false;
    for (size_t i = 0; i < result->scene_count; i++) {
        scene_blame_checks(&result->scenes[i], arena);
        diagnose(&result->scenes[i], arena);
    }
    result_settle(result);
    if (!request->budget)
        fail_faulty_scenes(result);
    explain_empty(request, arena, result);
    return true;
}
