#include "report/html/chart.h"

#include <math.h>
#include <string.h>

#include "report/escape.h"
#include "text/date.h"

/* Small enough for its text to stay legible when a phone scales it to its width. */
enum { WIDTH = 440, HEIGHT = 176, LEFT = 68, RIGHT = 432, TOP = 16, BOTTOM = 152 };
enum { LETTER_WIDTH = 7, LINE_HEIGHT = 13, DAY = 86400 };

#define INK "#1f5fa8"
#define RED "#b3261e"
#define GREY "#57606a"

struct range {
    double low, high;
};

struct plot {
    const struct chart *chart;
    struct buffer *out;
    struct range x, y;
};

static void include(struct range *range, double value)
{
    range->low = fmin(range->low, value);
    range->high = fmax(range->high, value);
}

static struct range x_range(const struct chart *chart)
{
    if (!chart->point_count)
        return (struct range){0, 1};
    struct range range = {chart->points[0].x, chart->points[chart->point_count - 1].x};
    /* A point of a scene stands in the middle of its step. */
    if (!chart->dated)
        range = (struct range){chart->start, range.high + (range.low - chart->start) * (1 + 1e-6)};
    double margin = range.high > range.low ? 0 : chart->dated ? DAY : 1;
    return (struct range){range.low - margin, range.high + margin};
}

static struct range y_range(const struct chart *chart)
{
    struct range range = {INFINITY, -INFINITY};
    if (chart->from_zero)
        include(&range, 0);
    for (size_t i = 0; i < chart->point_count; i++)
        if (chart->points[i].y.present)
            include(&range, chart->points[i].y.value);
    for (size_t i = 0; i < chart->rule_count; i++)
        include(&range, chart->rules[i].y);
    for (size_t i = 0; i < chart->band_count; i++) {
        include(&range, chart->bands[i].low);
        include(&range, chart->bands[i].high);
    }
    /* A flat series gets some height, so that its rounding errors do not look like events. */
    double margin = fmax(0.12 * (range.high - range.low), 0.01 * fabs(range.high));
    if (!(margin > 0) || !isfinite(margin))
        return (struct range){0, 1};
    double low = range.low - margin;
    return (struct range){range.low >= 0 ? fmax(0, low) : low, range.high + margin};
}

static double across(const struct plot *plot, double x)
{
    double share = (x - plot->x.low) / (plot->x.high - plot->x.low);
    return LEFT + (RIGHT - LEFT) * fmin(1, fmax(0, share));
}

static double down(const struct plot *plot, double y)
{
    return BOTTOM - (BOTTOM - TOP) * (y - plot->y.low) / (plot->y.high - plot->y.low);
}

/* 1, 2 or 5 times a power of ten, giving at most `most` steps. */
static double round_step(double span, int most)
{
    double power = pow(10, floor(log10(span / most)));
    double needed = span / most / power;
    return power * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
}

static void add_label(struct buffer *out, double x, double y, const char *anchor,
                      const char *colour, const char *text)
{
    markup_printf(out, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\" fill=\"%s\">%s</text>", x, y,
                  anchor, colour, text);
}

static void add_value_axis(const struct plot *plot)
{
    enum { MOST_STEPS = 5 };
    double step = round_step(plot->y.high - plot->y.low, MOST_STEPS);
    for (int i = 0; i <= MOST_STEPS; i++) {
        double value = (ceil(plot->y.low / step) + i) * step;
        if (!(value <= plot->y.high))
            break;
        double y = down(plot, value);
        markup_printf(plot->out, "<path d=\"M%d %.1fH%d\" stroke=\"#e3e6ea\"/>", LEFT, y, RIGHT);
        add_label(plot->out, LEFT - 5, y + 4, "end", GREY,
                  quantity_format(value, plot->chart->unit).text);
    }
}

static void add_time_axis(const struct plot *plot)
{
    bool dated = plot->chart->dated;
    int most_steps = dated ? 3 : 6;
    double span = plot->x.high - plot->x.low;
    double step = dated ? DAY * ceil(span / DAY / most_steps) : round_step(span, most_steps);
    const char *counted = plot->chart->in_commits  ? "commit "
                          : plot->chart->in_frames ? "frame "
                                                   : NULL;
    if (counted)
        step = fmax(1, step);
    double first = dated ? DAY * ceil(plot->x.low / DAY) : step * ceil(plot->x.low / step);
    if (first > plot->x.high) /* all within one day */
        first = plot->x.low;
    markup_printf(plot->out, "<path d=\"M%d %dH%d\" stroke=\"#9aa3ad\"/>", LEFT, BOTTOM, RIGHT);
    for (int i = 0; i <= most_steps && first + i * step <= plot->x.high; i++) {
        double value = first + i * step;
        struct buffer text = {0};
        if (dated)
            buffer_add_text(&text, date_format_day((int64_t)value).text);
        else if (counted)
            buffer_printf(&text, "%s%.0f", i ? "" : counted, value);
        else
            buffer_printf(&text, "%g s", value);
        double x = across(plot, value);
        markup_printf(plot->out, "<path d=\"M%.1f %dv4\" stroke=\"#9aa3ad\"/>", x, BOTTOM);
        add_label(plot->out, fmin(x, WIDTH - (double)text.length * LETTER_WIDTH / 2), BOTTOM + 17,
                  "middle", GREY, buffer_text(&text));
        buffer_release(&text);
    }
}

static void add_band(const struct plot *plot, const struct chart_band *band)
{
    markup_printf(plot->out, "<path d=\"M%.1f %.1fH%.1fV%.1fH%.1fz\" fill=\"#d5e4f5\"/>",
                  across(plot, band->from_x), down(plot, band->low), across(plot, band->to_x),
                  down(plot, band->high), across(plot, band->from_x));
}

/* Positive past the limit. */
static double excess(const struct chart_rule *rule, const struct chart_point *point)
{
    return rule->kind == CHART_MAX ? point->y.value - rule->y : rule->y - point->y.value;
}

/* Where the line from a point past the limit to its neighbour meets the limit, if it does. */
static double crossing(const struct chart_rule *rule, const struct chart_point *past,
                       const struct chart_point *neighbour)
{
    if (!neighbour || !neighbour->y.present)
        return past->x;
    double share = excess(rule, past) / (excess(rule, past) - excess(rule, neighbour));
    return past->x + share * (neighbour->x - past->x);
}

static bool is_past(const struct chart_rule *rule, const struct chart_point *point)
{
    return point && point->y.present && excess(rule, point) > 0;
}

static void add_excess(const struct plot *plot, const struct chart_rule *rule)
{
    const struct chart *chart = plot->chart;
    for (size_t i = 0; i < chart->point_count; i++) {
        const struct chart_point *point = &chart->points[i];
        const struct chart_point *before = i ? point - 1 : NULL;
        const struct chart_point *after = i + 1 < chart->point_count ? point + 1 : NULL;
        if (!is_past(rule, point))
            continue;
        if (!is_past(rule, before))
            markup_printf(plot->out, "<path class=\"excess\" fill=\"#f3b4ae\" d=\"M%.1f %.1f",
                          across(plot, crossing(rule, point, before)), down(plot, rule->y));
        markup_printf(plot->out, "L%.1f %.1f", across(plot, point->x), down(plot, point->y.value));
        if (!is_past(rule, after))
            markup_printf(plot->out, "L%.1f %.1fz\"/>", across(plot, crossing(rule, point, after)),
                          down(plot, rule->y));
    }
}

static void add_areas(const struct plot *plot)
{
    const struct chart *chart = plot->chart;
    for (size_t i = 0; i < chart->band_count; i++)
        add_band(plot, &chart->bands[i]);
    for (size_t i = 0; i < chart->rule_count; i++)
        if (chart->rules[i].kind == CHART_MAX || chart->rules[i].kind == CHART_MIN)
            add_excess(plot, &chart->rules[i]);
}

static void add_line(const struct plot *plot)
{
    const struct chart_point *points = plot->chart->points;
    size_t count = plot->chart->point_count;
    buffer_add_text(plot->out,
                    "<path class=\"series\" fill=\"none\" stroke=\"" INK "\" "
                    "stroke-width=\"1.6\" stroke-linejoin=\"round\" stroke-linecap=\"round\" d=\"");
    for (size_t i = 0; i < count; i++)
        if (points[i].y.present)
            markup_printf(plot->out, "%s%.1f %.1f", i && points[i - 1].y.present ? "L" : "M",
                          across(plot, points[i].x), down(plot, points[i].y.value));
    buffer_add_text(plot->out, "\"/>");
    /* A point between two gaps has no line to show it. Among many, its dot is a small one. */
    markup_printf(plot->out,
                  "<path class=\"dots\" stroke=\"" INK "\" stroke-width=\"%.1f\" "
                  "stroke-linecap=\"round\" d=\"",
                  count > WIDTH / 4 ? 2.2 : 4.0);
    for (size_t i = 0; i < count; i++)
        if (points[i].y.present && !(i && points[i - 1].y.present) &&
            !(i + 1 < count && points[i + 1].y.present))
            markup_printf(plot->out, "M%.1f %.1fh0", across(plot, points[i].x),
                          down(plot, points[i].y.value));
    buffer_add_text(plot->out, "\"/>");
}

/* No line joins them, since nothing is known of the commits in between. */
static void add_dots(const struct plot *plot)
{
    for (size_t i = 0; i < plot->chart->point_count; i++) {
        const struct chart_point *point = &plot->chart->points[i];
        double x = across(plot, point->x);
        if (point->y.present)
            markup_printf(plot->out,
                          "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.6\" fill=\"" INK
                          "\" fill-opacity=\"0.7\"/>",
                          x, down(plot, point->y.value));
        else
            markup_printf(plot->out,
                          "<path class=\"cross\" d=\"M%.1f %dl6 6m0 -6l-6 6\" stroke=\"#6f32b0\" "
                          "stroke-width=\"1.6\"/>",
                          x - 3, BOTTOM - 3);
    }
}

/* Whether the series is above the level at this place across the chart. */
static bool runs_above(const struct plot *plot, double x, double level)
{
    bool above = false;
    for (size_t i = 0; i < plot->chart->point_count; i++) {
        const struct chart_point *point = &plot->chart->points[i];
        above = point->y.present ? point->y.value > level : above;
        if (across(plot, point->x) >= x)
            break;
    }
    return above;
}

/* Each kind has its own dashes, and its own place along the line so that labels never meet. */
static const struct rule_look {
    const char *colour, *dashes, *anchor;
    double x;
} rule_looks[] = {
    [CHART_MAX] = {RED, "7 3", "start", LEFT + 4},
    [CHART_MIN] = {RED, "7 3", "start", LEFT + 4},
    [CHART_WARN] = {"#8a5a00", "2 3", "middle", (LEFT + RIGHT) / 2.0},
    [CHART_LEVEL] = {GREY, "1 2", "end", RIGHT - 4},
};

static void add_rule(const struct plot *plot, const struct chart_rule *rule)
{
    const struct rule_look *look = &rule_looks[rule->kind];
    markup_printf(plot->out, "<path d=\"M%d %.1fH%d\" stroke=\"%s\" stroke-dasharray=\"%s\"/>",
                  LEFT, down(plot, rule->y), RIGHT, look->colour, look->dashes);
}

static void add_rule_label(const struct plot *plot, const struct chart_rule *rule)
{
    const struct rule_look *look = &rule_looks[rule->kind];
    double y = down(plot, rule->y) + (runs_above(plot, look->x, rule->y) ? LINE_HEIGHT : -4);
    markup_printf(
        plot->out,
        "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\" fill=\"%s\" stroke=\"#fff\" "
        "stroke-width=\"4\" stroke-linejoin=\"round\" paint-order=\"stroke\">%s %s</text>",
        look->x, fmin(BOTTOM - 2, y), look->anchor, look->colour, rule->label,
        quantity_format(rule->y, plot->chart->unit).text);
}

static void add_marks(const struct plot *plot)
{
    double taken = 0;
    for (size_t i = 0; i < plot->chart->mark_count; i++) {
        const struct chart_mark *mark = &plot->chart->marks[i];
        const char *colour = mark->bad ? RED : "#1a7f37";
        double x = across(plot, mark->x);
        markup_printf(plot->out, "<g><title>%s</title><path d=\"M%.1f %dV%d\" stroke=\"%s\"/>",
                      mark->hint ? mark->hint : "", x, TOP - 2, BOTTOM, colour);
        double half = mark->label ? (double)strlen(mark->label) * LETTER_WIDTH / 2 : 0;
        double middle = fmin(x, RIGHT - half);
        if (mark->label && middle - half >= taken) {
            add_label(plot->out, middle, TOP - 5, "middle", colour, mark->label);
            taken = middle + half;
        }
        buffer_add_text(plot->out, "</g>");
    }
}

void chart_add(struct buffer *out, const struct chart *chart)
{
    struct plot plot = {chart, out, x_range(chart), y_range(chart)};
    markup_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"chart\" role=\"img\" "
                  "aria-label=\"%s\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
                  "font-family=\"sans-serif\" font-size=\"12\">",
                  chart->description, WIDTH, HEIGHT, WIDTH, HEIGHT);
    add_areas(&plot);
    add_value_axis(&plot);
    add_time_axis(&plot);
    add_marks(&plot);
    (chart->in_commits ? add_dots : add_line)(&plot);
    for (size_t i = 0; i < chart->rule_count; i++)
        add_rule(&plot, &chart->rules[i]);
    for (size_t i = 0; i < chart->rule_count; i++)
        add_rule_label(&plot, &chart->rules[i]);
    buffer_add_text(out, "</svg>\n");
}
