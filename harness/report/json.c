#include "report/json.h"

#include "base/version.h"
#include "report/headline.h"
#include "report/leads.h"
#include "report/passes.h"
#include "report/repository.h"
#include "text/date.h"

enum { JSON_FORMAT = 1 };

static void add_texts(cJSON *parent, const char *key, const struct text_list *texts)
{
    if (texts->count)
        json_add_texts(parent, key, texts);
}

static void add_date(cJSON *parent, const char *key, int64_t date)
{
    if (date)
        json_add_text(parent, key, date_format(date).text);
}

static void add_position(cJSON *parent, struct position position)
{
    json_add_text(parent, "file", position.file);
    if (position.line)
        json_add_number(parent, "line", position.line);
}

static void add_baseline(cJSON *check, const struct baseline *baseline)
{
    cJSON *json = json_add_object(check, "baseline");
    json_add_number(json, "level", baseline->level);
    json_add_number(json, "low", baseline->low);
    json_add_number(json, "high", baseline->high);
    json_add_number(json, "runs", (double)baseline->runs);
}

void report_add_blame_json(cJSON *parent, const struct blame *blame)
{
    cJSON *shares = blame->count ? json_add_array(parent, "blame") : NULL;
    for (size_t i = 0; i < blame->count; i++) {
        const struct pass_share *share = &blame->items[i];
        cJSON *json = json_add_object(shares, NULL);
        json_add_text(json, "pass", share->pass);
        json_add_number(json, "pass_count", (double)share->pass_count);
        json_add_text(json, "change", pass_change_name(share->change));
        json_add_number(json, "share", share->share);
        json_add_text(json, "text", share->text);
    }
}

static void add_model_flag(cJSON *parent, const struct metric *metric)
{
    if (metric->is_model)
        json_add_flag(parent, "modelled", true);
}

static void add_check_origin(cJSON *json, const struct check *check, const char *repo_url)
{
    json_add_text(json, "origin", origin_name(check->origin.kind));
    if (check->origin.worsened)
        json_add_flag(json, "worsened", true);
    if (check->origin.is_excused)
        json_add_flag(json, "excused", true);
    json_add_text(json, "since_commit", check->origin.since_commit);
    json_add_text(json, "last_good_commit", check->range.last_good);
    add_date(json, "last_good_date", check->range.last_good_date);
    json_add_text(json, "first_bad_commit", check->range.first_bad);
    json_add_text(json, "bisect_command", check->range.bisect_command);
    struct arena scratch = {0};
    json_add_text(json, "commits_url", check_commit_link(check, repo_url, &scratch).url);
    arena_release(&scratch);
}

static void add_check(cJSON *checks, const struct check *check, const char *repo_url)
{
    cJSON *json = json_add_object(checks, NULL);
    json_add_text(json, "metric", check->name);
    json_add_text(json, "pass", check->pass);
    json_add_text(json, "kind", check_kind_name(check->kind));
    json_add_text(json, "verdict", verdict_name(check->verdict));
    if (check->verdict == VERDICT_ERROR)
        json_add_text(json, "cause", cause_names[check->cause]);
    json_add_optional(json, "value", check->value);
    if (check->limit && check->kind == CHECK_BUDGET) {
        json_add_optional(json, "min", check->limit->min);
        json_add_optional(json, "max", check->limit->max);
        json_add_optional(json, "warn", check->limit->warn);
    }
    if (check->limit) {
        const char *unit = unit_symbol(check->limit->key.metric->unit);
        struct scene_part part = check->limit->key.part;
        json_add_optional(
            json, "from",
            (struct optional){.present = part.from_ms > 0, .value = part.from_ms / 1e3});
        json_add_optional(json, "to",
                          (struct optional){.present = part.to_ms > 0, .value = part.to_ms / 1e3});
        json_add_text(json, "unit", *unit ? unit : NULL);
        add_model_flag(json, check->limit->key.metric);
        add_position(json, check->limit->position);
    }
    json_add_optional(json, "used", check->used);
    json_add_optional(json, "spread", check->spread);
    if (check->baseline.present)
        add_baseline(json, &check->baseline);
    if (check->suspect && check->verdict == VERDICT_WARN)
        json_add_flag(json, "suspect", true);
    json_add_text(json, "message", check->message);
    json_add_text(json, "accept", check->accept_entry);
    if (check->needs_since)
        json_add_flag(json, "needs_since", true);
    if (check->acceptance)
        add_position(json_add_object(json, "accepted_by"), check->acceptance->position);
    json_add_text(json, "substitute", check->substitute);
    add_check_origin(json, check, repo_url);
    report_add_blame_json(json, &check->blame);
}

void report_add_moved_json(cJSON *scene, const struct moved_figures *moved)
{
    json_add_text(scene, "moved_against", moved->before_name);
    cJSON *figures = moved->before_name ? json_add_array(scene, "moved") : NULL;
    for (size_t i = 0; i < moved->count; i++) {
        cJSON *json = json_add_object(figures, NULL);
        json_add_text(json, "metric", moved->items[i].key.metric->name);
        json_add_number(json, "old", moved->items[i].before);
        json_add_number(json, "new", moved->items[i].after);
        add_model_flag(json, moved->items[i].key.metric);
    }
}

static void add_diagnosis(cJSON *scene, const struct diagnosis *diagnosis)
{
    cJSON *json = json_add_object(scene, "diagnosis");
    json_add_text(json, "bound", bound_words[diagnosis->bound].name);
    static const char *const parts[] = {[COMPUTE_SOME] = "some", [COMPUTE_MOST] = "most"};
    json_add_text(json, "compute", parts[diagnosis->compute]);
    json_add_text(json, "summary", diagnosis->summary);
    cJSON *evidence = json_add_object(json, "evidence");
    for (size_t i = 0; i < diagnosis->evidence_count; i++)
        json_add_number(evidence, diagnosis->evidence[i].metric->name,
                        diagnosis->evidence[i].value);
    cJSON *fixes = json_add_array(json, "fixes");
    for (size_t i = 0; i < diagnosis->fix_count; i++) {
        cJSON *fix = json_add_object(fixes, NULL);
        json_add_text(fix, "title", diagnosis->fixes[i].title);
        json_add_text(fix, "why", diagnosis->fixes[i].why);
        json_add_text(fix, "advice", diagnosis->fixes[i].advice);
    }
}

static void add_functions(cJSON *scene, const struct measurement *measurement)
{
    json_add_number(scene, "stack_samples", (double)measurement->stack_samples);
    cJSON *functions = json_add_array(scene, "hot_functions");
    for (size_t i = 0; i < measurement->function_count; i++) {
        const struct hot_function *function = &measurement->functions[i];
        cJSON *json = json_add_object(functions, NULL);
        json_add_text(json, "name", function->name);
        json_add_text(json, "library", function->library);
        json_add_number(json, "self_samples", (double)function->self_samples);
        json_add_number(json, "total_samples", (double)function->total_samples);
    }
}

static void add_metrics(cJSON *parent, const struct measurement *measurement)
{
    struct arena names = {0};
    struct text_list modelled = {0};
    cJSON *metrics = json_add_object(parent, "metrics");
    for (size_t i = 0; i < measurement->figure_count; i++) {
        const struct figure *figure = &measurement->figures[i];
        const char *name = metric_key_name(figure->key, &names);
        json_add_optional(metrics, name, figure->value);
        if (figure->key.metric->is_model && figure->value.present)
            text_list_add(&modelled, &names, name);
    }
    add_texts(parent, "modelled_metrics", &modelled);
    arena_release(&names);
}

static void add_attachment(cJSON *attachments, const struct attachment *attachment)
{
    cJSON *json = json_add_object(attachments, NULL);
    json_add_text(json, "kind", attachment_kind_name(attachment->kind));
    json_add_text(json, "format", attachment->format);
    if (attachment->bits)
        json_add_number(json, "bits", attachment->bits);
    json_add_number(json, "samples", attachment->samples);
    json_add_text(json, "load", load_op_name(attachment->load));
    json_add_flag(json, "stored", attachment->stored);
    if (attachment->cleared)
        json_add_flag(json, "cleared", true);
}

static void add_pass(cJSON *json, const struct pass_figures *pass)
{
    json_add_text(json, "name", pass->name);
    if (pass->width) {
        json_add_number(json, "width", pass->width);
        json_add_number(json, "height", pass->height);
    }
    if (pass->layers > 1)
        json_add_number(json, "layers", pass->layers);
    cJSON *attachments = pass->attachment_count ? json_add_array(json, "attachments") : NULL;
    for (size_t i = 0; i < pass->attachment_count; i++)
        add_attachment(attachments, &pass->attachments[i]);
    add_metrics(json, &pass->measurement);
}

/* `passes` holds this build's alone, so that a script can add them up. */
static void add_passes(cJSON *json, const struct scene_result *scene)
{
    struct aligned_passes aligned = scene->passes;
    cJSON *passes = aligned.count ? json_add_array(json, "passes") : NULL;
    cJSON *vanished = NULL;
    for (size_t i = 0; i < aligned.count; i++) {
        struct pass_pair pair = aligned.items[i];
        if (!pair.after) {
            vanished = vanished ? vanished : json_add_array(json, "vanished_passes");
            add_pass(json_add_object(vanished, NULL), pair.before);
            continue;
        }
        cJSON *pass = json_add_object(passes, NULL);
        add_pass(pass, pair.after);
        if (pair.before)
            add_pass(json_add_object(pass, "before"), pair.before);
    }
    json_add_text(json, "compared_with", aligned.before_name);
}

static void add_measurement(cJSON *scene, const struct measurement *measurement)
{
    add_metrics(scene, measurement);
    json_add_text(scene, "counted_by", measurement->counted_by);
    cJSON *counters = measurement->counter_count ? json_add_object(scene, "counters") : NULL;
    for (size_t i = 0; i < measurement->counter_count; i++)
        json_add_number(counters, measurement->counters[i].name, measurement->counters[i].value);
    json_add_text(scene, "frame_source", measurement->frame_source);
    if (measurement->frame_layers.count)
        add_texts(scene, "frame_layers", &measurement->frame_layers);
    json_add_text(scene, "busiest_thread", measurement->busiest_thread);
    if (measurement->function_count)
        add_functions(scene, measurement);
}

/* Metrics whose source is there but cannot be trusted, each with the cause. */
static void add_faults(cJSON *scene, const struct measurement *measurement)
{
    cJSON *faults = NULL;
    for (size_t i = 0; i < measurement->figure_count; i++) {
        const struct figure *figure = &measurement->figures[i];
        if (!figure_is_faulty(figure))
            continue;
        faults = faults ? faults : json_add_object(scene, "faults");
        json_add_text(faults, figure->key.metric->name, figure->reason);
    }
}

static void add_source(cJSON *json, const struct scene_result *scene)
{
    json_add_text(json, "source", scene->source);
    add_date(json, "date", scene->measurement.date);
    json_add_text(json, "serial", scene_serial(scene));
    json_add_text(json, "model", scene->phone.model);
    json_add_text(json, "os_build", scene->phone.os_build);
    json_add_text(json, "driver", scene->phone.driver);
    if (scene->repeat_count)
        json_add_number(json, "repeats", (double)scene->repeat_count);
    if (scene->throttled)
        json_add_flag(json, "throttled", true);
    if (scene->fixed_performance)
        json_add_flag(json, "fixed_performance", true);
}

static void add_quarantine(cJSON *scene, const struct quarantine *quarantine)
{
    cJSON *json = json_add_object(scene, "quarantine");
    json_add_text(json, "reason", quarantine->reason);
    if (quarantine->until.present)
        json_add_text(json, "until", date_format_day((int64_t)quarantine->until.value).text);
    add_position(json, quarantine->position);
}

static cJSON *scene_json(const void *context, size_t index)
{
    const struct result *result = context;
    const struct scene_result *scene = &result->scenes[index];
    cJSON *json = cJSON_CreateObject();
    scene_key_add_json(json, scene->key);
    json_add_text(json, "verdict", verdict_name(scene->verdict));
    json_add_text(json, "error", scene->error);
    enum cause cause = CAUSE_CAPTURE;
    if (scene_find_cause(scene, &cause))
        json_add_text(json, "cause", cause_names[cause]);
    json_add_text(json, "log", scene->log.path);
    add_texts(json, scene->log.is_crash ? "crash" : "log_end", &scene->log.lines);
    if (scene->quarantine)
        add_quarantine(json, scene->quarantine);
    add_source(json, scene);
    add_measurement(json, &scene->measurement);
    add_passes(json, scene);
    add_faults(json, &scene->measurement);
    cJSON *checks = json_add_array(json, "checks");
    for (size_t i = 0; i < scene->check_count; i++)
        add_check(checks, &scene->checks[i], result->identity.repo_url);
    report_add_moved_json(json, &scene->moved);
    add_diagnosis(json, &scene->diagnosis);
    add_texts(json, "notes", &scene->measurement.notes);
    return json;
}

bool result_json_save(const struct result *result, const char *path, struct error *err)
{
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", JSON_FORMAT);
    json_add_text(json, "verdict", verdict_name(result->verdict));
    enum cause cause = CAUSE_CAPTURE;
    if (result_find_cause(result, &cause))
        json_add_text(json, "cause", cause_names[cause]);
    struct arena scratch = {0};
    json_add_text(json, "headline", result->title ? result_headline(result, &scratch) : NULL);
    if (result->against_history)
        json_add_number(json, "uncompared", (double)result_uncompared(result));
    json_add_text(json, "version", GFXBUDGET_VERSION);
    json_add_text(json, "title", result->title);
    add_date(json, "date", result->date);
    json_add_text(json, "commit", result->identity.commit);
    json_add_text(json, "branch", result->identity.branch);
    json_add_text(json, "target_branch", result->identity.target_branch);
    json_add_text(json, "url", result->identity.url);
    json_add_text(json, "repo_url", repository_web_url(result->identity.repo_url, &scratch));
    arena_release(&scratch);
    add_texts(json, "errors", &result->errors);
    add_texts(json, "notes", &result->notes);
    json_add_array(json, "results");
    struct long_json whole = {json, result->scene_count, scene_json, result};
    bool ok = json_save_long(&whole, path, err);
    cJSON_Delete(json);
    return ok;
}

bool result_json_write(const struct outline *outline, const char *path, struct error *err)
{
    return result_json_save(outline->result, path, err);
}

static void add_change(cJSON *changes, const struct figure_change *change, struct arena *names)
{
    cJSON *json = json_add_object(changes, NULL);
    scene_key_add_json(json, change->key);
    json_add_text(json, "metric", metric_key_name(change->figure, names));
    json_add_number(json, "old", change->before);
    json_add_number(json, "new", change->after);
    json_add_flag(json, "worse", change->worse);
    json_add_number(json, "weight", change->weight);
    add_model_flag(json, change->figure.metric);
    report_add_blame_json(json, &change->blame);
}

static void add_function_change(cJSON *functions, const struct function_change *change)
{
    cJSON *json = json_add_object(functions, NULL);
    scene_key_add_json(json, change->key);
    json_add_text(json, "name", change->name);
    json_add_number(json, "old", change->before_share);
    json_add_number(json, "new", change->after_share);
}

cJSON *report_diff_json(const struct diff *diff)
{
    struct arena names = {0};
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", JSON_FORMAT);
    cJSON *changes = json_add_array(json, "changes");
    for (size_t i = 0; i < diff->change_count; i++)
        add_change(changes, &diff->changes[i], &names);
    cJSON *functions = json_add_array(json, "functions");
    for (size_t i = 0; i < diff->function_count; i++)
        add_function_change(functions, &diff->functions[i]);
    add_texts(json, "errors", &diff->errors);
    add_texts(json, "notes", &diff->notes);
    arena_release(&names);
    return json;
}
