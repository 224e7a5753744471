#include "verdict/regression_record.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "verdict/regression_passes.h"

struct conditions scene_conditions(const struct scene_result *scene)
{
    if (scene->measurement.counted_by)
        return (struct conditions){.driver = scene->measurement.counted_by, .mode = MODE_HOST};
    return (struct conditions){.serial = scene->phone.serial,
                               .os_build = scene->phone.os_build,
                               .driver = scene->phone.driver,
                               .throttled = scene_is_spoiled_by_heat(scene),
                               .mode = scene->fixed_performance ? MODE_FIXED : MODE_NORMAL};
}

struct optional scene_captured(const struct scene_result *scene, const struct result *result)
{
    if (result->identity.date.present)
        return (struct optional){0};
    /* A capture from the future was recorded with the date of its check, which could be any. */
    return optional_of(scene->measurement.date > result->date ? 0
                                                              : (double)scene->measurement.date);
}

struct series_name series_name_in(const struct history_run *run, struct scene_key key,
                                  const char *name, const struct metric *metric)
{
    return (struct series_name){run->title, run->branch, key, name, metric->unit, metric->worse};
}

static void add_check_results(struct conditions *conditions, const struct scene_result *scene,
                              const struct series_name *name)
{
    for (size_t i = 0; i < scene->check_count; i++) {
        const struct check *check = &scene->checks[i];
        if (!check->limit || !text_equal(check->name, name->metric) ||
            !text_equal(check->pass, name->key.pass))
            continue;
        conditions->gated = true;
        conditions->min = check->limit->min;
        conditions->max = check->limit->max;
        conditions->limit_is_auto = check->limit->is_auto;
        if (check->kind == CHECK_REGRESSION && check->verdict == VERDICT_FAIL)
            conditions->regressed_from = optional_of(check->baseline.level);
    }
}

struct recording {
    struct history_run run;
    const struct result *result;
    const struct budget *budget;
    struct history_row *rows;
    size_t count;
    struct arena *arena;
};

static struct history_row make_row(const struct recording *recording,
                                   const struct scene_result *scene, struct series_name name,
                                   double value)
{
    struct history_row row = {recording->run, name, scene_conditions(scene), value,
                              scene_captured(scene, recording->result)};
    row.conditions.quarantined =
        scene->quarantine ||
        budget_quarantines_phone(recording->budget, scene->phone.serial, recording->result->today);
    add_check_results(&row.conditions, scene, &name);
    return row;
}

/* A frame can have many passes, so of their statistics only the budgeted ones are kept. */
static void add_figures(struct recording *recording, const struct scene_result *scene,
                        struct scene_key key, const struct measurement *measurement)
{
    for (size_t i = 0; i < measurement->figure_count; i++) {
        const struct figure *figure = &measurement->figures[i];
        if (!figure->value.present || !isfinite(figure->value.value))
            continue;
        const char *name = metric_key_name(figure->key, recording->arena);
        struct history_row row = make_row(
            recording, scene, series_name_in(&recording->run, key, name, figure->key.metric),
            figure->value.value);
        if (!key.pass || row.conditions.gated || figure->key.statistic == STATISTIC_OVERALL)
            *ARRAY_PUSH(recording->rows, recording->count) = row;
    }
}

static void add_pass(struct recording *recording, const struct scene_result *scene,
                     const struct pass_figures *pass)
{
    struct series_name name = {recording->run.title, recording->run.branch, .key = scene->key};
    name.key.pass = pass->name;
    add_figures(recording, scene, name.key, &pass->measurement);
    for (const struct pass_dimension *at = pass_dimensions; at->name; at++) {
        int size = *(const int *)((const char *)pass + at->offset);
        name.metric = at->name;
        series_name_describe(&name);
        if (size != at->implied)
            *ARRAY_PUSH(recording->rows, recording->count) = make_row(recording, scene, name, size);
    }
}

bool regressions_record(struct result *result, const struct budget *budget,
                        const char *history_path, const struct cancel *cancel, struct arena *arena,
                        struct error *err)
{
    const struct build_identity *identity = &result->identity;
    if (identity->target_branch || result->history_refused)
        return true;
    struct history_run run = {.title = budget->title,
                              .branch = identity->branch,
                              .date = result->date,
                              .commit = identity->commit,
                              .url = identity->url};
    struct recording recording = {run, result, budget, .arena = arena};
    for (size_t i = 0; i < result->scene_count; i++) {
        const struct scene_result *scene = &result->scenes[i];
        if (scene->error || scene->measurement.error)
            continue;
        add_figures(&recording, scene, scene->key, &scene->measurement);
        for (size_t j = 0; j < scene->measurement.pass_count; j++)
            add_pass(&recording, scene, &scene->measurement.passes[j]);
    }
    struct history *history = history_open_cancellable(history_path, HISTORY_WRITE, cancel, err);
    bool conflicts = history && history_add(history, recording.rows, recording.count).conflicts;
    bool ok = history && history_commit(history, err);
    if (ok && conflicts)
        text_list_add(&result->notes, arena,
                      "the history has other values for this date and commit already, and keeps "
                      "them; give each run its own --commit or --date");
    history_close(history);
    free(recording.rows);
    return ok;
}
