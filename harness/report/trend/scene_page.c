#include "report/trend/scene_page.h"

#include <math.h>
#include <stdlib.h>

#include "report/trend/charts.h"
#include "report/trend/parts.h"

/* The most urgent get these. Every row leads to its own chart. */
enum { CHARTS_PER_METRIC = 12, METRICS_WITH_CHARTS = 6 };

/* Of each metric, its series on the device where it is most urgent. */
static struct series_queue list_metrics(const struct scene_row *row, struct arena *arena)
{
    struct series_queue metrics = {0};
    for (size_t i = 0; i < row->count; i++) {
        for (size_t j = 0; j < row->cells[i]->count; j++) {
            const struct trend_series *worst = &row->cells[i]->series[j];
            struct trend_peers peers = worst->peers;
            if (worst != peers.items[0])
                continue;
            for (size_t k = 1; k < peers.count; k++)
                worst = trend_series_is_more_urgent(peers.items[k], worst) ? peers.items[k] : worst;
            *ARENA_PUSH(arena, metrics.items, metrics.count) = worst;
        }
    }
    if (metrics.count)
        qsort(metrics.items, metrics.count, sizeof *metrics.items, trend_most_urgent_first);
    return metrics;
}

static const struct trend_series **sort_peers(struct trend_peers peers, struct arena *arena)
{
    const struct trend_series **sorted =
        arena_copy(arena, peers.items, peers.count, sizeof *sorted);
    qsort(sorted, peers.count, sizeof *sorted, trend_most_urgent_first);
    return sorted;
}

struct series_queue trend_scene_charts(const struct scene_row *row, struct arena *arena)
{
    struct series_queue metrics = list_metrics(row, arena);
    struct series_queue charts = {0};
    for (size_t i = 0; i < metrics.count && i < METRICS_WITH_CHARTS; i++) {
        struct trend_peers peers = metrics.items[i]->peers;
        const struct trend_series **sorted = sort_peers(peers, arena);
        for (size_t j = 0; j < peers.count && j < CHARTS_PER_METRIC; j++)
            *ARENA_PUSH(arena, charts.items, charts.count) = sorted[j];
    }
    return charts;
}

static void add_device_link(struct trend_page *page, const struct trend_series *series)
{
    trend_add_series_badges(page, series);
    markup_printf(&page->out, " <a href=\"%s#%s\"><b><bdi>%s</bdi></b></a>",
                  trend_cell_file(page, series->name->key), trend_series_anchor(page, series->name),
                  series->name->key.device);
}

/* The charts each have their own scale, so the bars are what shows how the devices compare. */
static void add_row(struct trend_page *page, const struct trend_series *series, double largest)
{
    buffer_add_text(&page->out, "<tr><td>");
    add_device_link(page, series);
    trend_add_note(page, series_movement_text(series, &page->arena));
    markup_printf(&page->out,
                  "</td><td class=\"bar\"><svg width=\"160\" height=\"10\" aria-hidden=\"true\">"
                  "<rect width=\"%.1f%%\" height=\"10\" fill=\"#1f5fa8\"/></svg></td>",
                  largest > 0 ? 100 * (fabs(series->newest.value) / largest) : 0);
    trend_add_room(page, series);
    buffer_add_text(&page->out, "</tr>\n");
}

static void add_figure(struct trend_page *page, const struct trend_series *series, const char *svg)
{
    buffer_add_text(&page->out, "<figure><figcaption>");
    add_device_link(page, series);
    buffer_printf(&page->out, "</figcaption>%s</figure>\n", svg);
}

static void add_metric(struct trend_page *page, const struct trend_series *worst, bool with_charts)
{
    size_t count = worst->peers.count;
    const struct trend_series **series = sort_peers(worst->peers, &page->arena);
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(series[i]->newest.value));

    markup_printf(&page->out,
                  "<section class=\"card %s\" id=\"%s\"><h3>%s <small>%s is worse</small></h3>\n"
                  "<div class=\"rows devices\">",
                  verdict_name(trend_state_words(worst->state)->shade),
                  trend_series_anchor(page, worst->name),
                  series_figure_text(worst->name, &page->arena),
                  worst->name->worse == WORSE_HIGHER ? "higher" : "lower");
    html_table_begin(&page->out, HTML_HEADINGS("Device", "", ">Newest", ">Limit", ">Room"));
    for (size_t i = 0; i < count; i++)
        add_row(page, series[i], largest);
    html_table_end(&page->out);
    buffer_add_text(&page->out, "</div>\n<div class=\"charts\">\n");
    struct trend_chart charts[CHARTS_PER_METRIC];
    size_t drawn = 0;
    for (; with_charts && drawn < count && drawn < CHARTS_PER_METRIC; drawn++)
        charts[drawn] = (struct trend_chart){.series = series[drawn]};
    trend_add_charts(page, charts, drawn, add_figure);
    buffer_add_text(&page->out, "</div></section>\n");
}

const char *trend_add_scene_page(struct trend_page *page, const struct scene_row *row)
{
    const char *scene = row->cells[0]->key.scene;
    struct series_queue metrics = list_metrics(row, &page->arena);
    trend_begin_page(page, scene, verdict_name(trend_state_words(row->worst->state)->shade));
    trend_add_series_badges(page, row->worst);
    markup_printf(&page->out, " <bdi>%s</bdi> on %s</h1>\n<nav>", scene,
                  counted_text(row->count, "device", &page->arena));
    for (size_t i = 0; i < metrics.count; i++)
        markup_printf(&page->out, "%s<a href=\"#%s\">%s&nbsp;<bdi>%s</bdi></a>", i ? " · " : "",
                      trend_series_anchor(page, metrics.items[i]->name),
                      trend_state_words(metrics.items[i]->state)->sign,
                      series_figure_text(metrics.items[i]->name, &page->arena));
    buffer_add_text(&page->out, "</nav></header>\n");
    for (size_t i = 0; i < metrics.count; i++)
        add_metric(page, metrics.items[i], i < METRICS_WITH_CHARTS);
    trend_add_legend(page);
    return trend_scene_file(page, scene);
}
