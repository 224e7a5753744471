#ifndef GFXBUDGET_VERDICT_COMPARE_H
#define GFXBUDGET_VERDICT_COMPARE_H

#include "verdict/repeats.h"
#include "verdict/result.h"

/*
 * The pairs of captures that a comparison makes by default. Six is the smallest balanced order
 * that finds a 10% change under 2% noise among 60 figures; docs/comparisons.md has the trials.
 * It stops before that once every answer is clear, but it takes two to see any noise.
 */
enum { COMPARISON_FEWEST_PAIRS = 2, COMPARISON_DEFAULT_PAIRS = 6 };

struct comparison {
    struct repeats builds[BUILD_COUNT];
    struct text_list serials;   /* the phone of each of the baseline's repeats */
    const char *baseline_error; /* why the baseline build could not be measured */
    enum cause baseline_cause;
    bool baseline_throttled;
    size_t most_pairs; /* 0 where their number is fixed */
    size_t figures;
    int64_t date; /* of the run; it ends `accept` entries */
};

/* Adds a CHECK_COMPARISON for each CHECK_BUDGET that has a value, and aligns the builds' passes.
 * One that wants another pair is a suspect, and an error while its answer is open. */
void comparison_check(struct scene_result *scene, const struct comparison *comparison,
                      const struct budget *budget, struct arena *arena);

#endif
