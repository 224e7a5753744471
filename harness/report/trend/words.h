#ifndef GFXBUDGET_REPORT_TREND_WORDS_H
#define GFXBUDGET_REPORT_TREND_WORDS_H

#include "trend/trend.h"
#include "verdict/result.h"

/* What the trend's pages, its JSON and the terminal have in common: words. */

struct state_words {
    const char *name; /* in trend.json */
    const char *sign;
    const char *label;
    const char *counted; /* after a number in the headline; NULL to leave it out */
    enum verdict shade;
};

const struct state_words *trend_state_words(enum trend_state state);
/* The state of the most urgent series. */
enum trend_state trend_worst_state(const struct trend *trend);
const char *trend_title(const struct trend *trend);
/* "2 over a limit, 5 worse" */
const char *trend_headline(const struct trend *trend, struct arena *arena);
/* What the newest runs brought: "nothing changed in the newest runs", or "3 series got worse ..."
 */
const char *trend_news(const struct trend *trend, struct arena *arena);

/* "1 scene", "2 scenes" */
const char *counted_text(size_t count, const char *noun, struct arena *arena);
/* "1a2b3c..4d5e6f", as git takes it, or else the dates. */
const char *commits_text(const struct history_run *before, const struct history_run *after,
                         struct arena *arena);
/* "overdraw in 3 scenes on oppo-r15" */
const char *range_scope_text(const struct trend_range *range, struct arena *arena);
/* "+12%", or "+8% to +40%" */
const char *range_size_text(const struct trend_range *range, struct arena *arena);
/* "undone since", "3 still stand" and the like, or "" where all stand. */
const char *range_status_text(const struct trend_range *range, struct arena *arena);
/* "15 days before the newest run", or "" for a range of the newest runs. */
const char *range_age_text(const struct trend *trend, const struct trend_range *range,
                           struct arena *arena);
#define TREND_BISECT_INTRODUCTION                                                                  \
    "To find the commit, set the variables (FETCH is a command that fetches a build), and run"
/* The command that searches the range for its first change, or NULL where none could. */
const char *range_bisect_command(const struct trend *trend, const struct trend_range *range,
                                 struct arena *arena);
const char *change_size_text(const struct trend_change *change, struct arena *arena);
/* Whatever else there is to know about the change, or "". */
const char *change_note_text(const struct trend_change *change, struct arena *arena);
/* "overdraw", or "overdraw in the pass 'sky'", for where the scene and device stand elsewhere. */
const char *series_figure_text(const struct series_name *name, struct arena *arena);
/* "overdraw of forest on oppo-r15" */
const char *series_text(const struct trend_series *series, struct arena *arena);
/* "missing, last on 2026-03-04", or "" for a series that is not. */
const char *series_missing_text(const struct trend_series *series, struct arena *arena);
/* "+9% since 2026-03-04", for a series that drifts. */
const char *series_drift_text(const struct trend_series *series, struct arena *arena);
/* "+12% on 2026-03-04" or its drift, then whether it is missing; "" where there is neither. */
const char *series_movement_text(const struct trend_series *series, struct arena *arena);
/* "max 3", for the bound that is nearer. Both need a series with a limit. */
const char *series_limit_text(const struct trend_series *series, struct arena *arena);
/* "12% left" or "6.7% over" */
const char *series_room_text(const struct trend_series *series, struct arena *arena);

#endif
