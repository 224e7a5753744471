#ifndef GFXBUDGET_BISECT_SAMPLES_H
#define GFXBUDGET_BISECT_SAMPLES_H

#include "base/arena.h"
#include "base/optional.h"

/* What the captures of a bisection say of each commit, and of the noise that they share. */

/* One try at one commit. Its value is absent where the build is missing or was not measured. */
struct commit_sample {
    size_t commit; /* 0 is the good end */
    struct optional value;
    bool confirms; /* it was made to confirm an answer, not to find one */
};

/* A mean that more values can join. A zeroed one has no value. */
struct running_mean {
    double sum;
    size_t count;
};

struct commit_summary {
    struct running_mean mean; /* without outliers */
    size_t captures;          /* with them */
    size_t failures;

    bool needs_tiebreak; /* two captures disagree, and either may be the outlier */
};

struct range_summary {
    struct commit_summary *commits;
    bool *is_outlier; /* for each sample */
    double noise;     /* the standard deviation between captures of one build */
    size_t freedom;   /* of that estimate */
    size_t captures;
};

struct range_summary samples_summarize(const struct commit_sample *samples, size_t count,
                                       size_t commit_count, struct arena *arena);

double running_mean_value(struct running_mean mean);
struct running_mean running_mean_join(struct running_mean a, struct running_mean b);
/*
 * Student's t-test. `excess` is the part of a difference between the two means that is to be
 * explained; the result is true if noise gives one so large less than once in 200 times.
 */
bool exceeds_noise(const struct range_summary *summary, double excess, struct running_mean a,
                   struct running_mean b);

#endif
