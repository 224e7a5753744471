#ifndef GFXBUDGET_CATALOG_GPU_FORMULAS_H
#define GFXBUDGET_CATALOG_GPU_FORMULAS_H

#include "catalog/program.h"
#include "catalog/rule.h"

/* Stands for ANY_COUNTER among the steps. */
#define ANY_COUNTER_STEP (NO_STEP - 1)

/* A rule with the steps of its formulas, each NO_STEP if the GPU cannot count it. */
struct linked_rule {
    const struct rule *rule;
    size_t evidence;
    size_t counted;
    size_t unless;
};

/*
 * Every metric and rule, linked for one GPU. Linking costs more than measuring a short capture, so
 * all the captures of that GPU share one of these. They only read it, and may do so on any thread.
 */
struct gpu_formulas {
    struct program program;
    size_t *metric_steps; /* by metric_index() */
    struct linked_rule *rules;
    size_t rule_count;
};

/* Borrows the GPU and the team's metrics. NULL where one of those metrics is at fault. */
const struct gpu_formulas *gpu_formulas_link(const struct gpu *gpu, const struct own_metrics *own,
                                             struct arena *arena, struct error *err);

/* NO_STEP if the GPU cannot count it. */
static inline size_t gpu_formulas_step(const struct gpu_formulas *formulas,
                                       const struct metric *metric)
{
    return formulas->metric_steps[metric_index(metric, formulas->program.own)];
}

#endif
