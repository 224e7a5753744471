#ifndef GFXBUDGET_MEASURE_COUNTERS_COUNTERS_H
#define GFXBUDGET_MEASURE_COUNTERS_COUNTERS_H

#include "catalog/instructions.h"
#include "measure/counters/channels.h"
#include "measure/counters/input.h"
#include "measure/counters/stuck.h"

/* What one window needs of the counters, and why it lost samples, if it did. */
struct window_plan {
    size_t bucket_limit;
    const char *loss;
    struct span silences[2]; /* its longest without samples: unannounced, and announced */
};

/* A counter that the sums read, and its place among the values of the last sample that held it. */
struct sum_feed {
    size_t input;
    size_t place;
};

/* Sums a capture's counters over the windows, and the formulas' sum() steps with them. */
struct counter_meter {
    const struct measure_request *request;
    const struct capture_outline *outline;
    const struct program *program;
    struct arena *arena;
    struct window_plan *plans;
    struct channels channels;
    struct counter_input *inputs; /* by the reader's index */
    size_t input_count;
    struct span extent;     /* of all samples; empty until the first */
    struct span gpu_extent; /* of those that hold a known GPU counter */
    const char *foreign;    /* a counter that this GPU cannot have */
    unsigned foreign_sets;
    size_t activity_channel; /* counts the samples with any work, on a GPU of SETS_RAW */
    struct span last_silence;
    struct stuck_watch stuck;

    size_t *sum_channels;  /* for each step */
    struct step_list sums; /* those that the declared counters can give */
    struct step_list sum_inputs;
    struct step_list sum_steps;
    struct step_list sum_constants; /* among the inputs */
    struct instruction_list sum_code;
    size_t *sum_sources; /* for each of `sums`, the step in which `sum_code` leaves its number */
    struct sum_feed *sum_feeds;
    size_t sum_feed_count;
    struct value *blank; /* a sample in which only the constants are known */
    struct value *values;
    bool sums_planned;
};

/* Borrows its arguments. The request must have its formulas, and the windows their details. */
void counter_meter_init(struct counter_meter *meter, const struct measure_request *request,
                        const struct capture_outline *outline, struct window_list windows,
                        struct arena *arena);
struct counter_sink counter_meter_sink(struct counter_meter *meter);
/* Call it after the last sample. Fails if the counters are another GPU's. */
bool counter_meter_finish(struct counter_meter *meter, struct error *err);
void counter_meter_release(struct counter_meter *meter);

/* From the capture, or else the profile or the scene; 0 when none of them has it. */
double counter_meter_constant(const struct counter_meter *meter, size_t window,
                              enum constant constant);

#endif
