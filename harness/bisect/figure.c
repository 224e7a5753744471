/* The figure that a bisection follows: choosing it, and reading it from a capture. */

#include "base/nearest.h"
#include "base/text.h"
#include "bisect/bisection.h"
#include "verdict/repeats.h"

static bool is_for(const struct limit *limit, const char *pass)
{
    return !limit->off && (!pass || text_matches_glob(pass, limit->pass));
}

bool bisection_choose_figure(struct bisection *bisection, const struct budget *budget,
                             const struct job *job, const char *metric, const char *pass,
                             struct arena *arena, struct error *err)
{
    const struct profile *profile = job->profile;
    struct scene_budget resolved = {0};
    if (pass && profile->target != TARGET_HOST)
        return error_usage(err,
                           "--pass needs the host target, which alone counts passes one by one");
    if (!budget_resolve(budget, profile, job->scene.name, arena, &resolved, err))
        return false;
    const struct limit *limits = pass ? resolved.pass_limits : resolved.limits;
    size_t count = pass ? resolved.pass_limit_count : resolved.limit_count;
    struct text_list names = {0};
    for (size_t i = 0; i < count; i++) {
        if (!is_for(&limits[i], pass))
            continue;
        text_list_add_once(&names, arena, limits[i].name);
        if (text_equal(limits[i].name, metric))
            bisection->limit = &limits[i];
    }
    bisection->key =
        (struct scene_key){.device = profile->name, .scene = job->scene.name, .pass = pass};
    if (!bisection->limit) {
        struct nearest nearest = {.typed = metric};
        for (size_t i = 0; i < names.count; i++)
            nearest_offer(&nearest, names.items[i]);
        const char *advice = arena_printf(
            arena, "; add it%s with a limit or as 'watch'%s%s", pass ? " under 'passes'" : "",
            names.count ? ", or choose among " : "", text_list_join(names, ", ", arena));
        return error_usage(err, "--metric '%s' has no budget for %s in '%s'%s", metric,
                           scene_key_text(bisection->key, arena), budget->path,
                           nearest_hint(&nearest, advice));
    }
    return metric_is_countable(bisection->limit->key.metric, &budget->metrics, &profile->gpu) ||
           error_usage(err, "--metric '%s' cannot be measured on '%s'; see 'gfxbudget explain'",
                       metric, profile->name);
}

static bool an_end_is_flat(const struct bisection *bisection)
{
    for (size_t i = 0; i < bisection->try_count; i++) {
        size_t commit = bisection->search.samples[i].commit;
        const struct scene_result *scene = bisection->tries[i].scene;
        if (scene && scene->screenshot_warning &&
            (commit == 0 || commit == bisection->commits.count - 1))
            return true;
    }
    return false;
}

static const char *why_untrusted(const struct bisection *bisection, size_t commit,
                                 const struct scene_result *scene, struct arena *arena)
{
    if (scene->error)
        return scene->error;
    if (scene_is_spoiled_by_heat(scene) && bisection->limit->key.metric->worsened_by_heat)
        return "the phone was throttled by heat";
    /* A build that draws nothing looks cheap. But some games hide from every screenshot. */
    bool is_end = commit == 0 || commit == bisection->commits.count - 1;
    if (scene->screenshot_warning && !is_end && !an_end_is_flat(bisection))
        return scene->screenshot_warning;
    for (size_t i = 0; i < bisection->try_count; i++)
        if (bisection->tries[i].scene)
            return counting_conflict(&bisection->tries[i].scene->measurement, &scene->measurement,
                                     arena);
    return NULL;
}

struct optional bisection_read_figure(const struct bisection *bisection, size_t commit,
                                      const struct scene_result *scene, const char **failure,
                                      struct arena *arena)
{
    struct metric_key key = bisection->limit->key;
    const struct measurement *measurement = &scene->measurement;
    *failure = why_untrusted(bisection, commit, scene, arena);
    if (*failure)
        return (struct optional){0};
    if (bisection->key.pass) {
        const struct pass_figures *pass = measurement_find_pass(measurement, bisection->key.pass);
        if (!pass && key.metric->adds_over_passes)
            return optional_of(0);
        if (!pass) {
            *failure = arena_printf(arena, "it has no pass '%s'", bisection->key.pass);
            return (struct optional){0};
        }
        measurement = &pass->measurement;
    }
    const char *reason = NULL;
    const double *value = repeats_values(&(struct repeats){&measurement, 1}, key, arena, &reason);
    if (value)
        return optional_of(*value);
    *failure = arena_printf(arena, "%s was not measured: %s", bisection->limit->name, reason);
    return (struct optional){0};
}
