#include "measure/passes/formulas.h"

#include <math.h>

static const char *const unknown_reasons[COUNT_KINDS] = {
    [COUNT_DRAWS] = "the tracer could not count the draws of every pass",
    [COUNT_PRIMITIVES] = "the tracer could not count the primitives of every pass",
    [COUNT_VISIBLE_PRIMITIVES] = "the tracer could not see what every pass's shaders cull",
    [COUNT_FRAGMENTS] = "the tracer could not count the fragments of every pass",
    [COUNT_SHADER_COMPILES] = "shaders are compiled outside of the passes",
    [COUNT_ATTACHMENT_BYTES] = "the tracer does not know the format of every attachment",
};

void host_formulas_init(struct host_formulas *formulas, const struct measure_request *request,
                        const struct scene_needs *needs, struct arena *arena)
{
    const struct program *program = &request->formulas->program;
    *formulas =
        (struct host_formulas){.linked = request->formulas, .program = program, .arena = arena};
    host_engine_init(&formulas->engine, request->own);
    formulas->values = arena_calloc(arena, program->step_count, sizeof *formulas->values);
    formulas->counts = arena_calloc(arena, program->step_count, sizeof *formulas->counts);
    for (size_t i = 0; i < program->step_count; i++) {
        const struct step *step = &program->steps[i];
        if (step->kind == STEP_COUNTER)
            formulas->counts[i] = count_named(step->name);
        else if (step->kind == STEP_CONSTANT)
            formulas->values[i].number = step->constant == CONSTANT_TARGET_FPS
                                             ? needs->target_fps
                                             : (double)needs->width * needs->height;
    }
}

static void run(struct host_formulas *formulas, const struct counts *counts,
                const struct engine_sum *sums)
{
    for (size_t i = 0; i < formulas->program->step_count; i++) {
        const struct step *step = &formulas->program->steps[i];
        double number = NAN;
        if (step->kind == STEP_COUNTER)
            number = counts->of[formulas->counts[i]];
        else if (step->kind != STEP_OBSERVED)
            continue;
        else if (sums && step->metric->counter)
            number = host_engine_value(&formulas->engine, sums, step->metric);
        else if (formulas->summaries && !formulas->summaries[i].reason)
            number = formulas->summaries[i].number;
        formulas->values[i] =
            (struct value){.number = number,
                           .standing = isnan(number) ? STANDING_MISSING : STANDING_KNOWN,
                           .culprit = i};
    }
    program_run(formulas->program, NULL, SCOPE_WINDOW, formulas->values);
}

void host_formulas_run(struct host_formulas *formulas, const struct counts *counts,
                       const struct engine_sum *sums)
{
    formulas->summaries = NULL;
    run(formulas, counts, sums);
}

void host_formulas_run_scene(struct host_formulas *formulas, const struct counts *counts,
                             double resident_bytes, struct arena *arena)
{
    struct source memory =
        resident_bytes > 0
            ? source_steady(resident_bytes)
            : source_gap(GAP_ABSENT,
                         "the game's memory is in the manifest of a run folder, and this capture "
                         "has none");
    const struct program *program = formulas->program;
    formulas->summaries = arena_calloc(formulas->arena, program->step_count, sizeof(struct source));
    for (size_t i = 0; i < program->step_count; i++)
        if (program->steps[i].kind == STEP_OBSERVED)
            formulas->summaries[i] =
                program->steps[i].metric->counter
                    ? host_engine_summary(&formulas->engine, program->steps[i].metric, arena)
                    : memory;
    run(formulas, counts, NULL);
}

/* NULL for a metric that the host cannot count. */
static const struct value *value_of(struct host_formulas *formulas, const struct metric *metric)
{
    size_t step = gpu_formulas_step(formulas->linked, metric);
    return step == NO_STEP ? NULL : &formulas->values[step];
}

double host_formulas_value(struct host_formulas *formulas, const struct metric *metric)
{
    const struct value *value = value_of(formulas, metric);
    return value && value->standing == STANDING_KNOWN ? value->number : NAN;
}

void host_formulas_report(struct host_formulas *formulas, const struct metric *metric,
                          struct measurement *measurement, struct arena *arena)
{
    const struct value *value = value_of(formulas, metric);
    if (!value) {
        measurement_set_gap(measurement, metric, GAP_UNCOUNTABLE,
                            "it means nothing on a software renderer", arena);
    } else if (value->standing == STANDING_KNOWN) {
        measurement_set(measurement, metric, value->number, arena);
    } else if (formulas->program->steps[value->culprit].kind == STEP_OBSERVED) {
        struct source lack =
            formulas->summaries
                ? formulas->summaries[value->culprit]
                : source_gap(GAP_ABSENT,
                             "the game's counters and memory are not known for a single pass");
        measurement_set_gap(measurement, metric, lack.gap, lack.reason, arena);
    } else if (formulas->counts[value->culprit] == COUNT_VISIBLE_PRIMITIVES) {
        measurement_set_gap(measurement, metric, GAP_UNCOUNTABLE,
                            formulas->culls ? unknown_reasons[COUNT_VISIBLE_PRIMITIVES]
                                            : "the host target sees culling only on Vulkan",
                            arena);
    } else {
        measurement_set_gap(measurement, metric, GAP_ABSENT,
                            unknown_reasons[formulas->counts[value->culprit]], arena);
    }
}
