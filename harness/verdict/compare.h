#ifndef GFXBUDGET_VERDICT_COMPARE_H
#define GFXBUDGET_VERDICT_COMPARE_H

#include "verdict/repeats.h"
#include "verdict/result.h"

/*
 * The pairs of captures that --baseline-apk makes at least. Six is the smallest balanced order
 * that finds a 10% change under 2% noise among 60 figures; docs/validation.md has the trials.
 * The host target starts with two, and goes on to this many only while an answer is in doubt.
 */
enum { COMPARISON_DEFAULT_REPEATS = 6 };

struct comparison {
    struct repeats builds[BUILD_COUNT];
    struct text_list serials;   /* the phone of each of the baseline's repeats */
    const char *baseline_error; /* why the baseline build could not be measured */
    enum cause baseline_cause;
    bool baseline_throttled;
    size_t figures;
    int64_t date; /* of the run; it ends `accept` entries */
};

/* Adds a CHECK_COMPARISON for each CHECK_BUDGET that has a value, and aligns the builds' passes. */
void comparison_check(struct scene_result *scene, const struct comparison *comparison,
                      const struct budget *budget, struct arena *arena);

#endif
