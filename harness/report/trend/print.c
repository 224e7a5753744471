#include "report/trend/print.h"

#include "base/file.h"
#include "base/terminal.h"
#include "report/trend/highlights.h"
#include "report/trend/words.h"
#include "text/date.h"

enum { WORSE_RANGES = 5, BETTER_RANGES = 2, CLOSEST_SCENES = 5 };

static void add_ranges(struct table *table, const struct trend *trend, bool worse)
{
    struct arena *arena = &table->arena;
    const bool *shown = trend_highlights(trend, worse, worse ? WORSE_RANGES : BETTER_RANGES, arena);
    for (size_t i = 0; i < trend->range_count; i++) {
        const struct trend_range *range = &trend->ranges[i];
        if (!shown[i])
            continue;
        const char *status = range_status_text(range, arena);
        table_cell(table, worse ? TONE_BAD : TONE_GOOD, "%s", worse ? "worse" : "better");
        table_cell(table, TONE_PLAIN, "%s", date_format_day(range->first_after->date).text);
        table_cell(table, TONE_FAINT, "%s",
                   commits_text(range->last_before, range->first_after, arena));
        table_cell(table, TONE_PLAIN, "%s", range_size_text(range, arena));
        table_cell(table, TONE_PLAIN, "%s%s%s", range_scope_text(range, arena), *status ? "; " : "",
                   status);
    }
}

/* Only for what the newest runs brought; the pages have the rest. */
static void print_bisect_command(const struct trend *trend, FILE *out)
{
    struct table unwrapped = {.columns = "l", .indent = 2};
    size_t i = 0;
    while (i < trend->range_count && !trend->ranges[i].worse)
        i++;
    const char *command = i < trend->range_count && trend->ranges[i].changes[0]->is_newest
                              ? range_bisect_command(trend, &trend->ranges[i], &unwrapped.arena)
                              : NULL;
    if (command) {
        terminal_line(out, TONE_STRONG, 0, TREND_BISECT_INTRODUCTION);
        table_cell(&unwrapped, TONE_PLAIN, "%s", command);
    }
    table_finish(&unwrapped, out);
}

static void print_closest(const struct trend *trend, struct arena *arena, FILE *out)
{
    struct table table = {.columns = "rll", .indent = 2};
    size_t count = 0;
    const struct close_scene *scenes = trend_closest_scenes(trend, CLOSEST_SCENES, &count, arena);
    if (count)
        terminal_line(out, TONE_STRONG, 0, "Closest to their limits:");
    for (size_t i = 0; i < count; i++) {
        const struct trend_series *series = scenes[i].closest;
        table_cell(&table, series->state == TREND_OVER ? TONE_BAD : TONE_PLAIN, "%s",
                   series_room_text(series, arena));
        table_cell(&table, TONE_FAINT, "%s", series_limit_text(series, arena));
        table_cell(&table, TONE_PLAIN, "%s%s%s%s", series_text(series, arena),
                   series->is_missing ? " (missing)" : "", scenes[i].also_tight ? ", " : "",
                   also_tight_text(scenes[i], arena));
    }
    table_finish(&table, out);
}

void trends_print(const struct trends *trends, const char *folder, FILE *out)
{
    struct arena arena = {0};
    for (size_t i = 0; i < trends->count; i++) {
        const struct trend *trend = &trends->items[i];
        terminal_line(out, TONE_STRONG, 0, "%s%s%s up to %s: %s", trend_title(trend),
                      *trend->branch ? " on " : "", trend->branch,
                      date_format_day(trend_newest_run(trend)->date).text,
                      trend_news(trend, &arena));
        terminal_line(out, TONE_PLAIN, 0, "In all: %s", trend_headline(trend, &arena));
        struct table table = {.columns = "lllrl", .indent = 2};
        add_ranges(&table, trend, true);
        add_ranges(&table, trend, false);
        table_finish(&table, out);
        print_bisect_command(trend, out);
        print_closest(trend, &arena, out);
    }
    if (!trends->count)
        terminal_line(out, TONE_WARN, 0, "There are no runs to show yet");
    terminal_line(out, TONE_PLAIN, 0, "Report: %s, with trend.json beside it",
                  path_join(&arena, folder, "index.html"));
    arena_release(&arena);
}
