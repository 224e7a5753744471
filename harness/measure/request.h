#ifndef GFXBUDGET_MEASURE_REQUEST_H
#define GFXBUDGET_MEASURE_REQUEST_H

#include "base/arena.h"
#include "base/cancel.h"
#include "base/optional.h"
#include "capture/folder/plan.h"
#include "catalog/gpu_formulas.h"
#include "catalog/metric.h"
#include "config/profile.h"

/* What the command line says about every capture. */
struct measure_options {
    const char *scene; /* picks one marked scene; names a capture without markers */
    struct optional from_s;
    struct optional to_s;
    struct optional fps;
    const char *package;
    const char *layer;
    struct text_list symbols;
    bool counters;
};

/* What differs from scene to scene. */
struct scene_needs {
    double target_fps;
    double hitch_ms; /* 0 stands for the default */
    int width;
    int height;
    const char *package;        /* unless the options name one */
    const char *layer;          /* likewise */
    struct optional duration_s; /* what the budget says the scene lasts */
    bool soak;
    struct metric_key *keys; /* these get statistics, timelines and a reason when absent */
    size_t key_count;
    struct metric_key *part_keys; /* likewise, for a part of the scene */
    size_t part_key_count;
    struct metric_key *pass_keys; /* each render pass gets these statistics */
    size_t pass_key_count;
};

struct measure_request {
    struct file_list files; /* full paths; only ROLE_COUNTERS is required */
    const struct profile *profile;
    const char *phone_gpu;  /* for a run's capture: how the phone named its GPU, or NULL */
    struct run_figures run; /* likewise, or zeros */
    const struct own_metrics *own;
    /* Linked for that GPU and those metrics. With NULL, the capture links them for itself. */
    const struct gpu_formulas *formulas;
    struct measure_options options;
    /* For a run's capture: how long the scene of the options was recorded, once it was ready. */
    struct optional recorded_s;
    /* Called once for each scene found, with the marker's name or NULL. */
    bool (*needs)(void *context, const char *marker, struct scene_needs *needs, struct error *err);
    void *context;
    const struct cancel *cancel;
};

#endif
