#include "catalog/link.h"

#include <string.h>

#include "base/text.h"
#include "catalog/definition.h"

enum { CHAIN_LIMIT = 64 };

/* A name that has been resolved, or that is being resolved further up. */
struct binding {
    const char *name;
    const struct metric *own; /* the built-in formulas do not see the team's names */
    size_t step;
    bool open;
};

static bool resolve(struct program *program, const char *name, const struct own_metrics *own,
                    size_t *step, struct error *err);

/*
 * A software renderer has no time, clock, bus or sensors worth measuring, only its counts. What a
 * counter of the team's means there is for the team to say.
 */
static bool host_lacks(const struct step *step)
{
    if (step->kind == STEP_CONSTANT)
        return step->constant != CONSTANT_SCREEN_PIXELS && step->constant != CONSTANT_TARGET_FPS;
    if (step->kind == STEP_OBSERVED && step->metric->counter)
        return metric_find(step->metric->name, NULL) == step->metric;
    if (step->kind == STEP_OBSERVED)
        return !step->metric->observed_on_host;
    return step_is_given(step) && step->kind != STEP_COUNTER;
}

static size_t add_step(struct program *program, struct step step, size_t left, size_t right)
{
    if (program->gpu && program->gpu->set == SET_HOST && host_lacks(&step))
        return NO_STEP;
    step.left = left;
    step.right = right;
    step.uses_observed = step.kind == STEP_OBSERVED ||
                         (left < program->step_count && program->steps[left].uses_observed) ||
                         (right < program->step_count && program->steps[right].uses_observed);
    *ARENA_PUSH(program->arena, program->steps, program->step_count) = step;
    return program->step_count - 1;
}

static size_t add_leaf(struct program *program, struct step step)
{
    return add_step(program, step, NO_STEP, NO_STEP);
}

static size_t add_column(struct program *program, const char *name)
{
    for (size_t i = 0; i < program->step_count; i++) {
        if (program->steps[i].kind == STEP_COLUMN &&
            text_spellings_agree(program->steps[i].name, name))
            return i;
    }
    return add_leaf(program, (struct step){STEP_COLUMN, .name = name});
}

/* `steps` holds those of the formula's earlier terms. */
static bool link_term(struct program *program, const struct term *term, const size_t *steps,
                      const struct own_metrics *own, size_t *step, struct error *err)
{
    size_t left = steps[term->left];
    size_t right = steps[term->right];
    *step = NO_STEP;
    switch (term->kind) {
    case TERM_NAME:
        return resolve(program, term->name, own, step, err);
    case TERM_NUMBER:
        *step = add_leaf(program, (struct step){STEP_NUMBER, .number = term->number});
        break;
    case TERM_QUOTED:
        *step = add_column(program, term->name);
        break;
    case TERM_OPERATION:
        if (left != NO_STEP && right != NO_STEP)
            *step = add_step(program, (struct step){STEP_OPERATION, .operation = term->operation},
                             left, right);
        break;
    case TERM_SUM:
        if (left < program->step_count && program->steps[left].uses_observed)
            return error_usage(
                err,
                "sum() works on GPU counters, not on frames, CPU, power, heat or the duration");
        if (left != NO_STEP)
            *step = add_step(program, (struct step){.kind = STEP_SUM}, left, NO_STEP);
        break;
    }
    return true;
}

static bool link_formula(struct program *program, const char *text, const struct own_metrics *own,
                         size_t *step, struct error *err)
{
    struct formula formula;
    if (!formula_parse(text, program->arena, &formula, err))
        return false;
    size_t *steps = arena_calloc(program->arena, formula.count, sizeof *steps);
    for (size_t i = 0; i < formula.count; i++) {
        if (!link_term(program, &formula.terms[i], steps, own, &steps[i], err))
            return false;
    }
    *step = steps[formula.count - 1];
    return true;
}

static bool is_defined(const char *name, unsigned sets)
{
    for (size_t i = 0; i < definition_count(); i++) {
        if (definition_at(i)->sets & sets && strcmp(definition_at(i)->name, name) == 0)
            return true;
    }
    return false;
}

static bool link_definitions(struct program *program, const char *name, size_t *step,
                             struct error *err)
{
    if (!program->gpu) {
        *step = add_leaf(program, (struct step){STEP_COLUMN, .name = name});
        return true;
    }
    for (size_t i = 0; i < definition_count(); i++) {
        const struct definition *row = definition_at(i);
        size_t next = NO_STEP;
        if (!(row->sets & program->gpu->set) || strcmp(row->name, name) != 0)
            continue;
        if (!link_formula(program, row->formula, NULL, &next, err))
            return false;
        if (next != NO_STEP && *step != NO_STEP)
            *step = add_step(program, (struct step){.kind = STEP_EITHER}, *step, next);
        else if (next != NO_STEP)
            *step = next;
    }
    return true;
}

static bool link_metric(struct program *program, const struct metric *metric,
                        const struct own_metrics *own, size_t *step, struct error *err)
{
    bool has_row = !own && program->gpu && is_defined(metric->name, program->gpu->set);
    if (metric->observed && !has_row) {
        *step = add_leaf(program, (struct step){STEP_OBSERVED, .metric = metric});
        return true;
    }
    if (metric->formula && !has_row ? !link_formula(program, metric->formula, own, step, err)
                                    : !link_definitions(program, metric->name, step, err))
        return false;
    if (*step != NO_STEP)
        *step = add_step(program, (struct step){STEP_METRIC, .metric = metric}, *step, NO_STEP);
    return true;
}

static bool refuse_name(const char *name, const struct own_metrics *own, struct error *err)
{
    struct nearest nearest = {.typed = name};
    metric_offer_names(own, &nearest);
    for (size_t i = 0; i < counter_count(); i++)
        nearest_offer(&nearest, counter_at(i)->name);
    for (size_t i = 0; i < CONSTANT_COUNT; i++)
        nearest_offer(&nearest, constants[i].name);
    return error_usage(err, "unknown name '%s' in the formula%s", name,
                       nearest_hint(&nearest, "; put a capture's own counter names in quotes"));
}

/* Whatever a name can be besides a metric. */
static bool link_other(struct program *program, const char *name, const struct own_metrics *own,
                       size_t *step, struct error *err)
{
    for (enum constant constant = 0; constant < CONSTANT_COUNT; constant++) {
        if (strcmp(constants[constant].name, name) == 0) {
            *step = add_leaf(program, (struct step){STEP_CONSTANT, .constant = constant});
            return true;
        }
    }
    if (is_defined(name, SETS_ALL))
        return link_definitions(program, name, step, err);
    const struct counter *counter =
        counter_named(name, program->gpu ? program->gpu->set : SETS_ALL);
    if (counter)
        *step = add_leaf(program,
                         (struct step){STEP_COUNTER, .name = counter->name, .counter = counter});
    return counter || counter_named(name, SETS_ALL) || refuse_name(name, own, err);
}

static bool refuse_cycle(const struct program *program, size_t first, struct error *err)
{
    const char *chain = "";
    for (size_t i = first; i < program->binding_count; i++) {
        if (program->bindings[i].open)
            chain = arena_printf(program->arena, "%s%s -> ", chain, program->bindings[i].name);
    }
    return error_usage(err, "the formulas form a cycle: %s%s", chain,
                       program->bindings[first].name);
}

static bool resolve(struct program *program, const char *name, const struct own_metrics *own,
                    size_t *step, struct error *err)
{
    const struct metric *built_in = metric_find(name, NULL);
    const struct metric *found = own ? metric_find(name, own) : built_in;
    const struct metric *own_metric = found == built_in ? NULL : found;
    int chain = 0;
    for (size_t i = 0; i < program->binding_count; i++) {
        const struct binding *binding = &program->bindings[i];
        chain += binding->open && binding->own;
        if (binding->own == own_metric && strcmp(binding->name, name) == 0) {
            *step = binding->step;
            return !binding->open || refuse_cycle(program, i, err);
        }
    }
    if (own_metric && chain == CHAIN_LIMIT)
        return error_usage(err, "over %d metrics build on one another", CHAIN_LIMIT);

    size_t index = program->binding_count;
    *ARENA_PUSH(program->arena, program->bindings, program->binding_count) =
        (struct binding){name, own_metric, NO_STEP, .open = true};
    *step = NO_STEP;
    bool ok = own_metric ? link_metric(program, own_metric, own, step, err)
              : built_in ? link_metric(program, built_in, NULL, step, err)
                         : link_other(program, name, own, step, err);
    /* After a failure the open bindings lead to the faulty formula. */
    program->bindings[index].open = !ok;
    program->bindings[index].step = *step;
    return ok;
}

bool program_link(struct program *program, const struct metric *metric, size_t *step,
                  struct error *err)
{
    return resolve(program, metric->name, program->own, step, err);
}

size_t program_link_text(struct program *program, const char *formula)
{
    size_t step = NO_STEP;
    struct error ignored;
    return link_formula(program, formula, NULL, &step, &ignored) ? step : NO_STEP;
}

size_t program_find_name(const struct program *program, const char *name)
{
    for (size_t i = 0; i < program->binding_count; i++)
        if (!program->bindings[i].own && strcmp(program->bindings[i].name, name) == 0)
            return program->bindings[i].step;
    return NO_STEP;
}

bool own_metrics_check(const struct own_metrics *own, size_t *faulty, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && own && i < own->count; i++) {
        /* A program of its own, so that a chain's length does not depend on the metrics' order. */
        struct arena arena = {0};
        struct program program = {.own = own, .arena = &arena};
        size_t step = NO_STEP;
        ok = program_link(&program, &own->items[i], &step, err);
        /* The innermost of the team's metrics that were still being resolved is at fault. */
        for (size_t j = 0; j < program.binding_count; j++)
            if (program.bindings[j].open && program.bindings[j].own)
                *faulty = (size_t)(program.bindings[j].own - own->items);
        arena_release(&arena);
    }
    return ok;
}
