#include "report/trend/values.h"

#include <stdlib.h>

#include "base/memory.h"

static void load(struct trend_values *values, const struct trend *trend, struct series_queue now,
                 struct series_queue later)
{
    trend_values_release(values);
    values->batch = xcalloc(now.count + later.count, sizeof *values->batch);
    for (size_t i = 0, points = 0; i < now.count + later.count && points < TREND_BATCH_POINTS;
         i++) {
        const struct trend_series *series =
            i < now.count ? now.items[i] : later.items[i - now.count];
        if (id_map_find(&values->by_summary, (uintptr_t)series))
            continue;
        struct series *slot = &values->batch[values->count++];
        slot->name = *series->name;
        id_map_put(&values->by_summary, (uintptr_t)series, slot);
        points += series->runs;
    }
    trend_load(trend, values->batch, values->count);
}

const struct series *trend_values_get(struct trend_values *values, const struct trend *trend,
                                      struct series_queue now, struct series_queue later)
{
    if (!id_map_find(&values->by_summary, (uintptr_t)now.items[0]))
        load(values, trend, now, later);
    return id_map_find(&values->by_summary, (uintptr_t)now.items[0]);
}

void trend_values_release(struct trend_values *values)
{
    series_release(values->batch, values->count);
    free(values->batch);
    id_map_release(&values->by_summary);
    *values = (struct trend_values){0};
}
