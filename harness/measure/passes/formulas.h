#ifndef GFXBUDGET_MEASURE_PASSES_FORMULAS_H
#define GFXBUDGET_MEASURE_PASSES_FORMULAS_H

#include "measure/measurement.h"
#include "measure/passes/counts.h"
#include "measure/passes/engine.h"
#include "measure/request.h"

/* The metrics' formulas, run on the host target's counts. */
struct host_formulas {
    const struct gpu_formulas *linked;
    const struct program *program; /* theirs */
    struct arena *arena;
    struct value *values; /* of the last run, for each step */
    enum count *counts;   /* for each step that is a counter */
    struct host_engine engine;
    struct source *summaries; /* for each observed step, if the last run was of the scene */
    bool culls;               /* the API is one whose culling the tracer can see */
};

void host_formulas_init(struct host_formulas *formulas, const struct measure_request *request,
                        const struct scene_needs *needs, struct arena *arena);
/* `sums` are the engine's counters over the same frames. A pass has none, and gives NULL. */
void host_formulas_run(struct host_formulas *formulas, const struct counts *counts,
                       const struct engine_sum *sums);
/* The same over all frames of the scene. `resident_bytes` is 0 where it is unknown. */
void host_formulas_run_scene(struct host_formulas *formulas, const struct counts *counts,
                             double resident_bytes, struct arena *arena);
/* The metric in the last run; NaN where it has no value. */
double host_formulas_value(struct host_formulas *formulas, const struct metric *metric);
/* Gives the measurement the metric's overall figure from the last run, or the reason for none. */
void host_formulas_report(struct host_formulas *formulas, const struct metric *metric,
                          struct measurement *measurement, struct arena *arena);

#endif
