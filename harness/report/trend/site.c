#include "report/trend/site.h"

#include <string.h>

#include "base/file.h"
#include "base/id_map.h"
#include "base/text.h"
#include "report/trend/pages.h"
#include "report/trend/parts.h"
#include "report/trend/scene_page.h"

struct site {
    const char *pages;
    struct id_map written; /* by the hash of the file's name */
    struct error *err;
};

/* Leaves the page empty, for the next one. */
static bool save(struct site *site, struct trend_page *page, const char *file)
{
    id_map_put(&site->written, text_hash(file, strlen(file)), site);
    html_end(&page->out);
    bool ok =
        history_ok(page->trend->history, site->err) &&
        file_write_and_release(&page->out, path_join(&page->arena, site->pages, file), site->err);
    buffer_release(&page->out);
    arena_release(&page->arena);
    return ok;
}

static void queue_add(struct series_queue *queue, const struct trend_series *series,
                      struct arena *arena)
{
    *ARENA_PUSH(arena, queue->items, queue->count) = series;
}

static void queue_drop(struct series_queue *queue, size_t count)
{
    *queue = (struct series_queue){&queue->items[count], queue->count - count};
}

static bool write_scenes(struct site *site, struct trend_page *page, struct arena *arena)
{
    size_t count = 0;
    const struct scene_row *rows = trend_scene_rows(page->trend, &count, arena);
    page->upcoming = (struct series_queue){0};
    size_t *compared = arena_calloc(arena, count, sizeof *compared);
    for (size_t i = 0; i < count; i++) {
        struct series_queue charts = trend_scene_charts(&rows[i], arena);
        compared[i] = charts.count;
        for (size_t j = 0; j < charts.count; j++)
            queue_add(&page->upcoming, charts.items[j], arena);
        for (size_t j = 0; j < rows[i].count; j++)
            for (size_t k = 0; k < rows[i].cells[j]->count; k++)
                queue_add(&page->upcoming, &rows[i].cells[j]->series[k], arena);
    }
    for (size_t i = 0; i < count; i++) {
        if (!save(site, page, trend_add_scene_page(page, &rows[i])))
            return false;
        queue_drop(&page->upcoming, compared[i]);
        for (size_t j = 0; j < rows[i].count; j++) {
            queue_drop(&page->upcoming, rows[i].cells[j]->count);
            if (!save(site, page, trend_add_cell_page(page, rows[i].cells[j])))
                return false;
        }
    }
    return true;
}

static size_t charts_of(const struct trend_range *range)
{
    return range->count < CHARTS_PER_RANGE ? range->count : CHARTS_PER_RANGE;
}

static bool write_ranges(struct site *site, struct trend_page *page, struct arena *arena)
{
    const struct trend *trend = page->trend;
    page->upcoming = (struct series_queue){0};
    for (size_t i = 0; i < trend->range_count; i++)
        for (size_t j = 0; j < charts_of(&trend->ranges[i]); j++)
            queue_add(&page->upcoming, trend->ranges[i].changes[j]->series, arena);
    for (size_t i = 0; i < trend->range_count; i++) {
        queue_drop(&page->upcoming, charts_of(&trend->ranges[i]));
        if (!save(site, page, trend_add_range_page(page, &trend->ranges[i])))
            return false;
    }
    return true;
}

static bool write_title(struct site *site, const struct trend *trend, bool is_sole)
{
    struct arena arena = {0};
    struct trend_page page = {.trend = trend, .is_sole = is_sole};
    bool ok = write_scenes(site, &page, &arena) && write_ranges(site, &page, &arena) &&
              save(site, &page, trend_add_ranges_page(&page)) &&
              save(site, &page, trend_add_overview_page(&page));
    page.is_index = is_sole;
    ok = ok && save(site, &page, trend_add_front(&page));
    trend_values_release(&page.values);
    arena_release(&arena);
    return ok;
}

static bool write_list_of_titles(const struct trends *trends, const char *folder, struct error *err)
{
    struct trend_page page = {.is_index = true};
    html_begin(&page.out, "Trend", "");
    markup_printf(&page.out, "<header class=\"banner\"><h1>%s</h1></header>\n",
                  trends->count ? "Trend by title" : "There are no runs to show yet");
    for (page.trend = trends->items; page.trend < trends->items + trends->count; page.trend++) {
        enum trend_state state = trend_worst_state(page.trend);
        markup_printf(&page.out, "<div class=\"card %s\"><h3>",
                      verdict_name(trend_state_words(state)->shade));
        trend_add_badge(&page, state);
        markup_printf(&page.out,
                      " <a href=\"%s\"><bdi>%s</bdi></a>: %s</h3><p>In all: %s. Newest run: ",
                      trend_link(&page, trend_front_file(&page)), trend_title(page.trend),
                      trend_news(page.trend, &page.arena), trend_headline(page.trend, &page.arena));
        trend_add_run(&page, trend_newest_run(page.trend));
        buffer_add_text(&page.out, "</p></div>\n");
    }
    html_end(&page.out);
    bool ok = file_write_and_release(&page.out, path_join(&page.arena, folder, "index.html"), err);
    arena_release(&page.arena);
    return ok;
}

static bool remove_earlier_pages(struct site *site, struct arena *arena)
{
    struct text_list files = {0};
    bool ok = folder_list(site->pages, arena, &files, site->err);
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *file = files.items[i];
        const char *path = path_join(arena, site->pages, file);
        if (text_ends_with(file, TREND_PAGE_SUFFIX) && file_exists(path) &&
            !id_map_find(&site->written, text_hash(file, strlen(file))))
            ok = path_remove(path, site->err);
    }
    return ok;
}

bool trends_write_pages(const struct trends *trends, const char *folder, struct error *err)
{
    struct arena arena = {0};
    struct site site = {.pages = path_join(&arena, folder, TREND_PAGES), .err = err};
    bool ok = folder_create(site.pages, err) && html_write_stylesheet(folder, err);
    for (size_t i = 0; ok && i < trends->count; i++)
        ok = write_title(&site, &trends->items[i], trends->count == 1);
    ok = ok && (trends->count == 1 || write_list_of_titles(trends, folder, err)) &&
         remove_earlier_pages(&site, &arena);
    id_map_release(&site.written);
    arena_release(&arena);
    return ok;
}
