#ifndef GFXBUDGET_REPORT_TREND_TIMELINE_H
#define GFXBUDGET_REPORT_TREND_TIMELINE_H

#include "report/trend/links.h"

/* How many series changed on each day of the history. */
void trend_add_timeline(struct trend_page *page);

#endif
