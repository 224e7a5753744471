#include "report/headline.h"

#include "base/text.h"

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

static size_t count_scenes(const struct result *result, enum verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < result->scene_count; i++)
        count += !result->scenes[i].quarantine && result->scenes[i].verdict == verdict;
    return count;
}

static size_t count_broken_by_game(const struct result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->scene_count; i++) {
        enum cause cause = CAUSE_CAPTURE;
        count += !result->scenes[i].quarantine && scene_find_cause(&result->scenes[i], &cause) &&
                 cause == CAUSE_GAME;
    }
    return count;
}

static const char *outcome_text(const struct result *result, const struct coverage *coverage,
                                struct arena *arena)
{
    static const char *const outcomes[] = {
        [VERDICT_SKIPPED] = "had nothing to check",
        [VERDICT_PASS] = "passed",
        [VERDICT_WARN] = "passed with warnings",
        [VERDICT_ERROR] = "could not be measured",
        [VERDICT_FAIL] = "failed",
    };
    enum verdict verdict = result->verdict;
    if (!count_scenes(result, verdict)) {
        if (result->errors.count)
            return "the run is incomplete";
        if (!result->scene_count)
            return "nothing was checked";
        if (coverage->quarantined == result->scene_count)
            return "nothing counted, as every scene is quarantined";
        /* The warning is that of a quarantined scene. */
        verdict = VERDICT_PASS;
    }
    return arena_printf(arena, "%zu of %zu scene%s %s", count_scenes(result, verdict),
                        result->scene_count, result->scene_count == 1 ? "" : "s",
                        outcomes[verdict]);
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

const char *result_headline(const struct result *result, struct arena *arena)
{
    struct coverage coverage = coverage_of(result);
    struct text_list parts = {0};
    text_list_add(&parts, arena, outcome_text(result, &coverage, arena));
    add_origins(&parts, &coverage, arena);
    if (coverage.quarantined < result->scene_count) {
        if (coverage.quarantined)
            text_list_addf(&parts, arena, "%zu quarantined", coverage.quarantined);
        if (!coverage.counted && result->verdict <= VERDICT_WARN)
            text_list_add(&parts, arena, "nothing counted, as no figure had a limit or a baseline");
    }
    size_t broken = count_broken_by_game(result);
    if (broken)
        text_list_addf(&parts, arena, "the game is at fault in %zu", broken);
    if (result_uncompared(result))
        text_list_addf(&parts, arena, "%zu of %zu series not compared with the history",
                       result_uncompared(result), coverage.series);
    if (coverage.accepted)
        text_list_addf(&parts, arena, "%zu regression%s accepted", coverage.accepted,
                       coverage.accepted == 1 ? "" : "s");
    for (size_t i = 0; i < result->caveats.count; i++)
        text_list_add(&parts, arena, result->caveats.items[i]);
    return text_list_join(parts, "; ", arena);
}
