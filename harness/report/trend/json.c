#include "report/trend/json.h"

#include "base/text.h"
#include "report/repository.h"
#include "report/trend/words.h"
#include "text/date.h"

/* Entry by entry, since a year of changes as one cJSON tree would take hundreds of megabytes. */
static void add_entry(struct buffer *out, cJSON *entry)
{
    char *printed = cJSON_PrintUnformatted(entry);
    buffer_add_text(out, out->data[out->length - 1] == '[' ? "\n\t\t" : ",\n\t\t");
    for (const char *at = printed; at && *at;)
        text_add_code_point(out, text_next_code_point(&at));
    cJSON_free(printed);
    cJSON_Delete(entry);
}

void series_add_json(cJSON *entry, const struct series_name *name, const struct history_run *run)
{
    json_add_text(entry, "title", *name->title ? name->title : NULL);
    json_add_text(entry, "branch", *name->branch ? name->branch : NULL);
    scene_key_add_json(entry, name->key);
    json_add_text(entry, "metric", name->metric);
    if (series_name_is_model(name))
        json_add_flag(entry, "modelled", true);
    json_add_text(entry, "date", date_format(run->date).text);
    json_add_text(entry, "commit", run->commit);
}

static void add_blame(cJSON *json, const struct blame *blame)
{
    cJSON *list = blame->count ? json_add_array(json, "blame") : NULL;
    for (size_t i = 0; i < blame->count; i++) {
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "pass", blame->items[i].pass);
        json_add_text(entry, "change", pass_change_name(blame->items[i].change));
        json_add_number(entry, "share", blame->items[i].share);
        json_add_text(entry, "text", blame->items[i].text);
    }
}

/* `before` is NULL for an entry about one run. */
static void add_links(cJSON *json, const char *repo_url, const struct history_run *before,
                      const struct history_run *run)
{
    struct arena arena = {0};
    json_add_text(json, "commit_url", repository_commit_url(repo_url, run->commit, &arena));
    if (before)
        json_add_text(json, "range_url",
                      repository_range_url(repo_url, before->commit, run->commit, &arena));
    arena_release(&arena);
}

static cJSON *change_json(const struct trend_change *change, const char *repo_url)
{
    cJSON *json = cJSON_CreateObject();
    series_add_json(json, change->series->name, change->first_after);
    json_add_text(json, "previous_date", date_format(change->last_before->date).text);
    json_add_text(json, "previous_commit", change->last_before->commit);
    add_links(json, repo_url, change->last_before, change->first_after);
    json_add_text(json, "direction", change->worse ? "worse" : "better");
    json_add_number(json, "old", change->before);
    json_add_number(json, "new", change->after);
    if (change->before != 0)
        json_add_number(json, "percent", trend_change_percent(change));
    json_add_flag(json, "undone", change->undone);
    if (change->is_newest)
        json_add_flag(json, "newest", true);
    if (change->acceptance)
        json_add_flag(json, "accepted", true);
    json_add_text(json, "coincides_with", change->cause);
    add_blame(json, &change->blame);
    return json;
}

static cJSON *series_json(const struct trend_series *series, const char *repo_url)
{
    cJSON *json = cJSON_CreateObject();
    series_add_json(json, series->name, series->newest.run);
    add_links(json, repo_url, NULL, series->newest.run);
    json_add_text(json, "state", trend_state_words(series->state)->name);
    if (series->is_missing)
        json_add_flag(json, "missing", true);
    if (series->newest.conditions->mode == MODE_HOST)
        json_add_text(json, "counted_by", series->newest.conditions->driver);
    json_add_number(json, "runs", (double)series->runs);
    json_add_number(json, "value", series->newest.value);
    json_add_number(json, "level", series->now.level);
    json_add_number(json, "noise", series->now.noise);
    json_add_optional(json, "min", series->min);
    json_add_optional(json, "max", series->max);
    return json;
}

static void add_changes(struct buffer *out, const struct trends *trends, bool confirmed)
{
    for (const struct trend *trend = trends->items; trend < trends->items + trends->count; trend++)
        for (size_t i = 0; i < trend->range_count; i++)
            for (size_t j = 0; j < trend->ranges[i].count; j++)
                if (trend->ranges[i].confirmed == confirmed)
                    add_entry(out, change_json(trend->ranges[i].changes[j], trend->repo_url));
}

void trends_add_json(struct buffer *out, const struct trends *trends)
{
    buffer_add_text(out, "{\n\t\"format\":\t1,\n\t\"changes\": [");
    add_changes(out, trends, true);
    buffer_add_text(out, "\n\t],\n\t\"unconfirmed\": [");
    add_changes(out, trends, false);
    buffer_add_text(out, "\n\t],\n\t\"series\": [");
    for (size_t i = 0; i < trends->count; i++)
        for (size_t j = 0; j < trends->items[i].series_count; j++)
            add_entry(out, series_json(&trends->items[i].series[j], trends->items[i].repo_url));
    buffer_add_text(out, "\n\t]\n}\n");
}
