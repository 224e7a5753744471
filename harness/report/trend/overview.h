#ifndef GFXBUDGET_REPORT_TREND_OVERVIEW_H
#define GFXBUDGET_REPORT_TREND_OVERVIEW_H

#include "report/trend/links.h"

/* The table with a row for each scene and a column for each device. */

struct scene_row {
    const struct trend_cell **cells; /* by device */
    size_t count;
    const struct trend_series *worst;
};

/* The most urgent first. */
const struct scene_row *trend_scene_rows(const struct trend *trend, size_t *count,
                                         struct arena *arena);
void trend_add_overview(struct trend_page *page, size_t most_cells);

#endif
