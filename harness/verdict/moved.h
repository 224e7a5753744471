#ifndef GFXBUDGET_VERDICT_MOVED_H
#define GFXBUDGET_VERDICT_MOVED_H

#include "verdict/repeats.h"

/* The few figures that changed most between two builds, budgeted or not. */

enum { MOST_MOVED_FIGURES = 3 };

struct moved_figure {
    struct metric_key key;
    double before;
    double after;
    double size; /* what they are ranked by */
};

struct moved_figures {
    struct moved_figure items[MOST_MOVED_FIGURES]; /* the largest change first */
    size_t count;
    const char *before_name; /* "the baseline build"; NULL where there was nothing to compare */
};

/* Against several captures, whose spread tells the noise. */
struct moved_figures moved_figures_of_repeats(const struct repeats *before, const char *before_name,
                                              const struct measurement *after);
/*
 * Ranks one figure against its earlier values, which it sorts. What lies within their range is
 * noise, and does not count as a change.
 */
void moved_figures_offer(struct moved_figures *moved, const struct figure *after, double *before,
                         size_t count);
/* Whether it has a value that can be offered. Its statistics would only repeat it. */
bool figure_can_move(const struct figure *figure);
/* "texture_bandwidth +62% (500 MB/s to 810 MB/s)" */
const char *moved_figure_text(const struct moved_figure *figure, struct arena *arena);
/* How much of a frame's cost follows the metric, with the default for a row that has no weight. */
struct diff_weight metric_diff_weight(const struct metric *metric);

#endif
