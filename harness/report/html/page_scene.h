#ifndef GFXBUDGET_REPORT_HTML_PAGE_SCENE_H
#define GFXBUDGET_REPORT_HTML_PAGE_SCENE_H

#include "report/html/html.h"
#include "report/outline.h"

/* The section that report.html has for each scene, below the overview of page.c. */

/* The id of a scene's section, which is the same in every run, so that links to it last. */
const char *page_anchor(const struct scene_result *scene, struct arena *arena);

/* A scene takes some 20 kB, so in a large run only the worst are on the front page. */
enum { FRONT_PAGE_SCENES = 50 };

/* Of the page that each of the others has, from the report's folder. */
const char *page_own_path(const struct scene_result *scene, struct arena *arena);
/* From the front page to the scene's section. */
const char *page_link(const struct outline *outline, const struct scene_result *scene);

/* From the page to the scene's files and the repository. Each may be NULL. */
struct scene_links {
    const char *screenshots[BUILD_COUNT];
    const char *log;
    const char *repo_url;
};

void page_add_scene(struct buffer *out, const struct scene_result *scene, struct scene_links links,
                    bool unfolded);
/* " new", " inherited" or " fixed" as a tag; nothing without an origin. */
void page_add_origin(struct buffer *out, const struct finding *finding);
/* " · " and a link to the commits with which the check's problem began, if there is one. */
void page_add_commits(struct buffer *out, const struct check *check, const char *repo_url,
                      struct arena *arena);
/* Nothing where no figure moved. */
void page_add_moved(struct buffer *out, const struct moved_figures *moved, struct arena *arena);
/* The start of a crash or the end of a log, under its heading; nothing if it has no lines. */
void page_add_log_lines(struct buffer *out, const struct game_log *log, size_t most);
/* A budget's metric over the scene with its limits, or nothing where it has no timeline. */
void page_add_timeline(struct buffer *out, const struct finding *finding, struct arena *arena);

#endif
