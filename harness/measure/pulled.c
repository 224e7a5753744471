#include "measure/pulled.h"

#include <string.h>

struct pulled_scene {
    const char *name;                      /* its file's, in the run folder */
    const struct measurement *measurement; /* NULL for a file that is no log */
    struct text_list taken;                /* the metrics that the scene has from it */
};

/* The game chooses when to log, so a log need not last as long as the recording. */
static bool log_needs(void *context, const char *marker, struct scene_needs *needs,
                      struct error *err)
{
    const struct measure_request *whole = context;
    bool ok = !whole->needs || whole->needs(whole->context, marker, needs, err);
    needs->duration_s = (struct optional){0};
    needs->part_key_count = 0;
    return ok;
}

static bool measure_log(struct measure_request whole, const char *path, capture_measurer *measure,
                        struct arena *arena, struct pulled_scene *log, struct error *err)
{
    struct measure_request request = {.profile = whole.profile,
                                      .own = whole.own,
                                      .formulas = whole.formulas,
                                      .options = {.scene = whole.options.scene},
                                      .needs = log_needs,
                                      .context = &whole,
                                      .cancel = whole.cancel};
    struct measurements scenes = {0};
    struct capture capture;
    bool opened = capture_open(&capture, path, whole.cancel, err);
    bool ok = opened ? !capture.outline.is_log || measure(&request, &capture, arena, &scenes, err)
                     : capture.is_unknown;
    capture_close(&capture);
    *log =
        (struct pulled_scene){.name = arena_printf(arena, "the pulled file '%s'", basename(path)),
                              .measurement = scenes.items};
    return ok &&
           (!scenes.items || !scenes.items->error || error_set(err, "%s", scenes.items->error));
}

bool pulled_logs_measure(const struct measure_request *request, capture_measurer *measure,
                         struct arena *arena, struct pulled_scenes *logs, struct error *err)
{
    struct text_list paths = file_list_paths(&request->files, ROLE_PULLED, arena);
    for (size_t i = 0; i < paths.count; i++)
        if (!measure_log(*request, paths.items[i], measure, arena,
                         ARENA_PUSH(arena, logs->items, logs->count), err))
            return false;
    return true;
}

static bool is_settled(const struct figure *figure)
{
    return figure && (figure->value.present || figure->gap == GAP_FAULTY);
}

/* Of the log's gaps, only these say more than the capture's. */
static bool is_informative(const struct figure *figure)
{
    return is_settled(figure) || (figure->reason && figure->key.metric->counter);
}

static enum merge_step step_of(const struct metric *metric)
{
    if (metric->observed)
        return MERGE_OBSERVED;
    return metric == metric_find(metric->name, NULL) ? MERGE_BUILT_IN : MERGE_ALL;
}

/* A statistic is taken only where the scene's overall figure is the log's, or is missing. */
static bool may_take(const struct measurement *scene, const struct measurement *log,
                     struct metric_key key)
{
    struct metric_key overall = {.metric = key.metric};
    const struct figure *ours = measurement_find(scene, overall);
    const struct figure *theirs = measurement_find(log, overall);
    bool agree = ours && theirs && ours->value.present && theirs->value.present &&
                 ours->value.value == theirs->value.value;
    return !is_settled(measurement_find(scene, key)) && (agree || !is_settled(ours));
}

static bool merge_log(struct measurement *scene, struct pulled_scene *log, enum merge_step step,
                      struct arena *arena)
{
    bool took = false;
    for (size_t i = 0; log->measurement && i < log->measurement->figure_count; i++) {
        const struct figure *figure = &log->measurement->figures[i];
        if (step_of(figure->key.metric) != step || !is_informative(figure) ||
            !may_take(scene, log->measurement, figure->key))
            continue;
        *measurement_slot(scene, figure->key, arena) = *figure;
        took |= figure->value.present;
        if (figure->value.present)
            text_list_add_once(&log->taken, arena, figure->key.metric->name);
    }
    return took;
}

static void note_log(struct measurement *scene, const struct pulled_scene *log, struct arena *arena)
{
    if (!log->measurement) {
        MEASUREMENT_NOTE(scene, arena,
                         "%s is no log that gfxbudget reads, so it is left out; 'gfxbudget "
                         "measure' on it lists the formats",
                         log->name);
        return;
    }
    struct optional seconds = measurement_value(log->measurement, "duration");
    MEASUREMENT_NOTE(scene, arena, "%s%s is measured whole, and gives %s", log->name,
                     seconds.present ? arena_printf(arena, " (%.3g s)", seconds.value) : "",
                     log->taken.count ? text_list_join(log->taken, ", ", arena) : "nothing new");
    for (size_t i = 0; i < log->measurement->notes.count; i++)
        MEASUREMENT_NOTE(scene, arena, "%s: %s", log->name, log->measurement->notes.items[i]);
}

bool pulled_logs_merge(struct measurement *scene, struct pulled_scenes logs, enum merge_step step,
                       struct arena *arena)
{
    bool took = false;
    for (size_t i = 0; i < logs.count; i++) {
        took |= merge_log(scene, &logs.items[i], step, arena);
        if (step == MERGE_ALL)
            note_log(scene, &logs.items[i], arena);
    }
    return took;
}
