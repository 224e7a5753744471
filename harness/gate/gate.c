#include "gate/gate.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Two counts that differ by this share of `min_change` are the same for the gate's purpose. */
static const double repeat_tolerance = 0.1;

double worse_sign(enum worse worse)
{
    return worse == WORSE_HIGHER ? 1 : -1;
}

static double min_change_of(struct gate *gate)
{
    if (!gate->min_change.present)
        gate->min_change = optional_of(budget_min_change(gate->budget, gate->name->metric));
    return gate->min_change.value;
}

static double least_change(struct gate *gate, double level)
{
    return fabs(level) * min_change_of(gate);
}

static double level_of(const struct gate_baseline *baseline)
{
    return window_level(&baseline->runs);
}

static double noise_of(struct gate_baseline *baseline)
{
    if (baseline->runs.count < GATE_LEAST_RUNS)
        return baseline->inherited_noise;
    return window_noise(&baseline->runs);
}

/*
 * Whether most runs of a host series repeat the run before, and none of them jumped. Commits move
 * such a series now and then, so it need not be constant.
 */
static bool is_exact(struct gate *gate)
{
    size_t count = window_runs(&gate->baseline.runs);
    if (!gate->on_host || count < GATE_LEAST_RUNS)
        return gate->baseline.inherited_exact;
    const double *values = window_last(&gate->baseline.runs, count);
    double level = level_of(&gate->baseline);
    double least = least_change(gate, level);
    size_t repeats = 0;
    for (size_t i = 1; i < count; i++) {
        if (values[i] > fmax(level, values[i - 1]) + least)
            return false;
        repeats += fabs(values[i] - values[i - 1]) <= repeat_tolerance * least;
    }
    return 2 * repeats >= count - 1;
}

static double usual_margin(struct gate *gate)
{
    return fmax(least_change(gate, level_of(&gate->baseline)),
                NOISE_SIGMAS * noise_of(&gate->baseline));
}

/* A small regression dips into the usual band by noise alone, so it must come halfway back. */
double gate_margin(struct gate *gate)
{
    if (!gate->failing)
        return usual_margin(gate);
    double level = level_of(&gate->baseline);
    double step = window_level(&gate->rise) - level;
    return fmin(usual_margin(gate), fmax(least_change(gate, level), step / 2));
}

static void add_to_baseline(struct gate *gate, double value)
{
    window_add(&gate->baseline.runs, value);
    if (gate->baseline.runs.count >= GATE_LEAST_RUNS)
        gate->former_limit.present = false;
}

static void end_rise(struct gate *gate)
{
    gate->rise.count = gate->streak = 0;
    gate->failing = gate->was_in_band = false;
}

static void restart(struct gate *gate, const double *values, size_t count)
{
    gate->baseline = (struct gate_baseline){.inherited_noise = noise_of(&gate->baseline),
                                            .inherited_exact = is_exact(gate)};
    for (size_t i = 0; i < count; i++)
        add_to_baseline(gate, values[i]);
    end_rise(gate);
    gate->fall = 0;
}

void gate_accept(struct gate *gate)
{
    gate->former = gate->baseline;
    gate->former_limit = optional_of(level_of(&gate->baseline) + gate_margin(gate));
    restart(gate, gate->rise.values, gate->rise.count);
}

static void record_spikes(struct gate *gate, const struct window *jumps, double level)
{
    for (size_t i = 0; i < jumps->count; i++)
        spikes_add(gate->spikes, gate, percent_change(level, jumps->values[i]), i + 1);
}

static void undo_restart(struct gate *gate)
{
    if (gate->baseline.runs.count < GATE_STEP_RUNS)
        record_spikes(gate, &gate->baseline.runs, level_of(&gate->former));
    gate->baseline = gate->former;
    gate->former_limit.present = false;
    end_rise(gate);
}

struct acceptance_scope gate_scope(const struct gate *gate)
{
    return (struct acceptance_scope){gate->budget, gate->name, gate->lapses, gate->run};
}

static bool accept_step(const struct gate *gate, double from, double value,
                        struct gate_verdict *verdict)
{
    struct acceptance_scope scope = gate_scope(gate);
    double sign = worse_sign(gate->name->worse);
    verdict->accepted_from = sign * from;
    verdict->acceptance =
        acceptance_find_after(&scope, &gate->baseline.steps, &verdict->accepted_from, sign * value);
    return verdict->acceptance != NULL;
}

/* The runs after an accepted step pass by its entry too, until that could be deleted. */
static void name_accepted_baseline(struct gate *gate, double value, struct gate_verdict *verdict)
{
    const struct gate_baseline *baseline = &gate->baseline;
    if (baseline->accepted_by &&
        (baseline->recorded_passes < BASELINE_RUNS || baseline->accepted_by->until.present) &&
        value > baseline->accepted_from + least_change(gate, baseline->accepted_from)) {
        verdict->acceptance = baseline->accepted_by;
        verdict->accepted_from = worse_sign(gate->name->worse) * baseline->accepted_from;
    }
}

/*
 * If the newest value ends a step, the runs before the step become the baseline and its own runs
 * the rise. Some of those may have been within the band, and the baseline may have held an older
 * level.
 */
static bool find_step(struct gate *gate)
{
    const struct window *recent = &gate->recent;
    struct window *runs = &gate->baseline.runs;
    /* A step must begin well after the baseline's restart, or it may be the one that caused it. */
    size_t since_restart = runs->count + gate->rise.count + 1;
    if (gate->failing || since_restart < GATE_LEAST_RUNS)
        return false;
    struct rank_step step = step_find(recent->values, recent->count,
                                      since_restart - GATE_LEAST_RUNS, min_change_of(gate));
    if (!step.runs)
        return false;
    for (size_t i = 0; i < gate->rise.count; i++)
        window_add(runs, gate->rise.values[i]);
    size_t end = runs->count - (step.runs - 1);
    size_t before = end < step.before ? end : step.before;
    *runs = window_of(runs->values + end - before, before);
    gate->rise = window_of(window_last(recent, step.runs), step.runs - 1);
    gate->streak = gate->rise.count;
    gate->failing = true;
    return true;
}

static bool is_far_out(double value, const struct gate_verdict *verdict)
{
    return value > verdict->level + SAFETY_FACTOR * verdict->margin;
}

/* A longer rise is left to the ranks, as the chance of spikes in a row says little about it. */
static bool is_unlike_spikes(const struct gate *gate, const struct gate_verdict *verdict)
{
    const struct window *rise = &gate->rise;
    double sizes[GATE_STEP_RUNS];
    if (rise->count > GATE_STEP_RUNS)
        return false;
    for (size_t i = 0; i < rise->count; i++) {
        if (rise->count < GATE_STEP_RUNS && !is_far_out(rise->values[i], verdict))
            return false;
        sizes[i] = percent_change(verdict->level, rise->values[i]);
    }
    return spikes_rule_out(gate->spikes, gate, sizes, rise->count);
}

static void add_rise_to_baseline(struct gate *gate)
{
    for (size_t i = 0; i < gate->rise.count; i++)
        add_to_baseline(gate, gate->rise.values[i]);
    end_rise(gate);
}

static enum gate_status judge_rise(struct gate *gate, double value, bool failed_before,
                                   struct gate_verdict *verdict)
{
    window_add(&gate->rise, value);
    verdict->streak = ++gate->streak;
    verdict->far_out = is_far_out(value, verdict);
    verdict->exact = is_exact(gate);
    double size = percent_change(verdict->level, value);
    verdict->unlike_own_spikes = !gate->on_host && gate->streak <= RECENT_RUNS &&
                                 !spikes_have_own_similar(gate->spikes, gate, size);
    gate->fall = 0;
    gate->was_in_band = false;
    if (accept_step(gate, verdict->level, value, verdict)) {
        /* What failed before may have been worse than the entry allows. */
        gate->rise = window_of(&value, 1);
        gate_accept(gate);
        gate->baseline.accepted_by = verdict->acceptance;
        gate->baseline.accepted_from = worse_sign(gate->name->worse) * verdict->accepted_from;
        gate->baseline.steps = gate->former.steps;
        accepted_steps_add(&gate->baseline.steps, verdict->acceptance, verdict->accepted_from);
        return GATE_ACCEPTED;
    }
    gate->failing =
        gate->failing || failed_before || verdict->exact || is_unlike_spikes(gate, verdict);
    if (gate->failing)
        return GATE_REGRESSED;
    bool is_habit =
        verdict->streak == 1 && spikes_own_rate(gate->spikes, gate, size) > 1.0 / RUNS_PER_SPIKE;
    /* A rise that is not confirmed by now is within what the series does anyway. */
    if (gate->streak == RECENT_RUNS)
        add_rise_to_baseline(gate);
    return is_habit ? GATE_SPIKY : GATE_SUSPECT;
}

/* From the steps between neighbours, since a drift widens any measure of spread. */
static double run_to_run_noise(const struct window *window)
{
    size_t count = window_runs(window);
    const double *values = window_last(window, count);
    double sum = 0;
    for (size_t i = 1; i < count; i++)
        sum += fabs(values[i] - values[i - 1]);
    return sum / (double)(count - 1) / M_2_SQRTPI;
}

/* A median is below a limit only if half of the values are, and counting is cheaper than sorting.
 */
static void update_best(struct gate_baseline *baseline)
{
    const double *values = window_last(&baseline->runs, RECENT_RUNS);
    double best = baseline->best.present ? baseline->best.value : INFINITY;
    size_t below = 0;
    for (size_t i = 0; i < RECENT_RUNS; i++)
        below += values[i] < best;
    if (2 * below >= RECENT_RUNS)
        baseline->best = optional_of(fmin(best, recent_level(values, RECENT_RUNS)));
}

/* Steps too small for the band enter the baseline, and could add up unseen. */
static bool has_drifted(struct gate *gate, double value, struct gate_verdict *verdict)
{
    struct gate_baseline *baseline = &gate->baseline;
    if (baseline->runs.count < RECENT_RUNS)
        return false;
    update_best(baseline);
    double from = baseline->best.value;
    if (value <= from + least_change(gate, from))
        return false;
    double now = recent_level(window_last(&baseline->runs, RECENT_RUNS), RECENT_RUNS);
    double margin =
        fmax(least_change(gate, from), NOISE_SIGMAS * run_to_run_noise(&baseline->runs));
    verdict->drifted_from = worse_sign(gate->name->worse) * from;
    return fmin(now, value) > from + margin && !accept_step(gate, from, now, verdict);
}

bool gate_stands_on_temporary_step(struct gate *gate)
{
    const struct gate_baseline *baseline = &gate->baseline;
    return baseline->accepted_by && baseline->accepted_by->until.present &&
           level_of(baseline) >
               baseline->accepted_from + least_change(gate, baseline->accepted_from);
}

/* What a partial fix leaves of a step still ends with its entry. */
static void restart_improved(struct gate *gate)
{
    struct gate_baseline before = gate->baseline;
    restart(gate, window_last(&gate->recent, GATE_LASTING_RUNS), GATE_LASTING_RUNS);
    gate->baseline.accepted_by = before.accepted_by;
    gate->baseline.accepted_from = before.accepted_from;
    if (gate_stands_on_temporary_step(gate))
        gate->baseline.steps = before.steps;
    else
        gate->baseline.accepted_by = NULL;
}

/* Among the earlier runs, those of a fixed regression would hide its return from the ranks. */
static void end_failure(struct gate *gate)
{
    size_t fixed_runs = 1 + gate->was_in_band;
    struct window recent = gate->baseline.runs;
    for (size_t i = 0; i < fixed_runs; i++)
        window_add(&recent, window_last(&gate->recent, fixed_runs)[i]);
    gate->recent = recent;
    end_rise(gate);
}

static enum gate_status judge_no_rise(struct gate *gate, double value, struct gate_verdict *verdict)
{
    /* Where counts are exact, a value that has come back was a commit that was reverted. */
    bool may_be_noise = gate->failing && !is_exact(gate);
    if (!gate->failing) {
        record_spikes(gate, &gate->rise, verdict->level);
        add_rise_to_baseline(gate);
    } else if (may_be_noise && gate->rise.count < GATE_STEP_RUNS &&
               is_far_out(gate->rise.values[0], verdict)) {
        /* The failure may have been a false alarm, so a similar jump must not fail again. */
        record_spikes(gate, &gate->rise, verdict->level);
        end_rise(gate);
    } else if (may_be_noise && !gate->was_in_band) {
        /* Noise takes a small regression into the band now and then, so it takes two to end one. */
        gate->was_in_band = true;
        gate->streak++;
    } else {
        end_failure(gate);
    }
    if (!gate->failing)
        add_to_baseline(gate, value);
    name_accepted_baseline(gate, value, verdict);
    if (value >= verdict->level - verdict->margin) {
        gate->fall = 0;
        return has_drifted(gate, value, verdict) ? GATE_DRIFTING : GATE_STEADY;
    }
    if (++gate->fall == GATE_LASTING_RUNS)
        restart_improved(gate);
    return percent_change(verdict->level, value) < -GATE_IMPLAUSIBLE_PERCENT ? GATE_IMPLAUSIBLE
                                                                             : GATE_IMPROVED;
}

static bool is_learning(const struct gate *gate)
{
    return gate->baseline.runs.count < GATE_LEAST_RUNS && !gate->former.runs.count;
}

/* A regression may be older than the runs that are replayed, which would make it the baseline. */
static void restore_baseline(struct gate *gate, double level)
{
    bool was_accepted = gate->former.runs.count > 0;
    if (was_accepted ||
        (!is_learning(gate) && level_of(&gate->baseline) <= level + least_change(gate, level)))
        return;
    gate->baseline = (struct gate_baseline){0};
    while (is_learning(gate))
        add_to_baseline(gate, level);
}

/* The step may be older than the runs that are replayed. */
static void recall_temporary_step(struct gate *gate)
{
    const struct temporary_step *step = gate->lapses ? &gate->lapses->standing : NULL;
    if (step && step->entry && gate->run && history_run_compare(gate->run, step->run) >= 0) {
        gate->baseline.accepted_by = step->entry;
        gate->baseline.accepted_from = worse_sign(gate->name->worse) * step->from;
        accepted_steps_add(&gate->baseline.steps, step->entry, step->from);
    }
}

/* When its entry ends, the level from before a step is the baseline again, with today's noise. */
static void end_temporary_step(struct gate *gate)
{
    struct acceptance_scope scope = gate_scope(gate);
    if (!gate_stands_on_temporary_step(gate) ||
        !acceptance_has_ended(gate->baseline.accepted_by, &scope))
        return;
    size_t count = window_runs(&gate->baseline.runs);
    struct window rise = window_of(window_last(&gate->baseline.runs, count), count);
    double step = level_of(&gate->baseline) - gate->baseline.accepted_from;
    double lowered[BASELINE_RUNS];
    for (size_t i = 0; i < count; i++)
        lowered[i] = rise.values[i] - step;
    restart(gate, lowered, count);
    gate->former_limit.present = false;
    /* Runs that have held the step confirm it. */
    gate->rise = rise;
    gate->streak = rise.count;
    gate->failing = rise.count >= GATE_STEP_RUNS;
}

struct gate_verdict gate_feed(struct gate *gate, double value, struct optional regressed_from)
{
    value *= worse_sign(gate->name->worse);
    window_add(&gate->recent, value);
    if (gate->former_limit.present && value <= gate->former_limit.value)
        undo_restart(gate);
    end_temporary_step(gate);
    bool ends_step = find_step(gate);
    if (regressed_from.present)
        restore_baseline(gate, worse_sign(gate->name->worse) * regressed_from.value);
    if (is_learning(gate)) {
        add_to_baseline(gate, value);
        recall_temporary_step(gate);
        return (struct gate_verdict){GATE_LEARNING, .runs = gate->baseline.runs.count - 1};
    }
    spikes_count_value(gate->spikes);

    struct gate_verdict verdict = {.level = level_of(&gate->baseline),
                                   .runs = window_runs(&gate->baseline.runs)};
    verdict.margin = least_change(gate, verdict.level);
    if (fabs(value - verdict.level) > verdict.margin)
        verdict.margin = gate_margin(gate);
    verdict.status = ends_step || value > verdict.level + verdict.margin
                         ? judge_rise(gate, value, regressed_from.present, &verdict)
                         : judge_no_rise(gate, value, &verdict);
    verdict.level *= worse_sign(gate->name->worse);
    return verdict;
}
