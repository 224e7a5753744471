#include "measure/measure.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "capture/apc/apc.h"
#include "measure/figures.h"
#include "measure/parts.h"
#include "measure/passes/passes.h"
#include "measure/pulled.h"
#include "measure/run_figures.h"
#include "measure/screenshot.h"

/* One capture being measured. A zeroed struct can be released. */
struct measure_session {
    struct measure_request request;
    struct capture *capture;
    struct arena scratch;
    struct window_list windows;
    struct counter_meter counters;
    struct system_meter *system;
    struct pulled_scenes pulled;
    bool gpu_is_named; /* by the phone or the capture, which outweighs a counter's name */
};

/* A name that the catalog does not know proves nothing, and the counters are checked too. */
static bool check_gpu(struct measure_session *session, const char *name, struct error *err)
{
    const struct profile *profile = session->request.profile;
    struct gpu reported;
    if (!gpu_recognize(name, &reported))
        return true;
    session->gpu_is_named = true;
    return gpu_may_be(&profile->gpu, &reported) ||
           error_set(err,
                     "the capture is from another GPU (%s) than the %s of profile '%s'; use the "
                     "profile of the phone that it was captured on",
                     reported.name, profile->gpu.name, profile->name);
}

/* Errors in the user's own files and flags are not the capture's. */
static bool prefix_capture_path(const struct measure_session *session, struct error *err)
{
    return err->kind == ERROR_UNMEASURED && error_prefix(err, "%s", session->capture->path);
}

/* A capture is read for one app. Where its scenes name several, the frames must tell. */
static const char *common_package(const struct measure_session *session)
{
    const char *package = session->windows.items[0].needs.package;
    for (size_t i = 1; package && i < session->windows.count; i++) {
        if (!text_equal(package, session->windows.items[i].needs.package))
            return NULL;
    }
    return package;
}

static bool prepare(struct measure_session *session, struct error *err)
{
    const struct measure_request *request = &session->request;
    const struct capture_outline *outline = &session->capture->outline;
    bool is_timed = request->recorded_s.present && session->capture->format == &format_apc;
    if (!check_gpu(session, outline->gpu_name, err) ||
        !check_gpu(session, request->phone_gpu, err) ||
        (is_timed && !apc_find_timer_end(session->capture, err)) ||
        !windows_find(request, outline, &session->scratch, &session->windows, err))
        return prefix_capture_path(session, err);
    parts_add_windows(&session->windows, &session->scratch);
    for (size_t i = 0; i < session->windows.count; i++)
        window_plan_details(&session->windows.items[i], request->formulas, &session->scratch);
    for (size_t i = 0; outline->is_untimed && i < session->windows.count; i++)
        if (!scene_part_is_whole(session->windows.items[i].part))
            session->windows.items[i].fault =
                "its samples have no times, so a limit's 'from' and 'to' cannot be used";
    if (!request->options.package)
        session->request.options.package = common_package(session);
    counter_meter_init(&session->counters, request, outline, session->windows, &session->scratch);
    session->system = system_meter_create(request, outline, session->windows);
    return true;
}

static bool read_everything(struct measure_session *session, struct error *err)
{
    struct counter_sink counters = counter_meter_sink(&session->counters);
    struct system_sink system = system_meter_sink(session->system);
    return capture_read(session->capture, &counters, &system, err) &&
           (counter_meter_finish(&session->counters, err) || session->gpu_is_named ||
            prefix_capture_path(session, err)) &&
           system_meter_read_files(session->system, err);
}

/* Markers say how long a scene was. Without them, only the part that was recorded counts. */
static void add_duration(const struct measure_session *session, const struct window *window,
                         struct arena *arena, struct measurement *scene)
{
    const struct metric *metric = metric_find("duration", NULL);
    struct span extent = session->counters.gpu_extent;
    if (span_length_ns(extent) == 0)
        extent = session->counters.extent;
    if (span_length_ns(extent) == 0)
        extent = system_meter_extent(session->system);
    struct optional length_s = window_length_s(window);
    bool marked = window->marker && length_s.present && !session->request.options.to_s.present &&
                  !session->request.recorded_s.present;
    double seconds = marked ? length_s.value : (double)window_overlap_ns(window, extent) / 1e9;
    const char *shortfall = window_shortfall(window, "the capture", seconds, arena);
    if (seconds == 0)
        scene->error = window->marker || span_length_ns(extent) > 0
                           ? "no sample lies in the scene; check its markers, --from and --to"
                           : "the capture holds no samples; check that the recording ran, and on a "
                             "phone that gives counters ('gfxbudget doctor' tells)";
    else if (shortfall)
        measurement_set_gap(scene, metric, GAP_FAULTY, shortfall, arena);
    else
        measurement_set(scene, metric, seconds, arena);
}

static void note_override(struct measurement *scene, const char *what, int stored, int stated,
                          struct arena *arena)
{
    if (stored > 0 && stated > 0 && stored != stated)
        MEASUREMENT_NOTE(
            scene, arena,
            "the capture stores %d for gpu.%s, which is used instead of the profile's %d", stored,
            what, stated);
}

static void add_notes(const struct measure_session *session, const struct window *window,
                      struct arena *arena, struct measurement *scene)
{
    const struct capture_outline *outline = &session->capture->outline;
    const struct profile *profile = session->request.profile;
    for (size_t i = 0; i < outline->notes.count; i++)
        text_list_add_once(&scene->notes, arena, outline->notes.items[i]);
    if (session->counters.foreign)
        MEASUREMENT_NOTE(scene, arena,
                         "the counter '%s' is not known on the %s, which the phone says that it "
                         "has, so no built-in metric uses it",
                         session->counters.foreign, profile->gpu.name);
    double marked_s = window_length_s(window).value;
    double recorded_s = session->request.recorded_s.value;
    if (window->marker && !window->fault && marked_s < recorded_s - BUCKET_NS / 1e9)
        MEASUREMENT_NOTE(scene, arena,
                         "only %.3g s of the %.3g s recorded are measured as the scene", marked_s,
                         recorded_s);
    note_override(scene, "cores", outline->gpu_cores, profile->gpu_cores, arena);
    note_override(scene, "bus_bits", outline->bus_bits,
                  profile->bus_bits_assumed ? 0 : profile->bus_bits, arena);
    note_override(scene, "l2_slices", outline->l2_slices, profile->l2_slices, arena);
}

/* Whether frames, the CPU, power or heat show that the phone was alive. */
static bool has_system_figures(const struct measurement *scene)
{
    for (size_t i = 0; i < scene->figure_count; i++) {
        const struct figure *figure = &scene->figures[i];
        if (figure->value.present && figure->value.value != 0 &&
            strcmp(figure->key.metric->name, "duration") != 0 &&
            strcmp(figure->key.metric->name, "time_to_throttle") != 0)
            return true;
    }
    return false;
}

static bool has_value(const struct measurement *scene)
{
    for (size_t i = 0; i < scene->figure_count; i++)
        if (scene->figures[i].value.present)
            return true;
    return false;
}

/* A requested statistic shares the gap of its overall figure. */
static void explain_gaps(const struct window *window, struct arena *arena,
                         struct measurement *scene)
{
    for (size_t i = 0; i < window->needs.key_count; i++) {
        struct metric_key key = window->needs.keys[i];
        const struct figure *found =
            measurement_find(scene, (struct metric_key){.metric = key.metric});
        struct figure overall = found ? *found : (struct figure){0};
        struct figure *figure = measurement_slot(scene, key, arena);
        if (figure->value.present || figure->reason)
            continue;
        if (scene->error)
            figure_set_gap(figure, GAP_FAULTY, scene->error);
        else if (overall.value.present)
            figure_set_gap(figure, GAP_ABSENT,
                           "the capture gives this figure only for the whole scene; limit the "
                           "overall figure instead");
        else
            figure_set_gap(figure, overall.gap,
                           overall.reason ? overall.reason
                                          : "the capture does not hold its source; record it");
    }
}

/* The meters give their figures whether or not a metric of the team's has taken the name. */
/* A team's metric may have a built-in one's name, and two figures must not. */
static void drop_replaced_figures(struct measurement *scene, const struct own_metrics *own)
{
    size_t kept = 0;
    for (size_t i = 0; i < scene->figure_count; i++)
        if (!metric_is_replaced(scene->figures[i].key.metric, own))
            scene->figures[kept++] = scene->figures[i];
    scene->figure_count = kept;
}

/* The team's metrics come last, by name. */
static size_t rank(struct metric_key key)
{
    return metric_is_built_in(key.metric) ? metric_index(key.metric, NULL) : metric_count();
}

static int compare_figures(const void *a, const void *b)
{
    struct metric_key first = ((const struct figure *)a)->key;
    struct metric_key second = ((const struct figure *)b)->key;
    if (first.metric == second.metric && first.part.from_ms != second.part.from_ms)
        return first.part.from_ms - second.part.from_ms;
    if (first.metric == second.metric && first.part.to_ms != second.part.to_ms)
        return first.part.to_ms - second.part.to_ms;
    if (first.metric == second.metric)
        return (int)first.statistic - (int)second.statistic;
    if (rank(first) == rank(second))
        return strcmp(first.metric->name, second.metric->name);
    return rank(first) < rank(second) ? -1 : 1;
}

static bool measure_window(struct measure_session *session, size_t index, struct arena *arena,
                           struct measurement *scene, struct error *err)
{
    const struct window *window = &session->windows.items[index];
    if (!session->capture->outline.is_untimed)
        add_duration(session, window, arena, scene);
    if (!system_meter_finish(session->system, index, arena, scene, err))
        return false;
    const struct tally *frames =
        system_meter_tally(session->system, index, metric_find("fps", NULL));
    struct counter_view view = counter_view_of(&session->counters, index, frames, arena);
    if (view.note)
        text_list_add_once(&scene->notes, arena, view.note);
    /* A phone whose GPU counters fail can still have its frames judged. */
    if (view.fault &&
        (window->needs.key_count + window->needs.part_key_count == 0 || !has_system_figures(scene)))
        scene->error = view.fault;
    else if (view.fault)
        text_list_add_once(&scene->notes, arena, view.fault);
    run_figures_add(&session->request.run, scene, arena);
    figures_add(&view, session->system, scene);
    /* A pulled log has its own clock, so it says nothing of a part of the scene. */
    for (enum merge_step step = 0; scene_part_is_whole(window->part) && step < MERGE_STEP_COUNT;
         step++)
        if (pulled_logs_merge(scene, session->pulled, step, arena))
            figures_add(&view, session->system, scene);
    if (session->request.options.counters)
        counter_view_add_totals(&view, scene);
    else if (session->capture->outline.is_untimed && !has_value(scene))
        MEASUREMENT_NOTE(
            scene, arena,
            "no name in the log has a built-in meaning; 'gfxbudget measure --counters' lists them, "
            "and a metric of your own can have one as its 'counter'");
    return true;
}

static bool measure_windows(struct measure_session *session, struct arena *arena,
                            struct measurements *scenes, struct error *err)
{
    scenes->items = arena_calloc(arena, session->windows.count, sizeof *scenes->items);
    scenes->count = session->windows.count;
    for (size_t i = 0; i < scenes->count; i++) {
        const struct window *window = &session->windows.items[i];
        struct measurement *scene = &scenes->items[i];
        scene->scene = arena_strdup(arena, window->marker);
        scene->date = session->capture->outline.date;
        scene->soak = window->needs.soak;
        scene->error = arena_strdup(arena, window->fault);
        add_notes(session, window, arena, scene);
        if (!scene->error && !measure_window(session, i, arena, scene, err))
            return false;
        if (scene->error) {
            scene->error = arena_printf(arena, "%s: %s", session->capture->path, scene->error);
            scene->figures = NULL;
            scene->figure_count = 0;
        }
        drop_replaced_figures(scene, window->own);
        explain_gaps(window, arena, scene);
    }
    scenes->count = parts_merge(session->windows, scenes->items, arena);
    for (size_t i = 0; i < scenes->count; i++) {
        struct measurement *scene = &scenes->items[i];
        if (scene->figure_count > 0)
            qsort(scene->figures, scene->figure_count, sizeof *scene->figures, compare_figures);
    }
    return true;
}

static bool measure_on_host(const struct measure_request *request, struct capture *capture,
                            struct arena *arena, struct measurements *scenes, struct error *err)
{
    if (!capture->outline.tracer.api)
        return error_set(err, "%s: a phone's capture needs that phone's profile, not '%s'",
                         capture->path, request->profile->name);
    *scenes = (struct measurements){arena_calloc(arena, 1, sizeof *scenes->items), 1};
    struct measurement *scene = scenes->items;
    if (!passes_measure(request, capture, arena, scene, err))
        return false;
    qsort(scene->figures, scene->figure_count, sizeof *scene->figures, compare_figures);
    return true;
}

static bool measure_on_phone(const struct measure_request *request, struct capture *capture,
                             struct arena *arena, struct measurements *scenes, struct error *err)
{
    struct measure_session session = {.request = *request, .capture = capture};
    bool ok = prepare(&session, err) && read_everything(&session, err) &&
              pulled_logs_measure(request, measure_open_capture, arena, &session.pulled, err) &&
              measure_windows(&session, arena, scenes, err);
    system_meter_destroy(session.system);
    counter_meter_release(&session.counters);
    arena_release(&session.scratch);
    return ok;
}

bool measure_open_capture(const struct measure_request *request, struct capture *capture,
                          struct arena *arena, struct measurements *scenes, struct error *err)
{
    const struct gpu *gpu = &request->profile->gpu;
    struct measure_request linked = *request;
    struct arena scratch = {0};
    if (!linked.formulas)
        linked.formulas = gpu_formulas_link(gpu, request->own, &scratch, err);
    bool ok = linked.formulas && (gpu->set == SET_HOST ? measure_on_host : measure_on_phone)(
                                     &linked, capture, arena, scenes, err);
    arena_release(&scratch);
    return ok;
}

bool measure_capture(const struct measure_request *request, struct arena *arena,
                     struct measurements *scenes, struct error *err)
{
    const char *path = file_list_find(&request->files, ROLE_COUNTERS);
    *scenes = (struct measurements){0};
    struct capture capture;
    bool ok = capture_open(&capture, path, request->cancel, err) &&
              measure_open_capture(request, &capture, arena, scenes, err);
    capture_close(&capture);
    const char *screenshot = file_list_find(&request->files, ROLE_SCREENSHOT);
    for (size_t i = 0; ok && screenshot && i < scenes->count; i++)
        screenshot_inspect(screenshot, arena, &scenes->items[i]);
    return ok;
}
