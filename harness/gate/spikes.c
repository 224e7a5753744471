#include "gate/spikes.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "gate/noise.h"

struct spike {
    const void *series;
    double size;
    size_t length;
    size_t run;
};

void spikes_begin_run(struct spikes *spikes, size_t series_count, size_t devices)
{
    spikes->devices = devices;
    spikes->series_count = series_count;
    spikes->values[++spikes->run % SPIKE_MEMORY_RUNS] = 0;
}

void spikes_count_value(struct spikes *spikes)
{
    spikes->values[spikes->run % SPIKE_MEMORY_RUNS]++;
}

void spikes_add(struct spikes *spikes, const void *series, double size, size_t length)
{
    *ARRAY_PUSH(spikes->items, spikes->count) = (struct spike){series, size, length, spikes->run};
}

/*
 * The spikes of the last `runs` that were as long as `like` and at least half its size, since the
 * next may well be the largest so far. With a NULL series, over the whole device.
 */
static double count_similar(const struct spikes *spikes, struct spike like, size_t runs)
{
    size_t count = 0;
    for (size_t i = spikes->count; i-- > 0 && spikes->items[i].run + runs >= spikes->run;) {
        const struct spike *spike = &spikes->items[i];
        count += spike->run < spikes->run && SAFETY_FACTOR * spike->size >= like.size &&
                 spike->length >= like.length && (!like.series || spike->series == like.series);
    }
    return (double)count;
}

double spikes_own_rate(const struct spikes *spikes, const void *series, double size)
{
    struct spike like = {.series = series, .size = size};
    double count = count_similar(spikes, like, BASELINE_RUNS);
    return count > 1 ? count / BASELINE_RUNS : 0;
}

bool spikes_have_similar(const struct spikes *spikes, double size)
{
    return spikes_have_own_similar(spikes, NULL, size);
}

bool spikes_have_own_similar(const struct spikes *spikes, const void *series, double size)
{
    struct spike like = {.series = series, .size = size};
    return count_similar(spikes, like, SPIKE_MEMORY_RUNS) > 0;
}

/*
 * After n quiet runs a spike comes with a chance of at most 1/(e n), whatever its rate. A baseline
 * of quiet runs for each device of the farm thus keeps the whole farm under 2%.
 */
static bool remembers_enough_runs(const struct spikes *spikes)
{
    size_t needed = BASELINE_RUNS * spikes->devices;
    return needed < spikes->run && needed <= SPIKE_MEMORY_RUNS;
}

/* That any series of the device has these jumps in a row, if spikes come independently. */
static double chance_in_a_row(const struct spikes *spikes, const void *series, const double *sizes,
                              size_t count)
{
    double values = -(double)spikes->values[spikes->run % SPIKE_MEMORY_RUNS];
    for (size_t i = 0; i < SPIKE_MEMORY_RUNS; i++)
        values += (double)spikes->values[i];

    double chance = (double)spikes->series_count;
    for (size_t i = 0; i < count; i++) {
        /* Laplace's rule: what was never seen may still come next. */
        double seen =
            count_similar(spikes, (struct spike){.size = sizes[i]}, SPIKE_MEMORY_RUNS) + 1;
        chance *= fmax(seen / fmax(values, 1), spikes_own_rate(spikes, series, sizes[i]));
    }
    return chance;
}

bool spikes_rule_out(const struct spikes *spikes, const void *series, const double *sizes,
                     size_t count)
{
    /* What slows a phone can last for days, so what it has done counts before any estimate. */
    struct spike like = {.size = sizes[count - 1], .length = count};
    if (count_similar(spikes, like, SPIKE_MEMORY_RUNS) > 0)
        return false;
    return count == 1 ? remembers_enough_runs(spikes)
                      : chance_in_a_row(spikes, series, sizes, count) <= FALSE_ALARM_CHANCE;
}

void spikes_release(struct spikes *spikes)
{
    free(spikes->items);
    *spikes = (struct spikes){0};
}
