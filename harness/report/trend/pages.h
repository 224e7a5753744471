#ifndef GFXBUDGET_REPORT_TREND_PAGES_H
#define GFXBUDGET_REPORT_TREND_PAGES_H

#include "report/trend/overview.h"

enum { CHARTS_PER_RANGE = 12 };

/* Each fills the page, and gives the name of its file. */
const char *trend_add_front(struct trend_page *page);
const char *trend_add_ranges_page(struct trend_page *page);
const char *trend_add_overview_page(struct trend_page *page);
const char *trend_add_range_page(struct trend_page *page, const struct trend_range *range);
const char *trend_add_cell_page(struct trend_page *page, const struct trend_cell *cell);

#endif
