#ifndef GFXBUDGET_MEASURE_WINDOW_H
#define GFXBUDGET_MEASURE_WINDOW_H

#include <stdint.h>

#include "capture/format.h"
#include "measure/request.h"

enum { BUCKET_NS = 100 * 1000 * 1000, SCENE_LIMIT = 256 };

/* A list of built-in metrics' names. */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* How much of a metric's curve over time the requested keys need. */
enum detail { DETAIL_TOTAL, DETAIL_TIMELINE, DETAIL_BUCKETS };

/* The part of a capture that is one scene. A marker that recurs gives several spans. */
struct window {
    const char *marker; /* NULL for a capture without markers */
    const char *fault;  /* why the scene cannot be measured */
    struct span *spans; /* in time order; only the last end may be open, as INT64_MAX */
    size_t span_count;
    int64_t *elapsed_ns;        /* for each span, the length of those before it */
    double start_s;             /* into the scene: what --from and a limit's `from` leave out */
    struct optional expected_s; /* each source must cover 90% of this */
    struct scene_needs needs;
    const struct own_metrics *own;
    enum detail *step_details;    /* what the keys need of each step of the formulas */
    enum detail *formula_details; /* and of each metric, by its index, as a part of another */
    /* For a limit's `from` and `to`, a window of its own follows those of the scenes. */
    struct scene_part part;
    size_t scene_index;
};

struct window_list {
    struct window *items;
    size_t count;
};

/* Times come from files, so their arithmetic must not overflow. Neither term is negative. */
static inline int64_t sum_saturated(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static inline enum detail detail_max(enum detail a, enum detail b)
{
    return a > b ? a : b;
}

static inline enum detail key_detail(struct metric_key key)
{
    return key.statistic == STATISTIC_OVERALL ? DETAIL_TIMELINE : DETAIL_BUCKETS;
}

/* Stops just short of an open end. */
int64_t time_after(int64_t time_ns, double seconds);
/* What --from and --to leave of a capture whose first sample is at the time. */
struct span requested_range(const struct measure_options *options, int64_t first_ns);
/*
 * Where a run's recording starts: at the first sample, but for gatord, which samples while it still
 * holds the game stopped, and then for whole seconds on its timer.
 */
int64_t recording_start_ns(const struct capture_outline *outline, double recorded_s);
/* Whether a source covers at least 90% of the expected time. */
bool covers_enough(double covered_s, double expected_s);

/* One window for each scene that the request selects. */
bool windows_find(const struct measure_request *request, const struct capture_outline *outline,
                  struct arena *arena, struct window_list *windows, struct error *err);

/* Cuts the window's spans down to its part. They are copied. */
void window_cut_to_part(struct window *window, struct arena *arena);
/* Absent while the end is open. */
struct optional window_length_s(const struct window *window);
/* How much of the window lies before the time. */
double window_seconds_before(const struct window *window, int64_t time_ns);
/* The first span that ends after the time, or span_count. */
size_t window_seek(const struct window *window, int64_t time_ns);
/* How far into the window a time in the span at `index` lies. */
int64_t window_elapsed_ns(const struct window *window, size_t index, int64_t time_ns);
/* Whether any of the span lies in the window, whose ends are exclusive. It may be an instant. */
bool window_touches(const struct window *window, struct span span);
/* How much of the span lies in the window. */
int64_t window_overlap_ns(const struct window *window, struct span span);
/* Sets the window's details from its keys. */
void window_plan_details(struct window *window, const struct gpu_formulas *formulas,
                         struct arena *arena);
/* The most that the window's keys need of any of the metrics, directly or through a formula. */
enum detail window_detail(const struct window *window, const char *const *names);
/* Why a source ("the GPU counters") that covers so little cannot be trusted, or NULL. */
const char *window_shortfall(const struct window *window, const char *source, double covered_s,
                             struct arena *arena);

#endif
