#include "gate/acceptance.h"

#include <string.h>

#include "base/memory.h"

static bool allows(const struct acceptance *entry, const struct acceptance_scope *scope,
                   double from, double to)
{
    return acceptance_allows(entry, scope->name->key, scope->name->metric, &scope->budget->metrics,
                             from, to);
}

bool acceptance_has_ended(const struct acceptance *entry, const struct acceptance_scope *scope)
{
    return !exception_holds_on(entry->until, scope->run ? scope->run->date : INT64_MAX);
}

static bool is_in_force(const struct acceptance *entry, const struct acceptance_scope *scope)
{
    for (size_t i = 0; scope->lapses && i < scope->lapses->count; i++) {
        const struct lapse *lapse = &scope->lapses->items[i];
        if (lapse->entry == entry &&
            (!scope->run || history_run_compare(scope->run, lapse->run) > 0))
            return false;
    }
    return !acceptance_has_ended(entry, scope) &&
           (!scope->run || !entry->since.present || (double)scope->run->date >= entry->since.value);
}

bool acceptance_applies(const struct acceptance *entry, const struct acceptance_scope *scope,
                        double from, double to)
{
    return is_in_force(entry, scope) && allows(entry, scope, from, to);
}

static const struct accepted_step *step_of(const struct accepted_steps *steps,
                                           const struct acceptance *entry)
{
    for (size_t i = 0; i < steps->count; i++)
        if (steps->items[i].entry == entry)
            return &steps->items[i];
    return NULL;
}

const struct acceptance *acceptance_find_after(const struct acceptance_scope *scope,
                                               const struct accepted_steps *steps, double *from,
                                               double to)
{
    for (size_t i = 0; scope->budget && i < scope->budget->acceptance_count; i++) {
        const struct acceptance *entry = &scope->budget->acceptances[i];
        const struct accepted_step *step = step_of(steps, entry);
        if (acceptance_applies(entry, scope, step ? step->from : *from, to)) {
            *from = step ? step->from : *from;
            return entry;
        }
    }
    return NULL;
}

const struct acceptance *acceptance_find(const struct acceptance_scope *scope, double from,
                                         double to)
{
    static const struct accepted_steps none;
    return acceptance_find_after(scope, &none, &from, to);
}

void accepted_steps_add(struct accepted_steps *steps, const struct acceptance *entry, double from)
{
    if (!entry->relative || step_of(steps, entry))
        return;
    if (steps->count == ARRAY_LENGTH(steps->items))
        memmove(steps->items, steps->items + 1, --steps->count * sizeof *steps->items);
    steps->items[steps->count++] = (struct accepted_step){entry, from};
}

const struct lapse *acceptance_find_lapsed(const struct acceptance_scope *scope, double from,
                                           double to)
{
    for (size_t i = 0; scope->lapses && i < scope->lapses->count; i++)
        if (allows(scope->lapses->items[i].entry, scope, from, to))
            return &scope->lapses->items[i];
    return NULL;
}
