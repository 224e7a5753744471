#include "runner/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "capture/folder/digest.h"
#include "capture/folder/plan_limits.h"
#include "catalog/formula.h"
#include "target/target.h"
#include "verdict/compare.h"

enum { MOST_SHARDS = 10000 };

static bool parse_shard(struct plan *plan, const char *text, struct error *err)
{
    char *end = NULL;
    long index = strtol(text, &end, 10);
    long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || index < 1 || index > count || count > MOST_SHARDS)
        return error_usage(err, "--shard takes I/N with I from 1 to N, such as 2/4, not '%s'",
                           text);
    plan->shard = (int)index;
    plan->shard_count = (int)count;
    return true;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct profile *)a)->name, ((const struct profile *)b)->name);
}

/* Sorted, so that shards agree on the plan in whatever order they name the devices. */
static bool load_profiles(struct plan *plan, const struct text_list *sources, struct arena *arena,
                          struct error *err)
{
    for (size_t i = 0; i < sources->count; i++) {
        if (!profiles_load(&plan->profiles, &plan->profile_count, sources->items[i], arena, err))
            return false;
    }
    if (plan->profile_count == 0)
        return error_usage(err, "--devices names no profile");
    qsort(plan->profiles, plan->profile_count, sizeof *plan->profiles, by_name);
    for (size_t i = 1; i < plan->profile_count; i++) {
        if (by_name(&plan->profiles[i - 1], &plan->profiles[i]) == 0)
            return error_usage(err, "--devices names two profiles called '%s'; rename one file",
                               plan->profiles[i].name);
    }
    return true;
}

static bool check_pattern(const struct budget *budget, const char *pattern, struct error *err)
{
    struct nearest nearest = {.typed = pattern};
    for (size_t i = 0; i < budget->scene_names.count; i++) {
        if (text_matches_glob(budget->scene_names.items[i], pattern))
            return true;
        nearest_offer(&nearest, budget->scene_names.items[i]);
    }
    return error_usage(err, "--scene '%s' matches no scene of '%s'%s", pattern, budget->path,
                       nearest_hint(&nearest, ""));
}

static bool choose_scenes(const struct plan_request *request, struct arena *arena,
                          struct text_list *chosen, struct error *err)
{
    const struct text_list *listed = &request->budget->scene_names;
    const struct text_list *patterns = &request->scene_patterns;
    for (size_t p = 0; p < patterns->count; p++) {
        /* A file without scenes applies to any, so there --scene gives the name. */
        if (listed->count == 0)
            text_list_add_once(chosen, arena, patterns->items[p]);
        else if (!check_pattern(request->budget, patterns->items[p], err))
            return false;
    }
    for (size_t i = 0; i < listed->count; i++) {
        bool wanted = patterns->count == 0;
        for (size_t p = 0; p < patterns->count; p++)
            wanted = wanted || text_matches_glob(listed->items[i], patterns->items[p]);
        if (wanted)
            text_list_add(chosen, arena, listed->items[i]);
    }
    if (chosen->count == 0)
        text_list_add(chosen, arena, "default");
    return true;
}

/* --pairs fixes their number. Otherwise the scene's `repeat` is the fewest. */
static void plan_pairs(struct job *job, int fixed)
{
    int repeat = job->scene.repeat;
    if (fixed) {
        job->scene.repeat = fixed;
    } else if (repeat < COMPARISON_DEFAULT_PAIRS) {
        job->fewest_pairs = repeat > COMPARISON_FEWEST_PAIRS ? repeat : COMPARISON_FEWEST_PAIRS;
        job->scene.repeat = COMPARISON_DEFAULT_PAIRS;
    }
}

static bool add_job(struct plan *plan, const struct plan_request *request,
                    const struct profile *profile, const char *scene, struct arena *arena,
                    struct error *err)
{
    const struct budget *budget = request->budget;
    struct scene_budget resolved = {0};
    if (!budget_resolve(budget, profile, scene, arena, &resolved, err))
        return false;
    if (resolved.off)
        off_scenes_add(&plan->off, (struct scene_key){.device = profile->name, .scene = scene},
                       arena);
    bool on_host = profile->target == TARGET_HOST;
    if (resolved.off || (on_host && resolved.scene.host.run.count == 0))
        return true;
    struct job *job = ARENA_PUSH(arena, plan->jobs, plan->job_count);
    *job = (struct job){.profile = profile, .scene = resolved.scene};
    if (request->repeat)
        job->scene.repeat = request->repeat;
    if (job_compares_builds(plan, job))
        plan_pairs(job, request->pairs);
    return true;
}

/*
 * Cuts the jobs into runs of about equal time. A device's scenes stay together, so that shards
 * rarely install on, or wait for, the same phone.
 */
static void cut_into_shards(struct plan *plan)
{
    double total = 0;
    for (size_t i = 0; i < plan->job_count; i++)
        total += job_seconds(plan, &plan->jobs[i]);
    double before = 0;
    for (size_t i = 0; i < plan->job_count; i++) {
        double seconds = job_seconds(plan, &plan->jobs[i]);
        double middle = total > 0 ? (before + seconds / 2) / total : 0;
        int shard = (int)(middle * plan->shard_count) + 1;
        plan->jobs[i].shard = shard < plan->shard_count ? shard : plan->shard_count;
        before += seconds;
    }
}

static bool digest_builds(struct plan *plan, struct arena *arena, struct error *err)
{
    struct buffer digest = {0};
    bool ok = true;
    for (int build = 0; ok && build < BUILD_COUNT; build++) {
        buffer_add_text(&digest, build && plan->builds[build].count ? "/" : "");
        ok = file_list_digest(&plan->builds[build], &digest, err);
    }
    plan->build_digest = digest.length ? arena_strdup(arena, digest.data) : NULL;
    buffer_release(&digest);
    if (!ok)
        err->kind = ERROR_USAGE;
    return ok;
}

static bool digest_pushed_files(struct plan *plan, struct arena *arena, struct error *err)
{
    bool has_phones = false;
    for (size_t i = 0; i < plan->profile_count; i++)
        has_phones = has_phones || plan->profiles[i].target == TARGET_ANDROID;
    struct text_list paths = {0};
    for (size_t i = 0; has_phones && i < plan->setup_count; i++)
        if (plan->setup[i].push)
            text_list_add(&paths, arena, plan->setup[i].push);
    plan->pushed_digest = paths_digest(&paths, "pushed file", arena, err);
    return plan->pushed_digest || error_usage(err, "%s", err->message);
}

static bool quotes_a_counter(const struct own_metrics *metrics, struct arena *arena)
{
    for (size_t i = 0; i < metrics->count; i++) {
        struct formula formula;
        struct error reported_earlier;
        if (!metrics->items[i].formula ||
            !formula_parse(metrics->items[i].formula, arena, &formula, &reported_earlier))
            continue;
        for (size_t k = 0; k < formula.count; k++)
            if (formula.terms[k].kind == TERM_QUOTED)
                return true;
    }
    return false;
}

bool plan_build(struct plan *plan, const struct plan_request *request, struct arena *arena,
                struct error *err)
{
    const struct budget *budget = request->budget;
    *plan = (struct plan){.title = budget->title,
                          .setup = budget->setup,
                          .setup_count = budget->setup_count,
                          .tools = request->tools,
                          .raw_counters = quotes_a_counter(&budget->metrics, arena)};
    memcpy(plan->builds, request->builds, sizeof plan->builds);
    if (request->profile)
        *ARENA_PUSH(arena, plan->profiles, plan->profile_count) = *request->profile;
    struct text_list scenes = {0};
    if (!parse_shard(plan, request->shard ? request->shard : "1/1", err) ||
        !load_profiles(plan, &request->device_sources, arena, err) ||
        !choose_scenes(request, arena, &scenes, err) || !digest_builds(plan, arena, err))
        return false;
    plan->narrowed = scenes.count < budget->scene_names.count;

    for (size_t p = 0; p < plan->profile_count; p++) {
        for (size_t s = 0; s < scenes.count; s++) {
            if (!add_job(plan, request, &plan->profiles[p], scenes.items[s], arena, err))
                return false;
        }
    }
    if (!plan_check_limits(plan, err))
        return error_usage(err, "%s", err->message);
    if (plan->off.count == plan->profile_count * scenes.count)
        return error_usage(err,
                           "%s: every scene to run is off for the devices given, so nothing "
                           "would be measured",
                           budget->path);
    if (plan->job_count == 0)
        return error_usage(err,
                           "%s: no scene to run has 'host.run', the command that starts it on the "
                           "host",
                           budget->path);
    cut_into_shards(plan);
    return targets_accept(plan, budget->path, err) && digest_pushed_files(plan, arena, err);
}
