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

/* The timeline. It has no viewBox, so that it fits a phone without shrinking its text. */

enum { SLOTS = 200, TALLEST = 54, AXIS = 88, HEIGHT = 176 };
/* The margin on each side in percent, and the slots that a label takes on each screen. */
enum { MARGIN = 4, PHONE_LABEL = 52, DESKTOP_LABEL = 17 };

enum label { LABEL_NONE, LABEL_ON_DESKTOP, LABEL_ALWAYS };

/* The ranges of one direction that fall on one slot. */
struct bar {
    const struct trend_range *heaviest;
    size_t changes;
    size_t standing;
    enum label label;
};

struct bar_chart {
    struct trend_page *page;
    int64_t first_date;
    double span;
    struct bar bars[2][SLOTS + 1]; /* better, then worse */
    size_t most_changes;
};

static double share_of(const struct bar_chart *chart, int64_t date)
{
    return (double)(date - chart->first_date) / chart->span;
}

static double across(const struct bar_chart *chart, int64_t date)
{
    return MARGIN + (100 - 2 * MARGIN) * share_of(chart, date);
}

static void count_range(struct bar_chart *chart, const struct trend_range *range)
{
    size_t slot = (size_t)(SLOTS * share_of(chart, range->first_after->date));
    struct bar *bar = &chart->bars[range->worse][slot];
    if (!bar->heaviest || range->weight > bar->heaviest->weight)
        bar->heaviest = range;
    bar->changes += range->count;
    bar->standing += range->confirmed ? range->standing : 0;
    if (bar->changes > chart->most_changes)
        chart->most_changes = bar->changes;
}

static double height_of(const struct bar_chart *chart, size_t changes)
{
    return changes ? 3 + (TALLEST - 3) * (double)changes / (double)chart->most_changes : 0;
}

/* From the tallest down, each bar is labelled unless a label is in its way. */
static void choose_labels(struct bar *bars, enum label label, int room, size_t least_changes)
{
    bool taken[SLOTS + 1] = {0};
    for (;;) {
        int best = -1;
        for (int i = 0; i <= SLOTS; i++)
            if (!taken[i] && bars[i].label + 1 == label && bars[i].changes > least_changes &&
                (best < 0 || bars[i].changes >= bars[best].changes))
                best = i;
        if (best < 0)
            return;
        bars[best].label = label;
        for (int i = 0; i <= SLOTS; i++)
            taken[i] |= abs(i - best) < room;
    }
}

static void add_box(struct buffer *out, double x, double height, bool worse, const char *fill)
{
    markup_printf(out,
                  "<rect x=\"%.2f%%\" y=\"%.1f\" width=\"0.44%%\" height=\"%.1f\" fill=\"%s\"/>",
                  x - 0.22, worse ? AXIS - height : AXIS, height, fill);
}

static void add_bar(struct bar_chart *chart, const struct bar *bar)
{
    struct trend_page *page = chart->page;
    const struct trend_range *range = bar->heaviest;
    const char *colour = range->worse ? "#b3261e" : "#1a7f37";
    struct date_text day = date_format_day(range->first_after->date);
    double x = across(chart, range->first_after->date);
    double height = height_of(chart, bar->changes);
    markup_printf(&page->out, "<a href=\"%s\"><title>%s: %zu %s</title>",
                  trend_link(page, trend_range_file(page, range)), day.text, bar->changes,
                  range->worse ? "worse" : "better");
    add_box(&page->out, x, height, range->worse, range->worse ? "#eab4b0" : "#a9d5b4");
    if (bar->standing)
        add_box(&page->out, x, height_of(chart, bar->standing), range->worse, colour);
    for (int line = 0; bar->label && line < 2; line++) {
        double distance = height + 4 + 13 * line;
        markup_printf(
            &page->out,
            "<text class=\"%s\" x=\"%.2f%%\" y=\"%.0f\" text-anchor=\"middle\" fill=\"%s\" "
            "stroke=\"#fff\" stroke-width=\"3\" paint-order=\"stroke\">%s</text>",
            bar->label == LABEL_ALWAYS ? "" : "desktop", x,
            range->worse ? AXIS - distance : AXIS + distance + 9, colour,
            line ? day.text : arena_printf(&page->arena, "%zu", bar->changes));
    }
    buffer_add_text(&page->out, "</a>\n");
}

void trend_add_timeline(struct trend_page *page)
{
    const struct trend *trend = page->trend;
    int64_t last_date = trend_newest_run(trend)->date;
    struct bar_chart chart = {.page = page, .first_date = trend->runs[0]->date};
    chart.span = fmax(1, (double)(last_date - chart.first_date));
    for (size_t i = 0; i < trend->range_count; i++)
        count_range(&chart, &trend->ranges[i]);
    markup_printf(&page->out,
                  "<figure class=\"card timeline\"><figcaption><b>Series that changed</b> from %s "
                  "to %s: worse above the line, better below. <span class=\"faint\">The dark part "
                  "of a bar still stands.</span></figcaption>\n"
                  "<svg role=\"img\" aria-label=\"Changes by date\" width=\"100%%\" height=\"%d\" "
                  "overflow=\"visible\" font-family=\"sans-serif\" font-size=\"12\">"
                  "<line x1=\"%d%%\" x2=\"%d%%\" y1=\"%d\" y2=\"%d\" stroke=\"#9aa3ad\"/>\n",
                  date_format_day(chart.first_date).text, date_format_day(last_date).text, HEIGHT,
                  MARGIN, 100 - MARGIN, AXIS, AXIS);
    for (size_t side = 0; side < 2; side++) {
        struct bar *bars = chart.bars[side];
        choose_labels(bars, LABEL_ON_DESKTOP, DESKTOP_LABEL, chart.most_changes / 5);
        choose_labels(bars, LABEL_ALWAYS, PHONE_LABEL, 0);
        /* Labels come last, so that no bar covers one. */
        for (enum label label = LABEL_NONE; label <= LABEL_ALWAYS; label++)
            for (size_t i = 0; i <= SLOTS; i++)
                if (bars[i].changes && bars[i].label == label)
                    add_bar(&chart, &bars[i]);
    }
    buffer_add_text(&page->out, "</svg></figure>\n");
}
