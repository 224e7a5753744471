#include "verdict/regression_check.h"

#include <stdlib.h>

#include "text/date.h"
#include "verdict/alignment.h"
#include "verdict/blame.h"
#include "verdict/pass_wording.h"
#include "verdict/regression.h"
#include "verdict/regression_passes.h"

static const enum verdict verdict_of_status[] = {
    [GATE_LEARNING] = VERDICT_SKIPPED, [GATE_STEADY] = VERDICT_PASS,
    [GATE_SPIKY] = VERDICT_PASS,       [GATE_IMPROVED] = VERDICT_PASS,
    [GATE_ACCEPTED] = VERDICT_PASS,    [GATE_IMPLAUSIBLE] = VERDICT_WARN,
    [GATE_DRIFTING] = VERDICT_WARN,    [GATE_SUSPECT] = VERDICT_WARN,
    [GATE_REGRESSED] = VERDICT_FAIL,
};

static enum verdict verdict_of(const struct gate_finding *finding)
{
    if (finding->conditions.throttled)
        return finding->failed_before ? VERDICT_ERROR : VERDICT_WARN;
    return verdict_of_status[finding->verdict.status];
}

/* A new failure is worth one more capture too, as it may be the first spike of its size. */
static bool wants_capture(const struct gate_finding *finding, const struct scene_result *scene)
{
    size_t most = finding->verdict.status == GATE_REGRESSED ? 1 : REGRESSION_CONFIRMATIONS;
    return gate_status_is_rise(finding->verdict.status) && !finding->failed_before &&
           !finding->verdict.exact && scene->confirmation_count < most;
}

/* The newest of the first `count` points that is no worse than `edge`, or NULL. */
static const struct history_run *last_run_within(const struct series *series, size_t count,
                                                 double edge)
{
    double sign = worse_sign(series->name.worse);
    while (count-- > 0)
        if (sign * series->points[count].value <= sign * edge)
            return series->points[count].run;
    return NULL;
}

/* The last run before a rise or a drift began, which may be older than those that were replayed. */
static const struct history_run *find_baseline_run(struct gating *gating,
                                                   const struct gate_finding *finding)
{
    const struct gate_verdict *verdict = &finding->verdict;
    const struct series *series = finding->series;
    if (verdict->status == GATE_DRIFTING)
        return last_run_within(series, series->count, verdict->drifted_from);
    double edge = verdict->level + worse_sign(series->name.worse) * verdict->margin;
    if (verdict->streak <= series->count)
        return last_run_within(series, series->count - (verdict->streak - 1), edge);
    struct series all = gating_load_whole(gating, series);
    const struct history_run *run = last_run_within(&all, all.count, edge);
    series_release(&all, 1);
    return run;
}

void regression_blame_passes(struct gating *gating, struct scene_result *scene, struct check *check,
                             const struct history_run *run)
{
    struct arena *arena = gating->arena;
    const struct measurement *before = scene->measurement.pass_count
                                           ? stored_passes(gating->history, run, scene->key, arena)
                                           : NULL;
    if (!before)
        return;
    struct aligned_passes passes =
        passes_align(before, baseline_run_text(run, arena), &scene->measurement, arena);
    if (!check->pass)
        check->blame = passes_blame(&passes, check->limit->key, arena);
    if (!scene->passes.before_name || check->origin.worsened)
        scene->passes = passes;
}

static const char *commit_of(const struct history_run *run, struct arena *arena)
{
    return *run->commit ? arena_strdup(arena, run->commit) : NULL;
}

static struct commit_range range_after(const struct history_run *last_good, struct gating *gating,
                                       const struct gate_finding *finding)
{
    const struct point *risen = finding_first_risen(finding);
    return (struct commit_range){.last_good = commit_of(last_good, gating->arena),
                                 .last_good_date = last_good->date,
                                 .first_bad =
                                     commit_of(risen ? risen->run : &gating->run, gating->arena)};
}

static void note_other_driver(struct gating *gating, const struct series *series)
{
    text_list_add_once(
        &gating->result->notes, gating->arena,
        arena_printf(gating->arena,
                     "the gate is learning %s again, as counts compare only within one "
                     "driver and method: this run has %s, and earlier ones had %s",
                     series->name.key.device, series->driver, series->other_driver));
}

/* It gets a `since` where an earlier regression that was fixed would make it lapse at once. */
static void add_entry_to_paste(struct check *check, struct gating *gating,
                               const struct gate_finding *finding)
{
    const struct metric *metric = check->limit->key.metric;
    const struct series_name *name = &finding->series->name;
    struct acceptance entry = {.up_to = acceptance_up_to(metric, finding->value, gating->arena)};
    if (name->key.pass)
        text_list_add(&entry.passes, gating->arena, "*");
    struct budget budget = *gating->budget;
    budget.acceptances = &entry;
    budget.acceptance_count = 1;
    struct lapses lapses = gating_find_lapses(gating, finding->series, &budget);
    const char *since = NULL;
    if (lapses.count) {
        const struct history_run *last_good = find_baseline_run(gating, finding);
        since = arena_strdup(gating->arena,
                             date_format((last_good ? last_good : lapses.items->run)->date).text);
    }
    free(lapses.items);
    check->needs_since |= since != NULL;
    check->accept_entry =
        acceptance_entry(name->key, name->metric, metric, finding->value, since, gating->arena);
}

void regression_add_check(struct gating *gating, const struct gated_metric *metric,
                          const struct gate_finding *finding)
{
    struct scene_result *scene = metric->scene;
    const struct gate_verdict *verdict = &finding->verdict;
    const char *name = finding->series->name.metric;
    struct check *check = ARENA_PUSH(gating->arena, scene->checks, scene->check_count);
    *check = (struct check){.kind = CHECK_REGRESSION,
                            .name = name,
                            .pass = metric->pass,
                            .limit = metric->limit,
                            .verdict = verdict_of(finding),
                            .cause = finding->conditions.throttled ? CAUSE_PHONE : CAUSE_CAPTURE,
                            .value = optional_of(metric->value),
                            .suspect = wants_capture(finding, scene),
                            .needs_since = finding->lapse && gate_status_is_rise(verdict->status),
                            .detail = regression_describe(finding, gating->arena)};
    check->message = arena_printf(
        gating->arena, "%s in %s is %s", figure_title(metric->limit->key, gating->arena),
        scene_key_text(check_key(scene, check), gating->arena), check->detail);
    if (verdict->status != GATE_LEARNING)
        check->baseline = (struct baseline){true, verdict->level, verdict->level - verdict->margin,
                                            verdict->level + verdict->margin, verdict->runs};
    if (verdict->status == GATE_REGRESSED || verdict->status == GATE_DRIFTING)
        add_entry_to_paste(check, gating, finding);
    if (check->verdict == VERDICT_PASS)
        check->acceptance = verdict->acceptance;
    const struct history_run *last_good = check->accept_entry || verdict->status == GATE_SUSPECT
                                              ? find_baseline_run(gating, finding)
                                              : NULL;
    if (last_good) {
        check->range = range_after(last_good, gating, finding);
        regression_blame_passes(gating, scene, check, last_good);
    }
    if (check->verdict == VERDICT_SKIPPED && finding->series->other_driver &&
        finding->series->driver)
        note_other_driver(gating, finding->series);
    gating->checks++;
    gating->unjudged += check->verdict == VERDICT_SKIPPED;
    gating->fallen_back += finding->fallback && check->baseline.present;
    if (check->verdict == VERDICT_SKIPPED)
        text_list_add_once(&gating->unjudged_scenes, gating->arena, scene->key.scene);
}
