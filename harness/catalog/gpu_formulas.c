#include "catalog/gpu_formulas.h"

#include "catalog/link.h"

static struct linked_rule link_rule(struct program *program, const struct rule *rule)
{
    struct linked_rule linked = {.rule = rule};
    linked.evidence = program_link_text(program, rule->evidence);
    linked.counted =
        rule->counted == ANY_COUNTER ? ANY_COUNTER_STEP : program_link_text(program, rule->counted);
    linked.unless = rule->unless ? program_link_text(program, rule->unless) : NO_STEP;
    return linked;
}

const struct gpu_formulas *gpu_formulas_link(const struct gpu *gpu, const struct own_metrics *own,
                                             struct arena *arena, struct error *err)
{
    struct gpu_formulas *formulas = arena_calloc(arena, 1, sizeof *formulas);
    struct program *program = &formulas->program;
    *program = (struct program){.gpu = gpu, .own = own, .arena = arena};
    size_t count = metric_count_with(own);
    formulas->metric_steps = arena_calloc(arena, count, sizeof *formulas->metric_steps);
    for (size_t i = 0; i < count; i++)
        if (!program_link(program, metric_at_with(i, own), &formulas->metric_steps[i], err))
            return NULL;
    for (size_t i = 0; i < rule_count(); i++)
        if (rule_at(i)->sets & gpu->set)
            *ARENA_PUSH(arena, formulas->rules, formulas->rule_count) =
                link_rule(program, rule_at(i));
    return formulas;
}
