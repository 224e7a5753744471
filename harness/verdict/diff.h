#ifndef GFXBUDGET_VERDICT_DIFF_H
#define GFXBUDGET_VERDICT_DIFF_H

#include "verdict/result.h"

struct figure_change {
    struct scene_key key;
    struct metric_key figure;
    double before;
    double after;
    bool worse;
    struct blame blame;
    double weight; /* roughly the share of the frame's cost that the change stands for */
};

struct function_change {
    struct scene_key key;
    const char *name;
    double before_share; /* percent of the stack samples in the function itself */
    double after_share;
};

struct diff {
    struct figure_change *changes; /* the weightiest first */
    size_t change_count;
    struct function_change *functions; /* those that grew, most first */
    size_t function_count;
    struct text_list notes;
    struct text_list errors; /* scenes that could not be compared */
};

void diff_results(const struct result *before, const struct result *after, struct arena *arena,
                  struct diff *diff);

/* The baseline builds of a comparison, as a result of their own. False if it has none. */
bool diff_baseline_half(const struct result *comparison, struct arena *arena, struct result *half);

#endif
