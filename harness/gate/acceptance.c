#include "gate/acceptance.h"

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

const struct acceptance *acceptance_find(const struct acceptance_scope *scope, double from,
                                         double to)
{
    for (size_t i = 0; scope->budget && i < scope->budget->acceptance_count; i++)
        if (acceptance_applies(&scope->budget->acceptances[i], scope, from, to))
            return &scope->budget->acceptances[i];
    return NULL;
}

const struct lapse *acceptance_find_lapsed(const struct acceptance_scope *scope, double from,
                                           double to)
{
    for (size_t i = 0; scope->lapses && i < scope->lapses->count; i++)
        if (allows(scope->lapses->items[i].entry, scope, from, to))
            return &scope->lapses->items[i];
    return NULL;
}
