#include "verdict/diagnosis.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "verdict/blame.h"
#include "verdict/diagnosis_rules.h"
#include "verdict/pass_advice.h"
#include "verdict/pass_wording.h"

enum { FUNCTIONS_NAMED = 3 };

/* The engine's own note of throttling stands in where the capture gives no share. */
static const struct bound_rule reported_heat = {
    .bound = BOUND_THERMAL,
    .summary = "the phone reported that it was throttled by heat",
    .evidence = {"throttled_share", "gpu_temperature", "cpu_temperature", "gpu_frequency", "fps"},
};

/* An idle GPU does not explain a slow game. */
static const struct bound_rule unexplained_slowness = {
    .bound = BOUND_UNKNOWN,
    .summary = "the game runs at only {fps} with the GPU {gpu_load} busy, and the capture has no "
               "CPU threads to tell why",
    .evidence = {"fps", "gpu_load", "cpu_load"},
};

static bool holds(const struct condition *condition, const struct measurement *measurement)
{
    if (!condition->metric)
        return true;
    struct optional value = measurement_value(measurement, condition->metric);
    if (condition->relation == UNMEASURED)
        return !value.present;
    struct optional factor =
        condition->times ? measurement_value(measurement, condition->times) : optional_of(1);
    if (!value.present || !factor.present)
        return condition->relation == AT_LEAST_IF_MEASURED;
    bool reaches = value.value > 0 && value.value >= condition->threshold * factor.value;
    return reaches == (condition->relation != UNDER);
}

static bool matches(const struct bound_rule *rule, bool gpu_busy,
                    const struct measurement *measurement)
{
    return (gpu_busy || !rule->needs_busy_gpu) && holds(&rule->conditions[0], measurement) &&
           holds(&rule->conditions[1], measurement);
}

static const struct bound_rule *first_match(const struct bound_rule *rule, bool gpu_busy,
                                            const struct measurement *measurement)
{
    for (; rule->summary; rule++)
        if (matches(rule, gpu_busy, measurement))
            return rule;
    return NULL;
}

/* The table's last row when there is none. */
static const struct compute_rule *find_compute(enum bound bound, bool gpu_busy,
                                               const struct measurement *measurement)
{
    const struct compute_rule *row = compute_rules;
    while (row->part && !(row->rule.bound == bound && matches(&row->rule, gpu_busy, measurement)))
        row++;
    return row;
}

static void add_filled(struct buffer *out, const char *pattern,
                       const struct measurement *measurement, struct arena *arena)
{
    for (const char *open; (open = strchr(pattern, '{'));) {
        buffer_add(out, pattern, (size_t)(open - pattern));
        pattern = strchr(open, '}') + 1;
        const char *name = arena_strndup(arena, open + 1, (size_t)(pattern - open) - 2);
        const struct metric *metric = metric_find(name, NULL);
        if (metric)
            buffer_add_text(out, quantity_format_digits(measurement_value(measurement, name).value,
                                                        metric->unit, 3)
                                     .text);
        else
            buffer_add_text(out, measurement->busiest_thread ? measurement->busiest_thread : "?");
    }
    buffer_add_text(out, pattern);
}

static void add_functions(struct buffer *out, const char *opening,
                          const struct hot_function *functions, size_t count, uint64_t samples)
{
    for (size_t i = 0; i < count && i < FUNCTIONS_NAMED && functions[i].self_samples > 0; i++)
        buffer_printf(out, "%s%s (%.0f%%)", i ? ", " : opening, functions[i].name,
                      100 * (double)functions[i].self_samples / (double)samples);
}

/* Where one thread holds the game up, the functions of its workers are beside the point. */
static void add_hot_functions(struct buffer *out, const struct bound_rule *rule,
                              const struct measurement *measurement)
{
    const struct thread_functions *thread = &measurement->busiest_functions;
    if (thread->count > 0 && text_equal(rule->conditions[0].metric, "busiest_thread_load"))
        add_functions(out, "; its hottest functions are ", thread->items, thread->count,
                      thread->stack_samples);
    else
        add_functions(out, "; the hottest functions of all threads are ", measurement->functions,
                      measurement->function_count, measurement->stack_samples);
}

static const char *summarize(const struct bound_rule *rule, const struct bound_rule *busy,
                             const struct compute_rule *compute,
                             const struct measurement *measurement, struct arena *arena)
{
    struct buffer text = {0};
    if (rule->needs_busy_gpu) {
        add_filled(&text, busy->summary, measurement, arena);
        buffer_add_text(&text, ", and ");
    }
    add_filled(&text, rule->summary, measurement, arena);
    if (compute->part == COMPUTE_SOME) {
        buffer_add_text(&text, "; ");
        add_filled(&text, compute->rule.summary, measurement, arena);
    }
    if (rule->bound == BOUND_CPU)
        add_hot_functions(&text, rule, measurement);
    if (busy && !rule->needs_busy_gpu) {
        buffer_add_text(&text, "; also, ");
        add_filled(&text, busy->summary, measurement, arena);
    }
    buffer_add_char(&text, '.');
    text.data[0] = (char)toupper((unsigned char)text.data[0]);
    return arena_take_text(arena, &text);
}

static const struct bound_rule *choose_rule(const struct scene_result *scene, bool gpu_busy)
{
    const struct measurement *measurement = &scene->measurement;
    const struct bound_rule *rule = first_match(bound_rules, gpu_busy, measurement);
    if (scene->throttled && rule->bound != BOUND_THERMAL)
        return &reported_heat;
    struct optional fps = measurement_value(measurement, "fps");
    if (rule->bound == BOUND_NONE && fps.present &&
        fps.value < 0.9 * scene->budget.scene.target_fps &&
        !measurement_value(measurement, "busiest_thread_load").present)
        return &unexplained_slowness;
    return rule;
}

static bool misses_budget_on(const struct scene_result *scene, const char *metric)
{
    for (size_t i = 0; i < scene->check_count; i++)
        if (check_needs_improving(&scene->checks[i]) &&
            text_equal(scene->checks[i].limit->key.metric->name, metric))
            return true;
    return false;
}

/* Fixes for what limits the frame rate would then be beside the point. */
static bool misses_only_footprint(const struct scene_result *scene)
{
    bool misses = false;
    for (size_t i = 0; i < scene->check_count; i++) {
        const struct limit *limit = scene->checks[i].limit;
        if (!limit || !check_needs_improving(&scene->checks[i]))
            continue;
        if (!metric_is_footprint(limit->key.metric))
            return false;
        misses = true;
    }
    return misses;
}

/* A copy of the worst miss whose advice is not yet among the fixes. Without one, it has no limit.
 */
static struct check worst_unadvised(const struct scene_result *scene)
{
    struct check worst = {0};
    for (size_t i = 0; i < scene->check_count; i++)
        if (check_advice(&scene->checks[i], &scene->diagnosis) &&
            check_is_worse(&scene->checks[i], &worst))
            worst = scene->checks[i];
    return worst;
}

/* 0 when the rule does not apply. */
static double rank_of(const struct fix_rule *rule, const struct scene_result *scene)
{
    bool fits = scene->diagnosis.compute == COMPUTE_MOST || rule->bound == scene->diagnosis.bound;
    if (!fits || (rule->remedy == &remedy_cooling && scene->measurement.soak) ||
        !holds(&rule->only_if, &scene->measurement))
        return 0;
    if (!rule->metric)
        return rule->weight;
    /* Not by name, since a team's own metric may have taken it. */
    const struct figure *figure = measurement_find(
        &scene->measurement, (struct metric_key){.metric = metric_find(rule->metric, NULL)});
    struct optional value = figure ? figure->value : (struct optional){0};
    double along = (value.value - rule->threshold) / (rule->extreme - rule->threshold);
    if (!value.present || along < 0)
        return 0;
    /* Any evidence outranks a last resort, and the team's own limit counts as evidence too. */
    double rank = rule->weight * (0.5 + 0.5 * fmin(along, 1));
    return misses_budget_on(scene, rule->metric) ? rank + 1 : rank;
}

static bool offers(const struct diagnosis *diagnosis, const char *title)
{
    for (size_t i = 0; i < diagnosis->fix_count; i++)
        if (text_equal(diagnosis->fixes[i].title, title))
            return true;
    return false;
}

static const char *why(const struct fix_rule *rule, const struct scene_result *scene,
                       struct arena *arena)
{
    if (!rule->metric)
        return arena_printf(
            arena, "this helps any %s-bound scene",
            scene->diagnosis.compute == COMPUTE_MOST ? "compute" : bound_words[rule->bound].name);
    enum unit unit = metric_find(rule->metric, NULL)->unit;
    return arena_printf(
        arena, "%s is %s, %s %s threshold of %s", rule->metric,
        quantity_format_digits(measurement_value(&scene->measurement, rule->metric).value, unit, 3)
            .text,
        rule->extreme > rule->threshold ? "over" : "under", rule->source == ARMS ? "Arm's" : "our",
        quantity_format(rule->threshold, unit).text);
}

static const struct fix_rule *fix_rules_for(const struct scene_result *scene)
{
    return scene->diagnosis.compute == COMPUTE_MOST ? compute_fix_rules : fix_rules;
}

static void add_ranked_fixes(struct scene_result *scene, struct arena *arena)
{
    struct diagnosis *diagnosis = &scene->diagnosis;
    while (diagnosis->fix_count < DIAGNOSIS_MAX_FIXES) {
        const struct fix_rule *best = NULL;
        double best_rank = 0;
        for (const struct fix_rule *rule = fix_rules_for(scene); rule->remedy; rule++) {
            double rank = offers(diagnosis, rule->remedy->title) ? 0 : rank_of(rule, scene);
            if (rank > best_rank) {
                best = rule;
                best_rank = rank;
            }
        }
        if (!best)
            return;
        diagnosis->fixes[diagnosis->fix_count++] =
            (struct fix){best->remedy->title, why(best, scene, arena), best->remedy->advice};
    }
}

/*
 * Whether the fixes for the scene's bound improve the metric: it is one of the frames, it is of
 * one group with the bound's first evidence, or it is the sign of one of those fixes.
 */
static bool bound_explains(const struct scene_result *scene, const struct metric *metric)
{
    const struct diagnosis *diagnosis = &scene->diagnosis;
    bool explains = text_equal(metric->group, metric_find("fps", NULL)->group) ||
                    (diagnosis->evidence_count &&
                     text_equal(metric->group, diagnosis->evidence->metric->group));
    for (const struct fix_rule *rule = fix_rules_for(scene); rule->remedy; rule++)
        explains |= text_equal(rule->metric, metric->name) && rank_of(rule, scene) > 0;
    return explains;
}

/* A scene can miss a budget with nothing saturated, and the artist still needs a next step. */
static void add_budget_fixes(struct scene_result *scene, size_t most, struct arena *arena)
{
    struct diagnosis *diagnosis = &scene->diagnosis;
    while (diagnosis->fix_count < most) {
        struct check worst = worst_unadvised(scene);
        if (!worst.limit)
            return;
        const struct metric *metric = worst.limit->key.metric;
        diagnosis->fixes[diagnosis->fix_count++] = (struct fix){
            .title = arena_printf(arena, "%s %s", metric->worse == WORSE_HIGHER ? "Lower" : "Raise",
                                  figure_title((struct metric_key){.metric = metric}, arena)),
            .why = arena_printf(
                arena, "%s is %s, which %s its %s check", check_subject(&worst, arena),
                quantity_format(worst.value.value, metric->unit).text,
                worst.verdict == VERDICT_FAIL ? "fails" : "warns in", check_kind_name(worst.kind)),
            .advice = metric->advice,
        };
    }
}

static void add_evidence(struct scene_result *scene, const char *const *names)
{
    struct diagnosis *diagnosis = &scene->diagnosis;
    for (size_t i = 0; i < DIAGNOSIS_MAX_EVIDENCE && names[i]; i++) {
        struct metric_key key = {.metric = metric_find(names[i], NULL)};
        const struct figure *figure = measurement_find(&scene->measurement, key);
        if (figure && figure->value.present && diagnosis->evidence_count < DIAGNOSIS_MAX_EVIDENCE)
            diagnosis->evidence[diagnosis->evidence_count++] =
                (struct evidence){key.metric, figure->value.value};
    }
}

/* The host target */

enum help { HELPS_NO_MISS, HELPS_A_MISS, HELPS_WORST_MISS };

static enum help help_of(const struct pass_advice *advice, const struct scene_result *scene,
                         const struct limit *worst)
{
    const struct metric *metric = metric_find(advice->metric, NULL);
    if (worst && blamed_alike(worst->key.metric, metric))
        return HELPS_WORST_MISS;
    for (size_t i = 0; i < scene->check_count; i++)
        if (check_needs_improving(&scene->checks[i]) &&
            blamed_alike(scene->checks[i].limit->key.metric, metric))
            return HELPS_A_MISS;
    return HELPS_NO_MISS;
}

static void add_pass_fixes(struct scene_result *scene, struct pass_advice_list advice,
                           const struct limit *worst, enum help help)
{
    struct diagnosis *diagnosis = &scene->diagnosis;
    for (size_t i = 0; i < advice.count && diagnosis->fix_count < DIAGNOSIS_MAX_FIXES; i++)
        if (help_of(&advice.items[i], scene, worst) == help)
            diagnosis->fixes[diagnosis->fix_count++] = advice.items[i].fix;
}

static const char *summarize_passes(const struct measurement *measurement, struct arena *arena)
{
    struct aligned_passes passes = passes_align(NULL, NULL, measurement, arena);
    struct metric_key key = {.metric = metric_find("fragments_per_frame", NULL)};
    struct blame blame = passes_blame(&passes, key, arena);
    if (blame.count == 0)
        return "No pass is known to shade a fragment.";
    return arena_printf(arena, "The %s shades %.0f%% of a frame's fragments.",
                        pass_noun(measurement_find_pass(measurement, blame.items->pass), arena),
                        blame.items->share);
}

/*
 * The bound stays unknown, since a software renderer has none of a phone's bottlenecks. The first
 * fix is for the worst miss, if there is one.
 */
static void diagnose_passes(struct scene_result *scene, struct arena *arena)
{
    scene->diagnosis.summary = summarize_passes(&scene->measurement, arena);
    add_evidence(scene, CHOICES("render_passes", "draw_calls", "primitives_per_frame",
                                "fragments_per_frame", "overdraw", "cull_rate"));
    struct pass_advice_list advice = pass_advice_find(&scene->measurement, arena);
    const struct limit *worst = worst_unadvised(scene).limit;
    add_pass_fixes(scene, advice, worst, HELPS_WORST_MISS);
    add_budget_fixes(scene, 1, arena);
    add_pass_fixes(scene, advice, worst, HELPS_A_MISS);
    add_pass_fixes(scene, advice, worst, HELPS_NO_MISS);
    if (advice.count == 0)
        add_budget_fixes(scene, DIAGNOSIS_MAX_FIXES, arena);
}

void diagnose(struct scene_result *scene, struct arena *arena)
{
    struct diagnosis *diagnosis = &scene->diagnosis;
    *diagnosis =
        (struct diagnosis){.bound = BOUND_UNKNOWN, .summary = "The scene was not measured."};
    if (scene->error)
        return;
    if (scene->measurement.counted_by) {
        diagnose_passes(scene, arena);
        return;
    }

    const struct measurement *measurement = &scene->measurement;
    const struct bound_rule *busy = first_match(busy_rules, false, measurement);
    const struct bound_rule *rule = choose_rule(scene, busy != NULL);
    const struct compute_rule *compute = find_compute(rule->bound, busy != NULL, measurement);
    if (compute->part == COMPUTE_MOST)
        rule = &compute->rule;
    diagnosis->bound = rule->bound;
    diagnosis->compute = compute->part;
    diagnosis->summary = summarize(rule, busy, compute, measurement, arena);
    add_evidence(scene, rule->evidence);
    if (compute->part == COMPUTE_SOME)
        add_evidence(scene, compute->rule.evidence);
    /* The first fix is for the worst miss, which may have nothing to do with the bound. */
    const struct limit *worst = worst_unadvised(scene).limit;
    if (worst && !bound_explains(scene, worst->key.metric))
        add_budget_fixes(scene, 1, arena);
    size_t for_budgets = diagnosis->fix_count;
    if (!misses_only_footprint(scene))
        add_ranked_fixes(scene, arena);
    if (diagnosis->fix_count == for_budgets)
        add_budget_fixes(scene, DIAGNOSIS_MAX_FIXES, arena);
}
