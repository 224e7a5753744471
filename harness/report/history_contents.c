#include "report/history_contents.h"

#include <stdlib.h>
#include <string.h>

#include "base/terminal.h"
#include "text/date.h"

enum { RUNS_SHOWN = 10 };

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* The series that share a name. */
struct name_group {
    struct text_list spellings;
    struct extent extent;
};

struct name_groups {
    struct name_group *items;
    size_t count;
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct name_group *)left)->spellings.items[0],
                  ((const struct name_group *)right)->spellings.items[0]);
}

static struct name_groups group_by(enum selector selector, const struct history_contents *contents,
                                   struct arena *arena)
{
    struct name_groups groups = {0};
    for (size_t i = 0; i < contents->series_count; i++) {
        const char *text = selector_text_of(selector, &contents->series[i].name);
        size_t at = 0;
        while (at < groups.count &&
               !selector_fits(selector, text, groups.items[at].spellings.items[0]))
            at++;
        struct name_group *group =
            at < groups.count ? &groups.items[at] : ARENA_PUSH(arena, groups.items, groups.count);
        text_list_add_once(&group->spellings, arena, text);
        extent_add(&group->extent, contents->series[i].extent);
    }
    if (groups.count)
        qsort(groups.items, groups.count, sizeof *groups.items, by_name);
    return groups;
}

/* A recorded run has hundreds of metrics, so those are only named. */
static void print_names(FILE *out, const struct history_contents *contents, struct arena *arena)
{
    struct table table = {.columns = "llrll"};
    table_head(&table, HEADINGS("kind", "name", "values", "first", "last"));
    for (enum selector selector = 0; selector < SELECT_METRIC; selector++) {
        struct name_groups groups = group_by(selector, contents, arena);
        for (size_t i = 0; i < groups.count; i++) {
            const struct name_group *group = &groups.items[i];
            table_cell(&table, TONE_FAINT, "%s", selector_names[selector]);
            table_cell(&table, TONE_STRONG, "%s", text_list_join(group->spellings, " = ", arena));
            table_cell(&table, TONE_PLAIN, "%zu", group->extent.values);
            table_cell(&table, TONE_PLAIN, "%s", date_format_day(group->extent.first).text);
            table_cell(&table, TONE_PLAIN, "%s", date_format_day(group->extent.last).text);
        }
    }
    fputc('\n', out);
    table_finish(&table, out);

    struct name_groups metrics = group_by(SELECT_METRIC, contents, arena);
    struct text_list names = {0};
    for (size_t i = 0; i < metrics.count; i++)
        text_list_add(&names, arena, metrics.items[i].spellings.items[0]);
    fputc('\n', out);
    terminal_line(out, TONE_PLAIN, 0, "Metrics: %s", text_list_join(names, ", ", arena));
}

static int oldest_first(const void *left, const void *right)
{
    return history_run_compare(&((const struct stored_run *)left)->run,
                               &((const struct stored_run *)right)->run);
}

static const struct stored_run *runs_by_date(const struct history_contents *contents,
                                             struct arena *arena)
{
    if (!contents->run_count)
        return NULL;
    struct stored_run *runs = arena_copy(arena, contents->runs, contents->run_count, sizeof *runs);
    qsort(runs, contents->run_count, sizeof *runs, oldest_first);
    return runs;
}

static void print_runs(FILE *out, const struct history_contents *contents, struct arena *arena)
{
    const struct stored_run *runs = runs_by_date(contents, arena);
    size_t first = contents->run_count > RUNS_SHOWN ? contents->run_count - RUNS_SHOWN : 0;
    struct table table = {.columns = "llllr"};
    table_head(&table, HEADINGS("date", "commit", "title", "branch", "values"));
    for (size_t i = first; i < contents->run_count; i++) {
        table_cell(&table, TONE_PLAIN, "%s", date_format(runs[i].run.date).text);
        table_cell(&table, TONE_STRONG, "%s", runs[i].run.commit);
        table_cell(&table, TONE_PLAIN, "%s", runs[i].run.title);
        table_cell(&table, TONE_PLAIN, "%s", runs[i].run.branch);
        table_cell(&table, TONE_PLAIN, "%zu", runs[i].extent.values);
    }
    fputc('\n', out);
    if (first)
        terminal_line(out, TONE_PLAIN, 0, "The newest %d of the %zu runs:", RUNS_SHOWN,
                      contents->run_count);
    table_finish(&table, out);
}

void selected_print(FILE *out, const char *lead, const struct selected *selected)
{
    const struct history_contents *contents = &selected->contents;
    size_t values = selected->extent.values;
    terminal_line(out, TONE_STRONG, 0, "%s: %zu value%s of %zu run%s, in %zu series", lead, values,
                  plural(values), contents->run_count, plural(contents->run_count),
                  contents->series_count);
    if (!values)
        return;
    struct arena arena = {0};
    print_names(out, contents, &arena);
    print_runs(out, contents, &arena);
    arena_release(&arena);
}

static void add_known_text(cJSON *json, const char *key, const char *text)
{
    json_add_text(json, key, *text ? text : NULL);
}

static void add_run(cJSON *json, const struct stored_run *stored)
{
    json_add_text(json, "date", date_format(stored->run.date).text);
    add_known_text(json, "commit", stored->run.commit);
    add_known_text(json, "title", stored->run.title);
    add_known_text(json, "branch", stored->run.branch);
    add_known_text(json, "url", stored->run.url);
    json_add_number(json, "values", (double)stored->extent.values);
}

static void add_series(cJSON *json, const struct stored_series *series)
{
    add_known_text(json, "title", series->name.title);
    add_known_text(json, "branch", series->name.branch);
    scene_key_add_json(json, series->name.key);
    json_add_text(json, "metric", series->name.metric);
    json_add_text(json, "unit", unit_word(series->name.unit));
    json_add_number(json, "values", (double)series->extent.values);
    json_add_text(json, "first", date_format(series->extent.first).text);
    json_add_text(json, "last", date_format(series->extent.last).text);
}

cJSON *selected_to_json(const struct selected *selected)
{
    const struct history_contents *contents = &selected->contents;
    struct arena arena = {0};
    const struct stored_run *runs = runs_by_date(contents, &arena);
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", 1);
    json_add_number(json, "values", (double)selected->extent.values);
    cJSON *array = json_add_array(json, "runs");
    for (size_t i = 0; i < contents->run_count; i++)
        add_run(json_add_object(array, NULL), &runs[i]);
    array = json_add_array(json, "series");
    for (size_t i = 0; i < contents->series_count; i++)
        add_series(json_add_object(array, NULL), &contents->series[i]);
    arena_release(&arena);
    return json;
}
