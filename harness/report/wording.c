#include "report/wording.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "text/date.h"
#include "verdict/margin.h"

static const struct {
    const char *label;
    const char *sign;
    const char *one; /* after a count */
    const char *many;
} verdict_words[] = {
    [VERDICT_SKIPPED] = {"SKIP", "–", "skipped", "skipped"},
    [VERDICT_PASS] = {"PASS", "✓", "passed", "passed"},
    [VERDICT_WARN] = {"WARN", "▲", "warning", "warnings"},
    [VERDICT_ERROR] = {"ERROR", "?", "not measured", "not measured"},
    [VERDICT_FAIL] = {"FAIL", "✗", "failed", "failed"},
};

bool verdict_is_problem(enum verdict verdict)
{
    return verdict >= VERDICT_WARN;
}

const char *verdict_label(enum verdict verdict)
{
    return verdict_words[verdict].label;
}

const char *verdict_sign(enum verdict verdict)
{
    return verdict_words[verdict].sign;
}

const char *verdict_after_count(enum verdict verdict, size_t count)
{
    return count == 1 ? verdict_words[verdict].one : verdict_words[verdict].many;
}

/* One check in a few words */

const char *metric_title(const struct metric *metric, struct arena *arena)
{
    return figure_title((struct metric_key){.metric = metric}, arena);
}

const char *check_label(const struct check *check, struct arena *arena)
{
    static const char *const suffixes[] = {[CHECK_BUDGET] = "",
                                           [CHECK_REGRESSION] = " regression",
                                           [CHECK_COMPARISON] = " comparison"};
    if (check->kind == CHECK_CAPTURE)
        return check->name;
    return arena_printf(arena, "%s%s%s", figure_title(check->limit->key, arena),
                        suffixes[check->kind],
                        check->pass ? arena_printf(arena, " in '%s'", check->pass) : "");
}

const struct measurement *finding_measurement(const struct finding *finding)
{
    const struct measurement *whole = &finding->scene->measurement;
    if (!finding->check->pass)
        return whole;
    const struct pass_figures *pass = measurement_find_pass(whole, finding->check->pass);
    return pass ? &pass->measurement : NULL;
}

bool finding_is_scene_error(const struct finding *finding)
{
    return finding->scene->error && finding->check->verdict == VERDICT_ERROR;
}

const char *finding_label(const struct finding *finding, struct arena *arena)
{
    return finding_is_scene_error(finding) ? "capture" : check_label(finding->check, arena);
}

const char *finding_message(const struct finding *finding)
{
    const char *message =
        finding_is_scene_error(finding) ? finding->scene->error : finding->check->message;
    return message ? message : "";
}

const char *finding_origin(const struct finding *finding)
{
    return finding->scene->shows_origins ? origin_name(finding->check->origin.kind) : NULL;
}

const char *finding_verdict_text(const struct finding *finding, struct arena *arena)
{
    const char *label = verdict_label(finding->check->verdict);
    const char *origin = finding_origin(finding);
    return origin ? arena_printf(arena, "%s (%s)", label, origin) : label;
}

/* A figure that equals its limit on paper may differ from it by this share. */
#define ROUNDING 1e-12

static bool reads_as(double value, struct optional bound, enum unit unit, int digits)
{
    return bound.present && fabs(bound.value - value) > ROUNDING * fabs(value) &&
           text_equal(quantity_format_digits(value, unit, digits).text,
                      quantity_format_digits(bound.value, unit, digits).text);
}

/* As many digits as it takes to tell the value from its limit. */
static const char *check_quantity(const struct check *check, double value, struct arena *arena)
{
    enum { USUAL_DIGITS = 4, MOST_DIGITS = 9 };
    enum unit unit = check->limit->key.metric->unit;
    int digits = USUAL_DIGITS;
    while (digits < MOST_DIGITS && check->value.present &&
           (reads_as(check->value.value, check->limit->min, unit, digits) ||
            reads_as(check->value.value, check->limit->max, unit, digits) ||
            reads_as(check->value.value, check->limit->warn, unit, digits)))
        digits++;
    return arena_strdup(arena, quantity_format_digits(value, unit, digits).text);
}

const char *check_value_text(const struct check *check, struct arena *arena)
{
    return check->value.present && check->limit ? check_quantity(check, check->value.value, arena)
                                                : "";
}

const char *finding_limit_text(const struct finding *finding, struct arena *arena)
{
    const struct check *check = finding->check;
    const struct limit *limit = check->limit;
    if (limit && check->baseline.present)
        return arena_printf(arena, "baseline %s",
                            check_quantity(check, check->baseline.level, arena));
    if (!limit || check->kind != CHECK_BUDGET || finding_is_scene_error(finding))
        return "";
    const char *min = limit->min.present ? check_quantity(check, limit->min.value, arena) : NULL;
    const char *max = limit->max.present ? check_quantity(check, limit->max.value, arena) : NULL;
    if (check_is_past_warning(check) || (limit->warn.present && !min && !max))
        return arena_printf(arena, "warn %s", check_quantity(check, limit->warn.value, arena));
    if (min && max)
        return arena_printf(arena, "%s to %s", min, max);
    if (min || max)
        return arena_printf(arena, "%s %s", min ? "min" : "max", min ? min : max);
    return "watch";
}

const char *percent_text(double fraction, struct arena *arena)
{
    double percent = fabs(fraction) > ROUNDING ? 100 * fabs(fraction) : 0;
    if (percent > 0 && percent < 0.05)
        return "<0.1%";
    return arena_printf(arena, "%.*f%%", percent > 0 && percent < 9.95, percent);
}

const char *check_margin_text(const struct check *check, struct arena *arena)
{
    struct optional reference = check_reference(check);
    double value = check->value.value;
    if (!reference.present || reference.value == 0)
        return "";
    if (check->kind != CHECK_BUDGET)
        return arena_printf(arena, "%+.1f%%",
                            100 * (value - reference.value) / fabs(reference.value));
    const char *side = value < reference.value ? "under" : "over";
    return arena_printf(arena, "%s %s", margin_text(value, reference.value, arena),
                        check->verdict == VERDICT_PASS ? "left" : side);
}

bool scene_is_diagnosed(const struct scene_result *scene)
{
    return !scene->error && scene->diagnosis.summary;
}

bool scene_is_on_host(const struct scene_result *scene)
{
    return scene->profile && scene->profile->target == TARGET_HOST;
}

static const char *diagnosis_label(const struct diagnosis *diagnosis)
{
    const struct bound_words *words = &bound_words[diagnosis->bound];
    if (diagnosis->compute == COMPUTE_MOST)
        return "compute-bound";
    return diagnosis->compute == COMPUTE_SOME ? words->label_with_compute : words->label;
}

const char *scene_bound_label(const struct scene_result *scene)
{
    enum bound bound = scene->diagnosis.bound;
    return scene_is_on_host(scene) && bound == BOUND_UNKNOWN ? NULL
                                                             : diagnosis_label(&scene->diagnosis);
}

const char *diagnosis_heading(const struct scene_result *scene, struct arena *arena)
{
    const char *bound = scene_bound_label(scene);
    return bound ? arena_printf(arena, "Diagnosis (%s)", bound) : "Diagnosis";
}

const char *scene_serial(const struct scene_result *scene)
{
    return scene_is_on_host(scene) ? NULL : scene->phone.serial;
}

const char *frame_layers_text(const struct measurement *measurement, struct arena *arena)
{
    enum { SHOWN_LAYERS = 4 };
    struct text_list layers = measurement->frame_layers;
    if (layers.count == 0)
        return NULL;
    const char *shown = text_list_join(text_list_first(layers, SHOWN_LAYERS), ", then ", arena);
    return layers.count > SHOWN_LAYERS
               ? arena_printf(arena, "%s, then %zu more", shown, layers.count - SHOWN_LAYERS)
               : shown;
}

const char *model_caveat(const struct metric *metric, struct arena *arena)
{
    return arena_printf(arena, "%s is a model of a tile-based GPU, and not a measurement.",
                        metric->name);
}

struct text_list result_host_caveats(const struct result *result, struct arena *arena)
{
    struct text_list methods = {0};
    struct text_list models = {0};
    for (size_t i = 0; i < result->scene_count; i++) {
        const struct measurement *measurement = &result->scenes[i].measurement;
        if (!measurement->counted_by)
            continue;
        text_list_add_once(&methods, arena, measurement->counted_by);
        for (size_t j = 0; j < measurement->figure_count; j++)
            if (measurement->figures[j].key.metric->is_model)
                text_list_add_once(&models, arena,
                                   model_caveat(measurement->figures[j].key.metric, arena));
    }
    struct text_list caveats = {0};
    if (methods.count)
        text_list_addf(
            &caveats, arena,
            "Counted by %s. Counts on a software renderer do not predict a phone's time.",
            text_list_join(methods, " and by ", arena));
    for (size_t i = 0; i < models.count; i++)
        text_list_add(&caveats, arena, models.items[i]);
    return caveats;
}

const char *cause_remark(enum cause cause)
{
    static const char *const remarks[] = {
        [CAUSE_CAPTURE] = "not measured",
        [CAUSE_FARM] = "not measured, cause: farm",
        [CAUSE_PHONE] = "not measured, cause: phone",
        [CAUSE_GAME] = "not measured, cause: game",
    };
    return remarks[cause];
}

const char *game_log_heading(const struct game_log *log)
{
    if (log->build == BUILD_BASELINE)
        return log->is_crash ? "The baseline build's crash" : "The end of the baseline build's log";
    return log->is_crash ? "The game's crash" : "The end of the game's log";
}

const char *scene_remark(const struct scene_result *scene)
{
    enum cause cause = CAUSE_CAPTURE;
    if (scene_find_cause(scene, &cause) && (scene->error || cause != CAUSE_CAPTURE) &&
        scene->verdict == VERDICT_ERROR)
        return cause_remark(cause);
    if (!scene->error && !scene_bound_label(scene))
        return "software renderer";
    return scene_is_diagnosed(scene) ? diagnosis_label(&scene->diagnosis) : "not measured";
}

const char *quarantine_text(const struct quarantine *quarantine, struct arena *arena)
{
    const char *text = "quarantined";
    if (quarantine->until.present)
        text = arena_printf(arena, "%s until %s", text,
                            date_format_day((int64_t)quarantine->until.value).text);
    return quarantine->reason ? arena_printf(arena, "%s: %s", text, quarantine->reason) : text;
}

const char *short_commit(const char *commit, struct arena *arena)
{
    enum { SHOWN_DIGITS = 10, HASH_DIGITS = 40 };
    return strspn(commit, "0123456789abcdef") >= HASH_DIGITS
               ? arena_strndup(arena, commit, SHOWN_DIGITS)
               : commit;
}

double sample_share(const struct measurement *measurement, uint64_t samples)
{
    return measurement->stack_samples ? 100.0 * (double)samples / (double)measurement->stack_samples
                                      : 0;
}

bool figure_is_faulty(const struct figure *figure)
{
    return !figure->value.present && figure->gap == GAP_FAULTY && figure->reason &&
           metric_key_is_plain(figure->key);
}
