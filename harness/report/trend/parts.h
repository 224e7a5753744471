#ifndef GFXBUDGET_REPORT_TREND_PARTS_H
#define GFXBUDGET_REPORT_TREND_PARTS_H

#include "report/html/html.h"
#include "report/trend/links.h"
#include "report/trend/words.h"

/* The tables and headings that several pages show. */

void trend_add_badge(struct trend_page *page, enum trend_state state);
/* Its state, and "missing" too where another state comes first. */
void trend_add_series_badges(struct trend_page *page, const struct trend_series *series);
/* A remark in small print; nothing for "". */
void trend_add_note(struct trend_page *page, const char *text);
/* Starts a page behind the front page, and leaves its banner's heading open. */
void trend_begin_page(struct trend_page *page, const char *heading, const char *class_name);
/* The commits between two runs, as a link to the repository where there is one. */
void trend_add_commits(struct trend_page *page, const struct history_run *before,
                       const struct history_run *after);
/* Scene, device and metric, as a link to its chart. */
void trend_add_series_name(struct trend_page *page, const struct trend_series *series);
/* The direction as a badge, then the date and what changed by how much. */
void trend_add_range_title(struct trend_page *page, const struct trend_range *range);
/* The commits and the two runs around them. */
void trend_add_range_bounds(struct trend_page *page, const struct trend_range *range);
/* Nothing where the range cannot be searched. */
void trend_add_bisect_command(struct trend_page *page, const struct trend_range *range);
void trend_add_changes_table(struct trend_page *page, const struct trend_range *range, size_t most);
/* The passes behind a change, within a cell of its row. */
void trend_add_blame(struct trend_page *page, const struct trend_change *change);
/* Two cells: the levels on both sides, and the size of the step. */
void trend_add_step(struct trend_page *page, const struct trend_change *change);
/* Three cells: the newest value, its limit and the room left. */
void trend_add_room(struct trend_page *page, const struct trend_series *series);
/* Each with its heading: the closest series of a few scenes, and the longer list of series. */
void trend_add_closest_scenes(struct trend_page *page, size_t most);
void trend_add_closest_series(struct trend_page *page);
void trend_add_ranges_table(struct trend_page *page);
/* Red where the range has put a series past its limit or the gate, and grey where none stands. */
const char *trend_range_class(const struct trend_range *range);
/* Its date, its commit and a link to its CI build. */
void trend_add_run(struct trend_page *page, const struct history_run *run);

#endif
