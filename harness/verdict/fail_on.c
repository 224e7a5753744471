#include "verdict/fail_on.h"

#include "verdict/origin.h"

/* A comparison outside CI, which has no branch and records nothing, is that of a change too. */
static bool judges_a_change(const struct scene_result *scene, const struct judge_request *request)
{
    const struct build_identity *identity = &request->identity;
    return identity->target_branch ||
           (scene->baseline.is_planned && !identity->branch && !request->will_record);
}

static void settle_check(struct check *check, const struct scene_result *scene,
                         const struct judge_request *request, struct arena *arena)
{
    struct check_origin *origin = &check->origin;
    if (check->verdict == VERDICT_ERROR || !check->limit || !check->value.present) {
        *origin = (struct check_origin){0};
        return;
    }
    if (!origin->is_found)
        origin_find(check, scene, &(struct origin_history){0}, request->budget, arena);
    if (origin->text)
        check->message = arena_printf(arena, "%s; %s", check->message, origin->text);
    if (origin->text && check->detail)
        check->detail = arena_printf(arena, "%s; %s", check->detail, origin->text);
    origin->is_excused = check->verdict == VERDICT_FAIL && origin->kind == ORIGIN_INHERITED &&
                         request->budget->fail_on_new && judges_a_change(scene, request);
    if (origin->is_excused)
        check->verdict = VERDICT_WARN;
}

/* Why `fail_on: new` did not help, where a setting of the run is the reason. */
static const char *advice_for(const struct check *check, const struct scene_result *scene,
                              const struct judge_request *request)
{
    if (check->verdict != VERDICT_FAIL || !request->budget->fail_on_new)
        return NULL;
    if (check->origin.kind == ORIGIN_INHERITED && scene->baseline.is_planned)
        return "inherited problems fail this run, as 'fail_on: new' is for pull requests; if it is "
               "one, give --target-branch";
    if (request->identity.target_branch && !request->history_path && !scene->baseline.is_planned)
        return "every problem counts as new, as 'fail_on: new' has neither --history nor a "
               "baseline build to look at";
    return NULL;
}

void fail_on_apply(struct result *result, const struct judge_request *request, struct arena *arena)
{
    for (size_t i = 0; i < result->scene_count; i++) {
        struct scene_result *scene = &result->scenes[i];
        scene->shows_origins |= scene->baseline.is_planned;
        for (size_t j = 0; j < scene->check_count; j++) {
            settle_check(&scene->checks[j], scene, request, arena);
            const char *advice = advice_for(&scene->checks[j], scene, request);
            if (advice)
                text_list_add_once(&result->notes, arena, advice);
        }
    }
}
