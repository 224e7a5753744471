#ifndef GFXBUDGET_REPORT_TREND_LINKS_H
#define GFXBUDGET_REPORT_TREND_LINKS_H

#include "report/trend/values.h"

/* Every page but index.html lies in this folder. */
#define TREND_PAGES "trend-pages"
/* Marks a page as ours, so that no other file is ever removed. */
#define TREND_PAGE_SUFFIX ".trend.html"

/* One page in the making. */
struct trend_page {
    const struct trend *trend;
    bool is_index;
    bool is_sole;                 /* the report's only title, whose front page is index.html */
    struct trend_values values;   /* kept from page to page */
    struct series_queue upcoming; /* what the next pages will draw, where known */
    struct buffer out;
    struct arena arena;
};

/* File names in TREND_PAGES. */
#define TREND_RANGES_STEM "changes"
#define TREND_OVERVIEW_STEM "overview"
const char *trend_file(struct trend_page *page, const char *stem);
const char *trend_front_file(struct trend_page *page);
const char *trend_range_file(struct trend_page *page, const struct trend_range *range);
const char *trend_scene_file(struct trend_page *page, const char *scene);
const char *trend_cell_file(struct trend_page *page, struct scene_key key);
/* The id of a series' section in the pages of its cell and of its scene. */
const char *trend_series_anchor(struct trend_page *page, const struct series_name *name);
/* From this page to one of those. */
const char *trend_link(struct trend_page *page, const char *file);

#endif
