#ifndef GFXBUDGET_REPORT_BISECT_WORDING_H
#define GFXBUDGET_REPORT_BISECT_WORDING_H

#include "bisect/bisection.h"

/* The words that all reports of a bisection share. */

/* For the log while it runs: "Narrowing 20 commits: 4f2a91c03b Add fog", then what came of it. */
const char *next_try_text(const struct bisection *bisection, struct arena *arena);
const char *last_try_text(const struct bisection *bisection, struct arena *arena);

/* In JSON: "found", "same_ends" and so on. */
const char *bisection_outcome(const struct bisection *bisection);
/* "4f2a91c03b is the first bad commit" */
const char *bisection_headline(const struct bisection *bisection, struct arena *arena);
/* "draw_calls in the pass 'shadows'" */
const char *bisection_subject(const struct bisection *bisection, struct arena *arena);
/* "draw_calls in forest on host · 40 commits · 14 captures of 8 builds · phone R58M" */
const char *bisection_scope(const struct bisection *bisection, struct arena *arena);
/* Full sentences: what was measured, and then what to do next. */
struct text_list bisection_findings(const struct bisection *bisection, struct arena *arena);
/* The other figures that moved with the step. */
struct text_list bisection_moved_lines(const struct bisection *bisection, struct arena *arena);
/* NULL unless the search named one commit. */
const struct commit *bisection_first_bad(const struct bisection *bisection);

/* A commit that was tried. */
struct build_row {
    const struct commit *commit;
    size_t place;
    const struct commit_summary *summary;
    const char *value;  /* "" without one */
    const char *change; /* against the good end; "" without one */
    const char *remark; /* "first bad", or why it was not measured; may be "" */
};

struct build_rows {
    struct build_row *items; /* the oldest first */
    size_t count;
};

struct build_rows bisection_rows(const struct bisection *bisection, struct arena *arena);

#endif
