#include "verdict/gating.h"

#include "gate/lapse.h"

void gating_load_recent(struct gating *gating, struct series *series, size_t count)
{
    struct series_filter filter = {&gating->run, .newest = REPLAYED_RUNS, .comparable = true};
    history_load(gating->history, series, count, filter);
}

struct series gating_load_whole(struct gating *gating, const struct series *series)
{
    struct series all = {.name = series->name, .mode = series->mode, .driver = series->driver};
    history_load(gating->history, &all, 1,
                 (struct series_filter){.before = &gating->run, .comparable = true});
    return all;
}

struct lapses gating_find_lapses(struct gating *gating, const struct series *series,
                                 const struct budget *budget)
{
    if (!lapses_are_possible(&series->name, budget))
        return (struct lapses){0};
    struct series all = gating_load_whole(gating, series);
    struct lapses lapses = lapses_find(&all, budget);
    series_release(&all, 1);
    return lapses;
}
