#include "report/trend/parts.h"

#include "base/text.h"
#include "report/outline.h"
#include "report/repository.h"
#include "report/trend/highlights.h"
#include "text/date.h"

void trend_add_badge(struct trend_page *page, enum trend_state state)
{
    const struct state_words *words = trend_state_words(state);
    markup_printf(&page->out, "<b class=\"badge %s\">%s&nbsp;%s</b>", verdict_name(words->shade),
                  words->sign, words->label);
}

void trend_add_series_badges(struct trend_page *page, const struct trend_series *series)
{
    trend_add_badge(page, series->state);
    if (series->is_missing && series->state != TREND_MISSING) {
        buffer_add_char(&page->out, ' ');
        trend_add_badge(page, TREND_MISSING);
    }
}

void trend_add_note(struct trend_page *page, const char *text)
{
    if (*text)
        markup_printf(&page->out, " <small>%s</small>", text);
}

void trend_begin_page(struct trend_page *page, const char *heading, const char *class_name)
{
    const char *title = trend_title(page->trend);
    html_begin(&page->out, arena_printf(&page->arena, "%s: %s", title, heading), "../");
    markup_printf(&page->out,
                  "<nav><a href=\"%s\">← <bdi>%s</bdi></a></nav>\n<header class=\"banner %s\"><h1>",
                  trend_front_file(page), title, class_name);
}

static void add_code(struct trend_page *page, const char *text, const char *url)
{
    if (url)
        markup_printf(&page->out, "<a href=\"%s\"><code>%s</code></a>", url, text);
    else
        markup_printf(&page->out, "<code>%s</code>", text);
}

void trend_add_commits(struct trend_page *page, const struct history_run *before,
                       const struct history_run *after)
{
    const char *repo_url = page->trend->repo_url;
    add_code(page, commits_text(before, after, &page->arena),
             text_equal(before->commit, after->commit)
                 ? repository_commit_url(repo_url, after->commit, &page->arena)
                 : repository_range_url(repo_url, before->commit, after->commit, &page->arena));
}

void trend_add_run(struct trend_page *page, const struct history_run *run)
{
    markup_printf(&page->out, "%s", date_format_day(run->date).text);
    if (*run->commit) {
        buffer_add_text(&page->out, " · ");
        add_code(page, short_commit(run->commit, &page->arena),
                 repository_commit_url(page->trend->repo_url, run->commit, &page->arena));
    }
    html_build_link(&page->out, run->url);
}

void trend_add_series_name(struct trend_page *page, const struct trend_series *series)
{
    const struct series_name *name = series->name;
    markup_printf(
        &page->out, "<a href=\"%s#%s\"><b><bdi>%s</bdi></b> · <bdi>%s</bdi> · <bdi>%s</bdi></a>",
        trend_link(page, trend_cell_file(page, name->key)), trend_series_anchor(page, name),
        name->key.scene, name->key.device, series_figure_text(name, &page->arena));
}

static void add_direction(struct trend_page *page, const struct trend_range *range)
{
    const struct state_words *words = trend_state_words(range->worse ? TREND_WORSE : TREND_BETTER);
    markup_printf(&page->out, "<b class=\"badge %s\">%s&nbsp;%s%s</b>", trend_range_class(range),
                  words->sign, words->label, range->confirmed ? "" : "?");
}

const char *trend_range_class(const struct trend_range *range)
{
    if (!range->standing)
        return "skipped";
    if (!range->worse)
        return "pass";
    for (size_t i = 0; i < range->standing; i++)
        if (trend_state_words(range->changes[i]->series->state)->shade == VERDICT_FAIL)
            return "fail";
    return "warn";
}

void trend_add_range_title(struct trend_page *page, const struct trend_range *range)
{
    add_direction(page, range);
    markup_printf(&page->out, " %s: <bdi>%s</bdi>, <span class=\"toned number\">%s</span>",
                  date_format_day(range->first_after->date).text,
                  range_scope_text(range, &page->arena), range_size_text(range, &page->arena));
    const char *status = range_status_text(range, &page->arena);
    const char *age = range_age_text(page->trend, range, &page->arena);
    trend_add_note(page,
                   arena_printf(&page->arena, "%s%s%s", age, *age && *status ? "; " : "", status));
}

void trend_add_range_bounds(struct trend_page *page, const struct trend_range *range)
{
    buffer_add_text(&page->out, "<p class=\"faint\">In <span class=\"commits\">");
    trend_add_commits(page, range->last_before, range->first_after);
    markup_printf(&page->out, "</span>, between the runs of %s and %s",
                  date_format_day(range->last_before->date).text,
                  date_format_day(range->first_after->date).text);
    html_build_link(&page->out, range->first_after->url);
    buffer_add_text(&page->out, "</p>\n");
}

void trend_add_bisect_command(struct trend_page *page, const struct trend_range *range)
{
    const char *command = range_bisect_command(page->trend, range, &page->arena);
    if (command)
        markup_printf(&page->out, "<small>" TREND_BISECT_INTRODUCTION "</small><pre>%s</pre>\n",
                      command);
}

void trend_add_step(struct trend_page *page, const struct trend_change *change)
{
    enum unit unit = change->series->name->unit;
    markup_printf(&page->out,
                  "<td align=\"right\">%s → %s</td><td align=\"right\" class=\"%s\"><b>%s</b></td>",
                  quantity_format(change->before, unit).text,
                  quantity_format(change->after, unit).text, change->worse ? "worse" : "better",
                  change_size_text(change, &page->arena));
}

void trend_add_blame(struct trend_page *page, const struct trend_change *change)
{
    enum { MOST_PASSES = 3 };
    const struct blame *blame = &change->blame;
    for (size_t i = 0; i < blame->count && i < MOST_PASSES; i++)
        markup_printf(&page->out, "<br><small><b>%.0f%%</b> of the change: <bdi>%s</bdi></small>",
                      blame->items[i].share, blame->items[i].text);
    if (blame->count > MOST_PASSES)
        markup_printf(&page->out, "<br><small>and %zu more in trend.json</small>",
                      blame->count - MOST_PASSES);
}

static void add_change_row(struct trend_page *page, const struct trend_change *change)
{
    buffer_add_text(&page->out, "<tr><td>");
    trend_add_series_name(page, change->series);
    trend_add_note(page, change_note_text(change, &page->arena));
    trend_add_note(page, series_missing_text(change->series, &page->arena));
    if (change->is_wider) {
        buffer_add_text(&page->out, " <small>(its own range: ");
        trend_add_commits(page, change->last_before, change->first_after);
        buffer_add_text(&page->out, ")</small>");
    }
    trend_add_blame(page, change);
    buffer_add_text(&page->out, "</td>");
    trend_add_step(page, change);
    buffer_add_text(&page->out, "</tr>\n");
}

void trend_add_changes_table(struct trend_page *page, const struct trend_range *range, size_t most)
{
    buffer_add_text(&page->out, "<div class=\"rows\">");
    html_table_begin(&page->out, HTML_HEADINGS("Scene · device · metric", ">Level", ">Change"));
    for (size_t i = 0; i < range->count && i < most; i++)
        add_change_row(page, range->changes[i]);
    html_table_end(&page->out);
    if (range->count > most)
        markup_printf(&page->out, "<p><a href=\"%s\">All %zu changes</a></p>\n",
                      trend_link(page, trend_range_file(page, range)), range->count);
    buffer_add_text(&page->out, "</div>\n");
}

void trend_add_ranges_table(struct trend_page *page)
{
    const struct trend *trend = page->trend;
    struct arena *arena = &page->arena;
    buffer_add_text(&page->out, "<div class=\"rows\">");
    html_table_begin(&page->out, HTML_HEADINGS("What changed", "First seen", "Commits", ">Change"));
    for (size_t i = 0; i < trend->range_count; i++) {
        const struct trend_range *range = &trend->ranges[i];
        struct arena scope = {0};
        buffer_add_text(&page->out, "<tr><td>");
        add_direction(page, range);
        markup_printf(
            &page->out, " <a href=\"%s\">%s</a> <small>%s</small></td><td nowrap>%s</td><td>",
            trend_link(page, trend_range_file(page, range)), range_scope_text(range, &scope),
            range_status_text(range, arena), date_format_day(range->first_after->date).text);
        trend_add_commits(page, range->last_before, range->first_after);
        markup_printf(&page->out, "</td><td align=\"right\">%s</td></tr>\n",
                      range_size_text(range, arena));
        arena_release(&scope);
    }
    html_table_end(&page->out);
    buffer_add_text(&page->out, "</div>\n");
}

void trend_add_room(struct trend_page *page, const struct trend_series *series)
{
    markup_printf(&page->out, "<td align=\"right\">%s</td>",
                  quantity_format(series->newest.value, series->name->unit).text);
    if (!series->used.present) {
        buffer_add_text(&page->out, "<td></td><td></td>");
        return;
    }
    bool past = series->used.value > 1;
    markup_printf(&page->out,
                  "<td align=\"right\">%s</td><td align=\"right\" class=\"%s\"><b>%s%s</b></td>",
                  series_limit_text(series, &page->arena), past ? "worse" : "", past ? "✗ " : "",
                  series_room_text(series, &page->arena));
}

static void add_closest_row(struct trend_page *page, struct close_scene scene)
{
    const struct trend_series *series = scene.closest;
    buffer_add_text(&page->out, "<tr><td>");
    trend_add_series_name(page, series);
    trend_add_note(page, series_movement_text(series, &page->arena));
    if (scene.also_tight)
        markup_printf(&page->out, "<br><small><a href=\"%s#%s\">%s</a></small>",
                      trend_link(page, trend_scene_file(page, series->name->key.scene)),
                      trend_series_anchor(page, series->name),
                      also_tight_text(scene, &page->arena));
    buffer_add_text(&page->out, "</td>");
    trend_add_room(page, series);
    buffer_add_text(&page->out, "<td class=\"gauge\">");
    html_gauge(&page->out, series->used.value,
               series->used.value > 1 ? VERDICT_FAIL : VERDICT_PASS);
    buffer_add_text(&page->out, "</td></tr>\n");
}

static void add_closest(struct trend_page *page, const struct close_scene *rows, size_t count)
{
    buffer_add_text(&page->out, "<h2 id=\"limits\">Closest to their limits</h2>\n");
    if (!count) {
        buffer_add_text(&page->out, "<p class=\"faint\">The history holds no limits. Runs record "
                                    "theirs, and <code>--budget</code> takes a file's.</p>\n");
        return;
    }
    buffer_add_text(&page->out, "<div class=\"rows\">");
    html_table_begin(&page->out,
                     HTML_HEADINGS("Scene · device · metric", ">Newest", ">Limit", ">Room", ""));
    for (size_t i = 0; i < count; i++)
        add_closest_row(page, rows[i]);
    html_table_end(&page->out);
    buffer_add_text(&page->out, "</div>\n");
}

/* Every tight series, and some more. */
static size_t longer_list_count(const struct trend *trend)
{
    size_t count = 100;
    for (size_t i = 0; i < trend->closest_count; i++)
        count += trend_series_is_tight(trend->closest[i]);
    return count < trend->closest_count ? count : trend->closest_count;
}

void trend_add_closest_scenes(struct trend_page *page, size_t most)
{
    size_t count = 0;
    size_t longer = longer_list_count(page->trend);
    const struct close_scene *rows = trend_closest_scenes(page->trend, most, &count, &page->arena);
    add_closest(page, rows, count);
    if (count < longer)
        markup_printf(&page->out,
                      "<p class=\"faint\">Each scene has one row here. "
                      "<a href=\"%s#limits\">The %zu closest series</a></p>\n",
                      trend_link(page, trend_file(page, TREND_OVERVIEW_STEM)), longer);
}

void trend_add_closest_series(struct trend_page *page)
{
    size_t count = longer_list_count(page->trend);
    struct close_scene *rows = arena_calloc(&page->arena, count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i].closest = page->trend->closest[i];
    add_closest(page, rows, count);
}
