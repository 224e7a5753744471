#ifndef GFXBUDGET_REPORT_HTML_CHART_H
#define GFXBUDGET_REPORT_HTML_CHART_H

#include "base/buffer.h"
#include "base/optional.h"
#include "text/quantity.h"

/*
 * A line chart in SVG, drawn with attributes alone, so that it needs no stylesheet. The stylesheet
 * lists each colour, to give it another in the dark theme.
 */

struct chart_point {
    double x;          /* rising */
    struct optional y; /* absent: a gap in the line */
};

enum chart_rule_kind { CHART_MAX, CHART_MIN, CHART_WARN, CHART_LEVEL };

/* A level line. Where the series is past a CHART_MAX or CHART_MIN, the excess is filled. */
struct chart_rule {
    enum chart_rule_kind kind;
    double y;
    const char *label; /* "max"; the value is added */
};

struct chart_band {
    double from_x, to_x;
    double low, high;
};

/* An upright line, such as a change point. */
struct chart_mark {
    double x;
    const char *label; /* a few characters; dropped where it would run into the one before */
    const char *hint;  /* shown on hovering; may be NULL */
    bool bad;
};

struct chart {
    const char *description; /* for screen readers */
    enum unit unit;
    bool dated;     /* x is a date, not seconds into a scene */
    bool in_frames; /* x counts frames */
    bool
        in_commits; /* x counts commits; a point is a dot, or without a value a cross on the axis */
    double start;   /* of an axis that is not dated */
    bool from_zero; /* the value axis starts at 0 */
    const struct chart_point *points;
    size_t point_count;
    const struct chart_rule *rules;
    size_t rule_count;
    const struct chart_band *bands;
    size_t band_count;
    const struct chart_mark *marks;
    size_t mark_count;
};

/* One <svg> element, which serves inside a page and as a file of its own. */
void chart_add(struct buffer *out, const struct chart *chart);

#endif
