#include "report/trend/charts.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "report/html/chart.h"
#include "report/trend/parts.h"
#include "text/date.h"

enum {
    RUNS_AROUND_FOCUS = 2 * BASELINE_RUNS,
    MOST_POINTS = 800, /* two for each column of pixels */
    MOST_MARKS = 100,
    /* The band runs on over a long weekend, but not over an outage. */
    PAUSES_IN_BAND = 4,
};

/* The runs from `first` up to `end` of a series, as what a chart is made of. */
struct drawing {
    const struct trend_series *series;
    const struct point *runs;
    double *values;
    size_t first;
    size_t end;
    struct chart_point *points;
    size_t point_count;
    struct chart_band *bands;
    size_t band_count;
    struct chart_mark *marks;
    size_t mark_count;
};

static double date_at(const struct drawing *drawing, size_t index)
{
    return (double)drawing->runs[index].run->date;
}

static bool follows_pause(const struct drawing *drawing, size_t index, int pauses)
{
    return date_at(drawing, index) - date_at(drawing, index - 1) >
           (double)(pauses * drawing->series->longest_pause);
}

static void add_point(struct drawing *drawing, double x, struct optional y)
{
    *ARRAY_PUSH(drawing->points, drawing->point_count) = (struct chart_point){x, y};
}

static void add_value(struct drawing *drawing, size_t index)
{
    add_point(drawing, date_at(drawing, index), optional_of(drawing->values[index]));
}

/* Runs that share a column of pixels are drawn by their extremes, so no spike is lost. */
static void add_extremes(struct drawing *drawing, size_t start, size_t end)
{
    const double *values = drawing->values;
    size_t lowest = start;
    size_t highest = start;
    for (size_t i = start; i < end; i++) {
        lowest = values[i] < values[lowest] ? i : lowest;
        highest = values[i] >= values[highest] ? i : highest;
    }
    add_value(drawing, lowest < highest ? lowest : highest);
    if (lowest != highest)
        add_value(drawing, lowest < highest ? highest : lowest);
}

static void add_points(struct drawing *drawing)
{
    size_t stride = 2 + 2 * ((drawing->end - drawing->first) / MOST_POINTS);
    for (size_t start = drawing->first, end = 0; start < drawing->end; start = end) {
        if (start > drawing->first && follows_pause(drawing, start, 1))
            add_point(drawing, date_at(drawing, start), (struct optional){0});
        end = start + 1;
        while (end < drawing->end && end - start < stride && !follows_pause(drawing, end, 1))
            end++;
        add_extremes(drawing, start, end);
    }
}

/* Level and noise come from the runs of the level around the piece, so the band follows a drift. */
static void add_band(struct drawing *drawing, const struct level *level, size_t start, size_t end)
{
    size_t last = (start + end + BASELINE_RUNS) / 2;
    last = last > level->start + BASELINE_RUNS ? last : level->start + BASELINE_RUNS;
    size_t count = (last < level->end ? last : level->end) - level->start;
    if (count < GATE_LEAST_RUNS)
        return;
    const double *values = drawing->values + level->start;
    double middle = recent_level(values, count);
    double distance = NOISE_SIGMAS * recent_noise(values, count);
    bool goes_on =
        end < level->end && end < drawing->end && !follows_pause(drawing, end, PAUSES_IN_BAND);
    double low = middle >= 0 ? fmax(0, middle - distance) : middle - distance;
    *ARRAY_PUSH(drawing->bands, drawing->band_count) = (struct chart_band){
        date_at(drawing, start), date_at(drawing, end - !goes_on), low, middle + distance};
}

static void add_bands(struct drawing *drawing, const struct level *level)
{
    size_t stop = level->end < drawing->end ? level->end : drawing->end;
    size_t longest = BASELINE_RUNS * (1 + (drawing->end - drawing->first) / MOST_POINTS);
    size_t start = level->start > drawing->first ? level->start : drawing->first;
    for (size_t end = 0; start < stop; start = end) {
        end = start + 1;
        while (end < stop && end - start < longest && !follows_pause(drawing, end, PAUSES_IN_BAND))
            end++;
        add_band(drawing, level, start, end);
    }
}

static void add_mark(struct drawing *drawing, const struct trend_change *change, bool labelled,
                     struct arena *arena)
{
    const char *size = change_size_text(change, arena);
    const char *hint = arena_printf(arena, "%s: %s in %s", change->worse ? "worse" : "better", size,
                                    commits_text(change->last_before, change->first_after, arena));
    const char *label = change->confirmed ? size : arena_printf(arena, "%s?", size);
    *ARRAY_PUSH(drawing->marks, drawing->mark_count) = (struct chart_mark){
        (double)change->first_after->date, labelled ? label : NULL, hint, change->worse};
}

/* Where two labels would meet, the larger change keeps its own. */
static bool deserves_label(const struct drawing *drawing, const struct trend_change *change,
                           const struct trend_change *focus)
{
    enum { LABELS_ACROSS = 8 };
    const struct trend_series *series = drawing->series;
    double room =
        (drawing->points[drawing->point_count - 1].x - drawing->points->x) / LABELS_ACROSS;
    for (size_t i = 0; change != focus && i + 1 < series->level_count; i++) {
        const struct trend_change *other = &series->changes[i];
        if (fabs((double)(other->first_after->date - change->first_after->date)) < room &&
            (other == focus || trend_change_weight(other) > trend_change_weight(change)))
            return false;
    }
    return true;
}

static void add_levels(struct drawing *drawing, const struct trend_change *focus,
                       struct arena *arena)
{
    const struct trend_series *series = drawing->series;
    for (size_t i = 0; i < series->level_count; i++) {
        const struct level *level = &series->levels[i];
        const struct trend_change *change = i ? &series->changes[i - 1] : NULL;
        if (!change || change->confirmed)
            add_bands(drawing, level);
        if (change && level->start > drawing->first && level->start < drawing->end &&
            (focus || series->level_count - i <= MOST_MARKS))
            add_mark(drawing, change, deserves_label(drawing, change, focus), arena);
    }
}

static void draw(struct trend_page *page, struct buffer *out, struct drawing *drawing,
                 const struct trend_change *focus)
{
    const struct trend_series *series = drawing->series;
    if (focus) {
        size_t at = series->levels[focus - series->changes + 1].start;
        drawing->first = at > RUNS_AROUND_FOCUS ? at - RUNS_AROUND_FOCUS : 0;
        drawing->end =
            at + RUNS_AROUND_FOCUS < drawing->end ? at + RUNS_AROUND_FOCUS : drawing->end;
    }
    add_points(drawing);
    /* A series that has stopped ends in a gap. */
    if (!focus)
        add_point(drawing, (double)trend_newest_run(page->trend)->date, (struct optional){0});
    add_levels(drawing, focus, &page->arena);

    struct chart_rule rules[2];
    size_t rule_count = 0;
    if (series->max.present)
        rules[rule_count++] = (struct chart_rule){CHART_MAX, series->max.value, "max"};
    if (series->min.present)
        rules[rule_count++] = (struct chart_rule){CHART_MIN, series->min.value, "min"};
    chart_add(out, &(struct chart){.description = series_text(series, &page->arena),
                                   .unit = series->name->unit,
                                   .dated = true,
                                   .points = drawing->points,
                                   .point_count = drawing->point_count,
                                   .rules = rules,
                                   .rule_count = rule_count,
                                   .bands = drawing->bands,
                                   .band_count = drawing->band_count,
                                   .marks = drawing->marks,
                                   .mark_count = drawing->mark_count});
}

static void add_chart(struct trend_page *page, const struct trend_chart *chart,
                      const struct series *loaded, trend_chart_frame *frame)
{
    struct drawing drawing = {chart->series, loaded->points, series_values(loaded),
                              .end = loaded->count};
    struct buffer svg = {0};
    /* The counts differ only once the history has failed, which saving the page reports. */
    if (loaded->count == chart->series->runs) {
        draw(page, &svg, &drawing, chart->focus);
        frame(page, chart->series, svg.data);
    }
    buffer_release(&svg);
    free(drawing.values);
    free(drawing.points);
    free(drawing.bands);
    free(drawing.marks);
}

void trend_add_charts(struct trend_page *page, const struct trend_chart *charts, size_t count,
                      trend_chart_frame *frame)
{
    const struct trend_series **series = arena_calloc(&page->arena, count, sizeof *series);
    for (size_t i = 0; i < count; i++)
        series[i] = charts[i].series;
    for (size_t i = 0; i < count; i++) {
        struct series_queue rest = {&series[i], count - i};
        add_chart(page, &charts[i],
                  trend_values_get(&page->values, page->trend, rest, page->upcoming), frame);
    }
}

void trend_add_figure(struct trend_page *page, const struct trend_series *series, const char *svg)
{
    buffer_add_text(&page->out, "<figure><figcaption>");
    trend_add_series_name(page, series);
    buffer_printf(&page->out, "</figcaption>%s</figure>\n", svg);
}

void trend_add_legend(struct trend_page *page)
{
    buffer_add_text(
        &page->out,
        "<p class=\"notes\">In a chart, the dashed line is the limit, the band is the "
        "usual noise, and an upright line is a change. A break in the line is a night "
        "that was missed, throttled, quarantined or in another performance mode.</p>\n");
}
