#include "measure/passes/passes.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "capture/capture.h"
#include "measure/passes/formulas.h"
#include "measure/passes/pass_list.h"
#include "measure/timeline.h"

/* docs/host.md states this limit on the values that statistics are taken over. */
enum { MOST_KEPT_VALUES = 2 << 20 };

static const char *const method_words[] = {
    [FRAGMENTS_INVOCATIONS] = "exact fragments",
    [FRAGMENTS_OCCLUSION] = "fragments by occlusion queries",
};

/* The keys that need each frame's value, which are those with a statistic. */
struct statistics {
    struct metric_key *keys;
    size_t count;
};

struct meter {
    struct scene_needs needs;
    struct host_formulas formulas;
    struct pass_list passes;
    bool too_many_passes;
    size_t frames;             /* in the record */
    struct counts frame_total; /* what the passes share */
    struct counts total;

    struct statistics of_scene;
    struct statistics of_passes;
    double *frame_values; /* the scene's: a row of frames for each of its statistics */
    size_t kept_values;

    size_t frames_per_point;
    struct counts timeline[TIMELINE_POINTS];
    struct arena scratch;
};

static struct statistics statistics_among(const struct metric_key *keys, size_t count,
                                          struct arena *arena)
{
    struct statistics found = {0};
    for (size_t i = 0; i < count; i++)
        if (keys[i].statistic != STATISTIC_OVERALL)
            *ARENA_PUSH(arena, found.keys, found.count) = keys[i];
    return found;
}

/* Leaves `*values` NULL when they would pass the limit. */
static void keep_values(struct meter *meter, struct statistics statistics,
                        const struct counts *counts, const struct engine_sum *sums, double **values)
{
    size_t needed = statistics.count * meter->frames;
    size_t frame = meter->passes.frames - 1;
    if (needed == 0 || (!*values && meter->kept_values + needed > MOST_KEPT_VALUES))
        return;
    if (!*values) {
        /* The frames so far lacked this pass. Their window's size is not kept, and does not matter.
         */
        struct counts absent = {{[COUNT_FRAMES] = 1, [COUNT_WINDOW_PIXELS] = 1}};
        host_formulas_run(&meter->formulas, &absent, NULL);
        *values = arena_calloc(&meter->scratch, needed, sizeof **values);
        meter->kept_values += needed;
        for (size_t i = 0; i < statistics.count; i++) {
            double value = host_formulas_value(&meter->formulas, statistics.keys[i].metric);
            for (size_t earlier = 0; earlier < frame; earlier++)
                (*values)[i * meter->frames + earlier] = value;
        }
    }
    host_formulas_run(&meter->formulas, counts, sums);
    for (size_t i = 0; i < statistics.count; i++)
        (*values)[i * meter->frames + frame] =
            host_formulas_value(&meter->formulas, statistics.keys[i].metric);
}

static void add_frame(void *context, const struct rendered_frame *frame)
{
    struct meter *meter = context;
    meter->too_many_passes = meter->too_many_passes || !pass_list_add_frame(&meter->passes, frame);
    if (meter->too_many_passes)
        return;
    struct counts shared = counts_of_frame(frame);
    struct counts whole = shared;
    whole.of[COUNT_SHADER_COMPILES] = frame->shader_compiles;
    for (struct tracked_pass *pass = meter->passes.first; pass; pass = pass->next) {
        struct counts own = shared;
        if (pass->last_frame == meter->passes.frames) {
            counts_add(&own, &pass->latest);
            counts_add(&whole, &pass->latest);
        }
        keep_values(meter, meter->of_passes, &own, NULL, &pass->frame_values);
    }
    size_t point = (meter->passes.frames - 1) / meter->frames_per_point;
    host_engine_add_frame(&meter->formulas.engine, frame, point);
    keep_values(meter, meter->of_scene, &whole, meter->formulas.engine.frame, &meter->frame_values);
    counts_add(&meter->frame_total, &shared);
    counts_add(&meter->total, &whole);
    counts_add(&meter->timeline[point], &whole);
}

static bool is_among(const struct metric *metric, const struct metric_key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (keys[i].metric == metric)
            return true;
    return false;
}

/* Of the formulas' last run: every figure with a value, and the reason for each of `keys` that has
 * none. */
static void add_figures(struct meter *meter, const struct metric_key *keys, size_t key_count,
                        struct measurement *measurement, struct arena *arena)
{
    const struct own_metrics *own = meter->formulas.program->own;
    for (size_t i = 0; i < metric_count_with(own); i++) {
        const struct metric *metric = metric_at_with(i, own);
        if (!metric_is_replaced(metric, own) &&
            (is_among(metric, keys, key_count) ||
             isfinite(host_formulas_value(&meter->formulas, metric))))
            host_formulas_report(&meter->formulas, metric, measurement, arena);
    }
}

/* A statistic shares the gap of its overall figure. A frame whose ratio is 0 / 0 is left out. */
static void add_statistics(const struct meter *meter, struct statistics statistics, double *values,
                           struct measurement *measurement, struct arena *arena)
{
    for (size_t i = 0; i < statistics.count; i++) {
        struct metric_key key = statistics.keys[i];
        struct figure overall =
            *measurement_slot(measurement, (struct metric_key){.metric = key.metric}, arena);
        struct figure *figure = measurement_slot(measurement, key, arena);
        double *row = values ? values + i * meter->frames : NULL;
        size_t count = 0;
        struct timed_value *samples = xcalloc(meter->frames + 1, sizeof *samples);
        for (size_t frame = 0; row && frame < meter->frames; frame++) {
            if (isnan(row[frame]))
                continue;
            samples[count] = (struct timed_value){(double)frame, row[frame]};
            row[count++] = row[frame];
        }
        timeline_take_statistic(figure, samples, count, arena);
        free(samples);
        if (!overall.value.present)
            figure_set_gap(figure, overall.gap, overall.reason);
        else if (count == 0 && row)
            figure_set_gap(figure, GAP_FAULTY,
                           "no single frame has this figure; limit the overall figure instead");
        else if (count == 0)
            figure_set_gap(figure, GAP_FAULTY,
                           "there are too many frames and passes for a statistic; measure fewer "
                           "frames, or limit the overall figure");
        else
            figure_set_statistic(figure, row, count);
    }
}

static void add_timelines(struct meter *meter, struct measurement *scene, struct arena *arena)
{
    size_t points = (meter->frames - 1) / meter->frames_per_point + 1;
    for (size_t i = 0; i < meter->needs.key_count; i++) {
        struct metric_key overall = {.metric = meter->needs.keys[i].metric};
        const struct figure *mean = measurement_find(scene, overall);
        if (!mean || !mean->value.present)
            continue;
        struct figure *figure = measurement_slot(scene, meter->needs.keys[i], arena);
        figure->timeline = arena_calloc(arena, 1, sizeof *figure->timeline);
        *figure->timeline = (struct timeline){.points = arena_calloc(arena, points, sizeof(float)),
                                              .count = points,
                                              .step_s = (double)meter->frames_per_point};
        for (size_t point = 0; point < points; point++) {
            host_formulas_run(&meter->formulas, &meter->timeline[point],
                              host_engine_point(&meter->formulas.engine, point));
            figure->timeline->points[point] =
                (float)host_formulas_value(&meter->formulas, figure->key.metric);
        }
    }
}

static void add_passes(struct meter *meter, struct measurement *scene, struct arena *arena)
{
    const struct scene_needs *needs = &meter->needs;
    for (const struct tracked_pass *pass = meter->passes.first; pass; pass = pass->next) {
        struct pass_figures *figures = ARENA_PUSH(arena, scene->passes, scene->pass_count);
        *figures = pass->figures;
        struct counts counts = pass->total;
        counts_add(&counts, &meter->frame_total);
        counts.of[COUNT_SHADER_COMPILES] = NAN;
        host_formulas_run(&meter->formulas, &counts, NULL);
        add_figures(meter, needs->pass_keys, needs->pass_key_count, &figures->measurement, arena);
        add_statistics(meter, meter->of_passes, pass->frame_values, &figures->measurement, arena);
    }
}

static void add_notes(const struct measure_request *request, const struct trace_header *header,
                      struct measurement *scene, struct arena *arena)
{
    if (header->method == FRAGMENTS_OCCLUSION)
        text_list_add(
            &scene->notes, arena,
            "this driver does not count fragments exactly, so occlusion queries stand in: they "
            "miss discarded fragments and those shaded before a late depth test, include "
            "depth-only draws, and count each sample of a multisampled pass");
    if (request->options.from_s.present || request->options.to_s.present)
        text_list_add(
            &scene->notes, arena,
            "--from and --to are not used, because the host target counts frames and not time");
}

static bool read_record(struct meter *meter, struct capture *capture, struct error *err)
{
    const struct scene_needs *needs = &meter->needs;
    meter->frames = capture->outline.rendered_frames;
    meter->frames_per_point = meter->frames ? (meter->frames - 1) / TIMELINE_POINTS + 1 : 1;
    meter->of_scene = statistics_among(needs->keys, needs->key_count, &meter->scratch);
    meter->of_passes = statistics_among(needs->pass_keys, needs->pass_key_count, &meter->scratch);
    meter->formulas.culls = text_equal(capture->outline.tracer.api, "vulkan");
    if (!capture_read_system(capture, &(struct system_sink){meter, .rendered_frame = add_frame},
                             err))
        return false;
    if (meter->too_many_passes)
        return error_set(err,
                         "%s: the frames have more than the limit of %d different passes; keep "
                         "numbers that change out of the labels",
                         capture->path, RECORD_MOST_PASSES);
    if (meter->total.of[COUNT_DRAWS] == 0)
        return error_set(err,
                         "%s: the game drew nothing in its %zu frames; check the scene's `ready` "
                         "and `skip`, and its screenshot",
                         capture->path, meter->frames);
    return true;
}

bool passes_measure(const struct measure_request *request, struct capture *capture,
                    struct arena *arena, struct measurement *scene, struct error *err)
{
    struct meter meter = {.passes.arena = arena};
    const struct trace_header *header = &capture->outline.tracer;
    if (!request->needs(request->context, NULL, &meter.needs, err))
        return false;
    host_formulas_init(&meter.formulas, request, &meter.needs, &meter.scratch);
    bool ok = read_record(&meter, capture, err);
    if (ok) {
        scene->date = capture->outline.date;
        scene->frame_count = meter.frames;
        scene->counted_by = arena_printf(arena, "%s, %s, %s", header->driver, header->api,
                                         method_words[header->method]);
        scene->counts_samples = header->method == FRAGMENTS_OCCLUSION;
        host_formulas_run_scene(&meter.formulas, &meter.total, request->run.host_rss_bytes, arena);
        add_figures(&meter, meter.needs.keys, meter.needs.key_count, scene, arena);
        add_timelines(&meter, scene, arena);
        add_statistics(&meter, meter.of_scene, meter.frame_values, scene, arena);
        for (size_t i = 0; i < meter.needs.part_key_count; i++)
            figure_set_gap(measurement_slot(scene, meter.needs.part_keys[i], arena),
                           GAP_UNCOUNTABLE,
                           "the host target counts frames, so it has no 'from' and 'to'");
        add_passes(&meter, scene, arena);
        add_notes(request, header, scene, arena);
    }
    host_engine_release(&meter.formulas.engine);
    pass_list_release(&meter.passes);
    arena_release(&meter.scratch);
    return ok;
}
