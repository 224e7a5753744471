#include "report/outline.h"

#include <stdlib.h>

#include "report/headline.h"

/* Reading order */

static bool is_at_frame_cap(const struct check *check)
{
    return check->kind == CHECK_BUDGET && check->verdict == VERDICT_PASS &&
           metric_is_at_frame_cap(check->limit->key.metric, check->limit->is_auto,
                                  check->used.value);
}

static bool comes_before(const struct check *a, const struct check *b)
{
    if (a->verdict == b->verdict && a->origin.kind == b->origin.kind && a->used.present &&
        b->used.present && is_at_frame_cap(a) != is_at_frame_cap(b))
        return is_at_frame_cap(b);
    return check_is_worse(a, b);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    if (!a->scene->quarantine != !b->scene->quarantine)
        return a->scene->quarantine ? 1 : -1;
    if (comes_before(a->check, b->check))
        return -1;
    if (comes_before(b->check, a->check))
        return 1;
    if (a->scene != b->scene)
        return a->scene < b->scene ? -1 : 1;
    return (a->check > b->check) - (a->check < b->check);
}

struct finding *scene_findings(const struct scene_result *scene, struct arena *arena, size_t *count)
{
    struct finding *findings = arena_calloc(arena, scene->check_count, sizeof *findings);
    bool error_told = false;
    *count = 0;
    for (size_t i = 0; i < scene->check_count; i++) {
        struct finding finding = {scene, &scene->checks[i]};
        if (!finding_is_scene_error(&finding) || !error_told)
            findings[(*count)++] = finding;
        error_told |= finding_is_scene_error(&finding);
    }
    qsort(findings, *count, sizeof *findings, compare_findings);
    return findings;
}

static void order_findings(struct outline *outline)
{
    const struct result *result = outline->result;
    for (size_t i = 0; i < result->scene_count; i++) {
        size_t count = 0;
        const struct finding *own = scene_findings(&result->scenes[i], outline->arena, &count);
        for (size_t j = 0; j < count; j++) {
            *ARENA_PUSH(outline->arena, outline->findings, outline->finding_count) = own[j];
            outline->problem_count +=
                !own[j].scene->quarantine && verdict_is_problem(own[j].check->verdict);
        }
    }
    if (outline->findings)
        qsort(outline->findings, outline->finding_count, sizeof *outline->findings,
              compare_findings);
}

static void order_scenes(struct outline *outline)
{
    const struct result *result = outline->result;
    bool *placed = arena_calloc(outline->arena, result->scene_count, sizeof *placed);
    outline->scenes = arena_calloc(outline->arena, result->scene_count, sizeof *outline->scenes);
    size_t count = 0;
    for (size_t i = 0; i < outline->finding_count; i++) {
        const struct scene_result *scene = outline->findings[i].scene;
        if (!placed[scene - result->scenes])
            outline->scenes[count++] = scene;
        placed[scene - result->scenes] = true;
        if (i < outline->problem_count)
            outline->problem_scene_count = count;
    }
    for (size_t i = 0; i < result->scene_count; i++)
        if (!placed[i])
            outline->scenes[count++] = &result->scenes[i];
}

/* The result in a few words */

/* Of checks alone: the headline counts the scenes that were not measured. */
static const char *make_tally(const struct result *result, struct arena *arena)
{
    size_t counts[VERDICT_FAIL + 1] = {0};
    size_t quarantined = 0;
    for (size_t i = 0; i < result->scene_count; i++) {
        const struct scene_result *scene = &result->scenes[i];
        for (size_t j = 0; j < scene->check_count && !scene->error; j++)
            ++*(scene->quarantine ? &quarantined : &counts[scene->checks[j].verdict]);
    }
    const char *tally = "";
    for (int verdict = VERDICT_FAIL; verdict >= VERDICT_SKIPPED; verdict--)
        if (counts[verdict])
            tally = arena_printf(arena, "%s, %zu %s", tally, counts[verdict],
                                 verdict_after_count((enum verdict)verdict, counts[verdict]));
    if (quarantined)
        tally = arena_printf(arena, "%s, %zu quarantined", tally, quarantined);
    return *tally ? tally + 2 : "none";
}

static void list_uncounted(struct outline *outline, const struct finding *finding)
{
    const struct check *check = finding->check;
    if (check->verdict != VERDICT_SKIPPED || check->kind != CHECK_BUDGET)
        return;
    const struct measurement *figures = finding_measurement(finding);
    const struct figure *figure = figures ? measurement_find(figures, check->limit->key) : NULL;
    if (!check->substitute && !(figure && figure->gap == GAP_UNCOUNTABLE))
        return;
    struct arena *arena = outline->arena;
    const char *counter = scene_is_on_host(finding->scene) ? "a software renderer" : "its GPU";
    const char *instead =
        check->substitute
            ? arena_printf(arena, "the nearest metric that %s can count is %s", counter,
                           metric_title(metric_find(check->substitute, NULL), arena))
            : arena_printf(arena, "%s counts nothing like it", counter);
    const struct profile *profile = finding->scene->profile;
    if (!check->substitute && profile && profile->gpu.set & SETS_RAW)
        instead = "no counter of its GPU is known for it";
    const char *line = arena_printf(arena, "%s on %s: %s", figure_title(check->limit->key, arena),
                                    finding->scene->key.device, instead);
    text_list_add_once(&outline->uncounted, outline->arena, line);
}

const char *fixed_text(const struct finding *finding, struct arena *arena)
{
    return arena_printf(arena, "%s in %s on %s (now %s) is %s", finding_label(finding, arena),
                        finding->scene->key.scene, finding->scene->key.device,
                        check_value_text(finding->check, arena), finding->check->origin.text);
}

struct finding_group outline_problems(const struct outline *outline)
{
    return (struct finding_group){outline->findings, outline->problem_count};
}

struct text_list outline_hidden_errors(const struct outline *outline)
{
    struct text_list lines = {0};
    for (size_t i = 0; i < outline->unmeasured_count; i++)
        if (outline->result->verdict == VERDICT_FAIL)
            text_list_addf(&lines, outline->arena, "%s: %s", outline->unmeasured[i].place,
                           outline->unmeasured[i].why);
    return lines;
}

void outline_make(struct outline *outline, const struct result *result, struct arena *arena)
{
    *outline = (struct outline){
        .result = result,
        .arena = arena,
        .title = result->title ? result->title : "gfxbudget",
        .tally = make_tally(result, arena),
        .headline = result_headline(result, arena),
        .caveats = result_host_caveats(result, arena),
    };
    order_findings(outline);
    order_scenes(outline);
    outline->unmeasured =
        problems_unmeasured(outline_problems(outline), arena, &outline->unmeasured_count);
    for (size_t i = 0; i < outline->finding_count; i++) {
        const struct finding *finding = &outline->findings[i];
        list_uncounted(outline, finding);
        if (finding->check->accept_entry && finding->check->verdict == VERDICT_FAIL)
            outline->accept_command = result->accept_command;
        if (finding->check->origin.kind == ORIGIN_FIXED && !finding->scene->quarantine)
            *ARENA_PUSH(arena, outline->fixed, outline->fixed_count) = *finding;
    }
}
