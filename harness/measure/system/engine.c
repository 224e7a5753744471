#include "measure/system/engine.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "measure/engine/series.h"

enum { MOST_WRITERS = 16 };

/* The values of one app, or of one process that the capture does not name. */
struct writer {
    bool is_game;        /* known to be before the frames are */
    const char *process; /* one of the app's */
    int32_t pid;
    unsigned sources; /* a bit for each enum system_source */
    struct engine_series series;
};

/* Those who wrote one counter in one window. */
struct counter_writers {
    struct writer *items;
    size_t count;
    bool overflowed;
};

void engine_meter_init(struct engine_meter *meter, const struct measure_request *request,
                       const struct threads *threads, struct window_list windows)
{
    *meter = (struct engine_meter){.own = request->own,
                                   .threads = threads,
                                   .package = request->options.package,
                                   .windows = windows};
    engine_names_init(&meter->names, request->own);
    meter->writers = xcalloc(windows.count * meter->names.wanted.count + 1, sizeof *meter->writers);
}

static struct counter_writers *writers_of(const struct engine_meter *meter, size_t window,
                                          int counter)
{
    return &meter->writers[window * meter->names.wanted.count + (size_t)counter];
}

/* Keeps no more of a counter than the window's keys need. */
static struct engine_series plan_series(struct engine_meter *meter, const struct window *window,
                                        const char *counter)
{
    struct engine_series series = {.kept_bytes = &meter->kept_bytes};
    for (size_t i = 0; i < metric_count_with(meter->own); i++) {
        const struct metric *metric = metric_at_with(i, meter->own);
        if (!text_equal(counter, metric->counter) && !text_equal(counter, metric->counter_alias))
            continue;
        series.keeps_values |= metric->summary == SUMMARY_MEDIAN;
        series.detail = detail_max(series.detail, window->formula_details[i]);
        for (size_t k = 0; k < window->needs.key_count; k++) {
            struct metric_key key = window->needs.keys[k];
            if (key.metric != metric)
                continue;
            series.keeps_values |= key.statistic != STATISTIC_OVERALL;
            series.detail = detail_max(series.detail, DETAIL_TIMELINE);
        }
    }
    return series;
}

/* "com.example" and "com.example:render" are one app. */
static bool is_same_app(const char *a, const char *b)
{
    size_t length = strcspn(a, ":");
    return length == strcspn(b, ":") && strncmp(a, b, length) == 0;
}

static bool is_same_writer(const struct writer *a, const struct writer *b)
{
    if (a->is_game || b->is_game)
        return a->is_game && b->is_game;
    return a->process && b->process ? is_same_app(a->process, b->process) : a->pid == b->pid;
}

/* NULL for one writer too many. */
static struct writer *find_writer(struct engine_meter *meter, size_t window,
                                  const struct engine_value *value)
{
    struct counter_writers *writers = writers_of(meter, window, value->counter);
    if (writers->count > 0 && writers->items[0].pid == value->pid)
        return writers->items;
    struct writer writer = {.is_game =
                                value->pid == 0 ||
                                threads_belongs_to(meter->threads, value->pid, meter->package),
                            .process = threads_process(meter->threads, value->pid),
                            .pid = value->pid};
    for (size_t i = 0; i < writers->count; i++)
        if (is_same_writer(&writers->items[i], &writer))
            return &writers->items[i];
    if (writers->count >= MOST_WRITERS && !writer.is_game) {
        writers->overflowed = true;
        return NULL;
    }
    /* Of what is known to be another app, only the name is of use. */
    if (writer.is_game || !writer.process || !meter->package)
        writer.series = plan_series(meter, &meter->windows.items[window],
                                    meter->names.wanted.items[value->counter]);
    *ARRAY_PUSH(writers->items, writers->count) = writer;
    return &writers->items[writers->count - 1];
}

/* Whether the value is in the window, and how far into it; -1 where it has no time. */
static bool locate(const struct window *window, const struct engine_value *value,
                   int64_t *elapsed_ns)
{
    *elapsed_ns = -1;
    if (value->time_ns == ENGINE_NO_TIME)
        return !value->scene || text_equal(value->scene, window->marker);
    size_t index = window_seek(window, value->time_ns);
    if (index == window->span_count || window->spans[index].start_ns > value->time_ns)
        return false;
    *elapsed_ns = window_elapsed_ns(window, index, value->time_ns);
    return true;
}

void engine_meter_add(struct engine_meter *meter, const struct engine_value *value)
{
    for (size_t i = 0; i < meter->windows.count; i++) {
        int64_t elapsed_ns = 0;
        struct writer *writer = locate(&meter->windows.items[i], value, &elapsed_ns)
                                    ? find_writer(meter, i, value)
                                    : NULL;
        if (writer) {
            writer->sources |= 1U << value->source;
            writer->series.zero_is_off |= value->zero_is_off;
            engine_series_add(&writer->series, elapsed_ns, value->value);
        }
    }
}

static const char *writer_name(const struct writer *writer, struct arena *arena)
{
    return writer->process ? writer->process
                           : arena_printf(arena, "process %d", thread_number(writer->pid));
}

/* Whether the capture leaves it open that the writer is the game. */
static bool may_be_game(const struct engine_meter *meter, const struct system_scene *scene,
                        const struct writer *writer)
{
    if (scene->frames_pid)
        return false;
    if (scene->package)
        return !writer->process && !threads_know_package(meter->threads, scene->package);
    struct metric_key fps = {.metric = metric_find("fps", NULL)};
    return measurement_find(scene->measurement, fps)->gap == GAP_ABSENT;
}

static struct writer *find_game(const struct engine_meter *meter, struct system_scene *scene,
                                const struct counter_writers *writers)
{
    for (size_t i = 0; i < writers->count; i++) {
        struct writer *writer = &writers->items[i];
        if (writer->is_game || threads_belongs_to(meter->threads, writer->pid, scene->package) ||
            (!writer->process && writer->pid == scene->frames_pid))
            return writer;
    }
    if (writers->count != 1 || !may_be_game(meter, scene, writers->items))
        return NULL;
    SCENE_NOTE(scene, "the engine's counters are those of %s, which alone writes them",
               writer_name(writers->items, scene->arena));
    return writers->items;
}

static struct source explain_absence(const struct engine_meter *meter, struct system_scene *scene,
                                     const struct metric *metric, int counter)
{
    const struct counter_writers *writers = writers_of(meter, scene->index, counter);
    if (writers->count == 0)
        return source_gap(GAP_ABSENT, engine_names_absence(&meter->names, metric, scene->arena));
    bool is_in_doubt = writers->overflowed || !(scene->package || scene->frames_pid);
    return SOURCE_GAP(
        scene->arena, is_in_doubt ? GAP_FAULTY : GAP_ABSENT,
        "the counter '%s' is written by %s%s, %s", meter->names.wanted.items[counter],
        writer_name(writers->items, scene->arena), writers->count > 1 ? " and others" : "",
        is_in_doubt ? "so say which app is the game with --package" : "but not by the game");
}

static bool has_lost_values(const struct writer *writer, const struct system_scene *scene)
{
    for (enum system_source source = 0; source < SYSTEM_SOURCE_COUNT; source++)
        if (writer->sources >> source & 1 &&
            losses_touch_window(&scene->losses[source], scene->window))
            return true;
    return false;
}

static double step_summary(void *metric, const struct cell *cells, double seconds)
{
    (void)seconds;
    return (*(const struct metric **)metric)->summary == SUMMARY_SUM ? cells[0].amount
                                                                     : cell_rate(cells[0]).value;
}

/* Its statistics are over the values, not over buckets. */
static void report_series(struct engine_series *series, const struct metric *metric,
                          struct system_scene *scene)
{
    if (series->step_count > 0) {
        struct tally *tally = scene_tally(scene, series->detail);
        const struct tally *tallies[] = {tally};
        scene->tallies->metric = metric;
        engine_series_tally(series, metric, tally);
        curve_report(&(struct curve){tallies, 1, step_summary, (void *)&metric}, scene->window,
                     metric, scene->arena, scene->measurement);
    }
    for (size_t i = 0; i < scene->window->needs.key_count; i++) {
        struct metric_key key = scene->window->needs.keys[i];
        if (key.metric == metric && key.statistic != STATISTIC_OVERALL)
            engine_series_statistic(series, measurement_slot(scene->measurement, key, scene->arena),
                                    scene->arena);
    }
}

/* It is no error, since a game may write a counter only when it changes. */
static void note_early_end(const struct engine_series *series, const struct metric *metric,
                           struct system_scene *scene)
{
    double last_s = (double)series->sum.last_ns / 1e9;
    double length_s = (double)window_overlap_ns(scene->window, scene->recorded) / 1e9;
    if (metric->summary != SUMMARY_SUM && last_s >= 0 && last_s < length_s / 2 - 1 &&
        series->detail != DETAIL_TOTAL)
        SCENE_NOTE(scene, "%s has no value after %.1f s of the scene's %.1f s", metric->name,
                   last_s, length_s);
}

static void report_metric(struct engine_meter *meter, struct system_scene *scene,
                          const struct metric *metric)
{
    int counter = engine_names_find(&meter->names, metric->counter);
    int alias = engine_names_find(&meter->names, metric->counter_alias);
    struct writer *game = find_game(meter, scene, writers_of(meter, scene->index, counter));
    if (!game && alias != ENGINE_UNWANTED && writers_of(meter, scene->index, alias)->count > 0) {
        counter = alias;
        game = find_game(meter, scene, writers_of(meter, scene->index, counter));
    }
    struct source summary = {0};
    if (!game)
        summary = explain_absence(meter, scene, metric, counter);
    else if (has_lost_values(game, scene))
        summary = SOURCE_GAP(scene->arena, GAP_FAULTY,
                             "values of the counter '%s' may have been lost during the scene; "
                             "have the game write less, or record with a larger buffer, which for "
                             "the log is 'logcat -G 16M' in 'setup'",
                             metric->counter);
    else
        summary = engine_series_summary(&game->series, metric, scene->arena);

    if (!game || summary.reason) {
        measurement_set_gap(scene->measurement, metric, summary.gap, summary.reason, scene->arena);
        return;
    }
    measurement_set(scene->measurement, metric, summary.number, scene->arena);
    report_series(&game->series, metric, scene);
    note_early_end(&game->series, metric, scene);
}

void engine_report(struct engine_meter *meter, struct system_scene *scene)
{
    for (size_t i = 0; i < metric_count_with(meter->own); i++) {
        const struct metric *metric = metric_at_with(i, meter->own);
        if (metric->counter && !metric_is_replaced(metric, meter->own))
            report_metric(meter, scene, metric);
    }
}

void engine_meter_release(struct engine_meter *meter)
{
    for (size_t i = 0; i < meter->windows.count * meter->names.wanted.count; i++) {
        for (size_t k = 0; k < meter->writers[i].count; k++)
            engine_series_release(&meter->writers[i].items[k].series);
        free(meter->writers[i].items);
    }
    free(meter->writers);
    engine_names_release(&meter->names);
}
