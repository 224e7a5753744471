#include "catalog/instructions.h"

struct instruction_list instructions_compile(const struct program *program,
                                             const struct step_list *list,
                                             const struct value *values, struct arena *arena)
{
    struct instruction_list code = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct step *step = &program->steps[list->items[i]];
        if (step->kind != STEP_OPERATION && step->kind != STEP_METRIC)
            continue;
        struct instruction *next = ARENA_PUSH(arena, code.items, code.count);
        *next = (struct instruction){.result = list->items[i],
                                     .left = program_source(program, step->left, values),
                                     .operation = step->operation};
        if (step->kind == STEP_METRIC)
            next->clamped_as = step->metric;
        else
            next->right = program_source(program, step->right, values);
    }
    return code;
}

void instructions_run(const struct instruction_list *code, struct value *values)
{
    for (size_t i = 0; i < code->count; i++) {
        const struct instruction *at = &code->items[i];
        double left = values[at->left].number;
        values[at->result].number =
            at->clamped_as ? metric_clamp(at->clamped_as, left)
                           : operation_apply(at->operation, left, values[at->right].number);
    }
}
