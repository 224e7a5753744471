#ifndef GFXBUDGET_REPORT_WORDING_H
#define GFXBUDGET_REPORT_WORDING_H

#include "verdict/pass_wording.h"

/* The words and figures that all reports use for the parts of a result. */

struct finding {
    const struct scene_result *scene;
    const struct check *check;
};

bool verdict_is_problem(enum verdict verdict);
/* "FAIL" */
const char *verdict_label(enum verdict verdict);
/* A sign that says the same as the colour: a cross, a tick. */
const char *verdict_sign(enum verdict verdict);
/* "warnings", as in "2 warnings". */
const char *verdict_after_count(enum verdict verdict, size_t count);

/* The figure_title of its overall value. */
const char *metric_title(const struct metric *metric, struct arena *arena);
/*
 * "overdraw", "overdraw regression" or "overdraw regression in 'shadows'". It names the JUnit case,
 * so it must never change.
 */
const char *check_label(const struct check *check, struct arena *arena);
/* The figures that the check is about: those of its pass, or of its scene. NULL without them. */
const struct measurement *finding_measurement(const struct finding *finding);
/* Whether the check only repeats that its whole scene could not be measured. */
bool finding_is_scene_error(const struct finding *finding);
/* Like check_label, but "capture" for a scene's error. */
const char *finding_label(const struct finding *finding, struct arena *arena);
const char *finding_message(const struct finding *finding);
/* "new", "inherited" or "fixed". NULL too where the run had nothing to tell them by. */
const char *finding_origin(const struct finding *finding);
/* "FAIL", or with an origin, "FAIL (new)". */
const char *finding_verdict_text(const struct finding *finding, struct arena *arena);

/* Each is "" where the check has none. */
const char *check_value_text(const struct check *check, struct arena *arena);
/* "max 3", "min 40%", "baseline 2.1" or "watch"; "warn 2" once it is past that level. */
const char *finding_limit_text(const struct finding *finding, struct arena *arena);
/* The size of a fraction, such as "2.5%" or "<0.1%". */
const char *percent_text(double fraction, struct arena *arena);
/* "6.7% over", "12% under" or "12% left" for a budget; "+8.1%" against a baseline. */
const char *check_margin_text(const struct check *check, struct arena *arena);
bool scene_is_diagnosed(const struct scene_result *scene);
bool scene_is_on_host(const struct scene_result *scene);
/* "vertex-bound". NULL on the host, where nothing is timed, unless the diagnosis names a bound. */
const char *scene_bound_label(const struct scene_result *scene);
/* "Diagnosis (vertex-bound)", or "Diagnosis". */
const char *diagnosis_heading(const struct scene_result *scene, struct arena *arena);
/* The phone's serial, or NULL. */
const char *scene_serial(const struct scene_result *scene);
/* The layers whose frames were measured, or NULL. */
const char *frame_layers_text(const struct measurement *measurement, struct arena *arena);
/* What the reader of host figures must know, once for the whole report; empty for phones. */
struct text_list result_host_caveats(const struct result *result, struct arena *arena);
/* Says what "(a model)" means. */
const char *model_caveat(const struct metric *metric, struct arena *arena);
/* "not measured, cause: game". The usual cause, the capture, goes without saying. */
const char *cause_remark(enum cause cause);
/* What the lines of a scene's log are: "The game's crash". */
const char *game_log_heading(const struct game_log *log);
/* Its bound, "software renderer", or the cause_remark of its error. */
const char *scene_remark(const struct scene_result *scene);
/* "quarantined until 2027-02-01: Swollen battery" */
const char *quarantine_text(const struct quarantine *quarantine, struct arena *arena);
/* A Git hash cut to ten digits; any other name stays whole. */
const char *short_commit(const char *commit, struct arena *arena);
/* Whether a metric has a source that cannot be trusted. True only for its overall value. */
bool figure_is_faulty(const struct figure *figure);
/* A function's samples as a percentage of the scene's. */
double sample_share(const struct measurement *measurement, uint64_t samples);

#endif
