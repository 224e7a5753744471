#include "gate/farm.h"

#include <math.h>

#include "base/text.h"

static bool began_with(const struct gate_verdict *verdict, size_t streak)
{
    return gate_status_is_rise(verdict->status) && verdict->streak == streak;
}

/* A hot room also reaches every device, but in all scenes, so their rises raise the rate. */
struct farm_odds farm_odds_of(const struct gate *gates, const struct gate_verdict *verdicts,
                              size_t count, size_t index)
{
    const struct gate *own = &gates[index];
    double others = 0;
    double rising = 0;
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i].status == GATE_LEARNING ||
            text_equal(gates[i].name->key.scene, own->name->key.scene))
            continue;
        others++;
        rising += began_with(&verdicts[i], verdicts[index].streak);
    }
    /* Laplace's rule, as only a series without a similar spike counts. */
    double unseen = 1 / ((double)verdicts[index].runs + 1);
    return (struct farm_odds){own->spikes->devices, own->spikes->series_count,
                              fmax(unseen, rising / fmax(others, 1))};
}

bool farm_counts(const struct gate_verdict *verdict, size_t streak)
{
    return began_with(verdict, streak) && verdict->unlike_own_spikes;
}

bool farm_confirms(struct farm_odds odds, size_t rising_devices)
{
    size_t devices = odds.devices > rising_devices ? odds.devices : rising_devices;
    /* The ways to choose the devices, times the chance that all of those rise. */
    double chance = (double)odds.series_count;
    for (size_t i = 0; i < rising_devices; i++)
        chance *= odds.rate * (double)(devices - i) / (double)(i + 1);
    return rising_devices >= GATE_STEP_RUNS && chance <= FALSE_ALARM_CHANCE * (double)devices;
}
