#include "report/trend/overview.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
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

static const char *detail_text(const struct trend_series *series, struct arena *arena)
{
    const char *metric = series_figure_text(series->name, arena);
    if (series->state == TREND_MISSING || series->state == TREND_RETIRED)
        return arena_printf(arena, "%s last on %s", metric,
                            date_format_day(series->newest.run->date).text);
    if (series->state == TREND_DRIFTING)
        return arena_printf(arena, "%s %s", metric, series_drift_text(series, arena));
    if (series->main_change && series->state != TREND_OVER)
        return arena_printf(arena, "%s %s", metric, change_size_text(series->main_change, arena));
    if (series->used.present)
        return arena_printf(arena, "%s %s", metric, series_room_text(series, arena));
    return arena_printf(arena, "%s %s", metric,
                        quantity_format(series->newest.value, series->name->unit).text);
}

static void add_cell(struct trend_page *page, const struct trend_cell *cell)
{
    const struct state_words *words = trend_state_words(cell->worst->state);
    markup_printf(&page->out,
                  "<td class=\"%s\" bgcolor=\"%s\"><a href=\"%s\"><b class=\"toned\">%s&nbsp;%s</b>"
                  "<br><small>%s</small></a></td>",
                  verdict_name(words->shade), html_tint(words->shade),
                  trend_link(page, trend_cell_file(page, cell->key)), words->sign, words->label,
                  detail_text(cell->worst, &page->arena));
}

static const char *row_anchor(struct trend_page *page, const struct scene_row *row)
{
    return arena_printf(&page->arena, "scene.%s",
                        path_safe_name(&page->arena, row->cells[0]->key.scene));
}

static void add_row(struct trend_page *page, const struct scene_row *row)
{
    const struct text_list *devices = &page->trend->devices;
    size_t next = 0;
    markup_printf(&page->out, "<tr><th align=\"left\" id=\"%s\" scope=\"row\">%s</th>",
                  row_anchor(page, row), row->cells[0]->key.scene);
    for (size_t i = 0; i < devices->count; i++) {
        if (next < row->count && text_equal(row->cells[next]->key.device, devices->items[i]))
            add_cell(page, row->cells[next++]);
        else
            buffer_add_text(&page->out, "<td></td>");
    }
    buffer_add_text(&page->out, "</tr>\n");
}

void trend_add_overview(struct trend_page *page, size_t most_cells)
{
    const struct text_list *devices = &page->trend->devices;
    size_t count = 0;
    const struct scene_row *rows = trend_scene_rows(page->trend, &count, &page->arena);
    size_t shown = most_cells / devices->count < count ? most_cells / devices->count : count;
    if (shown) {
        html_matrix_begin(&page->out, devices);
        for (size_t i = 0; i < shown; i++)
            add_row(page, &rows[i]);
        html_table_end(&page->out);
    }
    if (shown < count)
        markup_printf(&page->out, "<p><a href=\"%s\">All %zu scenes</a></p>\n",
                      trend_link(page, trend_file(page, TREND_OVERVIEW_STEM)), count);
}

/* A page that named every other device would make the site grow with the square of their number. */
void trend_add_other_devices(struct trend_page *page, const struct scene_row *row, size_t index)
{
    enum { NEIGHBOURS = 4 };
    size_t end = index > NEIGHBOURS / 2 ? index + NEIGHBOURS / 2 + 1 : NEIGHBOURS + 1;
    end = end < row->count ? end : row->count;
    size_t first = end > NEIGHBOURS ? end - NEIGHBOURS - 1 : 0;
    size_t shown = 0;
    for (size_t i = first; i < end; i++) {
        struct scene_key key = row->cells[i]->key;
        if (i == index)
            continue;
        buffer_add_text(&page->out, shown++ ? " · " : "<p class=\"faint\">On other devices: ");
        markup_printf(&page->out, "<a href=\"%s\"><bdi>%s</bdi></a>", trend_cell_file(page, key),
                      key.device);
    }
    if (shown + 1 < row->count)
        markup_printf(&page->out, " · <a href=\"%s#%s\">all %zu devices</a>",
                      trend_file(page, TREND_OVERVIEW_STEM), row_anchor(page, row), row->count);
    buffer_add_text(&page->out, shown ? "</p>\n" : "");
}
