#ifndef GFXBUDGET_REPORT_TREND_CHARTS_H
#define GFXBUDGET_REPORT_TREND_CHARTS_H

#include "report/trend/links.h"

struct trend_chart {
    const struct trend_series *series;
    const struct trend_change *focus; /* if set, only the runs around it are drawn */
};

/* Writes what goes around a chart, whose markup is `svg`. */
typedef void trend_chart_frame(struct trend_page *page, const struct trend_series *series,
                               const char *svg);
/* A caption that leads to the series' page. */
trend_chart_frame trend_add_figure;

/* Loads the values of the series in batches, and draws them. */
void trend_add_charts(struct trend_page *page, const struct trend_chart *charts, size_t count,
                      trend_chart_frame *frame);
void trend_add_legend(struct trend_page *page);

#endif
