#include "report/bisect/reports.h"

#include "report/json.h"
#include "report/repository.h"
#include "text/date.h"

enum { BISECT_JSON_FORMAT = 1 };

static cJSON *add_commit(cJSON *parent, const char *key, const struct bisection *bisection,
                         size_t place, struct arena *arena)
{
    const struct commit *commit = &bisection->commits.items[place];
    cJSON *json = json_add_object(parent, key);
    json_add_text(json, "commit", commit->id);
    json_add_text(json, "author", commit->author);
    json_add_text(json, "subject", commit->subject);
    json_add_text(json, "date", date_format(commit->date).text);
    json_add_text(json, "url", repository_commit_url(bisection->repo_url, commit->id, arena));
    json_add_text(json, "merged", commit->merged);
    json_add_optional(json, "value", bisection_value(bisection, place));
    return json;
}

static void add_span(cJSON *parent, const char *key, const struct bisection *bisection,
                     struct commit_span span, struct arena *arena)
{
    const char *from = bisection->commits.items[span.from].id;
    const char *to = bisection->commits.items[span.to].id;
    cJSON *json = json_add_object(parent, key);
    json_add_text(json, "from", from);
    json_add_text(json, "to", to);
    json_add_text(json, "url", repository_range_url(bisection->repo_url, from, to, arena));
    json_add_optional(json, "before", bisection_value(bisection, span.from));
    json_add_optional(json, "after", bisection_value(bisection, span.to));
}

static void add_answer(cJSON *json, const struct bisection *bisection, struct arena *arena)
{
    const struct search_step *step = &bisection->step;
    if (bisection_first_bad(bisection)) {
        add_commit(json, "first_bad", bisection, step->candidates.to, arena);
    } else {
        cJSON *candidates = json_add_array(json, "candidates");
        for (size_t i = step->candidates.from + 1; i <= step->candidates.to; i++)
            add_commit(candidates, NULL, bisection, i, arena);
    }
    add_span(json, "range", bisection, step->candidates, arena);
    cJSON *others = json_add_array(json, "other_changes");
    for (size_t i = 0; i < step->other_count; i++)
        add_span(others, NULL, bisection, step->others[i], arena);
    json_add_text(json, "merge_base", bisection->merge_base);
}

static void add_tries(cJSON *build, const struct bisection *bisection, size_t place)
{
    cJSON *tries = json_add_array(build, "tries");
    for (size_t i = 0; i < bisection->try_count; i++) {
        if (bisection->search.samples[i].commit != place)
            continue;
        cJSON *json = json_add_object(tries, NULL);
        json_add_optional(json, "value", bisection->search.samples[i].value);
        if (bisection->step.summary.is_outlier[i])
            json_add_flag(json, "outlier", true);
        json_add_text(json, "error", bisection->tries[i].failure);
        json_add_text(json, "run", bisection->tries[i].run);
    }
}

cJSON *bisection_json(const struct bisection *bisection)
{
    struct arena arena = {0};
    const struct range_summary *summary = &bisection->step.summary;
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", BISECT_JSON_FORMAT);
    json_add_text(json, "title", bisection->title);
    scene_key_add_json(json, bisection->key);
    json_add_text(json, "metric", bisection->limit->name);
    json_add_text(json, "unit", unit_symbol(bisection->limit->key.metric->unit));
    json_add_text(json, "serial", bisection->serial);
    json_add_text(json, "outcome", bisection_outcome(bisection));
    if (bisection->stop.cause != CAUSE_CAPTURE)
        json_add_text(json, "cause", cause_names[bisection->stop.cause]);
    json_add_text(json, "message",
                  arena_printf(&arena, "%s. %s", bisection_headline(bisection, &arena),
                               text_list_join(bisection_findings(bisection, &arena), " ", &arena)));
    add_commit(json, "good", bisection, 0, &arena);
    add_commit(json, "bad", bisection, bisection->commits.count - 1, &arena);
    add_answer(json, bisection, &arena);
    report_add_blame_json(json, &bisection->blame);
    report_add_moved_json(json, &bisection->moved);
    json_add_number(json, "captures", (double)summary->captures);
    if (summary->freedom > 0)
        json_add_number(json, "noise", summary->noise);
    cJSON *builds = json_add_array(json, "builds");
    struct build_rows rows = bisection_rows(bisection, &arena);
    for (size_t i = 0; i < rows.count; i++) {
        size_t place = rows.items[i].place;
        add_tries(add_commit(builds, NULL, bisection, place, &arena), bisection, place);
    }
    json_add_texts(json, "notes", &bisection->notes);
    arena_release(&arena);
    return json;
}
