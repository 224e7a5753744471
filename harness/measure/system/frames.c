#include "measure/system/frames.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "measure/system/frame_sequence.h"
#include "measure/system/pacing.h"
#include "measure/timeline.h"

#define FRAME_METRICS                                                                              \
    NAMES("fps", "frame_time", "janks_per_minute", "hitches_per_minute", "missed_frame_rate")

/* Longer than sources take to stop one after another. */
static const double least_freeze_s = 1;

static const char *const source_names[FRAME_SOURCE_COUNT] = {
    [FRAMES_TIMELINE] = "frame timeline",
    [FRAMES_LATENCY] = "SurfaceFlinger latency",
    [FRAMES_SLICES] = "present slices",
    [FRAMES_LOG] = "engine's log",
};

/* Goes through the times between a sequence's frames that lie wholly in the scene. */
struct intervals {
    const struct frame_sequence *sequence;
    const struct system_scene *scene;
    size_t part;
    size_t next;
    const struct presented *previous;
    int64_t lost_ns; /* in those that were passed over, since frames may be missing in them */
};

static bool is_lossy(const struct intervals *intervals, struct span span)
{
    enum frame_source source = intervals->sequence->source;
    const struct losses *losses = intervals->scene->losses;
    return (source == FRAMES_TIMELINE && losses_touch(&losses[SOURCE_FRAME_TIMELINE], span)) ||
           (source == FRAMES_SLICES && losses_touch(&losses[SOURCE_KERNEL_EVENTS], span));
}

static const struct presented *next_frame(struct intervals *intervals)
{
    for (; intervals->part < intervals->sequence->count; intervals->part++, intervals->next = 0) {
        const struct stream_part *part = &intervals->sequence->parts[intervals->part];
        if (intervals->next < part->end)
            return &part->stream->frames[intervals->next++];
    }
    return NULL;
}

static bool next_interval(struct intervals *intervals, struct span *span)
{
    for (const struct presented *frame; (frame = next_frame(intervals));) {
        *span = (struct span){(intervals->previous ? intervals->previous : frame)->time_ns,
                              frame->time_ns};
        intervals->previous = frame;
        int64_t length_ns = span_length_ns(*span);
        if (length_ns == 0 || window_overlap_ns(intervals->scene->window, *span) < length_ns)
            continue;
        if (!frame->after_gap && !is_lossy(intervals, *span))
            return true;
        intervals->lost_ns = sum_saturated(intervals->lost_ns, length_ns);
    }
    return false;
}

struct sequence_stats {
    const struct frame_sequence *sequence;
    size_t count; /* of intervals */
    int64_t covered_ns;
    int64_t lost_ns;
    int64_t last_ns; /* where the last interval ends */
};

static struct sequence_stats stats_of(const struct frame_sequence *sequence,
                                      const struct system_scene *scene)
{
    struct intervals intervals = {.sequence = sequence, .scene = scene};
    struct sequence_stats candidate = {.sequence = sequence};
    for (struct span span; next_interval(&intervals, &span); candidate.count++) {
        candidate.covered_ns = sum_saturated(candidate.covered_ns, span_length_ns(span));
        candidate.last_ns = span.end_ns;
    }
    candidate.lost_ns = intervals.lost_ns;
    return candidate;
}

static bool lost_too_many(const struct sequence_stats *candidate)
{
    return candidate->lost_ns > candidate->covered_ns / 9;
}

/*
 * The timeline has only the frames that carry a vsync id. Of a game on a SurfaceView, those are the
 * window's around it and the few that were drawn in step with the window. Neither may be taken for
 * the game's. Slices must lead by more, since an uncapped game swaps frames that are never shown.
 * A thread that swaps may be drawing the window itself, unless another thread is seen to do that.
 */
static bool is_better_source(const struct sequence_stats *later,
                             const struct sequence_stats *earlier, bool window_thread)
{
    bool is_slices = later->sequence->source == FRAMES_SLICES;
    if (earlier->sequence->is_window != later->sequence->is_window && (!is_slices || window_thread))
        return earlier->sequence->is_window;
    size_t lead = is_slices && !earlier->sequence->is_window ? 10 : 2;
    return later->count > lead * earlier->count ||
           (lost_too_many(earlier) && later->covered_ns > earlier->covered_ns) ||
           earlier->covered_ns < later->covered_ns / 10 * 9;
}

static bool has_window_thread(struct stream_parts parts, const char *app)
{
    for (size_t i = 0; i < parts.count; i++) {
        const struct stream_part *part = &parts.items[i];
        if (part->stream->source == FRAMES_SLICES && stream_is_window(part->stream) &&
            part->frames_in_scene > 1 && text_equal(part->stream->app, app))
            return true;
    }
    return false;
}

/* Surfaces side by side leave the game in doubt, whichever source it is that sees both. */
static struct sequence_stats choose(const struct frame_sequence *sequences, bool window_thread,
                                    const struct system_scene *scene)
{
    struct sequence_stats chosen = {0};
    for (enum frame_source source = 0; source < FRAME_SOURCE_COUNT; source++) {
        struct sequence_stats next = stats_of(&sequences[source], scene);
        bool is_surface =
            source != FRAMES_SLICES && next.sequence->count > 0 && !next.sequence->is_window;
        if (is_surface && next.sequence->rivals.count > 0)
            return next;
        if ((is_surface || next.count > 0 || next.lost_ns > 0) &&
            (!chosen.sequence || is_better_source(&next, &chosen, window_thread)))
            chosen = next;
    }
    return chosen;
}

static bool is_active(const struct stream_part *part)
{
    return part->frames_in_scene > 1 || part->stream->stays;
}

static const char *list_names(struct text_list names, struct arena *arena)
{
    return text_list_join(text_list_first(names, LISTED_NAMES), "', '", arena);
}

/* Says so, unless the scene has no frames whatever its `layer` is. */
static bool report_no_such_layer(const struct frame_streams *streams, struct system_scene *scene)
{
    struct arena scratch = {0};
    struct stream_parts parts = stream_parts_find(streams, scene, NULL, &scratch);
    struct text_list names = {0};
    for (size_t i = 0; i < parts.count && names.count < LISTED_NAMES; i++)
        if (parts.items[i].frames_in_scene > 0)
            text_list_add_once(&names, &scratch, parts.items[i].stream->name);
    if (names.count > 0)
        SCENE_GAPS(scene, FRAME_METRICS, GAP_FAULTY,
                   "the layer '%s' presents no frames in the scene, so the game froze or has "
                   "another layer; there are frames of '%s'",
                   scene->layer, list_names(names, &scratch));
    arena_release(&scratch);
    return names.count > 0;
}

static void report_none(const struct frame_streams *streams, struct system_scene *scene)
{
    if (scene->layer && report_no_such_layer(streams, scene))
        return;
    const char *reason = "the scene holds no presented frames; record a Perfetto trace with the "
                         "frame timeline or the game's 'gfx' slices";
    if (scene->request->options.fps.present)
        reason = "the scene holds no presented frames, and --fps is a stated rate, not a "
                 "measurement; only a budget with 'optional: true' can do without them";
    if (streams->other_apps.count > 0)
        reason =
            arena_printf(scene->arena,
                         "the scene holds no frames of %s, only of %s; check the "
                         "package's name, and that the game was on the screen",
                         streams->package, text_list_join(streams->other_apps, ", ", scene->arena));
    scene_set_gaps(scene, FRAME_METRICS, GAP_ABSENT, reason);
}

/* Says which app is the game, in scene->package, or why that cannot be told. */
static bool find_app(const struct frame_streams *streams, struct stream_parts parts,
                     struct system_scene *scene, const char **app)
{
    struct text_list named = {0};
    struct text_list unnamed = {0};
    for (size_t i = 0; i < parts.count; i++) {
        const struct frame_stream *stream = parts.items[i].stream;
        if (!is_active(&parts.items[i]))
            continue;
        text_list_add_once(
            stream->app ? &named : &unnamed, scene->arena,
            stream->app ? stream->app
                        : arena_printf(scene->arena, "process %d", thread_number(stream->pid)));
    }
    *app = named.count > 0 ? named.items[0] : NULL;
    if (named.count == 1) {
        if (!scene->package && parts.items[0].stream->source != FRAMES_LOG)
            SCENE_NOTE(scene, "the game is taken to be %s, the only app that presents frames",
                       *app);
        scene->package = *app;
        return true;
    }
    /* If the game's process is named, an unnamed one is not it. */
    if (named.count == 0 && (unnamed.count == 0 || streams->other_apps.count > 0 ||
                             threads_know_package(streams->threads, streams->package))) {
        report_none(streams, scene);
        return false;
    }
    if (named.count == 0 && unnamed.count == 1) {
        SCENE_NOTE(scene, "the frames are those of %s, which the capture does not name",
                   unnamed.items[0]);
        return true;
    }
    const char *reason = arena_printf(
        scene->arena,
        named.count ? "several apps present frames (%s); say which is the game with --package"
                    : "several unnamed processes present frames (%s); record linux.process_stats "
                      "too, and give --package",
        text_list_join(text_list_first(named.count ? named : unnamed, LISTED_NAMES), ", ",
                       scene->arena));
    scene_set_gaps(scene, FRAME_METRICS, GAP_FAULTY, reason);
    return false;
}

/* For how long the scene went on after the last frame. A window is only drawn when it changes. */
static double frozen_seconds(const struct sequence_stats *chosen, const struct system_scene *scene)
{
    int64_t silent_ns =
        window_overlap_ns(scene->window, (struct span){chosen->last_ns, scene->watched_until_ns});
    double seconds = (double)silent_ns / 1e9;
    /* A recorder may take seconds to stop once the scene is over. */
    if (scene->window->expected_s.present)
        seconds = fmin(seconds, scene->window->expected_s.value - (double)chosen->covered_ns / 1e9);
    return seconds > least_freeze_s && !chosen->sequence->is_window ? seconds : 0;
}

static const char *describe_freeze(double seconds, struct arena *arena)
{
    return arena_printf(arena,
                        "the game presented no frame in the last %.3g s, so it froze or left the "
                        "screen; if the scene was over, end it with a marker or --to",
                        seconds);
}

static bool require_one_game(const struct frame_sequence *sequence, struct system_scene *scene)
{
    if (sequence->rivals.count > 0)
        SCENE_GAPS(scene, FRAME_METRICS, GAP_FAULTY,
                   "several %s present frames side by side ('%s'); say which is the game's with "
                   "the scene's 'layer' or --layer: oldest, newest or a part of its name",
                   sequence->source == FRAMES_SLICES ? "threads" : "layers",
                   list_names(sequence->rivals, scene->arena));
    return sequence->rivals.count == 0;
}

static bool require_enough_frames(const struct sequence_stats *chosen, struct system_scene *scene)
{
    if (lost_too_many(chosen)) {
        SCENE_GAPS(scene, FRAME_METRICS, GAP_FAULTY,
                   "frames are missing from the %s for %.3g s of the "
                   "scene; record again, with a larger buffer or a less busy host",
                   source_names[chosen->sequence->source], (double)chosen->lost_ns / 1e9);
        return false;
    }
    if (chosen->count == 0) {
        scene->measurement->froze = true;
        SCENE_GAPS(scene, FRAME_METRICS, GAP_FAULTY,
                   "the surface '%s' stood still throughout the scene, so the game froze; if it "
                   "draws elsewhere, say where with the scene's 'layer' or --layer",
                   chosen->sequence->parts[0].stream->name);
        return false;
    }
    double covered_s = (double)chosen->covered_ns / 1e9;
    double frozen_s = frozen_seconds(chosen, scene);
    scene->measurement->froze = frozen_s > 0;
    if (!covers_enough(covered_s, covered_s + frozen_s)) {
        scene_set_gaps(scene, FRAME_METRICS, GAP_FAULTY, describe_freeze(frozen_s, scene->arena));
        return false;
    }
    /* A scene starts and ends in the middle of a frame. */
    int64_t mean_ns = chosen->covered_ns / (int64_t)chosen->count;
    int64_t edges_ns = mean_ns < BUCKET_NS / 2 ? 2 * mean_ns : BUCKET_NS;
    return scene_require_coverage(scene, FRAME_METRICS, sum_saturated(chosen->covered_ns, edges_ns),
                                  "the game's frames");
}

static double milliseconds_per_frame(void *context, const struct cell *cells, double seconds)
{
    (void)context;
    return 1e3 * seconds / cells[0].amount;
}

/* Its statistics are over frames, not buckets. All but the least are given unasked. */
static void report_frame_time(struct system_scene *scene, const struct timed_value *frames,
                              size_t count)
{
    double *times_ms = xcalloc(count, sizeof *times_ms);
    for (size_t i = 0; i < count; i++)
        times_ms[i] = frames[i].value;
    const struct metric *metric = metric_find("frame_time", NULL);
    struct cell total = scene->frames->total;
    measurement_set(scene->measurement, metric, 1e3 / cell_rate(total).value, scene->arena);
    curve_report(&(struct curve){&scene->frames, 1, milliseconds_per_frame, NULL}, scene->window,
                 metric, scene->arena, scene->measurement);
    for (enum statistic statistic = STATISTIC_MIN; statistic < STATISTIC_COUNT; statistic++) {
        struct metric_key key = {.metric = metric, .statistic = statistic};
        bool asked = measurement_find(scene->measurement, key);
        if (!cell_is_full(total) || (!asked && statistic == STATISTIC_MIN))
            continue;
        struct figure *figure = measurement_slot(scene->measurement, key, scene->arena);
        figure_set_statistic(figure, times_ms, count);
        timeline_take_statistic(figure, frames, count, scene->arena);
    }
    free(times_ms);
}

/* A short freeze leaves enough frames for the other figures, but its own frame has no length. */
static void report_freeze(double seconds, struct system_scene *scene)
{
    const char *freeze = describe_freeze(seconds, scene->arena);
    struct metric_key longest = {.metric = metric_find("frame_time", NULL),
                                 .statistic = STATISTIC_MAX};
    figure_set_gap(measurement_slot(scene->measurement, longest, scene->arena), GAP_FAULTY, freeze);
    scene_set_gaps(scene, NAMES("hitches_per_minute", "missed_frame_rate"), GAP_FAULTY, freeze);
    SCENE_NOTE(scene, "%s", freeze);
}

static void report_figures(const struct sequence_stats *chosen, struct system_scene *scene)
{
    enum detail detail = window_detail(
        scene->window, NAMES("fps", "frame_time", "energy_per_frame", "cpu_cycles_per_frame"));
    /* The GPU's counters are checked against this timeline. */
    struct tally *frames = scene_tally(scene, detail == DETAIL_TOTAL ? DETAIL_TIMELINE : detail);
    struct pacing pacing = pacing_start(scene);
    struct timed_value *lengths = xcalloc(chosen->count, sizeof *lengths);
    struct intervals intervals = {.sequence = chosen->sequence, .scene = scene};
    size_t count = 0;
    for (struct span span; next_interval(&intervals, &span);) {
        double length_ns = (double)span_length_ns(span);
        lengths[count++] = (struct timed_value){window_seconds_before(scene->window, span.start_ns),
                                                length_ns / 1e6};
        tally_add(frames, span, 1);
        pacing_add(&pacing, span);
    }
    scene->frames = frames;
    scene->frames_pid = chosen->sequence->parts[0].stream->pid;
    scene->measurement->frame_source = source_names[chosen->sequence->source];
    for (size_t i = 0; chosen->sequence->source < FRAMES_SLICES && i < chosen->sequence->count; i++)
        text_list_add_once(&scene->measurement->frame_layers, scene->arena,
                           chosen->sequence->parts[i].stream->name);
    scene_set_rate(scene, "fps", frames, 1);
    pacing_report(&pacing);
    report_frame_time(scene, lengths, count);
    free(lengths);
    double frozen_s = frozen_seconds(chosen, scene);
    if (frozen_s > 0)
        report_freeze(frozen_s, scene);
}

/* A game that draws in its window looks like a spinner over the surface of its video. */
static void note_other_layers(const struct frame_sequence *measured, struct stream_parts parts,
                              struct system_scene *scene, struct arena *scratch)
{
    struct text_list others = layers_passed_over(measured, parts, scene, scratch);
    if (others.count > 0 && !scene->layer)
        SCENE_NOTE(scene,
                   "the frames of '%s' were not measured; if they are the game's, say so with the "
                   "scene's 'layer' or --layer",
                   list_names(others, scratch));
}

void frames_report(const struct frame_streams *streams, struct system_scene *scene)
{
    if (streams->overflowed) {
        scene_set_gaps(scene, FRAME_METRICS, GAP_FAULTY,
                       "the capture holds more frames or layers than can be kept; give --package, "
                       "or measure a part of it with --from and --to");
        return;
    }
    struct arena scratch = {0};
    struct stream_parts parts = stream_parts_find(streams, scene, scene->layer, &scratch);
    const char *app = NULL;
    if (find_app(streams, parts, scene, &app)) {
        struct frame_sequence sequences[FRAME_SOURCE_COUNT];
        frame_sequences_find(sequences, parts, app, scene, &scratch);
        struct sequence_stats chosen = choose(sequences, has_window_thread(parts, app), scene);
        if (!chosen.sequence) {
            report_none(streams, scene);
        } else if (require_one_game(chosen.sequence, scene) &&
                   require_enough_frames(&chosen, scene)) {
            report_figures(&chosen, scene);
            note_other_layers(chosen.sequence, parts, scene, &scratch);
        }
    }
    arena_release(&scratch);
}
