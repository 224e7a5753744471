#ifndef GFXBUDGET_REPORT_LEADS_H
#define GFXBUDGET_REPORT_LEADS_H

#include "verdict/result.h"

/* Where to look for the cause of a failure: what else moved, the commits, and how to search them.
 */

#define BISECT_INTRODUCTION                                                                        \
    "To find the commit, set FETCH to a command that fetches a build, and run"
#define ACCEPT_INTRODUCTION "To accept all the regressions that fail, run"

/* "Moved most against the baseline build" */
const char *moved_heading(const struct moved_figures *moved, struct arena *arena);
/* The heading and the figures on one line; NULL where nothing moved. */
const char *moved_line(const struct moved_figures *moved, struct arena *arena);

struct commit_link {
    const char *text; /* "4f2a91c07b..9e1d0c44aa" */
    const char *url;  /* NULL where there is nothing to link to */
};

/* To the commits in which a rise began, or else to the first with an older problem. */
struct commit_link check_commit_link(const struct check *check, const char *repo_url,
                                     struct arena *arena);
/* All of it as plain text, for a report that gives each check by itself. */
struct text_list check_lead_lines(const struct check *check, const struct scene_result *scene,
                                  const char *repo_url, struct arena *arena);

#endif
