#include "gate/lapse.h"

#include <stdlib.h>

#include "base/memory.h"
#include "gate/gate.h"

/* A rise that an entry allowed, from its first value until the series is back. */
struct episode {
    const struct acceptance *entry;
    double halfway;   /* between the levels before and after, negated where lower is worse */
    size_t high_runs; /* in a row, on the worse side of that */
    size_t low_runs;
    bool used; /* it was no spike, and had not simply failed until it was fixed */
};

struct search {
    struct gate gate;
    struct lapses lapses;
    struct episode *episodes;
    size_t count;
};

bool lapses_are_possible(const struct series_name *name, const struct budget *budget)
{
    for (size_t i = 0; budget && i < budget->acceptance_count; i++)
        if (acceptance_covers(&budget->acceptances[i], name->key, name->metric))
            return true;
    return false;
}

static bool has_episode(const struct search *search, const struct acceptance *entry)
{
    for (size_t i = 0; i < search->count; i++)
        if (search->episodes[i].entry == entry)
            return true;
    return false;
}

/* For every entry that allows the step, or a second one would hide the next regression. */
static void begin_episodes(struct search *search, double from, double to)
{
    struct acceptance_scope scope = gate_scope(&search->gate);
    for (size_t i = 0; i < scope.budget->acceptance_count; i++) {
        const struct acceptance *entry = &scope.budget->acceptances[i];
        if (!has_episode(search, entry) && acceptance_applies(entry, &scope, from, to))
            *ARRAY_PUSH(search->episodes, search->count) = (struct episode){
                entry, .halfway = worse_sign(scope.name->worse) * (from / 2 + to / 2)};
    }
}

static void follow_episodes(struct search *search, const struct point *point, bool exact)
{
    double value = worse_sign(search->gate.name->worse) * point->value;
    for (size_t i = search->count; i-- > 0;) {
        struct episode *episode = &search->episodes[i];
        bool high = value > episode->halfway;
        episode->high_runs = high ? episode->high_runs + 1 : 0;
        episode->low_runs = high ? 0 : episode->low_runs + 1;
        if (high && (exact || episode->high_runs >= GATE_STEP_RUNS))
            episode->used = !point->conditions->regressed_from.present;
        if (episode->low_runs < GATE_LASTING_RUNS)
            continue;
        if (episode->used)
            *ARRAY_PUSH(search->lapses.items, search->lapses.count) =
                (struct lapse){episode->entry, point->run};
        *episode = search->episodes[--search->count];
    }
}

struct lapses lapses_find(const struct series *series, const struct budget *budget)
{
    if (!lapses_are_possible(&series->name, budget))
        return (struct lapses){0};
    struct spikes spikes = {0};
    struct search search = {
        .gate = {&series->name, budget, &spikes, .on_host = series_is_from_host(series)}};
    search.gate.lapses = &search.lapses;
    struct temporary_step step = {0};
    for (size_t i = 0; i < series->count; i++) {
        const struct point *point = &series->points[i];
        search.gate.run = point->run;
        spikes_begin_run(&spikes, 1, 1);
        struct gate_verdict verdict =
            gate_feed(&search.gate, point->value, point->conditions->regressed_from);
        if (verdict.acceptance)
            begin_episodes(&search, verdict.accepted_from, point->value);
        if (verdict.status == GATE_ACCEPTED)
            step = (struct temporary_step){verdict.acceptance, point->run, verdict.accepted_from};
        follow_episodes(&search, point, verdict.exact);
        /* A step that nobody took back is the level from which later entries count. */
        if (search.gate.streak == BASELINE_RUNS)
            gate_accept(&search.gate);
    }
    if (gate_stands_on_temporary_step(&search.gate))
        search.lapses.standing = step;
    free(search.episodes);
    spikes_release(&spikes);
    return search.lapses;
}

void lapses_release(struct lapses *lapses, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(lapses[i].items);
    free(lapses);
}
