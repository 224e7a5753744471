#include "verdict/accept/judged.h"

#include <math.h>

#include "base/file.h"
#include "base/path_identity.h"
#include "config/names.h"
#include "gate/gate.h"
#include "text/date.h"
#include "verdict/result.h"

#define RESULT_FILE "result.json"

enum { RESULT_FORMAT = 1 };

struct reading {
    struct judged_run *run;
    const struct budget *budget;
    struct arena *arena;
    struct error *err;
};

static bool has_verdict(const cJSON *json, enum verdict verdict)
{
    return text_equal(json_text(json, "verdict"), verdict_name(verdict));
}

static bool has_kind(const cJSON *check, enum check_kind kind)
{
    return text_equal(json_text(check, "kind"), check_kind_name(kind));
}

static struct optional date_of(const cJSON *json, const char *key)
{
    int64_t date = 0;
    const char *text = json_text(json, key);
    bool valid = text && date_parse(text, &date, &(struct error){0});
    return (struct optional){.present = valid, .value = (double)date};
}

static enum figure_state state_of(const cJSON *check, const struct judged_figure *figure,
                                  const struct budget *budget)
{
    bool has_entry = json_text(check, "accept") != NULL;
    if (has_entry && has_verdict(check, VERDICT_FAIL))
        return FIGURE_REGRESSED;
    if (!has_verdict(check, VERDICT_WARN))
        return FIGURE_UNCHANGED;
    if (has_entry)
        return FIGURE_WARNED;
    double harm = worse_sign(figure->metric->worse) * (figure->value - figure->baseline);
    return harm > budget_min_change(budget, figure->name) * fabs(figure->baseline)
               ? FIGURE_SUSPECTED
               : FIGURE_UNCHANGED;
}

static bool add_figure(const struct reading *reading, struct scene_key key, const cJSON *check,
                       bool quarantined)
{
    const cJSON *baseline = json_member(check, "baseline");
    struct optional level = json_number(baseline, "level");
    struct optional value = json_number(check, "value");
    const char *name = json_text(check, "metric");
    const char *entry = json_text(check, "accept");
    if (!name || !level.present || !value.present)
        return !entry || error_usage(reading->err, "a regression of %s lacks its metric or values",
                                     scene_key_text(key, reading->arena));
    struct metric_key metric = {0};
    bool known = metric_key_parse(name, &reading->budget->metrics, &metric, reading->err);
    if (!known && entry)
        return error_prefix(reading->err, "it was not judged with '%s'", reading->budget->path);

    key.pass = arena_strdup(reading->arena, json_text(check, "pass"));
    struct judged_figure figure = {.key = key,
                                   .name = arena_strdup(reading->arena, name),
                                   .metric = metric.metric,
                                   .baseline = level.value,
                                   .value = value.value,
                                   .against_history = has_kind(check, CHECK_REGRESSION),
                                   .needs_date = cJSON_IsTrue(json_member(check, "needs_since")),
                                   .last_good = date_of(check, "last_good_date")};
    if (known && !quarantined)
        figure.state = state_of(check, &figure, reading->budget);
    figure.drifted = figure.state == FIGURE_WARNED && figure.against_history &&
                     figure.value >= json_number(baseline, "low").value &&
                     figure.value <= json_number(baseline, "high").value;
    *ARENA_PUSH(reading->arena, reading->run->figures, reading->run->figure_count) = figure;
    return true;
}

static bool add_scene(const struct reading *reading, const cJSON *scene)
{
    struct judged_run *run = reading->run;
    struct arena *arena = reading->arena;
    struct scene_key key = {.device = arena_strdup(arena, json_text(scene, "device")),
                            .scene = arena_strdup(arena, json_text(scene, "scene"))};
    if (!key.device || !key.scene)
        return error_usage(reading->err, "one of its results names no device or no scene");
    bool quarantined = json_member(scene, "quarantine") != NULL;
    *ARENA_PUSH(arena, run->scenes, run->scene_count) =
        (struct judged_scene){key, .measured = !json_text(scene, "error")};
    const cJSON *check = NULL;
    cJSON_ArrayForEach(check, json_member(scene, "checks")) {
        bool is_compared = has_kind(check, CHECK_REGRESSION) || has_kind(check, CHECK_COMPARISON);
        if (is_compared && !add_figure(reading, key, check, quarantined))
            return false;
        bool remains = has_verdict(check, VERDICT_ERROR) ||
                       (has_verdict(check, VERDICT_FAIL) && !json_text(check, "accept"));
        const char *message = json_text(check, "message");
        if (remains && !quarantined)
            text_list_addf(&run->other_problems, arena, "%s: %s", scene_key_text(key, arena),
                           message ? message : json_text(check, "verdict"));
    }
    return true;
}

static bool add_result(const struct reading *reading, const cJSON *json)
{
    const char *title = json_text(json, "title");
    const cJSON *scenes = json_member(json, "results");
    struct optional date = date_of(json, "date");
    if (!title || !cJSON_IsArray(scenes) || !date.present)
        return error_usage(reading->err, "it is not a result of 'run' or 'check'");
    if (json_int(json, "format", 0) != RESULT_FORMAT)
        return error_usage(reading->err, "its format is not %d; use the version that wrote it",
                           RESULT_FORMAT);
    if (!names_match(title, reading->budget->title))
        return error_usage(reading->err, "it is a result of '%s', but %s is for '%s'", title,
                           reading->budget->path, reading->budget->title);
    if (!reading->run->date || date.value < (double)reading->run->date)
        reading->run->date = (int64_t)date.value;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(json, "errors")) {
        if (cJSON_IsString(item))
            text_list_add_once(&reading->run->other_problems, reading->arena, item->valuestring);
    }
    cJSON_ArrayForEach(item, scenes) {
        if (!add_scene(reading, item))
            return false;
    }
    return true;
}

static struct text_list find_results(const char *source, struct arena *arena)
{
    const char *own = folder_exists(source) ? path_join(arena, source, RESULT_FILE) : source;
    if (own != source && !file_exists(own))
        return folder_glob(source, "*/" RESULT_FILE, arena);
    struct text_list paths = {0};
    text_list_add(&paths, arena, own);
    return paths;
}

bool judged_run_add(struct judged_run *run, const char *source, const struct budget *budget,
                    struct arena *arena, struct error *err)
{
    struct reading reading = {.run = run, .budget = budget, .arena = arena, .err = err};
    struct text_list paths = find_results(source, arena);
    bool ok = paths.count > 0 ||
              error_usage(err,
                          "'%s' holds no " RESULT_FILE "; give the --out folder or the --json file "
                          "of the 'run' or 'check' that failed",
                          source);
    for (size_t i = 0; ok && i < paths.count; i++) {
        cJSON *json = json_load(paths.items[i], err);
        ok = json && (add_result(&reading, json) || error_prefix(err, "%s", paths.items[i]));
        cJSON_Delete(json);
    }
    if (!ok)
        err->kind = ERROR_USAGE;
    return ok;
}
