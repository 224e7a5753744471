#ifndef GFXBUDGET_REPORT_GROUPS_H
#define GFXBUDGET_REPORT_GROUPS_H

#include "report/wording.h"

/* Findings that a report tells once, such as those of one scene on five devices. */

struct finding_group {
    struct finding *items; /* in the order they were given, so the first is the worst */
    size_t count;
};

struct finding_groups {
    struct finding_group *items;
    size_t count;
    size_t left_out; /* findings that are in no group */
};

typedef bool findings_alike(const struct finding *a, const struct finding *b);
findings_alike findings_share_scene;
/* The same check of the same scene, with the same verdict and origin. */
findings_alike findings_share_problem;

/* The first `most` groups. */
struct finding_groups findings_group(struct finding_group findings, findings_alike *alike,
                                     size_t most, struct arena *arena);
struct text_list group_devices(struct finding_group group, struct arena *arena);
/* "pixel-6", or "5 devices". */
const char *device_list_text(struct text_list devices, struct arena *arena);
/* "also on pixel-6, oppo-r15 and 9 more", for all but the first; NULL if it is alone. */
const char *group_others_text(struct finding_group group, struct arena *arena);

/* What could not be measured on one device, for one cause. */
struct unmeasured {
    const struct scene_result *scene; /* the first */
    const char *place;                /* "5 scenes on pixel-6" */
    const char *why;                  /* "the phone was lost (cause: phone)" */
};

struct unmeasured *problems_unmeasured(struct finding_group problems, struct arena *arena,
                                       size_t *count);

#endif
