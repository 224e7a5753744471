#include "report/trend/pages.h"

#include <stdint.h>

#include "report/trend/charts.h"
#include "report/trend/highlights.h"
#include "report/trend/parts.h"
#include "report/trend/timeline.h"
#include "text/date.h"

/* The most urgent first. */
static void add_charts_by_state(struct trend_page *page, const struct trend_series *series,
                                size_t count, trend_chart_frame *frame)
{
    struct trend_chart *charts = arena_calloc(&page->arena, count, sizeof *charts);
    size_t placed = 0;
    for (int state = TREND_STATE_COUNT - 1; state >= 0; state--)
        for (size_t i = 0; i < count; i++)
            if ((int)series[i].state == state)
                charts[placed++].series = &series[i];
    trend_add_charts(page, charts, count, frame);
}

static void add_range_charts(struct trend_page *page, const struct trend_range *range, size_t most)
{
    struct trend_chart *charts = arena_calloc(&page->arena, most, sizeof *charts);
    size_t count = 0;
    for (; count < range->count && count < most; count++)
        charts[count] = (struct trend_chart){range->changes[count]->series, range->changes[count]};
    trend_add_charts(page, charts, count, trend_add_figure);
}

/* The front page. Every list on it is bounded, and links to the whole. */

enum {
    WORSE_RANGES = 6,
    BETTER_RANGES = 3,
    UNFOLDED_RANGES = 3,
    CHANGES_PER_RANGE = 4,
    CLOSEST_SCENES = 10,
    MOST_CELLS = 2000,
    DRIFTING_SERIES = 6,
    /* Up to these, the front page holds every chart as well. */
    MOST_CHARTS = 200,
    LARGEST_WITH_CHARTS = 1900 * 1000,
};

static void add_banner(struct trend_page *page, const char *headline)
{
    const struct trend *trend = page->trend;
    enum trend_state state = trend_worst_state(trend);
    markup_printf(&page->out,
                  "<header class=\"banner %s\">\n<h1><bdi>%s</bdi>: %s</h1>\n<p class=\"states\">",
                  verdict_name(trend_state_words(state)->shade), trend_title(trend),
                  trend_news(trend, &page->arena));
    trend_add_badge(page, state);
    markup_printf(&page->out, " In all: %s</p>\n<p class=\"faint\">Newest run: ", headline);
    trend_add_run(page, trend_newest_run(trend));
    if (*trend->branch)
        markup_printf(&page->out, " · <bdi>%s</bdi>", trend->branch);
    markup_printf(&page->out,
                  ". Worse and better count the changes since %s that still stand.</p>\n"
                  "<nav><a href=\"#worse\">Worse</a> · <a href=\"#better\">Better</a> · "
                  "<a href=\"#limits\">Closest to their limits</a> · "
                  "<a href=\"#overview\">Scenes and devices</a> · <a href=\"#charts\">Charts</a>"
                  "</nav>\n</header>\n",
                  date_format_day(trend->recent_from).text);
}

static void add_range_card(struct trend_page *page, const struct trend_range *range, bool unfolded)
{
    markup_printf(&page->out, "<details class=\"card %s\"%s><summary><h3>",
                  trend_range_class(range), unfolded ? " open" : "");
    trend_add_range_title(page, range);
    buffer_add_text(&page->out, "</h3></summary>\n<div class=\"split\"><div>");
    trend_add_range_bounds(page, range);
    trend_add_changes_table(page, range, CHANGES_PER_RANGE);
    trend_add_bisect_command(page, range);
    buffer_add_text(&page->out, "</div>");
    add_range_charts(page, range, 1);
    buffer_add_text(&page->out, "</div></details>\n");
}

static void add_ranges(struct trend_page *page, bool worse)
{
    const struct trend *trend = page->trend;
    const char *word = worse ? "worse" : "better";
    struct arena *arena = &page->arena;
    const bool *shown = trend_highlights(trend, worse, worse ? WORSE_RANGES : BETTER_RANGES, arena);
    const bool *unfolded = trend_highlights(trend, worse, worse ? UNFOLDED_RANGES : 0, arena);
    size_t count = 0;
    size_t all = 0;
    markup_printf(&page->out, "<h2 id=\"%s\">What got %s</h2>\n", word, word);
    for (size_t i = 0; i < trend->range_count; i++) {
        all += trend->ranges[i].worse == worse;
        count += shown[i];
        if (shown[i])
            add_range_card(page, &trend->ranges[i], unfolded[i]);
    }
    if (!count)
        markup_printf(&page->out, "<p class=\"faint\">No step was found in %s.</p>\n",
                      counted_text(trend->run_count, "run", arena));
    if (count < all)
        markup_printf(&page->out,
                      "<p class=\"faint\">These are the newest and the largest of %zu. "
                      "<a href=\"%s\">All commit ranges</a></p>\n",
                      all, trend_link(page, trend_file(page, TREND_RANGES_STEM)));
}

static void add_drifts(struct trend_page *page)
{
    const struct trend *trend = page->trend;
    if (!trend->drifting_count)
        return;
    markup_printf(&page->out, "<details class=\"card warn\"><summary><h3>");
    trend_add_badge(page, TREND_DRIFTING);
    markup_printf(&page->out,
                  " %zu series, worse little by little with no one commit to blame</h3>"
                  "</summary>\n<div class=\"charts\">\n",
                  trend->drifting_count);
    for (size_t i = 0; i < trend->drifting_count && i < DRIFTING_SERIES; i++) {
        markup_printf(&page->out, "<div><p class=\"toned\">%s</p>",
                      series_drift_text(trend->drifting[i], &page->arena));
        trend_add_charts(page, &(struct trend_chart){.series = trend->drifting[i]}, 1,
                         trend_add_figure);
        buffer_add_text(&page->out, "</div>");
    }
    buffer_add_text(&page->out, "</div></details>\n");
}

static void add_charts(struct trend_page *page)
{
    const struct trend *trend = page->trend;
    buffer_add_text(&page->out, "<h2 id=\"charts\">Charts</h2>\n");
    trend_add_legend(page);
    size_t without = page->out.length;
    if (trend->series_count <= MOST_CHARTS) {
        buffer_add_text(&page->out, "<div class=\"card charts\">\n");
        add_charts_by_state(page, trend->series, trend->series_count, trend_add_figure);
        buffer_add_text(&page->out, "</div>\n");
    }
    if (page->out.length > without && page->out.length <= LARGEST_WITH_CHARTS)
        return;
    buffer_truncate(&page->out, without);
    markup_printf(&page->out,
                  "<p>Each cell of the table above leads to its part of the %zu charts.</p>\n",
                  trend->series_count);
}

const char *trend_add_front(struct trend_page *page)
{
    const struct trend *trend = page->trend;
    const char *headline = trend_headline(trend, &page->arena);
    html_begin(&page->out, arena_printf(&page->arena, "%s: %s", trend_title(trend), headline),
               page->is_index ? "" : "../");
    add_banner(page, headline);
    if (trend->range_count)
        trend_add_timeline(page);
    add_ranges(page, true);
    add_drifts(page);
    add_ranges(page, false);
    trend_add_closest_scenes(page, CLOSEST_SCENES);
    buffer_add_text(&page->out, "<h2 id=\"overview\">Scenes and devices</h2>\n");
    trend_add_overview(page, MOST_CELLS);
    add_charts(page);
    if (trend->unwatched)
        markup_printf(&page->out,
                      "<p class=\"notes\">Left out: %zu series neither budgeted nor watched. "
                      "<code>--all-metrics</code> shows them.</p>\n",
                      trend->unwatched);
    return trend_front_file(page);
}

/* The pages behind the front page */

const char *trend_add_ranges_page(struct trend_page *page)
{
    trend_begin_page(page, "all commit ranges", "");
    buffer_add_text(&page->out, "All commit ranges</h1></header>\n");
    if (page->trend->range_count)
        trend_add_timeline(page);
    trend_add_ranges_table(page);
    return trend_file(page, TREND_RANGES_STEM);
}

const char *trend_add_overview_page(struct trend_page *page)
{
    trend_begin_page(page, "scenes and devices", "");
    buffer_add_text(&page->out, "Scenes and devices</h1></header>\n");
    trend_add_overview(page, SIZE_MAX);
    trend_add_closest_series(page);
    return trend_file(page, TREND_OVERVIEW_STEM);
}

const char *trend_add_range_page(struct trend_page *page, const struct trend_range *range)
{
    trend_begin_page(page, commits_text(range->last_before, range->first_after, &page->arena),
                     trend_range_class(range));
    trend_add_range_title(page, range);
    buffer_add_text(&page->out, "</h1>\n");
    trend_add_range_bounds(page, range);
    trend_add_bisect_command(page, range);
    buffer_add_text(&page->out, "</header>\n<div class=\"card charts\">\n");
    add_range_charts(page, range, CHARTS_PER_RANGE);
    buffer_add_text(&page->out, "</div>\n");
    trend_add_changes_table(page, range, range->count);
    trend_add_legend(page);
    return trend_range_file(page, range);
}

static void add_series_facts(struct trend_page *page, const struct trend_series *series)
{
    enum unit unit = series->name->unit;
    markup_printf(&page->out, "<p><b>%s</b> on ", quantity_format(series->newest.value, unit).text);
    trend_add_run(page, series->newest.run);
    if (series->used.present)
        markup_printf(&page->out, " · %s, <b>%s</b>", series_limit_text(series, &page->arena),
                      series_room_text(series, &page->arena));
    markup_printf(&page->out,
                  "</p>\n<p class=\"faint\">Level %s, noise band ±%s, %s. %s is worse.</p>\n",
                  quantity_format(series->now.level, unit).text,
                  quantity_format_digits(NOISE_SIGMAS * series->now.noise, unit, 2).text,
                  counted_text(series->runs, "run", &page->arena),
                  series->name->worse == WORSE_HIGHER ? "Higher" : "Lower");
    if (series->newest.conditions->mode == MODE_HOST)
        markup_printf(&page->out, "<p class=\"faint\">Counted by <bdi>%s</bdi>.%s</p>\n",
                      series->newest.conditions->driver,
                      series->other_driver ? " Runs with another driver or method are left out."
                                           : "");
    if (series->drifts_since)
        markup_printf(&page->out, "<p>It drifts: <b>%s</b>, with no step.</p>\n",
                      series_drift_text(series, &page->arena));
}

static void add_series_changes(struct trend_page *page, const struct trend_series *series)
{
    buffer_add_text(&page->out, "<div class=\"rows\">");
    html_table_begin(&page->out, HTML_HEADINGS("When", ">Level", ">Change"));
    for (size_t i = series->level_count - 1; i-- > 0;) {
        const struct trend_change *change = &series->changes[i];
        markup_printf(&page->out, "<tr><td><a href=\"%s\">%s%s on %s</a> ",
                      trend_range_file(page, change->range), change->confirmed ? "" : "maybe ",
                      change->worse ? "worse" : "better",
                      date_format_day(change->first_after->date).text);
        trend_add_commits(page, change->last_before, change->first_after);
        markup_printf(&page->out, " <small>%s</small>", change_note_text(change, &page->arena));
        trend_add_blame(page, change);
        buffer_add_text(&page->out, "</td>");
        trend_add_step(page, change);
        buffer_add_text(&page->out, "</tr>\n");
    }
    html_table_end(&page->out);
    buffer_add_text(&page->out, "</div>\n");
}

/* A page that named every other device would make the site grow with the square of their number. */
static void add_other_devices(struct trend_page *page, const struct trend_series *series)
{
    struct trend_peers peers = series->peers;
    const char *anchor = trend_series_anchor(page, series->name);
    size_t index = 0;
    while (peers.items[index] != series)
        index++;
    if (peers.count == 1)
        return;
    buffer_add_text(&page->out, "<nav>");
    for (size_t i = index - (index > 0); i <= index + 1 && i < peers.count; i++) {
        struct scene_key key = peers.items[i]->name->key;
        if (i != index)
            markup_printf(&page->out, "<a href=\"%s#%s\">%s<bdi>%s</bdi>%s</a> · ",
                          trend_cell_file(page, key), anchor, i < index ? "← " : "", key.device,
                          i > index ? " →" : "");
    }
    markup_printf(&page->out, "<a href=\"%s#%s\">compare %zu devices</a></nav>\n",
                  trend_scene_file(page, series->name->key.scene), anchor, peers.count);
}

static void add_series(struct trend_page *page, const struct trend_series *series, const char *svg)
{
    markup_printf(&page->out, "<section class=\"card %s\" id=\"%s\"><h3>",
                  verdict_name(trend_state_words(series->state)->shade),
                  trend_series_anchor(page, series->name));
    trend_add_series_badges(page, series);
    markup_printf(&page->out, " %s <small>on <bdi>%s</bdi></small></h3>\n",
                  series_figure_text(series->name, &page->arena), series->name->key.device);
    add_other_devices(page, series);
    buffer_printf(&page->out, "<div class=\"split even\">%s<div>", svg);
    add_series_facts(page, series);
    if (series->level_count > 1)
        add_series_changes(page, series);
    buffer_add_text(&page->out, "</div></div></section>\n");
}

const char *trend_add_cell_page(struct trend_page *page, const struct trend_cell *cell)
{
    trend_begin_page(page, scene_key_text(cell->key, &page->arena),
                     verdict_name(trend_state_words(cell->worst->state)->shade));
    trend_add_series_badges(page, cell->worst);
    markup_printf(&page->out, " <a href=\"%s\"><bdi>%s</bdi></a> on <bdi>%s</bdi></h1></header>\n",
                  trend_scene_file(page, cell->key.scene), cell->key.scene, cell->key.device);
    add_charts_by_state(page, cell->series, cell->count, add_series);
    trend_add_legend(page);
    return trend_cell_file(page, cell->key);
}
