#include "catalog/program.h"

#include <stdlib.h>

#include "base/memory.h"

const struct constant_row constants[CONSTANT_COUNT] = {
    [CONSTANT_SECONDS] = {"SECONDS", "the time that the counters cover", NULL},
    [CONSTANT_GPU_HZ] = {"GPU_HZ", "the GPU's top clock", "gpu.mhz"},
    [CONSTANT_CORES] = {"CORES", "the number of shader cores", "gpu.cores"},
    [CONSTANT_BUS_BYTES] = {"BUS_BYTES", "the width of the GPU's bus, in bytes", "gpu.bus_bits"},
    [CONSTANT_L2_SLICES] = {"L2_SLICES", "the number of L2 cache slices", "gpu.l2_slices"},
    [CONSTANT_PIXELS_PER_TASK] = {"PIXELS_PER_TASK", "the pixels in a Midgard task (256 or 1024)",
                                  "gpu.pixels_per_task"},
    [CONSTANT_SCREEN_PIXELS] = {"SCREEN_PIXELS", "the resolution's width times its height",
                                "display"},
    [CONSTANT_PEAK_BANDWIDTH] = {"PEAK_BANDWIDTH", "the peak memory bandwidth", "memory"},
    [CONSTANT_TARGET_FPS] = {"TARGET_FPS", "the scene's target_fps", NULL},
};

/* Member by member: a wide load of what narrow stores have just written stalls the CPU. */
static void copy_value(struct value *to, const struct value *from)
{
    to->number = from->number;
    to->standing = from->standing;
    to->culprit = from->culprit;
}

static bool is_zero(const struct value *value)
{
    return value->standing == STANDING_KNOWN && value->number == 0;
}

static void operate(enum operation operation, enum scope scope, const struct value *a,
                    const struct value *b, struct value *result)
{
    copy_value(result, b->standing > a->standing ? b : a);
    if (result->standing == STANDING_KNOWN)
        result->number = operation_apply(operation, a->number, b->number);
    /* A sample without pixels has no fragments per pixel, yet its time was measured. */
    else if (scope == SCOPE_SAMPLE && operation == OP_MULTIPLY && (is_zero(a) || is_zero(b)))
        copy_value(result, is_zero(a) ? a : b);
}

static size_t alternative_taken(const struct step *either, const struct value *values)
{
    bool falls_back = values[either->left].standing == STANDING_MISSING &&
                      values[either->right].standing != STANDING_MISSING;
    return falls_back ? either->right : either->left;
}

static void run_step(const struct step *step, enum scope scope, const struct value *values,
                     struct value *value)
{
    switch (step->kind) {
    case STEP_NUMBER:
        *value = (struct value){.number = step->number};
        break;
    case STEP_OPERATION:
        operate(step->operation, scope, &values[step->left], &values[step->right], value);
        break;
    case STEP_EITHER:
        copy_value(value, &values[alternative_taken(step, values)]);
        break;
    case STEP_METRIC:
        if (value->is_stated)
            break;
        copy_value(value, &values[step->left]);
        value->number = metric_clamp(step->metric, value->number);
        break;
    case STEP_SUM:
        if (scope == SCOPE_SAMPLE || values[step->left].standing != STANDING_KNOWN)
            copy_value(value, &values[step->left]);
        break;
    default:
        break;
    }
}

void program_run(const struct program *program, const struct step_list *list, enum scope scope,
                 struct value *values)
{
    size_t count = list ? list->count : program->step_count;
    for (size_t i = 0; i < count; i++) {
        size_t index = list ? list->items[i] : i;
        run_step(&program->steps[index], scope, values, &values[index]);
    }
}

size_t program_source(const struct program *program, size_t step, const struct value *values)
{
    const struct step *at = &program->steps[step];
    if (at->kind == STEP_EITHER)
        return program_source(program, alternative_taken(at, values), values);
    return at->kind == STEP_SUM ? program_source(program, at->left, values) : step;
}

static void mark(bool *needed, size_t step)
{
    if (step != NO_STEP)
        needed[step] = true;
}

struct step_list program_select(const struct program *program, const size_t *roots, size_t count,
                                const struct value *values, struct arena *arena)
{
    bool *needed = xcalloc(program->step_count + 1, sizeof *needed);
    for (size_t i = 0; i < count; i++)
        mark(needed, roots[i]);
    for (size_t i = program->step_count; i-- > 0;) {
        const struct step *step = &program->steps[i];
        if (needed[i] && values && step->kind == STEP_EITHER) {
            mark(needed, alternative_taken(step, values));
        } else if (needed[i]) {
            mark(needed, step->left);
            mark(needed, step->right);
        }
    }
    struct step_list list = {0};
    for (size_t i = 0; i < program->step_count; i++) {
        if (needed[i])
            *ARENA_PUSH(arena, list.items, list.count) = i;
    }
    free(needed);
    return list;
}
