#include "verdict/diff.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "verdict/blame.h"
#include "verdict/moved.h"
#include "verdict/repeats.h"

enum { MOST_FUNCTIONS_PER_SCENE = 10 };

/* Less would print as 0.0%, and comes from no more than the rounding of counts. */
static const double least_change = 0.0005;

static const double least_host_memory_change = 0.05;

/* Less growth than this, in points of all samples, is not worth a line. */
static const double least_function_growth = 0.5;

static double weigh(const struct figure_change *change, const struct measurement *after)
{
    struct diff_weight weight = metric_diff_weight(change->figure.metric);
    double size = fabs(change->after - change->before) /
                  fmax(weight.scale, fmax(fabs(change->before), fabs(change->after)));
    struct optional busy =
        weight.queue ? measurement_value(after, weight.queue) : (struct optional){0};
    return weight.importance * size * (busy.present ? 0.5 + busy.value / 200 : 1);
}

/* The host's counts are not rounded, so that the smallest change is real. Its memory varies. */
static double least_change_of(const struct metric *metric, const struct measurement *measurement)
{
    if (!measurement->counted_by)
        return least_change;
    return metric->observed_on_host ? least_host_memory_change : 1e-12;
}

static void add_changes(const struct scene_result *before, const struct scene_result *after,
                        struct arena *arena, struct diff *diff)
{
    struct aligned_passes passes =
        passes_align(&before->measurement, "the old capture", &after->measurement, arena);
    for (size_t i = 0; i < after->measurement.figure_count; i++) {
        const struct figure *now = &after->measurement.figures[i];
        const struct figure *then = measurement_find(&before->measurement, now->key);
        if (!then || !then->value.present || !now->value.present)
            continue;
        double growth = now->value.value - then->value.value;
        if (fabs(growth) <=
            least_change_of(now->key.metric, &after->measurement) * fabs(then->value.value))
            continue;
        struct figure_change change = {.key = after->key,
                                       .figure = now->key,
                                       .before = then->value.value,
                                       .after = now->value.value,
                                       .worse = (growth > 0) ==
                                                (now->key.metric->worse == WORSE_HIGHER)};
        change.blame = passes_blame(&passes, now->key, arena);
        change.weight = weigh(&change, &after->measurement);
        *ARENA_PUSH(arena, diff->changes, diff->change_count) = change;
    }
}

static void note_unmatched_metrics(const struct scene_result *has, const struct scene_result *lacks,
                                   const char *side, struct arena *arena, struct diff *diff)
{
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < has->measurement.figure_count; i++) {
        const struct figure *figure = &has->measurement.figures[i];
        const struct figure *other = measurement_find(&lacks->measurement, figure->key);
        bool accounted_for = other && (other->value.present || other->blames_counters);
        if (figure->value.present && !accounted_for && count++ == 0)
            first = metric_key_name(figure->key, arena);
    }
    if (count > 0)
        text_list_addf(&diff->notes, arena, "%s, %s: %s%s measured only in the %s capture",
                       has->key.device, has->key.scene, first,
                       count > 1 ? arena_printf(arena, " and %zu more were", count - 1) : " was",
                       side);
}

static double self_share(const struct measurement *measurement, const char *name)
{
    uint64_t samples = 0;
    for (size_t i = 0; i < measurement->function_count; i++)
        if (text_equal(measurement->functions[i].name, name))
            samples += measurement->functions[i].self_samples;
    return 100 * (double)samples / (double)measurement->stack_samples;
}

static int by_growth(const void *left, const void *right)
{
    const struct function_change *a = left;
    const struct function_change *b = right;
    double lead = (b->after_share - b->before_share) - (a->after_share - a->before_share);
    return (lead > 0) - (lead < 0);
}

static void add_functions(const struct scene_result *before, const struct scene_result *after,
                          struct arena *arena, struct diff *diff)
{
    if (!before->measurement.stack_samples || !after->measurement.stack_samples)
        return;
    size_t first = diff->function_count;
    struct text_list seen = {0};
    for (size_t i = 0; i < after->measurement.function_count; i++) {
        const char *name = after->measurement.functions[i].name;
        struct function_change change = {after->key, name, self_share(&before->measurement, name),
                                         self_share(&after->measurement, name)};
        if (change.after_share - change.before_share < least_function_growth ||
            text_list_contains(&seen, name))
            continue;
        text_list_add(&seen, arena, name);
        *ARENA_PUSH(arena, diff->functions, diff->function_count) = change;
    }
    if (diff->function_count - first > MOST_FUNCTIONS_PER_SCENE) {
        qsort(diff->functions + first, diff->function_count - first, sizeof *diff->functions,
              by_growth);
        diff->function_count = first + MOST_FUNCTIONS_PER_SCENE;
    }
}

static int by_weight(const void *left, const void *right)
{
    double lead = ((const struct figure_change *)right)->weight -
                  ((const struct figure_change *)left)->weight;
    return (lead > 0) - (lead < 0);
}

/* Two single captures are each other's counterpart, whatever their files are called. */
static const struct scene_result *counterpart(const struct scene_result *scene,
                                              const struct result *own, const struct result *other)
{
    if (own->scene_count == 1 && other->scene_count == 1 &&
        !(scene->phone.serial && other->scenes->phone.serial))
        return other->scenes;
    for (size_t i = 0; i < other->scene_count; i++)
        if (scene_key_equal(other->scenes[i].key, scene->key))
            return &other->scenes[i];
    return NULL;
}

/* Without this, a build whose counters read zero would seem to have changed nothing. */
static void note_faulty_counters(const struct measurement *measurement, const char *name,
                                 struct arena *arena, struct diff *diff)
{
    for (size_t i = 0; i < measurement->figure_count; i++)
        if (measurement->figures[i].blames_counters)
            text_list_add_once(&diff->errors, arena,
                               arena_printf(arena, "%s: %s", name, measurement->figures[i].reason));
}

static void note_problems(const struct result *own, const struct result *other, const char *side,
                          struct arena *arena, struct diff *diff)
{
    for (size_t i = 0; i < own->errors.count; i++)
        text_list_add_once(&diff->errors, arena, own->errors.items[i]);
    for (size_t i = 0; i < own->scene_count; i++) {
        const struct scene_result *scene = &own->scenes[i];
        const char *name =
            arena_printf(arena, "%s, %s (%s)", scene->key.device, scene->key.scene, side);
        note_faulty_counters(&scene->measurement, name, arena, diff);
        if (scene->error)
            text_list_addf(&diff->errors, arena, "%s: %s", name, scene->error);
        else if (!counterpart(scene, own, other))
            text_list_addf(&diff->notes, arena, "%s has no counterpart", name);
        else if (scene->throttled)
            text_list_addf(&diff->notes, arena, "%s was throttled by heat", name);
    }
}

void diff_results(const struct result *before, const struct result *after, struct arena *arena,
                  struct diff *diff)
{
    *diff = (struct diff){0};
    note_problems(before, after, "old", arena, diff);
    note_problems(after, before, "new", arena, diff);
    bool compared = false;
    for (size_t i = 0; i < after->scene_count; i++) {
        const struct scene_result *now = &after->scenes[i];
        const struct scene_result *then = counterpart(now, after, before);
        if (!then || then->error || now->error)
            continue;
        const char *conflict = counting_conflict(&then->measurement, &now->measurement, arena);
        if (conflict) {
            text_list_addf(&diff->errors, arena, "%s, %s: %s", now->key.device, now->key.scene,
                           conflict);
            continue;
        }
        compared = true;
        add_changes(then, now, arena, diff);
        add_functions(then, now, arena, diff);
        note_unmatched_metrics(then, now, "old", arena, diff);
        note_unmatched_metrics(now, then, "new", arena, diff);
    }
    if (!compared && diff->errors.count == 0)
        text_list_add(&diff->errors, arena, "the two have no device and scene in common");
    if (diff->change_count > 0)
        qsort(diff->changes, diff->change_count, sizeof *diff->changes, by_weight);
    if (diff->function_count > 0)
        qsort(diff->functions, diff->function_count, sizeof *diff->functions, by_growth);
}

bool diff_baseline_half(const struct result *comparison, struct arena *arena, struct result *half)
{
    *half = (struct result){0};
    for (size_t i = 0; i < comparison->scene_count; i++) {
        const struct scene_result *scene = &comparison->scenes[i];
        const struct baseline_build *baseline = &scene->baseline;
        if (!baseline->is_planned)
            continue;
        struct scene_result *before = ARENA_PUSH(arena, half->scenes, half->scene_count);
        *before = (struct scene_result){.key = scene->key,
                                        .profile = scene->profile,
                                        .phone = scene->phone,
                                        .throttled = baseline->throttled};
        if (baseline->measurement)
            before->measurement = *baseline->measurement;
        else
            before->error = baseline->error ? baseline->error : "it was not captured";
    }
    return half->scene_count > 0;
}
