#include "verdict/limits.h"

#include <math.h>

#include "base/nearest.h"
#include "verdict/pass_wording.h"

enum { MOST_PASSES_LISTED = 20 };

static struct optional share_used(double value, struct edge edge)
{
    if (edge.value == 0)
        return (struct optional){0};
    return optional_of(1 + edge_harm(edge, edge.value, value) / fabs(edge.value));
}

static const char *describe(const struct check *check, double value, struct edge edge,
                            struct arena *arena)
{
    const struct limit *limit = check->limit;
    enum unit unit = limit->key.metric->unit;
    bool crossed = edge_is_crossed(edge, value);
    int digits = crossed ? digits_to_tell_apart(value, edge.value, unit) : 3;
    digits += limit->is_auto && digits == 3; /* so that it can be checked against the profile */
    double distance = fabs(value - edge.value);
    const char *amount =
        unit == UNIT_PERCENT
            ? arena_printf(arena, "%s points", quantity_format(distance, UNIT_NUMBER).text)
            : arena_strdup(arena, quantity_format(distance, unit).text);
    if (edge.value != 0)
        amount = arena_printf(arena, "%s (%s)", amount, margin_text(value, edge.value, arena));
    return arena_printf(arena, "%s is %s: %s %s the %s%s of %s (%s:%d)",
                        check_subject(check, arena),
                        quantity_format_digits(value, unit, digits).text, amount,
                        crossed == edge.is_floor ? "under" : "over", limit->is_auto ? "auto " : "",
                        edge.noun, quantity_format_digits(edge.value, unit, digits).text,
                        limit->position.file, limit->position.line);
}

static void judge_value(struct check *check, double value, struct arena *arena)
{
    const struct limit *limit = check->limit;
    struct edge edge = {0};
    struct edge warning = limit_warning_edge(limit);
    bool bounded = limit_nearest_edge(limit, value, &edge);
    check->value = optional_of(value);
    check->verdict = VERDICT_PASS;
    if (bounded)
        check->used = share_used(value, edge);

    if (bounded && edge_is_crossed(edge, value)) {
        check->verdict = VERDICT_FAIL;
    } else if (limit->warn.present && edge_is_crossed(warning, value)) {
        check->verdict = VERDICT_WARN;
        edge = warning;
    } else if (!bounded && limit->warn.present) {
        edge = warning;
    } else if (!bounded) {
        check->message =
            arena_printf(arena, "%s is %s: watched, with no limit", check_subject(check, arena),
                         quantity_format(value, limit->key.metric->unit).text);
        return;
    }
    check->message = describe(check, value, edge, arena);
}

/* `reason` is the capture's own, or NULL where no capture of this device could have the metric. */
static void skip_uncountable(struct check *check, const struct profile *profile, const char *reason,
                             struct arena *arena)
{
    const struct metric *substitute = metric_substitute(check->limit->key.metric, &profile->gpu);
    if (profile->target != TARGET_HOST)
        reason = metric_uncountable_reason(&profile->gpu, arena);
    else if (!reason)
        reason = "a software renderer cannot tell what it would be on a phone";
    check->verdict = VERDICT_SKIPPED;
    check->substitute = substitute ? substitute->name : NULL;
    check->message = arena_printf(
        arena, "%s is skipped: %s%s%s", check_subject(check, arena), reason,
        substitute ? "; its nearest substitute is " : "",
        substitute ? figure_title((struct metric_key){.metric = substitute}, arena) : "");
}

/* `measurement` is the scene's, or that of the check's pass. */
static void judge_limit(struct check *check, const struct scene_result *scene,
                        const struct measurement *measurement, const struct own_metrics *own,
                        struct arena *arena)
{
    const struct limit *limit = check->limit;
    const struct figure *figure = scene->error ? NULL : measurement_find(measurement, limit->key);
    if (figure && figure->value.present && isfinite(figure->value.value)) {
        judge_value(check, figure->value.value, arena);
    } else if (!metric_is_countable(limit->key.metric, own, &scene->profile->gpu)) {
        skip_uncountable(check, scene->profile, NULL, arena);
    } else if (figure && figure->gap == GAP_UNCOUNTABLE) {
        skip_uncountable(check, scene->profile, figure->reason, arena);
    } else if (scene->error) {
        check->verdict = VERDICT_ERROR;
        check->message = scene->error;
    } else {
        bool excused = limit->optional && (!figure || figure->gap != GAP_FAULTY);
        check->verdict = excused ? VERDICT_SKIPPED : VERDICT_ERROR;
        if (measurement->froze && figure && figure->gap == GAP_FAULTY)
            check->cause = CAUSE_GAME;
        check->message =
            arena_printf(arena, "%s %s: %s (%s:%d)", check_subject(check, arena),
                         excused ? "is optional and skipped" : "was not measured",
                         figure && figure->reason ? figure->reason : "the capture lacks it",
                         limit->position.file, limit->position.line);
    }
}

static struct check *add_check(struct scene_result *scene, const struct limit *limit,
                               const char *pass, struct arena *arena)
{
    struct check *check = ARENA_PUSH_MOVING(arena, scene->checks, scene->check_count);
    *check = (struct check){.kind = CHECK_BUDGET,
                            .cause = scene->error_cause,
                            .name = limit->name,
                            .pass = pass,
                            .limit = limit};
    return check;
}

/* Render passes */

static const char *no_such_pass(const struct measurement *measurement, const char *typed,
                                struct arena *arena)
{
    struct text_list names = {0};
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; i < measurement->pass_count; i++) {
        nearest_offer(&nearest, measurement->passes[i].name);
        if (i < MOST_PASSES_LISTED)
            text_list_addf(&names, arena, "'%s'", measurement->passes[i].name);
    }
    if (measurement->pass_count > names.count)
        text_list_addf(&names, arena, "and %zu more", measurement->pass_count - names.count);
    return arena_printf(
        arena, "no frame has such a pass%s; the passes are %s",
        nearest_is_typo(&nearest) ? arena_printf(arena, " (did you mean '%s'?)", nearest.best) : "",
        text_list_join(names, ", ", arena));
}

/* The check of a limit that met no pass stands under the limit's own name or glob. */
static void judge_unmatched(struct check *check, const struct scene_result *scene,
                            struct arena *arena)
{
    const struct limit *limit = check->limit;
    const char *subject = check_subject(check, arena);
    if (scene->profile->target != TARGET_HOST) {
        check->verdict = VERDICT_SKIPPED;
        check->message = arena_printf(
            arena, "%s is skipped: only the host target counts passes one by one", subject);
    } else if (scene->error) {
        check->verdict = VERDICT_ERROR;
        check->message = scene->error;
    } else {
        check->verdict = limit->optional ? VERDICT_SKIPPED : VERDICT_ERROR;
        check->message =
            arena_printf(arena, "%s %s: %s (%s:%d)", subject,
                         limit->optional ? "is optional and skipped" : "was not measured",
                         no_such_pass(&scene->measurement, limit->pass, arena),
                         limit->position.file, limit->position.line);
    }
}

static bool is_overridden(const struct limit *limit, const struct scene_budget *budget,
                          const char *pass)
{
    const struct limit *end = budget->pass_limits + budget->pass_limit_count;
    for (const struct limit *later = limit + 1; later < end; later++)
        if (text_equal(later->name, limit->name) && text_matches_glob(pass, later->pass))
            return true;
    return false;
}

static void check_passes(struct scene_result *scene, const struct limit *limit,
                         const struct repeats *of_passes, const struct own_metrics *own,
                         struct arena *arena)
{
    bool matched = false;
    for (size_t i = 0; i < scene->measurement.pass_count; i++) {
        const struct pass_figures *pass = &scene->measurement.passes[i];
        if (!text_matches_glob(pass->name, limit->pass))
            continue;
        matched = true;
        if (is_overridden(limit, &scene->budget, pass->name))
            continue;
        struct check *check = add_check(scene, limit, pass->name, arena);
        judge_limit(check, scene, &pass->measurement, own, arena);
        if (check->value.present)
            check->spread = repeats_spread(&of_passes[i], limit->key, arena);
    }
    if (!matched)
        judge_unmatched(add_check(scene, limit, limit->pass, arena), scene, arena);
}

static const char *why_nothing_was_checked(const struct scene_result *scene)
{
    if (scene->error)
        return scene->error;
    if (scene->check_count == 0)
        return "no budget applies to this scene on this device, so nothing was checked; add one";
    return "every budget was skipped, so nothing was checked; add one that this GPU and capture "
           "can measure";
}

void limits_check(struct scene_result *scene, const struct repeats *repeats,
                  const struct own_metrics *own, struct arena *arena)
{
    for (size_t i = 0; i < scene->budget.limit_count; i++) {
        const struct limit *limit = &scene->budget.limits[i];
        struct check *check = add_check(scene, limit, NULL, arena);
        judge_limit(check, scene, &scene->measurement, own, arena);
        if (check->value.present)
            check->spread = repeats_spread(repeats, limit->key, arena);
    }
    const struct repeats *of_passes = repeats_of_passes(repeats, &scene->measurement, arena);
    for (size_t i = 0; i < scene->budget.pass_limit_count; i++)
        if (!scene->budget.pass_limits[i].off)
            check_passes(scene, &scene->budget.pass_limits[i], of_passes, own, arena);

    const struct check *worst = scene_worst_check(scene);
    if (!worst || worst->verdict == VERDICT_SKIPPED) {
        struct check check = {.kind = CHECK_CAPTURE,
                              .name = "capture",
                              .verdict = VERDICT_ERROR,
                              .cause = scene->error_cause,
                              .message = why_nothing_was_checked(scene)};
        *ARENA_PUSH(arena, scene->checks, scene->check_count) = check;
    }
}

void limits_blame_heat(struct scene_result *scene, struct arena *arena)
{
    for (size_t i = 0; scene_is_spoiled_by_heat(scene) && i < scene->check_count; i++) {
        struct check *check = &scene->checks[i];
        if (check->verdict != VERDICT_FAIL || !check->limit->key.metric->worsened_by_heat)
            continue;
        check->verdict = VERDICT_ERROR;
        check->cause = CAUSE_PHONE;
        check->accept_entry = NULL;
        check->message = arena_printf(arena,
                                      "the phone was throttled by heat, so this says nothing "
                                      "about the build; cool the phone and run again: %s",
                                      check->message);
    }
}
