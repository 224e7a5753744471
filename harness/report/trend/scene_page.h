#ifndef GFXBUDGET_REPORT_TREND_SCENE_PAGE_H
#define GFXBUDGET_REPORT_TREND_SCENE_PAGE_H

#include "report/trend/overview.h"

/* Fills the page that compares a scene across devices, and gives the name of its file. */
const char *trend_add_scene_page(struct trend_page *page, const struct scene_row *row);
/* The series that it draws. */
struct series_queue trend_scene_charts(const struct scene_row *row, struct arena *arena);

#endif
