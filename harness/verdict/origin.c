#include "verdict/origin.h"

#include <math.h>

#include "base/statistics.h"
#include "base/text.h"
#include "gate/noise.h"
#include "text/date.h"
#include "verdict/branch_level.h"
#include "verdict/pass_wording.h"

/* Even exact counts may differ by this share of `min_change`, for what was merged in between. */
static const double least_noise = 0.1;

/* One in so many captures of the baseline build may be a spike. */
enum { CAPTURES_PER_SPIKE = 4 };

/* The build that a change is measured from: the baseline build, or else the branch's last runs. */
struct reference {
    bool has_problem;
    double level;
    double first_level; /* from which small changes add up */
    double noise;
    double value; /* of the build that is judged */
};

struct inquiry {
    struct check *check;
    const struct scene_result *scene;
    const struct origin_history *history;
    double min_change;
    const struct check *comparison; /* NULL unless the baseline build was soundly measured */
    double baseline_value;          /* the median of its repeats, as a budget would judge it */
    double *captures;               /* of the baseline build, in ascending order */
    struct edge edge;
    struct branch_level branch; /* empty without recent runs */
    struct arena *arena;
};

/* Evidence */

/* Of the scene or of one pass. Empty for a pass that the baseline build lacks. */
static struct repeats baseline_repeats(const struct scene_result *scene, const char *pass,
                                       struct arena *arena)
{
    if (!pass)
        return scene->baseline.repeats;
    for (size_t i = 0; i < scene->passes.count; i++) {
        struct pass_pair pair = scene->passes.items[i];
        if (pair.before && pair.after && text_equal(pair.after->name, pass)) {
            struct pass_figures before = *pair.before;
            struct measurement only = {.passes = &before, .pass_count = 1};
            return *repeats_of_passes(&scene->baseline.repeats, &only, arena);
        }
    }
    return (struct repeats){0};
}

static void find_comparison(struct inquiry *inquiry)
{
    const struct check *check = inquiry->check;
    const struct check *comparison = scene_find_check(inquiry->scene, CHECK_COMPARISON, check);
    if (!comparison || !comparison->baseline.present)
        return;
    struct repeats repeats = baseline_repeats(inquiry->scene, check->pass, inquiry->arena);
    const char *reason = NULL;
    inquiry->comparison = comparison;
    inquiry->baseline_value = comparison->baseline.level;
    if (repeats.count)
        inquiry->captures = repeats_values(&repeats, check->limit->key, inquiry->arena, &reason);
    if (inquiry->captures)
        inquiry->baseline_value = statistics_median(inquiry->captures, repeats.count);
}

/* The worst of the baseline build's captures, after that many worse ones. */
static double worst_baseline_capture(const struct inquiry *inquiry, size_t skipped)
{
    size_t count = inquiry->scene->baseline.repeats.count;
    if (!inquiry->captures)
        return inquiry->baseline_value;
    return inquiry->captures[inquiry->edge.is_floor ? skipped : count - 1 - skipped];
}

static const struct point *newest_point(const struct origin_history *history)
{
    const struct series *series = history->series;
    return series && series->count ? &series->points[series->count - 1] : NULL;
}

static bool is_recent(const struct point *point, const struct origin_history *history)
{
    return point && history->date - point->run->date <= (int64_t)EVIDENCE_DAYS * SECONDS_PER_DAY;
}

/* What the check is past, or for one that passes, what the other build may be past. */
static bool find_edge(struct inquiry *inquiry)
{
    const struct check *check = inquiry->check;
    const struct limit *limit = check->limit;
    const struct point *newest = newest_point(inquiry->history);
    if (check->kind == CHECK_BUDGET && check->verdict == VERDICT_WARN) {
        inquiry->edge = limit_warning_edge(limit);
        return true;
    }
    if (check->kind == CHECK_BUDGET) {
        double other = inquiry->comparison ? inquiry->baseline_value : newest ? newest->value : 0;
        return limit_nearest_edge(
            limit, check->verdict == VERDICT_FAIL ? check->value.value : other, &inquiry->edge);
    }
    bool is_floor = limit->key.metric->worse == WORSE_LOWER;
    struct optional drift = inquiry->history->drifted_from;
    inquiry->edge = (struct edge){.value = is_floor ? check->baseline.low : check->baseline.high,
                                  .is_floor = is_floor};
    if (drift.present)
        inquiry->edge.value =
            drift.value + (is_floor ? -1 : 1) * inquiry->min_change * fabs(drift.value);
    return check->baseline.present;
}

static void find_branch(struct inquiry *inquiry)
{
    const struct origin_history *history = inquiry->history;
    const struct check *check = inquiry->check;
    /* On its own branch, a regression is news in the run that first fails for it. */
    bool is_news = check->kind == CHECK_REGRESSION && check->verdict == VERDICT_FAIL &&
                   !history->failed_before && !history->pull_request;
    if (is_news || !is_recent(newest_point(history), history))
        return;
    inquiry->branch = branch_level_find(&(struct branch_question){
        .series = history->series,
        .edge = inquiry->edge,
        .is_limit = check->kind == CHECK_BUDGET && check->verdict != VERDICT_WARN,
        .min_change = inquiry->min_change,
        .value = check->value.value});
    if (inquiry->branch.since && history->rise && history->rise <= inquiry->branch.newest)
        inquiry->branch.since = history->rise;
}

static bool exceeds_min_change(const struct inquiry *inquiry, double from, double to)
{
    return edge_harm(inquiry->edge, from, to) > inquiry->min_change * fabs(from);
}

/*
 * Near the edge, noise can take the baseline build inside it while the branch stays outside. And
 * only the history knows that the branch met a limit that has been tightened since.
 */
static bool baseline_is_inconclusive(const struct inquiry *inquiry)
{
    const struct branch_level *branch = &inquiry->branch;
    if (!branch->since)
        return branch->newest && edge_is_crossed(inquiry->edge, branch->newest->value);
    return !edge_is_crossed(inquiry->edge, inquiry->baseline_value) &&
           fabs(inquiry->baseline_value - branch->level) <= branch_level_noise(branch, 1);
}

/* Two builds that are the same can have their medians on either side of a near edge. */
static bool baseline_has_problem(const struct inquiry *inquiry)
{
    double value = inquiry->check->value.value;
    return edge_is_crossed(inquiry->edge, inquiry->baseline_value) ||
           (edge_is_crossed(inquiry->edge, value) &&
            edge_is_crossed(inquiry->edge, worst_baseline_capture(inquiry, 0)) &&
            !exceeds_min_change(inquiry, inquiry->baseline_value, value));
}

/* One spike widens a comparison's interval until it would excuse any change, but no median. */
static bool is_clear_of_baseline(const struct inquiry *inquiry)
{
    size_t count = inquiry->scene->baseline.repeats.count;
    double worst = worst_baseline_capture(inquiry, count / CAPTURES_PER_SPIKE);
    double best = worst_baseline_capture(inquiry, count - 1);
    double value = inquiry->check->value.value;
    return exceeds_min_change(inquiry, worst, value) &&
           edge_harm(inquiry->edge, worst, value) > fabs(worst - best);
}

/* A comparison that passed early has a narrow interval, and the history knows a phone better. */
static double comparison_noise(const struct inquiry *inquiry)
{
    const struct baseline *baseline = &inquiry->comparison->baseline;
    double deviation = inquiry->scene->measurement.counted_by ? 0 : inquiry->branch.deviation.value;
    return fmax((baseline->high - baseline->low) / 2,
                NOISE_SIGMAS * deviation * sqrt(2 / (double)baseline->runs));
}

static struct reference baseline_reference(const struct inquiry *inquiry)
{
    const struct baseline *baseline = &inquiry->comparison->baseline;
    const struct branch_level *branch = &inquiry->branch;
    /* After a step that the history has not seen yet, the changes add up anew. */
    bool continues_branch = branch->since && fabs(baseline->level - branch->level) <=
                                                 fmax(branch_level_noise(branch, 1),
                                                      inquiry->min_change * fabs(branch->level));
    if (is_clear_of_baseline(inquiry))
        return (struct reference){.has_problem = baseline_has_problem(inquiry),
                                  .level = inquiry->baseline_value,
                                  .first_level = inquiry->baseline_value,
                                  .value = inquiry->check->value.value};
    return (struct reference){.has_problem = baseline_has_problem(inquiry),
                              .level = baseline->level,
                              .first_level =
                                  continues_branch ? branch->first_level : baseline->level,
                              .noise = comparison_noise(inquiry),
                              .value = inquiry->comparison->value.value};
}

/* One capture can be a spike, so the best of the scene's captures counts. */
static struct reference branch_reference(const struct inquiry *inquiry)
{
    const struct branch_level *branch = &inquiry->branch;
    double value = inquiry->check->value.value;
    size_t captures = 1;
    for (size_t i = 0; i < inquiry->scene->confirmation_count; i++) {
        struct optional again = scene_confirming_value(inquiry->scene, i, inquiry->check->pass,
                                                       inquiry->check->limit->key);
        captures += again.present;
        if (again.present && edge_harm(inquiry->edge, value, again.value) < 0)
            value = again.value;
    }
    return (struct reference){.has_problem = branch->since != NULL,
                              .level = branch->level,
                              .first_level =
                                  branch->deviation.present ? branch->first_level : branch->level,
                              .noise = branch_level_noise(branch, captures),
                              .value = value};
}

/* All changes to a failing figure share one `min_change`, or small ones could add up unseen. */
static bool is_worsened(const struct inquiry *inquiry, const struct reference *reference)
{
    double noise =
        fmax(reference->noise, least_noise * inquiry->min_change * fabs(reference->level));
    return edge_harm(inquiry->edge, reference->level, reference->value) > noise &&
           (exceeds_min_change(inquiry, reference->level, reference->value) ||
            exceeds_min_change(inquiry, reference->first_level, reference->value));
}

/* Whether it would be worsened if the captures that are still to be made were no better. */
static bool is_in_doubt(const struct inquiry *inquiry, struct reference reference)
{
    reference.noise = branch_level_noise(&inquiry->branch, CAPTURES_TO_BLAME);
    return !inquiry->comparison && 1 + inquiry->scene->confirmation_count < CAPTURES_TO_BLAME &&
           is_worsened(inquiry, &reference);
}

/* Wording */

static const char *value_text(const struct inquiry *inquiry, double value)
{
    enum unit unit = inquiry->check->limit->key.metric->unit;
    int digits = digits_to_tell_apart(value, inquiry->edge.value, unit);
    return arena_strdup(inquiry->arena, quantity_format_digits(value, unit, digits).text);
}

static const char *change_text(const struct inquiry *inquiry, double from, double to)
{
    if (from == 0)
        return arena_printf(inquiry->arena, "0 to %s", value_text(inquiry, to));
    double percent = 100 * (to - from) / fabs(from);
    return arena_printf(inquiry->arena, "%+.1f%%", fabs(percent) < 0.05 ? 0 : percent);
}

static const char *branch_text(const struct inquiry *inquiry, const struct point *point)
{
    const char *name =
        *point->run->branch ? point->run->branch : inquiry->history->series->name.branch;
    return *name ? name : "the branch";
}

static const char *run_text(const struct point *point, struct arena *arena)
{
    const struct history_run *run = point->run;
    return arena_printf(arena, "%.12s",
                        *run->commit ? run->commit : date_format_day(run->date).text);
}

/* "failing on main since 4f2a91c07be3" */
static const char *standing_text(const struct inquiry *inquiry)
{
    const struct check *check = inquiry->check;
    const struct branch_level *branch = &inquiry->branch;
    struct arena *arena = inquiry->arena;
    bool failed = check->kind == CHECK_BUDGET ? check->verdict != VERDICT_WARN
                                              : inquiry->history->failed_before;
    struct text_list places = {0};
    if (inquiry->comparison)
        text_list_add(&places, arena,
                      edge_is_crossed(inquiry->edge, inquiry->baseline_value)
                          ? "in the baseline build"
                          : "in a capture of the baseline build");
    if (branch->since)
        text_list_addf(&places, arena, "on %s since %s%s", branch_text(inquiry, branch->newest),
                       run_text(branch->since, arena),
                       branch->since == inquiry->history->series->points ? " or earlier" : "");
    return arena_printf(arena, "%s %s", failed ? "failing" : "present",
                        text_list_join(places, " and ", arena));
}

static const char *inherited_text(const struct inquiry *inquiry, const struct reference *reference)
{
    struct arena *arena = inquiry->arena;
    const char *subject = inquiry->history->pull_request || inquiry->comparison ? "change" : "run";
    const char *change = change_text(inquiry, reference->level, reference->value);
    if (!inquiry->check->origin.worsened)
        return arena_printf(arena, "already %s; this %s %s", standing_text(inquiry), subject,
                            change);
    if (!exceeds_min_change(inquiry, reference->level, reference->value))
        change = arena_printf(arena, "%s, which with earlier small changes comes to %s", change,
                              change_text(inquiry, reference->first_level, reference->value));
    return arena_printf(arena, "already %s, but this %s makes it worse: %s", standing_text(inquiry),
                        subject, change);
}

/* NULL where the check's own message says it. */
static const char *new_text(const struct inquiry *inquiry)
{
    struct arena *arena = inquiry->arena;
    const struct point *newest = newest_point(inquiry->history);
    const struct point *counted = inquiry->branch.newest;
    if (!inquiry->comparison && newest && !is_recent(newest, inquiry->history))
        return arena_printf(arena, "counted as new, as %s last measured it on %s, over %d days ago",
                            branch_text(inquiry, newest), date_format_day(newest->run->date).text,
                            EVIDENCE_DAYS);
    if (inquiry->check->kind != CHECK_BUDGET)
        return NULL;
    if (inquiry->comparison)
        return arena_printf(arena, "new: the baseline build has %s",
                            value_text(inquiry, inquiry->baseline_value));
    if (!counted)
        return NULL;
    return arena_printf(arena, "new: %s had %s at %s%s", branch_text(inquiry, counted),
                        value_text(inquiry, counted->value), run_text(counted, arena),
                        edge_is_crossed(inquiry->edge, counted->value)
                            ? ", which its budget then allowed"
                        : counted != newest ? ", and its one run since may be a spike"
                                            : "");
}

/* Deciding */

static bool can_be_fixed(const struct inquiry *inquiry)
{
    const struct check *check = inquiry->check;
    return check->verdict == VERDICT_PASS && !check->acceptance &&
           !edge_is_crossed(inquiry->edge, check->value.value) &&
           (check->kind == CHECK_BUDGET || inquiry->history->failed_before);
}

static bool is_problem(const struct check *check)
{
    if (check->kind == CHECK_BUDGET)
        return check->verdict == VERDICT_FAIL || check->verdict == VERDICT_WARN;
    return check->baseline.present && check_needs_improving(check);
}

/* The first rise has a commit of its own, which a search for this one must not find again. */
static void move_range_to_worsening(const struct inquiry *inquiry)
{
    struct commit_range *range = &inquiry->check->range;
    const char *before = inquiry->branch.newest->run->commit;
    const char *now = inquiry->history->commit;
    range->last_good = *before ? arena_strdup(inquiry->arena, before) : NULL;
    range->first_bad = *now ? arena_strdup(inquiry->arena, now) : NULL;
}

const struct history_run *origin_find(struct check *check, const struct scene_result *scene,
                                      const struct origin_history *history,
                                      const struct budget *budget, struct arena *arena)
{
    struct inquiry inquiry = {.check = check,
                              .scene = scene,
                              .history = history,
                              .min_change = budget_min_change(budget, check->name),
                              .arena = arena};
    struct check_origin *origin = &check->origin;
    *origin = (struct check_origin){.kind = is_problem(check) ? ORIGIN_NEW : ORIGIN_NONE,
                                    .is_found = true};
    if (check->kind == CHECK_COMPARISON)
        return NULL;
    find_comparison(&inquiry);
    if (!find_edge(&inquiry) || !(origin->kind || can_be_fixed(&inquiry)))
        return NULL;
    find_branch(&inquiry);
    if (origin->kind && baseline_is_inconclusive(&inquiry))
        inquiry.comparison = NULL;
    struct reference reference =
        inquiry.comparison ? baseline_reference(&inquiry) : branch_reference(&inquiry);
    if (!reference.has_problem) {
        origin->text = origin->kind ? new_text(&inquiry) : NULL;
        return NULL;
    }
    const struct point *since = inquiry.branch.since;
    if (since && *since->run->commit)
        origin->since_commit = arena_strdup(arena, since->run->commit);
    if (!origin->kind) {
        origin->kind = ORIGIN_FIXED;
        origin->text = arena_printf(arena, "fixed: it was %s, at %s", standing_text(&inquiry),
                                    value_text(&inquiry, reference.level));
        return NULL;
    }
    /* A branch's own drift is made of small steps, and no one run is to blame for it. */
    if (history->drifted_from.present && !history->pull_request && !inquiry.comparison) {
        origin->kind = ORIGIN_INHERITED;
        origin->text = standing_text(&inquiry);
        return since->run;
    }
    origin->worsened = is_worsened(&inquiry, &reference);
    origin->is_in_doubt = is_in_doubt(&inquiry, reference);
    origin->kind = origin->worsened ? ORIGIN_NEW : ORIGIN_INHERITED;
    origin->text = inherited_text(&inquiry, &reference);
    if (check->kind == CHECK_REGRESSION && origin->worsened && since)
        move_range_to_worsening(&inquiry);
    return since && !origin->worsened ? since->run : NULL;
}
