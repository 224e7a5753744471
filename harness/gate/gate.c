#include "gate/gate.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/statistics.h"

static const double default_min_change = 0.05;
/* A series that jumps like this in over a tenth of its runs would warn all the time. */
static const double frequent_spike_rate = 0.1;
/* Two counts that differ by this share of `min_change` are the same for the gate's purpose. */
static const double repeat_tolerance = 0.1;

enum {
    /* A nearer value may be outside only because the band was estimated too narrow or too low. */
    CLEAR_MARGINS = 2,
    /* A rise that is not confirmed by then is within what the series does anyway. */
    MOST_SUSPECT_RUNS = 5,
    DRIFT_RUNS = BASELINE_RUNS / 2,
};

static void recent_values_add(struct recent_values *recent, double value, size_t capacity)
{
    if (recent->count == capacity)
        memmove(recent->values, recent->values + 1, --recent->count * sizeof value);
    recent->values[recent->count++] = value;
}

static const double *recent_values_last(const struct recent_values *recent, size_t count)
{
    return recent->values + recent->count - count;
}

double worse_sign(enum worse worse)
{
    return worse == WORSE_HIGHER ? 1 : -1;
}

double gate_min_change(const struct budget *budget)
{
    return budget ? budget->min_change : default_min_change;
}

static double least_change(const struct gate *gate, double level)
{
    return fabs(level) * gate_min_change(gate->budget);
}

static double level_of(const struct gate_baseline *baseline)
{
    return recent_level(baseline->runs.values, baseline->runs.count);
}

static double noise_of(const struct gate_baseline *baseline)
{
    if (baseline->runs.count < GATE_LEAST_RUNS)
        return baseline->inherited_noise;
    return recent_noise(baseline->runs.values, baseline->runs.count);
}

/*
 * Whether most runs of a host series repeat the run before, and none of them jumped. Commits move
 * such a series now and then, so it need not be constant.
 */
static bool is_exact(const struct gate *gate)
{
    const struct recent_values *runs = &gate->baseline.runs;
    if (!gate->on_host || runs->count < GATE_LEAST_RUNS)
        return gate->baseline.inherited_exact;
    double level = level_of(&gate->baseline);
    double least = least_change(gate, level);
    size_t repeats = 0;
    for (size_t i = 1; i < runs->count; i++) {
        if (runs->values[i] > fmax(level, runs->values[i - 1]) + least)
            return false;
        repeats += fabs(runs->values[i] - runs->values[i - 1]) <= repeat_tolerance * least;
    }
    return 2 * repeats >= runs->count - 1;
}

static double usual_margin(const struct gate *gate)
{
    return fmax(least_change(gate, level_of(&gate->baseline)),
                NOISE_SIGMAS * noise_of(&gate->baseline));
}

/* A small regression dips into the usual band by noise alone, so it must come halfway back. */
double gate_margin(const struct gate *gate)
{
    if (!gate->failing)
        return usual_margin(gate);
    double level = level_of(&gate->baseline);
    double step = recent_level(gate->rise.values, gate->rise.count) - level;
    return fmin(usual_margin(gate), fmax(least_change(gate, level), step / 2));
}

static void add_to_baseline(struct gate *gate, double value)
{
    recent_values_add(&gate->baseline.runs, value, BASELINE_RUNS);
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
    gate->former_limit = optional_of(level_of(&gate->baseline) + usual_margin(gate));
    restart(gate, gate->rise.values, gate->rise.count);
}

static void record_spikes(struct gate *gate, const struct recent_values *jumps, double level)
{
    for (size_t i = 0; i < jumps->count; i++)
        spikes_add(gate->spikes, gate, percent_change(level, jumps->values[i]));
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

/* An entry such as "+15%" counts from where it first applied, or it would allow step after step. */
static bool accept_step(const struct gate *gate, double from, double value,
                        struct gate_verdict *verdict)
{
    struct acceptance_scope scope = gate_scope(gate);
    double sign = worse_sign(gate->name->worse);
    const struct acceptance *entry = acceptance_find(&scope, sign * from, sign * value);
    if (entry && entry->relative && entry == gate->baseline.accepted_by) {
        from = gate->baseline.accepted_from;
        entry = acceptance_find(&scope, sign * from, sign * value);
    }
    verdict->acceptance = entry;
    verdict->accepted_from = sign * from;
    return entry != NULL;
}

/* The runs after an accepted step pass by its entry too, until that could be deleted. */
static void name_accepted_baseline(const struct gate *gate, double value,
                                   struct gate_verdict *verdict)
{
    const struct gate_baseline *baseline = &gate->baseline;
    if (baseline->accepted_by &&
        (baseline->recorded_passes < BASELINE_RUNS || baseline->accepted_by->until.present) &&
        value > baseline->accepted_from + least_change(gate, baseline->accepted_from)) {
        verdict->acceptance = baseline->accepted_by;
        verdict->accepted_from = worse_sign(gate->name->worse) * baseline->accepted_from;
    }
}

/* However spiky a series is, three values in a row well above nearly all before them are a step. */
static bool exceeds_recent_values(const struct gate *gate, double level)
{
    if (gate->rise.count < GATE_STEP_RUNS || gate->recent.count < GATE_STEP_RUNS + 2)
        return false;
    struct recent_values before = gate->recent;
    before.count -= GATE_STEP_RUNS;
    statistics_sort(before.values, before.count);
    double ceiling = *recent_values_last(&before, 2) + least_change(gate, level);
    for (size_t i = 1; i <= GATE_STEP_RUNS; i++)
        if (*recent_values_last(&gate->rise, i) <= ceiling)
            return false;
    return true;
}

static bool is_far_out(double value, const struct gate_verdict *verdict)
{
    return value > verdict->level + CLEAR_MARGINS * verdict->margin;
}

static bool is_confirmed(const struct gate *gate, const struct gate_verdict *verdict)
{
    double level = verdict->level;
    double sizes[ARRAY_LENGTH(gate->rise.values)];
    bool clear = true;
    for (size_t i = 0; i < gate->rise.count; i++) {
        sizes[i] = percent_change(level, gate->rise.values[i]);
        clear = clear && is_far_out(gate->rise.values[i], verdict);
    }
    if (!clear && gate->rise.count < GATE_STEP_RUNS)
        return false;
    if (gate->rise.count == 1)
        return spike_never_seen(gate->spikes, sizes[0]);
    return exceeds_recent_values(gate, level) ||
           spikes_rule_out(gate->spikes, gate, sizes, gate->rise.count);
}

static void end_rise_as_spikes(struct gate *gate, double level)
{
    record_spikes(gate, &gate->rise, level);
    for (size_t i = 0; i < gate->rise.count; i++)
        add_to_baseline(gate, gate->rise.values[i]);
    end_rise(gate);
}

static enum gate_status judge_rise(struct gate *gate, double value, bool failed_before,
                                   struct gate_verdict *verdict)
{
    recent_values_add(&gate->rise, value, BASELINE_RUNS);
    verdict->streak = ++gate->streak;
    verdict->far_out = is_far_out(value, verdict);
    verdict->exact = is_exact(gate);
    gate->fall = 0;
    gate->was_in_band = false;
    if (accept_step(gate, verdict->level, value, verdict)) {
        /* What failed before may have been worse than the entry allows. */
        gate->rise = (struct recent_values){{value}, 1};
        gate_accept(gate);
        gate->baseline.accepted_by = verdict->acceptance;
        gate->baseline.accepted_from = worse_sign(gate->name->worse) * verdict->accepted_from;
        return GATE_ACCEPTED;
    }
    gate->failing = gate->failing || failed_before || verdict->exact || is_confirmed(gate, verdict);
    if (gate->failing)
        return GATE_REGRESSED;
    double rate = spikes_own_rate(gate->spikes, gate, percent_change(verdict->level, value));
    if (gate->streak == MOST_SUSPECT_RUNS)
        end_rise_as_spikes(gate, verdict->level);
    return verdict->streak == 1 && rate > frequent_spike_rate ? GATE_SPIKY : GATE_SUSPECT;
}

/* From the steps between neighbours, since a drift widens any measure of spread. */
static double run_to_run_noise(const struct recent_values *recent)
{
    double sum = 0;
    for (size_t i = 1; i < recent->count; i++)
        sum += fabs(recent->values[i] - recent->values[i - 1]);
    return sum / (double)(recent->count - 1) / M_2_SQRTPI;
}

/* Steps too small for the band enter the baseline, and could add up unseen. */
static bool has_drifted(struct gate *gate, double value, struct gate_verdict *verdict)
{
    struct gate_baseline *baseline = &gate->baseline;
    if (baseline->runs.count < DRIFT_RUNS)
        return false;
    double now = recent_level(recent_values_last(&baseline->runs, DRIFT_RUNS), DRIFT_RUNS);
    if (!baseline->best.present || now < baseline->best.value)
        baseline->best = optional_of(now);
    double from = baseline->best.value;
    double margin =
        fmax(least_change(gate, from), NOISE_SIGMAS * run_to_run_noise(&baseline->runs));
    verdict->drifted_from = worse_sign(gate->name->worse) * from;
    return fmin(now, value) > from + margin && !accept_step(gate, from, now, verdict);
}

bool gate_stands_on_temporary_step(const struct gate *gate)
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
    restart(gate, recent_values_last(&gate->recent, GATE_LASTING_RUNS), GATE_LASTING_RUNS);
    gate->baseline.accepted_by = before.accepted_by;
    gate->baseline.accepted_from = before.accepted_from;
    if (!gate_stands_on_temporary_step(gate))
        gate->baseline.accepted_by = NULL;
}

static enum gate_status judge_no_rise(struct gate *gate, double value, struct gate_verdict *verdict)
{
    /* Where counts are exact, a value that has come back was a commit that was reverted. */
    bool may_be_noise = gate->failing && !is_exact(gate);
    if (!gate->failing) {
        end_rise_as_spikes(gate, verdict->level);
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
        end_rise(gate);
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
    }
}

/* When its entry ends, the level from before a step is the baseline again, with today's noise. */
static void end_temporary_step(struct gate *gate)
{
    struct acceptance_scope scope = gate_scope(gate);
    if (!gate_stands_on_temporary_step(gate) ||
        !acceptance_has_ended(gate->baseline.accepted_by, &scope))
        return;
    struct recent_values runs = gate->baseline.runs;
    double step = level_of(&gate->baseline) - gate->baseline.accepted_from;
    struct recent_values rise = runs;
    for (size_t i = 0; i < runs.count; i++)
        runs.values[i] -= step;
    restart(gate, runs.values, runs.count);
    gate->former_limit.present = false;
    /* Runs that have held the step confirm it. */
    gate->rise = rise;
    gate->streak = rise.count;
    gate->failing = rise.count >= GATE_STEP_RUNS;
}

struct gate_verdict gate_feed(struct gate *gate, double value, struct optional regressed_from)
{
    value *= worse_sign(gate->name->worse);
    recent_values_add(&gate->recent, value, ARRAY_LENGTH(gate->recent.values));
    if (regressed_from.present)
        restore_baseline(gate, worse_sign(gate->name->worse) * regressed_from.value);
    if (is_learning(gate)) {
        add_to_baseline(gate, value);
        recall_temporary_step(gate);
        return (struct gate_verdict){GATE_LEARNING, .runs = gate->baseline.runs.count - 1};
    }
    spikes_count_value(gate->spikes);
    if (gate->former_limit.present && value <= gate->former_limit.value)
        undo_restart(gate);
    end_temporary_step(gate);

    struct gate_verdict verdict = {.level = level_of(&gate->baseline),
                                   .runs = gate->baseline.runs.count};
    verdict.margin = least_change(gate, verdict.level);
    if (fabs(value - verdict.level) > verdict.margin)
        verdict.margin = gate_margin(gate);
    verdict.status = value > verdict.level + verdict.margin
                         ? judge_rise(gate, value, regressed_from.present, &verdict)
                         : judge_no_rise(gate, value, &verdict);
    verdict.level *= worse_sign(gate->name->worse);
    return verdict;
}
