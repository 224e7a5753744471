#ifndef GFXBUDGET_REPORT_OUTLINE_H
#define GFXBUDGET_REPORT_OUTLINE_H

#include "report/groups.h"

/* The order in which every report gives a result, and the result in a few words. */

struct outline {
    const struct result *result;
    struct arena *arena; /* also for the texts that a report makes on its way */
    const char *title;
    /* Both are worst first, with what is quarantined last. */
    const struct scene_result **scenes;
    struct finding *findings; /* a scene's own error stands once, not once for each budget */
    size_t finding_count;
    size_t problem_count; /* so many findings, from the first, are failures, errors or warnings */
    size_t problem_scene_count; /* likewise for the scenes */
    struct finding *fixed;      /* the checks that pass and did not before */
    size_t fixed_count;
    struct unmeasured *unmeasured; /* the errors among the problems, in brief */
    size_t unmeasured_count;
    const char *accept_command; /* NULL unless it has a failure to accept */
    const char *tally;          /* "2 failed, 1 warning, 14 passed" */
    const char *headline;       /* "1 of 6 scenes failed" */
    struct text_list caveats;   /* how the host counted, and what that does not tell */
    struct text_list uncounted; /* a line for each device and budget that its GPU cannot count */
};

void outline_make(struct outline *outline, const struct result *result, struct arena *arena);
struct finding_group outline_problems(const struct outline *outline);
/* A line for each of `unmeasured`, where failures come before them and could hide them. */
struct text_list outline_hidden_errors(const struct outline *outline);
/* "overdraw in forest on r15 (now 2.1) is fixed: it was failing on main since ..." */
const char *fixed_text(const struct finding *finding, struct arena *arena);
/* The scene's own findings, worst first. */
struct finding *scene_findings(const struct scene_result *scene, struct arena *arena,
                               size_t *count);

#endif
