#include "measure/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sorted.h"
#include "base/text.h"

enum { LEAST_COVERAGE_PERCENT = 90, LISTED_MARKERS = 8 };

static bool ends_by(const void *span, const void *time_ns)
{
    return ((const struct span *)span)->end_ns <= *(const int64_t *)time_ns;
}

size_t window_seek(const struct window *window, int64_t time_ns)
{
    return sorted_count_before(window->spans, window->span_count, sizeof *window->spans, ends_by,
                               &time_ns);
}

int64_t window_elapsed_ns(const struct window *window, size_t index, int64_t time_ns)
{
    struct span part = {window->spans[index].start_ns, time_ns};
    return sum_saturated(index ? window->elapsed_ns[index] : 0, span_length_ns(part));
}

double window_seconds_before(const struct window *window, int64_t time_ns)
{
    size_t index = window_seek(window, time_ns);
    if (index == window->span_count)
        return window_length_s(window).value;
    int64_t start_ns = window->spans[index].start_ns;
    return (double)window_elapsed_ns(window, index, time_ns > start_ns ? time_ns : start_ns) / 1e9;
}

bool window_touches(const struct window *window, struct span span)
{
    size_t index = window_seek(window, span.start_ns);
    return index < window->span_count && (window->spans[index].start_ns <= span.start_ns ||
                                          window->spans[index].start_ns < span.end_ns);
}

int64_t window_overlap_ns(const struct window *window, struct span span)
{
    int64_t overlap_ns = 0;
    for (size_t i = window_seek(window, span.start_ns);
         i < window->span_count && window->spans[i].start_ns < span.end_ns; i++)
        overlap_ns += span_length_ns(span_clip(span, window->spans[i]));
    return overlap_ns;
}

static void need_operand(struct window *window, const struct program *program, size_t step,
                         enum detail detail)
{
    if (step == NO_STEP)
        return;
    window->step_details[step] = detail_max(window->step_details[step], detail);
    const struct metric *metric = program->steps[step].metric;
    if (metric) {
        enum detail *needed = &window->formula_details[metric_index(metric, window->own)];
        *needed = detail_max(*needed, detail);
    }
}

void window_plan_details(struct window *window, const struct gpu_formulas *formulas,
                         struct arena *arena)
{
    const struct program *program = &formulas->program;
    enum detail *details = arena_calloc(arena, program->step_count, sizeof *details);
    window->step_details = details;
    window->formula_details = arena_calloc(arena, metric_count_with(window->own), sizeof *details);
    for (size_t i = 0; i < window->needs.key_count; i++) {
        struct metric_key key = window->needs.keys[i];
        size_t root = gpu_formulas_step(formulas, key.metric);
        if (root != NO_STEP)
            details[root] = detail_max(details[root], key_detail(key));
    }
    /* Backwards, since a step comes after those it uses. */
    for (size_t i = program->step_count; i-- > 0;) {
        need_operand(window, program, program->steps[i].left, details[i]);
        need_operand(window, program, program->steps[i].right, details[i]);
    }
}

enum detail window_detail(const struct window *window, const char *const *names)
{
    enum detail detail = DETAIL_TOTAL;
    for (const char *const *name = names; *name; name++) {
        const struct metric *metric = metric_find(*name, NULL);
        detail = detail_max(detail, window->formula_details[metric_index(metric, NULL)]);
        for (size_t i = 0; i < window->needs.key_count; i++)
            if (window->needs.keys[i].metric == metric)
                detail = detail_max(detail, key_detail(window->needs.keys[i]));
    }
    return detail;
}

bool covers_enough(double covered_s, double expected_s)
{
    /* The nanosecond keeps exactly 90% on the right side of rounding. */
    return (covered_s + 1e-9) * 100 >= expected_s * LEAST_COVERAGE_PERCENT;
}

const char *window_shortfall(const struct window *window, const char *source, double covered_s,
                             struct arena *arena)
{
    double expected_s = window->expected_s.value;
    if (!window->expected_s.present || covers_enough(covered_s, expected_s))
        return NULL;
    return arena_printf(arena,
                        "only %.4g s of the scene's %.4g s are covered by %s, under the %d%% "
                        "needed; record the whole scene, or correct its duration or --to",
                        covered_s, expected_s, source, LEAST_COVERAGE_PERCENT);
}

int64_t time_after(int64_t time_ns, double seconds)
{
    int64_t later_ns = 0;
    if (seconds > 9e9 || __builtin_add_overflow(time_ns, llround(seconds * 1e9), &later_ns))
        return INT64_MAX - 1;
    return later_ns;
}

struct span requested_range(const struct measure_options *options, int64_t first_ns)
{
    return (struct span){
        options->from_s.present ? time_after(first_ns, options->from_s.value) : INT64_MIN,
        options->to_s.present ? time_after(first_ns, options->to_s.value) : INT64_MAX,
    };
}

/* Sorts the spans, cuts them to the range and joins those that touch. */
static void normalize_spans(struct window *window, struct span range, struct arena *arena)
{
    qsort(window->spans, window->span_count, sizeof *window->spans, compare_times);
    size_t kept = 0;
    for (size_t i = 0; i < window->span_count; i++) {
        struct span span = span_clip(window->spans[i], range);
        if (span.end_ns <= span.start_ns)
            continue;
        if (kept == 0 || span.start_ns > window->spans[kept - 1].end_ns)
            window->spans[kept++] = span;
        else if (span.end_ns > window->spans[kept - 1].end_ns)
            window->spans[kept - 1].end_ns = span.end_ns;
    }
    window->span_count = kept;
    window->elapsed_ns = arena_calloc(arena, kept + 1, sizeof *window->elapsed_ns);
    for (size_t i = 1; i < kept; i++)
        window->elapsed_ns[i] = window_elapsed_ns(window, i - 1, window->spans[i - 1].end_ns);
}

void window_cut_to_part(struct window *window, struct arena *arena)
{
    struct span *spans = arena_copy(arena, window->spans, window->span_count, sizeof *spans);
    for (size_t i = 0; i < window->span_count; i++) {
        int64_t start_ns = spans[i].start_ns;
        double elapsed_s = (double)window_elapsed_ns(window, i, start_ns) / 1e9;
        struct span range = {time_after(start_ns, fmax(0, window->part.from_ms / 1e3 - elapsed_s)),
                             INT64_MAX};
        if (window->part.to_ms)
            range.end_ns = time_after(start_ns, fmax(0, window->part.to_ms / 1e3 - elapsed_s));
        spans[i] = span_clip(spans[i], range);
    }
    window->spans = spans;
    normalize_spans(window, (struct span){INT64_MIN, INT64_MAX}, arena);
}

struct optional window_length_s(const struct window *window)
{
    if (window->span_count == 0)
        return optional_of(0);
    size_t last = window->span_count - 1;
    if (window->spans[last].end_ns == INT64_MAX)
        return (struct optional){0};
    return optional_of((double)window_elapsed_ns(window, last, window->spans[last].end_ns) / 1e9);
}

/* What --from leaves of a length. */
static struct optional remaining_s(struct optional length_s, const struct measure_options *options)
{
    double rest_s = length_s.value - options->from_s.value;
    return length_s.present && rest_s > 0 ? optional_of(rest_s) : (struct optional){0};
}

/* --to narrows the scene on purpose, but markers that close early mean that it was cut short. */
static void set_expectation(struct window *window, const struct measure_request *request,
                            struct arena *arena)
{
    const struct measure_options *options = &request->options;
    bool narrowed = options->from_s.present || options->to_s.present;
    struct optional stated_s = remaining_s(window->needs.duration_s, options);
    struct optional length_s = window_length_s(window);
    window->expected_s = length_s.present ? length_s : remaining_s(request->recorded_s, options);
    if (!options->to_s.present && stated_s.present && stated_s.value > window->expected_s.value)
        window->expected_s = stated_s;

    if (window->span_count == 0)
        window->fault = narrowed ? "nothing of the scene lies between --from and --to"
                                 : "the scene's markers enclose no time of the recording";
    else if (window->marker && !window->expected_s.present)
        window->fault = arena_printf(arena,
                                     "scene '%s' begins but never ends, so the capture may be cut "
                                     "off; record to its end, or give its duration or --to",
                                     window->marker);
    else if (window->marker && length_s.present &&
             !covers_enough(length_s.value, window->expected_s.value))
        window->fault = arena_printf(
            arena,
            "the markers of scene '%s' enclose only %.4g s of its %.4g s, under the %d%% needed; "
            "make the scene last longer, or correct its duration, ready line or warmup",
            window->marker, length_s.value, window->expected_s.value, LEAST_COVERAGE_PERCENT);
}

static bool refuse_scene(const char *scene, const struct capture_outline *outline,
                         struct arena *arena, struct error *err)
{
    struct text_list names = {0};
    for (size_t i = 0; i < outline->marker_count && names.count < LISTED_MARKERS; i++)
        text_list_add_once(&names, arena, outline->markers[i].name);
    return error_set(err, "no scene '%s' is marked in the capture; it marks '%s'", scene,
                     text_list_join(names, "', '", arena));
}

static bool add_marker(const struct scene_marker *marker, struct arena *arena,
                       struct window_list *windows, struct error *err)
{
    size_t index = 0;
    while (index < windows->count && !text_equal(windows->items[index].marker, marker->name))
        index++;
    if (index == SCENE_LIMIT)
        return error_set(err, "the capture marks more than %d scenes; pick one with --scene",
                         SCENE_LIMIT);
    if (index == windows->count)
        *ARENA_PUSH(arena, windows->items, windows->count) =
            (struct window){.marker = arena_strdup(arena, marker->name)};
    struct window *window = &windows->items[index];
    if (marker->fault)
        window->fault = marker->fault;
    *ARENA_PUSH(arena, window->spans, window->span_count) =
        (struct span){marker->span.start_ns, marker->unfinished ? INT64_MAX : marker->span.end_ns};
    return true;
}

static bool gather_spans(const char *scene, const struct capture_outline *outline,
                         struct arena *arena, struct window_list *windows, struct error *err)
{
    if (outline->marker_count == 0) {
        struct scene_marker whole = {.span = {outline->first_ns, INT64_MAX}};
        return add_marker(&whole, arena, windows, err);
    }
    for (size_t i = 0; i < outline->marker_count; i++) {
        const struct scene_marker *marker = &outline->markers[i];
        bool wanted = !scene || strcmp(scene, marker->name) == 0;
        if (wanted && !add_marker(marker, arena, windows, err))
            return false;
    }
    return windows->count > 0 || refuse_scene(scene, outline, arena, err);
}

/* When the scene ended, if it was already running as the recording began. */
static bool find_early_end(const char *scene, const struct capture_outline *outline,
                           int64_t *end_ns)
{
    size_t index = 0;
    while (index < outline->end_count && !text_equal(outline->ends[index].name, scene))
        index++;
    if (index == outline->end_count)
        return false;
    *end_ns = outline->ends[index].time_ns;
    for (size_t i = 0; i < outline->marker_count; i++) {
        const struct scene_marker *marker = &outline->markers[i];
        if (text_equal(marker->name, scene) && marker->span.start_ns <= *end_ns)
            return false;
    }
    return true;
}

/*
 * A run starts to record once the scene is ready and warm, and stops after its duration. So the
 * scene's marker usually begins unseen, and may well end unseen.
 */
static bool gather_recorded_spans(const char *scene, const struct capture_outline *outline,
                                  struct span recording, struct arena *arena,
                                  struct window_list *windows, struct error *err)
{
    struct scene_marker early = {scene, .span = recording};
    if (find_early_end(scene, outline, &early.span.end_ns) &&
        !add_marker(&early, arena, windows, err))
        return false;
    struct scene_marker unmarked = {.span = {recording.start_ns, INT64_MAX}};
    for (size_t i = 0; i < outline->marker_count; i++) {
        const struct scene_marker *marker = &outline->markers[i];
        bool is_over = !marker->unfinished && marker->span.end_ns <= recording.start_ns;
        if (text_equal(marker->name, scene) && !add_marker(marker, arena, windows, err))
            return false;
        if (!is_over && marker->span.start_ns < unmarked.span.end_ns)
            unmarked.span.end_ns = marker->span.start_ns;
    }
    if (windows->count > 0)
        return true;
    /* Another scene's marker shows that the game has moved on. */
    if (!covers_enough((double)span_length_ns(unmarked.span) / 1e9,
                       (double)span_length_ns(recording) / 1e9))
        return refuse_scene(scene, outline, arena, err);
    return add_marker(&unmarked, arena, windows, err);
}

int64_t recording_start_ns(const struct capture_outline *outline, double recorded_s)
{
    double sampled_s =
        (double)span_length_ns((struct span){outline->first_ns, outline->timer_end_ns}) / 1e9;
    double early_s = outline->timer_end_ns ? sampled_s - ceil(recorded_s) : 0;
    return early_s > 0 ? time_after(outline->first_ns, early_s) : outline->first_ns;
}

bool windows_find(const struct measure_request *request, const struct capture_outline *outline,
                  struct arena *arena, struct window_list *windows, struct error *err)
{
    const struct measure_options *options = &request->options;
    if (options->to_s.present && options->to_s.value <= options->from_s.value)
        return error_usage(err, "--to must be later than --from");
    if (outline->is_untimed && (options->from_s.present || options->to_s.present))
        return error_set(err, "its samples have no times, so no part of a scene can be measured");
    *windows = (struct window_list){0};
    bool recorded = request->recorded_s.present;
    struct span range = requested_range(options, outline->first_ns);
    int64_t start_ns = recording_start_ns(outline, request->recorded_s.value);
    struct span recording = {start_ns, time_after(start_ns, request->recorded_s.value)};
    if (recorded ? !gather_recorded_spans(options->scene, outline, recording, arena, windows, err)
                 : !gather_spans(options->scene, outline, arena, windows, err))
        return false;

    for (size_t i = 0; i < windows->count; i++) {
        struct window *window = &windows->items[i];
        window->own = request->own;
        window->needs = (struct scene_needs){
            .target_fps = 60, .width = request->profile->width, .height = request->profile->height};
        if (request->needs &&
            !request->needs(request->context, window->marker, &window->needs, err))
            return false;
        if (outline->is_untimed)
            window->needs.duration_s = (struct optional){0};
        normalize_spans(
            window, recorded && window->marker ? recording : (struct span){INT64_MIN, INT64_MAX},
            arena);
        window->start_s = window_seconds_before(window, range.start_ns);
        normalize_spans(window, range, arena);
        set_expectation(window, request, arena);
    }
    return true;
}
