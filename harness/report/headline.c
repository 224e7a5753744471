#include "report/headline.h"

#include "base/text.h"
#include "report/groups.h"

struct coverage {
    size_t series;                  /* budgeted or watched, and measured */
    size_t compared;                /* of those, with the history */
    size_t accepted;                /* checks that pass by an entry */
    size_t counted;                 /* checks that could have changed the verdict */
    size_t quarantined;             /* scenes */
    size_t origins[ORIGIN_NEW + 1]; /* checks */
};

static bool can_object(const struct check *check)
{
    const struct limit *limit = check->limit;
    if (check->kind != CHECK_BUDGET)
        return check->baseline.present;
    return check->value.present &&
           (limit->min.present || limit->max.present || limit->warn.present);
}

static struct coverage coverage_of(const struct result *result)
{
    struct coverage coverage = {0};
    for (size_t i = 0; i < result->scene_count; i++) {
        const struct scene_result *scene = &result->scenes[i];
        coverage.quarantined += scene->quarantine != NULL;
        for (size_t j = 0; j < scene->check_count; j++) {
            const struct check *check = &scene->checks[j];
            coverage.series += check->kind == CHECK_BUDGET && check->value.present;
            coverage.compared += check->kind == CHECK_REGRESSION && check->baseline.present;
            coverage.accepted += check->acceptance != NULL;
            coverage.origins[check->origin.kind] += !scene->quarantine;
            coverage.counted += !scene->quarantine && can_object(check);
        }
    }
    return coverage;
}

size_t result_uncompared(const struct result *result)
{
    struct coverage coverage = coverage_of(result);
    return result->against_history ? coverage.series - coverage.compared : 0;
}

/* Some of a run's results. A scene is one scene, however many devices it is on. */
struct extent {
    struct text_list scenes;
    struct text_list devices;
};

struct extents {
    struct extent all, quarantined, broken_by_game;
    struct extent by_verdict[VERDICT_FAIL + 1];
};

static void extend(struct extent *extent, const struct scene_result *scene, struct arena *arena)
{
    text_list_add_once(&extent->scenes, arena, scene->key.scene);
    text_list_add_once(&extent->devices, arena, scene->key.device);
}

static struct extents extents_of(const struct result *result, struct arena *arena)
{
    struct extents extents = {0};
    for (size_t i = 0; i < result->scene_count; i++) {
        const struct scene_result *scene = &result->scenes[i];
        extend(&extents.all, scene, arena);
        extend(scene->quarantine ? &extents.quarantined : &extents.by_verdict[scene->verdict],
               scene, arena);
        enum cause cause = CAUSE_CAPTURE;
        if (!scene->quarantine && scene_find_cause(scene, &cause) && cause == CAUSE_GAME)
            extend(&extents.broken_by_game, scene, arena);
    }
    return extents;
}

/* "2" in a run on one device, and otherwise "2 scenes on 3 devices". */
static const char *extent_text(struct extent part, struct extent all, struct arena *arena)
{
    if (all.devices.count == 1)
        return arena_printf(arena, "%zu", part.scenes.count);
    return arena_printf(arena, "%s on %s", count_of((double)part.scenes.count, "scene", arena),
                        device_list_text(part.devices, arena));
}

static const char *outcome_text(const struct result *result, const struct coverage *coverage,
                                const struct extents *extents, struct arena *arena)
{
    static const char *const outcomes[] = {
        [VERDICT_SKIPPED] = "had nothing to check",
        [VERDICT_PASS] = "passed",
        [VERDICT_WARN] = "passed with warnings",
        [VERDICT_ERROR] = "could not be measured",
        [VERDICT_FAIL] = "failed",
    };
    enum verdict verdict = result->verdict;
    if (!extents->by_verdict[verdict].scenes.count) {
        if (result->errors.count)
            return "the run is incomplete";
        if (!result->scene_count)
            return "nothing was checked";
        if (coverage->quarantined == result->scene_count)
            return "nothing counted, as every scene is quarantined";
        /* The warning is that of a quarantined scene. */
        verdict = VERDICT_PASS;
    }
    struct extent part = extents->by_verdict[verdict];
    const char *text = arena_printf(arena, "%zu of %s %s", part.scenes.count,
                                    count_of((double)extents->all.scenes.count, "scene", arena),
                                    outcomes[verdict]);
    return extents->all.devices.count > 1
               ? arena_printf(arena, "%s on %s", text, device_list_text(part.devices, arena))
               : text;
}

/* Where all is new, the outcome says it. */
static void add_origins(struct text_list *parts, const struct coverage *coverage,
                        struct arena *arena)
{
    const size_t *counts = coverage->origins;
    if (!counts[ORIGIN_INHERITED] && !counts[ORIGIN_FIXED])
        return;
    struct text_list tally = {0};
    text_list_addf(&tally, arena, "%s new problem%s",
                   counts[ORIGIN_NEW] ? arena_printf(arena, "%zu", counts[ORIGIN_NEW]) : "no",
                   counts[ORIGIN_NEW] == 1 ? "" : "s");
    for (enum origin origin = ORIGIN_INHERITED; origin >= ORIGIN_FIXED; origin--)
        if (counts[origin])
            text_list_addf(&tally, arena, "%zu %s", counts[origin], origin_name(origin));
    text_list_add(parts, arena, text_list_join(tally, ", ", arena));
}

struct text_list result_headline_parts(const struct result *result, struct arena *arena)
{
    struct coverage coverage = coverage_of(result);
    struct extents extents = extents_of(result, arena);
    struct text_list parts = {0};
    text_list_add(&parts, arena, outcome_text(result, &coverage, &extents, arena));
    struct extent unmeasured = extents.by_verdict[VERDICT_ERROR];
    if (result->verdict == VERDICT_FAIL && unmeasured.scenes.count)
        text_list_addf(&parts, arena, "%s not measured",
                       extent_text(unmeasured, extents.all, arena));
    add_origins(&parts, &coverage, arena);
    if (coverage.quarantined < result->scene_count) {
        if (coverage.quarantined)
            text_list_addf(&parts, arena, "%s quarantined",
                           extent_text(extents.quarantined, extents.all, arena));
        if (!coverage.counted && result->verdict <= VERDICT_WARN)
            text_list_add(&parts, arena, "nothing counted, as no figure had a limit or a baseline");
    }
    if (extents.broken_by_game.scenes.count)
        text_list_addf(&parts, arena, "the game is at fault in %s",
                       extent_text(extents.broken_by_game, extents.all, arena));
    if (result_uncompared(result))
        text_list_addf(&parts, arena, "%zu of %zu series not compared with the history",
                       result_uncompared(result), coverage.series);
    if (coverage.accepted)
        text_list_addf(&parts, arena, "%zu regression%s accepted", coverage.accepted,
                       coverage.accepted == 1 ? "" : "s");
    for (size_t i = 0; i < result->caveats.count; i++)
        text_list_add(&parts, arena, result->caveats.items[i]);
    return parts;
}

const char *result_headline(const struct result *result, struct arena *arena)
{
    return text_list_join(result_headline_parts(result, arena), "; ", arena);
}
