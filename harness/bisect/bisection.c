#include "bisect/bisection.h"

#include "verdict/blame.h"
#include "verdict/repeats.h"

#define BEFORE_NAME "the build before"

void bisection_add(struct bisection *bisection, struct commit_sample sample, struct build_try try,
                   struct arena *arena)
{
    *ARENA_PUSH(arena, bisection->search.samples, bisection->search.sample_count) = sample;
    *ARENA_PUSH(arena, bisection->tries, bisection->try_count) = try;
    if (try.scene && try.scene->profile->target != TARGET_HOST && !bisection->serial)
        bisection->serial = try.scene->phone.serial;
}

struct optional bisection_value(const struct bisection *bisection, size_t commit)
{
    struct running_mean mean = bisection->step.summary.commits[commit].mean;
    return mean.count ? optional_of(running_mean_value(mean)) : (struct optional){0};
}

const struct build_try *bisection_failed_try(const struct bisection *bisection, size_t commit)
{
    for (size_t i = bisection->try_count; i-- > 0;)
        if (bisection->search.samples[i].commit == commit && bisection->tries[i].failure)
            return &bisection->tries[i];
    return NULL;
}

/* The captures of one commit that count. */
struct captured_build {
    struct repeats repeats;
    struct scene_result scene; /* with their median */
};

static struct captured_build build_at(const struct bisection *bisection, size_t commit,
                                      struct arena *arena)
{
    struct captured_build build = {0};
    for (size_t i = 0; i < bisection->try_count; i++) {
        const struct scene_result *scene = bisection->tries[i].scene;
        if (!scene || bisection->search.samples[i].commit != commit ||
            bisection->step.summary.is_outlier[i])
            continue;
        build.scene = *scene;
        *ARENA_PUSH(arena, build.repeats.items, build.repeats.count) = &scene->measurement;
    }
    build.scene.measurement = repeats_merge(&build.repeats, arena);
    return build;
}

static struct moved_figures find_moved(const struct bisection *bisection,
                                       const struct repeats *before, struct arena *arena)
{
    const struct measurement *after = &bisection->after.measurement;
    struct measurement others = {0};
    for (size_t i = 0; i < after->figure_count; i++)
        if (after->figures[i].key.metric != bisection->limit->key.metric)
            *ARENA_PUSH(arena, others.figures, others.figure_count) = after->figures[i];
    return moved_figures_of_repeats(before, BEFORE_NAME, &others);
}

static void describe_change(struct bisection *bisection, struct arena *arena)
{
    struct commit_span span = bisection->step.candidates;
    struct captured_build before = build_at(bisection, span.from, arena);
    struct scene_result *after = &bisection->after;
    *after = build_at(bisection, span.to, arena).scene;
    after->passes =
        passes_align(&before.scene.measurement, BEFORE_NAME, &after->measurement, arena);
    if (!bisection->key.pass)
        bisection->blame = passes_blame(&after->passes, bisection->limit->key, arena);
    struct check check = {.kind = CHECK_COMPARISON,
                          .verdict = VERDICT_FAIL,
                          .name = bisection->limit->name,
                          .pass = bisection->key.pass,
                          .limit = bisection->limit,
                          .blame = bisection->blame};
    after->checks = arena_copy(arena, &check, 1, sizeof check);
    after->check_count = 1;
    bisection->screenshot_before = before.scene.screenshot;
    bisection->moved = find_moved(bisection, &before.repeats, arena);
}

/* A pass that a build lacks counts as zero, so a misspelled one never changes. */
static void note_unseen_pass(struct bisection *bisection, struct arena *arena)
{
    struct text_list names = {0};
    for (size_t i = 0; i < bisection->try_count; i++) {
        const struct scene_result *scene = bisection->tries[i].scene;
        for (size_t k = 0; scene && k < scene->measurement.pass_count; k++)
            text_list_add_once(&names, arena, scene->measurement.passes[k].name);
    }
    if (names.count > 0 && !text_list_contains(&names, bisection->key.pass))
        text_list_addf(&bisection->notes, arena, "no build has a pass '%s'; their passes are '%s'",
                       bisection->key.pass, text_list_join(names, "', '", arena));
}

void bisection_conclude(struct bisection *bisection, struct arena *arena)
{
    const struct search_step *step = &bisection->step;
    bisection->has_change = step->state == SEARCH_FOUND || step->state == SEARCH_BLOCKED ||
                            step->state == SEARCH_SPREAD;
    if (bisection->has_change)
        describe_change(bisection, arena);
    if (bisection->key.pass)
        note_unseen_pass(bisection, arena);
    const struct commit *last = &bisection->commits.items[step->candidates.to];
    if (step->state == SEARCH_FOUND && last->merged)
        bisection->merge_base = commits_merge_base(
            bisection->commits.items[step->candidates.from].id, last->merged, arena);
}
