#ifndef GFXBUDGET_VERDICT_SCENES_H
#define GFXBUDGET_VERDICT_SCENES_H

#include "verdict/compare.h"
#include "verdict/inputs.h"

/* A device and scene, with the measurements that its result is made from. */
struct scene_group {
    struct scene_result result;
    struct comparison comparison;
    const struct plan *plan; /* of its first run folder */
    bool shows_flat_screenshot;
    const struct job *job; /* in that plan */
    struct text_list notes;
    const char *confirming_error; /* of a confirming capture in which the game was at fault */
    const char *missing; /* the error of a capture that was not given or never tried, or NULL */
};

struct scene_groups {
    struct scene_group *items;
    size_t count;
    struct arena arena; /* holds the array alone, which a result does not need */
};

/* Groups measured inputs by device and scene, and merges each group's repeats. */
bool scene_groups_build(struct scene_groups *groups, const struct inputs *inputs,
                        const struct judge_request *request, struct arena *arena,
                        struct error *err);
/* Adds notes of the scenes that are off for a device, or have no command for the host. */
void scene_groups_note_unplanned(const struct scene_groups *groups,
                                 const struct judge_request *request, struct text_list *notes,
                                 struct arena *arena);
/* Adds an error for each other scene of the budget file that a device has no capture of. */
void scene_groups_add_uncovered(struct scene_groups *groups, const struct budget *budget,
                                struct arena *arena);

#endif
