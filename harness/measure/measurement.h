#ifndef GFXBUDGET_MEASURE_MEASUREMENT_H
#define GFXBUDGET_MEASURE_MEASUREMENT_H

#include <math.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/optional.h"
#include "capture/passes/record.h"
#include "catalog/metric.h"

enum gap {
    GAP_ABSENT,      /* the capture lacks the source; `optional` may skip it */
    GAP_UNCOUNTABLE, /* this GPU has no such counter */
    GAP_UNDEFINED,   /* a ratio with nothing to divide by, as in a scene without triangles */
    GAP_FAULTY,      /* the source is there but impossible, all zero, lossy or too short */
};

enum { TIMELINE_POINTS = 240 };

/* A coarse curve for charts: equal steps from the window's start. */
struct timeline {
    float *points; /* at most TIMELINE_POINTS; read them with timeline_at() */
    size_t count;
    double start_s; /* into the scene */
    double step_s;  /* on the host target, which has no time, this counts frames */
    /* Of a statistic: when its extreme samples began, which is finer than a step. */
    struct optional lowest_s, highest_s;
};

/* Timelines are most of a measurement's size, so a point is a float, and NaN where it is absent. */
static inline struct optional timeline_at(const struct timeline *timeline, size_t index)
{
    float point = timeline->points[index];
    return isfinite(point) ? optional_of(point) : (struct optional){0};
}

/* One metric and statistic over one scene: a value, or why there is none. */
struct figure {
    struct metric_key key;
    struct optional value;
    enum gap gap;
    bool blames_counters;      /* the gap is a fault of the capture's counters */
    const char *reason;        /* the cause and what to do */
    struct timeline *timeline; /* NULL but for the keys that were asked for */
};

struct counter_total {
    const char *name;
    double value;
};

struct hot_function {
    const char *name;
    const char *library;
    uint64_t self_samples;
    uint64_t total_samples;
};

enum { THREAD_FUNCTION_LIMIT = 3 };

/* The functions with the most self samples on one thread. */
struct thread_functions {
    struct hot_function items[THREAD_FUNCTION_LIMIT];
    size_t count;
    uint64_t stack_samples;
};

/* One scene of one capture. It lives in an arena, and measurement_copy() knows its pointers. */
struct measurement {
    const char *scene; /* the marker's name; NULL for a capture without markers */
    const char *error; /* set when nothing in the scene can be trusted */
    int64_t date;
    bool soak;              /* heat is what the scene tests, so it excuses nothing */
    struct figure *figures; /* grown with ARENA_PUSH */
    size_t figure_count;
    struct counter_total *counters;
    size_t counter_count;

    const char *gatord_warning; /* a figure that was asked for may be far too low */

    bool froze; /* the game stopped presenting frames before the scene's end */
    const char *frame_source;
    struct text_list frame_layers; /* whose frames were measured, in the order they were shown */
    const char *busiest_thread;
    struct hot_function *functions; /* most self samples first */
    size_t function_count;
    uint64_t stack_samples; /* those with a stack, which the functions' shares divide by */
    struct thread_functions busiest_functions;

    /* Only the host target gives these. Figures compare only where `counted_by` is the same. */
    const char *counted_by;      /* the driver, the API and the method of counting fragments */
    bool counts_samples;         /* a multisampled fragment counts once for each sample */
    struct pass_figures *passes; /* in the order of a frame */
    size_t pass_count;
    size_t frame_count;

    const char *flat_screenshot; /* "screenshot is one flat colour ...", or NULL */
    struct text_list notes; /* assumptions and limits that the reader of a report should know */
};

/* One render pass over a scene's frames. A frame that lacks it counts as zero. */
struct pass_figures {
    /* Its label, or else "1024x1024 depth". A second of that name in a frame ends in " #2". */
    const char *name;
    bool labelled;
    int width;
    int height;
    int layers;
    const struct attachment *attachments; /* as in its first frame */
    size_t attachment_count;
    bool opaque;                    /* in every frame */
    uint64_t shaders;               /* as in its first frame */
    size_t frame_count;             /* those that have it */
    struct measurement measurement; /* figures alone */
};

/* By name, or NULL. */
const struct pass_figures *measurement_find_pass(const struct measurement *measurement,
                                                 const char *name);
const struct figure *measurement_find(const struct measurement *measurement, struct metric_key key);
/* By name, such as "overdraw" or "frame_time.p95". */
struct optional measurement_value(const struct measurement *measurement, const char *name);
/* The key's figure, added as absent if there is none. The address holds until the next call. */
struct figure *measurement_slot(struct measurement *measurement, struct metric_key key,
                                struct arena *arena);
/* Gives the metric its overall value. A built-in percentage is clamped to 0..100. */
void measurement_set(struct measurement *measurement, const struct metric *metric, double value,
                     struct arena *arena);
/* Takes the metric's overall value away, if it had one. The reason is borrowed. */
void measurement_set_gap(struct measurement *measurement, const struct metric *metric, enum gap gap,
                         const char *reason, struct arena *arena);
/* Adds the note unless the measurement has it already. */
#define MEASUREMENT_NOTE(measurement, arena, ...)                                                  \
    text_list_add_once(&(measurement)->notes, arena, arena_printf(arena, __VA_ARGS__))

/* Takes the figure's statistic over buckets or frames, which it sorts. None at all is a gap. */
void figure_set_statistic(struct figure *figure, double *values, size_t count);
void figure_set_gap(struct figure *figure, enum gap gap, const char *reason);

#endif
