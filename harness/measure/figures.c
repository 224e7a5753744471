#include "measure/figures.h"

#include <math.h>
#include <string.h>

#include "measure/counters/contradictions.h"
#include "measure/curve.h"

struct evaluation {
    const struct gpu_formulas *formulas;
    const struct program *program; /* theirs */
    const struct counter_view *counters;
    const struct window *window;
    struct measurement *measurement;
    struct arena *arena; /* the measurement's */
    struct arena scratch;
    struct source *sources; /* for each step */
    struct value *values;
};

static struct source seconds_source(double seconds)
{
    return (struct source){.number = seconds, .scale = 1, .is_count = true};
}

static struct source of_constant(const struct evaluation *run, enum constant constant)
{
    const struct counter_view *view = run->counters;
    if (constant == CONSTANT_SECONDS)
        return seconds_source(view->seconds > 0
                                  ? view->seconds
                                  : measurement_value(run->measurement, "duration").value);
    double number = counter_meter_constant(view->meter, view->window, constant);
    if (number > 0)
        return source_steady(number);
    const struct constant_row *row = &constants[constant];
    if (!row->setting)
        return SOURCE_GAP(run->arena, GAP_ABSENT, "it needs %s", row->meaning);
    return SOURCE_GAP(run->arena, GAP_ABSENT, "it needs %s; add %s to the profile '%s'",
                      row->meaning, row->setting, view->meter->request->profile->name);
}

static struct source without_figure(struct evaluation *run, const struct metric *metric,
                                    const struct figure *figure)
{
    struct optional fps = run->counters->meter->request->options.fps;
    bool is_fps = strcmp(metric->name, "fps") == 0;
    if (is_fps && fps.present && fps.value > 0)
        return source_steady(fps.value);
    const char *reason = figure && figure->reason ? figure->reason : "the capture does not hold it";
    const char *hint = is_fps ? "; or give the known frame rate with --fps" : "";
    return SOURCE_GAP(run->arena, figure ? figure->gap : GAP_ABSENT, "it needs %s, but %s%s",
                      metric->name, reason, hint);
}

static const struct figure *overall_figure(const struct evaluation *run,
                                           const struct metric *metric)
{
    return measurement_find(run->measurement, (struct metric_key){.metric = metric});
}

static struct source of_observed(struct evaluation *run, struct system_meter *system,
                                 const struct metric *metric)
{
    const struct figure *figure = overall_figure(run, metric);
    if (!figure || !figure->value.present)
        return without_figure(run, metric, figure);
    double number = figure->value.value;
    if (strcmp(metric->name, "duration") == 0)
        return seconds_source(number);
    const struct tally *tally = system_meter_tally(system, run->counters->window, metric);
    if (tally && metric->counter)
        return (struct source){.number = number,
                               .tally = tally,
                               .scale = 1,
                               .is_count = metric->summary == SUMMARY_SUM};
    if (!tally || !cell_rate(tally->total).present)
        return (struct source){.number = number, .overall_only = true};
    double rate = cell_rate(tally->total).value;
    return (struct source){
        .number = number, .tally = tally, .scale = rate != 0 ? number / rate : 0};
}

static void set_source(struct evaluation *run, size_t step, struct source source)
{
    enum standing lack = source.gap == GAP_FAULTY ? STANDING_FAULTY : STANDING_MISSING;
    run->sources[step] = source;
    run->values[step] = (struct value){.number = source.number,
                                       .standing = source.reason ? lack : STANDING_KNOWN,
                                       .culprit = step};
}

static void gather_sources(struct evaluation *run, struct system_meter *system)
{
    for (size_t i = 0; i < run->program->step_count; i++) {
        const struct step *step = &run->program->steps[i];
        const struct figure *stated =
            step->kind == STEP_METRIC ? overall_figure(run, step->metric) : NULL;
        bool is_stated = stated && stated->value.present;
        if (is_stated)
            set_source(run, i,
                       (struct source){.number = stated->value.value, .overall_only = true});
        else if (step->kind == STEP_CONSTANT)
            set_source(run, i, of_constant(run, step->constant));
        else if (step->kind == STEP_OBSERVED)
            set_source(run, i, of_observed(run, system, step->metric));
        else if (step_is_given(step))
            set_source(run, i, counter_view_source(run->counters, i));
        run->values[i].is_stated = is_stated;
    }
}

static struct optional known(struct evaluation *run, const char *name)
{
    size_t step = program_find_name(run->program, name);
    if (step == NO_STEP || run->values[step].standing != STANDING_KNOWN)
        return (struct optional){0};
    return optional_of(run->values[step].number);
}

/* Gives a gap to the counters behind a quantity, and so to every metric that uses them. */
static void invalidate(struct evaluation *run, const char *name, enum gap gap, const char *reason)
{
    size_t root = program_find_name(run->program, name);
    struct step_list used = program_select(run->program, &root, 1, run->values, &run->scratch);
    for (size_t i = 0; i < used.count; i++) {
        if (run->program->steps[used.items[i]].kind == STEP_COUNTER)
            set_source(run, used.items[i], source_gap(gap, reason));
    }
    program_run(run->program, NULL, SCOPE_WINDOW, run->values);
}

static void invalidate_impossible_cycles(struct evaluation *run)
{
    const struct profile *profile = run->counters->meter->request->profile;
    double hertz = known(run, "gpu_cycles_per_second").value;
    if (profile->gpu_hertz > 0 && hertz > 2 * profile->gpu_hertz)
        invalidate(
            run, "gpu_cycles", GAP_FAULTY,
            arena_printf(run->arena,
                         "the GPU counted %.0f million cycles a second, which is impossible at "
                         "the %.0f MHz of profile '%s'; correct gpu.mhz, or capture again",
                         hertz / 1e6, profile->gpu_hertz / 1e6, profile->name));
}

static void invalidate_contradicted(struct evaluation *run)
{
    const struct source *gaps =
        contradictions_find(run->counters, run->sources, run->values, &run->scratch);
    for (size_t i = 0; i < run->program->step_count; i++) {
        if (gaps[i].reason)
            set_source(run, i, gaps[i]);
    }
    program_run(run->program, NULL, SCOPE_WINDOW, run->values);
}

/* One metric over the parts of a window. */
struct formula_curve {
    const struct evaluation *run;
    struct step_list steps; /* the last is the metric's own */
    struct value *values;
};

static double formula_curve_value(void *context, const struct cell *cells, double seconds)
{
    struct formula_curve *formula = context;
    const struct program *program = formula->run->program;
    for (size_t i = 0; i < formula->steps.count; i++) {
        size_t step = formula->steps.items[i];
        const struct source *source = &formula->run->sources[step];
        if (step_is_given(&program->steps[step]))
            formula->values[step].number =
                source_over(source, source->tally ? *cells++ : (struct cell){0}, seconds);
    }
    program_run(program, &formula->steps, SCOPE_WINDOW, formula->values);
    return formula->values[formula->steps.items[formula->steps.count - 1]].number;
}

static void add_curve(struct evaluation *run, const struct metric *metric, size_t root)
{
    struct arena *scratch = &run->scratch;
    struct formula_curve formula = {
        run, program_select(run->program, &root, 1, run->values, scratch),
        arena_copy(scratch, run->values, run->program->step_count, sizeof *run->values)};
    const struct tally **tallies = NULL;
    size_t count = 0;
    for (size_t i = 0; i < formula.steps.count; i++) {
        const struct source *source = &run->sources[formula.steps.items[i]];
        if (source->overall_only)
            return;
        if (source->tally)
            *ARENA_PUSH(scratch, tallies, count) = source->tally;
    }
    struct curve curve = {tallies, count, formula_curve_value, &formula};
    curve_report(&curve, run->window, metric, run->arena, run->measurement);
}

static bool is_requested(const struct window *window, const struct metric *metric)
{
    for (size_t i = 0; i < window->needs.key_count; i++) {
        if (window->needs.keys[i].metric == metric)
            return true;
    }
    return false;
}

static const char *uncountable(const struct evaluation *run, const struct metric *metric)
{
    const struct gpu *gpu = run->program->gpu;
    const struct metric *substitute = metric_substitute(metric, gpu);
    const char *reason = gpu->set & SETS_RAW
                             ? metric_uncountable_reason(gpu, run->arena)
                             : arena_printf(run->arena, "the %s has no counter for it", gpu->name);
    return substitute ? arena_printf(run->arena, "%s; the nearest substitute is %s", reason,
                                     substitute->name)
                      : reason;
}

static void warn_of_lost_cores(struct evaluation *run, size_t root)
{
    const char *warning = run->counters->meter->outline->cores_warning;
    if (!warning || run->measurement->gatord_warning)
        return;
    struct step_list used = program_select(run->program, &root, 1, run->values, &run->scratch);
    for (const size_t *step = used.items; step < used.items + used.count; step++) {
        const struct counter_input *input = counter_view_input(run->counters, *step);
        if (input && input->counter && input->counter->traits & TRAIT_PER_CORE)
            run->measurement->gatord_warning = arena_strdup(run->arena, warning);
    }
}

static void add_metric(struct evaluation *run, const struct metric *metric)
{
    size_t root = gpu_formulas_step(run->formulas, metric);
    bool requested = is_requested(run->window, metric);
    /* A log may have stated the metric, or why it has none. */
    const struct figure *stated = overall_figure(run, metric);
    if (stated && (stated->value.present || run->counters->meter->outline->is_log))
        return;
    if (root == NO_STEP) {
        if (requested)
            measurement_set_gap(run->measurement, metric, GAP_UNCOUNTABLE, uncountable(run, metric),
                                run->arena);
        return;
    }
    struct value value = run->values[root];
    if (value.standing != STANDING_KNOWN) {
        const struct source *culprit = &run->sources[value.culprit];
        bool blames_counters = value.standing == STANDING_FAULTY &&
                               run->program->steps[value.culprit].kind != STEP_OBSERVED;
        if (requested || blames_counters)
            measurement_set_gap(run->measurement, metric, culprit->gap, culprit->reason,
                                run->arena);
        if (blames_counters)
            measurement_slot(run->measurement, (struct metric_key){.metric = metric}, run->arena)
                ->blames_counters = true;
    } else if (requested || isfinite(value.number)) {
        measurement_set(run->measurement, metric, value.number, run->arena);
        if (requested && isfinite(value.number)) {
            add_curve(run, metric, root);
            warn_of_lost_cores(run, root);
        }
    }
}

static void note_assumptions(struct evaluation *run)
{
    const struct counter_meter *meter = run->counters->meter;
    const struct profile *profile = meter->request->profile;
    bool counts_beats =
        known(run, "L2_EXT_READ_BEATS").present || known(run, "L2_EXT_WRITE_BEATS").present;
    if (counts_beats && profile->bus_bits_assumed && meter->outline->bus_bits <= 0)
        MEASUREMENT_NOTE(run->measurement, run->arena,
                         "the GPU's bus width is assumed to be %d bits; bandwidth "
                         "scales with it, so set gpu.bus_bits in the profile",
                         profile->bus_bits);
    struct optional fps = meter->request->options.fps;
    if (fps.present && measurement_value(run->measurement, "fps").present)
        MEASUREMENT_NOTE(run->measurement, run->arena,
                         "--fps is not used, because the capture holds the game's frames");
}

void figures_add(const struct counter_view *counters, struct system_meter *system,
                 struct measurement *measurement)
{
    const struct gpu_formulas *formulas = counters->meter->request->formulas;
    const struct program *program = &formulas->program;
    struct evaluation run = {
        .formulas = formulas,
        .program = program,
        .counters = counters,
        .window = &counters->meter->channels.windows.items[counters->window],
        .measurement = measurement,
        .arena = counters->arena,
    };
    run.sources = arena_calloc(&run.scratch, program->step_count, sizeof *run.sources);
    run.values = arena_calloc(&run.scratch, program->step_count, sizeof *run.values);
    gather_sources(&run, system);
    program_run(program, NULL, SCOPE_WINDOW, run.values);
    invalidate_impossible_cycles(&run);
    invalidate_contradicted(&run);
    for (size_t i = 0; i < metric_count_with(program->own); i++) {
        const struct metric *metric = metric_at_with(i, program->own);
        if (!metric->observed && !metric_is_replaced(metric, program->own))
            add_metric(&run, metric);
    }
    note_assumptions(&run);
    arena_release(&run.scratch);
}
