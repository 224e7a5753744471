#ifndef GFXBUDGET_GATE_SPIKES_H
#define GFXBUDGET_GATE_SPIKES_H

#include <stdbool.h>
#include <stddef.h>

/*
 * The jumps on one device that went away by themselves. One series has too few runs to show how
 * often a rare spike comes, but all the series of a device together have enough.
 */

/* A quarter of a year of working nights, after which a repaired phone is trusted again. */
enum { SPIKE_MEMORY_RUNS = 60 };
/* The chance of a false alarm in one device's run. A farm of 30 then stays under 3%. */
#define FALSE_ALARM_CHANCE 0.001

/* A zeroed struct is empty. */
struct spikes {
    struct spike *items; /* oldest first */
    size_t count;
    size_t run;                       /* how many runs have begun */
    size_t values[SPIKE_MEMORY_RUNS]; /* how many were judged in each of the last runs */
    size_t series_count;              /* of the current run */
    size_t devices;                   /* in the farm, any of which can fail the run */
};

void spikes_begin_run(struct spikes *spikes, size_t series_count, size_t devices);
/* For each value that is compared with a baseline, and so could show a spike. */
void spikes_count_value(struct spikes *spikes);
/*
 * `size` is in percent of the series' level, and `length` is how many runs the spike had lasted
 * with this value. It counts from the next run on.
 */
void spikes_add(struct spikes *spikes, const void *series, double size, size_t length);
/* The share of the series' recent runs with a similar spike. A single one is chance, and gives 0.
 */
double spikes_own_rate(const struct spikes *spikes, const void *series, double size);
/* Whether the device had a similar spike within SPIKE_MEMORY_RUNS. */
bool spikes_have_similar(const struct spikes *spikes, double size);
/* The same for one series. */
bool spikes_have_own_similar(const struct spikes *spikes, const void *series, double size);
/* Whether jumps of these sizes in a row are too rare on this device to be spikes. */
bool spikes_rule_out(const struct spikes *spikes, const void *series, const double *sizes,
                     size_t count);
void spikes_release(struct spikes *spikes);

#endif
