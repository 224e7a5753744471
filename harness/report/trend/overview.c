#include "report/trend/overview.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "report/trend/parts.h"
#include "text/date.h"

static int by_scene(const void *left, const void *right)
{
    const struct trend_cell *a = *(const struct trend_cell *const *)left;
    const struct trend_cell *b = *(const struct trend_cell *const *)right;
    int order = strcmp(a->key.scene, b->key.scene);
    return order ? order : (a > b) - (a < b);
}

static int most_urgent_first(const void *left, const void *right)
{
    const struct scene_row *a = left;
    const struct scene_row *b = right;
    int order = trend_series_is_more_urgent(b->worst, a->worst) -
                trend_series_is_more_urgent(a->worst, b->worst);
    return order ? order : by_scene(a->cells, b->cells);
}

const struct scene_row *trend_scene_rows(const struct trend *trend, size_t *count,
                                         struct arena *arena)
{
    const struct trend_cell **cells = arena_calloc(arena, trend->cell_count, sizeof *cells);
    struct scene_row *rows = arena_calloc(arena, trend->cell_count, sizeof *rows);
    *count = 0;
    for (size_t i = 0; i < trend->cell_count; i++)
        cells[i] = &trend->cells[i];
    qsort(cells, trend->cell_count, sizeof *cells, by_scene);
    for (size_t i = 0; i < trend->cell_count; i++) {
        if (i == 0 || !text_equal(cells[i]->key.scene, cells[i - 1]->key.scene))
            rows[(*count)++].cells = &cells[i];
        struct scene_row *row = &rows[*count - 1];
        row->count++;
        if (!row->worst || trend_series_is_more_urgent(cells[i]->worst, row->worst))
            row->worst = cells[i]->worst;
    }
    qsort(rows, *count, sizeof *rows, most_urgent_first);
    return rows;
}

static const char *measure_text(const struct trend_series *series, struct arena *arena)
{
    if (series->state == TREND_RETIRED)
        return arena_printf(arena, "last on %s", date_format_day(series->newest.run->date).text);
    if (series->state == TREND_DRIFTING)
        return series_drift_text(series, arena);
    if (series->main_change && series->state != TREND_OVER)
        return change_size_text(series->main_change, arena);
    if (series->used.present)
        return series_room_text(series, arena);
    return arena_strdup(arena, quantity_format(series->newest.value, series->name->unit).text);
}

static const char *detail_text(const struct trend_series *series, struct arena *arena)
{
    return arena_printf(arena, "%s %s%s%s", series_figure_text(series->name, arena),
                        measure_text(series, arena), series->is_missing ? ", " : "",
                        series_missing_text(series, arena));
}

/* With more devices than fit side by side, a cell keeps only its sign. */
enum { MOST_ROOMY_COLUMNS = 6 };

static bool is_dense(const struct trend *trend)
{
    return trend->devices.count > MOST_ROOMY_COLUMNS;
}

static void add_cell(struct trend_page *page, const struct trend_cell *cell)
{
    const struct trend_series *worst = cell->worst;
    const struct state_words *words = trend_state_words(worst->state);
    const char *detail = detail_text(worst, &page->arena);
    markup_printf(&page->out, "<td class=\"%s\" bgcolor=\"%s\"><a href=\"%s\"",
                  verdict_name(words->shade), html_tint(words->shade),
                  trend_link(page, trend_cell_file(page, cell->key)));
    bool also_missing = worst->is_missing && worst->state != TREND_MISSING;
    if (is_dense(page->trend))
        markup_printf(&page->out, " title=\"%s: %s\"><b class=\"toned\">%s%s</b>", words->label,
                      detail, words->sign,
                      also_missing ? trend_state_words(TREND_MISSING)->sign : "");
    else
        markup_printf(&page->out, "><b class=\"toned\">%s&nbsp;%s</b><br><small>%s</small>",
                      words->sign, words->label, detail);
    buffer_add_text(&page->out, "</a></td>");
}

static void add_row(struct trend_page *page, const struct scene_row *row,
                    const struct text_list *devices)
{
    const char *scene = row->cells[0]->key.scene;
    markup_printf(&page->out, "<tr><th align=\"left\" scope=\"row\"><a href=\"%s\">%s</a>",
                  trend_link(page, trend_scene_file(page, scene)), scene);
    if (is_dense(page->trend) && row->worst->state > TREND_STEADY)
        markup_printf(&page->out, " <small><bdi>%s</bdi> on <bdi>%s</bdi></small>",
                      arena_printf(&page->arena, "%s %s",
                                   series_figure_text(row->worst->name, &page->arena),
                                   measure_text(row->worst, &page->arena)),
                      row->worst->name->key.device);
    buffer_add_text(&page->out, "</th>");
    for (size_t i = 0; i < devices->count; i++) {
        size_t at = 0;
        while (at < row->count && !text_equal(row->cells[at]->key.device, devices->items[i]))
            at++;
        if (at < row->count)
            add_cell(page, row->cells[at]);
        else
            buffer_add_text(&page->out, "<td></td>");
    }
    buffer_add_text(&page->out, "</tr>\n");
}

/* The most urgent first, so that they are in view however few columns a screen has room for. */
static struct text_list order_devices(const struct trend *trend, struct arena *arena)
{
    struct text_list devices = {0};
    for (int state = TREND_STATE_COUNT - 1; state >= 0; state--)
        for (size_t i = 0; i < trend->cell_count; i++)
            if ((int)trend->cells[i].worst->state == state)
                text_list_add_once(&devices, arena, trend->cells[i].key.device);
    return devices;
}

static void add_legend(struct trend_page *page)
{
    buffer_add_text(&page->out, "<p>");
    for (int state = TREND_STATE_COUNT - 1; state >= 0; state--) {
        if (page->trend->in_state[state]) {
            trend_add_badge(page, (enum trend_state)state);
            buffer_add_char(&page->out, ' ');
        }
    }
    buffer_add_text(&page->out, "</p>\n");
}

void trend_add_overview(struct trend_page *page, size_t most_cells)
{
    struct text_list devices = order_devices(page->trend, &page->arena);
    size_t count = 0;
    const struct scene_row *rows = trend_scene_rows(page->trend, &count, &page->arena);
    size_t shown = most_cells / devices.count < count ? most_cells / devices.count : count;
    if (shown) {
        markup_printf(&page->out, "<div class=\"overview %s\">",
                      is_dense(page->trend) ? "dense" : "roomy");
        if (is_dense(page->trend))
            add_legend(page);
        html_matrix_begin(&page->out, &devices);
        for (size_t i = 0; i < shown; i++)
            add_row(page, &rows[i], &devices);
        html_table_end(&page->out);
        buffer_add_text(&page->out, "</div>\n");
    }
    if (shown < count)
        markup_printf(&page->out, "<p><a href=\"%s\">All %zu scenes</a></p>\n",
                      trend_link(page, trend_file(page, TREND_OVERVIEW_STEM)), count);
}
