#ifndef GFXBUDGET_GATE_REPLAY_H
#define GFXBUDGET_GATE_REPLAY_H

#include "gate/alarms.h"

/* Enough for the spikes, the baseline and months of drift, and the same for any history. */
enum { REPLAYED_RUNS = 200 };

/* Feeds the series of one device to their gates in the order of the runs. */
struct replay {
    struct gate *gates;            /* one for each series */
    struct gate_verdict *verdicts; /* likewise, of the last run */
    struct spikes spikes;
};

/* Takes unit and direction from the budget, as an import cannot know a team's own metrics. */
void series_use_budget_metric(struct series_name *name, const struct budget *budget);

/* How many devices the farm had by then; at least 1. */
size_t devices_at(const struct device_dates *dates, int64_t date);

/*
 * Goes through every point, so that the gates are ready for a new run. With `alarms` it is a
 * backtest: alarms are added there for alarms_keep_failures, and a confirmed regression is accepted
 * from the next run on. The replay borrows the series and their lapses, which may be NULL, and must
 * not move afterwards.
 */
void replay_run(struct replay *replay, const struct series *series, size_t count,
                const struct device_dates *farm, const struct budget *budget,
                const struct lapses *lapses, struct alarms *alarms);
void replay_release(struct replay *replay);

/*
 * The spikes of every device. One device cannot show that a single value is safe to fail on a large
 * farm, but all together can. A zeroed struct is empty.
 */
struct farm_spikes {
    struct device_spikes *devices;
    size_t count;
};

/* Replays the series of one device, and keeps only their spikes. */
void farm_spikes_add(struct farm_spikes *spikes, const struct series *series, size_t count,
                     const struct device_dates *farm, const struct budget *budget);
/* Whether no device had a spike of a similar size in the series' time. It needs BASELINE_RUNS. */
bool farm_spike_never_seen(const struct farm_spikes *spikes, const struct series *series,
                           double size);
void farm_spikes_release(struct farm_spikes *spikes);

#endif
