#include "verdict/result.h"

#include "base/text.h"
#include "verdict/margin.h"

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_SKIPPED] = "skipped", [VERDICT_PASS] = "pass", [VERDICT_WARN] = "warn",
        [VERDICT_ERROR] = "error",     [VERDICT_FAIL] = "fail",
    };
    return names[verdict];
}

const char *check_kind_name(enum check_kind kind)
{
    static const char *const names[] = {
        [CHECK_BUDGET] = "budget",
        [CHECK_REGRESSION] = "regression",
        [CHECK_COMPARISON] = "comparison",
        [CHECK_CAPTURE] = "capture",
    };
    return names[kind];
}

struct scene_key check_key(const struct scene_result *scene, const struct check *check)
{
    return (struct scene_key){scene->key.device, scene->key.scene, check->pass};
}

const char *pass_change_name(enum pass_change change)
{
    static const char *const names[] = {[PASS_GREW] = "grew",
                                        [PASS_SHRANK] = "shrank",
                                        [PASS_APPEARED] = "appeared",
                                        [PASS_VANISHED] = "vanished"};
    return names[change];
}

const struct bound_words bound_words[] = {
    [BOUND_UNKNOWN] = {"unknown", "bound unknown", NULL},
    [BOUND_NONE] = {"none", "no bottleneck", NULL},
    [BOUND_FRAGMENT] = {"fragment", "fragment-bound", "compute- and fragment-bound"},
    [BOUND_VERTEX] = {"vertex", "vertex-bound", "compute- and vertex-bound"},
    [BOUND_BANDWIDTH] = {"bandwidth", "bandwidth-bound", NULL},
    [BOUND_CPU] = {"cpu", "CPU-bound", NULL},
    [BOUND_THERMAL] = {"thermal", "thermal-bound", NULL},
};

const char *origin_name(enum origin origin)
{
    static const char *const names[] = {
        [ORIGIN_FIXED] = "fixed", [ORIGIN_INHERITED] = "inherited", [ORIGIN_NEW] = "new"};
    return names[origin];
}

bool check_is_failing(const struct check *check)
{
    return check->verdict == VERDICT_FAIL || check->origin.is_excused;
}

struct check *scene_find_check(const struct scene_result *scene, enum check_kind kind,
                               const struct check *like)
{
    for (size_t i = 0; i < scene->check_count; i++) {
        struct check *check = &scene->checks[i];
        if (check->kind == kind && check->limit == like->limit &&
            text_equal(check->pass, like->pass))
            return check;
    }
    return NULL;
}

struct optional scene_confirming_value(const struct scene_result *scene, size_t index,
                                       const char *pass, struct metric_key key)
{
    const struct measurement *capture = &scene->confirmations[index];
    const struct pass_figures *of_pass = pass ? measurement_find_pass(capture, pass) : NULL;
    if (!text_equal(capture->counted_by, scene->measurement.counted_by) || (pass && !of_pass))
        return (struct optional){0};
    const struct figure *figure = measurement_find(of_pass ? &of_pass->measurement : capture, key);
    return figure ? figure->value : (struct optional){0};
}

/* A large regression is confirmed sooner than a small one, and must not sink below it for that. */
static enum origin urgency(const struct check *check)
{
    bool is_recent = check->kind == CHECK_REGRESSION && check->origin.kind == ORIGIN_INHERITED;
    return is_recent ? ORIGIN_NEW : check->origin.kind;
}

bool check_is_worse(const struct check *a, const struct check *b)
{
    if (a->verdict != b->verdict)
        return a->verdict > b->verdict;
    if (urgency(a) != urgency(b))
        return urgency(a) > urgency(b);
    if (a->verdict >= VERDICT_WARN)
        return check_margin(a) > check_margin(b);
    if (a->used.present != b->used.present)
        return a->used.present;
    return a->used.present && a->used.value > b->used.value;
}

bool check_needs_improving(const struct check *check)
{
    const struct limit *limit = check->limit;
    if (!limit || !check->value.present ||
        (check->verdict != VERDICT_FAIL && check->verdict != VERDICT_WARN))
        return false;
    bool too_high = !limit->warn_below;
    if (check->kind != CHECK_BUDGET)
        too_high = check->value.value > check->baseline.level;
    else if (check_is_failing(check))
        too_high = limit->max.present && check->value.value > limit->max.value;
    return too_high == (limit->key.metric->worse == WORSE_HIGHER);
}

const char *check_advice(const struct check *check, const struct diagnosis *diagnosis)
{
    const char *advice = check_needs_improving(check) ? check->limit->key.metric->advice : NULL;
    for (size_t i = 0; i < diagnosis->fix_count; i++)
        if (diagnosis->fixes[i].advice == advice)
            return NULL;
    return advice && *advice ? advice : NULL;
}

bool scene_is_spoiled_by_heat(const struct scene_result *scene)
{
    return scene->throttled && !scene->measurement.soak;
}

const struct check *scene_worst_check(const struct scene_result *scene)
{
    const struct check *worst = NULL;
    for (size_t i = 0; i < scene->check_count; i++)
        if (!worst || check_is_worse(&scene->checks[i], worst))
            worst = &scene->checks[i];
    return worst;
}

bool scene_find_cause(const struct scene_result *scene, enum cause *cause)
{
    bool found = scene->error || scene->verdict == VERDICT_ERROR;
    *cause = scene->error_cause;
    for (size_t i = 0; i < scene->check_count; i++) {
        const struct check *check = &scene->checks[i];
        found |= check->verdict == VERDICT_ERROR;
        if (check->verdict == VERDICT_ERROR && check->cause > *cause)
            *cause = check->cause;
    }
    return found;
}

/* The errors of the run as a whole are about its files and history, or an interruption. */
bool result_find_cause(const struct result *result, enum cause *cause)
{
    bool found = result->errors.count > 0 || result->verdict == VERDICT_ERROR;
    *cause = CAUSE_CAPTURE;
    for (size_t i = 0; i < result->scene_count; i++) {
        enum cause own = CAUSE_CAPTURE;
        if (result->scenes[i].quarantine || !scene_find_cause(&result->scenes[i], &own))
            continue;
        found = true;
        *cause = own > *cause ? own : *cause;
    }
    return found;
}

static enum verdict worse_of(enum verdict a, enum verdict b)
{
    return a > b ? a : b;
}

void result_settle(struct result *result)
{
    bool nothing_measured = result->scene_count == 0;
    result->verdict = result->errors.count > 0 || nothing_measured ? VERDICT_ERROR : VERDICT_PASS;
    bool all_quarantined = true;
    for (size_t i = 0; i < result->scene_count; i++) {
        struct scene_result *scene = &result->scenes[i];
        all_quarantined = all_quarantined && scene->quarantine;
        const struct check *worst = scene_worst_check(scene);
        scene->verdict = worse_of(scene->error ? VERDICT_ERROR : VERDICT_PASS,
                                  worst ? worst->verdict : VERDICT_PASS);
        /* Quarantine keeps the build green, but the trouble must stay in sight. */
        bool muted = scene->quarantine && scene->verdict > VERDICT_WARN;
        result->verdict = worse_of(result->verdict, muted ? VERDICT_WARN : scene->verdict);
    }
    if (all_quarantined)
        result->verdict = worse_of(result->verdict, VERDICT_WARN);
}

void result_add_error(struct result *result, struct arena *arena, const char *message)
{
    text_list_add_once(&result->errors, arena, message);
    result->verdict = worse_of(result->verdict, VERDICT_ERROR);
}
