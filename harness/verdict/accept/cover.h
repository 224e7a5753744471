#ifndef GFXBUDGET_VERDICT_ACCEPT_COVER_H
#define GFXBUDGET_VERDICT_ACCEPT_COVER_H

#include "verdict/accept/judged.h"

/*
 * Groups a run's regressions into few entries. An entry covers every combination of its devices,
 * scenes, metrics and passes, so each combination must have regressed, and by about as much.
 */

/* No entry allows a figure to be further beyond its measured value than this. */
enum { COVER_MOST_ROOM_PERCENT = 15 };

enum axis { AXIS_DEVICE, AXIS_SCENE, AXIS_PASS, AXIS_METRIC, AXIS_COUNT };

/* Whether `up_to` is a value, or a change such as +15%. */
enum form_preference {
    PREFER_FEWEST, /* changes only where that takes fewer entries */
    PREFER_ONLY_VALUES,
    PREFER_CHANGES, /* values only where there is no baseline to count from */
};

struct cover_group {
    struct text_list names[AXIS_COUNT]; /* in the order of the run; no pass for whole scenes */
    bool has_every_device;              /* of several that were compared */
    bool relative;
    double change; /* of a relative group: the fraction to allow, with room for noise */
    const struct judged_figure **figures;
    size_t figure_count;
};

struct cover {
    struct cover_group *groups;
    size_t count;
};

/*
 * Covers each figure that is FIGURE_REGRESSED, and lets a FIGURE_SUSPECTED one join the same
 * regression of another device.
 */
struct cover cover_find(const struct judged_run *run, enum form_preference preference,
                        struct arena *arena);
bool cover_has(const struct cover *cover, const struct judged_figure *figure);

#endif
