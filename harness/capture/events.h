#ifndef GFXBUDGET_CAPTURE_EVENTS_H
#define GFXBUDGET_CAPTURE_EVENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/span.h"
#include "capture/passes/record.h"
#include "catalog/metric.h"

/*
 * What every reader emits. Times are nanoseconds on one clock per capture. Text and arrays are
 * valid only during the call.
 */

/* Orders structs whose first member is a time, for qsort. */
static inline int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* Whose spelling a counter's name is in. */
enum counter_naming {
    NAMING_STREAMLINE, /* "Mali GPU Cycles:GPU active" */
    NAMING_PERFETTO,   /* "GPU active cycles" */
    NAMING_GATOR,      /* "ARM_Mali-G72_GPU_ACTIVE"; the values are unscaled */
};

struct counter_declaration {
    size_t index; /* the reader's number for it, dense from 0 */
    const char *name;
    enum counter_naming naming;
    bool is_level;      /* the format says that it is a level, rate or percentage, not a count */
    bool is_per_second; /* and that it is a rate per second */
};

struct counter_value {
    size_t index;
    double value; /* as stored; the reader does not judge whether it is possible */
};

struct counter_sink {
    void *context;
    /* Returns whether the counter is wanted; a reader need not convert the others. */
    bool (*declare)(void *context, const struct counter_declaration *counter);
    /* The values cover the span. A counter that is left out was not sampled in it. */
    void (*sample)(void *context, struct span span, const struct counter_value *values,
                   size_t count);
    /* Samples are known to be lost in the span. */
    void (*loss)(void *context, struct span span, const char *cause);
    /*
     * The file has no sample in the span, and the reader gives zeros for it. `announced` says that
     * the driver gave zeros just before. A sink may leave this NULL.
     */
    void (*silence)(void *context, struct span span, bool announced);
};

/* In order of preference. */
enum frame_source {
    FRAMES_TIMELINE,
    FRAMES_LATENCY,
    FRAMES_SLICES,
    FRAMES_LOG,
    FRAME_SOURCE_COUNT
};

struct frame_event {
    enum frame_source source;
    const char *layer; /* NULL for slices and logs */
    int32_t pid;       /* 0 when unknown */
    int64_t presented_ns;
    const char *slice; /* for slices: the call that presents, "eglSwapBuffers" */
    int32_t tid;       /* for slices */
    bool after_gap;    /* frames may have been presented unseen just before this one */
    bool stays; /* no new frame: the layer's last was then, and the layer outlasted the scene */
};

enum reading_kind {
    READING_CPU_HERTZ, /* `id` is the CPU */
    READING_GPU_HERTZ,
    READING_CPU_CELSIUS, /* `name` is the sensor */
    READING_GPU_CELSIUS,
    READING_THERMAL_STATUS,  /* Android's: 0 none, 1 light, up to 6 shutdown */
    READING_BATTERY_CURRENT, /* in the vendor's unit and sign */
    READING_BATTERY_VOLTS,
    READING_EXTERNAL_POWER, /* 1 while on USB, mains or wireless power, else 0 */
    READING_RAIL_JOULES,    /* cumulative; `name` is the rail */
    READING_COOLING_STATE,  /* 0 unless the kernel holds a clock down; `name` is the device */
};

/* A level that holds from its time until the next reading of the same thing. */
struct reading {
    enum reading_kind kind;
    int id;
    const char *name;
    int64_t time_ns;
    double value;
};

enum memory_kind { MEMORY_PSS, MEMORY_RSS, MEMORY_GPU, MEMORY_KIND_COUNT };

/* How much memory a process holds. A scene's figure is the highest reading that touches it. */
struct memory_reading {
    enum memory_kind kind;
    int32_t pid; /* 0 where the source is about the game alone */
    /* The time that it stands for. Readings must cover the scene, unless all are instants. */
    struct span span;
    double bytes;
};

enum average_kind {
    AVERAGE_CPU_PERCENT,       /* user plus system; `name` is the core type, "Cortex-A55" */
    AVERAGE_CPU_CYCLES,        /* a count over the span; `name` is the core type */
    AVERAGE_THROTTLED_PERCENT, /* time in any thermal state above none */
    AVERAGE_GPU_HERTZ,
};

enum { AVERAGE_LIMIT = 64 }; /* a reader emits no more kinds and names than this */

/* A figure that the capture holds already summed up per span, as Streamline's columns are. */
struct average {
    enum average_kind kind;
    const char *name;
    struct span span;
    double value;
};

enum { CPU_LIMIT = 64 }; /* CPUs are numbered below this */

/*
 * The kernel gives an id out again once its thread has ended. A reader tells such threads apart by
 * the bits above these, in every id of a thread or a process that it emits.
 */
enum { THREAD_NUMBER_BITS = 22 };

/* The id as the phone knew it. */
static inline int32_t thread_number(int32_t id)
{
    return id < 0 ? id : id & ((1 << THREAD_NUMBER_BITS) - 1);
}

/* From this time the CPU runs the thread; thread 0 is the idle one. */
struct cpu_switch {
    int64_t time_ns;
    int32_t tid;
};

/* What is known of a thread. The rest is 0 or NULL, and may come in another event. */
struct thread_info {
    int32_t tid;
    int32_t pid;
    const char *thread_name;
    const char *process_name; /* for an app, its package */
};

struct stack_frame {
    const char *function; /* NULL in stripped code */
    const char *library;  /* the file's name, without its folder */
    const char *build_id; /* in hex; may be empty */
    uint64_t address;     /* as the library's symbol table counts */
    size_t memo;          /* 0 at first; the sink may keep what it found out about the frame here */
};

struct stack_sample {
    int64_t time_ns;
    int32_t pid;
    int32_t tid;
    struct stack_frame *const *frames; /* the outermost first */
    size_t depth;                      /* 0 when the stack could not be unwound */
};

enum system_source {
    SOURCE_KERNEL_EVENTS, /* scheduling, clock changes and slices */
    SOURCE_FRAME_TIMELINE,
    SOURCE_STACKS,
    SOURCE_TRACK_EVENTS,
    SOURCE_GAME_LOG,
    SYSTEM_SOURCE_COUNT,
};

enum { ENGINE_UNWANTED = -1 };
#define ENGINE_NO_TIME INT64_MIN

/*
 * One value of a counter that the game or its engine keeps. A reader that knows a log's column to
 * be a built-in metric gives it as "gpu_time", in ms, or as "draw_calls".
 */
struct engine_value {
    int counter;       /* as the sink's `engine_counter` numbered it */
    int32_t pid;       /* who wrote it; 0 where the file is the game's alone, as a log is */
    int64_t time_ns;   /* or ENGINE_NO_TIME */
    double value;      /* NaN makes the counter faulty, so leave out what means "no value" */
    const char *scene; /* for a value without a time: its marker's name, or NULL for every scene */
    enum system_source source; /* whose losses spoil it */
    bool zero_is_off;          /* its writer also writes a counter that is switched off, as 0 */
};

struct printed_counter {
    const char *name;
    double value; /* NaN where the game printed something else */
};

enum { FRAME_MOST_COUNTERS = 4096 };

/* One frame as the host target's tracer saw it. */
struct rendered_frame {
    int width; /* of the game's window */
    int height;
    int shader_compiles;
    const struct render_pass *passes;
    size_t pass_count;
    const struct printed_counter *counters; /* since the frame before */
    size_t counter_count;
};

/* A sample of a built-in metric as a log states it, in the metric's unit. */
struct stated_value {
    struct metric_key key; /* with a statistic where the log has that ready-made */
    struct span span;      /* an instant in its scene, where the log has no times */
    double value;
    bool is_rate_of_frames;  /* each is one frame's, so their harmonic mean is the scene's */
    const char *zero_column; /* instead of a value: a column that was off, perhaps of no metric */
};

struct sample_summary {
    double mean;
    double median;
    double min;
    double max;
    double sum;
};

/* What is left of a counter whose samples a log has dropped. */
struct summarized_group {
    const char *name;
    const struct metric *metric; /* the built-in one that it gives, times `scale`, or NULL */
    double scale;
    struct span span;
    struct sample_summary summary;
};

/* Everything but GPU counters. Events need not come in time order. */
struct system_sink {
    void *context;
    void (*frame)(void *context, const struct frame_event *frame);
    void (*reading)(void *context, const struct reading *reading);
    void (*average)(void *context, const struct average *average);

    /* A sink may leave these NULL. */

    /* One CPU's switches do come in time order. */
    void (*switches)(void *context, int cpu, const struct cpu_switch *switches, size_t count);
    /* Process names come before all other events. */
    void (*thread)(void *context, const struct thread_info *thread);
    void (*stack)(void *context, const struct stack_sample *sample);
    void (*memory)(void *context, const struct memory_reading *reading);
    /* Events of the source are known to be lost in the span. */
    void (*loss)(void *context, enum system_source source, struct span span);
    /*
     * Both or neither. The first gives a counter's number, or ENGINE_UNWANTED where no metric reads
     * it. Ask once for each column: a name's number stays, and the others need no converting.
     */
    int (*engine_counter)(void *context, const char *name);
    void (*engine_value)(void *context, const struct engine_value *value);
    void (*stated)(void *context, const struct stated_value *value);
    /* Every value of every column of a log, as it stands there. */
    void (*column)(void *context, const char *name, struct span span, double value);
    void (*summarized)(void *context, const struct summarized_group *group);
    /* These come in order. */
    void (*rendered_frame)(void *context, const struct rendered_frame *frame);
    /* From the first sample of any kind to the last. */
    void (*recorded)(void *context, struct span span);
};

#endif
