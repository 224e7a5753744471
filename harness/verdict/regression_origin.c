#include "verdict/regression_origin.h"

#include <stdlib.h>

#include "base/memory.h"
#include "verdict/origin.h"
#include "verdict/regression_check.h"
#include "verdict/regression_record.h"

/* Compares every figure of the scene with the runs before `first_bad`, or else with the last. */
static struct moved_figures find_moved(struct gating *gating, const struct scene_result *scene,
                                       const struct history_run *first_bad)
{
    const struct measurement *now = &scene->measurement;
    struct series *series = xcalloc(now->figure_count, sizeof *series);
    size_t count = 0;
    for (size_t i = 0; i < now->figure_count; i++) {
        const struct metric *metric = now->figures[i].key.metric;
        if (figure_can_move(&now->figures[i]))
            series[count++] = (struct series){
                .name = series_name_in(&gating->run, scene->key, metric->name, metric),
                .mode = scene_conditions(scene).mode,
                .driver = now->counted_by};
    }
    struct series_filter filter = {.before = first_bad ? first_bad : &gating->run,
                                   .newest = GATE_LEAST_RUNS,
                                   .comparable = true};
    history_load(gating->history, series, count, filter);
    gating_fall_back(gating, series, count, filter);

    struct moved_figures moved = {0};
    const struct history_run *newest = NULL;
    for (size_t i = 0, next = 0; i < now->figure_count; i++) {
        const struct series *earlier = figure_can_move(&now->figures[i]) ? &series[next++] : NULL;
        if (!earlier || !earlier->count)
            continue;
        /* The host's counts have no noise to allow for. */
        size_t runs = now->counted_by ? 1 : earlier->count;
        double values[GATE_LEAST_RUNS];
        for (size_t k = 0; k < runs; k++)
            values[k] = earlier->points[earlier->count - 1 - k].value;
        moved_figures_offer(&moved, &now->figures[i], values, runs);
        const struct history_run *run = earlier->points[earlier->count - 1].run;
        if (!newest || history_run_compare(run, newest) > 0)
            newest = run;
    }
    if (newest)
        moved.before_name = baseline_run_text(newest, gating->arena);
    series_release(series, count);
    free(series);
    return moved;
}

/* Whether `fail_on: new` excuses a failure should not rest on one capture. */
static bool wants_capture(const struct gating *gating, const struct scene_result *scene,
                          const struct check *check)
{
    return check->verdict == VERDICT_FAIL && check->origin.is_in_doubt &&
           gating->budget->fail_on_new && gating->result->identity.target_branch &&
           !scene->baseline.measurement && !scene->measurement.counted_by;
}

void regression_find_origins(struct gating *gating, struct scene_result *scene,
                             const struct gate_finding *finding)
{
    struct check *regression = &scene->checks[scene->check_count - 1];
    struct check *limited = scene_find_check(scene, CHECK_BUDGET, regression);
    scene->shows_origins |= finding->series->count > 0;
    struct origin_history history = {
        .series = finding->series, .date = gating->run.date, .pull_request = finding->pull_request};
    const struct history_run *missed_since =
        origin_find(limited, scene, &history, gating->budget, gating->arena);

    history.commit = gating->run.commit;
    history.failed_before = finding->failed_before;
    history.rise = finding_first_risen(finding);
    if (finding->verdict.status == GATE_DRIFTING)
        history.drifted_from = optional_of(finding->verdict.drifted_from);
    const struct history_run *risen_since =
        origin_find(regression, scene, &history, gating->budget, gating->arena);
    regression->suspect |=
        wants_capture(gating, scene, limited) || wants_capture(gating, scene, regression);
    /* A pull request answers for what it adds, and not for the passes that grew before it. */
    if (regression->origin.worsened && finding->pull_request)
        regression_blame_passes(gating, scene, regression,
                                finding->series->points[finding->series->count - 1].run);

    if (scene->moved.before_name)
        return;
    if (regression->verdict == VERDICT_FAIL && !regression->origin.worsened && history.rise)
        scene->moved = find_moved(gating, scene, history.rise->run);
    else if (regression->verdict == VERDICT_FAIL || limited->verdict == VERDICT_FAIL)
        scene->moved = find_moved(gating, scene, risen_since ? risen_since : missed_since);
}
